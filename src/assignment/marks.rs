//! Marks as whole numbers of ten-thousandths, so that they add up exactly.

use std::fmt::{self, Display};
use std::iter::Sum;
use std::ops::Add;

use serde::{Deserialize, Serialize};

use crate::judge::Share;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "f64", into = "f64")]
pub struct Marks(u64);

const ONE: u64 = 10_000;

impl Marks {
    pub const ZERO: Self = Self(0);

    /// As a spreadsheet writes them: with either decimal mark, and more decimals than are kept.
    pub fn from_cell(cell: &str) -> Option<Self> {
        let number: f64 = cell.trim().replace(',', ".").parse().ok()?;
        ((number * ONE as f64).round() / ONE as f64).try_into().ok()
    }

    /// Anything below 0 is 0.
    pub fn nearest(marks: f64) -> Self {
        Self((marks.min(1e6) * ONE as f64).round() as u64)
    }

    pub fn checked_sub(self, other: Self) -> Option<Self> {
        self.0.checked_sub(other.0).map(Self)
    }

    pub fn saturating_sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }

    pub fn midpoint(self, other: Self) -> Self {
        Self(self.0.midpoint(other.0))
    }

    /// Rounds down, so that no share short of all earns full marks.
    pub fn share(self, share: Share) -> Self {
        Self(self.0 * u64::from(share.percent()) / 100)
    }

    /// Parts that add up to exactly this: equal if they can be, and else as near as round numbers
    /// allow, with the larger ones first.
    pub fn split(self, parts: usize) -> Vec<Self> {
        if parts == 0 {
            return Vec::new();
        }
        let parts = parts as u64;
        let hundredth = ONE / 100;
        let coarse = self.0.is_multiple_of(hundredth) && self.0 >= parts * 10 * hundredth;
        let step = if coarse && !self.0.is_multiple_of(parts * 10) { hundredth } else { 1 };
        let steps = self.0 / step;
        (0..parts)
            .map(|part| Self((steps / parts + u64::from(part < steps % parts)) * step))
            .collect()
    }

    /// This, in proportion to each of the `weights`. The parts add up to exactly this, and none is more
    /// than its weight if their sum is no less than this.
    pub fn spread_over(self, weights: &[Self]) -> Vec<Self> {
        let whole = u128::from(weights.iter().copied().sum::<Self>().0.max(1));
        let mut weight_so_far = 0;
        let mut given = 0;
        let parts = weights.iter().map(|weight| {
            weight_so_far += u128::from(weight.0);
            let due = (u128::from(self.0) * weight_so_far / whole) as u64;
            Self(due - std::mem::replace(&mut given, due))
        });
        parts.collect()
    }

    /// To two decimals, as a total is shown. One that falls short of `out_of` is never shown as that.
    pub fn rounded(self, out_of: Self) -> Self {
        let hundredth = ONE / 100;
        let nearest = |marks: Self| Self((marks.0 + hundredth / 2) / hundredth * hundredth);
        if self < out_of && nearest(self) >= nearest(out_of) {
            nearest(out_of).saturating_sub(Self(hundredth))
        } else {
            nearest(self)
        }
    }

    /// Such as "2.83 of 6".
    pub fn out_of(self, most: Self) -> String {
        format!("{} of {}", self.rounded(most), most.rounded(most))
    }

    pub fn to_f64(self) -> f64 {
        self.0 as f64 / ONE as f64
    }
}

impl From<Marks> for f64 {
    fn from(marks: Marks) -> Self {
        marks.to_f64()
    }
}

impl TryFrom<f64> for Marks {
    type Error = String;

    fn try_from(marks: f64) -> Result<Self, String> {
        let units = marks * ONE as f64;
        if (0.0..=1e6).contains(&marks) && (units - units.round()).abs() < 1e-4 {
            Ok(Self(units.round() as u64))
        } else {
            Err(format!(
                "marks run from 0 to 1000000 with up to four decimals, and this is {marks}"
            ))
        }
    }
}

impl Add for Marks {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sum for Marks {
    fn sum<I: Iterator<Item = Self>>(marks: I) -> Self {
        marks.fold(Self::ZERO, Add::add)
    }
}

impl Display for Marks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = format!("{}.{:04}", self.0 / ONE, self.0 % ONE);
        f.pad(text.trim_end_matches('0').trim_end_matches('.'))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn parts_are_round_where_they_can_be() {
        let split = |marks: f64, parts| {
            let parts = Marks::try_from(marks).unwrap().split(parts);
            parts.iter().map(Marks::to_string).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(split(10.0, 3), "3.34 3.33 3.33");
        assert_eq!(split(0.5, 4), "0.125 0.125 0.125 0.125");
        assert_eq!(split(0.1, 3), "0.0334 0.0333 0.0333");
        assert_eq!(split(100.0, 1), "100");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn parts_add_up_exactly(hundredths in 0..100_000_u64, parts in 1..300_usize) {
            let whole = Marks(hundredths * 100);
            prop_assert_eq!(whole.split(parts).into_iter().sum::<Marks>(), whole);
        }
    }
}
