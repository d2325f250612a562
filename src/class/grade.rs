//! Marking a class, a student to each job.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::fingerprint::Fingerprints;
use super::sitting::Sitting;
use super::{Attempt, Judgements, Record, Standing, Store, patch};
use crate::compile::describe_tools;
use crate::error::Result;
use crate::mark::{Marker, Sheet};
use crate::sys::{Pool, share_out};

pub struct Grader<'a> {
    pub store: &'a Store,
    pub judgements: &'a Judgements,
    /// Puts a sheet into words.
    pub describe: fn(&Sheet) -> Record,
    pub publish: Publish<'a>,
}

/// Is given each student's results as they come, and the tools' versions.
type Publish<'a> = &'a (dyn Fn(&Standing, Option<&Record>, &[String]) -> Result<()> + Sync);

pub struct Outcome {
    /// In the order of the attempts.
    pub standings: Vec<Standing>,
    /// The version of each compiler or interpreter.
    pub tools: Vec<String>,
    /// How many cases were run. The others' results were stored.
    pub cases_run: usize,
}

impl Grader<'_> {
    pub fn grade(&self, attempts: &[Attempt], marker: &mut Marker<'_>) -> Result<Outcome> {
        patch::check_all(self.store, self.judgements, attempts)?;
        let (examiner, progress, launcher) =
            (&marker.examiner, marker.progress, marker.pool.launcher()?);
        let tools = describe_tools(examiner.assignment, launcher);
        let fingerprints = Fingerprints::new(
            examiner.assignment,
            tools.as_deref().unwrap_or_default(),
            launcher.protections.is_complete(),
        )?;
        let sitting = Sitting {
            grader: self,
            examiner,
            tools,
            fingerprints,
            new_pool: &marker.pool.singles(),
            cases_run: 0.into(),
        };
        let done = AtomicUsize::new(0);
        let mut pools: Vec<Option<Pool>> = (0..marker.pool.jobs()).map(|_| None).collect();
        let standings = share_out(&mut pools, attempts, |pool, attempt| {
            let standing = sitting.settle(attempt, pool);
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, attempts.len());
            Ok(standing)
        })?;
        Ok(Outcome {
            standings,
            tools: sitting.tools.unwrap_or_default(),
            cases_run: sitting.cases_run.into_inner(),
        })
    }
}
