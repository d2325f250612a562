//! A stored transcript as a player: it types its lines in order, whatever the program says.

use super::Player;
use crate::error::Result;
use crate::transcript::{Exchange, Input, Recording, Transcript};

impl Player for Transcript {
    fn reply(&self, so_far: &[Exchange<Vec<u8>>]) -> Option<Input> {
        self.exchanges.get(so_far.len())?.typed.clone()
    }

    fn expected(&self, _: &Recording) -> Result<Transcript> {
        Ok(self.clone())
    }

    fn output_size(&self) -> usize {
        self.exchanges.iter().map(|exchange| exchange.stdout.size() + exchange.stderr.size()).sum()
    }

    fn files(&self) -> Vec<(&str, usize)> {
        self.files.iter().map(|(name, content)| (name.as_str(), content.size())).collect()
    }
}
