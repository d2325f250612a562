//! A stored transcript as a player: it types its lines in order, whatever the program says.

use std::sync::Arc;

use super::Player;
use crate::dialogue::{Exchange, Input, Recording, Start, Transcript};
use crate::error::Result;

impl Player for Transcript {
    fn start(&self) -> Arc<Start> {
        Arc::clone(&self.start)
    }

    fn reply(&self, so_far: &[Exchange<Vec<u8>>]) -> Result<Option<Input>> {
        Ok(self.exchanges.get(so_far.len()).and_then(|next| next.typed.clone()))
    }

    fn expected(&self, _: &Recording) -> Result<Transcript> {
        Ok(self.clone())
    }

    fn output_size(&self) -> usize {
        self.exchanges.iter().map(|exchange| exchange.stdout.size() + exchange.stderr.size()).sum()
    }

    fn files(&self) -> Option<Vec<(&str, usize)>> {
        Some(self.files.iter().map(|(name, content)| (name.as_str(), content.size())).collect())
    }
}
