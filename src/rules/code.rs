//! A program's files, parsed, and what several rules need to know about them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::Breach;
use super::syntax::{Declared, children, line};
use crate::build::SourceFile;
use crate::error::{Cannot, Result};
use crate::text::{as_on_unix, line_around, pattern, shorten};

/// Deeper nesting than this is treated as something that the parser cannot follow.
const DEEPEST: usize = 500;
/// The parser reports progress every hundred steps. This bounds it by work, and not by time.
const MOST_PROGRESS_REPORTS: usize = 20_000;

pub struct Code {
    /// Never empty.
    pub files: Vec<File>,
}

pub struct File {
    pub name: String,
    pub misnamed: Option<(String, String)>,
    pub text: String,
    line_starts: Vec<usize>,
    /// `None` if the parser gave up.
    tree: Option<Tree>,
}

pub struct Function<'a> {
    pub file: &'a File,
    pub name: &'a str,
    pub node: Node<'a>,
    pub declared: Declared<'a>,
}

/// A word or a symbol of real code: not in a comment or a string.
pub struct Token<'a> {
    pub text: &'a str,
    pub line: usize,
    pub ends_macro: bool,
}

impl Code {
    pub fn parse(sources: &[SourceFile]) -> Result<Self> {
        let file = |source: &SourceFile| {
            Ok(File {
                misnamed: source.misnamed.clone(),
                ..File::parse(&source.name, &source.bytes)?
            })
        };
        Ok(Self { files: sources.iter().map(file).collect::<Result<_>>()? })
    }

    /// The first place that the parser could not follow.
    pub fn first_puzzle(&self) -> Option<Breach> {
        self.files.iter().find_map(|file| {
            let puzzle = file.nodes().into_iter().find(|node| node.is_error() || node.is_missing());
            let line = if file.tree.is_none() { 1 } else { line(puzzle?) };
            Some(Breach {
                doubtful: true,
                ..file.breach(line, "the rule checker cannot follow this")
            })
        })
    }

    pub fn functions(&self) -> Vec<Function<'_>> {
        self.files.iter().flat_map(File::functions).collect()
    }

    /// Each macro's name and the tokens that it stands for.
    pub fn macros(&self) -> BTreeMap<&str, Vec<&str>> {
        self.files.iter().flat_map(File::macros).map(|(name, _, body)| (name, body)).collect()
    }

    /// The names that `start` uses, directly or through other functions and macros.
    pub fn reached_from(&self, start: &str) -> BTreeSet<&str> {
        let (functions, macros) = (self.functions(), self.macros());
        let uses = |name: &str| {
            let bodies = functions.iter().filter(|function| function.name == name);
            let tokens = bodies.flat_map(|f| {
                f.node.child_by_field_name("body").map(|body| f.file.tokens_in(body))
            });
            let used = tokens.flatten().map(|token| token.text);
            used.chain(macros.get(name).into_iter().flatten().copied()).collect::<Vec<_>>()
        };
        let (mut reached, mut unseen) = (BTreeSet::new(), uses(start));
        while let Some(name) = unseen.pop() {
            if reached.insert(name) {
                unseen.extend(uses(name));
            }
        }
        reached
    }
}

