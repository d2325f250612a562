//! Leaving something out. In a wrong program that may be the mend, and in a right one it is a mistake.

use tree_sitter::Node;

use super::catalogue::Classic::{self, *};
use super::code::Code;
use super::edit::Edit;
use crate::language::nodes::{Operation, is_main_guard, operations, prints, reads, statement_of};
use crate::language::source::{Source, ancestors, children, statements};
use crate::language::syntax::Syntax;
use crate::text::pattern;

pub fn edits(file: &Code<'_>, node: Node<'_>) -> Vec<Edit> {
    let mut found = without_call(file.source, node);
    for operation in operations(node) {
        found.extend(without_operand(file, node, operation));
    }
    found.extend(without_control(file, node));
    found.extend(without_statement(file, node));
    found
}

fn without_operand(file: &Code<'_>, node: Node<'_>, operation: Operation<'_>) -> Vec<Edit> {
    let Operation { left, operator, right } = operation;
    let source = file.source;
    let keep = |side| Edit::replacing(ExtraPart, node, source.text_of(side));
    match operator.kind() {
        "&&" | "||" | "and" | "or" => {
            let sides = [(left, right), (right, left)].into_iter();
            let sides = sides.filter(|&(_, lost)| !reads(source, lost));
            sides.map(|(kept, _)| keep(kept).also_mutant(node)).collect()
        }
        "%" if !file.joins_text(node) => vec![keep(left).also_mutant(node)],
        "+" | "-" | "*" | "/" if !file.joins_text(node) => vec![keep(left), keep(right)],
        _ => Vec::new(),
    }
}

fn without_call(source: &Source, node: Node<'_>) -> Vec<Edit> {
    let Some(call) = source.call(node) else { return Vec::new() };
    let receiver = call.callee.rsplit_once('.').map(|(receiver, _)| receiver);
    let mut classic = ExtraPart;
    let others = match (call.name(), &call.arguments[..], receiver) {
        ("lower" | "upper" | "toLowerCase" | "toUpperCase", [], Some(receiver)) => {
            vec![receiver.to_owned()]
        }
        (
            "tolower" | "toupper" | "toLowerCase" | "toUpperCase" | "abs" | "fabs" | "round"
            | "ceil" | "sorted",
            [value],
            _,
        ) => vec![format!("({value})")],
        ("equalsIgnoreCase", ..) => vec![source.text_of(node).replace("IgnoreCase", "")],
        ("min" | "max", [first, second], _) => vec![format!("({first})"), format!("({second})")],
        ("range", [rest @ .., last], None) if rest.len() < 2 && last.parse::<i64>().is_err() => {
            classic = Boundary;
            let start: String = rest.iter().map(|start| format!("{start}, ")).collect();
            vec![format!("range({start}{last} - 1)")]
        }
        _ => Vec::new(),
    };
    others.iter().map(|other| Edit::replacing(classic, node, other).also_mutant(node)).collect()
}

fn without_control(Code { source, dialect, .. }: &Code<'_>, node: Node<'_>) -> Option<Edit> {
    let never = if dialect.has_braces { &format!("({})", dialect.never) } else { dialect.never };
    // A mutant's report quotes only the first line.
    let in_heading = |classic: Classic, part: Node<'_>, new: &str| {
        let rest = source.text[part.end_byte()..].find('\n').unwrap_or(0);
        let as_mutant = Some(node.start_byte()..part.end_byte() + rest);
        Edit { as_mutant, ..Edit::replacing(classic, part, new) }
    };
    let first = children(node).first().copied().unwrap_or(node);
    Some(match (node.kind(), node.child_by_field_name("condition")) {
        ("if_statement" | "elif_clause", Some(condition))
            if !is_main_guard(source, condition) && !reads(source, condition) =>
        {
            in_heading(ExtraBranch, condition, never)
        }
        ("while_statement", _)
            if source.find_in(node, &["break_statement", "continue_statement"]).is_empty() =>
        {
            in_heading(WhileForIf, first, "if")
        }
        ("do_statement", Some(condition)) => {
            Edit::replacing(WhileForIf, condition, never).also_mutant(condition)
        }
        ("not_operator" | "unary_expression", _) if ["!", "not"].contains(&first.kind()) => {
            Edit::replacing(Operator, first, "").also_mutant(node)
        }
        ("elif" | "else", _) if is_else_if(node) => {
            in_heading(ExtraPart, node, if dialect.has_braces { "" } else { "if" })
        }
        _ => return None,
    })
}

