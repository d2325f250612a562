//! One submission's results in a form that can be stored: every sentence and picture is already text.

use serde::{Deserialize, Serialize};

use crate::assignment::{Credit, Marks, Total};
use crate::judge::Share;
use crate::mark::{Cause, Verdict};

/// All of its text is free of control characters, but for newlines.
#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    /// Stands for the submission and for all that every row depends on.
    pub fingerprint: String,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    /// Why a person must look before this counts: no source was found, or several were.
    pub doubt: Option<(Doubt, String)>,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Doubt {
    NoSource,
    Ambiguous,
}

/// A case, a rule or a failed build.
#[derive(Serialize, Deserialize)]
pub struct Entry {
    /// Stands for the case. It is empty for any other row.
    pub fingerprint: String,
    pub name: String,
    pub group: String,
    pub public: bool,
    pub credit: Credit,
    pub worth: Marks,
    /// The part of its worth that it earns.
    pub share: Share,
    pub verdict: Verdict,
    pub cause: Option<Cause>,
    pub message: String,
    pub hint: Option<String>,
    /// Failures with one cause have the same, for any student. It is empty for any other verdict.
    pub kind: String,
    /// A failure's whole explanation, as `check` prints it.
    pub explanation: String,
    pub dialogue: Option<SideBySide>,
    pub slips: Vec<SlipNote>,
    /// A rule's findings have the kind `rule`.
    pub diagnoses: Vec<Diagnosis>,
}

/// The dialogue as far as the place where it went wrong, and both sides of that.
#[derive(Serialize, Deserialize)]
pub struct SideBySide {
    /// The last lines before it. A typed line is marked `true`.
    pub before: Vec<(bool, String)>,
    pub expected: Vec<String>,
    pub actual: Vec<String>,
    /// The index of the line that differs, on each side that has one.
    pub focus: [Option<usize>; 2],
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SlipNote {
    /// Such as `letter case: "Wins" for "wins"`.
    pub summary: String,
    /// The two lines, one above the other.
    pub example: String,
}

#[derive(Serialize, Deserialize)]
pub struct Diagnosis {
    /// `rule`, `bug`, `hint` or `origin`.
    pub kind: String,
    /// A file and a line.
    pub place: Option<(String, usize)>,
    pub message: String,
}

impl Entry {
    pub fn earned(&self) -> Marks {
        self.possible().share(self.share)
    }

    pub fn possible(&self) -> Marks {
        self.credit.possible(self.worth, self.verdict == Verdict::Skipped)
    }

    pub fn deducted(&self) -> Marks {
        self.credit.deducted(self.worth, self.verdict == Verdict::Fail)
    }
}

impl Record {
    /// With deductions taken off, and never below zero.
    pub fn earned(&self, total: Total) -> Marks {
        self.sum(total, Entry::earned).saturating_sub(self.sum(total, Entry::deducted))
    }

    pub fn possible(&self, total: Total) -> Marks {
        self.sum(total, Entry::possible)
    }

    fn sum(&self, total: Total, marks: fn(&Entry) -> Marks) -> Marks {
        self.entries.iter().filter(|entry| entry.credit.total() == Some(total)).map(marks).sum()
    }
}
