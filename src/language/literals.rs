//! The numbers and the words in a program that its input may be held against.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::messages::pieces;
use super::nodes::{code, is_number, prints, reads, statement_of};
use super::source::{Source, ancestors, line, unquoted};
use crate::text::pattern;

/// Anything longer is a message.
const LONGEST_WORD: usize = 16;

#[derive(Default)]
pub struct Literals {
    /// As they were written, with no sign.
    pub numbers: BTreeSet<String>,
    /// Those of them that are in a list, such as `[5, 10, 25]`.
    pub listed: BTreeSet<String>,
    /// Strings and characters, but for those that are only printed, and the choices that prompts offer.
    pub words: BTreeSet<String>,
    /// Each word of each string.
    pub printed: BTreeSet<String>,
    /// Whether it works with numbers that are not whole.
    pub reads_reals: bool,
    /// Whether it turns any input into a number. If not, digits are only characters to it.
    pub reads_numbers: bool,
    /// Whether it may read any number of values from one line.
    pub reads_lists: bool,
    /// The size of its smallest array of characters.
    pub buffer: Option<usize>,
    pub messages: Vec<Message>,
    /// The exceptions that it raises on purpose.
    pub raised: BTreeSet<String>,
}

/// A string that it prints.
pub struct Message {
    pub file: String,
    pub line: usize,
    /// The stretches between its values that hold a word. Never empty.
    pub pieces: Vec<String>,
}

impl Message {
    pub fn is_in(&self, output: &str) -> bool {
        self.pieces.iter().all(|piece| output.contains(piece))
    }
}

impl Literals {
    pub fn add(&mut self, source: &Source, file: &str) {
        let plain_number = pattern!(r"^-?([0-9]{1,9}(?:\.[0-9]+)?)[fFlLuU]?$");
        for node in code(source) {
            let text = source.text_of(node);
            if is_number(node) && !is_size(source, node) || node.kind() == "preproc_arg" {
                self.numbers.extend(plain_number.captures(text.trim()).map(|it| it[1].to_owned()));
                let lists = ["list", "tuple", "set", "initializer_list", "array_initializer"];
                let is_listed = node.parent().is_some_and(|parent| lists.contains(&parent.kind()));
                self.listed.extend(is_listed.then(|| text.to_owned()));
            } else if source.is_literal(node) && !is_printed(source, node) {
                let word = unquoted(text);
                if (1..=LONGEST_WORD).contains(&word.len()) && !word.contains(['\\', '%', '{']) {
                    self.words.insert(word.to_owned());
                }
            } else if source.is_literal(node) {
                self.add_message(source, node, file);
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
        self.reads_numbers |= self.reads_reals
            || pattern!(r"\bint\(|map\(int|eval\(|scanf[^;]*%[0-9lh]*[diu]|(?:next|parse)(?:Int|Long)|valueOf|\b(?:ato|strto|sto)[il]|get_(?:int|long)|>>").is_match(&code);
        self.reads_lists |= reads_lists(source, &code);
        let sizes = pattern!(r"\bchar\s+\w+\[([0-9]+)\]").captures_iter(&code);
        self.buffer = sizes.filter_map(|size| size[1].parse().ok()).chain(self.buffer).min();
        let raised = pattern!(r"\b(?:raise|throw)\s+(?:new\s+)?(?:\w+(?:\.|::))*(\w+)");
        self.raised.extend(raised.captures_iter(&code).map(|it| it[1].to_owned()));
    }

    fn add_message(&mut self, source: &Source, string: Node<'_>, file: &str) {
        let mut pieces = pieces(unquoted(source.text_of(string)));
        pieces.retain(|piece| pattern!(r"\p{L}{2}").is_match(piece));
        let pieces: Vec<_> = pieces.iter().map(|piece| piece.trim().to_owned()).collect();
        let is_known = self.messages.iter().any(|known| known.pieces == pieces);
        if !pieces.is_empty() && !is_known && !is_note(string) {
            self.messages.push(Message { file: file.to_owned(), line: line(string), pieces });
        }
    }
}

/// It reads in a loop, or splits a line into more than a fixed row of variables.
fn reads_lists(source: &Source, code: &str) -> bool {
    let loops = source.nodes_of_kind(&["for_statement", "while_statement", "do_statement"]);
    let is_unpacked = |line: &str| pattern!(r"^\s*\w+(?:\s*,\s*\w+)+\s*=").is_match(line);
    loops.into_iter().any(|node| reads(source, node))
        || code.lines().any(|line| {
            pattern!(r"split\(|strtok|stream\b").is_match(line)
                && !is_unpacked(line)
                && !line.contains("#include")
        })
}

/// Such as a docstring.
fn is_note(string: Node<'_>) -> bool {
    string.parent().is_some_and(|parent| parent.kind() == "expression_statement")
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
    is_prompt || is_note(literal) || is_simple && prints(source, statement)
}
