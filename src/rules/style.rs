//! Names and layout.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::code::{Code, File};
use crate::language::{Syntax, Variable, line, statements};
use crate::results::Breach;

pub fn file_names(code: &Code) -> Vec<Breach> {
    let misnamed = code.misnamed.iter().cloned();
    misnamed
        .map(|(own, wanted)| Breach::of_file(own, format!("the file should be called {wanted}")))
        .collect()
}

/// Each name is reported once. A constant may be in capitals.
pub fn camel_case(code: &Code) -> Vec<Breach> {
    let mut seen = BTreeSet::new();
    let mut breaches = Vec::new();
    for (file, syntax) in code.readable() {
        for Variable { name, line, is_constant } in syntax.chosen_names(file.source()) {
            let is_camel = !name.contains('_') && !name.starts_with(char::is_uppercase);
            let is_allowed = is_camel || is_constant && !name.contains(char::is_lowercase);
            if seen.insert(name) && !is_allowed {
                breaches.push(file.breach(line, format!("`{name}` is not in camelCase")));
            }
        }
    }
    breaches
}

/// Tabs and spaces may be mixed, if some width of tab makes them line up.
pub fn indentation(code: &Code) -> Vec<Breach> {
    code.readable().flat_map(|(file, syntax)| fewest_misindented(file, syntax)).collect()
}

/// The file's breaches, with the width of tab that gives the fewest.
fn fewest_misindented(file: &File, syntax: &dyn Syntax) -> Vec<Breach> {
    let blocks = file.source().nodes_of_kind(syntax.blocks());
    let for_each_width = [4, 8, 2]
        .map(|tab| blocks.iter().filter_map(|&block| misindented(file, block, tab)).collect());
    for_each_width.into_iter().min_by_key(Vec::len).unwrap_or_default()
}

/// The first statement of `block` that does not line up with most of the others, further in than
/// the line that opens the block.
fn misindented(file: &File, block: Node<'_>, tab: usize) -> Option<Breach> {
    let mut statements = statements(block);
    statements.retain(|&statement| must_line_up(file, statement));
    let columns: Vec<_> = statements.iter().map(|&node| indent(file, node, tab)).collect();
    let usual = usual_column(&columns)?;
    let owner = block.parent().filter(|parent| parent.kind() != block.kind()).unwrap_or(block);
    if usual <= indent(file, owner, tab) {
        return Some(file.breach(line(statements[0]), "this block is not indented"));
    }
    let index = columns.iter().position(|&column| column != usual)?;
    Some(
        file.breach(
            line(statements[index]),
            "this line is not indented like the rest of its block",
        ),
    )
}

/// Directives and labels have places of their own, and so has whatever does not start its line.
fn must_line_up(file: &File, statement: Node<'_>) -> bool {
    let has_own_place =
        ["preproc", "case", "labeled"].iter().any(|kind| statement.kind().starts_with(kind));
    !has_own_place && file.before_on_line(statement).trim().is_empty()
}

/// The column at which the text of this node's line starts.
fn indent(file: &File, node: Node<'_>, tab: usize) -> usize {
    let blanks = file.before_on_line(node).chars().take_while(|c| c.is_whitespace());
    blanks.fold(0, |column, c| if c == '\t' { (column / tab + 1) * tab } else { column + 1 })
}

/// The commonest of the first hundred, and the earliest in a tie.
fn usual_column(columns: &[usize]) -> Option<usize> {
    let sample = &columns[..columns.len().min(100)];
    sample
        .iter()
        .copied()
        .rev()
        .max_by_key(|column| sample.iter().filter(|&other| other == column).count())
}
