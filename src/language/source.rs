//! A file's text and its syntax tree, and the questions that mean the same in every language.

use std::borrow::Cow;
use std::ops::{ControlFlow, Range};
use std::sync::OnceLock;

use regex::Captures;
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use crate::text::{decode, line_around, pattern, without_bom};

/// The parser reports progress every hundred steps. This bounds it by work, and not by time.
const MOST_PROGRESS_REPORTS: usize = 50_000;

/// A parser, and what it calls the kinds of node that every language has.
pub struct Grammar {
    pub parser: tree_sitter::Language,
    pub comments: &'static [&'static str],
    /// Strings and characters.
    pub literals: &'static [&'static str],
    pub calls: &'static [&'static str],
    /// Whether it has C's preprocessor.
    pub has_macros: bool,
}

pub struct Source {
    /// Each line ends in `\n`, and bytes that are not UTF-8 are held as [`decode`] holds them.
    pub text: String,
    line_starts: Vec<usize>,
    grammar: Grammar,
    /// It is made when it is first needed, and is `None` if the parser gave up.
    tree: OnceLock<Option<Tree>>,
}

/// A word or a symbol of real code: not in a comment or a string.
pub struct Token<'a> {
    pub text: &'a str,
    pub line: usize,
    /// Its offset, or that of the macro's body which holds it.
    pub at: usize,
    /// Whether it is the last in the body of a C macro.
    pub ends_macro: bool,
}

pub struct Call<'a> {
    /// All that comes before the arguments, such as `sys.stdout.write` or `new Scanner`.
    pub callee: &'a str,
    pub arguments: Vec<&'a str>,
    pub node: Node<'a>,
}

impl Source {
    pub fn new(bytes: &[u8], grammar: Grammar) -> Self {
        // A C directive on the last line needs its newline.
        let text = decode(without_bom(bytes)).replace("\r\n", "\n").replace('\r', "\n") + "\n";
        let after_newlines = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = [0].into_iter().chain(after_newlines).collect();
        Self { text, line_starts, grammar, tree: OnceLock::new() }
    }

