//! The mistakes that beginners make, each as an edit that puts it into a right program.
//!
//! What only guards against input that no case has, such as the check on a read, is left alone, and
//! so are prompts, since losing one is a slip.

use std::ops::Range;

use tree_sitter::Node;

use super::dialect::Dialect;
use super::literals::is_size;
use super::nodes::{
    self, COMPARISONS, Operation, is_main_guard, is_number, operations, prints, reads, statement_of,
};
use super::source::{Source, ancestors, children, statements, unquoted};
use crate::text::pattern;

#[derive(Clone)]
pub struct Mutation {
    pub kind: MutationKind,
    pub range: Range<usize>,
    pub new: String,
    /// The code that a report quotes, which holds the range.
    pub shown: Range<usize>,
}

/// The most telling first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum MutationKind {
    Boundary,
    AndForOr,
    IfForWhile,
    IntegerDivision,
    LostBranch,
    LostCondition,
    LostCall,
    LostStatement,
    Operator,
    Constant,
}

pub fn mutations(source: &Source, dialect: &Dialect) -> Vec<Mutation> {
    let mut mutator = Mutator { source, dialect, all: Vec::new() };
    for node in nodes::code(source).into_iter().filter(|&node| !guards_a_read(source, node)) {
        operations(node).into_iter().for_each(|operation| mutator.operation(node, operation));
        mutator.constant(node);
        mutator.call(node);
        mutator.control(node);
        mutator.statement(node);
    }
    mutator.all
}

/// Whether it is in the test of whether a read worked, or in what is silently done if it did not.
fn guards_a_read(source: &Source, node: Node<'_>) -> bool {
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

struct Mutator<'a> {
    source: &'a Source,
    dialect: &'a Dialect,
    all: Vec<Mutation>,
}

