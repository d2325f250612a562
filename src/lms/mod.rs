//! Downloads and rosters in, gradebooks out.
//!
//! A download is listed as [`item`]s, which its [`layout`] sorts into [`entry`]s, and [`matching`]
//! gives those to the students of the [`roster`]. A student's files are not read until they are
//! marked, when [`unpack`] does it.

mod archive;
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
mod plain;
mod renaming;
mod roster;
#[cfg(test)]
mod testing;
mod unpack;

use std::path::Path;
use std::sync::Arc;

use entry::Origin;
use expected::Expected;
use lookup::Lookup;
pub use roster::Roster;

use crate::assignment::Assignment;
use crate::class::Intake;
use crate::error::{Error, Result};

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
    let contested = matching::contested(&download.entries, &lookup);
    let ignored = download.ignored.into_iter().chain(contested).collect();
    Ok(Intake {
        kind: match download.origin {
            Origin::Canvas => "a Canvas download",
            Origin::Moodle => "a Moodle download",
            Origin::Gradescope => "a Gradescope export",
            Origin::Plain if submissions.is_dir() => "a folder",
            Origin::Plain => "a zip",
        },
        students_work: matching::students_work(download.entries, roster, &lookup, &expected),
        ignored,
    })
}
