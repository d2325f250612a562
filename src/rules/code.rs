//! A program's parsed files, and what several rules need to know about them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tree_sitter::Node;

use super::syntax::{Declared, line};
use crate::language::{
    C, ParseCache, Parsed, Source, Token, children, is_c_unit, is_header, macro_tokens,
};
use crate::results::Breach;
use crate::submission::SourceFile;
use crate::text::shorten;

/// The checks recurse, so they treat deeper nesting as something that they cannot follow.
const DEEPEST: usize = 500;

pub struct Code {
    /// Never empty.
    pub files: Vec<File>,
}

pub struct File {
    pub name: String,
    /// Its own name and the one that it should have had, if they differ.
    pub misnamed: Option<(String, String)>,
    parsed: Arc<Parsed>,
    is_too_deep: bool,
}

pub struct Function<'a> {
    pub file: &'a File,
    pub name: &'a str,
    pub node: Node<'a>,
    pub declared: Declared<'a>,
}

pub struct Macro<'a> {
    pub name: &'a str,
    pub line: usize,
    /// The tokens that it stands for.
    pub body: Vec<&'a str>,
}

impl Code {
    /// A Makefile beside C files is not held to their rules.
    pub fn new(files: &[SourceFile], cache: &ParseCache) -> Self {
        let has_c = files.iter().any(is_c_file);
        let checked = files.iter().filter(|file| !has_c || is_c_file(file));
        Self { files: checked.map(|file| File::new(file, cache)).collect() }
    }

    /// The first place that the parser could not follow.
    pub fn first_parse_error(&self) -> Option<Breach> {
        self.files.iter().find_map(|file| {
            let line = match file.root() {
                None => 1,
                Some(_) => line(
                    file.nodes().into_iter().find(|node| node.is_error() || node.is_missing())?,
                ),
            };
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
        self.files.iter().flat_map(File::macros).map(|it| (it.name, it.body)).collect()
    }

    /// The names that `start` uses, directly or through other functions and macros.
    pub fn reached_from(&self, start: &str) -> BTreeSet<&str> {
        let mut uses = self.macros();
        for Function { file, name, node, .. } in self.functions() {
            let tokens = node.child_by_field_name("body").map(|body| file.tokens_in(body));
            uses.entry(name).or_default().extend(tokens.iter().flatten().map(|token| token.text));
        }
        let mut reached = BTreeSet::new();
        let mut unseen = uses.get(start).cloned().unwrap_or_default();
        while let Some(name) = unseen.pop() {
            if reached.insert(name) {
                unseen.extend(uses.get(name).into_iter().flatten());
            }
        }
        reached
    }
}

fn is_c_file(file: &SourceFile) -> bool {
    is_c_unit(&file.name) || is_header(&file.name)
}

impl File {
    /// The checks know only C, and stored manifests' marks rest on any file being read as C. For a
    /// file that is C, this finds the parse that it has already.
    fn new(file: &SourceFile, cache: &ParseCache) -> Self {
        let parsed = cache.parse(&C, &file.bytes);
        Self {
            name: file.name.clone(),
            misnamed: file.misses_name().map(|wanted| (file.own_name(), wanted.to_owned())),
            is_too_deep: parsed.source.root().is_some_and(is_too_deep),
            parsed,
        }
    }

    pub fn source(&self) -> &Source {
        &self.parsed.source
    }

    /// `None` if the checks cannot follow any of it.
    pub fn root(&self) -> Option<Node<'_>> {
        self.source().root().filter(|_| !self.is_too_deep)
    }

    /// Every node, in order.
    pub fn nodes(&self) -> Vec<Node<'_>> {
        if self.is_too_deep { Vec::new() } else { self.source().nodes() }
    }

    pub fn text_of(&self, node: Node<'_>) -> &str {
        self.source().text_of(node)
    }

    pub fn tokens_in(&self, node: Node<'_>) -> Vec<Token<'_>> {
        self.source().tokens_in(node)
    }

    /// What comes before `node` on its first line.
    pub fn before_on_line(&self, node: Node<'_>) -> &str {
        let start = node.start_byte();
        self.source().text.get(start - node.start_position().column..start).unwrap_or_default()
    }

    /// Whether a declaration has this qualifier or storage class.
    pub fn is_marked(&self, declaration: Node<'_>, word: &str) -> bool {
        children(declaration).into_iter().any(|child| self.text_of(child) == word)
    }

    pub fn breach(&self, line: usize, problem: impl Into<String>) -> Breach {
        let source = self.source();
        let excerpt =
            source.line_range(line).map(|range| shorten(source.text[range].trim(), 0, 100));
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

    /// The nodes that lie outside every function and declaration.
    pub fn top_level(&self) -> Vec<Node<'_>> {
        self.root().map(|root| self.source().walk(root, holds_declarations)).unwrap_or_default()
    }

    pub fn functions(&self) -> Vec<Function<'_>> {
        let definitions =
            self.nodes().into_iter().filter(|node| node.kind() == "function_definition");
        definitions.filter_map(|node| self.function(node)).collect()
    }

    fn function<'a>(&'a self, node: Node<'a>) -> Option<Function<'a>> {
        let declared = Declared::all_in(node).pop()?;
        Some(Function { file: self, name: self.text_of(declared.name), node, declared })
    }

    pub fn macros(&self) -> Vec<Macro<'_>> {
        let mut definitions = self.nodes();
        definitions.retain(|node| matches!(node.kind(), "preproc_def" | "preproc_function_def"));
        definitions.into_iter().filter_map(|node| self.macro_at(node)).collect()
    }

    fn macro_at(&self, node: Node<'_>) -> Option<Macro<'_>> {
        let body = self.source().field(node, "value").map(macro_tokens).unwrap_or_default();
        Some(Macro { name: self.source().field(node, "name")?, line: line(node), body })
    }
}

fn holds_declarations(node: Node<'_>) -> bool {
    ["translation_unit", "preproc_if", "preproc_el"]
        .iter()
        .any(|kind| node.kind().starts_with(kind))
}

fn is_too_deep(root: Node<'_>) -> bool {
    let mut unseen = vec![(root, 0)];
    while let Some((node, depth)) = unseen.pop() {
        if depth > DEEPEST {
            return true;
        }
        // A node with fewer below it than there is room for cannot reach the limit.
        if depth + node.descendant_count() > DEEPEST {
            unseen.extend(children(node).into_iter().map(|child| (child, depth + 1)));
        }
    }
    false
}
