//! The mistakes of C, and of the languages that took its statements: C++ and Java.

use tree_sitter::Node;

use super::declared::Declared;
use crate::language::mistakes::{Classic, Edit, other_start, wrapped};
use crate::language::source::{Source, ancestors, children, line, statements};

pub const LOOPS: [&str; 5] = [
    "for_statement",
    "while_statement",
    "do_statement",
    "enhanced_for_statement",
    "for_range_loop",
];
const BLOCKS: [&str; 2] = ["compound_statement", "block"];

/// `power` is the language's function for that.
pub fn in_braces(source: &Source, power: &str) -> Vec<Edit> {
    let mut found = Vec::new();
    for node in source.nodes() {
        match node.kind() {
            "binary_expression" => found.extend(in_operation(source, node, power)),
            "assignment_expression" => {
                found.extend(in_assignment(source, node).into_iter().flatten())
            }
            "if_statement" => found.extend(in_if(source, node)),
            "case_statement" | "switch_block_statement_group" => {
                found.extend(missing_break(source, node))
            }
            "declaration" | "local_variable_declaration" => {
                found.extend(in_declaration(source, node))
            }
            kind if LOOPS.contains(&kind) => {
                found.extend(in_loop(source, node).into_iter().flatten())
            }
            _ => {}
        }
    }
    found.extend(overflow(source));
    found
}

/// Those that C and C++ have and Java does not.
pub fn in_c(source: &Source) -> Vec<Edit> {
    let mut found = in_braces(source, "__builtin_pow");
    let sizes = source.nodes_of_kind(&["sizeof_expression"]).into_iter();
    let of_values =
        sizes.filter(|it| it.child_by_field_name("value").is_some()).filter_map(|it| it.child(0));
    found.extend(
        of_values.map(|word| Edit::replacing(Classic::SizeForLength, word, "__builtin_strlen")),
    );
    found.extend(
        source
            .nodes_of_kind(&["binary_expression"])
            .into_iter()
            .filter_map(|it| compared_string(source, it)),
    );
    found.extend(
        never_read_into(source)
            .into_iter()
            .map(|name| Edit::wrapping(Classic::NeverSet, name, "", " = 0")),
    );
    found
}

/// The local variables that have no first value, and that no input is read into.
pub fn never_read_into(source: &Source) -> Vec<Node<'_>> {
    let tokens = source.tokens();
    let read: Vec<_> = tokens
        .windows(2)
        .filter(|pair| ["&", ">>"].contains(&pair[0].text))
        .map(|pair| pair[1].text)
        .collect();
    let mut locals = source.nodes_of_kind(&["declaration"]);
    locals.retain(|&node| {
        node.parent().is_some_and(|it| matches!(it.kind(), "compound_statement" | "for_statement"))
            && node
                .child_by_field_name("type")
                .is_some_and(|it| matches!(it.kind(), "primitive_type" | "sized_type_specifier"))
    });
    let declarators = locals.into_iter().flat_map(|node| {
        node.children_by_field_name("declarator", &mut node.walk()).collect::<Vec<_>>()
    });
    let bare = declarators.filter(|it| it.kind() != "init_declarator").filter_map(Declared::by);
    let scalars =
        bare.filter(|it| it.nearest.is_none_or(|nearest| nearest.kind() == "pointer_declarator"));
    scalars.map(|it| it.name).filter(|&name| !read.contains(&source.text_of(name))).collect()
}

pub fn parts(operation: Node<'_>) -> Option<[Node<'_>; 3]> {
    let [left, operator, right] =
        ["left", "operator", "right"].map(|it| operation.child_by_field_name(it));
    Some([left?, operator?, right?])
}

fn is_comparison(node: Node<'_>) -> bool {
    parts(node).is_some_and(|[_, operator, _]| {
        matches!(operator.kind(), "<" | "<=" | ">" | ">=" | "==" | "!=")
    })
}

fn in_operation(source: &Source, node: Node<'_>, power: &str) -> Option<Edit> {
    let [left, operator, right] = parts(node)?;
    match operator.kind() {
        "^" => Some(Edit::replacing(Classic::CaretForPower, node, as_power(source, node, power))),
        "==" if node.parent().is_some_and(|it| it.kind() == "expression_statement") => {
            Some(Edit::replacing(Classic::ComparisonAsStatement, operator, "="))
        }
        "||" | "&&" if right.kind().ends_with("literal") => bare_alternative(source, left, right),
        _ if is_comparison(node) && is_comparison(left) => {
            let middle = source.text_of(parts(left)?[2]);
            Some(Edit::wrapping(Classic::ChainedComparison, left, "", &format!(" && {middle}")))
        }
        _ => None,
    }
}

