//! The wrong variable, a constant in place of one, and a value that is a little off.

use tree_sitter::Node;

use super::catalogue::Classic::*;

use super::code::Code;
use super::edit::Edit;
use super::scope::Sort;
use crate::language::literals::is_size;
use crate::language::nodes::{COMPARISONS, is_number, operations, prints, subscript};
use crate::language::source::{children, statements};

pub fn edits(file: &Code<'_>, node: Node<'_>) -> Vec<Edit> {
    let mut found = other_variables(file, node);
    found.extend(other_signs(file, node));
    for (value, steps) in adjustable(file, node) {
        // `constants.rs` deals with a number.
        if is_number(value) || !file.is_numeric(value) {
            continue;
        }
        for step in steps {
            found.push(Edit::wrapping(OffByALittle, value, "(", &format!(" {step})")));
        }
    }
    found
}

fn other_variables(file: &Code<'_>, node: Node<'_>) -> Vec<Edit> {
    let Code { source, scopes, .. } = file;
    if is_number(node) && !is_size(source, node) {
        let is_zero = source.text_of(node) == "0";
        let names = scopes.at(node.start_byte()).filter(|variable| variable.sort == Sort::Whole);
        let mut others = Vec::new();
        for variable in names {
            others.push(variable.name.to_owned());
            others.extend((!is_zero).then(|| format!("({} + 1)", variable.name)));
        }
        return others
            .iter()
            .map(|other| Edit::replacing(ConstantForVariable, node, other))
            .collect();
    }
    if subscript(node).is_some() {
        let others = scopes.at(node.start_byte());
        let single = others.filter(|other| matches!(other.sort, Sort::Whole | Sort::Real));
        return single.map(|other| Edit::replacing(Variable, node, other.name)).collect();
    }
    let Some(used) = scopes.used_by(source, node) else { return Vec::new() };
    let others = scopes.at(node.start_byte());
    let others = others.filter(|other| other.name != used.name && other.sort == used.sort);
    others.map(|other| Edit::replacing(Variable, node, other.name)).collect()
}

/// The values in it that may be a little off, and by how much.
fn adjustable<'a>(file: &Code<'_>, node: Node<'a>) -> Vec<(Node<'a>, &'static [&'static str])> {
    const ONE: &[&str] = &["+ 1", "- 1"];
    const TWO: &[&str] = &["+ 1", "- 1", "+ 2", "- 2"];
    let bounds = operations(node).into_iter();
    let bounds = bounds.filter(|operation| COMPARISONS.contains(&operation.operator.kind()));
    let mut all: Vec<_> = bounds.map(|comparison| (comparison.right, TWO)).collect();
    all.extend(subscript(node).map(|(_, index)| (index, ONE)));
    all.extend(results(file, node).into_iter().map(|value| (value, ONE)));
    all
}

/// What it assigns, returns or passes on.
fn results<'a>(file: &Code<'_>, node: Node<'a>) -> Vec<Node<'a>> {
    match node.kind() {
        "argument_list" | "return_statement" | "slice" => statements(node),
        "assignment" | "assignment_expression" | "augmented_assignment" => {
            Vec::from_iter(node.child_by_field_name("right"))
        }
        "init_declarator" | "variable_declarator" => {
            Vec::from_iter(node.child_by_field_name("value"))
        }
        _ => {
            let shown = operations(node).into_iter().filter(|part| part.operator.kind() == "<<");
            shown.filter(|_| prints(file.source, node)).map(|part| part.right).collect()
        }
    }
}

fn other_signs(file: &Code<'_>, node: Node<'_>) -> Vec<Edit> {
    let Code { source, dialect, .. } = file;
    let mut found = Vec::new();
    if let [sign, _] = children(node)[..]
        && sign.kind() == "-"
    {
        found.push(Edit::replacing(Sign, sign, ""));
    }
    // C's `abs` drops a fraction.
    if source.has_macros() && node.kind() == "identifier" && source.text_of(node) == "abs" {
        found.push(Edit::replacing(Sign, node, dialect.absolute));
    }
    for value in results(file, node) {
        if source.text_of(value).contains(['-', '*', '/']) && file.is_numeric(value) {
            found.push(Edit::wrapping(Sign, value, &format!("{}(", dialect.absolute), ")"));
            found.push(Edit::wrapping(Sign, value, "-(", ")"));
        }
    }
    found
}
