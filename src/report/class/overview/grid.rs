//! Students by cases, and which cases are suspect.

use std::collections::HashMap;

use serde::Serialize;

use crate::assignment::Credit;
use crate::results::{Finding, Row, Verdict};
use crate::text::visible;

/// A case is suspect if this share of those who ran it fail it, and at least this many ran it.
pub const SUSPECT_PERCENT: usize = 80;
pub const SUSPECT_FEWEST: usize = 5;

#[derive(Default, Serialize)]
pub struct Grid {
    cases: Vec<Column>,
    /// For each student, a letter for each column. It has a space, or has ended, where they have no such row.
    verdicts: Vec<String>,
    /// The index of each column, by its group and name.
    #[serde(skip)]
    indices: HashMap<(String, String), usize>,
}

#[derive(Default, Serialize)]
struct Column {
    name: String,
    group: String,
    ran: usize,
    /// Among those who ran it.
    failed: usize,
    is_suspect: bool,
}

impl Grid {
    pub fn add(&mut self, rows: &[Row]) {
        let mut verdicts = Vec::new();
        for row in rows {
            let index = self.column_for(row);
            self.cases[index].tally(row);
            verdicts.resize(self.cases.len(), ' ');
            verdicts[index] = letter(row.verdict());
        }
        self.verdicts.push(verdicts.into_iter().collect());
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
            || matches!(row.finding, Finding::NotBuilt(_));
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
