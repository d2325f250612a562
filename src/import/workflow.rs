//! GitHub Classroom's `classroom.yml`, in which each test is a step of a workflow.

use std::path::Path;

use serde_json::{Value, json};

use super::classroom;
use super::command::only_compiles;
use super::document::Yaml;
use super::starter;
use super::suite::{Converted, Suite};
use super::unit_tests;
use crate::error::Result;
use crate::text::quote;

/// An older workflow has none, and leaves its tests to `autograding.json`.
pub fn has_tests(workflow: &Yaml) -> bool {
    steps(workflow).any(|step| grader(step).is_some())
}

pub fn read(file: &Path, workflow: &Yaml) -> Result<Suite> {
    let mut tests = Vec::new();
    let mut left_out = Suite::default();
    // What the steps that are no tests have compiled so far.
    let mut builds = Vec::new();
    let repository = starter::repository_of(file);
    for step in steps(workflow) {
        let command = step.get("run").text();
        let names = [step.get("with").get("test-name"), step.get("name"), step.get("id")];
        let name = names.into_iter().find_map(Yaml::text).or(command).unwrap_or("a step");
        match (grader(step), command) {
            (Some(grader), _) => match as_test(name, grader, step.get("with"), &builds) {
                Ok(test) => tests.push(test),
                Err(why) => left_out.leave_out(name, why),
            },
            (None, Some(build)) if only_compiles(build) => builds.push(build.trim()),
            (None, Some(step))
                if unit_tests::without_pip(step, repository.as_deref(), &mut left_out)
                    .is_empty() => {}
            (None, Some(_)) => left_out.leave_out(name, "this step is neither a test nor a build"),
            (None, None) => {}
        }
    }
    let mut suite = classroom::convert(file, &tests)?;
    suite.left_out.extend(left_out.left_out);
    suite.pip.extend(left_out.pip);
    Ok(suite)
}

fn steps(workflow: &Yaml) -> impl Iterator<Item = &Yaml> {
    let jobs = workflow.get("jobs").entries().iter();
    jobs.flat_map(|(_, job)| job.get("steps").items())
}

/// `io` for a step that uses `classroom-resources/autograding-io-grader@v1`.
fn grader(step: &Yaml) -> Option<&str> {
    let (action, _version) = step.get("uses").text()?.split_once('@')?;
    action.split_once("/autograding-")?.1.strip_suffix("-grader")
}

/// The step as `autograding.json` would hold it.
fn as_test(name: &str, grader: &str, inputs: &Yaml, builds: &[&str]) -> Converted<Value> {
    match grader {
        "io" | "command" | "python" => {}
        other => return Err(format!("its grader, {}, is unknown", quote(other))),
    }
    if inputs.entries().iter().any(|(_, value)| text(value).contains("${{")) {
        return Err("it holds a ${{ }} expression, which only GitHub can work out".to_owned());
    }
    let mut setup = if grader == "python" { Vec::new() } else { builds.to_vec() };
    setup.extend(inputs.get("setup-command").text().filter(|it| !it.trim().is_empty()));
    Ok(json!({
        "name": name,
        "setup": setup.join(" && "),
        "run": if grader == "python" { "pytest" } else { text(inputs.get("command")) },
        classroom::IN_PROPORTION: grader == "python",
        "input": text(inputs.get("input")),
        "output": text(inputs.get("expected-output")),
        "comparison": text(inputs.get("comparison-method")).replace("contains", "included"),
        "timeout": inputs.get("timeout").text().unwrap_or("10"),
        "points": text(inputs.get("max-score")),
    }))
}

/// An action gets each of its inputs trimmed.
fn text(input: &Yaml) -> &str {
    input.text().unwrap_or_default().trim()
}
