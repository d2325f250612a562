//! GitHub Classroom's `autograding.json`. Its tests run in order, in the student's repository.

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::command::{self, Builds};
use super::document::read_text;
use super::programs;
use super::run::Run;
use super::starter;
use super::suite::{self, Case, Converted, Group, MOST_CASES, Program, Suite};
use super::unit_tests::{self, FrameworkRun};
use crate::assignment::Marks;
use crate::dialogue::{Ending, Start, Transcript};
use crate::error::{Error, Result};
use crate::files::stays_inside;
use crate::judge::Comparison;
use crate::text::quote;

/// A key of our own, for a test whose points go by how many of its framework's tests pass.
pub const IN_PROPORTION: &str = "in proportion";
const NO_TESTS: &str =
    "it runs unit tests, which can be converted only from the repository that holds them";

pub fn read(file: &Path) -> Result<Suite> {
    let document: Value = serde_json::from_str(&read_text(file)?)
        .map_err(|why| Error::input(format!("{} is not valid JSON: {why}", file.display())))?;
    let tests = document["tests"].as_array().ok_or_else(|| {
        Error::input(format!("{} has no list of `tests`", file.display()))
            .help("name GitHub Classroom's .github/classroom/autograding.json")
    })?;
    convert(file, tests)
}

/// `tests` are those that `file` holds.
pub fn convert(file: &Path, tests: &[Value]) -> Result<Suite> {
    if tests.len() > MOST_CASES {
        return Err(Error::input(format!("{} has over {MOST_CASES} tests", file.display()))
            .help("import it in parts"));
    }
    let mut suite = Suite { format: "GitHub Classroom tests", ..Suite::default() };
    let has_points = tests.iter().any(|test| number(test, "points").is_ok_and(|n| n > Some(0.0)));
    let mut history = History::default();
    let mut commands = Vec::new();
    let repository = starter::repository_of(file);
    let tested = repository.as_deref().and_then(unit_tests::tests_in);
    for (index, stored) in tests.iter().enumerate() {
        let name =
            stored["name"].as_str().map_or_else(|| format!("test {}", index + 1), Into::into);
        let setup = unit_tests::without_pip(
            &text(stored, "setup").unwrap_or_default(),
            repository.as_deref(),
            &mut suite,
        );
        let command = unit_tests::without_pip(
            &text(stored, "run").unwrap_or_default(),
            repository.as_deref(),
            &mut suite,
        );
        if let Some(run) = FrameworkRun::of(&command).filter(|_| setup.is_empty()) {
            let converted = tested.as_ref().ok_or_else(|| NO_TESTS.to_owned()).and_then(|tested| {
                run.convert(
                    &name,
                    marks_of(stored, has_points)?,
                    stored[IN_PROPORTION] != true,
                    tested,
                    &mut suite,
                )
            });
            converted.unwrap_or_else(|why| suite.leave_out(name, why));
            continue;
        }
        if stored[IN_PROPORTION] == true {
            suite.leave_out(name, "it runs pytest after a setup that does more than call pip");
            continue;
        }
        let test = Test::read(stored, setup, command, has_points);
        match test.and_then(|test| Ok((history.convert(&name, &test)?, test))) {
            Ok((group, test)) => {
                suite.groups.push(group);
                suite.allow_seconds((60.0 * test.minutes).round());
                commands.extend([test.setup, test.run.command]);
            }
            Err(why) => {
                history.note_installs(&text(stored, "setup").unwrap_or_default());
                suite.leave_out(name, why);
            }
        }
    }
    if let Some(tested) = tested.filter(|_| !suite.tested_groups.is_empty()) {
        unit_tests::add_files(tested, &mut suite);
    }
    suite.raise_limit("output_bytes", 1e6);
    suite.note_longest_timeout();
    starter::provide(file, &commands, &mut suite);
    programs::merge(&mut suite);
    Ok(suite)
}

struct Test {
    setup: String,
    run: Run,
    output: String,
    comparison: Comparison,
    marks: Marks,
    minutes: f64,
}

impl Test {
    fn read(
        test: &Value,
        setup: String,
        command: String,
        suite_has_points: bool,
    ) -> Converted<Self> {
        text(test, "setup").and(text(test, "run"))?;
        if command.is_empty() {
            return Err("it has no `run`".to_owned());
        }
        for command in [&setup, &command].into_iter().filter(|command| !command.is_empty()) {
            command::check_supported(command)?;
            if command::paths(command).any(|path| path.starts_with(".github/")) {
                return Err("it needs a file under .github, which a run does not get".to_owned());
            }
        }
        let input = text(test, "input")?;
        let output = text(test, "output")?;
        let trimmed = output.replace("\r\n", "\n").trim().to_owned();
        let (comparison, output) = match &*text(test, "comparison")? {
            _ if input.is_empty() && output.is_empty() => (Comparison::Contains, output),
            "exact" if trimmed.is_empty() => (Comparison::Trimmed, trimmed),
            "exact" => (Comparison::Trimmed, trimmed + "\n"),
            "regex" => (Comparison::Pattern, pattern(&output)?),
            "included" | "" => (Comparison::Contains, trimmed),
            other => return Err(format!("Classroom has no comparison {}", quote(other))),
        };
        Ok(Self {
            setup,
            run: Run { shell: "sh", command, input, is_cut_short: false },
            output,
            comparison,
            marks: marks_of(test, suite_has_points)?,
            minutes: number(test, "timeout")?.filter(|&minutes| minutes > 0.0).unwrap_or(1.0),
        })
    }
}

