//! Finding what in the source explains a result, and putting results into words that a beginner can
//! act on.

mod breaches;
mod bug;
mod build_hints;
mod called;
mod crash;
mod exception;
mod hints;
mod listing;
mod lookalike;
mod mistakes;
mod origins;
mod overrun;
mod reader;
mod reasons;
mod reply;
mod row;
mod sanitizer_report;
mod sentence;
#[cfg(test)]
mod tests;
mod unit_test;

pub use breaches::NEEDS_A_LOOK;
pub use bug::take_bug;
pub use listing::Listing;
pub use mistakes::{advice_on, heading_of};
pub use reader::Reader;
pub use reasons::{
    NO_SANITIZERS, explain_doubt, explain_note, explain_stakes, explain_unassessed, state_missing,
    state_note, summarise_doubt,
};
pub use row::{diagnose, message, sentence};
pub use sentence::{explain, explain_ending, typed_text, what_happened};
pub use unit_test::details_of;
