//! Putting what the judge found into words that a beginner can act on.

mod crash;
mod sentence;

pub use sentence::{explain, explain_not_built, typed_text};