/// `^` binds loosely, so in `3 * r ^ 2 + 1` it was meant for the nearest value on each side.
fn as_power(source: &Source, node: Node<'_>, power: &str) -> String {
    let base = nearest_value(node, "left", "right");
    let exponent = nearest_value(node, "right", "left");
    let before = &source.text[node.start_byte()..base.start_byte()];
    let after = &source.text[exponent.end_byte()..node.end_byte()];
    format!("{before}{power}({}, {}){after}", source.text_of(base), source.text_of(exponent))
}

fn nearest_value<'a>(operation: Node<'a>, side: &str, inwards: &str) -> Node<'a> {
    let operands = std::iter::successors(operation.child_by_field_name(side), |it| {
        it.child_by_field_name(inwards)
    });
    operands.last().unwrap_or(operation)
}

/// `c == 'y' || 'Y'`
fn bare_alternative(source: &Source, left: Node<'_>, right: Node<'_>) -> Option<Edit> {
    let comparison = std::iter::successors(Some(left), |it| it.child_by_field_name("left"))
        .find(|&it| is_comparison(it))?;
    let [subject, operator, _] = parts(comparison)?;
    Some(Edit::wrapping(
        Classic::BareAlternative,
        right,
        &format!("{} {} ", source.text_of(subject), operator.kind()),
        "",
    ))
}

fn compared_string(source: &Source, node: Node<'_>) -> Option<Edit> {
    let [left, operator, right] =
        parts(node).filter(|[_, operator, _]| matches!(operator.kind(), "==" | "!="))?;
    let arrays = source.nodes_of_kind(&["array_declarator"]);
    let is_string = [left, right].iter().any(|&side| {
        side.kind() == "string_literal"
            || arrays.iter().any(|&it| source.field(it, "declarator") == Some(source.text_of(side)))
    });
    let compared = format!(
        "__builtin_strcmp({}, {}) {} 0",
        source.text_of(left),
        source.text_of(right),
        operator.kind()
    );
    (is_string && !source.text.contains("<iostream>"))
        .then(|| Edit::replacing(Classic::EqualsOnCStrings, node, compared))
}

fn in_assignment(source: &Source, node: Node<'_>) -> Option<Vec<Edit>> {
    let [left, operator, right] = parts(node)?;
    if operator.kind() != "=" {
        return None;
    }
    let mut found = Vec::new();
    let name = source.text_of(left);
    let value = source.text_of(right);
    let in_loop = ancestors(node).find(|it| LOOPS.contains(&it.kind()));
    let statement = node.parent().filter(|it| it.kind() == "expression_statement");
    if is_in_condition(node) {
        found.push(Edit::replacing(Classic::AssignmentAsCondition, operator, "=="));
    } else if operator.end_byte() == right.start_byte() && value.starts_with(['+', '-']) {
        let edits =
            vec![(operator.start_byte()..right.start_byte() + 1, format!("{}=", &value[..1]))];
        found.push(Edit::new(Classic::SignAfterEquals, node.start_byte(), edits));
    } else if name == value
        || value
            .strip_prefix("this")
            .is_some_and(|it| it.trim_start_matches(['.', '-', '>']) == name)
    {
        let this = if source.has_macros() { "this->" } else { "this." };
        found.push(Edit::replacing(Classic::HidesVariable, node, format!("{this}{name} = {name}")));
    } else if let (Some(around), Some(statement)) = (in_loop, statement) {
        if right.kind().ends_with("literal") || ["true", "false"].contains(&value) {
            let moved = source.text_of(statement);
            found.push(
                Edit::replacing(Classic::ResetInLoop, statement, ";")
                    .inserting(around.start_byte(), moved),
            );
        }
        found.push(Edit::replacing(Classic::Overwrites, operator, "+="));
    } else {
        found.extend(other_start(right, value));
    }
    Some(found)
}

/// `while ((c = getchar()) != EOF)` is not, since what is assigned there is then compared.
fn is_in_condition(assignment: Node<'_>) -> bool {
    let mut around = ancestors(assignment).skip_while(|it| {
        matches!(it.kind(), "parenthesized_expression" | "condition_clause")
            || parts(*it).is_some_and(|[_, operator, _]| matches!(operator.kind(), "&&" | "||"))
    });
    let condition = around.next().and_then(|statement| statement.child_by_field_name("condition"));
    condition.is_some_and(|it| it.byte_range().contains(&assignment.start_byte()))
}

