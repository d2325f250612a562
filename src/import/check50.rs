//! check50's YAML checks. A check is a list of runs in one folder, and it passes if they all do.

use std::ops::Range;
use std::path::Path;

use super::command::{self, Builds};
use super::document::Yaml;
use super::programs;
use super::run::Run;
use super::suite::{self, Case, Converted, Group, MOST_CASES, Program, Suite, whole_marks};
use crate::dialogue::{Ending, Transcript};
use crate::error::{Error, Result};
use crate::judge::Comparison;
use crate::sys::{LONGEST_LINE, can_type};
use crate::text::quote;

/// Each run repeats those before it, so the work grows as the square of this.
const MOST_RUNS: usize = 50;
const RUN_KEYS: [&str; 4] = ["run", "stdin", "stdout", "exit"];

pub fn read(file: &Path) -> Result<Suite> {
    let document = Yaml::read(file)?;
    let settings = document.get("check50");
    if !settings.is_given() {
        return Err(Error::input(format!("{} has no `check50` key", file.display()))
            .help("name check50's .cs50.yaml, or the whole folder of a Kattis problem"));
    }
    let limits = [("cpu_seconds", 5.0), ("idle_seconds", 5.0), ("output_bytes", 1e6)].into();
    let mut suite =
        Suite { format: "check50 checks", merges_stderr: true, limits, ..Suite::default() };
    match settings.get("checks") {
        Yaml::Table(checks) if checks.len() > MOST_CASES => {
            return Err(Error::input(format!("{} has over {MOST_CASES} checks", file.display())));
        }
        Yaml::Table(checks) => convert_all(checks, &mut suite),
        Yaml::List(_) => suite.leave_out("`checks`", "it is a list, and must be a table of names"),
        other => suite.leave_out(
            other.text().unwrap_or("__init__.py"),
            "checks that are written in Python cannot be converted",
        ),
    }
    if settings.get("dependencies").is_given() {
        suite.leave_out("`dependencies`", "nothing is installed for a run: install them yourself");
    }
    if settings.get("files").is_given() {
        suite
            .notes
            .push("`files` is not applied: each run gets the student's whole folder.".into());
    }
    programs::merge(&mut suite);
    Ok(suite)
}

fn convert_all(checks: &[(String, Yaml)], suite: &mut Suite) {
    let mut builds = Builds::default();
    for (index, (name, runs)) in checks.iter().enumerate() {
        if checks[index + 1..].iter().any(|(other, _)| other == name) {
            suite.leave_out(name, "check50 runs only the later check that has this name");
            continue;
        }
        match read_steps(runs) {
            Ok(steps) => suite.groups.extend(groups(name, cases(&steps, &mut builds))),
            Err(why) => suite.leave_out(name, why),
        }
    }
}

/// One run of a check.
struct Step {
    run: Run,
    output: String,
    status: Option<u8>,
}

fn read_steps(runs: &Yaml) -> Converted<Vec<Step>> {
    match runs {
        Yaml::List(runs) if runs.len() > MOST_RUNS => Err(format!("it has over {MOST_RUNS} runs")),
        Yaml::List(runs) if !runs.is_empty() => runs.iter().map(read_step).collect(),
        _ => Err("it is not a list of runs".to_owned()),
    }
}

fn read_step(run: &Yaml) -> Converted<Step> {
    let Yaml::Table(entries) = run else { return Err("it is not a list of runs".to_owned()) };
    if let Some((key, _)) = entries.iter().find(|(key, _)| !RUN_KEYS.contains(&key.as_str())) {
        return Err(format!("check50 has no key {}", quote(key)));
    }
    let command = text(run, "run")?.ok_or("one of its runs has no `run`")?.trim().to_owned();
    command::check_supported(&command)?;
    let input = text(run, "stdin")?.map(|text| text + "\n").unwrap_or_default();
    if !input.lines().all(|line| can_type(line.as_bytes())) {
        return Err(format!("a line of its input is over {LONGEST_LINE} bytes, or holds Ctrl-D"));
    }
    let status = text(run, "exit")?.map(|status| status.parse()).transpose();
    Ok(Step {
        run: Run { shell: "bash", command, input },
        output: text(run, "stdout")?.unwrap_or_default().replace("\r\n", "\n"),
        status: status.map_err(|_| "its `exit` is not a status from 0 to 255")?,
    })
}

