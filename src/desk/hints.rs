//! Searching for the line of a student's mistake when a TA opens them, so that `grade` need not.

use std::sync::Arc;

use super::SharedDesk;
use super::rejudge::{is_needed, with_class_run};
use crate::class::Store;
use crate::error::Result;
use crate::results::{Results, Row};

impl SharedDesk {
    /// For the student who was opened last, if they still lack theirs. The desk goes on answering
    /// meanwhile. If it fails, their report is only as it was.
    pub fn find_hints(&self) {
        let wanted = self.lock().wants_hints.take();
        let _ = wanted.map(|id| self.find_hints_for(&id));
    }

    fn find_hints_for(&self, id: &str) -> Result<()> {
        let class = Arc::clone(&self.lock().class);
        let stored = class.find(id).and_then(|total| class.results_of(total));
        let Some(stored) = stored.filter(|stored| lacks_hints(stored) && !is_needed(&class)) else {
            return Ok(());
        };
        let results = with_class_run(&class, |mut run, workers| {
            run.finds_hints = true;
            run.with_hints(id, workers)
        })?;
        let has_same_marks =
            results.rows.iter().map(Row::mark).eq(stored.rows.iter().map(Row::mark));
        self.change(|desk| {
            let store = Store::open_if_free(&class.folder, &class.assignment.name)?;
            let is_current = Arc::ptr_eq(&desk.class.run, &class.run) && desk.is_settled();
            if has_same_marks && is_current && store.is_some() {
                class.run.cache(&class.folder).save_hints(id, &results)?;
                desk.take_in_hints(id);
            }
            Ok(())
        })
    }
}

fn lacks_hints(results: &Results) -> bool {
    !results.is_investigated
        && results.rows.iter().any(|row| row.went_wrong() && row.played().is_some())
}
