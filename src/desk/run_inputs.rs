//! The assignment and the roster that a run of `grade` was given.

use std::path::PathBuf;
use std::sync::Arc;

use crate::assignment::{Assignment, Folder, MANIFEST};
use crate::builtin;
use crate::class::last_run::{self, AssignmentPlace, LastRun};
use crate::class::{MarksFolder, fingerprint_of};
use crate::error::{Error, Result};
use crate::lms::Roster;
use crate::mark;

/// Refuses one that has changed, since the stored marks would not be its own.
pub fn assignment(folder: &MarksFolder, run: &LastRun) -> Result<Arc<Assignment>> {
    let again = format!("run `grade` again: {}", run.call.command);
    let assignment = match &run.call.assignment {
        AssignmentPlace::BuiltIn(name) => builtin::open_built_in(name)?,
        AssignmentPlace::Folder { from_marks, absolute } => {
            let mut places = [folder.path(from_marks), PathBuf::from(absolute)].into_iter();
            let place = places.find(|place| place.join(MANIFEST).exists()).ok_or_else(|| {
                Error::input(format!("the assignment is no longer in {absolute}"))
                    .help(format!("put it back, or {again}"))
            })?;
            mark::open(Folder::Disk(place))?
        }
    };
    if fingerprint_of(&assignment)? != run.setting.assignment {
        return Err(
            Error::input("the assignment has changed since the class was graded").help(again)
        );
    }
    Ok(Arc::new(assignment))
}

pub fn roster(
    folder: &MarksFolder,
    run: &LastRun,
    assignment: &Assignment,
) -> Result<Option<Roster>> {
    if !run.call.has_roster {
        return Ok(None);
    }
    let mut roster = Roster::read(&last_run::roster_copy(folder))?;
    roster.choose_column(assignment, run.call.column.as_deref())?;
    Ok(Some(roster))
}
