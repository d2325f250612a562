//! The settings of a Kattis problem package, which are spread over YAML files at every level.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::document::{Yaml, read_text};
use super::suite::{Converted, Suite};
use crate::error::Result;
use crate::judge::Words;
use crate::sys::MEGABYTE;
use crate::text::quote;

const PROBLEM: &str = "problem.yaml";
const GROUP_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];
const KINDS_WITH_REFEREES: [&str; 3] = ["interactive", "multi-pass", "submit-answer"];

/// Every YAML file that bears on a suite's cases, by its path.
#[derive(Default)]
pub struct Settings(BTreeMap<PathBuf, Yaml>);

/// The package that `folder` is the data of, or else `folder` itself.
pub fn package_of(folder: &Path) -> &Path {
    let mut above = folder.ancestors();
    above
        .find(|it| folder.starts_with(it.join("data")) && it.join(PROBLEM).is_file())
        .unwrap_or(folder)
}

impl Settings {
    /// Reads the files for the case with this `input`, from its own up to those in `top`.
    pub fn load(&mut self, input: &Path, top: &Path) -> Result<()> {
        let folders = input.ancestors().skip(1).take_while(|folder| folder.starts_with(top));
        let shared =
            folders.flat_map(|it| GROUP_FILES.iter().chain([&PROBLEM]).map(|n| it.join(n)));
        for file in shared.chain([input.with_extension("yaml")]) {
            if !self.0.contains_key(&file) && file.is_file() {
                self.0.insert(file.clone(), Yaml::read(&file)?);
            }
        }
        Ok(())
    }

    /// The value that is set nearest to the case, under any of these keys.
    pub fn nearest(&self, input: &Path, keys: &[&str]) -> &Yaml {
        let shared = input.ancestors().skip(1).flat_map(|it| GROUP_FILES.map(|name| it.join(name)));
        let files = [input.with_extension("yaml")].into_iter().chain(shared);
        let tables = files.filter_map(|file| self.0.get(&file));
        let mut values = tables.flat_map(|table| keys.iter().map(|key| table.get(key)));
        values.find(|value| value.is_given()).unwrap_or(&Yaml::Nothing)
    }

    fn problem<'a>(&self, input: &'a Path) -> Option<(&'a Path, &Yaml)> {
        input.ancestors().find_map(|folder| Some((folder, self.0.get(&folder.join(PROBLEM))?)))
    }

    pub fn has_problem(&self) -> bool {
        self.0.keys().any(|file| file.ends_with(PROBLEM))
    }

    /// Refuses a case that the package does not judge by comparing with its answer.
    pub fn check_supported(&self, input: &Path) -> Converted<()> {
        let Some((package, problem)) = self.problem(input) else { return Ok(()) };
        let kinds = [problem.get("type").words(), problem.get("validation").words()].concat();
        if let Some(kind) = kinds.iter().find(|kind| KINDS_WITH_REFEREES.contains(kind)) {
            return Err(format!("the problem is {kind}, which takes a referee"));
        }
        if kinds.contains(&"custom") || package.join("output_validator").is_dir() {
            return Err("the problem has a custom validator, which takes a referee".to_owned());
        }
        let data = package.join("data");
        let is_judged = ["sample", "secret"].iter().any(|name| input.starts_with(data.join(name)));
        if !is_judged && data.is_dir() {
            return Err("Kattis runs only what is in data/sample and data/secret".to_owned());
        }
        Ok(())
    }

    /// How the default validator compares this case.
    pub fn words(&self, input: &Path) -> Converted<Words> {
        let general = self.problem(input).map(|(_, it)| it.get("validator_flags").words());
        let own = self.nearest(input, &["output_validator_args", "output_validator_flags"]).words();
        let mut flags = general.into_iter().flatten().chain(own);
        let mut words = Words::default();
        while let Some(flag) = flags.next() {
            match flag {
                "case_sensitive" => words.match_case = true,
                "space_change_sensitive" => words.match_spaces = true,
                "float_absolute_tolerance" => words.absolute = Some(tolerance(flag, flags.next())?),
                "float_relative_tolerance" => words.relative = Some(tolerance(flag, flags.next())?),
                "float_tolerance" => {
                    words.absolute = Some(tolerance(flag, flags.next())?);
                    words.relative = words.absolute;
                }
                _ => return Err(format!("the validator flag {} is unknown", quote(flag))),
            }
        }
        Ok(words)
    }

    /// Carries over what the package says of the problem as a whole, and Kattis's own settings: it
    /// optimises, and lets the stack take all of a program's memory.
    pub fn apply(&self, package: &Path, suite: &mut Suite) {
        let problems: Vec<_> = self.0.iter().filter(|(file, _)| file.ends_with(PROBLEM)).collect();
        let (folder, problem) = problems
            .last()
            .map_or((package, &Yaml::Nothing), |(file, it)| (file.parent().unwrap_or(package), it));
        match limit(problem, "time_limit").or_else(|| legacy_time_limit(folder, suite)) {
            Some(seconds) => suite.raise_limit("cpu_seconds", seconds.clamp(0.1, 3600.0)),
            None => suite.notes.push(
                "The package gives no time limit, so it is 2 s. Set `cpu_seconds` under [limits]."
                    .to_owned(),
            ),
        }
        let megabytes = limit(problem, "memory").unwrap_or(2048.0).clamp(16.0, 1e6);
        suite.raise_limit("memory_megabytes", megabytes);
        suite.raise_limit("stack_megabytes", megabytes);
        let output = limit(problem, "output").unwrap_or(8.0) * MEGABYTE as f64;
        suite.raise_limit("output_bytes", output.clamp(100.0, 1e9).round());
        suite.compiler_flags = vec!["-O2"];
        for (file, problem) in problems {
            if problem.get("type").words().contains(&"scoring") {
                suite.leave_out("the problem's scoring", "each case is worth one mark instead");
            }
            if file.with_file_name("include").is_dir() {
                suite.leave_out("include", "list the files for your language under `provided`");
            }
        }
    }
}

/// An older package keeps it in a file of its own.
fn legacy_time_limit(package: &Path, suite: &mut Suite) -> Option<f64> {
    const FILE: &str = ".timelimit";
    let file = Some(package.join(FILE)).filter(|file| file.exists())?;
    let seconds = read_text(&file).ok().and_then(|text| text.trim().parse::<f64>().ok());
    let seconds = seconds.filter(|&seconds| seconds.is_finite() && seconds > 0.0);
    if seconds.is_none() {
        suite.leave_out(FILE, "it should hold a number of seconds, such as 6 or 1.5");
    }
    seconds
}

/// `written` is the word that follows `flag`.
fn tolerance(flag: &str, written: Option<&str>) -> Converted<f64> {
    let number = written.and_then(|number| number.parse::<f64>().ok());
    let number = number.filter(|number| (0.0..f64::MAX).contains(number));
    number.ok_or_else(|| format!("the validator flag {flag} needs a number from 0 up"))
}

fn limit(problem: &Yaml, key: &str) -> Option<f64> {
    let number = problem.get("limits").get(key).text()?.parse::<f64>().ok();
    number.filter(|number| number.is_finite())
}
