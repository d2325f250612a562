//! What the judge finds, with the evidence that a report needs.

use std::sync::Arc;

use super::{Share, SlipKind};
use crate::dialogue::Outcome;
use crate::dialogue::Recording;
use crate::text::line_around;

#[derive(Debug, Clone)]
pub struct Judgement {
    /// The lowest share of all that was found.
    pub share: Share,
    pub fault: Option<Fault>,
    /// Each distinct slip that costs something, once.
    pub slips: Vec<Slip>,
}

#[derive(Debug, Clone)]
pub enum Fault {
    Output(Difference),
    /// The run ended badly, perhaps after its output had already gone wrong.
    Ending(BadEnding, Option<Difference>),
    /// Each run was right, and a referee found this wrong with them as a whole.
    Ruling(String),
}

impl Fault {
    pub fn difference(&self) -> Option<&Difference> {
        match self {
            Self::Output(difference) => Some(difference),
            Self::Ending(_, difference) => difference.as_ref(),
            Self::Ruling(_) => None,
        }
    }

    /// Whether a crash or a limit ended `run` before its output had gone wrong in any way.
    pub fn is_cut_off(&self, run: &Recording) -> bool {
        let Self::Ending(ending @ (BadEnding::Abnormal(_) | BadEnding::Uncaught), difference) =
            self
        else {
            return false;
        };
        let only_absent = |found: &Difference| {
            let last = run.exchanges.len() - 1;
            let earlier = matches!(found.place, Place::Stdout { exchange } if exchange < last);
            !earlier && found.actual.at.is_none()
        };
        *ending != BadEnding::Abnormal(Outcome::StillAsking)
            && difference.as_ref().is_none_or(only_absent)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BadEnding {
    /// It exited while the case still had input to type.
    Early,
    Status {
        expected: u8,
        actual: u8,
    },
    /// An exception that nothing caught.
    Uncaught,
    /// Anything but an exit.
    Abnormal(Outcome),
}

#[derive(Debug, Clone)]
pub struct Slip {
    pub kind: SlipKind,
    /// Such as `"Wins" for "wins"`.
    pub detail: String,
    pub share: Share,
    pub example: Difference,
}

impl Slip {
    /// Joins `slips`, unless the same slip is there already.
    pub fn add_to(self, slips: &mut Vec<Self>) {
        if !slips.iter().any(|seen| seen.is_same_as(&self)) {
            slips.push(self);
        }
    }

    /// One `printf` with different numbers in it is one slip.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let shape = |slip: &Self| slip.detail.replace(|c: char| c.is_ascii_digit(), "");
        self.kind == other.kind && shape(self) == shape(other)
    }
}

#[derive(Debug, Clone)]
pub struct Difference {
    pub place: Place,
    pub expected: Side,
    pub actual: Side,
    pub nature: Nature,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Place {
    Stdout {
        exchange: usize,
    },
    Stderr {
        exchange: usize,
    },
    /// All of stdout, as one text.
    Output,
    File(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Nature {
    Text,
    /// The names of the facts that stand at this point on each side.
    Fact {
        expected: Option<String>,
        actual: Option<String>,
    },
    Slip(SlipKind),
    /// The expected text, or a match for it, had to come somewhere and did not.
    Absent {
        is_pattern: bool,
    },
    NoFile,
}

/// One side of a difference.
#[derive(Debug, Clone)]
pub struct Side {
    /// All of the output at that place.
    pub text: Arc<str>,
    /// The byte offset of the difference, or `None` if it is that this side has nothing there.
    pub at: Option<usize>,
}

impl Side {
    pub fn line(&self) -> Option<&str> {
        Some(&self.text[line_around(&self.text, self.at?)])
    }
}

/// Where two texts part, as a byte offset in each. A side that has nothing there has no offset.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Offsets {
    pub expected: Option<usize>,
    pub actual: Option<usize>,
}

impl Offsets {
    pub fn both(expected: usize, actual: usize) -> Self {
        Self { expected: Some(expected), actual: Some(actual) }
    }
}
