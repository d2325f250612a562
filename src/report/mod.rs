//! Results as text. Nothing here prints, and a program's own text always passes through
//! [`crate::text::visible`] or the format's own escaping.

pub mod authoring;
pub mod ci;
pub mod class;
mod compiler;
pub mod describe;
mod diff;
pub mod doctor;
pub mod exploration;
mod failures;
pub mod github;
pub mod gradescope;
pub mod handin;
pub mod import;
pub mod json;
pub mod junit;
mod page;
mod picture;
mod slips;
pub mod terminal;
pub mod verification;

use crate::mark::{Cause, Verdict};
use crate::text::visible;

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

/// A sentence for a student, as one for the assignment's author.
fn about_reference(sentence: &str) -> String {
    visible(
        &sentence.replace("your program", "the reference").replace("Your program", "The reference"),
    )
}

/// Likewise for the cause of a failure.
fn cause(cause: Cause) -> &'static str {
    match cause {
        Cause::WrongOutput => "wrong-output",
        Cause::WantsInput => "wants-input",
        Cause::EndedEarly => "ended-early",
        Cause::ExitStatus => "exit-status",
        Cause::Crash => "crash",
        Cause::MemoryError => "memory-error",
        Cause::Leak => "leak",
        Cause::Time => "time",
        Cause::Memory => "memory",
        Cause::Disk => "disk",
        Cause::Processes => "processes",
        Cause::TooMuchOutput => "too-much-output",
        Cause::Rule => "rule",
        Cause::Build => "build",
        Cause::MissingFile => "missing-file",
    }
}

/// A public case can be blocked by a hidden one, and would name it.
fn without_names(message: &str, hidden: &[&str]) -> String {
    hidden.iter().fold(message.to_owned(), |message, name| {
        message.replace(&format!("and {name} failed"), "and a hidden case failed")
    })
}
