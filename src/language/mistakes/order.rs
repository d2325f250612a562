//! The right values in the wrong order.

use tree_sitter::Node;

use super::catalogue::Classic;
use super::code::Code;
use super::edit::Edit;
use crate::language::nodes::{operations, subscript};
use crate::language::source::statements;

/// A longer list has too many orders to try.
const MOST_VALUES: usize = 8;

/// Each two change places, and each one moves to every other place.
pub fn edits(file: &Code<'_>, node: Node<'_>) -> Vec<Edit> {
    if ["block", "compound_statement", "module"].contains(&node.kind()) {
        return swapped_statements(file, node);
    }
    let mut places = peers(file, node);
    places.retain(|&place| !file.source.is_literal(place) && place.kind() != "keyword_argument");
    if !(2..=MOST_VALUES).contains(&places.len()) {
        return Vec::new();
    }
    let written: Vec<&str> = places.iter().map(|&place| file.source.text_of(place)).collect();
    let mut orders = Vec::new();
    for last in 1..places.len() {
        for first in 0..last {
            let mut others = [(); 3].map(|()| written.clone());
            others[0].swap(first, last);
            others[1][first..=last].rotate_left(1);
            others[2][first..=last].rotate_right(1);
            orders.extend(others);
        }
    }
    orders.sort_unstable();
    orders.dedup();
    orders.retain(|order| *order != written);
    let edit_for = |order: Vec<&str>| {
        let changes = places.iter().zip(order).map(|(place, new)| (place.byte_range(), new.into()));
        Edit::new(Classic::Order, places[0].start_byte(), changes.collect())
    };
    orders.into_iter().map(edit_for).collect()
}

/// Each simple statement changes places with its neighbours.
fn swapped_statements(file: &Code<'_>, block: Node<'_>) -> Vec<Edit> {
    let mut found = Vec::new();
    for pair in statements(block).windows(2) {
        let simple = pair.iter().find(|node| node.kind() == "expression_statement");
        if let (Some(simple), true) =
            (simple, pair.iter().all(|node| node.kind().ends_with("statement")))
        {
            let swap =
                |from: usize| (pair[from].byte_range(), file.source.text_of(pair[1 - from]).into());
            found.push(Edit::new(
                Classic::StatementOrder,
                simple.start_byte(),
                vec![swap(0), swap(1)],
            ));
        }
    }
    found
}

/// The values in it whose order matters.
fn peers<'a>(file: &Code<'_>, node: Node<'a>) -> Vec<Node<'a>> {
    if ["argument_list", "expression_list", "pattern_list", "tuple"].contains(&node.kind()) {
        return statements(node);
    }
    if let Some((array, column)) = subscript(node) {
        return subscript(array).map(|(_, row)| vec![row, column]).unwrap_or_default();
    }
    let [operation] = operations(node)[..] else { return Vec::new() };
    let can_be_assigned =
        operation.right.kind() == "identifier" || subscript(operation.right).is_some();
    match operation.operator.kind() {
        "-" | "/" | "//" | "%" if !file.joins_text(node) => vec![operation.left, operation.right],
        "=" if can_be_assigned => vec![operation.left, operation.right],
        // These are the last two of `cin >> a >> b`.
        ">>" => {
            let before = operations(operation.left);
            before.first().map(|read| vec![read.right, operation.right]).unwrap_or_default()
        }
        _ => Vec::new(),
    }
}
