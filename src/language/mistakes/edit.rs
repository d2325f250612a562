//! A small change to a file's text.

use std::ops::Range;

use tree_sitter::Node;

use super::Classic;

#[derive(Clone)]
pub struct Edit {
    /// The mistake that it would mend.
    pub classic: Classic,
    /// The offset that a hint points at.
    pub at: usize,
    /// Never empty.
    pub changes: Vec<(Range<usize>, String)>,
    /// If it also puts a likely mistake into a right program: the code to quote for that mutant.
    pub as_mutant: Option<Range<usize>>,
}

impl Edit {
    pub fn new(classic: Classic, at: usize, changes: Vec<(Range<usize>, String)>) -> Self {
        Self { classic, at, changes, as_mutant: None }
    }

    pub fn replacing(classic: Classic, node: Node<'_>, new: impl Into<String>) -> Self {
        Self::new(classic, node.start_byte(), vec![(node.byte_range(), new.into())])
    }

    pub fn wrapping(classic: Classic, node: Node<'_>, before: &str, after: &str) -> Self {
        Self::new(classic, node.start_byte(), wrapped(node, before, after))
    }

    /// With `text` put in at this offset too.
    pub fn inserting(mut self, at: usize, text: impl Into<String>) -> Self {
        self.changes.push((at..at, text.into()));
        self
    }

    pub fn pointing_at(self, node: Node<'_>) -> Self {
        Self { at: node.start_byte(), ..self }
    }

    pub(super) fn also_mutant(self, shown: Node<'_>) -> Self {
        Self { as_mutant: Some(shown.byte_range()), ..self }
    }

    /// One that does what they all do.
    pub(super) fn together<'a>(mut all: impl Iterator<Item = &'a Self>) -> Option<Self> {
        let mut first = Self { as_mutant: None, ..all.next()?.clone() };
        first.changes.extend(all.flat_map(|other| other.changes.clone()));
        Some(first)
    }

    /// From its first change to its last.
    pub fn span(&self) -> Range<usize> {
        let ranges = self.changes.iter().map(|(range, _)| range.clone());
        let whole = ranges.reduce(|all, next| all.start.min(next.start)..all.end.max(next.end));
        whole.unwrap_or(self.at..self.at)
    }
}

pub fn wrapped(node: Node<'_>, before: &str, after: &str) -> Vec<(Range<usize>, String)> {
    let [start, end] = [node.start_byte(), node.end_byte()];
    vec![(start..start, before.to_owned()), (end..end, after.to_owned())]
}
