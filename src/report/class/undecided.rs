//! The class's unsure wordings and causes of failure, each once, for a TA to decide about.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::class::{DECISION_HEADINGS, StudentTotal, as_text, to_csv};
use crate::judge::{ChangedWords, Subject, Wording};
use crate::text::{quote, visible};

pub const FILE: &str = "undecided.csv";

pub struct Undecided<'a> {
    /// As its first student has it.
    pub subject: &'a Subject,
    /// Their ids.
    pub students: Vec<&'a str>,
}

/// Subjects with equal keys are decided together.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Words(ChangedWords),
    Cause(String),
}

pub fn key_of(subject: &Subject) -> Key {
    match subject {
        Subject::Difference(wording) => Key::Words(wording.changed_words()),
        Subject::Cause(cause) => Key::Cause(cause.to_string()),
        Subject::Slip(kind) => Key::Cause(kind.name().to_owned()),
    }
}

/// The unsure wordings come first, and of each kind the commonest.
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

/// A line for each unsure wording.
pub fn unsure_lines(all: &[Undecided<'_>]) -> Vec<String> {
    let lines = all.iter().filter_map(|it| match it.subject {
        Subject::Difference(wording) => {
            Some(format!("{}: {}", in_words(wording), it.students.join(", ")))
        }
        Subject::Cause(_) | Subject::Slip(_) => None,
    });
    lines.collect()
}

pub fn in_words(Wording { expected, printed }: &Wording) -> String {
    match expected.as_str() {
        "" => format!("an extra {}", quote(printed)),
        _ => format!("{} for {}", quote(printed), quote(expected)),
    }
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
