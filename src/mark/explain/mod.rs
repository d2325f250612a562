//! The fourth stage: finding what lies behind each loss. It may build and run more, and changes no mark.

pub(super) mod course_hints;
mod loops;
mod replays;
mod trials;

pub use self::replays::{SANITIZE, explain_crashes};
use self::trials::Trials;
use super::selection::Chosen;
use super::{Builds, Examiner};
use crate::build::Variables;
use crate::error::Result;
use crate::results::{Note, Results, Row};
use crate::sys::Worker;

#[derive(Clone, Copy)]
pub struct Effort {
    /// Every run is repeated under sanitizers, as advice.
    pub sanitizes: bool,
    /// A student is waiting for hints, which are worth a few seconds of other builds and runs.
    pub investigates: bool,
}

pub fn explain(
    mut rows: Vec<Row>,
    examiner: &Examiner<'_>,
    chosen: &Chosen<'_>,
    builds: &Builds<'_>,
    effort: Effort,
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
        replays::explain_wrong_output(&mut rows, builds, workers)?;
        Trials { examiner, chosen, builds }.find_causes(&mut rows, workers)?;
        loops::find(&mut rows, builds, &workers[0]);
    }
    course_hints::choose(&mut rows);
    let assignment = examiner.assignment;
    if assignment.unconverted > 0 {
        notes.push(Note::Unconverted(assignment.unconverted));
    }
    Ok(Results {
        assignment: assignment.name.clone(),
        title: assignment.title.clone(),
        has_source: builds.has_source(),
        notes,
        warnings,
        hidden: chosen.hidden,
        withheld: assignment.withheld,
        ta_marks: assignment.ta_marks.clone(),
        rows,
        ..Results::default()
    })
}

fn note_on_sanitizers(rows: &[Row], builds: &Builds<'_>, worker: &Worker) -> Result<Option<Note>> {
    let Some(row) = rows.iter().find(|row| row.played().is_some()) else { return Ok(None) };
    Ok(match builds.get(row.program).runner.unsanitized(Variables::AsFound, worker)? {
        Some(why) => Some(Note::NotSanitized(why)),
        None if rows.iter().any(|row| row.bug().is_some()) => None,
        None => Some(Note::SanitizersFoundNothing),
    })
}
