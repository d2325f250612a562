//! An automated grader that types to a program, compares the dialogue with snapshot transcripts,
//! and reports marks for each case.
//!
//! The product is the two binaries, so this library offers only their entry points.
//! `docs/architecture.md` is the map of what lies behind them.

mod assignment;
mod author;
mod builtin;
mod class;
mod cli;
mod compile;
mod diagnose;
mod error;
mod explore;
mod files;
mod games;
mod handin;
mod judge;
mod lms;
mod mark;
mod play;
mod report;
mod rules;
mod sys;
#[cfg(test)]
mod testing;
mod text;
mod transcript;

pub use cli::{exerciser, tictactoe};
