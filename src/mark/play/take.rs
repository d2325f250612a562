//! What playing one case gives.

use crate::assignment::{Case, Group};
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

    pub(super) fn glance(&self) -> Option<&Played> {
        self.at_a_glance.played()
    }
}
