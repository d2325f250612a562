//! The judge that decides what an assignment's cases prove, and asks about the rest.
//!
//! A habit is consistent, and a bug is not, so it looks at all of a submission's runs together. It knows no
//! human language. docs/judge-design.md has the reasons, and each rule has a file:
//!
//! 1. [`messages`]: the reference says which text is fixed.
//! 2. [`values`]: values are all there, equal and in order.
//! 3. [`one_to_one`]: the student has one wording for each of the reference's forms.
//! 4. [`crossing`]: no message stands where its rival belongs.
//! 5. [`harmless`]: some differences cannot change the meaning, and are slips.
//! 6. [`proof`]: any other difference is a question.
//!
//! [`learn`] makes a [`Lesson`] of the cases. To judge an output, [`align`] pairs its lines with the
//! [`wanted`] ones, [`observe`] says how each pair differs, and the rules say what that proves.

mod account;
mod align;
mod crossing;
mod drawing;
mod habits;
mod harmless;
mod item;
mod learn;
mod lesson;
mod messages;
mod number;
mod observation;
mod observe;
mod occurrences;
mod one_to_one;
mod paired;
mod printed;
mod proof;
mod recurring;
mod roles;
mod routine;
mod run_on;
mod scene;
#[cfg(test)]
mod tests;
mod values;
mod wanted;

pub use account::{Gap, Learnt};
pub use habits::{Habits, Seen};
pub(super) use item::VALUE;
pub use learn::{Learning, Overruling, learn};
pub use lesson::{Lesson, Role};
pub use messages::{Literal, When};
pub(super) use number::by_value;
pub(super) use proof::{LearntJudge, Pair, Proof};
pub(super) use scene::{Scene, Script};
