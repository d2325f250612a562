//! Names and layout.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::code::{Code, File};
use super::syntax::{Declared, line, named_children};
use crate::results::Breach;

pub fn file_names(code: &Code) -> Vec<Breach> {
    code.files.iter().filter_map(wrong_name).collect()
}

fn wrong_name(file: &File) -> Option<Breach> {
    let (own, wanted) = file.misnamed.clone()?;
    Some(Breach { file: own, ..file.lack(format!("the file should be called {wanted}")) })
}

/// Each name is reported once. A constant may be in capitals.
pub fn camel_case(code: &Code) -> Vec<Breach> {
    let mut seen = BTreeSet::new();
    let mut breaches = Vec::new();
    for file in &code.files {
        for node in file.nodes().into_iter().filter(declares_names) {
            for declared in Declared::all_in(node) {
                let name = file.text_of(declared.name);
                let is_camel = !name.contains('_') && !name.starts_with(char::is_uppercase);
                let is_constant =
                    file.is_marked(node, "const") && !name.contains(char::is_lowercase);
                if seen.insert(name) && !is_camel && !is_constant {
                    breaches.push(
                        file.breach(line(declared.name), format!("`{name}` is not in camelCase")),
                    );
                }
            }
        }
    }
    breaches
}

fn declares_names(node: &Node<'_>) -> bool {
    matches!(node.kind(), "declaration" | "parameter_declaration" | "function_definition")
}

/// Tabs and spaces may be mixed, if some width of tab makes them line up.
pub fn indentation(code: &Code) -> Vec<Breach> {
    code.files.iter().flat_map(fewest_misindented).collect()
}

/// The file's breaches, with the width of tab that gives the fewest.
fn fewest_misindented(file: &File) -> Vec<Breach> {
    let blocks: Vec<_> =
        file.nodes().into_iter().filter(|node| node.kind() == "compound_statement").collect();
    let for_each_width = [4, 8, 2]
        .map(|tab| blocks.iter().filter_map(|&block| misindented(file, block, tab)).collect());
    for_each_width.into_iter().min_by_key(Vec::len).unwrap_or_default()
}

/// The first statement of `block` that does not line up with most of the others, further in than
/// the line that opens the block.
fn misindented(file: &File, block: Node<'_>, tab: usize) -> Option<Breach> {
    let mut statements = named_children(block);
    statements.retain(|&statement| must_line_up(file, statement));
    let columns: Vec<_> = statements.iter().map(|&node| indent(file, node, tab)).collect();
    let usual = usual_column(&columns)?;
    let owner =
        block.parent().filter(|parent| parent.kind() != "compound_statement").unwrap_or(block);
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
