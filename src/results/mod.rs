//! The one model of what marking found. It holds no finished sentence of ours about a case, and every
//! report is a function of it.

mod evidence;
mod failure;
mod judged;
mod reasons;
mod row;
mod slips;
mod submission;
#[cfg(test)]
mod tests;

pub use evidence::{Breach, Bug, Called, Diagnosis, Hint, Mistake, Spot};
pub use failure::{Failure, Likeness, failures};
pub use judged::{Finding, Judged, Played};
pub use reasons::{Blocked, Doubt, Note, Skipped};
pub use row::{Mark, Row, Verdict};
pub use slips::{SlipTally, tally_slips};
pub use submission::{Results, Stakes, Unassessed, undecided_in};
