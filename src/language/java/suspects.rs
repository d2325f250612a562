//! The mistakes that Java adds to those of C's statements.

use tree_sitter::Node;

use crate::language::c::suspects::{in_braces, parts};
use crate::language::mistakes::{Classic, Edit};
use crate::language::source::Source;

/// The methods of a string that give a new one.
const MAKE_A_STRING: [&str; 8] =
    ["toUpperCase", "toLowerCase", "trim", "strip", "replace", "replaceAll", "substring", "concat"];

pub fn all(source: &Source) -> Vec<Edit> {
    let mut found = in_braces(source, "(int) Math.pow");
    let declarations = source.nodes_of_kind(&[
        "local_variable_declaration",
        "field_declaration",
        "formal_parameter",
        "enhanced_for_statement",
    ]);
    let of_strings = declarations
        .into_iter()
        .filter(|&it| source.field(it, "type").is_some_and(|it| it.contains("String")));
    let named = of_strings
        .flat_map(|it| source.find_in(it, &["variable_declarator"]).into_iter().chain([it]));
    let strings: Vec<_> = named.filter_map(|it| source.field(it, "name")).collect();
    for node in source.nodes_of_kind(&["binary_expression"]) {
        found.extend(
            compared_strings(source, node, &strings).or_else(|| sum_after_text(source, node)),
        );
    }
    let calls = source.calls();
    let reads_tokens =
        calls.iter().any(|call| call.name().starts_with("next") && call.name() != "nextLine");
    for call in &calls {
        let Some([object, name]) = call
            .node
            .child_by_field_name("object")
            .zip(call.node.child_by_field_name("name"))
            .map(<[_; 2]>::from)
        else {
            continue;
        };
        let is_statement = call.node.parent().is_some_and(|it| it.kind() == "expression_statement");
        found.extend(match call.name() {
            "nextLine" if reads_tokens && !is_statement => {
                Some(Edit::wrapping(Classic::NewlineLeftByScanner, name, r#"skip("\n?")."#, ""))
            }
            "next" => Some(Edit::replacing(Classic::ReadsOneWord, name, r#"skip("\n?").nextLine"#)),
            method if is_statement && MAKE_A_STRING.contains(&method) => Some(Edit::wrapping(
                Classic::ResultDropped,
                call.node,
                &format!("{} = ", source.text_of(object)),
                "",
            )),
            _ => None,
        });
    }
    found
}

fn compared_strings(source: &Source, node: Node<'_>, strings: &[&str]) -> Option<Edit> {
    let [left, operator, right] =
        parts(node).filter(|[_, operator, _]| matches!(operator.kind(), "==" | "!="))?;
    let sides = [left, right];
    let is_string = sides.iter().any(|&side| {
        let array = source.field(side, "array").unwrap_or(source.text_of(side));
        side.kind() == "string_literal"
            || strings.contains(&array)
            || source.call(side).is_some_and(|it| {
                MAKE_A_STRING.contains(&it.name()) || ["next", "nextLine"].contains(&it.name())
            })
    });
    let not = if operator.kind() == "!=" { "!" } else { "" };
    let compared = format!(
        "{not}java.util.Objects.equals({}, {})",
        source.text_of(left),
        source.text_of(right)
    );
    (is_string && sides.iter().all(|side| side.kind() != "null_literal"))
        .then(|| Edit::replacing(Classic::EqualsOnJavaStrings, node, compared))
}

/// `"Sum: " + a + b`
fn sum_after_text(source: &Source, node: Node<'_>) -> Option<Edit> {
    let [left, operator, second] = parts(node)?;
    let [text, before, first] = parts(left)?;
    let is_sum =
        [operator, before].iter().all(|it| it.kind() == "+") && !source.strings_in(text).is_empty();
    let are_values = [first, second].iter().all(|&it| source.strings_in(it).is_empty());
    (is_sum && are_values).then(|| {
        Edit::wrapping(Classic::AddsToText, first, "(", "").inserting(second.end_byte(), ")")
    })
}
