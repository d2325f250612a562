//! The numbers and the words in a program that its input may be held against.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::nodes::{code, is_number, prints, reads, statement_of};
use super::source::{Source, ancestors, unquoted};
use crate::text::pattern;

/// Anything longer is a message.
const LONGEST_WORD: usize = 16;

#[derive(Default)]
pub struct Literals {
    /// As they were written, with no sign.
    pub numbers: BTreeSet<String>,
    /// Strings and characters, but for those that are only printed, and the choices that prompts offer.
    pub words: BTreeSet<String>,
    /// Each word of each string.
    pub printed: BTreeSet<String>,
    /// Whether it works with numbers that are not whole.
    pub reads_reals: bool,
    /// The exceptions that it raises on purpose.
    pub raised: BTreeSet<String>,
}

impl Literals {
    pub fn add(&mut self, source: &Source) {
        let plain_number = pattern!(r"^-?([0-9]{1,9}(?:\.[0-9]+)?)[fFlLuU]?$");
        for node in code(source) {
            let text = source.text_of(node);
            if is_number(node) && !is_size(source, node) || node.kind() == "preproc_arg" {
                self.numbers.extend(plain_number.captures(text.trim()).map(|it| it[1].to_owned()));
            } else if source.is_literal(node) && !is_printed(source, node) {
                let word = unquoted(text);
                if (1..=LONGEST_WORD).contains(&word.len()) && !word.contains(['\\', '%', '{']) {
                    self.words.insert(word.to_owned());
                }
            }
        }
        for (_, text) in source.strings() {
            self.words.extend(offered_in(text).map(str::to_owned));
            let text = pattern!(r"\\.|%[-0-9.]*l?.|\{[^}]*\}").replace_all(text, " ");
            self.printed
                .extend(pattern!(r"\p{L}{2,}").find_iter(&text).map(|it| it.as_str().to_owned()));
        }
        let code = source.without_comments();
        self.reads_reals |= pattern!(
            r#"float\(|scanf[^;]*%l?[fg]|(?:next|parse)(?:Double|Float)|\b(?:ato|strto|sto)[fd]\("#
        )
        .is_match(&code)
            || code.contains("cin") && pattern!(r"\b(?:double|float)\b").is_match(&code);
        let raised = pattern!(r"\b(?:raise|throw)\s+(?:new\s+)?(?:\w+(?:\.|::))*(\w+)");
        self.raised.extend(raised.captures_iter(&code).map(|it| it[1].to_owned()));
    }
}

/// As in `Vehicle (C/M/T):`. The last choice is often only an `else` in the code.
fn offered_in(text: &str) -> impl Iterator<Item = &str> {
    let lists = pattern!(r"[(\[](\p{L}+(?:/\p{L}+)+)[)\]]").captures_iter(text);
    let lists = lists.map(|it| it.extract::<1>().1[0]);
    // A unit or a date's layout is written in the same way.
    let is_other = pattern!(r"(?i)\b(?:dd|yy|yyyy)\b|^k?(?:m|g|wh)/(?:s|h|l|kg)$");
    lists.filter(|list| !is_other.is_match(list)).flat_map(|list| list.split('/'))
}

/// Input that fills an array exactly is more than most handouts ask for.
pub(super) fn is_size(source: &Source, number: Node<'_>) -> bool {
    ancestors(number).take(3).any(|it| {
        ["array_declarator", "dimensions_expr"].contains(&it.kind())
            || source.call(it).is_some_and(|call| {
                pattern!(r"^(?:setprecision|setw|fgets|snprintf|ignore|malloc|calloc|exit)$")
                    .is_match(call.name())
            })
    })
}

fn is_printed(source: &Source, literal: Node<'_>) -> bool {
    // Java's `switch` is an expression, and so its labels are in no statement of their own.
    if literal.parent().is_some_and(|it| it.kind() == "switch_label") {
        return false;
    }
    let statement = statement_of(literal);
    let is_simple = ![
        "if_statement",
        "while_statement",
        "do_statement",
        "for_statement",
        "case_statement",
        "match_statement",
    ]
    .contains(&statement.kind());
    let is_prompt =
        ancestors(literal).take(2).any(|it| source.call(it).is_some() && reads(source, it));
    let is_note = literal.parent() == Some(statement) && statement.kind() == "expression_statement";
    is_prompt || is_note || is_simple && prints(source, statement)
}
