//! A student who makes a mistake once often makes it again, so some edits are tried together too.

use std::collections::BTreeMap;

use super::{Classic, Edit, Sureness};
use crate::language::source::Source;

pub fn repeated(source: &Source, single: &[Edit]) -> Vec<Edit> {
    let mut alike = BTreeMap::<_, Vec<&Edit>>::new();
    for edit in single {
        let (range, new) = &edit.changes[0];
        let line = source.line_number(edit.at);
        let key = match edit.classic {
            // `input()` may want `int` or `float`.
            Classic::InputNotConverted => (None, "", new.as_str()),
            classic if is_habit(classic) => (None, "", ""),
            Classic::Boundary if !range.is_empty() => (Some(line), "", ""),
            Classic::IntegerDivision | Classic::Quoted => (Some(line), "", ""),
            Classic::AndOr
            | Classic::Comparison
            | Classic::Format
            | Classic::Constant
            | Classic::ConstantForVariable
            | Classic::Variable => (Some(line), &source.text[range.clone()], new.as_str()),
            _ => continue,
        };
        alike.entry((edit.classic, key)).or_default().push(edit);
    }
    let several = alike.into_values().filter(|edits| edits.len() > 1);
    several.filter_map(|edits| Edit::together(edits.into_iter())).collect()
}

/// Whether it is likely to be all through a file, and not only along a line.
fn is_habit(classic: Classic) -> bool {
    classic.entry().sureness == Sureness::Telling
        || matches!(classic, Classic::Overflow | Classic::PassedByValue | Classic::MissingElse)
}
