//! One line of a report: a case, a rule or a failed build, and what it comes to in marks.

use serde::{Deserialize, Serialize};

use super::{Blocked, Breach, Bug, Diagnosis, Doubt, Skipped};
use crate::assignment::{Case, Credit, Group, Marks, Total};
use crate::build::NotBuilt;
use crate::dialogue::{Exchange, Input, Recording};
use crate::judge::{Difference, Fault, Judgement, Nature, Place, Share, Slip, Wording};
use crate::text::decode;

#[derive(Serialize, Deserialize)]
pub struct Row {
    pub name: String,
    pub group: String,
    /// An index into the assignment's programs.
    pub program: usize,
    pub credit: Credit,
    /// What it is worth if it is assessed.
    pub worth: Marks,
    pub public: bool,
    /// The manifest's.
    pub hint: Option<String>,
    pub finding: Finding,
    pub diagnosis: Diagnosis,
    pub doubt: Option<Doubt>,
    /// The share that staff have given to the cause of its failure.
    pub decided: Option<Share>,
    /// Where each slip is charged once: its part of what its slips cost, in place of their share.
    pub charge: Option<Marks>,
}

#[derive(Serialize, Deserialize)]
pub enum Finding {
    Played(Box<Played>),
    /// A source rule, which is kept if it has no breach.
    Rule {
        name: String,
        breaches: Vec<Breach>,
    },
    NotBuilt(NotBuilt),
    Blocked(Blocked),
    Skipped(Skipped),
}

#[derive(Serialize, Deserialize)]
pub struct Played {
    /// What the case tests.
    pub description: String,
    /// The first of its runs that earned the least.
    pub run: Recording,
    /// That run's, with the slips of them all.
    pub judgement: Judgement,
    /// From the referee, about what was expected or what could not be tried.
    pub remark: Option<String>,
    pub bug: Option<Bug>,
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

impl Row {
    /// A public row that is worth nothing, named `group/name`.
    pub fn new(group: &str, name: &str, program: usize, credit: Credit, finding: Finding) -> Self {
        Self {
            name: format!("{group}/{name}"),
            group: group.to_owned(),
            program,
            credit,
            worth: Marks::ZERO,
            public: true,
            hint: None,
            finding,
            diagnosis: Diagnosis::default(),
            doubt: None,
            decided: None,
            charge: None,
        }
    }

    pub fn of_case(group: &Group, case: &Case, finding: Finding) -> Self {
        Self {
            name: case.name.clone(),
            worth: case.marks,
            public: case.public,
            hint: case.hint.clone(),
            ..Self::new(&group.name, "", group.program, group.credit, finding)
        }
    }

    pub fn played(&self) -> Option<&Played> {
        if let Finding::Played(played) = &self.finding { Some(played) } else { None }
    }

    pub fn slips(&self) -> &[Slip] {
        self.played().map_or(&[], |played| &played.judgement.slips)
    }

    pub fn bug(&self) -> Option<&Bug> {
        self.played()?.bug.as_ref()
    }

    pub fn verdict(&self) -> Verdict {
        let verdict = match &self.finding {
            _ if self.decided == Some(Share::ALL) => Verdict::Pass,
            Finding::Played(played) if played.judgement.fault.is_some() => Verdict::Fail,
            Finding::Played(played) if played.judgement.share < Share::ALL => Verdict::Slip,
            Finding::Played(_) => Verdict::Pass,
            Finding::Rule { breaches, .. } if breaches.is_empty() => Verdict::Pass,
            Finding::Rule { breaches, .. } if breaches.iter().all(|it| it.doubtful) => {
                Verdict::Advice
            }
            Finding::Rule { .. } | Finding::NotBuilt(_) => Verdict::Fail,
            Finding::Blocked(_) => Verdict::Blocked,
            Finding::Skipped(_) => Verdict::Skipped,
        };
        match (self.credit, verdict) {
            (Credit::Advice, Verdict::Fail) => Verdict::Advice,
            (Credit::Advice, Verdict::Slip) => Verdict::Pass,
            _ => verdict,
        }
    }

