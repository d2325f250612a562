//! A referee stands in for a snapshot when the program makes choices of its own.

use super::Player;
use crate::assignment::RefereeGoal;
use crate::dialogue::Recording;
use crate::error::Result;
use crate::judge::Fact;

/// Makes the referee for one case, given the assignment's facts.
pub type Referees = for<'a> fn(&RefereeGoal, &'a [Fact]) -> Result<Box<dyn Referee + 'a>>;

/// Conducts one case, which may take several runs. Every run is judged, and the first that fails
/// outright ends the case.
pub trait Referee {
    /// What comes after `last`, which is `None` at the start. The first answer is always a run.
    fn next(&mut self, last: Option<&Recording>) -> Next<'_>;

    /// Whether the case can be judged only if the program's random numbers follow their seed.
    fn needs_pin(&self) -> bool;
}

pub enum Next<'a> {
    Run { player: Box<dyn Player + 'a>, seed: u32 },
    Done(Ruling),
}

/// What the runs of a case come to, when each was right in itself.
pub enum Ruling {
    Met,
    /// The program's own legal choices kept the goal out of reach, which costs nothing.
    OutOfReach,
    /// With the sentence that says why.
    Failed(String),
}
