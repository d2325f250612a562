//! How a run ended, and what became of its stderr.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// How a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Outcome {
    Exited(u8),
    Crashed {
        signal: i32,
    },
    /// It asked for input when there was none left to type.
    StillAsking,
    OutOfTime(Duration),
    Slept(Duration),
    TooMuchOutput(usize),
    TooMuchMemory(u64),
    TooMuchDisk(u64),
    TooManyProcesses(usize),
}

impl Outcome {
    /// Whether it was stopped for running or sleeping too long.
    pub fn is_hang(self) -> bool {
        matches!(self, Self::OutOfTime(_) | Self::Slept(_))
    }
}

/// What becomes of the text that a program writes to stderr.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stderr {
    /// Kept apart, shown in reports and never judged.
    Shown,
    /// Sent to the terminal, as if it were stdout.
    Merged,
    /// Kept apart and judged.
    Compared,
}
