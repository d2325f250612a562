//! A course's tests are played together first, so that their framework starts only once.

use std::collections::BTreeMap;

use super::case::Circumstances;
use crate::assignment::{Case, Group};
use crate::dialogue::TestResult;
use crate::error::Result;
use crate::mark::examiner::tester_of;
use crate::mark::{Builds, Examiner};
use crate::run::{Player, Purpose, Request, RunConfig};
use crate::sys::Worker;

/// A large suite is shared out among the workers, and each part stays well within a run's limits.
const MOST_TOGETHER: usize = 150;

/// Tests that can share a run.
pub struct Batch<'a> {
    program: usize,
    cases: Vec<&'a Case>,
}

/// Public and hidden tests are kept apart, unless one command runs them all in any case.
pub fn batches<'a>(
    cases: impl Iterator<Item = (&'a Group, &'a Case)>,
    builds: &Builds<'_>,
) -> Vec<Batch<'a>> {
    let mut batches: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (group, case) in cases.filter(|(_, case)| case.script.test().is_some()) {
        let is_apart = !case.public && builds.assignment.programs[group.program].suite().is_some();
        batches.entry((group.program, is_apart, case.seed)).or_default().push(case);
    }
    let mut all = Vec::new();
    for ((program, ..), cases) in batches {
        let most = if builds.assignment.programs[program].suite().is_some() {
            MOST_TOGETHER
        } else {
            cases.len()
        };
        all.extend(cases.chunks(most).map(|cases| Batch { program, cases: cases.to_vec() }));
    }
    all
}

impl Batch<'_> {
    /// Each of its cases then finds its run ready, or else is played alone.
    pub fn play(
        &self,
        examiner: &Examiner<'_>,
        builds: &Builds<'_>,
        Circumstances { witness, time, .. }: Circumstances<'_>,
        worker: &Worker,
    ) -> Result<()> {
        let program = builds.get(self.program);
        let Ok(summary) = &program.outcome else { return Ok(()) };
        let testers: Vec<_> = self
            .cases
            .iter()
            .filter_map(|case| Some(tester_of(case.script.test()?, case)))
            .collect();
        let mut config = RunConfig::new(examiner.assignment, summary, &testers[0].start());
        config.limits.cpu = time.unwrap_or(config.limits.cpu);
        let requests = self.cases.iter().zip(&testers).map(|(case, tester)| Request {
            purpose: Purpose::Marking(&case.name),
            sanitized: None,
            player: tester,
            config,
            seed: case.seed,
        });
        let results = program.runner.play_together(&requests.collect::<Vec<_>>(), worker)?;
        let is_plain = |result: &&TestResult| {
            matches!(result, TestResult::Passed | TestResult::Failed | TestResult::Unbuilt)
        };
        match witness {
            Some(witness) if results.iter().filter(|result| !is_plain(result)).count() > 1 => {
                witness.try_together(
                    examiner.assignment,
                    self.program,
                    &self.cases,
                    worker.launcher()?,
                )
            }
            _ => Ok(()),
        }
    }
}