impl Mutator<'_> {
    fn add(&mut self, kind: MutationKind, node: Node<'_>, new: impl Into<String>, shown: Node<'_>) {
        self.all.push(Mutation {
            kind,
            range: node.byte_range(),
            new: new.into(),
            shown: shown.byte_range(),
        });
    }

    fn operation(&mut self, node: Node<'_>, Operation { left, operator, right }: Operation<'_>) {
        use MutationKind::*;
        let Self { source, dialect, .. } = *self;
        let sign = source.text_of(operator);
        if is_main_guard(source, node) {
            return;
        }
        if sign == dialect.and || sign == dialect.or {
            self.add(
                AndForOr,
                operator,
                if sign == dialect.and { dialect.or } else { dialect.and },
                node,
            );
            for (kept, lost) in [(left, right), (right, left)] {
                if !reads(source, lost) {
                    self.add(LostCondition, node, source.text_of(kept), node);
                }
            }
            return;
        }
        let joins_text = source.strings_in(node).iter().any(|(_, text)| text.len() != 1);
        let others: &[(MutationKind, &str)] = match sign {
            "<" => &[(Boundary, "<="), (Operator, ">")],
            "<=" => &[(Boundary, "<"), (Operator, ">=")],
            ">" => &[(Boundary, ">="), (Operator, "<")],
            ">=" => &[(Boundary, ">"), (Operator, "<=")],
            "==" => &[(Operator, "!=")],
            "!=" => &[(Operator, "==")],
            "+=" if joins_text => &[(Operator, "=")],
            _ if joins_text => &[],
            "+" => &[(Operator, "-")],
            "-" => &[(Operator, "+")],
            "*" => &[(Operator, "+")],
            "/" if !dialect.has_braces => &[(IntegerDivision, "//"), (Operator, "*")],
            "/" => &[(Operator, "*")],
            "//" => &[(Operator, "/")],
            "%" => &[(Operator, if dialect.has_braces { "/" } else { "//" })],
            "+=" => &[(Operator, "="), (Operator, "-=")],
            "-=" | "*=" => &[(Operator, "+=")],
            _ => &[],
        };
        others.iter().for_each(|&(kind, other)| self.add(kind, operator, other, node));
        if sign == "%" && !joins_text {
            self.add(LostCall, node, source.text_of(left), node);
        }
        if sign == "/" && dialect.has_braces && is_real(source, node) {
            self.add(IntegerDivision, node, format!("(int) ({})", source.text_of(node)), node);
        }
    }

    fn constant(&mut self, node: Node<'_>) {
        let source = self.source;
        let text = source.text_of(node);
        let Some(parent) = node.parent() else { return };
        let shown =
            ancestors(node).find(|it| it.byte_range().len() > text.len() + 2).unwrap_or(parent);
        let is_compared =
            operations(parent).iter().any(|it| COMPARISONS.contains(&it.operator.kind()));
        let others = match node.kind() {
            "true" | "false" => vec![opposite(text).to_owned()],
            _ if is_first_guess(source, node, parent) => vec!["0".to_owned()],
            "preproc_arg" if !is_size_macro(source, parent) => neighbours(text.trim(), true),
            _ if is_number(node) && !is_size(source, node) && !is_exit_status(source, parent) => {
                // A comparison's own mutant moves its boundary one way, and this the other.
                neighbours(text, is_compared || !parent.kind().contains("list"))
            }
            _ if source.is_literal(node) && is_set_of_letters(source, node, parent) => {
                let letters = unquoted(text);
                [&letters[1..], &letters[..letters.len() - 1]]
                    .map(|it| text.replace(letters, it))
                    .into()
            }
            _ => Vec::new(),
        };
        others.into_iter().for_each(|other| self.add(MutationKind::Constant, node, other, shown));
    }

    fn call(&mut self, node: Node<'_>) {
        use MutationKind::*;
        let Some(call) = self.source.call(node) else { return };
        let text = self.source.text_of(node);
        let receiver = call.callee.rsplit_once('.').map(|(receiver, _)| receiver);
        match (call.name(), &call.arguments[..], receiver) {
            ("lower" | "upper" | "toLowerCase" | "toUpperCase", [], Some(receiver)) => {
                self.add(LostCall, node, receiver, node)
            }
            (
                "tolower" | "toupper" | "toLowerCase" | "toUpperCase" | "abs" | "fabs" | "round"
                | "ceil" | "sorted",
                [value],
                _,
            ) => self.add(LostCall, node, format!("({value})"), node),
            ("equalsIgnoreCase", ..) => {
                self.add(LostCall, node, text.replace("IgnoreCase", ""), node)
            }
            ("min" | "max", [first, second], _) => [first, second]
                .into_iter()
                .for_each(|it| self.add(LostCall, node, format!("({it})"), node)),
            ("range", [rest @ .., last], None)
                if rest.len() < 2 && last.parse::<i64>().is_err() =>
            {
                let start: String = rest.iter().map(|it| format!("{it}, ")).collect();
                self.add(Boundary, node, format!("range({start}{last} - 1)"), node)
            }
            _ => {}
        }
    }

    fn control(&mut self, node: Node<'_>) {
        use MutationKind::*;
        let Self { source, dialect, .. } = *self;
        let parts = children(node);
        let condition = node.child_by_field_name("condition");
        let never = if dialect.has_braces {
            format!("({})", dialect.never)
        } else {
            dialect.never.to_owned()
        };
        match (node.kind(), condition) {
            ("if_statement" | "elif_clause", Some(condition))
                if !is_main_guard(source, condition) && !reads(source, condition) =>
            {
                self.add_to_heading(LostBranch, condition, never, node);
            }
            ("while_statement", _)
                if source.find_in(node, &["break_statement", "continue_statement"]).is_empty() =>
            {
                self.add_to_heading(IfForWhile, parts[0], "if".to_owned(), node);
            }
            ("do_statement", Some(condition)) => self.add(IfForWhile, condition, never, condition),
            ("not_operator" | "unary_expression", _) if ["!", "not"].contains(&parts[0].kind()) => {
                self.add(Operator, parts[0], "", node);
            }
            ("elif", _) | ("else", _) if is_else_if(node) => {
                let new = if dialect.has_braces { "" } else { "if" };
                self.add_to_heading(LostCondition, node, new.to_owned(), node);
            }
            _ => {}
        }
    }

    /// The report quotes only the line on which `whole` starts.
    fn add_to_heading(&mut self, kind: MutationKind, node: Node<'_>, new: String, whole: Node<'_>) {
        let rest = self.source.text[node.end_byte()..].find('\n').unwrap_or(0);
        let shown = whole.start_byte()..node.end_byte() + rest;
        self.all.push(Mutation { kind, range: node.byte_range(), new, shown });
    }

    fn statement(&mut self, node: Node<'_>) {
        let source = self.source;
        let is_lost = match node.kind() {
            "break_statement" | "continue_statement" => true,
            "return_statement" => is_in_branch(node),
            "expression_statement" if prints(source, node) => {
                is_in_branch(node) && !is_prompt(source, node)
            }
            "expression_statement" => !reads(source, node) && !is_housekeeping(source, node),
            _ => false,
        };
        if is_lost {
            self.add(MutationKind::LostStatement, node, self.dialect.empty_statement, node);
        }
    }
}

fn opposite(truth: &str) -> &'static str {
    match truth {
        "true" => "false",
        "false" => "true",
        "True" => "False",
        _ => "True",
    }
}

