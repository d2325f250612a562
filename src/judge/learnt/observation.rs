//! How some printed lines differ from the expected ones, before anything is made of that.

use std::ops::Range;

use super::lesson::Form;
use super::wanted::Wanted;
use crate::judge::Wording;

/// What stands in a question for a value that is not the expected one.
pub const OTHER_VALUE: &str = "(another value)";

#[derive(Clone)]
pub struct Observation {
    pub change: Change,
    /// Indexes into the expected lines, and into the printed ones. Either may be empty.
    pub wanted: Range<usize>,
    pub printed: Range<usize>,
    /// The two, with their values made general.
    pub wording: Wording,
    /// The expected form's.
    pub name: String,
    pub form: Form,
    pub has_values: bool,
    /// Whether what it works out, or heads, tells it from its rivals.
    pub has_result: bool,
    /// The student's words for it.
    pub words: Vec<String>,
    /// How many values the student has beyond the expected ones.
    pub other_values: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// Nothing that rule 5 does not allow.
    None,
    /// Another name for a value, which is meant for no other.
    Label,
    Words,
    /// The expected words, and more values.
    MoreValues,
    /// A value that only repeats the input is not there.
    DropsValue,
    Missing,
    /// A line of the student's own that comes whatever the answers are.
    Routine,
    Extra,
    /// The right values, in another order or way. Its wording says which.
    Arranged,
    Wrong,
}

impl Observation {
    /// `wanted` are indexes into `all`.
    pub fn new(
        change: Change,
        all: &[Wanted<'_>],
        wanted: Range<usize>,
        printed: Range<usize>,
    ) -> Self {
        let first = all[wanted.clone()].first();
        Self {
            change,
            wanted,
            printed,
            wording: Wording::default(),
            name: first.map(|line| line.name.clone()).unwrap_or_default(),
            form: first.map(|line| line.form.clone()).unwrap_or_default(),
            has_values: first.is_some_and(Wanted::has_values),
            has_result: first.is_some_and(|line| line.is_told_by_its_values()),
            words: Vec::new(),
            other_values: 0,
        }
    }

    /// Neighbours, of which some have printed lines, as other words for one outcome.
    pub fn joined(parts: &[Self]) -> Self {
        let said = parts.iter().filter(|part| !part.printed.is_empty());
        let span = |all: Vec<&Range<usize>>| {
            let [start, end] = [
                all.iter().map(|lines| lines.start).min(),
                all.iter().map(|lines| lines.end).max(),
            ];
            start.unwrap_or(0)..end.unwrap_or(0)
        };
        Self {
            change: Change::Words,
            wanted: span(parts.iter().map(|part| &part.wanted).collect()),
            printed: span(said.clone().map(|part| &part.printed).collect()),
            wording: Wording {
                expected: in_one_line(
                    parts.iter().map(|part| part.wording.expected.clone()).collect(),
                ),
                printed: in_one_line(
                    said.clone().map(|part| part.wording.printed.clone()).collect(),
                ),
            },
            name: parts.iter().map(|part| part.name.as_str()).collect(),
            has_values: false,
            has_result: false,
            words: said.flat_map(|part| part.words.clone()).collect(),
            ..parts[0].clone()
        }
    }

    /// The same lines, with a remark in place of what was printed.
    pub fn arranged(&self, expected: &str, how: &str) -> Self {
        let wording = Wording { expected: expected.to_owned(), printed: how.trim().to_owned() };
        Self { change: Change::Arranged, wording, words: Vec::new(), ..self.clone() }
    }
}

pub fn in_one_line(mut lines: Vec<String>) -> String {
    lines.dedup();
    lines.join(" / ")
}
