//! What the judge finds of a case, a rule or a failed build, before any mark is given.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Blocked, Breach, Bug, Doubt, Skipped};
use crate::assignment::{Case, Credit, Group, Marks, Total};
use crate::build::NotBuilt;
use crate::dialogue::{Exchange, Recording};
use crate::judge::{
    BadEnding, Cause, CauseKind, Difference, Fault, Judgement, Nature, Place, Share,
};

#[derive(Clone, Serialize, Deserialize)]
pub struct Judged {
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
    pub doubt: Option<Doubt>,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Finding {
    Played(Box<Played>),
    /// A source rule, which is kept if it has no breach.
    Rule {
        name: String,
        breaches: Vec<Breach>,
    },
    NotBuilt(NotBuilt),
    /// It could not be run.
    Blocked(Blocked),
    Skipped(Skipped),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Played {
    /// What the case tests.
    pub description: String,
    /// The first of its runs that earned the least.
    pub run: Arc<Recording>,
    /// That run's, with the slips of them all.
    pub judgement: Judgement,
    /// From the referee, about what was expected or what could not be tried.
    pub remark: Option<String>,
    /// From the referee: the most of the total that it loses, together with the others that have this.
    pub ceiling: Option<Share>,
    /// What the sanitizers reported, if it ran under them.
    pub reported: Option<Bug>,
}

impl Judged {
    /// One that bears on why it failed. A run that was only cut short failed as the others did.
    pub fn doubt_of_cause(&self) -> Option<&Doubt> {
        self.doubt.as_ref().filter(|doubt| **doubt != Doubt::NotRunInFull)
    }

    /// A public one that is worth nothing, named `group/name`.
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
            doubt: None,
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

    pub fn is_extra(&self) -> bool {
        self.credit.total() == Some(Total::Extra)
    }
}

impl Finding {
    pub fn played(&self) -> Option<&Played> {
        if let Self::Played(played) = self { Some(played) } else { None }
    }

    /// All that the compiler said, if it refused the program.
    pub fn compiler_output(&self) -> Option<&str> {
        if let Self::NotBuilt(why) = self { why.messages() } else { None }
    }

    /// `None` unless it failed. A case that could not be run has the cause of what stopped it.
    pub fn cause(&self) -> Option<Cause> {
        Some(match self {
            Self::Played(played) => return played.cause(),
            Self::Rule { breaches, .. } if breaches.iter().all(|breach| breach.doubtful) => {
                return None;
            }
            Self::Rule { name, .. } => CauseKind::Rule.with(name),
            Self::NotBuilt(NotBuilt::Rejected(_) | NotBuilt::CannotStart(_))
            | Self::Blocked(Blocked::DoesNotBuild) => CauseKind::Build.into(),
            Self::NotBuilt(_) | Self::Blocked(Blocked::MissingFile(_)) => {
                CauseKind::MissingFile.into()
            }
            Self::Blocked(Blocked::AlwaysHangs) => CauseKind::Time.into(),
            Self::Blocked(_) | Self::Skipped(_) => return None,
        })
    }
}

impl Played {
    pub fn cause(&self) -> Option<Cause> {
        Cause::of_fault(self.judgement.fault.as_ref()?, &self.run)
    }

    /// How its run ended, if badly, whatever went wrong first.
    pub fn bad_ending(&self) -> Option<Cause> {
        let Some(Fault::Ending(ending, _)) = self.judgement.fault else { return None };
        Some(Cause::of_ending(ending, &self.run))
    }

    /// Where its output went wrong, unless a crash or a limit came first.
    pub fn wrong_output(&self) -> Option<&Difference> {
        self.judgement.fault.as_ref().filter(|fault| !fault.is_cut_off(&self.run))?.difference()
    }

    /// Whether it was typed to after its output had gone wrong. That input was for another dialogue, so
    /// a crash may be no more than its consequence.
    pub fn has_gone_astray(&self) -> bool {
        let Some(fault @ Fault::Ending(_, Some(difference))) = &self.judgement.fault else {
            return false;
        };
        fault.starts_with_wrong_output(&self.run)
            && difference.is_before_the_last_exchange(&self.run)
    }

    /// Where a call came to the wrong thing.
    pub fn wrong_reply(&self) -> Option<&Difference> {
        self.wrong_output().filter(|difference| difference.nature == Nature::Reply)
    }

    /// The index of the exchange whose exception failed it, if one may have.
    pub fn exchange_that_threw(&self) -> Option<usize> {
        match self.judgement.fault.as_ref()? {
            Fault::Ending(BadEnding::Uncaught, _) => Some(self.run.exchanges.len() - 1),
            Fault::Output(Difference {
                nature: Nature::Reply,
                place: Place::Stdout { exchange },
                ..
            }) => Some(*exchange),
            _ => None,
        }
    }

    /// Whether its failure is known by the dialogue, even where a bug gives the line.
    pub fn has_own_name(&self) -> bool {
        self.run.exception.is_some() || self.run.test.is_some() || self.wrong_reply().is_some()
    }

    /// Drops the output that no report of a class shows.
    pub fn abridge(&mut self) {
        let run = Arc::make_mut(&mut self.run);
        if !self.judgement.has_flaws() {
            run.start = Default::default();
            run.exchanges = vec![Exchange::default()];
        }
        run.files.clear();
        self.judgement.abridge();
    }
}