impl File {
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self> {
        // A directive on the last line needs its newline.
        let text = as_on_unix(bytes).replace('\r', "\n") + "\n";
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_c::LANGUAGE.into()).cannot("load the parser for C")?;
        let mut reports = 0..MOST_PROGRESS_REPORTS;
        let mut within_bounds = |_: &ParseState| {
            reports.next().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()))
        };
        let options = ParseOptions::new().progress_callback(&mut within_bounds);
        let mut read = |at: usize, _| text.as_bytes().get(at..).unwrap_or_default();
        let tree = parser
            .parse_with_options(&mut read, None, Some(options))
            .filter(|tree| depth(tree) <= DEEPEST);
        let line_starts =
            [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Ok(Self { name: name.to_owned(), misnamed: None, text, line_starts, tree })
    }

    pub fn text_of(&self, node: Node<'_>) -> &str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    /// What comes before `node` on its first line.
    pub fn before_on_line(&self, node: Node<'_>) -> &str {
        let start = node.start_byte();
        self.text.get(start - node.start_position().column..start).unwrap_or_default()
    }

    /// Whether a declaration has this qualifier or storage class.
    pub fn is_marked(&self, declaration: Node<'_>, word: &str) -> bool {
        children(declaration).into_iter().any(|child| self.text_of(child) == word)
    }

    pub fn breach(&self, line: usize, problem: impl Into<String>) -> Breach {
        let start = self.line_starts.get(line - 1);
        let excerpt =
            start.map(|&start| shorten(self.text[line_around(&self.text, start)].trim(), 0, 100));
        Breach { excerpt, line, ..self.lack(problem) }
    }

    /// A breach by something that is not there, so that no line shows it.
    pub fn lack(&self, problem: impl Into<String>) -> Breach {
        Breach {
            file: self.name.clone(),
            line: 1,
            problem: problem.into(),
            excerpt: None,
            doubtful: false,
        }
    }

    pub fn root(&self) -> Option<Node<'_>> {
        self.tree.as_ref().map(Tree::root_node)
    }

    /// Every node, in order.
    pub fn nodes(&self) -> Vec<Node<'_>> {
        self.root().map(|root| self.walk(root, |_| true)).unwrap_or_default()
    }

    /// The nodes that lie outside every function and declaration.
    pub fn top_level(&self) -> Vec<Node<'_>> {
        let holds_items = |node: Node<'_>| {
            ["translation_unit", "preproc_if", "preproc_el"]
                .iter()
                .any(|kind| node.kind().starts_with(kind))
        };
        self.root().map(|root| self.walk(root, holds_items)).unwrap_or_default()
    }

    /// `start` and what lies below it, leaving out code under `#if 0`.
    fn walk<'a>(&self, start: Node<'a>, enters: impl Fn(Node<'_>) -> bool) -> Vec<Node<'a>> {
        let (mut nodes, mut unseen, mut cursor) = (Vec::new(), vec![start], start.walk());
        while let Some(node) = unseen.pop() {
            nodes.push(node);
            let is_false = |condition| self.text_of(condition) == "0";
            if node.child_count() == 0 {
                continue;
            } else if node.kind() == "preproc_if"
                && node.child_by_field_name("condition").is_some_and(is_false)
            {
                unseen.extend(node.child_by_field_name("alternative"));
            } else if enters(node) {
                let first = unseen.len();
                unseen.extend(node.children(&mut cursor));
                unseen[first..].reverse();
            }
        }
        nodes
    }

    pub fn functions(&self) -> Vec<Function<'_>> {
        let definitions =
            self.nodes().into_iter().filter(|node| node.kind() == "function_definition");
        let function = |node| {
            let declared = Declared::all_in(node).pop()?;
            Some(Function { file: self, name: self.text_of(declared.name), node, declared })
        };
        definitions.filter_map(function).collect()
    }

    /// Each macro's name, its line, and the tokens that it stands for.
    pub fn macros(&self) -> Vec<(&str, usize, Vec<&str>)> {
        let is_macro =
            |node: &Node<'_>| matches!(node.kind(), "preproc_def" | "preproc_function_def");
        let read = |node: Node<'_>| {
            let body = node.child_by_field_name("value").map(|value| split(self.text_of(value)));
            Some((
                self.text_of(node.child_by_field_name("name")?),
                line(node),
                body.unwrap_or_default(),
            ))
        };
        self.nodes().into_iter().filter(is_macro).filter_map(read).collect()
    }

    /// The tokens of `node`, with those in the bodies of macros.
    pub fn tokens_in(&self, node: Node<'_>) -> Vec<Token<'_>> {
        let is_text =
            |node: Node<'_>| matches!(node.kind(), "string_literal" | "char_literal" | "comment");
        let mut tokens = Vec::new();
        for leaf in self.walk(node, |node| !is_text(node)) {
            let token = |text| Token { text, line: line(leaf), ends_macro: false };
            if leaf.kind() == "preproc_arg"
                && leaf.parent().is_some_and(|p| p.kind() != "preproc_call")
            {
                let mut body = split(self.text_of(leaf));
                let last = body.pop().map(|text| Token { ends_macro: true, ..token(text) });
                tokens.extend(body.into_iter().map(token).chain(last));
            } else if leaf.child_count() == 0 && !is_text(leaf) {
                tokens.push(token(self.text_of(leaf)));
            }
        }
        tokens
    }
}

/// The parser leaves a macro's body as plain text, so it is split into tokens here.
fn split(body: &str) -> Vec<&str> {
    let token_pattern = pattern!(
        r#"(?s)//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[0-9A-Za-z_]+|[^\s\\]"#
    );
    let tokens = token_pattern.find_iter(body).map(|token| token.as_str());
    tokens.filter(|token| !token.starts_with("//") && !token.starts_with("/*")).collect()
}

fn depth(tree: &Tree) -> usize {
    let (mut deepest, mut unseen) = (0, vec![(tree.root_node(), 0)]);
    while let Some((node, depth)) = unseen.pop() {
        deepest = deepest.max(depth);
        unseen.extend(children(node).into_iter().map(|child| (child, depth + 1)));
    }
    deepest
}
