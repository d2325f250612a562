//! An automated grader that types to a program, compares the dialogue with snapshot transcripts,
//! and reports marks for each case.
//!
//! The product is the two binaries, so this library offers only their entry points.
//! `docs/architecture.md` is the map of what lies behind them.

mod assignment;
mod author;
mod build;
mod builtin;
mod cache;
mod class;
mod cli;
mod desk;
mod diagnose;
mod dialogue;
mod error;
mod explore;
mod files;
mod fingerprint;
mod games;
mod handin;
mod history;
mod import;
mod judge;
mod language;
mod lms;
mod mark;
mod problem;
mod report;
mod results;
mod rules;
mod run;
mod strengthen;
mod submission;
mod sys;
#[cfg(test)]
mod testing;
mod text;

pub use cli::{exerciser, tictactoe};