fn in_if(source: &Source, node: Node<'_>) -> Vec<Edit> {
    let otherwise = node.child_by_field_name("alternative");
    let otherwise = otherwise
        .map(|it| if it.kind() == "else_clause" { it.named_child(0).unwrap_or(it) } else { it });
    let branches = node.child_by_field_name("consequence").into_iter().chain(otherwise);
    let mut found: Vec<_> = branches.filter_map(|branch| in_body(source, node, branch)).collect();
    let mut earlier = std::iter::successors(node.prev_named_sibling(), Node::prev_named_sibling);
    if let Some(before) = earlier.find(|it| !it.is_extra()).filter(|it| it.kind() == "if_statement")
        && node.parent().is_some_and(|it| BLOCKS.contains(&it.kind()))
    {
        let between = before.end_byte()..node.start_byte();
        found.push(Edit::new(Classic::MissingElse, between.end, vec![(between, " else ".into())]));
    }
    let around = ancestors(node).find(|it| LOOPS.contains(&it.kind()));
    let exit = otherwise.and_then(|it| source.find_in(it, &["return_statement"]).pop());
    if let (Some(around), Some(exit)) = (around, exit) {
        let is_last = around.next_named_sibling().is_none();
        let after = if is_last || source.has_macros() { source.text_of(exit) } else { "" };
        found.push(
            Edit::replacing(Classic::ReturnsTooSoon, exit, ";").inserting(around.end_byte(), after),
        );
    }
    if otherwise.is_none()
        && let Some(keyword) = node.child(0)
    {
        found.push(Edit::replacing(Classic::IfForWhile, keyword, "while"));
    }
    found
}

/// A stray `;` after the heading of `owner`, or a second line that is indented as if it were in `body`.
fn in_body(source: &Source, owner: Node<'_>, body: Node<'_>) -> Option<Edit> {
    if source.text_of(body) == ";" {
        // Without it the next statement becomes the body, so the edit reaches past the semicolon.
        let after = body.end_byte() + 1;
        return Some(Edit::replacing(Classic::StraySemicolon, body, "").inserting(after, ""));
    }
    let whole =
        ancestors(owner).take_while(|it| !BLOCKS.contains(&it.kind())).last().unwrap_or(owner);
    let later = std::iter::successors(whole.next_named_sibling(), Node::next_named_sibling);
    let column = body.start_position().column;
    let indented = later
        .filter(|it| !it.is_extra())
        .take_while(|it| it.start_position().column == column || line(*it) == line(body));
    let last = indented.last().filter(|_| {
        !BLOCKS.contains(&body.kind())
            && body.end_byte() == whole.end_byte()
            && column > whole.start_position().column
    })?;
    // Nothing that came after one of these could be reached.
    if ["return_statement", "break_statement", "continue_statement"].contains(&body.kind()) {
        return None;
    }
    Some(
        Edit::wrapping(Classic::MissingBraces, body, "{", "")
            .inserting(last.end_byte(), "}")
            .pointing_at(owner),
    )
}

fn in_loop(source: &Source, node: Node<'_>) -> Option<Vec<Edit>> {
    let body = node.child_by_field_name("body")?;
    let mut found = Vec::from_iter(in_body(source, node, body));
    if !BLOCKS.contains(&body.kind()) {
        return Some(found);
    }
    let inside = statements(body);
    if let [_, .., last] = inside[..]
        && matches!(last.kind(), "return_statement" | "expression_statement")
    {
        found.push(
            Edit::replacing(Classic::InsideLoop, last, "")
                .inserting(node.end_byte(), source.text_of(last)),
        );
    }
    if node.kind() == "while_statement" {
        let brace = body.end_byte() - 1;
        if let Some(next) =
            node.next_named_sibling().filter(|it| it.kind() == "expression_statement")
        {
            found.push(
                Edit::replacing(Classic::OutsideLoop, next, "")
                    .inserting(brace, source.text_of(next)),
            );
        }
        let tested = source.find_in(node.child_by_field_name("condition")?, &["identifier"]);
        let step = if source.field(node, "condition")?.contains('>') { "--" } else { "++" };
        let advance = tested.first().map(|&name| format!("{}{step};", source.text_of(name)));
        found.extend(
            advance.map(|it| {
                Edit::wrapping(Classic::NeverAdvances, node, "", "").inserting(brace, it)
            }),
        );
    }
    Some(found)
}

