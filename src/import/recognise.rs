//! Telling which tool a suite is for.

use std::path::{Path, PathBuf};

use super::document::Yaml;
use super::suite::Suite;
use super::{autotest, check50, classroom, pairs, workflow};
use crate::error::{Error, Result};

const CHECK50_FILES: [&str; 2] = [".cs50.yaml", ".cs50.yml"];
const CLASSROOM_FILES: [&str; 3] =
    [".github/classroom/autograding.json", "classroom/autograding.json", "autograding.json"];
const WORKFLOWS: [&str; 4] = [
    ".github/workflows/classroom.yml",
    ".github/workflows/classroom.yaml",
    "workflows/classroom.yml",
    "classroom.yml",
];

pub fn read(path: &Path, wants_sandbox: bool) -> Result<Suite> {
    let metadata = path.metadata().map_err(|why| Error::unreadable(path, why))?;
    if !metadata.is_dir() {
        return read_file(path, wants_sandbox);
    }
    let mut files: Vec<_> =
        found(path, &CHECK50_FILES).chain(found(path, &CLASSROOM_FILES)).collect();
    // A workflow that cannot be read is worth an error only where there is no other suite.
    let is_only_hope = files.is_empty();
    files.extend(
        found(path, &WORKFLOWS)
            .filter(|file| Yaml::read(file).map_or(is_only_hope, |it| workflow::has_tests(&it))),
    );
    let Some((file, others)) = files.split_first() else { return read_folder(path) };
    let mut suite = read_file(file, wants_sandbox)?;
    for other in others {
        suite.leave_out(other.display(), "it is a second suite: import it by its own path");
    }
    Ok(suite)
}

fn found(folder: &Path, names: &[&str]) -> impl Iterator<Item = PathBuf> {
    names.iter().map(|name| folder.join(name)).filter(|file| file.is_file())
}

/// `tests.txt` is a common name, so it is autotest's only where there are no pairs.
fn read_folder(folder: &Path) -> Result<Suite> {
    let pairs = pairs::read(folder)?;
    let tests = folder.join("tests.txt");
    if tests.is_file() && pairs.as_ref().is_none_or(|suite| suite.groups.is_empty()) {
        return autotest::read(&tests);
    }
    pairs.ok_or_else(|| unrecognised(folder))
}

fn read_file(file: &Path, wants_sandbox: bool) -> Result<Suite> {
    match file.extension().map(|it| it.to_string_lossy().to_lowercase()).as_deref() {
        Some("yaml" | "yml") => match Yaml::read(file)? {
            document if workflow::has_tests(&document) => workflow::read(file, &document),
            document if document.get("jobs").is_given() => Err(unrecognised(file)),
            document => check50::read(file, &document, wants_sandbox),
        },
        Some("py") => match found(file.parent().unwrap_or(file), &CHECK50_FILES).next() {
            Some(settings) => read_file(&settings, wants_sandbox),
            None => Err(unrecognised(file)),
        },
        Some("json") => classroom::read(file),
        Some("txt") => autotest::read(file),
        _ => Err(unrecognised(file)),
    }
}

fn unrecognised(path: &Path) -> Error {
    Error::input(format!("found no suite in {}", path.display())).help(
        "name a folder of NAME.in files with NAME.out or NAME.ans, check50's .cs50.yaml, \
         GitHub Classroom's classroom.yml or autograding.json, or autotest's tests.txt",
    )
}
