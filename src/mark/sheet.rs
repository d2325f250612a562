//! One submission's results. Every report is a function of these.

use crate::assignment::{Credit, Marks, TaMarks};
use crate::compile::NotBuilt;
use crate::diagnose;
use crate::judge::{BadEnding, Fault, Judgement, Share};
use crate::sys::Outcome;
use crate::transcript::Recording;

pub struct Sheet {
    pub assignment: String,
    pub title: String,
    /// What the student should know about how the work was marked.
    pub notes: Vec<String>,
    /// What the compiler said about each program that it built.
    pub warnings: Vec<String>,
    pub rows: Vec<Row>,
    /// The marks of each hidden case that was not run.
    pub hidden: Vec<Marks>,
    pub ta_marks: Vec<TaMarks>,
}

pub struct Row {
    pub name: String,
    pub group: String,
    pub credit: Credit,
    /// What it is worth if it is assessed.
    pub worth: Marks,
    pub public: bool,
    pub hint: Option<String>,
    pub finding: Finding,
}

pub enum Finding {
    Played(Box<Played>),
    NotBuilt(NotBuilt),
    /// Not run, because of the submission's own failure elsewhere.
    Blocked(String),
    /// It could not be assessed, and is not counted.
    Skipped(String),
}

pub struct Played {
    /// What the case tests.
    pub description: String,
    pub run: Recording,
    pub judgement: Judgement,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Pass,
    Slip,
    Fail,
    Blocked,
    Skipped,
    Advice,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    WrongOutput,
    WantsInput,
    EndedEarly,
    ExitStatus,
    Crash,
    Time,
    TooMuchOutput,
    Build,
    MissingFile,
}

impl Sheet {
    pub fn earned(&self) -> Marks {
        self.rows.iter().map(Row::earned).sum()
    }

    pub fn possible(&self) -> Marks {
        self.rows.iter().map(Row::possible).sum()
    }

    /// A failed case counts even if it is worth nothing, so that a suite without marks can fail.
    pub fn has_loss(&self) -> bool {
        self.earned() < self.possible()
            || self.rows.iter().any(|row| row.verdict() == Verdict::Fail)
    }
}

impl Row {
    pub fn played(&self) -> Option<&Played> {
        if let Finding::Played(played) = &self.finding { Some(played) } else { None }
    }

    pub fn verdict(&self) -> Verdict {
        let verdict = match &self.finding {
            Finding::Played(played) if played.judgement.fault.is_some() => Verdict::Fail,
            Finding::Played(played) if played.judgement.share < Share::ALL => Verdict::Slip,
            Finding::Played(_) => Verdict::Pass,
            Finding::NotBuilt(_) => Verdict::Fail,
            Finding::Blocked(_) => Verdict::Blocked,
            Finding::Skipped(_) => Verdict::Skipped,
        };
        match (self.credit, verdict) {
            (Credit::Advice, Verdict::Fail) => Verdict::Advice,
            (Credit::Advice, Verdict::Slip) => Verdict::Pass,
            _ => verdict,
        }
    }

    pub fn cause(&self) -> Option<Cause> {
        let ending = match &self.finding {
            Finding::Blocked(_) | Finding::Skipped(_) => return None,
            Finding::NotBuilt(NotBuilt::Rejected(_)) => return Some(Cause::Build),
            Finding::NotBuilt(_) => return Some(Cause::MissingFile),
            Finding::Played(played) => match played.judgement.fault.as_ref()? {
                Fault::Output(_) => return Some(Cause::WrongOutput),
                Fault::Ending(ending, _) => ending,
            },
        };
        Some(match ending {
            BadEnding::Early | BadEnding::Abnormal(Outcome::Exited(_)) => Cause::EndedEarly,
            BadEnding::Status { .. } => Cause::ExitStatus,
            BadEnding::Abnormal(Outcome::StillAsking) => Cause::WantsInput,
            BadEnding::Abnormal(Outcome::Crashed { .. }) => Cause::Crash,
            BadEnding::Abnormal(Outcome::OutOfTime(_) | Outcome::Slept(_)) => Cause::Time,
            BadEnding::Abnormal(Outcome::TooMuchOutput(_)) => Cause::TooMuchOutput,
        })
    }

    pub fn earned(&self) -> Marks {
        self.played().map_or(Marks::ZERO, |played| self.worth.share(played.judgement.share))
    }

    pub fn possible(&self) -> Marks {
        if matches!(self.finding, Finding::Skipped(_)) { Marks::ZERO } else { self.worth }
    }

    /// Empty for a pass.
    pub fn message(&self) -> String {
        match &self.finding {
            _ if self.verdict() == Verdict::Pass => String::new(),
            Finding::Played(played) => diagnose::explain(&played.judgement, &played.run),
            Finding::NotBuilt(why) => diagnose::explain_not_built(why),
            Finding::Blocked(why) | Finding::Skipped(why) => why.clone(),
        }
    }
}
