//! What an assignment forgives, and at what price.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use super::Fact;

/// A part of a case's marks, in whole per cent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "f64", into = "f64")]
pub struct Share(u8);

impl Share {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(100);

    /// All but this many per cent.
    pub fn less(percent: u32) -> Self {
        Self(100 - percent.min(100) as u8)
    }

    pub fn percent(self) -> u8 {
        self.0
    }

    fn all_or_nothing(self) -> Self {
        if self == Self::ALL { self } else { Self::NONE }
    }
}

impl From<Share> for f64 {
    fn from(share: Share) -> Self {
        Self::from(share.0) / 100.0
    }
}

impl TryFrom<f64> for Share {
    type Error = String;

    fn try_from(fraction: f64) -> Result<Self, String> {
        let percent = fraction * 100.0;
        if (0.0..=100.0).contains(&percent) && (percent - percent.round()).abs() < 1e-9 {
            Ok(Self(percent.round() as u8))
        } else {
            Err(format!("a share runs from 0 to 1 in steps of 0.01, and this is {fraction}"))
        }
    }
}

/// A way to get the formatting wrong while the behaviour is right.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SlipKind {
    LineEnd,
    Spacing,
    Case,
    Punctuation,
    Wording,
    Timing,
}

impl Display for SlipKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::LineEnd => "line-end space",
            Self::Spacing => "spacing",
            Self::Case => "letter case",
            Self::Punctuation => "punctuation",
            Self::Wording => "wording",
            Self::Timing => "timing",
        })
    }
}

#[derive(Debug, Clone)]
pub struct Policy {
    pub facts: Vec<Fact>,
    shares: [Share; 6],
}

impl Default for Policy {
    fn default() -> Self {
        let mut policy = Self { facts: Vec::new(), shares: [Share(90); 6] };
        policy.set_share(SlipKind::Wording, Share(85));
        policy
    }
}

impl Policy {
    pub fn share(&self, kind: SlipKind) -> Share {
        self.shares[kind as usize]
    }

    pub fn set_share(&mut self, kind: SlipKind, share: Share) {
        self.shares[kind as usize] = share;
    }

    /// Any difference at all now fails a case.
    pub fn forgive_nothing(&mut self) {
        self.shares = [Share::NONE; 6];
        self.make_strict();
    }

    /// Whatever costs anything now costs the whole case.
    pub fn make_strict(&mut self) {
        self.shares = self.shares.map(Share::all_or_nothing);
        self.facts.iter_mut().for_each(|fact| fact.share = fact.share.all_or_nothing());
    }
}
