//! What a TA could decide once for many students, with the most students first.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::causes::{Example, MOST_LISTED};
use crate::class::{Field, StudentTotal};
use crate::diagnose::Reader;
use crate::judge::Subject;
use crate::problem::{Account, heading};
use crate::report::class::undecided::{self, Key, Undecided, key_of};
use crate::results::{Likeness, Row, undecided_in};

#[derive(Serialize)]
pub struct Question {
    heading: String,
    is_wording: bool,
    students: Vec<usize>,
    /// Where its share goes.
    field: Field,
    example: Example,
}

/// For each subject, its heading and the first row that has it.
#[derive(Default)]
pub struct Examples(BTreeMap<Key, (String, Example)>);

impl Examples {
    pub fn add(&mut self, student: usize, rows: &[Row]) {
        for row in rows.iter().filter(|row| row.went_wrong()) {
            for subject in undecided_in(row) {
                self.0.entry(key_of(&subject)).or_insert_with(|| {
                    let heading = match &subject {
                        Subject::Cause(cause) => heading(&Likeness::Cause(cause.clone()), row),
                        other => in_words(other),
                    };
                    (heading, Example::new(student, &Account::of(row, Reader::StudentAfterwards)))
                });
            }
        }
    }

    pub fn into_queue(mut self, totals: &[StudentTotal]) -> Vec<Question> {
        let indices: HashMap<&str, usize> =
            totals.iter().map(|it| &*it.student.id).zip(0..).collect();
        let mut queue = Vec::new();
        for Undecided { subject, students } in undecided::gather(totals) {
            let Some((heading, example)) = self.0.remove(&key_of(subject)) else { continue };
            let mut students: Vec<_> = students.into_iter().map(|id| indices[id]).collect();
            students.dedup();
            let is_wording = matches!(subject, Subject::Difference(_));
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

pub fn in_words(subject: &Subject) -> String {
    match subject {
        Subject::Difference(wording) => format!("Prints {}", undecided::in_words(wording)),
        Subject::Cause(cause) => cause.to_string(),
        Subject::Slip(kind) => kind.name().to_owned(),
    }
}

pub fn field_for(subject: &Subject) -> Field {
    let [expected, printed, cause] = undecided::cells_of(subject);
    Field::Share { expected, printed, cause }
}