fn missing_break(source: &Source, case: Node<'_>) -> Option<Edit> {
    case.next_named_sibling()?;
    let last = *statements(case)
        .last()
        .filter(|it| it.kind().ends_with("statement") || it.kind() == "block")?;
    let leaves = source
        .tokens_in(last)
        .iter()
        .any(|it| ["break", "return", "continue", "throw", "exit"].contains(&it.text));
    (!leaves).then(|| Edit::wrapping(Classic::MissingBreak, last, "", " break;"))
}

fn in_declaration(source: &Source, node: Node<'_>) -> Vec<Edit> {
    let declarators: Vec<_> = node.children_by_field_name("declarator", &mut node.walk()).collect();
    let values: Vec<_> =
        declarators.iter().filter_map(|it| it.child_by_field_name("value")).collect();
    let mut found: Vec<_> =
        values.iter().filter_map(|&value| other_start(value, source.text_of(value))).collect();
    let Some(kind) = node
        .child_by_field_name("type")
        .filter(|_| node.parent().is_some_and(|it| BLOCKS.contains(&it.kind())))
    else {
        return found;
    };
    if let ([only], [_]) = (&declarators[..], &values[..]) {
        let name = only.named_child(0).map_or("", |name| source.text_of(name));
        if is_declared_around(source, node, name) {
            found.push(Edit::replacing(Classic::HidesVariable, kind, ""));
        }
        let around = ancestors(node).find(|it| LOOPS.contains(&it.kind()));
        if let Some(around) = around.filter(|_| values[0].kind().ends_with("literal")) {
            found.push(
                Edit::replacing(Classic::ResetInLoop, node, "")
                    .inserting(around.start_byte(), source.text_of(node)),
            );
        }
    }
    if source.text_of(kind) == "int" {
        found.push(Edit::replacing(Classic::HoldsNoFraction, kind, "double"));
    }
    found
}

/// Whether a block or a class around `declaration` has a variable of this name too.
fn is_declared_around(source: &Source, declaration: Node<'_>, name: &str) -> bool {
    let outer = ancestors(declaration).skip(1).flat_map(children);
    let others = outer.filter(|it| {
        it.kind().ends_with("declaration")
            && !it.kind().contains("method")
            && !it.kind().contains("class")
    });
    let mut declarators = others
        .flat_map(|it| it.children_by_field_name("declarator", &mut it.walk()).collect::<Vec<_>>());
    declarators.any(|it| source.tokens_in(it).first().is_some_and(|token| token.text == name))
}

/// A variable that is multiplied again and again, as if it were a `long`.
fn overflow(source: &Source) -> Vec<Edit> {
    let tokens = source.tokens();
    let multiplied: Vec<_> = tokens
        .windows(2)
        .filter(|pair| pair[1].text.starts_with('*'))
        .map(|pair| pair[0].text)
        .collect();
    let mut declarations = source.nodes_of_kind(&["declaration", "local_variable_declaration"]);
    declarations.retain(|&node| {
        let first = node
            .child_by_field_name("declarator")
            .and_then(|it| Some(source.tokens_in(it).first()?.text));
        source.field(node, "type") == Some("int")
            && first.is_some_and(|name| multiplied.contains(&name))
    });
    let kinds = declarations.into_iter().filter_map(|node| node.child_by_field_name("type"));
    kinds.map(|kind| Edit::replacing(Classic::Overflow, kind, "long")).collect()
}

/// The text with each loop counting its rounds. `count` gives the code that does so for a loop, from
/// the name of its counter and its line.
pub fn counting_loops(source: &Source, count: impl Fn(&str, usize) -> String) -> String {
    let mut edits = Vec::new();
    for node in source.nodes_of_kind(&LOOPS) {
        let Some(body) = node.child_by_field_name("body") else { continue };
        let whole = node.parent().filter(|it| it.kind() == "labeled_statement").unwrap_or(node);
        let counter = format!("exerciserRounds{}", node.start_byte());
        edits.extend(wrapped(whole, &format!("{{ long {counter} = 0; "), "}"));
        edits.extend(wrapped(body, &format!("{{ {} ", count(&counter, line(node))), "}"));
    }
    source.edited(edits)
}
