//! Downloads and rosters in, gradebooks out.
//!
//! A download is listed as [`item`]s, which its [`layout`] sorts into [`entry`]s, and [`matching`]
//! gives those to the students of the [`roster`]. A student's files are not read until they are
//! marked, when [`unpack`] does it.

mod archive;
mod attempts;
mod blackboard;
mod brightspace;
mod canvas;
mod dates;
mod entry;
mod expected;
mod gradebook;
mod gradescope;
mod ids;
mod item;
mod layout;
mod limits;
mod listing;
mod lookup;
mod matching;
mod moodle;
mod names;
mod plain;
mod renaming;
mod roster;
#[cfg(test)]
mod testing;
mod unpack;

use std::path::Path;
use std::sync::Arc;

use entry::{Entry, Origin};
use expected::Expected;
pub use gradebook::{GRADEBOOKS, Gradebook};
use lookup::Lookup;
use matching::Matches;
pub use roster::Roster;

use crate::assignment::Assignment;
use crate::class::Intake;
use crate::error::{Error, Result};
use crate::text::{count, quote};

/// `out` is where the results go, which may lie among the submissions.
pub fn intake(
    submissions: &Path,
    roster: Option<&Roster>,
    assignment: &Assignment,
    out: &Path,
) -> Result<Intake> {
    let items = listing::list(submissions, out, roster.map(|roster| roster.path.as_path()))?;
    let expected = Arc::new(Expected::new(assignment)?);
    let lookup = Lookup::new(roster);
    let download = layout::read_download(items, &expected, &lookup)?;
    if download.entries.is_empty() {
        return Err(Error::input(format!("{} holds nobody's work", submissions.display()))
            .help("it needs a folder, an archive or a source file for each student"));
    }
    let kind = match download.origin {
        Origin::Canvas => "a Canvas download",
        Origin::Moodle => "a Moodle download",
        Origin::Gradescope => "a Gradescope export",
        Origin::Brightspace => "a Brightspace download",
        Origin::Blackboard => "a Blackboard download",
        Origin::Plain if submissions.is_dir() => "a folder",
        Origin::Plain => "a zip",
    };
    let matches = Matches::new(&download.entries, roster, &lookup);
    if let Some(roster) = roster.filter(|_| !matches.has_any()) {
        return Err(matches_nobody(submissions, kind, &download.entries[0], roster));
    }
    let mut ignored = download.ignored.clone();
    let contested = matches.contested.iter();
    ignored.extend(contested.map(|entry| format!("{}, which fits several students", entry.label)));
    let students_work = matches.students_work(&expected);
    let other_deadline = roster.and_then(|roster| roster.other_deadline(assignment));
    let mut warnings = Vec::from_iter(other_deadline);
    warnings.extend(matches.warning_of_groups());
    warnings.extend(warning_of_times(&download.entries, assignment));
    Ok(Intake { kind, students_work, ignored, warnings })
}

/// Brightspace writes each time in the language of whoever downloads it.
fn warning_of_times(entries: &[Entry], assignment: &Assignment) -> Option<String> {
    assignment.late.as_ref()?.due.as_ref()?;
    let mut untimed = entries.iter().filter(|entry| {
        matches!(entry.origin, Origin::Brightspace | Origin::Blackboard)
            && entry.handed_in.is_none()
    });
    let example = quote(&untimed.next()?.label);
    Some(format!(
        "The time cannot be read for {}, such as {example}, so no late penalty was applied. \
         Download the work again with dates in English, or give `days late` in a sheet.",
        count(untimed.count() + 1, "submission")
    ))
}

fn matches_nobody(submissions: &Path, kind: &str, example: &Entry, roster: &Roster) -> Error {
    let has_names = roster.students().iter().any(|student| !student.name.is_empty());
    if example.origin == Origin::Brightspace && !has_names {
        return Error::input(format!(
            "{} has no names, and a Brightspace download is matched by name, so nothing was marked",
            roster.path.display()
        ))
        .help("export the grades again, with Last Name and First Name");
    }
    Error::input(format!(
        "nobody in {} is on the roster {}, so nothing was marked. It was read as {kind}, in which {} has the id {}; the roster has ids such as {}",
        submissions.display(),
        roster.path.display(),
        quote(&example.label),
        quote(&example.ids[0]),
        quote(&roster.students()[0].id)
    ))
    .help("give the roster of this class and this assignment, or name each entry by its student's id")
}
