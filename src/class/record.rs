//! One submission's results in a form that can be stored: every sentence and picture is already text.

use serde::{Deserialize, Serialize};

use crate::assignment::{Credit, Marks};
use crate::judge::Share;
use crate::mark::{Cause, Score, Scored, Verdict};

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

impl Scored for Entry {
    fn score(&self) -> Score {
        Score { credit: self.credit, worth: self.worth, share: self.share, verdict: self.verdict }
    }
}

impl SlipNote {
    /// Slips that differ only in their numbers are one slip.
    pub fn shape(&self) -> String {
        self.summary.replace(|c: char| c.is_ascii_digit(), "")
    }

    /// Each distinct slip that cost something in these rows, and how many rows have it.
    pub fn tally<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> Vec<(&'a Self, usize)> {
        let counted = entries.into_iter().filter(|entry| entry.credit != Credit::Advice);
        let mut distinct: Vec<(&Self, usize)> = Vec::new();
        for slip in counted.flat_map(|entry| &entry.slips) {
            match distinct.iter_mut().find(|(seen, _)| seen.shape() == slip.shape()) {
                Some((_, rows)) => *rows += 1,
                None => distinct.push((slip, 1)),
            }
        }
        distinct
    }
}
