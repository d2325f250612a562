//! The parts of a file of tests that are there only for the tests that name them.

use tree_sitter::Node;

use super::syntax::decorators;
use crate::language::source::{Source, statements};
use crate::language::testing::Helper;
use crate::text::pattern;

pub fn helpers(source: &Source) -> Vec<Helper<'_>> {
    let classes = source.nodes_of_kind(&["class_definition"]).into_iter();
    let bodies = classes.filter_map(|class| class.child_by_field_name("body"));
    let all = source.root().into_iter().chain(bodies).flat_map(statements);
    all.map(|node| Helper { names: names_of(source, node), node })
        .filter(|helper| !helper.names.is_empty() && !runs_unasked(source, helper))
        .collect()
}

fn runs_unasked(source: &Source, helper: &Helper<'_>) -> bool {
    helper.names.iter().any(|name| pattern!("(?i)^(?:setup|teardown|pytest|__)").is_match(name))
        || decorators_of(source, helper.node).any(|text| text.contains("autouse"))
}

fn names_of<'a>(source: &'a Source, statement: Node<'a>) -> Vec<&'a str> {
    let definition = statement.child_by_field_name("definition").unwrap_or(statement);
    if definition.kind().ends_with("_definition") {
        let fixture_name = pattern!(r#"\bname\s*=\s*["'](\w+)"#);
        let aliases = decorators_of(source, statement)
            .filter_map(|text| Some(fixture_name.captures(text)?.get(1)?.as_str()));
        return aliases.chain(source.field(definition, "name")).collect();
    }
    let parts = source.walk(statement, |_| true);
    if parts.iter().any(|it| it.kind().ends_with("_definition") || it.kind().contains("import")) {
        return Vec::new();
    }
    parts.into_iter().filter_map(changed_by).flat_map(|it| variables_in(source, it)).collect()
}

fn decorators_of<'a>(source: &'a Source, statement: Node<'a>) -> impl Iterator<Item = &'a str> {
    let decorators = statement.child_by_field_name("definition").map(decorators);
    decorators.into_iter().flatten().map(|it| source.text_of(it))
}

/// What is assigned to, or has a method called for its effect, as in `ROWS.append(1)`.
fn changed_by(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        "assignment" | "augmented_assignment" => node.child_by_field_name("left"),
        "expression_statement" => {
            node.named_child(0)?.child_by_field_name("function")?.child_by_field_name("object")
        }
        _ => None,
    }
}

/// `a`, `b` and `c`, for `a, b[i], c.d`.
fn variables_in<'a>(source: &'a Source, target: Node<'a>) -> Vec<&'a str> {
    let parts = match target.kind() {
        "identifier" => return vec![source.text_of(target)],
        "subscript" | "attribute" => target.named_child(0).into_iter().collect(),
        "pattern_list" | "tuple_pattern" | "list_pattern" => statements(target),
        _ => Vec::new(),
    };
    let parts = parts.into_iter().filter(|part| part.descendant_count() < LARGEST_TARGET);
    parts.flat_map(|part| variables_in(source, part)).collect()
}

/// In nodes. It bounds the recursion.
const LARGEST_TARGET: usize = 200;
