//! The class's unsure wordings and causes of failure, each once, for a TA to decide about.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::class::{DECISION_HEADINGS, StudentTotal, as_text, to_csv};
use crate::judge::{Subject, Wording};
use crate::text::{quote, visible};

pub const FILE: &str = "undecided.csv";

pub struct Undecided<'a> {
    /// As its first student has it.
    subject: &'a Subject,
    /// Their ids.
    students: Vec<&'a str>,
}

/// The unsure wordings come first, and of each kind the commonest.
pub fn gather(totals: &[StudentTotal]) -> Vec<Undecided<'_>> {
    let mut all = BTreeMap::new();
    for total in totals {
        for subject in total.automatic.iter().flat_map(|marks| &marks.undecided) {
            let key = match subject {
                Subject::Difference(wording) => Ok(wording.changed_words()),
                Subject::Cause(cause) => Err(cause),
            };
            let entry = all.entry(key).or_insert(Undecided { subject, students: Vec::new() });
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
        Subject::Cause(_) => None,
    });
    lines.collect()
}

fn in_words(Wording { expected, printed }: &Wording) -> String {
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
        let fields = match subject {
            Subject::Difference(Wording { expected, printed }) => ["", expected, printed, ""],
            Subject::Cause(cause) => ["", "", "", cause],
        };
        let cells = fields
            .map(|it| visible(&it.replace('\t', " ")))
            .into_iter()
            .chain([visible(&students.join(" "))]);
        rows.push(cells.map(|cell| as_text(&cell).into_owned()).collect());
    }
    to_csv(&rows)
}
