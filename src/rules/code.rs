//! A program's parsed files, and what several rules need to know about them.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::Arc;

use tree_sitter::Node;

use crate::language::{self, Language, Parsed, Source, Syntax, Token, line};
use crate::results::Breach;
use crate::submission::{SourceFile, Sources};
use crate::text::shorten;

/// The checks recurse, so they treat deeper nesting as something that they cannot follow.
const DEEPEST: usize = 500;

pub struct Code {
    /// Empty if none is in a language that we know.
    pub files: Vec<File>,
    /// Each misnamed file's own name, and the one that it should have had.
    pub misnamed: Vec<(String, String)>,
    /// Whether the course calls its functions, so that its own `main` need not.
    pub is_library: bool,
}

pub struct File {
    pub name: String,
    pub parsed: Arc<Parsed>,
    is_too_deep: bool,
}

/// A function, with the file that defines it.
pub struct Function<'a> {
    pub file: &'a File,
    parsed: language::Function<'a>,
}

impl<'a> Deref for Function<'a> {
    type Target = language::Function<'a>;

    fn deref(&self) -> &Self::Target {
        &self.parsed
    }
}

impl Function<'_> {
    pub fn breach(&self, problem: impl Into<String>) -> Breach {
        self.file.breach(self.line(), problem)
    }
}

impl Code {
    /// A Makefile or a script beside linked files is not held to their rules.
    pub fn new(sources: &Sources, is_library: bool) -> Self {
        let mut used = sources.in_use(is_library);
        if used.iter().any(|file| is_linked(file)) {
            used.retain(|file| is_linked(file));
        }
        let misnamed =
            used.iter().filter_map(|it| Some((it.own_name(), it.misses_name()?.to_owned())));
        let mut files: Vec<_> = used.iter().filter_map(|file| File::new(file)).collect();
        if let Some(first) = files.first().map(File::language).filter(|it| it.linking().is_none()) {
            files.retain(|file| file.language().key() == first.key());
        }
        Self { files, misnamed: misnamed.collect(), is_library }
    }

    pub fn language(&self) -> Option<&'static dyn Language> {
        self.files.first().map(File::language)
    }

    /// The files that the checks can follow, each with its language's syntax.
    pub fn readable(&self) -> impl Iterator<Item = (&File, &'static dyn Syntax)> {
        self.files.iter().filter_map(|file| Some((file, file.syntax()?)))
    }

    /// The first place that the parser could not follow.
    pub fn first_parse_error(&self) -> Option<Breach> {
        self.files.iter().find_map(|file| {
            let line = match file.root() {
                None => 1,
                Some(_) => line(
                    file.source()
                        .nodes()
                        .into_iter()
                        .find(|node| node.is_error() || node.is_missing())?,
                ),
            };
            Some(Breach {
                doubtful: true,
                ..file.breach(line, "the rule checker cannot follow this")
            })
        })
    }

    pub fn functions(&self) -> Vec<Function<'_>> {
        let mut functions = Vec::new();
        for (file, syntax) in self.readable() {
            let parsed = syntax.functions(file.source()).into_iter();
            functions.extend(parsed.map(|parsed| Function { file, parsed }));
        }
        functions
    }

    /// Each macro's name and the tokens that it stands for.
    pub fn macros(&self) -> BTreeMap<&str, Vec<&str>> {
        let all = self.readable().flat_map(|(file, syntax)| syntax.macros(file.source()));
        all.map(|it| (it.name, it.body)).collect()
    }
}

fn is_linked(file: &SourceFile) -> bool {
    language::is_unit(&file.name) || language::is_header(&file.name)
}

impl File {
    fn new(file: &SourceFile) -> Option<Self> {
        let parsed = file.parsed.clone()?;
        let is_too_deep = parsed.source.is_deeper_than(DEEPEST);
        Some(Self { name: file.name.clone(), parsed, is_too_deep })
    }

    pub fn language(&self) -> &'static dyn Language {
        self.parsed.language
    }

    /// `None` if the checks cannot follow any of it.
    pub fn syntax(&self) -> Option<&'static dyn Syntax> {
        self.root().and(self.language().syntax())
    }

    pub fn source(&self) -> &Source {
        &self.parsed.source
    }

    pub fn root(&self) -> Option<Node<'_>> {
        self.source().root().filter(|_| !self.is_too_deep)
    }

    pub fn text_of(&self, node: Node<'_>) -> &str {
        self.source().text_of(node)
    }

    pub fn is_comment(&self, node: Node<'_>) -> bool {
        self.parsed.is_comment(node)
    }

    pub fn tokens_in(&self, node: Node<'_>) -> Vec<Token<'_>> {
        self.source().tokens_in(node)
    }

    /// What comes before `node` on its first line.
    pub fn before_on_line(&self, node: Node<'_>) -> &str {
        let start = node.start_byte();
        self.source().text.get(start - node.start_position().column..start).unwrap_or_default()
    }

    pub fn breach(&self, line: usize, problem: impl Into<String>) -> Breach {
        let source = self.source();
        let excerpt =
            source.line_range(line).map(|range| shorten(source.text[range].trim(), 0, 100));
        Breach { excerpt, line, ..self.lack(problem) }
    }

    /// One for each different line.
    pub fn breaches(&self, mut lines: Vec<usize>, problem: &str) -> Vec<Breach> {
        lines.sort_unstable();
        lines.dedup();
        lines.into_iter().map(|line| self.breach(line, problem)).collect()
    }

    /// A breach by something that is not there, so that no line shows it.
    pub fn lack(&self, problem: impl Into<String>) -> Breach {
        Breach::of_file(self.name.clone(), problem.into())
    }
}
