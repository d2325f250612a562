//! `report.html`: the whole class on one page.

use std::io::Write;

use crate::assignment::Assignment;
use crate::class::{Files, Outcome, Record, Standing};

/// `details` gives one student's results and the files that were marked. They are asked for one at a
/// time, so that a large class is never all in memory.
pub fn write(
    _page: &mut dyn Write,
    _assignment: &Assignment,
    _outcome: &Outcome,
    _details: &dyn Fn(&Standing) -> (Option<Record>, Files),
) -> std::io::Result<()> {
    Ok(())
}
