//! Putting what the judge found into words that a beginner can act on.

mod breaches;
mod crash;
mod sentence;

pub use breaches::{explain_breaches, needs_a_look};
pub use sentence::{explain, explain_ending, explain_not_built, typed_text};
