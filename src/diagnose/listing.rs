//! A program's parsed files, as diagnosis looks into them.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::assignment::Suite;
use crate::judge::Literal;
use crate::language::{Parsed, messages, pieces};
use crate::results::{Called, Spot};
use crate::submission::{SourceFile, Sources};
use crate::text::shorten;

/// It is empty for a binary or a command.
#[derive(Default)]
pub struct Listing {
    pub(super) files: Vec<ListedFile>,
    pub(super) first: Option<SourceFile>,
    /// The course's file of tests.
    pub(super) suite: Option<ListedFile>,
}

pub(super) struct ListedFile {
    /// What the compiler calls it.
    name: String,
    shown_name: String,
    pub parsed: Arc<Parsed>,
    printed_pieces: OnceLock<Vec<(usize, String)>>,
    calls: OnceLock<Calls>,
}

/// The lines of each function, and the line and the name of each call.
type Calls = (Vec<RangeInclusive<usize>>, Vec<(usize, String)>);

impl Listing {
    pub fn new(sources: Option<&Sources>) -> Self {
        let all = sources.map_or(&[][..], |sources| &sources.files);
        let files = all.iter().filter_map(|file| {
            Some(ListedFile {
                name: file.name.clone(),
                shown_name: file.shown_name(),
                parsed: file.parsed.clone().filter(|parsed| parsed.is_text())?,
                printed_pieces: OnceLock::new(),
                calls: OnceLock::new(),
            })
        });
        Self { files: files.collect(), first: all.first().cloned(), suite: None }
    }

    pub fn with_suite(self, suite: Option<&Suite>) -> Self {
        let suite = suite.map(|suite| ListedFile {
            name: suite.file.name.clone(),
            shown_name: suite.file.path.clone(),
            parsed: Arc::clone(&suite.parsed),
            printed_pieces: OnceLock::new(),
            calls: OnceLock::new(),
        });
        Self { suite, ..self }
    }

    /// The text in its strings.
    pub fn literals(&self) -> Vec<Literal> {
        self.files.iter().flat_map(|file| messages(&file.parsed)).collect()
    }

    /// Where the first file starts to read input as it is loaded.
    pub fn unguarded_input(&self) -> Option<Spot> {
        let file = self.files.first()?;
        Some(file.spot_of_line(file.parsed.language.unguarded_input(&file.parsed.source)?))
    }

    pub(super) fn functions(&self) -> Vec<Called> {
        let mut all = Vec::new();
        for file in &self.files {
            let functions =
                file.parsed.language.syntax().map(|it| it.functions(&file.parsed.source));
            for function in functions.into_iter().flatten() {
                let name =
                    function.owner.filter(|_| function.name == "__init__").unwrap_or(function.name);
                all.push(Called {
                    name: name.to_owned(),
                    spot: file.spot_of_line(function.line()),
                });
            }
        }
        all
    }

    /// `path` may be that of the file in a build folder.
    pub(super) fn file(&self, path: &str) -> Option<&ListedFile> {
        self.files.iter().find(|file| Path::new(path).ends_with(file.name.trim_start_matches("./")))
    }

    /// A student's copy of the suite is not the one that was run.
    pub(super) fn file_in_trace(&self, path: &str) -> Option<&ListedFile> {
        let own = self.file(path).or_else(|| self.files.iter().find(|file| file.is_named_by(path)));
        own.filter(|_| !self.suite.as_ref().is_some_and(|suite| suite.is_named_by(path)))
    }

    /// The line that holds this offset of the file with this name.
    pub fn spot_in(&self, name: &str, at: usize) -> Option<Spot> {
        Some(self.file(name)?.spot(at))
    }

    pub fn spot_of_line(&self, name: &str, line: usize) -> Option<Spot> {
        Some(self.file(name)?.spot_of_line(line))
    }
}

impl ListedFile {
    /// Java's traces name a file without its folders.
    pub fn is_named_by(&self, path: &str) -> bool {
        Path::new(&self.name).ends_with(path) || Path::new(path).ends_with(&self.name)
    }

    /// The line that holds this offset.
    pub fn spot(&self, at: usize) -> Spot {
        self.spot_of_line(self.parsed.source.line_number(at))
    }

    pub fn spot_of_line(&self, line: usize) -> Spot {
        let source = &self.parsed.source;
        let text = source.line_range(line).map_or("", |range| &source.text[range]);
        Spot {
            file: self.shown_name.clone(),
            line,
            text: shorten(text.trim(), 0, 100).replace('\t', " "),
        }
    }

    /// What the function around this line has called by then, the latest first.
    pub fn called_before(&self, line: usize) -> impl Iterator<Item = &str> {
        let (functions, calls) = self.calls.get_or_init(|| {
            let Parsed { source, language, .. } = &*self.parsed;
            let Some(syntax) = language.syntax() else { return Calls::default() };
            let functions = syntax.functions(source).into_iter().map(|function| function.lines());
            let calls = syntax
                .callees(source)
                .into_iter()
                .map(|callee| (source.line_number(callee.at), callee.name.to_string()));
            (functions.collect(), calls.collect())
        });
        let first = functions
            .iter()
            .find(|lines| lines.contains(&line))
            .map_or(line, |lines| *lines.start());
        calls
            .iter()
            .rev()
            .filter(move |(at, _)| (first..=line).contains(at))
            .map(|(_, name)| name.as_str())
    }

    /// The line with this number, without its comments.
    pub fn code_on_line(&self, line: usize) -> Option<String> {
        let source = &self.parsed.source;
        Some(source.blanked(source.line_range(line)?, |node| source.is_comment(node)))
    }

    /// The stretches of its strings that are printed as they stand and hold a word, each with its
    /// string's offset.
    pub fn printed_pieces(&self) -> &[(usize, String)] {
        self.printed_pieces.get_or_init(|| {
            let mut all = Vec::new();
            for (at, string) in self.parsed.source.strings() {
                all.extend(pieces(string).into_iter().map(|piece| (at, piece)));
            }
            all.retain(|(_, piece)| piece.chars().filter(|c| c.is_alphanumeric()).count() >= 3);
            all
        })
    }
}
