//! What playing one case gives.

use crate::assignment::{Case, Group};
use crate::judge::Fault;
use crate::mark::run::{Close, Run};
use crate::results::{Doubt, Finding, Played};
use crate::run::Conclusion;

pub struct Take<'a> {
    pub group: &'a Group,
    pub case: &'a Case,
    /// A referee may ask for hundreds. Those that show nothing new are left out.
    pub runs: Vec<Run<'a>>,
    pub close: Close,
    /// What its worst run comes to by itself. With no runs, this is why there are none.
    pub at_a_glance: Finding,
    pub doubt: Option<Doubt>,
}

impl<'a> Take<'a> {
    pub fn without_runs(group: &'a Group, case: &'a Case, why: Finding) -> Self {
        let close = Close { conclusion: Conclusion::Met, runs: 0 };
        Self { group, case, runs: Vec::new(), close, at_a_glance: why, doubt: None }
    }

    /// Whether its words differ from its transcript's, so that other cases may bear on it.
    pub fn may_show_a_habit(&self) -> bool {
        let differs = self.glance().is_some_and(|played| played.judgement.differs_in_words());
        differs && self.group.comparison.is_none()
    }

    pub fn has_ended_badly(&self) -> bool {
        self.glance()
            .is_some_and(|played| matches!(played.judgement.sure_fault(), Some(Fault::Ending(..))))
    }

    /// A public case is weighed with the public ones alone, so that a student's own check agrees with staff's.
    pub fn is_weighed_with(&self, group: &Group, case: &Case) -> bool {
        self.group.program == group.program && (case.public || !self.case.public)
    }

    pub(super) fn glance(&self) -> Option<&Played> {
        self.at_a_glance.played()
    }
}
