//! The fourth stage: finding what lies behind each loss. It may build and run more, and changes no mark.

pub(super) mod course_hints;
mod loops;
mod replays;
mod search;

pub use self::replays::{SANITIZE, explain_crashes};
use self::search::Search;
use super::selection::Chosen;
use super::{Builds, Examiner};
use crate::build::Variables;
use crate::error::Result;
use crate::results::{Note, Results, Row, Stakes};
use crate::sys::Worker;

#[derive(Clone, Copy)]
pub struct Effort<'a> {
    /// Every run is repeated under sanitizers, as advice.
    pub sanitizes: bool,
    /// A student is waiting for hints, which are worth a few seconds of other builds and runs.
    pub investigates: bool,
    /// It is shown the results before that search starts, if there is one.
    pub preview: &'a dyn Fn(&Results),
}

pub fn explain(
    mut rows: Vec<Row>,
    stakes: Stakes,
    examiner: &Examiner<'_>,
    chosen: &Chosen<'_>,
    builds: &Builds<'_>,
    effort: Effort<'_>,
    workers: &mut [Worker],
) -> Result<Results> {
    let mut notes = builds.notes();
    let mut warnings = builds.warnings();
    rows.iter_mut().for_each(|row| builds.diagnose(row));
    explain_crashes(&mut rows, builds, workers)?;
    if effort.sanitizes {
        rows.extend(replays::advise(&rows, builds, workers)?);
        notes.extend(note_on_sanitizers(&rows, builds, &workers[0])?);
    }
    if !workers[0].launcher()?.protections.is_complete() {
        notes.push(Note::NoSandbox);
    }
    if effort.investigates {
        warnings.extend(builds.warnings_of_unset(&workers[0]));
    }
    course_hints::choose(&mut rows);
    let assignment = examiner.assignment;
    if assignment.unconverted > 0 {
        notes.push(Note::Unconverted(assignment.unconverted));
    }
    let mut results = Results {
        assignment: assignment.name.clone(),
        title: assignment.title.clone(),
        has_source: builds.has_source(),
        notes,
        warnings,
        hidden: chosen.hidden,
        withheld: assignment.withheld,
        ta_marks: assignment.ta_marks.clone(),
        rows,
        stakes,
        is_investigated: false,
    };
    if effort.investigates {
        let search = Search { examiner, chosen, builds };
        if search.is_needed(&results.rows) {
            (effort.preview)(&results);
        }
        search.give_hints(&mut results.rows, workers)?;
        replays::find_strays(&mut results.rows, builds, workers)?;
        loops::find(&mut results.rows, builds, &workers[0]);
        course_hints::choose(&mut results.rows);
        results.is_investigated = true;
    }
    Ok(results)
}

fn note_on_sanitizers(rows: &[Row], builds: &Builds<'_>, worker: &Worker) -> Result<Option<Note>> {
    let Some(row) = rows.iter().find(|row| row.played().is_some()) else { return Ok(None) };
    Ok(match builds.get(row.program).runner.unsanitized(Variables::AsFound, worker)? {
        Some(why) => Some(Note::NotSanitized(why)),
        None if rows.iter().any(|row| row.bug().is_some()) => None,
        None => Some(Note::SanitizersFoundNothing),
    })
}