    pub fn root(&self) -> Option<Node<'_>> {
        self.tree.get_or_init(|| self.parse()).as_ref().map(Tree::root_node)
    }

    fn parse(&self) -> Option<Tree> {
        let mut parser = Parser::new();
        parser.set_language(&self.grammar.parser).expect("the grammars suit this tree-sitter");
        let mut reports = 0..MOST_PROGRESS_REPORTS;
        let mut within_bounds = |_: &ParseState| {
            reports.next().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()))
        };
        let text = if self.grammar.has_macros {
            with_plain_macros(&self.text)
        } else {
            self.text.as_str().into()
        };
        parser.parse_with_options(
            &mut |at, _| text.as_bytes().get(at..).unwrap_or_default(),
            None,
            Some(ParseOptions::new().progress_callback(&mut within_bounds)),
        )
    }

    pub fn is_deeper_than(&self, most: usize) -> bool {
        let mut unseen = Vec::from_iter(self.root().map(|root| (root, 0)));
        while let Some((node, depth)) = unseen.pop() {
            if depth > most {
                return true;
            }
            // A node with fewer below it than there is room for cannot reach the limit.
            if depth + node.descendant_count() > most {
                unseen.extend(children(node).into_iter().map(|child| (child, depth + 1)));
            }
        }
        false
    }

    pub fn text_of(&self, node: Node<'_>) -> &str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    /// The text of the child of `node` that the grammar calls `field`.
    pub fn field(&self, node: Node<'_>, field: &str) -> Option<&str> {
        node.child_by_field_name(field).map(|child| self.text_of(child))
    }

    /// The number, from 1, of the line that holds this offset.
    pub fn line_number(&self, at: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= at)
    }

    /// Where the line with this number is, without its newline.
    pub fn line_range(&self, number: usize) -> Option<Range<usize>> {
        let start = *self.line_starts.get(number.checked_sub(1)?)?;
        (start < self.text.len()).then(|| line_around(&self.text, start))
    }

    pub fn has_macros(&self) -> bool {
        self.grammar.has_macros
    }

    pub fn is_comment(&self, node: Node<'_>) -> bool {
        self.grammar.comments.contains(&node.kind())
    }

    pub fn is_literal(&self, node: Node<'_>) -> bool {
        node.is_named() && self.grammar.literals.contains(&node.kind())
    }

    /// Every node, in order.
    pub fn nodes(&self) -> Vec<Node<'_>> {
        self.root().map(|root| self.walk(root, |_| true)).unwrap_or_default()
    }

    pub fn nodes_of_kind(&self, kinds: &[&str]) -> Vec<Node<'_>> {
        self.nodes().into_iter().filter(|node| kinds.contains(&node.kind())).collect()
    }

    /// Those of these kinds that lie within `node`, itself included.
    pub fn find_in<'a>(&self, node: Node<'a>, kinds: &[&str]) -> Vec<Node<'a>> {
        self.walk(node, |_| true).into_iter().filter(|it| kinds.contains(&it.kind())).collect()
    }

    /// The tokens of `node`, and the names that Python works out within an f-string.
    pub fn names_in(&self, node: Node<'_>) -> Vec<&str> {
        let identifiers = self.find_in(node, &["identifier"]).into_iter();
        let tokens = self.tokens_in(node).into_iter().map(|token| token.text);
        tokens.chain(identifiers.map(|name| self.text_of(name))).collect()
    }

    /// Whether a declaration has this qualifier or storage class.
    pub fn is_marked(&self, declaration: Node<'_>, word: &str) -> bool {
        children(declaration).into_iter().any(|child| self.text_of(child) == word)
    }

    /// `start` and what lies below each node that it `enters`, leaving out C under `#if 0`.
    pub fn walk<'a>(&self, start: Node<'a>, enters: impl Fn(Node<'_>) -> bool) -> Vec<Node<'a>> {
        let mut nodes = Vec::new();
        let mut unseen = vec![start];
        let mut cursor = start.walk();
        while let Some(node) = unseen.pop() {
            nodes.push(node);
            if node.child_count() == 0 {
                continue;
            }
            if node.kind() == "preproc_if" && self.field(node, "condition") == Some("0") {
                unseen.extend(node.child_by_field_name("alternative"));
            } else if enters(node) {
                let first = unseen.len();
                unseen.extend(node.children(&mut cursor));
                unseen[first..].reverse();
            }
        }
        nodes
    }

    /// The parser keeps every token even where it cannot follow the code, so these hold for a file
    /// with errors too.
    pub fn tokens(&self) -> Vec<Token<'_>> {
        self.root().map(|root| self.tokens_in(root)).unwrap_or_default()
    }

    /// The tokens of `node`, with those in the bodies of C macros.
    pub fn tokens_in(&self, node: Node<'_>) -> Vec<Token<'_>> {
        let is_code = |node: Node<'_>| !self.is_comment(node) && !self.is_literal(node);
        let mut tokens = Vec::new();
        for leaf in self.walk(node, is_code) {
            let line = line(leaf);
            let at = leaf.start_byte();
            if is_macro_body(leaf) {
                let body = macro_tokens(self.text_of(leaf));
                for (index, &text) in body.iter().enumerate() {
                    tokens.push(Token { text, line, at, ends_macro: index + 1 == body.len() });
                }
            } else if leaf.child_count() == 0 && is_code(leaf) {
                tokens.push(Token { text: self.text_of(leaf), line, at, ends_macro: false });
            }
        }
        tokens
    }

    /// Each string's offset, and its text as it was written between the quotes.
    pub fn strings(&self) -> Vec<(usize, &str)> {
        self.root().map(|root| self.strings_in(root)).unwrap_or_default()
    }

    pub fn strings_in(&self, node: Node<'_>) -> Vec<(usize, &str)> {
        let mut strings = Vec::new();
        for node in self.walk(node, |node| !self.is_literal(node)) {
            if self.is_literal(node) {
                strings.push((node.start_byte(), unquoted(self.text_of(node))));
            } else if is_macro_body(node) {
                let tokens = macro_tokens(self.text_of(node)).into_iter();
                let quoted = tokens.filter(|token| token.starts_with('"'));
                strings.extend(quoted.map(|token| (node.start_byte(), unquoted(token))));
            }
        }
        strings
    }

    /// Every call, in order.
    pub fn calls(&self) -> Vec<Call<'_>> {
        self.root().map(|root| self.calls_in(root)).unwrap_or_default()
    }

    pub fn calls_in<'a>(&'a self, node: Node<'a>) -> Vec<Call<'a>> {
        self.walk(node, |_| true).into_iter().filter_map(|node| self.call(node)).collect()
    }

    pub fn call<'a>(&'a self, node: Node<'a>) -> Option<Call<'a>> {
        if !self.grammar.calls.contains(&node.kind()) {
            return None;
        }
        // The arguments of a Rust macro have no name in its grammar.
        let list = node.child_by_field_name("arguments").or_else(|| children(node).pop())?;
        let arguments = children(list).into_iter().filter(|it| it.is_named() && !it.is_extra());
        Some(Call {
            callee: self.text.get(node.start_byte()..list.start_byte())?.trim(),
            arguments: arguments.map(|argument| self.text_of(argument)).collect(),
            node,
        })
    }

    /// The text with each range replaced. A range that lies in an earlier one is passed over.
    pub fn edited(&self, mut edits: Vec<(Range<usize>, String)>) -> String {
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        let mut text = String::new();
        let mut done = 0;
        for (range, new) in edits {
            if range.start >= done {
                text += &self.text[done..range.start];
                text += &new;
                done = range.end;
            }
        }
        text + &self.text[done..]
    }

    pub fn without_comments(&self) -> String {
        self.blanked(0..self.text.len(), |node| self.is_comment(node))
    }

    /// This part of the text, with a space for each byte of the nodes that `is_blanked`.
    pub fn blanked(&self, part: Range<usize>, is_blanked: impl Fn(Node<'_>) -> bool) -> String {
        let overlaps =
            |node: Node<'_>| node.start_byte() < part.end && part.start < node.end_byte();
        let nodes = self.root().map(|root| self.walk(root, overlaps)).unwrap_or_default();
        let mut bytes = self.text.as_bytes()[part.clone()].to_vec();
        for node in nodes.into_iter().filter(|&node| overlaps(node) && is_blanked(node)) {
            let start = node.start_byte().max(part.start) - part.start;
            let end = node.end_byte().min(part.end) - part.start;
            bytes[start..end].fill(b' ');
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

impl Call<'_> {
    /// The last word of the callee, such as `write`.
    pub fn name(&self) -> &str {
        let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '!';
        self.callee.rsplit(|c| !is_in_word(c)).next().unwrap_or_default()
    }

    /// Whether it is all the right side of an assignment or a declaration that stands by itself.
    pub fn is_stored(&self) -> bool {
        let follows_equals = self.node.prev_sibling().is_some_and(|before| before.kind() == "=");
        let after = self.node.parent().and_then(|assignment| assignment.next_sibling());
        follows_equals && after.is_some_and(|after| after.kind() == ";")
    }

    /// The first argument that is a string, without its quotes.
    pub fn first_string(&self) -> Option<&str> {
        self.arguments.iter().find(|it| it.starts_with(['"', '\'', '`'])).map(|it| unquoted(it))
    }
}

pub fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).collect()
}

