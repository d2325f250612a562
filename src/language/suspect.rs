//! Places that look like a beginner's mistake, each with the edit that would mend it.
//!
//! A suspect is only a guess. It becomes a hint if the failing case passes once it is mended.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tree_sitter::Node;

use super::source::Source;
use super::syntax::Syntax;

#[derive(Clone)]
pub struct Suspect {
    pub classic: Classic,
    /// The offset that a hint points at.
    pub at: usize,
    pub edits: Vec<(Range<usize>, String)>,
}

impl Suspect {
    pub(super) fn replacing(classic: Classic, node: Node<'_>, new: impl Into<String>) -> Self {
        Self { classic, at: node.start_byte(), edits: vec![(node.byte_range(), new.into())] }
    }

    pub(super) fn wrapping(classic: Classic, node: Node<'_>, before: &str, after: &str) -> Self {
        Self { classic, at: node.start_byte(), edits: wrapped(node, before, after) }
    }

    /// With `text` put in at this offset too.
    pub(super) fn inserting(mut self, at: usize, text: impl Into<String>) -> Self {
        self.edits.push((at..at, text.into()));
        self
    }

    pub(super) fn pointing_at(self, node: Node<'_>) -> Self {
        Self { at: node.start_byte(), ..self }
    }
}

pub(super) fn wrapped(node: Node<'_>, before: &str, after: &str) -> Vec<(Range<usize>, String)> {
    let [start, end] = [node.start_byte(), node.end_byte()];
    vec![(start..start, before.to_owned()), (end..end, after.to_owned())]
}

/// They are tried in this order. `diagnose/classics.rs` says what each is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Classic {
    // These are wrong nearly wherever they are found.
    AssignmentAsCondition,
    ComparisonAsStatement,
    StraySemicolon,
    EqualsOnJavaStrings,
    EqualsOnCStrings,
    IsForEquals,
    NewlineLeftByScanner,
    NewlineLeftByCin,
    InputNotConverted,
    BareAlternative,
    ChainedComparison,
    CaretForPower,
    SignAfterEquals,
    ResultDropped,
    ResultIsNone,
    NotCalled,
    NoFormatPrefix,
    NotFixed,
    HidesVariable,
    MissingBraces,
    MissingBreak,
    // These are often right.
    IntegerDivision,
    FloorDivision,
    TrueDivision,
    NeverSet,
    Overflow,
    SizeForLength,
    AddsToText,
    ReadsOneWord,
    PassedByValue,
    PrintsForReturn,
    NoReturn,
    SameList,
    ResetInLoop,
    ReturnsTooSoon,
    InsideLoop,
    OutsideLoop,
    NeverAdvances,
    Boundary,
    Start,
    Overwrites,
    AndOr,
    Precedence,
    MissingElse,
    HoldsNoFraction,
    // Any code has these.
    IfForWhile,
    Comparison,
    Operator,
    Number,
}

impl Classic {
    /// Whether a student who has it once is likely to have it throughout.
    pub fn is_habit(self) -> bool {
        self < Self::IntegerDivision
            || matches!(self, Self::Overflow | Self::PassedByValue | Self::MissingElse)
    }

    /// Whether its mere presence is a sign.
    pub fn is_telling(self) -> bool {
        self < Self::IntegerDivision
    }

    /// Whether its mend may pass a case only by cutting out some code.
    pub fn may_pass_by_luck(self) -> bool {
        self >= Self::Boundary
    }

    pub fn is_everywhere(self) -> bool {
        self >= Self::IfForWhile
    }
}

/// What an operator may have been written for, in any of the languages.
pub(super) fn meant_for(operator: &str) -> &'static [(Classic, &'static str)] {
    use Classic::{AndOr, Boundary, Comparison, Operator};
    match operator {
        "<" => &[(Boundary, "<="), (Comparison, ">")],
        "<=" => &[(Boundary, "<"), (Comparison, ">=")],
        ">" => &[(Boundary, ">="), (Comparison, "<")],
        ">=" => &[(Boundary, ">"), (Comparison, "<=")],
        "==" => &[(Comparison, "!=")],
        "!=" => &[(Comparison, "=="), (Comparison, ">")],
        "&&" => &[(AndOr, "||")],
        "||" => &[(AndOr, "&&")],
        "and" => &[(AndOr, "or")],
        "or" => &[(AndOr, "and")],
        "+" => &[(Operator, "-"), (Operator, "*")],
        "-" => &[(Operator, "+")],
        "*" => &[(Operator, "+"), (Operator, "/")],
        "/" | "//" => &[(Operator, "%"), (Operator, "*")],
        "%" => &[(Operator, "/")],
        "+=" => &[(Operator, "-="), (Operator, "*=")],
        "-=" | "*=" => &[(Operator, "+=")],
        "++" => &[(Operator, "--")],
        "--" => &[(Operator, "++")],
        _ => &[],
    }
}

/// A statement such as `withdraw(balance, 5)`, as if it kept the value that the function returns.
pub(super) fn dropped_results(source: &Source, syntax: &dyn Syntax) -> Vec<Suspect> {
    let functions = syntax.functions(source);
    let mut found = Vec::new();
    for call in source.calls() {
        let is_statement = call.node.parent().is_some_and(|it| it.kind() == "expression_statement");
        let gives_value = functions.iter().any(|it| it.name == call.name() && it.returns_value);
        if let Some(first) = call.arguments.first().filter(|_| is_statement && gives_value) {
            found.push(Suspect::wrapping(
                Classic::ResultDropped,
                call.node,
                &format!("{first} = "),
                "",
            ));
        }
    }
    found
}

/// For a first value of 0 or 1: the other.
pub(super) fn other_start(value: Node<'_>, text: &str) -> Option<Suspect> {
    let other = match text {
        "0" => "1",
        "1" => "0",
        "0.0" => "1.0",
        _ => return None,
    };
    Some(Suspect::replacing(Classic::Start, value, other))
}

/// `a + b / 2`, as if it were `(a + b) / 2`. The fields are the same in every grammar.
pub(super) fn lacking_brackets(sum: Node<'_>) -> Option<Suspect> {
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
    (is_sum && first != product).then_some(Suspect {
        classic: Classic::Precedence,
        at: sum.start_byte(),
        edits,
    })
}

/// A small whole number, as if it were one more or one less.
pub(super) fn neighbours(number: Node<'_>, text: &str) -> Vec<Suspect> {
    let Ok(value @ 0..=100_i32) = text.parse() else { return Vec::new() };
    let others = [value + 1, value - 1].into_iter().filter(|&other| other >= 0);
    others.map(|other| Suspect::replacing(Classic::Number, number, other.to_string())).collect()
}
