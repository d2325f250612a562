//! The mistakes of Python.

use tree_sitter::Node;

use super::syntax::PythonSyntax;
use crate::language::mistakes::{Classic, Edit, other_start};
use crate::language::source::{Source, ancestors, children, line, statements};
use crate::language::syntax::Syntax;
use crate::text::{line_around, pattern};

const LOOPS: [&str; 2] = ["for_statement", "while_statement"];
/// The methods and the functions that give a new value, and change nothing.
const MAKE_A_VALUE: [&str; 14] = [
    "upper",
    "lower",
    "strip",
    "rstrip",
    "lstrip",
    "replace",
    "title",
    "capitalize",
    "split",
    "sorted",
    "round",
    "int",
    "float",
    "abs",
];
/// The methods that change a list, and give `None`.
const CHANGE_A_LIST: [&str; 6] = ["append", "sort", "reverse", "extend", "insert", "remove"];

pub fn all(source: &Source) -> Vec<Edit> {
    let mut found = Vec::new();
    for node in source.nodes() {
        match node.kind() {
            "binary_operator"
            | "boolean_operator"
            | "comparison_operator"
            | "augmented_assignment" => {
                found.extend(in_operation(source, node));
            }
            "assignment" => found.extend(in_assignment(source, node).into_iter().flatten()),
            "call" => found.extend(in_call(source, node).into_iter().flatten()),
            "attribute" => found.extend(uncalled(source, node)),
            "if_statement" => found.extend(in_if(source, node)),
            "function_definition" => found.extend(in_function(source, node)),
            "string"
                if pattern!(r#"^["'].*\{[A-Za-z_].*\}"#).is_match(source.text_of(node))
                    && node.parent().is_none_or(|it| it.kind() != "attribute") =>
            {
                found.push(Edit::wrapping(Classic::NoFormatPrefix, node, "f", ""));
            }
            kind if LOOPS.contains(&kind) => {
                found.extend(in_loop(source, node).into_iter().flatten())
            }
            _ => {}
        }
    }
    found
}

fn in_operation(source: &Source, node: Node<'_>) -> Vec<Edit> {
    let mut found = Vec::new();
    let is_statement = node.parent().is_some_and(|it| it.kind() == "expression_statement");
    for operator in children(node).into_iter().filter(|child| !child.is_named()) {
        let special: &[_] = match operator.kind() {
            "==" if is_statement => &[(Classic::ComparisonAsStatement, "=")],
            "+" if is_statement => &[(Classic::ResultDropped, "+=")],
            "-" if is_statement => &[(Classic::ResultDropped, "-=")],
            "is" if !source.text_of(node).ends_with("None") => &[(Classic::IsForEquals, "==")],
            "^" => &[(Classic::CaretForPower, "**")],
            _ => &[],
        };
        found.extend(
            special.iter().map(|&(classic, other)| Edit::replacing(classic, operator, other)),
        );
    }
    found.extend(bare_alternative(source, node));
    found
}

/// `answer == "y" or "Y"`
fn bare_alternative(source: &Source, node: Node<'_>) -> Option<Edit> {
    let right = node.child_by_field_name("right").filter(|it| {
        node.kind() == "boolean_operator" && matches!(it.kind(), "string" | "integer")
    })?;
    let lefts = std::iter::successors(node.child_by_field_name("left"), |it| {
        it.child_by_field_name("left")
    });
    let comparison = lefts.last().filter(|it| it.kind() == "comparison_operator")?;
    let subject =
        &source.text[comparison.start_byte()..statements(comparison).last()?.start_byte()];
    Some(Edit::wrapping(Classic::BareAlternative, right, subject, ""))
}

fn in_assignment(source: &Source, node: Node<'_>) -> Option<Vec<Edit>> {
    let [left, right] = [node.child_by_field_name("left")?, node.child_by_field_name("right")?];
    let equals = right.prev_sibling()?;
    let value = source.text_of(right);
    let mut found = Vec::new();
    if equals.end_byte() == right.start_byte() && value.starts_with(['+', '-']) {
        let edits =
            vec![(equals.start_byte()..right.start_byte() + 1, format!("{}=", &value[..1]))];
        found.push(Edit::new(Classic::SignAfterEquals, node.start_byte(), edits));
    }
    if source.call(right).is_some_and(|call| CHANGE_A_LIST.contains(&call.name())) {
        let list = value.split('.').next().unwrap_or_default();
        found.push(Edit::wrapping(Classic::ResultIsNone, right, "", &format!(" or {list}")));
    }
    if right.kind() == "identifier" && left.kind() == "identifier" {
        let is_in_method = ancestors(node).any(|it| it.kind() == "class_definition");
        found.push(if is_in_method {
            Edit::wrapping(Classic::HidesVariable, left, "self.", "")
        } else {
            Edit::wrapping(Classic::SameList, right, "", ".copy()")
        });
    }
    let Some(around) = ancestors(node).find(|it| LOOPS.contains(&it.kind())) else {
        found.extend(other_start(right, value));
        return Some(found);
    };
    if matches!(
        right.kind(),
        "integer" | "float" | "string" | "list" | "dictionary" | "true" | "false"
    ) {
        let moved = format!("{}\n{}", source.text_of(node), indent_of(source, around));
        found.push(
            Edit::replacing(Classic::ResetInLoop, node, "pass")
                .inserting(around.start_byte(), moved),
        );
    }
    if !value.contains("input(") {
        found.push(Edit::replacing(Classic::Overwrites, equals, "+="));
    }
    Some(found)
}

fn in_call(source: &Source, node: Node<'_>) -> Option<Vec<Edit>> {
    let call = source.call(node)?;
    let parent = node.parent()?;
    let arguments = statements(node.child_by_field_name("arguments")?);
    let function = node.child_by_field_name("function")?;
    Some(match call.name() {
        "input"
            if parent.kind() != "attribute"
                && parent
                    .parent()
                    .and_then(|it| source.call(it))
                    .is_none_or(|it| it.name() == "append") =>
        {
            ["int(", "float("]
                .map(|it| Edit::wrapping(Classic::InputNotConverted, node, it, ")"))
                .into()
        }
        "range" => {
            let end = *arguments.get(1).or(arguments.first())?;
            let mut found = Vec::from(
                [" + 1", " - 1"].map(|more| Edit::wrapping(Classic::Boundary, end, "", more)),
            );
            found.extend(
                other_start(arguments[0], call.arguments[0]).filter(|_| arguments.len() > 1),
            );
            if arguments.len() == 1 {
                found.push(Edit::wrapping(Classic::Start, end, "1, ", " + 1"));
                found.push(Edit::wrapping(Classic::Start, end, "1, ", ""));
            }
            found
        }
        name if parent.kind() == "expression_statement" && MAKE_A_VALUE.contains(&name) => {
            let variable = source.field(function, "object").or(call.arguments.first().copied())?;
            vec![Edit::wrapping(Classic::ResultDropped, node, &format!("{variable} = "), "")]
        }
        "int" if source.text_of(node).contains("input(") || source.text_of(node).contains('/') => {
            vec![Edit::replacing(Classic::HoldsNoFraction, function, "float")]
        }
        _ => Vec::new(),
    })
}

/// `name.lower`, with no brackets.
fn uncalled(source: &Source, node: Node<'_>) -> Option<Edit> {
    let method = source.field(node, "attribute")?;
    let is_method = MAKE_A_VALUE.contains(&method)
        || CHANGE_A_LIST.contains(&method)
        || method.starts_with("is") && !method.contains('_');
    (is_method && node.parent()?.kind() != "call")
        .then(|| Edit::wrapping(Classic::NotCalled, node, "", "()"))
}

fn in_if(source: &Source, node: Node<'_>) -> Vec<Edit> {
    let mut found = Vec::new();
    let Some(keyword) = node.child(0) else { return found };
    if node.prev_named_sibling().is_some_and(|it| it.kind() == "if_statement") {
        found.push(Edit::replacing(Classic::MissingElse, keyword, "elif"));
    }
    let Some(otherwise) = children(node).pop().filter(|it| it.kind().ends_with("_clause")) else {
        found.push(Edit::replacing(Classic::IfForWhile, keyword, "while"));
        return found;
    };
    let around = ancestors(node).find(|it| LOOPS.contains(&it.kind()));
    if let (Some(around), Some(exit)) =
        (around, source.find_in(otherwise, &["return_statement"]).pop())
    {
        found.push(moved_after(source, exit, around, Classic::ReturnsTooSoon));
    }
    found
}

fn in_function(source: &Source, node: Node<'_>) -> Vec<Edit> {
    let function = PythonSyntax.functions(source).into_iter().find(|it| it.node == node);
    let Some(function) =
        function.filter(|it| !it.returns_value && !it.is_implicit && it.name != "main")
    else {
        return Vec::new();
    };
    let prints = source.calls_in(node).into_iter().filter(|call| call.callee == "print");
    let edits: Vec<_> = prints
        .map(|call| {
            (call.node.start_byte()..call.node.start_byte() + "print".len(), "return ".to_owned())
        })
        .collect();
    let mut found = Vec::from_iter(
        edits
            .first()
            .map(|(first, _)| Edit::new(Classic::PrintsForReturn, first.start, edits.clone())),
    );
    let Some(last) =
        function.node.child_by_field_name("body").and_then(|body| statements(body).pop())
    else {
        return found;
    };
    if last.kind() == "expression_statement"
        && last.named_child(0).is_some_and(|it| !it.kind().ends_with("assignment"))
    {
        found.push(Edit::wrapping(Classic::NoReturn, last, "return ", ""));
    }
    let assigned = source.find_in(node, &["assignment", "augmented_assignment"]).into_iter();
    let mut names: Vec<_> = assigned.filter_map(|it| source.field(it, "left")).collect();
    names.dedup();
    for name in names.into_iter().rev().take(3) {
        found.push(
            Edit::wrapping(
                Classic::NoReturn,
                last,
                "",
                &format!("\n{}return {name}", indent_of(source, last)),
            )
            .pointing_at(node),
        );
    }
    found
}

fn in_loop(source: &Source, node: Node<'_>) -> Option<Vec<Edit>> {
    let inside = statements(node.child_by_field_name("body")?);
    let last = *inside.last()?;
    let mut found = Vec::new();
    if inside.len() > 1 && !source.text_of(last).contains('\n') {
        found.push(moved_after(source, last, node, Classic::InsideLoop));
    }
    let new_line = format!("\n{}", indent_of(source, last));
    let next = std::iter::successors(node.next_named_sibling(), Node::next_named_sibling)
        .find(|it| !it.is_extra());
    if let Some(next) = next.filter(|it| it.kind() == "expression_statement") {
        found.push(
            Edit::replacing(Classic::OutsideLoop, next, "pass")
                .inserting(last.end_byte(), new_line.clone() + source.text_of(next)),
        );
    }
    if let Some(condition) = node.child_by_field_name("condition") {
        let step = if source.text_of(condition).contains('>') { "-=" } else { "+=" };
        let name = source.text_of(*source.find_in(condition, &["identifier"]).first()?);
        found.push(
            Edit::wrapping(Classic::NeverAdvances, last, "", &format!("{new_line}{name} {step} 1"))
                .pointing_at(node),
        );
    }
    Some(found)
}

fn moved_after(source: &Source, statement: Node<'_>, around: Node<'_>, classic: Classic) -> Edit {
    let moved = format!("\n{}{}", indent_of(source, around), source.text_of(statement));
    Edit::replacing(classic, statement, "pass").inserting(around.end_byte(), moved)
}

fn indent_of<'a>(source: &'a Source, node: Node<'_>) -> &'a str {
    let text = &source.text[line_around(&source.text, node.start_byte())];
    &text[..text.len() - text.trim_start().len()]
}

/// `mark` comes before the line's number, in what each loop writes.
pub fn counting_loops(source: &Source, mark: &str) -> String {
    let mut edits = Vec::new();
    for node in source.nodes_of_kind(&LOOPS) {
        let Some(first) =
            node.child_by_field_name("body").and_then(|body| statements(body).first().copied())
        else {
            continue;
        };
        let rounds = format!("_rounds{}", node.start_byte());
        let start = node.start_byte();
        edits.push((start..start, format!("{rounds} = 0\n{}", indent_of(source, node))));
        let record = format!("globals().get('{rounds}most', 32)");
        let report = format!(
            "(globals().update({rounds}most=2 * {rounds}), __import__('os').write(2, b'{mark}{}\\n'))",
            line(node)
        );
        let separator = if line(first) == line(node) {
            "; ".to_owned()
        } else {
            format!("\n{}", indent_of(source, first))
        };
        let start = first.start_byte();
        edits.push((
            start..start,
            format!("{rounds} += 1; {rounds} > {record} and {report}{separator}"),
        ));
    }
    source.edited(edits)
}
