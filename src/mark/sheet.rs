//! One submission's results. Every report is a function of these.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Builds, Score, Scored, score};
use crate::assignment::{Case, Credit, Group, Hidden, Marks, TaMarks, Total};
use crate::build::NotBuilt;
use crate::diagnose::{self, Bug, Hint, Listing};
use crate::dialogue::Outcome;
use crate::dialogue::Recording;
use crate::judge::{BadEnding, Fault, Judgement, Share};
use crate::rules::Breach;

pub struct Sheet {
    pub assignment: String,
    pub title: String,
    /// What the student should know about how the work was marked.
    pub notes: Vec<String>,
    /// What the compiler said about each program that it built.
    pub warnings: Vec<String>,
    pub rows: Vec<Row>,
    /// The hidden cases that were not run.
    pub hidden: Hidden,
    /// Those that are not in this copy of the assignment.
    pub withheld: Hidden,
    pub ta_marks: Vec<TaMarks>,
}

pub struct Row {
    pub name: String,
    pub group: String,
    /// An index into the assignment's programs.
    pub program: usize,
    /// That program's source, which is empty for a binary or a command.
    pub source: Arc<Listing>,
    pub credit: Credit,
    /// What it is worth if it is assessed.
    pub worth: Marks,
    pub public: bool,
    pub hint: Option<String>,
    pub finding: Finding,
}

pub enum Finding {
    Played(Box<Played>),
    /// A source rule, which is kept if this is empty.
    Breaches(Vec<Breach>),
    NotBuilt(NotBuilt),
    /// Not run, because of the submission's own failure elsewhere.
    Blocked(String),
    /// It could not be assessed, and is not counted.
    Skipped(String),
}

pub struct Played {
    /// What the case tests.
    pub description: String,
    /// The first of its runs that earned the least.
    pub run: Recording,
    /// That run's, with the slips of them all.
    pub judgement: Judgement,
    /// From the referee, about what was expected or what could not be tried.
    pub remark: Option<String>,
    /// What a sanitizer found.
    pub bug: Option<Bug>,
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    WrongOutput,
    WantsInput,
    EndedEarly,
    ExitStatus,
    Crash,
    MemoryError,
    Leak,
    Time,
    Memory,
    Disk,
    Processes,
    TooMuchOutput,
    Build,
    MissingFile,
    Rule,
}

impl Sheet {
    pub fn earned(&self, total: Total) -> Marks {
        score::earned(&self.rows, total)
    }

    pub fn possible(&self, total: Total) -> Marks {
        score::possible(&self.rows, total)
    }

    /// A failure counts even if it is worth nothing, so that a suite without marks can fail.
    pub fn has_loss(&self) -> bool {
        let fails =
            |row: &Row| row.credit.total() == Some(Total::Main) && row.verdict() == Verdict::Fail;
        self.earned(Total::Main) < self.possible(Total::Main) || self.rows.iter().any(fails)
    }
}

impl Scored for Row {
    fn score(&self) -> Score {
        let verdict = self.verdict();
        let share = match &self.finding {
            Finding::Played(played) => played.judgement.share,
            Finding::Breaches(_) if verdict != Verdict::Fail => Share::ALL,
            _ => Share::NONE,
        };
        Score { credit: self.credit, worth: self.worth, share, verdict }
    }
}

impl Row {
    pub(super) fn of_case(
        group: &Group,
        case: &Case,
        builds: &Builds<'_>,
        finding: Finding,
    ) -> Self {
        Self {
            name: case.name.clone(),
            group: group.name.clone(),
            program: group.program,
            source: Arc::clone(builds.listing(group.program)),
            credit: group.credit,
            worth: case.marks,
            public: case.public,
            hint: case.hint.clone(),
            finding,
        }
    }

    pub fn played(&self) -> Option<&Played> {
        if let Finding::Played(played) = &self.finding { Some(played) } else { None }
    }

