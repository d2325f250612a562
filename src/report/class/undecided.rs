//! The class's questions and causes of failure, each once, for a TA to decide about.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::class::{DECISION_HEADINGS, StudentTotal, as_text, to_csv, typed_shares};
use crate::judge::{Subject, Wording};
use crate::text::visible;

pub const FILE: &str = typed_shares::UNDECIDED;

pub struct Undecided<'a> {
    /// As its first student has it.
    pub subject: &'a Subject,
    /// Their ids.
    pub students: Vec<&'a str>,
}

/// Subjects with equal keys are decided together.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Words([String; 2]),
    Cause(String),
}

pub fn key_of(subject: &Subject) -> Key {
    match subject {
        Subject::Difference(wording) => Key::Words(wording.identity()),
        Subject::Cause(cause) => Key::Cause(cause.to_string().split_whitespace().collect()),
        Subject::Slip(kind) => Key::Cause(kind.name().to_owned()),
    }
}

/// The questions come first, and of each kind the commonest.
pub fn gather(totals: &[StudentTotal]) -> Vec<Undecided<'_>> {
    let mut all = BTreeMap::new();
    for total in totals {
        for subject in total.automatic.iter().flat_map(|marks| &marks.undecided) {
            let entry =
                all.entry(key_of(subject)).or_insert(Undecided { subject, students: Vec::new() });
            entry.students.push(&*total.student.id);
        }
    }
    let mut all: Vec<_> = all.into_values().collect();
    all.sort_by_key(|it| (matches!(it.subject, Subject::Cause(_)), Reverse(it.students.len())));
    all
}

/// A line for each.
pub fn questions(all: &[Undecided<'_>]) -> Vec<String> {
    let lines = all.iter().filter_map(|it| match it.subject {
        Subject::Difference(wording) => Some(format!("{wording}: {}", it.students.join(", "))),
        Subject::Cause(_) | Subject::Slip(_) => None,
    });
    lines.collect()
}

/// With its shares filled in, it is a sheet of decisions.
pub fn csv(all: &[Undecided<'_>]) -> Vec<u8> {
    let mut rows =
        vec![DECISION_HEADINGS.into_iter().chain(["students"]).map(str::to_owned).collect()];
    for Undecided { subject, students } in all {
        let [expected, printed, cause] = cells_of(subject);
        let cells =
            [String::new(), expected, printed, cause, visible(&students.join(" "))].into_iter();
        rows.push(cells.map(|cell| as_text(&cell).into_owned()).collect());
    }
    to_csv(&rows)
}

/// What a sheet of decisions has under `expected`, `printed` and `cause`.
pub fn cells_of(subject: &Subject) -> [String; 3] {
    let cells = match subject {
        Subject::Difference(Wording { expected, printed }) => [expected, printed, ""],
        Subject::Cause(cause) => ["", "", &cause.to_string()],
        Subject::Slip(kind) => ["", "", kind.name()],
    };
    cells.map(|cell| visible(&cell.replace('\t', " ")))
}