fn marks_of(test: &Value, suite_has_points: bool) -> Converted<Marks> {
    let points = if suite_has_points { number(test, "points")?.unwrap_or(0.0) } else { 1.0 };
    Marks::try_from((points * 1e4).round() / 1e4)
}

fn text(test: &Value, key: &str) -> Converted<String> {
    match &test[key] {
        Value::Null => Ok(String::new()),
        Value::String(text) => Ok(text.clone()),
        Value::Number(number) => Ok(number.to_string()),
        _ => Err(format!("its `{key}` is neither text nor a number")),
    }
}

fn number(test: &Value, key: &str) -> Converted<Option<f64>> {
    match text(test, key)?.trim() {
        "" => Ok(None),
        text => text.parse().map(Some).map_err(|_| format!("its `{key}` is not a number")),
    }
}

/// JavaScript's pattern as Rust's, in which `\<` and `\>` would be the edges of a word.
fn pattern(source: &str) -> Converted<String> {
    if source.ends_with('\n') && !source.contains('|') {
        return Err("its pattern ends in a newline, which trimmed output never has".to_owned());
    }
    let between_backslashes = source.split(r"\\");
    let parts = between_backslashes.map(|part| part.replace(r"\<", "<").replace(r"\>", ">"));
    Ok(parts.collect::<Vec<_>>().join(r"\\"))
}

/// What earlier tests left behind for later ones.
#[derive(Default)]
struct History {
    builds: Builds,
    /// The runs that send their output to a file, each with that file.
    writers: Vec<(String, Run)>,
    /// What the setups that were left out would have installed.
    installed: Vec<String>,
}

impl History {
    fn convert(&mut self, name: &str, test: &Test) -> Converted<Group> {
        let Test { setup, run, output, comparison, marks, .. } = test;
        if let Some(package) = command::paths(&run.command).find(|word| self.installs(word)) {
            return Err(format!("it needs {}, which an earlier test installs", quote(package)));
        }
        let (build, command) =
            command::build_and_run(&run.command, run.input.is_empty() && output.is_empty());
        let own_builds = [setup.as_str()].into_iter().chain(build).filter(|it| !it.is_empty());
        let own_builds: Vec<String> = own_builds.map(str::to_owned).collect();
        let (program, transcript) = match command {
            Some(command) => {
                self.case(Run { command: command.to_owned(), ..run.clone() }, &own_builds, output)
            }
            None => (self.builds.alone(&own_builds), suite::build_only()),
        };
        if let Some(build) = command::chain(&own_builds) {
            self.builds.remember(&build);
        }
        if let Some(why) = comparison.objection(&transcript) {
            return Err(format!("its output cannot be compared here, as {why}"));
        }
        let transcript = Transcript { description: name.to_owned(), ..transcript };
        let cases = vec![Case { name: "1".to_owned(), hint: None, transcript }];
        Ok(Group { marks: *marks, cases, ..Group::new(name, Some(program), *comparison) })
    }

    fn case(&mut self, run: Run, own_builds: &[String], output: &str) -> (Program, Transcript) {
        let target = redirected_to(&run.command);
        let earlier = self.writers_read_by(&run.command, target);
        let (program, start) = run.after(&earlier, own_builds, &self.builds);
        if let Some(file) = target {
            self.writers.retain(|(other, _)| other != file);
            self.writers.push((file.to_owned(), run.clone()));
        }
        let start = Start { piped: Some(Arc::new(run.input.into())), ..start };
        (program, suite::transcript(start, output.as_bytes(), Ending::Exit(Some(0))))
    }

    /// The earlier runs whose files `command` names, but for the `target` that it writes itself.
    fn writers_read_by(&self, command: &str, target: Option<&str>) -> Vec<Run> {
        let mut runs = Vec::new();
        for (file, writer) in &self.writers {
            if Some(file.as_str()) != target && command::paths(command).any(|path| path == file) {
                runs.push(writer.clone());
            }
        }
        runs
    }

    fn installs(&self, package: &str) -> bool {
        self.installed.iter().any(|it| it == package)
    }

    fn note_installs(&mut self, setup: &str) {
        for step in setup.split(['&', ';', '\n']).take(20) {
            let packages = step.split_whitespace().skip_while(|&word| word != "install").skip(1);
            let packages = packages.filter(|word| !word.starts_with('-')).take(20);
            self.installed.extend(packages.map(str::to_owned));
        }
    }
}

/// The file that `command` sends its output to. A number, as in `2>&1`, is no file.
fn redirected_to(command: &str) -> Option<&str> {
    let (_, after) = command.rsplit_once('>')?;
    command::paths(after).next().filter(|path| stays_inside(path) && path.parse::<u8>().is_err())
}
