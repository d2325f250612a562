//! A transcript as a tester: it types its lines in order, whatever the program says.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Expectation, Player, Tester};
use crate::dialogue::{Exchange, Input, Recording, Start, Transcript};
use crate::error::Result;

pub struct Scripted<'a>(Cow<'a, Transcript>);

impl<'a> From<&'a Transcript> for Scripted<'a> {
    fn from(transcript: &'a Transcript) -> Self {
        Self(Cow::Borrowed(transcript))
    }
}

impl From<Transcript> for Scripted<'_> {
    fn from(transcript: Transcript) -> Self {
        Self(Cow::Owned(transcript))
    }
}

impl Scripted<'_> {
    /// Types what was typed in `run`, and expects nothing.
    pub fn repeating(run: &Recording) -> Self {
        Transcript::typing(&run.start, run.inputs().cloned()).into()
    }
}

impl Player for Scripted<'_> {
    fn start(&self) -> Arc<Start> {
        Arc::clone(&self.0.start)
    }

    fn reply(&self, so_far: &[Exchange<Vec<u8>>]) -> Result<Option<Input>> {
        Ok(self.0.exchanges.get(so_far.len()).and_then(|next| next.typed.clone()))
    }

    fn output_size(&self) -> usize {
        self.0
            .exchanges
            .iter()
            .map(|exchange| exchange.stdout.size() + exchange.stderr.size())
            .sum()
    }

    fn files(&self) -> Option<Vec<(&str, usize)>> {
        Some(self.0.file_sizes())
    }
}

impl Tester for Scripted<'_> {
    fn expect(&self, _: &Recording) -> Result<Expectation<'_>> {
        Ok(Expectation::from(&*self.0))
    }
}
