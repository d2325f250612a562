//! The steps of playing one submission, in order.

use std::collections::BTreeSet;

use super::case::{Circumstances, play_case};
use super::order::{Order, Progress, Watcher};
use super::{Take, doubts, unset};
use crate::assignment::teaching;
use crate::error::Result;
use crate::mark::selection::Chosen;
use crate::mark::{Builds, Examiner};
use crate::run::Recordings;
use crate::submission::Submission;
use crate::sys::{Pool, Protections, Worker, share_out};

pub struct Stage<'a> {
    pub examiner: &'a Examiner<'a>,
    pub chosen: &'a Chosen<'a>,
    pub progress: Progress<'a>,
    pub watcher: Watcher<'a>,
}

/// All that a submission was seen to do.
pub struct Performance<'a> {
    pub builds: Builds<'a>,
    /// For each of the chosen cases.
    pub takes: Vec<Take<'a>>,
    /// Cases that were not chosen, and that the judge needs in order to weigh one that was.
    pub company: Vec<Take<'a>>,
    pub protections: Protections,
}

impl<'a> Stage<'a> {
    pub fn play(
        &self,
        submission: &'a Submission,
        recordings: Option<&'a Recordings>,
        workers: &mut [Worker],
    ) -> Result<Performance<'a>> {
        let Self { examiner, chosen, progress, watcher } = *self;
        let assignment = examiner.assignment;
        let builds = Builds::make(assignment, chosen.programs(), submission, recordings, workers)?;
        // The reference cannot be a witness in its own case.
        let witness = (!chosen.is_reference).then_some(&*examiner.witness);
        if let Some(witness) = witness {
            for program in builds.newly_rejected() {
                witness.check_build(assignment, program, workers[0].launcher()?)?;
            }
        }
        // Each worker would start a runtime of its own, which costs more than a core's idle moments do.
        let is_hosted =
            chosen.cases.iter().all(|(group, _)| builds.get(group.program).runner.is_hosted());
        let most = if is_hosted { Pool::cores().min(workers.len()) } else { workers.len() };
        let workers = &mut workers[..most];
        let order =
            Order { examiner, cases: &chosen.cases, builds: &builds, witness, progress, watcher };
        let mut takes =
            if chosen.is_patient { order.in_full(workers)? } else { order.in_haste(workers)? };
        if !chosen.is_reference {
            doubts::find(examiner, &mut takes, &builds, workers)?;
            unset::find(examiner, &mut takes, &builds, &workers[0])?;
        }
        let company = self.company_for(&takes, &builds, workers)?;
        let protections = workers[0].launcher()?.protections;
        Ok(Performance { builds, takes, company, protections })
    }

    /// A case that was picked out is weighed with the others, so that its verdict is the same wherever
    /// it is run. They are needed only if it cannot be judged by itself.
    fn company_for(
        &self,
        takes: &[Take<'a>],
        builds: &Builds<'_>,
        workers: &mut [Worker],
    ) -> Result<Vec<Take<'a>>> {
        let is_learnt = self.examiner.assignment.lessons.is_on;
        let open: Vec<_> = takes
            .iter()
            .filter(|take| is_learnt && take.may_show_a_habit() && !take.has_ended_badly())
            .collect();
        let played: BTreeSet<_> = takes.iter().map(|take| &take.case.name).collect();
        let mut others: Vec<_> = self.examiner.assignment.cases().collect();
        others.retain(|(group, case)| {
            !played.contains(&case.name)
                && teaching(group, case).is_some()
                && open.iter().any(|take| take.is_weighed_with(group, case))
        });
        share_out(workers, &others, |worker, &(group, case)| {
            play_case(self.examiner, group, case, builds, Circumstances::default(), worker)
        })
    }
}