/// The number, from 1, of the line on which it starts.
pub fn line(node: Node<'_>) -> usize {
    node.start_position().row + 1
}

/// The nodes around it, the nearest first.
pub fn ancestors(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(node.parent(), Node::parent)
}

/// The statements of a block or the items of a list, without brackets, commas and comments.
pub fn statements(block: Node<'_>) -> Vec<Node<'_>> {
    children(block).into_iter().filter(|node| node.is_named() && !node.is_extra()).collect()
}

/// The first of the calls that `wait` in the statements with which `body` ends, before any `return`.
pub(super) fn closing_wait(
    source: &Source,
    body: Node<'_>,
    waits: impl Fn(&Call<'_>) -> bool,
) -> Option<usize> {
    let mut statements = statements(body);
    statements.pop_if(|last| last.kind() == "return_statement");
    let simple = statements.into_iter().rev().take_while(|&it| source.text_of(it).ends_with(';'));
    let first = simple.map_while(|it| source.calls_in(it).into_iter().find(&waits)).last()?;
    Some(first.node.start_byte())
}

/// A literal without its quotes, or a prefix such as Python's `f`.
pub fn unquoted(literal: &str) -> &str {
    let Some(start) = literal.find(['"', '\'', '`']) else { return literal };
    let quoted = &literal[start..];
    let is_triple = quoted.len() >= 6 && quoted.starts_with(&quoted[..1].repeat(3));
    let quote = &quoted[..if is_triple { 3 } else { 1 }];
    let inner = &quoted[quote.len()..];
    inner.strip_suffix(quote).unwrap_or(inner)
}

fn is_macro_body(node: Node<'_>) -> bool {
    node.kind() == "preproc_arg" && node.parent().is_some_and(|it| it.kind() != "preproc_call")
}

/// Within a directive, the parser takes any `/*` for the start of a comment, even that of
/// `#define FILES "data/*"`. So it is shown the strings and the `//` comments there without it.
fn with_plain_macros(text: &str) -> Cow<'_, str> {
    let directive = pattern!(r"(?m)^[ \t]*#[ \t]*(?:define|pragma|error|warning)(?:\\\n|.)*");
    let not_code = pattern!(r#"/\*.*?(?:\*/|$)|//.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#);
    directive.replace_all(text, |directive: &Captures<'_>| {
        let plain = not_code.replace_all(&directive[0], |part: &Captures<'_>| {
            if part[0].starts_with("/*") { part[0].to_owned() } else { part[0].replace("/*", "/_") }
        });
        plain.into_owned()
    })
}

/// The parser leaves the body of a C macro as plain text, so it is split into tokens here.
pub fn macro_tokens(body: &str) -> Vec<&str> {
    let token = pattern!(
        r#"(?s)//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[0-9A-Za-z_]+|[^\s\\]"#
    );
    let tokens = token.find_iter(body).map(|token| token.as_str());
    tokens.filter(|token| !token.starts_with("//") && !token.starts_with("/*")).collect()
}

/// Whether `main(...)` is followed by a body. It goes by tokens, since a parser cannot follow old
/// C's `main() {`, and since a file with an error in it is still the student's program.
pub(super) fn defines_main(source: &Source) -> bool {
    let tokens: Vec<&str> = source.tokens().iter().map(|token| token.text).collect();
    (0..tokens.len()).filter(|&at| tokens[at..].starts_with(&["main", "("])).any(|at| {
        let mut after = tokens[at..].iter().skip_while(|&&token| token != ")").take(20);
        after.find(|token| [":", ";", "{"].contains(token)) == Some(&"{")
    })
}
