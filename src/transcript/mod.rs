//! The dialogue: as expected ([`Transcript`]), as it happened ([`Recording`]), and as a file.
//!
//! docs/transcripts.md gives the file's grammar.

mod escape;
mod exception;
mod parse;
mod template;
#[cfg(test)]
mod tests;
mod transcribe;
mod write;

pub use parse::{Body, parse};
pub use template::{Line, Piece, Placeholder, Template};
pub use transcribe::transcribe;
pub use write::Printed;

use std::sync::Arc;

use crate::files::Files;
use crate::sys::Outcome;

/// Something typed.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Input {
    Line(Vec<u8>),
    /// Text with no newline after it.
    Unfinished(Vec<u8>),
    End,
}

/// Something typed, and all that was printed before the next thing was.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Exchange<Text> {
    /// `None` in a dialogue's first exchange, and only there.
    pub typed: Option<Input>,
    pub stdout: Text,
    pub stderr: Text,
}

impl<Text: Default> Exchange<Text> {
    pub fn after(input: Input) -> Self {
        Self { typed: Some(input), ..Self::default() }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// The program ends by itself, with this status if one is named.
    Exit(Option<u8>),
    /// The case has seen all that it tests. Later output and the ending are ignored.
    Stop,
}

/// What a run starts with.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Start {
    pub arguments: Vec<String>,
    /// Files that are put in the working folder, by their paths in it.
    pub given: Files,
    /// All of the input, if it comes through a pipe. Nothing is typed then.
    pub piped: Option<Arc<Vec<u8>>>,
}

/// One case: what to type and what to expect.
#[derive(Debug, Clone, PartialEq)]
pub struct Transcript {
    pub description: String,
    pub start: Arc<Start>,
    /// Never empty.
    pub exchanges: Vec<Exchange<Template>>,
    /// Files that the program must have written, by their paths in its working folder.
    pub files: Vec<(String, Template)>,
    pub ending: Ending,
    /// Each comment, with the index of the exchange that it stands before.
    pub comments: Vec<(usize, String)>,
}

impl Transcript {
    /// A case that types these, and expects nothing.
    pub fn typing(start: &Arc<Start>, inputs: impl IntoIterator<Item = Input>) -> Self {
        let exchanges =
            [Exchange::default()].into_iter().chain(inputs.into_iter().map(Exchange::after));
        Self { start: Arc::clone(start), ..Self::new(exchanges.collect(), Ending::Stop) }
    }

    /// Whether the two start alike and type the same.
    pub fn has_input_of(&self, other: &Self) -> bool {
        self.start == other.start && self.inputs().eq(other.inputs())
    }

    /// A case with these exchanges, and nothing else.
    pub fn new(exchanges: Vec<Exchange<Template>>, ending: Ending) -> Self {
        let (description, start, files, comments) = Default::default();
        Self { description, start, exchanges, files, ending, comments }
    }

    pub fn inputs(&self) -> impl Iterator<Item = &Input> {
        self.exchanges.iter().filter_map(|exchange| exchange.typed.as_ref())
    }
}

/// One run, as it happened.
#[derive(Debug, Clone, PartialEq)]
pub struct Recording {
    pub start: Arc<Start>,
    /// What a pinned `rand()` started from.
    pub seed: u32,
    /// Never empty.
    pub exchanges: Vec<Exchange<Vec<u8>>>,
    /// Those of the files that the case asks for which the program wrote.
    pub files: Files,
    pub outcome: Outcome,
}

impl Recording {
    pub fn inputs(&self) -> impl Iterator<Item = &Input> {
        self.exchanges.iter().filter_map(|exchange| exchange.typed.as_ref())
    }

    /// Whether the two runs were given the same in every way.
    pub fn is_like(&self, other: &Self) -> bool {
        self.seed == other.seed && self.start == other.start && self.inputs().eq(other.inputs())
    }

    /// All of its stdout.
    pub fn printed(&self) -> Vec<u8> {
        self.exchanges.iter().map(|exchange| &exchange.stdout[..]).collect::<Vec<_>>().concat()
    }

    pub fn file(&self, name: &str) -> Option<&[u8]> {
        self.files.iter().find(|(path, _)| path == name).map(|(_, bytes)| &bytes[..])
    }
}