    pub fn verdict(&self) -> Verdict {
        let verdict = match &self.finding {
            Finding::Played(played) if played.judgement.fault.is_some() => Verdict::Fail,
            Finding::Played(played) if played.judgement.share < Share::ALL => Verdict::Slip,
            Finding::Played(_) => Verdict::Pass,
            Finding::Breaches(breaches) if breaches.is_empty() => Verdict::Pass,
            Finding::Breaches(breaches) if breaches.iter().all(|b| b.doubtful) => Verdict::Advice,
            Finding::Breaches(_) | Finding::NotBuilt(_) => Verdict::Fail,
            Finding::Blocked(_) => Verdict::Blocked,
            Finding::Skipped(_) => Verdict::Skipped,
        };
        match (self.credit, verdict) {
            (Credit::Advice, Verdict::Fail) => Verdict::Advice,
            (Credit::Advice, Verdict::Slip) => Verdict::Pass,
            _ => verdict,
        }
    }

    /// Only a failure has one.
    pub fn cause(&self) -> Option<Cause> {
        let ending = match &self.finding {
            _ if self.verdict() != Verdict::Fail => return None,
            Finding::Breaches(_) => return Some(Cause::Rule),
            Finding::Blocked(_) | Finding::Skipped(_) => return None,
            Finding::NotBuilt(NotBuilt::Rejected(_)) => return Some(Cause::Build),
            Finding::NotBuilt(_) => return Some(Cause::MissingFile),
            Finding::Played(played) => match played.judgement.fault.as_ref()? {
                Fault::Ruling(_) if played.bug.as_ref().is_some_and(|bug| bug.is_leak) => {
                    return Some(Cause::Leak);
                }
                Fault::Ruling(_) if played.bug.is_some() => return Some(Cause::MemoryError),
                Fault::Output(_) | Fault::Ruling(_) => return Some(Cause::WrongOutput),
                Fault::Ending(ending, _) => ending,
            },
        };
        Some(match ending {
            BadEnding::Early | BadEnding::Abnormal(Outcome::Exited(_)) => Cause::EndedEarly,
            BadEnding::Status { .. } => Cause::ExitStatus,
            BadEnding::Abnormal(Outcome::StillAsking) => Cause::WantsInput,
            BadEnding::Abnormal(Outcome::Crashed { .. }) | BadEnding::Uncaught => Cause::Crash,
            BadEnding::Abnormal(Outcome::OutOfTime(_) | Outcome::Slept(_)) => Cause::Time,
            BadEnding::Abnormal(Outcome::TooMuchMemory(_)) => Cause::Memory,
            BadEnding::Abnormal(Outcome::TooMuchDisk(_)) => Cause::Disk,
            BadEnding::Abnormal(Outcome::TooManyProcesses(_)) => Cause::Processes,
            BadEnding::Abnormal(Outcome::TooMuchOutput(_)) => Cause::TooMuchOutput,
        })
    }

    /// The common mistakes that the evidence points to.
    pub fn hints(&self) -> Vec<Hint> {
        match &self.finding {
            Finding::Played(played) => {
                diagnose::hints_for_run(&played.judgement, &played.run, &self.source)
            }
            Finding::NotBuilt(NotBuilt::Rejected(errors)) => {
                diagnose::hints_for_build(errors, &self.source)
            }
            _ => Vec::new(),
        }
    }

    /// The sentence, and then any bug.
    pub fn message(&self) -> String {
        match self.played().and_then(|played| played.bug.as_ref()) {
            Some(bug) => format!("{} {bug}.", self.sentence()),
            None => self.sentence(),
        }
    }

    /// Empty for a pass, unless a referee has something to add.
    pub fn sentence(&self) -> String {
        match &self.finding {
            Finding::Played(played) if self.verdict() == Verdict::Pass => {
                played.remark.clone().unwrap_or_default()
            }
            Finding::Played(played) => diagnose::explain(&played.judgement, &played.run),
            Finding::Breaches(breaches) => diagnose::explain_breaches(breaches, self.credit),
            Finding::NotBuilt(why) => diagnose::explain_not_built(why),
            Finding::Blocked(why) | Finding::Skipped(why) => why.clone(),
        }
    }
}
