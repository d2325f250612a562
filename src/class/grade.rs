//! Marking a class, a student to each job.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::fingerprint::Fingerprints;
use super::sitting::Sitting;
use super::{Record, Store, StudentTotal, StudentWork, TaSheets, patch};
use crate::build::describe_tools;
use crate::error::Result;
use crate::mark::{Marker, Sheet};
use crate::sys::share_out;

pub struct Grader<'a> {
    pub store: &'a Store,
    pub sheets: &'a TaSheets,
    /// Puts a sheet into words.
    pub describe: fn(&Sheet) -> Record,
    pub publish: Publish<'a>,
}

/// Is given each student's results as they come, and the tools' versions.
type Publish<'a> = &'a (dyn Fn(&StudentTotal, Option<&Record>, &[String]) -> Result<()> + Sync);

pub struct GradedClass {
    /// In the order of the students_work.
    pub totals: Vec<StudentTotal>,
    /// The version of each compiler or interpreter.
    pub tools: Vec<String>,
    /// How many cases were run. The others' results were stored.
    pub cases_run: usize,
}

impl Grader<'_> {
    pub fn grade(
        &self,
        students_work: &[StudentWork],
        marker: &mut Marker<'_>,
    ) -> Result<GradedClass> {
        patch::check_all(self.store, self.sheets, students_work)?;
        let (examiner, progress, launcher) =
            (&marker.examiner, marker.progress, marker.workers[0].launcher()?);
        let tools = describe_tools(examiner.assignment, launcher);
        let fingerprints = Fingerprints::new(
            examiner.assignment,
            tools.as_deref().unwrap_or_default(),
            launcher.protections.is_complete(),
        )?;
        let sitting = Sitting { grader: self, examiner, tools, fingerprints, cases_run: 0.into() };
        let done = AtomicUsize::new(0);
        let totals = share_out(marker.workers, students_work, |worker, attempt| {
            let standing = sitting.settle(attempt, worker);
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, students_work.len());
            Ok(standing)
        })?;
        Ok(GradedClass {
            totals,
            tools: sitting.tools.unwrap_or_default(),
            cases_run: sitting.cases_run.into_inner(),
        })
    }
}
