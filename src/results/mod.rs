//! The one model of what marking found. It holds no finished sentence of ours about a case, and every
//! report is a function of it.

mod cause;
mod evidence;
mod failure;
mod loss;
mod reasons;
mod row;
mod slips;
mod submission;
#[cfg(test)]
mod tests;

pub use cause::{Cause, cause_and_detail};
pub use evidence::{Breach, Bug, Called, Diagnosis, Hint, Mistake, Spot};
pub use failure::{Failure, FailureKind, failures};
pub use loss::{Loss, losses};
pub use reasons::{Blocked, Doubt, Note, Skipped};
pub use row::{Finding, Played, Row, Verdict};
pub use slips::{SlipTally, tally_slips};
pub use submission::{Results, Unassessed, undecided_in};
