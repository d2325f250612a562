//! Comparing a recording with the transcript expected. Nothing here touches a file, a process or
//! a clock.
//!
//! A difference is a **fault**, which fails the case, or a **slip**, which costs a share of it.
//! With facts, only they decide faults. Without, only spacing, punctuation and letter case can be
//! slips, and never where they change a number or a picture.

mod align;
mod ending;
mod exchanges;
mod facts;
mod passage;
mod pattern;
mod placeholders;
mod policy;
mod sequence;
mod share;
mod skeleton;
mod slip_kind;
mod slips;
mod stop;
#[cfg(test)]
mod tests;
mod timing;
mod verdict;
mod whole;
mod without_facts;

pub use exchanges::{fails_outright, judge};
pub use facts::{Fact, Statement, statements, without_terminal_codes};
pub use placeholders::refresh;
pub use policy::Policy;
pub use share::Share;
pub use skeleton::skeleton;
pub use slip_kind::{SlipDetail, SlipKind};
pub use verdict::{BadEnding, Difference, Fault, Judgement, Nature, Place, Ruling, Side, Slip};
pub use whole::{Comparison, Words};
