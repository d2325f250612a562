//! The four stages of marking, in order.

use super::explain::{Effort, explain};
use super::judge::judge;
use super::play::{Progress, Stage, Watcher};
use super::score::{score, stakes};
use super::{Examiner, Selection};
use crate::error::Result;
use crate::results::Results;
use crate::run::Recordings;
use crate::submission::Submission;
use crate::sys::Worker;

pub struct Marker<'a> {
    pub examiner: Examiner<'a>,
    /// Never empty.
    pub workers: &'a mut [Worker],
    pub progress: Progress<'a>,
    /// With these, only what they lack is built and run.
    pub recordings: Option<&'a Recordings>,
}

impl Marker<'_> {
    pub fn mark(&mut self, submission: &Submission, selection: &Selection) -> Result<Results> {
        self.mark_watched(submission, selection, &|_, _| {}, &|_| {})
    }

    /// `preview` is shown the marks before any search for the line of a mistake.
    pub fn mark_watched(
        &mut self,
        submission: &Submission,
        selection: &Selection,
        watcher: Watcher<'_>,
        preview: &dyn Fn(&Results),
    ) -> Result<Results> {
        let Self { examiner, workers, progress, recordings } = self;
        let assignment = examiner.assignment;
        let chosen = selection.choose(assignment)?;
        let stage = Stage { examiner, chosen: &chosen, progress: *progress, watcher };
        // Each of the reference's cases stands by itself, whatever its group requires.
        let conditions = if selection.is_reference { &[][..] } else { &assignment.groups };
        let Selection { sanitize: sanitizes, investigates, .. } = *selection;
        let effort = Effort { sanitizes, investigates, preview };

        let performance = stage.play(submission, *recordings, workers)?;
        let findings = judge(examiner, &chosen, &performance)?;
        let rows = score(findings, &examiner.policy, conditions);
        let stakes = stakes(&rows, &examiner.policy, conditions);
        explain(rows, stakes, examiner, &chosen, &performance.builds, effort, workers)
    }
}
