//! Results as text. Nothing here prints, and a program's own text always passes through
//! [`crate::text::visible`] or the format's own escaping.

mod compiler;
pub mod doctor;
mod failures;
pub mod import;
pub mod json;
mod page;
mod picture;
mod slips;
pub mod terminal;
pub mod verification;

use crate::mark::Verdict;

/// The word for a verdict, which is the same in every format.
fn word(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Pass => "pass",
        Verdict::Slip => "slip",
        Verdict::Fail => "fail",
        Verdict::Blocked => "blocked",
        Verdict::Skipped => "skipped",
        Verdict::Advice => "advice",
    }
}
