//! Students by cases, and which cases are suspect.

use std::collections::HashMap;

use serde::Serialize;

use crate::assignment::{Credit, Marks};
use crate::class::{Entry, Status, StudentTotal};
use crate::mark::{Cause, Verdict};
use crate::text::{visible, visible_lines};

/// A case is suspect if this share of those who ran it fail it, and at least this many ran it.
pub const SUSPECT_PERCENT: usize = 80;
pub const SUSPECT_FEWEST: usize = 5;

#[derive(Default, Serialize)]
pub struct Grid {
    cases: Vec<Column>,
    students: Vec<Row>,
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
struct Row {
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
    pub fn add(&mut self, standing: &StudentTotal, entries: &[Entry]) {
        let mut verdicts = Vec::new();
        for entry in entries {
            let index = self.column_for(entry);
            self.cases[index].tally(entry);
            verdicts.resize(self.cases.len(), ' ');
            verdicts[index] = letter(entry.verdict);
        }
        self.students.push(Row {
            id: visible(&standing.student.id),
            name: visible(&standing.student.name),
            section: visible(&standing.student.section),
            total: standing.total,
            is_marked: standing.automatic.is_some(),
            flags: flags(standing),
            reason: standing.reason.as_deref().map(visible_lines),
            verdicts: verdicts.into_iter().collect(),
        });
    }

    /// Columns are found as they come, since only some students have a row for a failed build.
    fn column_for(&mut self, entry: &Entry) -> usize {
        *self.indices.entry((entry.group.clone(), entry.name.clone())).or_insert_with(|| {
            let (name, group) = (visible(&entry.name), visible(&entry.group));
            self.cases.push(Column { name, group, ..Column::default() });
            self.cases.len() - 1
        })
    }
}

impl Column {
    fn tally(&mut self, entry: &Entry) {
        let did_not_run = matches!(entry.verdict, Verdict::Blocked | Verdict::Skipped)
            || matches!(entry.cause, Some(Cause::Build | Cause::MissingFile));
        if did_not_run || entry.credit == Credit::Advice {
            return;
        }
        self.ran += 1;
        self.failed += usize::from(entry.verdict == Verdict::Fail);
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

fn flags(standing: &StudentTotal) -> Vec<String> {
    let status = (standing.status != Status::Graded).then(|| standing.status.to_string());
    let others = [
        (!standing.is_matched, "unmatched"),
        (standing.is_late, "late"),
        (standing.patch_penalty.is_some(), "patched"),
        (standing.total_override.is_some(), "overridden"),
    ];
    let others = others.into_iter().filter(|(holds, _)| *holds).map(|(_, flag)| flag.to_owned());
    status.into_iter().chain(others).collect()
}
