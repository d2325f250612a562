//! How a case or a rule counts.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Credit {
    Earns(Total),
    /// Its worth is taken off if it fails.
    Deducts(Total),
    /// Findings are shown, and cost nothing.
    Advice,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Total {
    Main,
    /// Extra credit, which is kept apart. Not earning it is no loss.
    Extra,
}

impl Credit {
    pub fn total(self) -> Option<Total> {
        match self {
            Self::Earns(total) | Self::Deducts(total) => Some(total),
            Self::Advice => None,
        }
    }
}
