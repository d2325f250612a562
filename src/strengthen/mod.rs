//! How many mistakes an assignment's cases would catch, and new cases that catch the rest.
//!
//! `bench` makes mutants of the reference and plays the cases on them. `pool` collects dialogues that
//! take the reference along new paths, `hunt` finds one for each mutant that survived, and `choose`
//! keeps a few that catch them all. `class` then looks for what students get wrong.

mod bench;
mod choose;
mod class;
mod findings;
mod hunt;
mod lab;
mod lazy;
mod meter;
mod naming;
mod pool;
mod steps;
mod trace;

pub use findings::{Dispute, Fate, Finding, Lazy, Proposal, Strength};
pub use naming::change_in_words;
pub use steps::{Options, strengthen};