/// The number with its last digit one higher, and if `goes_down`, one lower.
fn neighbours(number: &str, goes_down: bool) -> Vec<String> {
    let Some(found) =
        pattern!(r"^(-?(?:0|[1-9][0-9]{0,8}))(?:\.([0-9]+))?([fFlL]?)$").captures(number)
    else {
        return Vec::new();
    };
    let decimals = found.get(2).map_or(0, |it| it.len());
    let value: f64 = number[..number.len() - found[3].len()].parse().unwrap_or(0.0);
    let step = if value.fract() == 0.0 { 1.0 } else { 0.1_f64.powi(decimals as i32) };
    let others = [value + step].into_iter().chain(goes_down.then_some(value - step));
    let written = others.map(|other| format!("{other:.decimals$}{}", &found[3]));
    written.map(|it| if it.starts_with('-') { format!("({it})") } else { it }).collect()
}

/// What a search for the largest or the smallest starts from, where a beginner starts from 0.
fn is_first_guess(source: &Source, value: Node<'_>, parent: Node<'_>) -> bool {
    let is_assigned = value.prev_sibling().is_some_and(|it| it.kind() == "=")
        && parent.kind() != "default_parameter";
    is_assigned
        && pattern!(r"^(?:None|\w+\[0\]|\w*\.?(?:INT_MIN|MIN_VALUE))$")
            .is_match(source.text_of(value))
}

fn is_size_macro(source: &Source, definition: Node<'_>) -> bool {
    let name = source.field(definition, "name").unwrap_or_default();
    let uses = source.nodes_of_kind(&["identifier"]).into_iter();
    uses.filter(|&it| source.text_of(it) == name).any(|it| is_size(source, it))
}

/// Most cases allow any.
fn is_exit_status(source: &Source, parent: Node<'_>) -> bool {
    let function = ancestors(parent).find(|it| it.kind() == "function_definition");
    let heading = function.and_then(|it| source.field(it, "declarator")).unwrap_or_default();
    parent.kind() == "return_statement" && heading.starts_with("main")
}

/// Such as the `"aeiou"` that a letter is looked for in.
fn is_set_of_letters(source: &Source, string: Node<'_>, parent: Node<'_>) -> bool {
    let is_searched = operations(parent)
        .iter()
        .any(|it| it.right == string && it.operator.kind().ends_with("in"))
        || ancestors(string)
            .take(2)
            .filter_map(|it| source.call(it))
            .any(|call| ["strchr", "indexOf"].contains(&call.name()));
    is_searched && pattern!(r"^[ -\[\]-~]{3,}$").is_match(unquoted(source.text_of(string)))
}

/// Whether a division has a real number in it, as far as the file shows.
fn is_real(source: &Source, division: Node<'_>) -> bool {
    let all = source.tokens();
    source.tokens_in(division).iter().any(|token| {
        let is_declared = all
            .windows(2)
            .any(|it| ["double", "float"].contains(&it[0].text) && it[1].text == token.text);
        is_declared
            || ["double", "float"].contains(&token.text)
            || pattern!(r"^[0-9]+\.").is_match(token.text)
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::{Parsed, of_file};

    /// Each mutant's text, where it differs.
    fn mutants(name: &str, text: &str) -> Vec<String> {
        let parsed = Parsed::new(of_file(name, b"", None).unwrap(), text.as_bytes());
        let all = mutations(&parsed.source, parsed.language.dialect().unwrap());
        let changed = all.iter().map(|it| {
            format!(
                "{}{}{}",
                &text[it.shown.start..it.range.start],
                it.new,
                &text[it.range.end..it.shown.end]
            )
        });
        changed.collect()
    }

    #[test]
    fn each_kind_of_mistake_is_made_in_each_language() {
        let body = "{ while (n < 9 && k) { if (n == k) n += 2; x = n / 2.0; } }";
        for (name, text) in [
            ("a.c", format!("void f(void) {body}")),
            ("a.cpp", format!("void f() {body}")),
            ("A.java", format!("class A {{ void f() {body} }}")),
        ] {
            let all = mutants(name, &text).join("\n");
            for wanted in [
                "n <= 9",
                "n < 10",
                "n < 9 || k",
                "if (n < 9 &&",
                "n = 2",
                "(int) (n / 2.0)",
                "\n;\n",
            ] {
                assert!(all.contains(wanted), "{name} lacks {wanted}: {all}");
            }
        }
        let all = mutants(
            "a.py",
            "while 1 <= n < k or m:\n    n = n / k\n    if n in 'abc': n = n.lower()\n",
        );
        for wanted in
            ["1 < n < k", "1 <= n <= k", "1 <= n < k and m", "n // k", "n in 'ab'", "n", "pass"]
        {
            assert!(all.contains(&wanted.to_owned()), "it lacks {wanted}: {all:?}");
        }
    }

    #[test]
    fn prompts_guards_on_reads_sizes_and_exit_statuses_are_left_alone() {
        let text = "#define N 80\nint main(void) { char s[N], t[9]; int n; printf(\"n: \");\n\
            if (scanf(\"%d\", &n) != 1) return 1; fflush(stdout); return 0; }";
        assert_eq!(mutants("a.c", text), [""; 0]);
    }
}
