//! The dialogue that a case expects.

use std::sync::Arc;

use super::{Exchange, Input, Start, Step, Template};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// The program ends by itself, with this status if one is named.
    Exit(Option<u8>),
    /// The case has seen all that it tests. Later output and the ending are ignored.
    Stop,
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
    /// Only a case of check50's has these, each with the index of the exchange that it is in.
    pub steps: Vec<(usize, Step)>,
    pub ending: Ending,
    /// Each comment, with the index of the exchange that it stands before.
    pub comments: Vec<(usize, String)>,
}

impl Transcript {
    /// Each file that must be written, with the size that is expected.
    pub fn file_sizes(&self) -> Vec<(&str, usize)> {
        self.files.iter().map(|(name, content)| (name.as_str(), content.size())).collect()
    }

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
        let (description, start, files, steps, comments) = Default::default();
        Self { description, start, exchanges, files, steps, ending, comments }
    }

    pub fn inputs(&self) -> impl Iterator<Item = &Input> {
        self.exchanges.iter().filter_map(|exchange| exchange.typed.as_ref())
    }
}
