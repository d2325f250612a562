//! check50's YAML checks, each of which is a list of runs.

use super::check::{Check, CheckRun, MOST_RUNS};
use crate::dialogue::{Ending, Step};
use crate::import::command::Builds;
use crate::import::document::Yaml;
use crate::import::python_string::unescape;
use crate::import::suite::{Converted, Suite};
use crate::text::quote;

const RUN_KEYS: [&str; 4] = ["run", "stdin", "stdout", "exit"];

pub fn convert_all(checks: &[(String, Yaml)], suite: &mut Suite) {
    let mut builds = Builds::default();
    for (index, (name, runs)) in checks.iter().enumerate() {
        if checks[index + 1..].iter().any(|(other, _)| other == name) {
            suite.leave_out(name, "check50 runs only the later check that has this name");
            continue;
        }
        let added = read_runs(runs).and_then(|runs| {
            Check { name, title: name, runs, ..Check::default() }.add_to(suite, &mut builds)
        });
        if let Err(why) = added {
            suite.leave_out(name, why);
        }
    }
}

fn read_runs(runs: &Yaml) -> Converted<Vec<CheckRun>> {
    match runs {
        Yaml::List(runs) if runs.len() > MOST_RUNS => Err(format!("it has over {MOST_RUNS} runs")),
        Yaml::List(runs) if !runs.is_empty() => runs.iter().map(read_run).collect(),
        _ => Err("it is not a list of runs".to_owned()),
    }
}

fn read_run(stored: &Yaml) -> Converted<CheckRun> {
    let Yaml::Table(entries) = stored else { return Err("it is not a list of runs".to_owned()) };
    if let Some((key, _)) = entries.iter().find(|(key, _)| !RUN_KEYS.contains(&key.as_str())) {
        return Err(format!("check50 has no key {}", quote(key)));
    }
    let mut run = CheckRun::new(&text(stored, "run")?.ok_or("one of its runs has no `run`")?)?;
    if let Some(input) = text(stored, "stdin")? {
        run.type_lines(&input)?;
    }
    if let Some(output) = text(stored, "stdout")?.filter(|output| !output.is_empty()) {
        run.expect(Step::Text(output.replace("\r\n", "\n")));
    }
    let status = text(stored, "exit")?.map(|status| status.parse()).transpose();
    run.end(Ending::Exit(status.map_err(|_| "its `exit` is not a status from 0 to 255")?));
    Ok(run)
}

/// check50 pastes each value into a Python string.
fn text(run: &Yaml, key: &str) -> Converted<Option<String>> {
    let lines = match run.get(key) {
        Yaml::Nothing => return Ok(None),
        Yaml::List(items) => items.iter().map(Yaml::text).collect(),
        value => value.text().map(|text| vec![text]),
    };
    let lines = lines.ok_or_else(|| format!("its `{key}` is not text: put it in quotes"))?;
    Ok(Some(unescape(&lines.join("\n"))))
}
