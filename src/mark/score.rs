//! What a row comes to in marks, whether it has just been played or was stored.

use super::Verdict;
use crate::assignment::{Credit, Marks, Total};
use crate::judge::Share;

pub struct Score {
    pub credit: Credit,
    pub worth: Marks,
    /// The part of its worth that it earns.
    pub share: Share,
    pub verdict: Verdict,
}

pub trait Scored {
    fn score(&self) -> Score;

    fn earned(&self) -> Marks {
        self.possible().share(self.score().share)
    }

    fn possible(&self) -> Marks {
        match self.score() {
            Score { verdict: Verdict::Skipped, .. } => Marks::ZERO,
            Score { credit: Credit::Earns(_), worth, .. } => worth,
            _ => Marks::ZERO,
        }
    }

    fn deducted(&self) -> Marks {
        match self.score() {
            Score { credit: Credit::Deducts(_), verdict: Verdict::Fail, worth, .. } => worth,
            _ => Marks::ZERO,
        }
    }

    fn is_extra(&self) -> bool {
        self.score().credit.total() == Some(Total::Extra)
    }
}

/// With deductions taken off, and never below zero.
pub fn earned<Row: Scored>(rows: &[Row], total: Total) -> Marks {
    sum(rows, total, Row::earned).saturating_sub(sum(rows, total, Row::deducted))
}

pub fn possible<Row: Scored>(rows: &[Row], total: Total) -> Marks {
    sum(rows, total, Row::possible)
}

fn sum<Row: Scored>(rows: &[Row], total: Total, marks: fn(&Row) -> Marks) -> Marks {
    rows.iter().filter(|row| row.score().credit.total() == Some(total)).map(marks).sum()
}