    /// Whether it has a failure to explain, be it only as advice.
    pub fn went_wrong(&self) -> bool {
        matches!(self.verdict(), Verdict::Fail | Verdict::Advice)
    }

    pub fn earned(&self) -> Marks {
        if let Some(charge) = self.charge {
            return self.possible().saturating_sub(charge);
        }
        self.possible().share(self.decided.unwrap_or(match &self.finding {
            Finding::Played(played) => played.judgement.share,
            Finding::Rule { .. } if self.verdict() != Verdict::Fail => Share::ALL,
            _ => Share::NONE,
        }))
    }

    pub fn possible(&self) -> Marks {
        match (self.credit, self.verdict()) {
            (_, Verdict::Skipped) => Marks::ZERO,
            (Credit::Earns(_), _) => self.worth,
            _ => Marks::ZERO,
        }
    }

    pub fn deducted(&self) -> Marks {
        match (self.credit, self.verdict()) {
            (Credit::Deducts(_), Verdict::Fail) => {
                self.worth.saturating_sub(self.worth.share(self.decided.unwrap_or(Share::NONE)))
            }
            _ => Marks::ZERO,
        }
    }

    /// What it did not earn, and what it took away.
    pub fn lost(&self) -> Marks {
        self.possible().saturating_sub(self.earned()) + self.deducted()
    }

    /// The wordings that fail it, if the judge cannot be sure that it should fail.
    pub fn unsure(&self) -> &[Wording] {
        let played = self.played().filter(|_| self.went_wrong() && self.decided.is_none());
        played.map_or(&[], |played| &played.judgement.unsure)
    }

    pub fn is_extra(&self) -> bool {
        self.credit.total() == Some(Total::Extra)
    }

    /// Whether it was skipped, and might otherwise have earned marks. Extra credit that was not
    /// handed in is no loss.
    pub fn is_unassessed(&self) -> bool {
        let Finding::Skipped(why) = &self.finding else { return false };
        let is_left_out =
            self.is_extra() && matches!(why, Skipped::NotAttempted(_) | Skipped::NoSource);
        matches!(self.credit, Credit::Earns(_)) && self.worth > Marks::ZERO && !is_left_out
    }
}

impl Played {
    /// Where its output went wrong, unless a crash or a limit came first.
    pub fn wrong_output(&self) -> Option<&Difference> {
        self.judgement.fault.as_ref().filter(|fault| !fault.is_cut_off(&self.run))?.difference()
    }

    /// Where a call came to the wrong thing.
    pub fn wrong_reply(&self) -> Option<&Difference> {
        self.wrong_output().filter(|difference| difference.nature == Nature::Reply)
    }

    /// The line that was typed before the output that holds `difference`.
    pub fn typed_at(&self, difference: &Difference) -> Option<String> {
        let Place::Stdout { exchange } = difference.place else { return None };
        let Input::Line(line) = self.run.exchanges.get(exchange)?.typed.as_ref()? else {
            return None;
        };
        Some(decode(line).trim().to_owned())
    }

    /// Whether its failure is known by the dialogue, even where a bug gives the line.
    pub fn has_own_name(&self) -> bool {
        self.run.exception.is_some() || self.run.test.is_some() || self.wrong_reply().is_some()
    }

    /// Drops the output that no report of a class shows.
    pub fn abridge(&mut self) {
        match &mut self.judgement.fault {
            None => {
                self.run.start = Default::default();
                self.run.exchanges = vec![Exchange::default()];
            }
            Some(Fault::Output(difference) | Fault::Ending(_, Some(difference))) => {
                difference.abridge()
            }
            Some(_) => {}
        }
        self.run.files.clear();
        self.judgement.slips.iter_mut().for_each(|slip| slip.example.abridge());
    }
}
