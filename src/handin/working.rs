//! Which of a student's files are handed in.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::package::{MOST_BYTES, MOST_FILES, is_plain};
use crate::assignment::Assignment;
use crate::error::{Error, Result};
use crate::files::{Files, file_name, read_limited};
use crate::submission::{Submission, solution_files};
use crate::text::{quote, thousands};

/// `any_name` lets staff hand in from a folder that is not called what the manifest says.
pub fn files_to_hand_in(assignment: &Assignment, here: &Path, any_name: bool) -> Result<Files> {
    let top = top_folder(assignment, here, any_name)?;
    read_all(&chosen_paths(assignment, &top)?, &top)
}

fn top_folder(assignment: &Assignment, here: &Path, any_name: bool) -> Result<PathBuf> {
    match &assignment.submit_folder {
        Some(name) if here.canonicalize().is_ok_and(|real| file_name(&real) == *name) => {
            Ok(here.to_owned())
        }
        Some(name) if here.join(name).is_dir() => Ok(here.join(name)),
        Some(name) if !any_name => Err(Error::input(format!("this is not a folder called {name}"))
            .help(format!("put your files in a folder called {name}, and run this in it"))),
        _ => Ok(here.to_owned()),
    }
}

/// The whole folder if the manifest names one, and otherwise each program's sources.
fn chosen_paths(assignment: &Assignment, top: &Path) -> Result<BTreeSet<PathBuf>> {
    let submission = Submission::folder(top)?;
    let paths: BTreeSet<PathBuf> = if assignment.submit_folder.is_some() {
        submission.paths().into_iter().map(Path::to_owned).collect()
    } else {
        let sources = assignment
            .programs
            .iter()
            .filter_map(|program| solution_files(&assignment.programs, program, &submission).ok());
        sources.flat_map(|sources| sources.files).filter_map(|file| file.path).collect()
    };
    if paths.is_empty() {
        let wanted = assignment.programs[0].sources.first().map_or("file", String::as_str);
        return Err(Error::input(format!("there is no one {wanted} here to hand in"))
            .help("go to the folder that holds your work, and check the file's name"));
    }
    Ok(paths)
}

fn read_all(paths: &BTreeSet<PathBuf>, top: &Path) -> Result<Files> {
    let mut files = Files::new();
    let mut room = MOST_BYTES;
    for path in paths {
        let name = stored_name(path, top)?;
        let bytes = read_limited(path, room).map_err(|why| match why.kind() {
            ErrorKind::FileTooLarge => too_much(),
            _ => Error::unreadable(path, why).help("check its permissions"),
        })?;
        room -= bytes.len();
        files.push((name.to_owned(), bytes));
    }
    files.sort();
    files.dedup();
    if files.len() > MOST_FILES { Err(too_much()) } else { Ok(files) }
}

fn stored_name<'a>(path: &'a Path, top: &Path) -> Result<&'a str> {
    // An included file's path may have a `./` of its own in front.
    let inner = path.strip_prefix(top).or_else(|_| path.strip_prefix(Path::new(".").join(top)));
    let name = inner.ok().and_then(Path::to_str).filter(|name| is_plain(name));
    name.ok_or_else(|| {
        Error::input(format!("the name {} cannot be stored", quote(&path.to_string_lossy())))
            .help("give that file a short, plain name")
    })
}

fn too_much() -> Error {
    Error::input(format!(
        "this is over the limit of {MOST_FILES} files and {} bytes",
        thousands(MOST_BYTES)
    ))
    .help("move away what is not part of your work")
}
