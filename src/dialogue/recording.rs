//! The dialogue that took place.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Exchange, Input, Outcome, Refusal, Reply, Start, TestRun};
use crate::files::Files;
use crate::text::decode;

/// One run, as it happened.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    pub start: Arc<Start>,
    /// What a pinned `rand()` started from.
    pub seed: u32,
    /// Never empty.
    pub exchanges: Vec<Exchange<Vec<u8>>>,
    /// Those of the files that the case asks for which the program wrote.
    pub files: Files,
    pub outcome: Outcome,
    pub exception: Option<Exception>,
    /// Only a run that was watched for them has any.
    pub refusals: Vec<Refusal>,
    /// Only the run of a unit test has this.
    pub test: Option<TestRun>,
    /// Whether it failed, and its program is right once its unset variables are zero.
    pub rests_on_unset: bool,
}

/// An error that nothing caught, which is how a program crashes in Python, Java, Node or Rust.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Exception {
    /// Such as `ZeroDivisionError`.
    pub name: String,
    /// The whole of the line that names it.
    pub line: String,
}

impl Recording {
    /// Whether its typed lines were calls.
    pub fn has_replies(&self) -> bool {
        self.exchanges.iter().any(|exchange| Reply::ending(&decode(&exchange.stdout)).is_some())
    }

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

    /// All of its stdout, and then all of its stderr.
    pub fn said(&self) -> String {
        let stderr = self.exchanges.iter().flat_map(|exchange| &exchange.stderr);
        decode(&self.printed().iter().chain(stderr).copied().collect::<Vec<_>>()).into_owned()
    }

    /// Whether it was stopped for what it wrote to stderr, and not to stdout.
    pub fn floods_stderr(&self) -> bool {
        let stderr: usize = self.exchanges.iter().map(|exchange| exchange.stderr.len()).sum();
        matches!(self.outcome, Outcome::TooMuchOutput(_)) && stderr > 2 * self.printed().len()
    }

    pub fn file(&self, name: &str) -> Option<&[u8]> {
        self.files.iter().find(|(path, _)| path == name).map(|(_, bytes)| &bytes[..])
    }
}
