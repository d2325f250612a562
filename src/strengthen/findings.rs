//! What `strengthen` found, for its reports.

use crate::assignment::Marks;
use crate::dialogue::Transcript;
use crate::explore::Novelty;

#[derive(Default)]
pub struct Strength {
    pub title: String,
    /// One for each mutant that was built and tried, in the order of the source.
    pub mutants: Vec<Finding>,
    /// How many more could have been made, had there been time.
    pub left_out: usize,
    /// Each lazy program, with what it earns.
    pub lazy: Vec<(Lazy, Marks)>,
    /// What the transcripts are worth, which is all that those were tried on.
    pub lazy_out_of: Marks,
    pub unshown: Vec<Unshown>,
    pub proposals: Vec<Proposal>,
    /// Whether any transcript could be varied. Referees and unit tests cannot.
    pub was_searched: bool,
    /// How many students' programs were built and tried, if a class was given.
    pub students: Option<usize>,
    pub disputes: Vec<Dispute>,
    /// Whether Ctrl-C cut it short.
    pub is_stopped: bool,
}

/// A message of the reference's that no case prints.
pub struct Unshown {
    pub file: String,
    pub line: usize,
    pub text: String,
    /// The index of the proposal that prints it.
    pub shown_by: Option<usize>,
}

pub struct Finding {
    pub file: String,
    pub line: usize,
    /// The code, and what the mutant has in its place, which is empty if it is lost.
    pub change: [String; 2],
    pub is_caught: bool,
    /// How it fares once the proposals are accepted.
    pub fate: Fate,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    CaughtByCase,
    /// With an index into the proposals.
    CaughtByProposal(usize),
    /// Some dialogue catches it, and there was no room for another case.
    CouldBeCaught,
    /// It prints something else, which the judge takes for a slip.
    OnlySlips,
    NeverReached,
    NoDifference,
    NotSearched,
}

pub struct Proposal {
    pub name: String,
    pub transcript: Transcript,
    pub novelties: Vec<Novelty>,
    /// The ids of the students whom it would fail.
    pub fails: Vec<String>,
    /// How many of them fail no case in that way now.
    pub newly_fails: usize,
    pub is_disputed: bool,
    /// A built-in assignment has nowhere to keep it.
    pub is_stored: bool,
    pub has_group: bool,
}

/// An input on which most of the class agrees against the reference.
pub struct Dispute {
    pub transcript: Transcript,
    pub students: usize,
    pub expected: String,
    pub printed: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Lazy {
    Silent,
    OnlyPrompts,
    Echo,
    CommonestAnswer,
}

impl Strength {
    pub fn caught(&self) -> usize {
        self.mutants.iter().filter(|mutant| mutant.is_caught).count()
    }

    pub fn caught_with_proposals(&self) -> usize {
        let fates = self.mutants.iter().map(|mutant| mutant.fate);
        fates.filter(|fate| matches!(fate, Fate::CaughtByCase | Fate::CaughtByProposal(_))).count()
    }

    /// The share that the cases catch, in per cent.
    pub fn score(&self) -> f64 {
        100.0 * self.caught() as f64 / self.mutants.len().max(1) as f64
    }
}
