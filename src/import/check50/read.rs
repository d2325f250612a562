//! `.cs50.yaml`, which holds the checks or names their module.

use std::path::Path;

use super::{module, simple};
use crate::error::{Error, Result};
use crate::import::document::Yaml;
use crate::import::programs;
use crate::import::suite::{MOST_CASES, Suite};

pub fn read(file: &Path, document: &Yaml, wants_sandbox: bool) -> Result<Suite> {
    let settings = document.get("check50");
    if !settings.is_given() {
        return Err(Error::input(format!("{} has no `check50` key", file.display()))
            .help("name check50's .cs50.yaml, or the whole folder of a Kattis problem"));
    }
    let limits = [("cpu_seconds", 5.0), ("idle_seconds", 5.0), ("output_bytes", 1e6)].into();
    let mut suite =
        Suite { format: "check50 checks", stderr: Some("merged"), limits, ..Suite::default() };
    match settings.get("checks") {
        Yaml::Table(checks) if checks.len() > MOST_CASES => {
            return Err(Error::input(format!("{} has over {MOST_CASES} checks", file.display())));
        }
        Yaml::Table(checks) => simple::convert_all(checks, &mut suite),
        Yaml::List(_) => suite.leave_out("`checks`", "it is a list, and must be a table of names"),
        other => {
            let module = file.with_file_name(other.text().unwrap_or("__init__.py"));
            module::convert_all(&module, wants_sandbox, &mut suite)?;
        }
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
