//! Paired lines as stretches that follow each other in both texts, for finding slips.

use std::ops::Range;

use super::learnt::Pair;

pub struct Part {
    pub expected: Range<usize>,
    pub actual: Range<usize>,
    /// Then it has more than slips, and is passed over.
    pub is_flawed: bool,
}

/// Pairs that share a line or change places become one, so that each part lies after the last.
pub fn in_step(pairs: &[Pair]) -> Vec<Part> {
    let mut parts: Vec<Part> = Vec::new();
    for Pair { expected, actual, proof } in pairs {
        if proof.is_none() && (expected.is_empty() || actual.is_empty()) {
            continue;
        }
        let ends = parts.last().map_or((0, 0), |last| (last.expected.end, last.actual.end));
        let placed =
            |lines: &Range<usize>, end| if lines.is_empty() { end..end } else { lines.clone() };
        let mut part = Part {
            expected: placed(expected, ends.0),
            actual: placed(actual, ends.1),
            is_flawed: proof.is_some(),
        };
        while let Some(last) = parts.pop_if(|last| last.reaches_into(&part)) {
            part = last.joined(part);
        }
        parts.push(part);
    }
    parts
}

impl Part {
    fn reaches_into(&self, next: &Self) -> bool {
        self.expected.end > next.expected.start || self.actual.end > next.actual.start
    }

    fn joined(self, next: Self) -> Self {
        let both = |one: Range<usize>, other: Range<usize>| {
            one.start.min(other.start)..one.end.max(other.end)
        };
        Self {
            expected: both(self.expected, next.expected),
            actual: both(self.actual, next.actual),
            is_flawed: self.is_flawed || next.is_flawed,
        }
    }
}
