//! The assignments that are embedded in the binary.

use std::path::Path;

use crate::assignment::{Assignment, EmbeddedFiles, Folder, MANIFEST};
use crate::error::{Error, Result, suggest};

const ASSIGNMENTS: &[(&str, EmbeddedFiles)] = include!(concat!(env!("OUT_DIR"), "/assignments.rs"));

/// Loads the folder at `name` if it holds a manifest, and else the built-in assignment of that
/// name. So a student's own folder called `project6` does not hide the assignment.
pub fn open(name: &Path) -> Result<Assignment> {
    if name.join(MANIFEST).exists() {
        return Assignment::load(Folder::Disk(name.to_owned()));
    }
    let text = name.to_string_lossy();
    // A shell completes a folder's name with a slash.
    let built_in = ASSIGNMENTS.iter().find(|(built_in, _)| *built_in == text.trim_end_matches('/'));
    let Some(&(name, files)) = built_in else {
        let advice = suggest(&text, ASSIGNMENTS.iter().map(|(name, _)| *name));
        return Err(Error::input(format!(
            "`{text}` is neither a built-in assignment nor a folder that holds {MANIFEST}"
        ))
        .help(format!("the assignment comes first, then the work to check; {advice}")));
    };
    Assignment::load(Folder::Embedded { name, files })
}
