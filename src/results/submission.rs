//! One submission's results, and their totals.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Doubt, Finding, Note, Row, Verdict};
use crate::assignment::{Credit, Hidden, Marks, TaMarks, Total};
use crate::build::NotBuilt;
use crate::judge::{Nature, Subject, Wording};

#[derive(Default, Serialize, Deserialize)]
pub struct Results {
    pub assignment: String,
    pub title: String,
    /// Whether source was found for any of the programs.
    pub has_source: bool,
    pub notes: Vec<Note>,
    /// What the compiler said about each program that it built.
    pub warnings: Vec<String>,
    pub rows: Vec<Row>,
    /// The hidden cases that were not run.
    pub hidden: Hidden,
    /// Those that are not in this copy of the assignment.
    pub withheld: Hidden,
    pub ta_marks: Vec<TaMarks>,
    pub stakes: Stakes,
    /// Whether the lines of its mistakes have been searched for.
    pub is_investigated: bool,
}

/// The marks that wait for a TA's answers.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Stakes {
    /// What accepting every wording would give.
    pub all: Marks,
    /// Each open question, and what accepting it alone would give.
    pub each: Vec<(Wording, Marks)>,
}

impl Stakes {
    pub fn is_open(&self) -> bool {
        !self.each.is_empty()
    }
}

/// The skipped rows that a total lacks, and what they are worth.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Unassessed {
    pub rows: usize,
    pub marks: Marks,
}

impl Results {
    /// With deductions taken off, and never below zero.
    pub fn earned(&self, total: Total) -> Marks {
        self.sum(total, Row::earned).saturating_sub(self.sum(total, Row::deducted))
    }

    pub fn possible(&self, total: Total) -> Marks {
        self.sum(total, Row::possible)
    }

    fn sum(&self, total: Total, marks: fn(&Row) -> Marks) -> Marks {
        self.counting_in(total).map(marks).sum()
    }

    fn counting_in(&self, total: Total) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(move |row| row.credit.total() == Some(total))
    }

    /// Each open question, and each cause of a loss.
    pub fn undecided(&self) -> Vec<Subject> {
        const MOST: usize = 50;
        let mut subjects: Vec<Subject> = Vec::new();
        for subject in self.rows.iter().flat_map(undecided_in) {
            if subjects.len() < MOST && !subjects.iter().any(|it| it.is_like(&subject)) {
                subjects.push(subject);
            }
        }
        subjects
    }

    /// What each decision is about that bears on it, and each kind of slip that it has.
    pub fn used(&self) -> Vec<Subject> {
        let mut all = Vec::new();
        for row in &self.rows {
            let used = match &row.finding {
                Finding::Played(played) => played.judgement.used.clone(),
                other => {
                    let causes =
                        other.cause().into_iter().flat_map(|cause| [cause.kind.into(), cause]);
                    causes.map(Subject::Cause).collect()
                }
            };
            for subject in used {
                if !all.contains(&subject) {
                    all.push(subject);
                }
            }
        }
        all
    }

    /// A failure counts even if it is worth nothing, so that a suite without marks can fail.
    pub fn has_loss(&self) -> bool {
        self.earned(Total::Main) < self.possible(Total::Main)
            || self.counting_in(Total::Main).any(|row| row.verdict() == Verdict::Fail)
    }

    /// Names files by their paths within the `folder` that was marked, which may be a copy.
    pub fn name_files_within(&mut self, folder: &Path) {
        for row in &mut self.rows {
            let Finding::NotBuilt(NotBuilt::Missing(missing)) = &mut row.judged.finding else {
                continue;
            };
            for path in &mut missing.candidates {
                if let Ok(within) = Path::new(path).strip_prefix(folder) {
                    *path = within.display().to_string();
                }
            }
        }
    }

    pub fn is_final(&self) -> bool {
        self.unassessed().is_none() && !self.is_in_doubt() && !self.stakes.is_open()
    }

    /// Whether some case may deserve other marks, or is lacking.
    pub fn is_in_doubt(&self) -> bool {
        let mut marked = self.rows.iter().filter(|row| row.credit != Credit::Advice);
        marked.any(|row| row.doubt.as_ref().is_some_and(Doubt::leaves_total_open))
            || self.notes.iter().any(|note| matches!(note, Note::Unconverted(_)))
    }

    /// The first of each kind.
    pub fn doubts(&self) -> Vec<&Doubt> {
        let mut doubts: Vec<&Doubt> = Vec::new();
        for doubt in self.rows.iter().flat_map(|row| &row.doubt) {
            if !doubts.iter().any(|known| known.is_like(doubt)) {
                doubts.push(doubt);
            }
        }
        doubts
    }

    /// Whether a change to the machine could change them, so that they must not be used again.
    pub fn may_be_due_to_machine(&self) -> bool {
        let mut findings = self.rows.iter().map(|row| &row.finding);
        self.has_run_due_to_machine()
            || findings.any(|it| matches!(it, Finding::NotBuilt(why) if why.may_lack_a_package()))
    }

    pub fn has_run_due_to_machine(&self) -> bool {
        self.doubts().into_iter().any(Doubt::is_about_machine)
    }

    /// `None` if nothing that carries marks was skipped.
    pub fn unassessed(&self) -> Option<Unassessed> {
        let rows = self.rows.iter().filter(|row| row.is_unassessed());
        let unassessed =
            Unassessed { rows: rows.clone().count(), marks: rows.map(|row| row.worth).sum() };
        (unassessed.rows > 0).then_some(unassessed)
    }
}

/// What staff could still decide about one row.
pub fn undecided_in(row: &Row) -> Vec<Subject> {
    let difference = row.played().and_then(|played| played.wrong_output());
    match row.unsure() {
        _ if row.credit == Credit::Advice || row.mark().is_decided => Vec::new(),
        _ if difference.is_some_and(|difference| difference.nature == Nature::Decided) => {
            Vec::new()
        }
        [] => row.cause().map(Subject::Cause).into_iter().collect(),
        unsure => unsure.iter().cloned().map(Subject::Difference).collect(),
    }
}
