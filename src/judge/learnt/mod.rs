//! The judge that learns from an assignment's cases which output is an answer, and which is wording.
//!
//! Learning goes from the [`corpus`] of expected lines, through the [`texts`] in them and a [`survey`]
//! of their forms, to each form's [`roles`] and [`rivals`]. That is a [`Lesson`].
//!
//! Judging does a [`pairing`] of each expected answer with a printed [`line`] that has its [`values`]
//! and its [`words`], and then looks at the [`extras`]. docs/judging.md has the verdicts.

mod bars;
mod breaks;
mod corpus;
mod extras;
mod learn;
mod lesson;
mod lexicon;
mod line;
mod number;
mod pairing;
mod reading;
mod rivals;
mod roles;
mod routine;
mod run;
mod survey;
#[cfg(test)]
mod tests;
mod texts;
mod typed;
mod typos;
mod values;
mod wanted;
mod words;

pub(super) use corpus::Moment;
pub use learn::{Gap, Learning, Learnt, Overruling, learn};
pub use lesson::{Lesson, Role};
pub(super) use number::by_value;
pub(super) use pairing::{Pair, Pairing, ProblemKind};
pub use routine::Habits;
pub(super) use run::{Facts, LearntJudge};
