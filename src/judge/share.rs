//! The part of its marks that a case keeps.

use serde::{Deserialize, Serialize};

/// A part of a case's marks, in whole per cent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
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

    pub(super) fn all_or_nothing(self) -> Self {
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
