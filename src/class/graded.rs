//! A class that has been marked, with the totals that its sheets give.

use std::sync::Arc;

use super::last_run::LastRun;
use super::{MarksFolder, StudentTotal, TaSheets, patch};
use crate::assignment::Assignment;
use crate::files::Files;
use crate::results::Results;

/// Every report of a class is a function of this.
pub struct GradedClass {
    pub folder: MarksFolder,
    pub assignment: Arc<Assignment>,
    pub run: Arc<LastRun>,
    pub sheets: Arc<TaSheets>,
    /// For each of the run's assessments.
    pub totals: Vec<StudentTotal>,
}

impl GradedClass {
    pub fn new(
        folder: &MarksFolder,
        assignment: Arc<Assignment>,
        run: Arc<LastRun>,
        sheets: Arc<TaSheets>,
    ) -> Self {
        let totals = run.assessments.iter().map(|assessment| {
            StudentTotal::new(&assignment, assessment, sheets.of(&assessment.receipt.student.id))
        });
        Self { folder: folder.clone(), totals: totals.collect(), assignment, run, sheets }
    }

    pub fn find(&self, id: &str) -> Option<&StudentTotal> {
        self.totals.iter().find(|total| total.student.id == id)
    }

    /// A large class is never all in memory, so these are read again. `None` if there are none, or
    /// they have been deleted.
    pub fn results_of(&self, total: &StudentTotal) -> Option<Results> {
        total.automatic.as_ref()?;
        self.run.cache(&self.folder).latest_results(&total.student.id)
    }

    pub fn files_of(&self, total: &StudentTotal) -> Files {
        patch::marked_files(&self.folder, &total.student.id)
    }
}
