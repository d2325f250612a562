//! What a transcript and a recording are both made of.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::files::Files;

/// Something typed.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Input {
    Line(Vec<u8>),
    /// Text with no newline after it.
    Unfinished(Vec<u8>),
    End,
}

/// Something typed, and all that was printed before the next thing was.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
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

/// What a run starts with.
#[derive(Debug, Clone, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct Start {
    pub arguments: Vec<String>,
    /// Files that are put in the working folder, by their paths in it.
    pub given: Files,
    /// All of the input, if it comes through a pipe. Nothing is typed then.
    pub piped: Option<Arc<Vec<u8>>>,
}
