//! One line of a report: what was found, the mark that it was given, and what explains it.

use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::{Blocked, Bug, Diagnosis, Finding, Judged, Played, Skipped};
use crate::assignment::{Credit, Marks};
use crate::judge::{Cause, Share, Slip, Subject, Wording};

/// Once a row is made, only its diagnosis can change.
#[derive(Serialize, Deserialize)]
pub struct Row {
    pub(super) judged: Judged,
    mark: Mark,
    pub diagnosis: Diagnosis,
}

/// Only `mark/score` makes one.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub verdict: Verdict,
    /// What it keeps, before its slips are charged once.
    pub share: Share,
    pub possible: Marks,
    pub earned: Marks,
    pub deducted: Marks,
    /// What the total lacks because of it. A deduction counts only as far as there were marks to take.
    pub lost: Marks,
    /// Whether staff have decided its share, for the cause of its failure.
    pub is_decided: bool,
    /// Whether it pays its part of what its slips cost, in place of their share.
    pub is_charged_once: bool,
    /// Why it earns nothing, whatever was found of it.
    pub blocked: Option<Blocked>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Verdict {
    Pass,
    Slip,
    Fail,
    Blocked,
    Skipped,
    Advice,
}

impl Verdict {
    pub fn word(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Slip => "slip",
            Self::Fail => "fail",
            Self::Blocked => "blocked",
            Self::Skipped => "skipped",
            Self::Advice => "advice",
        }
    }

    /// Whether there is a failure to explain, be it only as advice.
    pub fn went_wrong(self) -> bool {
        matches!(self, Self::Fail | Self::Advice)
    }
}

impl Deref for Row {
    type Target = Judged;

    fn deref(&self) -> &Judged {
        &self.judged
    }
}

impl Row {
    pub fn new(judged: Judged, mark: Mark) -> Self {
        Self { judged, mark, diagnosis: Diagnosis::default() }
    }

    pub fn into_parts(self) -> (Judged, Diagnosis) {
        (self.judged, self.diagnosis)
    }

    pub fn mark(&self) -> &Mark {
        &self.mark
    }

    pub fn verdict(&self) -> Verdict {
        self.mark.verdict
    }

    pub fn went_wrong(&self) -> bool {
        self.mark.verdict.went_wrong()
    }

    pub fn earned(&self) -> Marks {
        self.mark.earned
    }

    pub fn possible(&self) -> Marks {
        self.mark.possible
    }

    pub fn deducted(&self) -> Marks {
        self.mark.deducted
    }

    pub fn lost(&self) -> Marks {
        self.mark.lost
    }

    /// `None` for a blocked case, whose run does not count.
    pub fn played(&self) -> Option<&Played> {
        self.finding.played().filter(|_| self.mark.blocked.is_none())
    }

    /// `None` where it is blocked by another row's failure, and not by its own cause.
    pub fn cause(&self) -> Option<Cause> {
        let is_set_aside = self.mark.blocked.is_some() && self.finding.played().is_some();
        self.finding.cause().filter(|_| !is_set_aside)
    }

    pub fn slips(&self) -> &[Slip] {
        self.played().map_or(&[], |played| &played.judgement.slips)
    }

    pub fn bug(&self) -> Option<&Bug> {
        self.played()?.reported.as_ref().or(self.diagnosis.bug.as_ref())
    }

    /// Whether it is a rule that would have cost marks, had its breaches been certain.
    pub fn needs_a_look(&self) -> bool {
        self.verdict() == Verdict::Advice && self.credit != Credit::Advice
    }

    /// The open questions that its marks wait on.
    pub fn unsure(&self) -> &[Wording] {
        let played = self.played().filter(|_| self.went_wrong());
        played.map_or(&[], |played| &played.judgement.unsure)
    }

    /// Each wording that is or was a question.
    pub fn habits(&self) -> impl Iterator<Item = &Wording> {
        self.played().into_iter().flat_map(|played| played.judgement.habits())
    }

    /// The row with a later question of its own as its fault, to be that question's example.
    pub fn with_question_first(&self, subject: &Subject) -> Option<Self> {
        let Subject::Difference(wording) = subject else { return None };
        self.unsure().first().filter(|first| !first.is_like(wording))?;
        let mut judged = self.judged.clone();
        let Finding::Played(played) = &mut judged.finding else { return None };
        played.judgement.fault = played.judgement.fault_that_asks(wording).cloned();
        Some(Self::new(judged, self.mark.clone()))
    }

    /// Drops the output that no report of a class shows.
    pub fn abridge(&mut self) {
        if let Finding::Played(played) = &mut self.judged.finding {
            played.abridge();
        }
    }

    /// Whether it was skipped, and might otherwise have earned marks. Extra credit that was not
    /// handed in is no loss.
    pub fn is_unassessed(&self) -> bool {
        let Finding::Skipped(why) = &self.finding else { return false };
        let is_left_out =
            self.is_extra() && matches!(why, Skipped::NotAttempted(_) | Skipped::NoSource);
        let has_marks = matches!(self.credit, Credit::Earns(_)) && self.worth > Marks::ZERO;
        self.verdict() == Verdict::Skipped && has_marks && !is_left_out
    }
}
