//! A group and its cases, validated.

use super::folder::CASES;
use super::test_list::{ListState, UnitTest};
use super::{Credit, Hidden, Marks};
use crate::dialogue::Transcript;
use crate::error::{Error, Result};
use crate::judge::Comparison;
use crate::text::quote;

pub(super) const EXTENSION: &str = ".snap";

pub struct Group {
    pub name: String,
    /// An index into [`Assignment::programs`].
    pub program: usize,
    pub credit: Credit,
    /// The rules that must hold, and the earlier groups that must pass, for its cases to count.
    pub requires: Vec<String>,
    pub all_or_nothing: bool,
    /// Whether its cases run under sanitizers, and fail on what those find.
    pub sanitize: bool,
    /// Another tool's way of comparing, in place of faults and slips.
    pub comparison: Option<Comparison>,
    /// If its cases are the course's own tests.
    pub listing: Option<ListState>,
    pub cases: Vec<Case>,
}

pub struct Case {
    pub name: String,
    /// The case of an earlier group that this one runs again, under sanitizers.
    pub repeats: Option<String>,
    pub marks: Marks,
    pub public: bool,
    pub hint: Option<String>,
    /// For a pinned `rand()`, and for a referee of the course's own.
    pub seed: u32,
    pub script: Script,
}

pub enum Script {
    Snapshot(Transcript),
    Refereed(RefereeGoal),
    Test(UnitTest),
}

impl Group {
    /// Whether its framework has yet to say which tests it has.
    pub fn is_unlisted(&self) -> bool {
        self.listing.as_ref().is_some_and(|listing| listing.in_force.is_none())
    }
}

impl Script {
    pub fn test(&self) -> Option<&UnitTest> {
        if let Self::Test(test) = self { Some(test) } else { None }
    }
}

impl Hidden {
    pub fn of<'a>(cases: impl Iterator<Item = &'a Case>) -> Self {
        cases.fold(Self::default(), |sum, case| sum.and(Self { cases: 1, marks: case.marks }))
    }

    pub fn and(self, more: Self) -> Self {
        Self { cases: self.cases.saturating_add(more.cases), marks: self.marks + more.marks }
    }
}

impl Case {
    /// The name under which its transcript is stored.
    pub fn stored_name(&self) -> &str {
        self.repeats.as_ref().unwrap_or(&self.name)
    }
}

/// What a case asks of a referee. Only the referee can tell whether it makes sense.
pub struct RefereeGoal {
    pub referee: String,
    pub goal: String,
    /// The manifest's path and line, for errors.
    pub written_at: (String, usize),
}

/// The path, within its assignment, of the transcript of the case with this name.
pub fn transcript_file(case: &str) -> String {
    format!("{CASES}/{case}{EXTENSION}")
}

/// Refuses a name that could not be stored, or that a pattern would misread.
pub fn check_case_name(name: &str) -> Result<()> {
    let is_plain = |part: &str| !part.is_empty() && !part.starts_with('.') && part.len() <= 200;
    if name.split('/').all(is_plain) && !name.contains(|c: char| c.is_control() || "*?".contains(c))
    {
        return Ok(());
    }
    Err(Error::input(format!("{} cannot be the name of a case", quote(name)))
        .help("choose one such as small-sum or errors/empty-file"))
}
