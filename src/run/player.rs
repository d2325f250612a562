//! Who sits at the keyboard.

use std::borrow::Cow;
use std::sync::Arc;

use crate::dialogue::{Exchange, Input, Recording, Start, Transcript};
use crate::error::Result;
use crate::judge::{Ruling, Share};

/// Says what to type.
pub trait Player {
    fn start(&self) -> Arc<Start> {
        Arc::default()
    }

    /// What to type now that the program asks, or `None` if there is nothing more. The same
    /// dialogue may be put more than once.
    fn reply(&self, so_far: &[Exchange<Vec<u8>>]) -> Result<Option<Input>>;

    /// How many bytes a right program may be expected to print.
    fn output_size(&self) -> usize {
        0
    }

    /// The files to collect from the working folder, each with the size that is expected. `None`
    /// asks for every file that the program makes or changes.
    fn files(&self) -> Option<Vec<(&str, usize)>> {
        Some(Vec::new())
    }
}

/// A player who also knows what a right program would have printed.
pub trait Tester: Player {
    fn expect(&self, run: &Recording) -> Result<Expectation<'_>>;
}

pub struct Expectation<'a> {
    /// That of a right program which made the same choices as the run did.
    pub transcript: Cow<'a, Transcript>,
    /// Why the run fails, whatever its output is.
    pub ruling: Option<Ruling>,
    /// What would help a reader to make sense of the transcript, should the run fail.
    pub remark: Option<String>,
    /// If it would then fail by a bug that spoils many cases: the most of the total that those lose together.
    pub ceiling: Option<Share>,
}

impl<'a> From<&'a Transcript> for Expectation<'a> {
    fn from(transcript: &'a Transcript) -> Self {
        Self { transcript: Cow::Borrowed(transcript), ruling: None, remark: None, ceiling: None }
    }
}
