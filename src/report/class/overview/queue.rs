//! What a TA could decide once for many students, questions first, and then by the most students.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Serialize;

use super::causes::{Example, MOST_LISTED};
use crate::assignment::Marks;
use crate::class::{Field, StudentTotal};
use crate::diagnose::Reader;
use crate::judge::{Subject, Wording};
use crate::problem::{Account, heading, of_wording};
use crate::report::class::undecided::{self, Key, Undecided, key_of};
use crate::results::{Likeness, Row, undecided_in};

#[derive(Serialize)]
pub struct Question {
    heading: String,
    is_wording: bool,
    students: Vec<usize>,
    /// For each of them, a case that shows it.
    own_cases: Vec<String>,
    /// Where its share goes.
    field: Field,
    example: Example,
    /// The other wordings of the example's student, since `Odd` for `Even` may come with `Even` for `Odd`.
    other_habits: Vec<String>,
    /// What accepting a wording would give to each of its students.
    gains: Vec<Marks>,
}

struct FirstSeen {
    heading: String,
    example: Example,
    other_habits: Vec<String>,
    /// By each student who has it.
    own_cases: BTreeMap<usize, String>,
}

/// For each subject.
#[derive(Default)]
pub struct Examples(BTreeMap<Key, FirstSeen>);

impl Examples {
    pub fn add(&mut self, student: usize, rows: &[Row]) {
        for row in rows.iter().filter(|row| row.went_wrong()) {
            for subject in undecided_in(row) {
                let seen = self.0.entry(key_of(&subject)).or_insert_with(|| {
                    let heading = match &subject {
                        Subject::Cause(cause) => heading(&Likeness::Cause(cause.clone()), row),
                        other => in_words(other),
                    };
                    let turned = row.with_question_first(&subject);
                    let row = turned.as_ref().unwrap_or(row);
                    let example =
                        Example::new(student, &Account::of(row, Reader::StudentAfterwards));
                    let other_habits = other_habits(&subject, rows);
                    FirstSeen { heading, example, other_habits, own_cases: BTreeMap::new() }
                });
                seen.own_cases.entry(student).or_insert_with(|| row.name.clone());
            }
        }
    }

    pub fn into_queue(mut self, totals: &[StudentTotal]) -> Vec<Question> {
        let indices: HashMap<&str, usize> =
            totals.iter().map(|it| &*it.student.id).zip(0..).collect();
        let mut queue = Vec::new();
        for Undecided { subject, students } in undecided::gather(totals) {
            let Some(FirstSeen { heading, example, other_habits, mut own_cases }) =
                self.0.remove(&key_of(subject))
            else {
                continue;
            };
            let mut students: Vec<_> = students.into_iter().map(|id| indices[id]).collect();
            students.dedup();
            let is_wording = matches!(subject, Subject::Difference(_));
            queue.push(Question {
                heading,
                is_wording,
                gains: students
                    .iter()
                    .filter_map(|&student| gain(subject, &totals[student]))
                    .collect(),
                other_habits,
                own_cases: students
                    .iter()
                    .map(|student| own_cases.remove(student).unwrap_or_default())
                    .collect(),
                students,
                field: field_for(subject),
                example,
            });
        }
        queue.sort_by_key(|question| (!question.is_wording, Reverse(question.students.len())));
        queue.truncate(MOST_LISTED);
        queue
    }
}

fn other_habits(subject: &Subject, rows: &[Row]) -> Vec<String> {
    let Subject::Difference(own) = subject else { return Vec::new() };
    let habits = rows.iter().flat_map(Row::habits);
    let others: BTreeSet<_> =
        habits.filter(|habit| !habit.is_like(own)).map(Wording::to_string).collect();
    others.into_iter().collect()
}

/// `None` unless the subject is a wording.
fn gain(subject: &Subject, total: &StudentTotal) -> Option<Marks> {
    let Subject::Difference(wording) = subject else { return None };
    let stake = total.stakes.each.iter().find(|(question, _)| question.is_like(wording));
    Some(stake.map_or(Marks::ZERO, |(_, marks)| *marks))
}

pub fn in_words(subject: &Subject) -> String {
    match subject {
        Subject::Difference(wording) => of_wording(wording),
        Subject::Cause(cause) => cause.to_string(),
        Subject::Slip(kind) => kind.name().to_owned(),
    }
}

pub fn field_for(subject: &Subject) -> Field {
    let [expected, printed, cause] = undecided::cells_of(subject);
    Field::Share { expected, printed, cause }
}
