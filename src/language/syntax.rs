//! What source rules ask of a parse, in terms that every language shares.

use std::ops::RangeInclusive;

use serde::Deserialize;
use tree_sitter::Node;

use super::source::{Source, line};

pub trait Syntax: Sync {
    /// Methods and constructors too.
    fn functions<'a>(&self, source: &'a Source) -> Vec<Function<'a>>;

    /// All that is called, or is handed on to be called.
    fn callees(&self, source: &Source) -> Vec<Callee>;

    /// The lines that use it, or `None` if the language has no such thing. It is never asked about
    /// recursion, which [`Self::callees`] show, or about loops of any kind.
    fn lines_with(&self, construct: Construct, source: &Source) -> Option<Vec<usize>>;

    /// What a sentence calls it.
    fn name_of(&self, construct: Construct) -> String {
        construct.usual_name()
    }

    fn globals<'a>(&self, source: &'a Source) -> Vec<Variable<'a>>;

    /// The functions and variables whose names the student chose.
    fn chosen_names<'a>(&self, source: &'a Source) -> Vec<Variable<'a>>;

    /// Each header or import, with its line. A package is there as well as what is taken from it.
    fn headers(&self, source: &Source) -> Vec<(usize, String)>;

    /// How a sentence speaks of bringing one in.
    fn bringing_in(&self) -> &'static str {
        "importing"
    }

    fn macros<'a>(&self, _source: &'a Source) -> Vec<Constant<'a>> {
        Vec::new()
    }

    /// Named values other than macros.
    fn constants<'a>(&self, _source: &'a Source) -> Vec<Constant<'a>> {
        Vec::new()
    }

    /// How a student would define such a constant.
    fn definition(&self, name: &str, value: &str) -> String;

    /// The kinds of node whose statements should line up.
    fn blocks(&self) -> &'static [&'static str];

    /// Whether a file's heading comment may come after this, as after an `#include`.
    fn is_preamble(&self, source: &Source, node: Node<'_>) -> bool;

    /// Whether a comment on this is a comment on the whole file, as on a Java class.
    fn stands_for_file(&self, _node: Node<'_>) -> bool {
        false
    }

    /// Whether this statement is a string that serves as a comment.
    fn is_docstring(&self, _node: Node<'_>) -> bool {
        false
    }

    /// The functions that are declared apart from their definitions, each with its declaration.
    fn prototypes<'a>(&self, _source: &'a Source) -> Vec<(&'a str, Node<'a>)> {
        Vec::new()
    }

    /// What is run outside any function: a script's statements, or the first values of globals.
    fn top_level_code<'a>(&self, _source: &'a Source) -> Vec<Node<'a>> {
        Vec::new()
    }

    /// Whether a value whose type the source does not show may well have this one.
    fn is_built_in_type(&self, _name: &str) -> bool {
        false
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Construct {
    Goto,
    Break,
    Continue,
    Switch,
    For,
    While,
    Do,
    Loop,
    Struct,
    Class,
    Static,
    Ternary,
    Array,
    Comprehension,
    Lambda,
    Try,
    Recursion,
}

impl Construct {
    /// Its name in a manifest, which for most is also its keyword.
    fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub(super) fn usual_name(self) -> String {
        match self {
            Self::Ternary => "the `?:` operator".to_owned(),
            Self::Array => "an array".to_owned(),
            Self::Recursion => self.word(),
            Self::Loop | Self::Class | Self::Comprehension | Self::Lambda => {
                format!("a {}", self.word())
            }
            _ => format!("`{}`", self.word()),
        }
    }

    /// The lines that have its keyword.
    pub(super) fn by_keyword(self, source: &Source) -> Vec<usize> {
        lines_with_token(source, &self.word())
    }
}

pub struct Function<'a> {
    pub name: &'a str,
    /// The class that it is a method of.
    pub owner: Option<&'a str>,
    /// Its body is the field `body` of this.
    pub node: Node<'a>,
    /// With any decorators or template heading.
    pub whole: Node<'a>,
    /// As a caller counts them, so without Python's `self`.
    pub parameters: usize,
    /// How many arguments a call may give it.
    pub accepts: RangeInclusive<usize>,
    pub returns_value: bool,
    /// Whether it runs without being named, as an operator or `toString` does.
    pub is_implicit: bool,
}

impl Function<'_> {
    /// The line that has its name.
    pub fn line(&self) -> usize {
        line(self.node.child_by_field_name("name").unwrap_or(self.node))
    }

    pub fn lines(&self) -> std::ops::RangeInclusive<usize> {
        line(self.whole)..=self.node.end_position().row + 1
    }

    pub fn has_line(&self, number: usize) -> bool {
        self.lines().contains(&number)
    }
}

pub struct Callee {
    pub name: String,
    pub receiver: Receiver,
    /// `None` if the source does not show how many.
    pub arguments: Option<usize>,
    /// Its offset in the file.
    pub at: usize,
}

/// What comes before the name in a call.
pub enum Receiver {
    /// Nothing. The name may come from any of these classes, modules or namespaces.
    Implied(Vec<String>),
    /// A module, a class, or an object of that class.
    Named(String),
    /// An object whose class the source does not show.
    Unknown,
}

pub struct Variable<'a> {
    pub name: &'a str,
    pub line: usize,
    pub is_constant: bool,
}

impl<'a> Variable<'a> {
    pub(super) fn new(source: &'a Source, name: Node<'_>, is_constant: bool) -> Self {
        Self { name: source.text_of(name), line: line(name), is_constant }
    }
}

pub struct Constant<'a> {
    pub name: &'a str,
    pub line: usize,
    /// The tokens that it stands for.
    pub body: Vec<&'a str>,
}

impl<'a> Constant<'a> {
    pub(super) fn new(source: &'a Source, name: Node<'_>, value: Node<'_>) -> Self {
        Self { name: source.text_of(name), line: line(name), body: vec![source.text_of(value)] }
    }
}

pub(super) fn lines_with_token(source: &Source, text: &str) -> Vec<usize> {
    source.tokens().iter().filter(|token| token.text == text).map(|token| token.line).collect()
}

pub(super) fn lines_with_kind(source: &Source, kinds: &[&str]) -> Vec<usize> {
    source.nodes_of_kind(kinds).into_iter().map(line).collect()
}