fn text(run: &Yaml, key: &str) -> Converted<Option<String>> {
    let lines = match run.get(key) {
        Yaml::Nothing => return Ok(None),
        Yaml::List(items) => items.iter().map(Yaml::text).collect(),
        value => value.text().map(|text| vec![text]),
    };
    let lines = lines.ok_or_else(|| format!("its `{key}` is not text: put it in quotes"))?;
    Ok(Some(unescape(&lines.join("\n"))))
}

/// check50 pastes each value into a Python string, where an unknown escape stands for itself.
fn unescape(text: &str) -> String {
    let mut plain = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        let (meant, length) = escape(after).unwrap_or(('\\', 0));
        plain.extend(before.chars().chain([meant]));
        rest = &after[length..];
    }
    plain + rest
}

/// What a backslash means before `text`, and how much of `text` that takes.
fn escape(text: &str) -> Option<(char, usize)> {
    match text.chars().next()? {
        'x' => numeric_escape(text, 1..3, 16),
        'u' => numeric_escape(text, 1..5, 16),
        'U' => numeric_escape(text, 1..9, 16),
        '0'..='7' => (1..=3).rev().find_map(|digits| numeric_escape(text, 0..digits, 8)),
        'a' => Some(('\x07', 1)),
        'b' => Some(('\x08', 1)),
        'f' => Some(('\x0c', 1)),
        'n' => Some(('\n', 1)),
        'r' => Some(('\r', 1)),
        't' => Some(('\t', 1)),
        'v' => Some(('\x0b', 1)),
        c @ ('\\' | '\'' | '"') => Some((c, 1)),
        _ => None,
    }
}

/// The character whose code is at `digits` in `text`, and where those end.
fn numeric_escape(text: &str, digits: Range<usize>, radix: u32) -> Option<(char, usize)> {
    let code = u32::from_str_radix(text.get(digits.clone())?, radix).ok()?;
    Some((char::from_u32(code)?, digits.end))
}

/// A case for each run that does more than compile, with the program that it is played on.
fn cases(steps: &[Step], builds: &mut Builds) -> Vec<(Program, Transcript)> {
    let mut own_builds = Vec::new();
    let mut earlier = Vec::<Run>::new();
    let mut cases = Vec::new();
    for (index, Step { run, output, status }) in steps.iter().enumerate() {
        let must_only_succeed = run.input.is_empty() && output.is_empty() && *status <= Some(0);
        let (build, command) = command::build_and_run(&run.command, must_only_succeed);
        if let Some(build) = build {
            own_builds.extend(earlier.drain(..).map(|run| run.silenced()));
            own_builds.push(build.to_owned());
        }
        if let Some(command) = command {
            let run = Run { command: command.to_owned(), ..run.clone() };
            let (program, start) = run.after(&earlier, &own_builds, builds);
            let lines: Vec<&str> = run.input.lines().collect();
            let case = suite::transcript(start, &lines, output.as_bytes(), Ending::Exit(*status));
            cases.push((program, case));
            earlier.push(run);
        } else if index + 1 == steps.len() {
            cases.push((builds.alone(&own_builds), suite::build_only()));
        }
    }
    if let Some(build) = command::chain(&own_builds).filter(|build| command::only_compiles(build)) {
        builds.remember(&build);
    }
    cases
}

/// A group has one program. So a check that runs several becomes a row of groups, each of which
/// requires the one before, and the last has the mark.
fn groups(name: &str, cases: Vec<(Program, Transcript)>) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    let digits = cases.len().to_string().len();
    for (index, (program, transcript)) in cases.into_iter().enumerate() {
        let case = Case {
            name: format!("{:0digits$}", index + 1),
            hint: None,
            transcript: Transcript { description: name.to_owned(), ..transcript },
        };
        match groups.last_mut() {
            Some(group) if group.program.as_ref() == Some(&program) => {
                group.all_or_nothing = true;
                group.cases.push(case);
            }
            before => {
                let requires = before.map(|group| group.name.clone());
                let group = Group::new(name, Some(program), Comparison::Contains);
                groups.push(Group { requires, cases: vec![case], ..group });
            }
        }
    }
    if let Some(last) = groups.last_mut() {
        last.marks = whole_marks(1);
    }
    groups
}
