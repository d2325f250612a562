//! Students by cases, and which cases are suspect.

use std::collections::HashMap;

use serde::Serialize;

use crate::assignment::{Credit, Marks};
use crate::class::{Status, StudentTotal};
use crate::report::class::reason::explain_unmarked;
use crate::results::{Cause, Row, Verdict};
use crate::text::{visible, visible_lines};

/// A case is suspect if this share of those who ran it fail it, and at least this many ran it.
pub const SUSPECT_PERCENT: usize = 80;
pub const SUSPECT_FEWEST: usize = 5;

#[derive(Default, Serialize)]
pub struct Grid {
    cases: Vec<Column>,
    students: Vec<StudentRow>,
    /// The index of each column, by its group and name.
    #[serde(skip)]
    indices: HashMap<(String, String), usize>,
}

#[derive(Default, Serialize)]
struct Column {
    name: String,
    group: String,
    ran: usize,
    failed: usize,
    is_suspect: bool,
}

#[derive(Serialize)]
struct StudentRow {
    id: String,
    name: String,
    section: String,
    total: Option<Marks>,
    is_marked: bool,
    /// Each reason to look at this student.
    flags: Vec<String>,
    /// Why there are no automatic marks.
    reason: Option<String>,
    /// A letter for each column. It has a space, or has ended, where the student has no such row.
    verdicts: String,
}

impl Grid {
    pub fn add(&mut self, total: &StudentTotal, out_of: Marks, rows: &[Row]) {
        let mut verdicts = Vec::new();
        for row in rows {
            let index = self.column_for(row);
            self.cases[index].tally(row);
            verdicts.resize(self.cases.len(), ' ');
            verdicts[index] = letter(row.verdict());
        }
        self.students.push(StudentRow {
            id: visible(&total.student.id),
            name: visible(&total.student.name),
            section: visible(&total.student.section),
            total: total.total.map(|marks| marks.rounded(out_of)),
            is_marked: total.automatic.is_some(),
            flags: flags(total),
            reason: total.unmarked.as_ref().map(|why| visible_lines(&explain_unmarked(why))),
            verdicts: verdicts.into_iter().collect(),
        });
    }

    /// Columns are found as they come, since only some students have a row for a failed build.
    fn column_for(&mut self, row: &Row) -> usize {
        *self.indices.entry((row.group.clone(), row.name.clone())).or_insert_with(|| {
            self.cases.push(Column {
                name: visible(&row.name),
                group: visible(&row.group),
                ..Column::default()
            });
            self.cases.len() - 1
        })
    }
}

impl Column {
    fn tally(&mut self, row: &Row) {
        let did_not_run = matches!(row.verdict(), Verdict::Blocked | Verdict::Skipped)
            || matches!(Cause::of(row), Some(Cause::Build | Cause::MissingFile));
        if did_not_run || row.credit == Credit::Advice {
            return;
        }
        self.ran += 1;
        self.failed += usize::from(row.verdict() == Verdict::Fail);
        self.is_suspect =
            self.ran >= SUSPECT_FEWEST && self.failed * 100 >= self.ran * SUSPECT_PERCENT;
    }
}

fn letter(verdict: Verdict) -> char {
    match verdict {
        Verdict::Pass => 'p',
        Verdict::Slip => 's',
        Verdict::Fail => 'f',
        Verdict::Blocked => 'b',
        Verdict::Skipped => 'k',
        Verdict::Advice => 'a',
    }
}

fn flags(total: &StudentTotal) -> Vec<String> {
    let status = (total.status != Status::Graded).then(|| total.status.to_string());
    let others = [
        (!total.is_matched, "unmatched"),
        (total.unassessed.is_some(), "skipped checks"),
        (!total.flags.is_empty(), "flagged"),
        (total.is_late, "late"),
        (total.patch_penalty.is_some(), "patched"),
        (total.total_override.is_some(), "overridden"),
    ];
    let others = others.into_iter().filter(|(holds, _)| *holds).map(|(_, flag)| flag.to_owned());
    status.into_iter().chain(others).collect()
}
