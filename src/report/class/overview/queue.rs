//! What a TA could decide once for many students, with the most students first.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::causes::{Example, MOST_LISTED};
use crate::class::{Field, StudentTotal};
use crate::judge::Subject;
use crate::report::class::undecided::{self, Key, Undecided, key_of};
use crate::report::words::heading;
use crate::results::{FailureKind, Row, undecided_in};

/// One decision may cover several kinds of failure, and this many of them are named.
const MOST_KINDS: usize = 3;

#[derive(Serialize)]
pub struct Question {
    heading: String,
    is_wording: bool,
    students: Vec<usize>,
    /// Where its share goes.
    field: Field,
    example: Example,
}

/// For each subject, the first row that has it, and a heading for each kind of failure that it covers.
#[derive(Default)]
pub struct Examples(BTreeMap<Key, (Example, BTreeMap<FailureKind, String>)>);

impl Examples {
    pub fn add(&mut self, student: usize, rows: &[Row]) {
        for row in rows {
            let Some(kind) = FailureKind::of(row) else { continue };
            for subject in undecided_in(row) {
                let entry = self.0.entry(key_of(&subject));
                let (_, headings) =
                    entry.or_insert_with(|| (Example::of(student, row), BTreeMap::new()));
                headings.entry(kind.clone()).or_insert_with(|| heading(&kind, row));
            }
        }
    }

    pub fn into_queue(mut self, totals: &[StudentTotal]) -> Vec<Question> {
        let indices: HashMap<&str, usize> =
            totals.iter().map(|it| &*it.student.id).zip(0..).collect();
        let mut queue = Vec::new();
        for Undecided { subject, students } in undecided::gather(totals) {
            let Some((example, headings)) = self.0.remove(&key_of(subject)) else { continue };
            let mut students: Vec<_> = students.into_iter().map(|id| indices[id]).collect();
            students.dedup();
            let is_wording = matches!(subject, Subject::Difference(_));
            let heading = if is_wording { in_words(subject) } else { joined(headings) };
            queue.push(Question {
                heading,
                is_wording,
                students,
                field: field_for(subject),
                example,
            });
        }
        queue.sort_by_key(|question| Reverse(question.students.len()));
        queue.truncate(MOST_LISTED);
        queue
    }
}

fn joined(headings: BTreeMap<FailureKind, String>) -> String {
    let more = if headings.len() > MOST_KINDS { " / …" } else { "" };
    headings.into_values().take(MOST_KINDS).collect::<Vec<_>>().join(" / ") + more
}

pub fn in_words(subject: &Subject) -> String {
    match subject {
        Subject::Difference(wording) => format!("Prints {}", undecided::in_words(wording)),
        Subject::Cause(cause) => cause.clone(),
    }
}

pub fn field_for(subject: &Subject) -> Field {
    let [expected, printed, cause] = undecided::cells_of(subject);
    Field::Share { expected, printed, cause }
}
