//! Putting what the judge found into words that a beginner can act on.

mod breaches;
mod bug;
mod crash;
mod hints;
mod listing;
mod overrun;
mod sentence;

pub use breaches::{explain_breaches, needs_a_look};
pub use bug::Bug;
pub use hints::{Hint, hints_for_build, hints_for_run};
pub use listing::{Listing, Spot};
pub use sentence::{explain, explain_ending, explain_not_built, typed_text};
