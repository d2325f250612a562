//! Which assignment `check` is meant for, when it is given none.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::output::command_line;
use crate::assignment::MANIFEST;
use crate::builtin;
use crate::error::{Error, Result};
use crate::files::entries;

/// A bundle that asks for a file in this folder, or else a built-in assignment that does.
pub fn assignment() -> Result<PathBuf> {
    let bundles = bundles();
    let built_in: Vec<_> = builtin::names().map(PathBuf::from).collect();
    for candidates in [&bundles, &built_in] {
        let fitting: Vec<_> =
            candidates.iter().filter(|it| asks_for_a_file_here(it)).cloned().collect();
        match &fitting[..] {
            [] => {}
            [only] => return Ok(only.clone()),
            several => {
                return Err(choice("this folder has files for more than one assignment", several));
            }
        }
    }
    Err(choice(
        "no assignment nearby asks for a file in this folder",
        &[bundles, built_in].concat(),
    ))
}

/// This folder, the one above, and those directly in either.
fn bundles() -> Vec<PathBuf> {
    let mut found: Vec<PathBuf> = Vec::new();
    for folder in [".", ".."].map(Path::new) {
        let mut within: Vec<_> = entries(folder).map(|entry| entry.path()).collect();
        within.sort();
        for path in
            [folder.to_owned()].into_iter().chain(within).filter(|it| has_trusted_manifest(it))
        {
            if !found.iter().any(|other| other.canonicalize().ok() == path.canonicalize().ok()) {
                found.push(path);
            }
        }
    }
    found
}

/// A manifest names commands to run, so one that another user has left nearby is never chosen.
fn has_trusted_manifest(folder: &Path) -> bool {
    let owners = [rustix::process::getuid().as_raw(), 0];
    folder.join(MANIFEST).metadata().is_ok_and(|manifest| owners.contains(&manifest.uid()))
}

fn asks_for_a_file_here(name: &Path) -> bool {
    let Ok(assignment) = builtin::load(name) else { return false };
    entries(Path::new(".")).any(|entry| {
        let mut wanted = assignment.programs.iter().filter_map(|program| program.sources.first());
        wanted.any(|source| entry.file_name().eq_ignore_ascii_case(source))
    })
}

fn choice(problem: &str, assignments: &[PathBuf]) -> Error {
    let commands = assignments.iter().map(|it| command_line(["check".as_ref(), it.as_os_str()]));
    Error::input(problem).help(format!(
        "go to the folder that holds your work, or name the assignment:\n  {}",
        commands.collect::<Vec<_>>().join("\n  ")
    ))
}
