//! A referee conducts one case, by sending in a tester for each of its runs.

use super::Tester;
use crate::assignment::RefereeGoal;
use crate::dialogue::Recording;
use crate::error::Result;
use crate::judge::{Policy, Ruling};

/// Makes a built-in referee for one case, given the policy that holds the assignment's facts.
pub type BuiltInReferees = for<'a> fn(&RefereeGoal, &'a Policy) -> Result<Box<dyn Referee + 'a>>;

/// Every run is judged, and the first that fails outright ends the case.
pub trait Referee {
    /// What comes after `last`, which is `None` at the start. The first answer is always a run.
    fn next(&mut self, last: Option<&Recording>) -> Next<'_>;

    /// Whether the case can be judged only if the program's random numbers follow their seed.
    fn needs_pin(&self) -> bool {
        false
    }
}

pub enum Next<'a> {
    Run { tester: Box<dyn Tester + 'a>, seed: u32 },
    Done(Conclusion),
}

/// What the runs of a case come to, when none failed outright.
pub enum Conclusion {
    Met,
    /// The program's own legal choices kept the goal out of reach, which costs nothing.
    OutOfReach,
    /// Nothing could be tested, for the reason that this sentence gives.
    Untested(String),
    Failed(Ruling),
}

/// The referee of a case that is a single run: a transcript's, or one that a course's program tests.
pub struct OneRun<'a>(Option<Next<'a>>);

impl<'a> OneRun<'a> {
    pub fn new(tester: impl Tester + 'a, seed: u32) -> Self {
        Self(Some(Next::Run { tester: Box::new(tester), seed }))
    }
}

impl Referee for OneRun<'_> {
    fn next(&mut self, _: Option<&Recording>) -> Next<'_> {
        self.0.take().unwrap_or(Next::Done(Conclusion::Met))
    }
}