fn without_statement(Code { source, dialect, .. }: &Code<'_>, node: Node<'_>) -> Option<Edit> {
    let is_easily_lost = match node.kind() {
        "break_statement" | "continue_statement" => true,
        "return_statement" => is_in_branch(node),
        "expression_statement" if prints(source, node) => {
            is_in_branch(node) && !is_prompt(source, node)
        }
        "expression_statement" => !reads(source, node) && !is_housekeeping(source, node),
        _ => return None,
    };
    let edit = Edit::replacing(ExtraStatement, node, dialect.empty_statement);
    Some(if is_easily_lost { edit.also_mutant(node) } else { edit })
}

/// A statement such as `withdraw(balance, 5)`, as if it kept the value that the function returns.
pub fn dropped_results(source: &Source, syntax: &dyn Syntax) -> Vec<Edit> {
    let functions = syntax.functions(source);
    let mut found = Vec::new();
    for call in source.calls() {
        let is_statement = call.node.parent().is_some_and(|it| it.kind() == "expression_statement");
        let gives_value = functions.iter().any(|it| it.name == call.name() && it.returns_value);
        if let Some(first) = call.arguments.first().filter(|_| is_statement && gives_value) {
            found.push(Edit::wrapping(
                Classic::ResultDropped,
                call.node,
                &format!("{first} = "),
                "",
            ));
        }
    }
    found
}

/// Whether it is in the test of whether a read worked, or in what is silently done if it did not.
pub fn guards_a_read(source: &Source, node: Node<'_>) -> bool {
    let is_end = |it: Node<'_>| source.tokens_in(it).iter().any(|token| token.text == "EOF");
    [node].into_iter().chain(ancestors(node)).any(|around| match around.kind() {
        "if_statement" => around.child_by_field_name("condition").is_some_and(|condition| {
            let is_only_a_read =
                reads(source, condition) && !source.text_of(condition).contains("||");
            is_only_a_read
                && around.child_by_field_name("alternative").is_none()
                && !prints(source, around)
        }),
        "binary_expression" | "unary_expression" => {
            let is_logic =
                operations(around).iter().any(|it| ["&&", "||"].contains(&it.operator.kind()));
            !is_logic && (reads(source, around) || is_end(around))
        }
        _ => false,
    })
}

fn is_else_if(keyword: Node<'_>) -> bool {
    keyword.kind() == "elif" || keyword.next_sibling().is_some_and(|it| it.kind() == "if_statement")
}

fn is_in_branch(node: Node<'_>) -> bool {
    const BRANCHES: [&str; 6] = [
        "if_statement",
        "case_statement",
        "switch_block",
        "match_statement",
        "except_clause",
        "catch_clause",
    ];
    ancestors(node).any(|it| BRANCHES.contains(&it.kind()))
}

fn is_prompt(source: &Source, printing: Node<'_>) -> bool {
    let is_next_a_read = printing.next_named_sibling().is_some_and(|next| reads(source, next));
    let ends_as_one = |text: &str| text.trim_end().ends_with([':', '?', '>']);
    is_next_a_read && source.strings_in(printing).last().is_some_and(|(_, text)| ends_as_one(text))
}

/// What no output shows, or a Python name's first value, without which it would only crash.
fn is_housekeeping(source: &Source, statement: Node<'_>) -> bool {
    let Some(&content) = statements(statement).first() else { return true };
    let tidies =
        pattern!(r"^(?:f?close|f?flush|free|srand|seed|setbuf|setvbuf|ignore|clear|main)$");
    match source.call(content) {
        Some(call) => tidies.is_match(call.name()),
        None if content.kind() == "assignment" => {
            let name = source.field(content, "left").unwrap_or_default();
            let earlier = source.nodes_of_kind(&["assignment", "parameters"]).into_iter();
            let is_first = !earlier.take_while(|it| *it != content).any(|it| {
                source
                    .field(it, "left")
                    .map_or(source.text_of(it).contains(name), |left| left == name)
            });
            is_first && !name.contains(['[', '.']) && !is_in_branch(statement_of(content))
        }
        None => source.is_literal(content),
    }
}
