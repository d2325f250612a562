//! What was learnt about each form, for the assignment's author.

use std::collections::BTreeSet;

use super::lesson::{Form, Role};
use super::occurrences::Occurrences;
use crate::judge::facts::{Fact, statements};

pub struct Learnt {
    pub example: String,
    pub role: Role,
    pub is_overruled: bool,
    pub is_matched_by_a_fact: bool,
    /// A board, a drawing or a row of values.
    pub is_row: bool,
    /// Its text is made from what was typed, so its letter case, punctuation and spacing count.
    pub is_transformed: bool,
    pub gap: Option<Gap>,
}

/// Where the cases teach too little about an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    /// Every case has this very line, so none shows another outcome.
    NeverDiffers,
    /// Several cases have it, all with the same values.
    ValuesNeverVary,
}

impl Learnt {
    pub(super) fn new(
        seen: &Occurrences<'_>,
        form: &Form,
        is_overruled: bool,
        cases: usize,
        facts: &[Fact],
    ) -> Self {
        let first = seen.first();
        let is_constant = seen.cases() > 1 && !seen.varies() && !first.letters.is_empty();
        let gap = match form.role {
            _ if !is_constant || is_overruled => None,
            Role::Answer | Role::Label if first.has_result() => Some(Gap::ValuesNeverVary),
            Role::Answer if seen.0.len() == cases && seen.cases() == cases => {
                Some(Gap::NeverDiffers)
            }
            _ => None,
        };
        let examples: BTreeSet<&str> = seen.lines().map(|line| &*line.line.text).collect();
        Self {
            example: first.line.text.to_string(),
            role: form.role,
            is_overruled,
            is_matched_by_a_fact: examples
                .iter()
                .all(|line| !statements(facts, line, true).is_empty()),
            is_row: first.letters.is_empty(),
            is_transformed: form.is_transformed,
            gap,
        }
    }
}
