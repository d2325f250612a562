//! One operator for another.

use tree_sitter::Node;

use super::catalogue::Classic::{self, *};
use super::code::Code;
use super::edit::Edit;
use crate::language::nodes::{Operation, is_main_guard, operations};
use crate::language::source::children;

type Others = &'static [(Classic, &'static str)];

/// What a sign is often confused with, and what more seldom. Only the first make mutants.
fn confused_with(sign: &str, has_braces: bool) -> [Others; 2] {
    match sign {
        "<" => [&[(Boundary, "<="), (Comparison, ">")], &[(Comparison, ">="), (Comparison, "!=")]],
        "<=" => [&[(Boundary, "<"), (Comparison, ">=")], &[(Comparison, ">"), (Comparison, "==")]],
        ">" => [&[(Boundary, ">="), (Comparison, "<")], &[(Comparison, "<="), (Comparison, "!=")]],
        ">=" => [&[(Boundary, ">"), (Comparison, "<=")], &[(Comparison, "<"), (Comparison, "==")]],
        "==" => [&[(Comparison, "!=")], &[(Comparison, "<="), (Comparison, ">=")]],
        "!=" => [&[(Comparison, "==")], &[(Comparison, "<"), (Comparison, ">")]],
        "in" => [&[], &[(Comparison, "not in")]],
        "not in" => [&[], &[(Comparison, "in")]],
        "&&" => [&[(AndOr, "||")], &[]],
        "||" => [&[(AndOr, "&&")], &[]],
        "and" => [&[(AndOr, "or")], &[]],
        "or" => [&[(AndOr, "and")], &[]],
        "+" => [&[(Operator, "-")], &[(Operator, "*")]],
        "-" => [&[(Operator, "+")], &[]],
        "*" => [&[(Operator, "+")], &[(Operator, "/")]],
        "/" if has_braces => [&[(Operator, "*")], &[(Operator, "%")]],
        "/" => [&[(TrueDivision, "//"), (Operator, "*")], &[(Operator, "%")]],
        "/=" if !has_braces => [&[], &[(TrueDivision, "//=")]],
        "//" => [&[(FloorDivision, "/")], &[(Operator, "%"), (Operator, "*")]],
        "%" if has_braces => [&[(Operator, "/")], &[]],
        "%" => [&[(Operator, "//")], &[]],
        "+=" => [&[(Operator, "="), (Operator, "-=")], &[(Operator, "*=")]],
        "-=" | "*=" => [&[(Operator, "+=")], &[]],
        "++" => [&[], &[(Operator, "--")]],
        "--" => [&[], &[(Operator, "++")]],
        _ => [&[], &[]],
    }
}

pub fn edits(file: &Code<'_>, node: Node<'_>) -> Vec<Edit> {
    let Code { source, dialect, .. } = file;
    if is_main_guard(source, node) {
        return Vec::new();
    }
    let signs = match node.kind() {
        "update_expression" => children(node),
        _ => operations(node).iter().map(|operation| operation.operator).collect(),
    };
    let mut found = Vec::new();
    for sign in signs {
        let [often, seldom] = match sign.kind() {
            "+=" if file.joins_text(node) => [&[(Operator, "=")][..], &[]],
            "+" | "-" | "*" | "/" | "%" if file.joins_text(node) => continue,
            other => confused_with(other, dialect.has_braces),
        };
        let replace = |&(classic, other): &(Classic, &str)| Edit::replacing(classic, sign, other);
        found.extend(often.iter().map(|other| replace(other).also_mutant(node)));
        found.extend(seldom.iter().map(replace));
    }
    found.extend(operations(node).into_iter().filter_map(|part| other_division(file, node, part)));
    found.extend(lacking_brackets(node).filter(|_| !file.joins_text(node)));
    found
}

/// Where the types of its sides decide whether a division keeps its fraction.
fn other_division(file: &Code<'_>, node: Node<'_>, division: Operation<'_>) -> Option<Edit> {
    let Operation { operator, right, .. } = division;
    match operator.kind() {
        _ if !file.dialect.has_braces => None,
        "/" if file.is_real(node) => {
            let whole = format!("(int) ({})", file.source.text_of(node));
            Some(Edit::replacing(TrueDivision, node, whole).also_mutant(node))
        }
        "/" => Some(Edit::replacing(IntegerDivision, operator, "* 1.0 /")),
        "/=" if !file.is_real(node) => Some(Edit::wrapping(IntegerDivision, right, "1.0 * (", ")")),
        _ => None,
    }
}

/// `a + b / 2`, as if it were `(a + b) / 2`. The fields are the same in every grammar.
fn lacking_brackets(sum: Node<'_>) -> Option<Edit> {
    let is_sum = matches!(sum.child_by_field_name("operator")?.kind(), "+" | "-");
    let product = sum.child_by_field_name("right")?;
    let mut first = product;
    while first
        .child_by_field_name("operator")
        .is_some_and(|it| matches!(it.kind(), "*" | "/" | "//" | "%"))
    {
        let Some(left) = first.child_by_field_name("left") else { break };
        first = left;
    }
    let edits = vec![
        (sum.start_byte()..sum.start_byte(), "(".to_owned()),
        (first.end_byte()..first.end_byte(), ")".to_owned()),
    ];
    (is_sum && first != product).then(|| Edit::new(Precedence, sum.start_byte(), edits))
}
