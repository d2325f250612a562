//! Comparing a recording with the transcript expected. Nothing here touches a file, a process or
//! a clock.
//!
//! A difference is a **fault**, which fails the case, or a **slip**, which costs a little. Facts decide
//! which for the lines that they match, and a lesson that is learnt from the cases for the rest. With
//! neither, only spacing, punctuation and letter case can be slips, and never where they change a
//! number or a picture.

mod align;
mod board;
mod cause;
mod decisions;
mod ending;
mod exchanges;
mod facts;
mod flaw;
mod foreign;
mod functions;
mod judgement;
mod learnt;
mod minor;
mod offsets;
mod parting;
mod parts;
mod passage;
mod pattern;
mod placeholders;
mod policy;
mod reader;
#[cfg(test)]
mod recorded;
mod replies;
mod sequence;
mod settle;
mod share;
mod skeleton;
mod slip_kind;
mod slips;
mod stop;
mod sum_up;
#[cfg(test)]
mod tests;
mod timing;
mod tokens;
mod unit_test;
mod verdict;
mod without_facts;
mod wording;

pub use cause::{Cause, CauseKind};
pub use decisions::{Decision, Subject};
pub use exchanges::{Judge, fails_outright};
pub use facts::{Fact, Statement, statements};
pub use foreign::{Autotest, Comparison, Words};
pub use functions::Functions;
pub use judgement::Judgement;
pub use learnt::{
    Gap, Habits, Learning, Learnt, Lesson, Literal, Overruling, Role, Seen, When, learn,
};
pub use placeholders::{example, examples, refresh};
pub use policy::{Charges, Policy};
pub use reader::is_verbatim;
pub use share::Share;
pub use skeleton::{skeleton, words_of};
pub use slip_kind::{SlipDetail, SlipKind};
pub use unit_test::judge_test;
pub use verdict::{BadEnding, Difference, Fault, Nature, Place, Ruling, Side, Slip};
pub use wording::Wording;
