//! How many mistakes an assignment's cases would catch, and new cases that catch the rest.
//!
//! `bench` makes mutants of the reference and plays the cases on them. `hunt` finds a dialogue in
//! `explore`'s pool for each mutant that survived, and `choose` keeps a few that show every message and
//! catch them all. `class` then looks for what students get wrong.

mod bench;
mod choose;
mod class;
mod findings;
mod hunt;
mod lazy;
mod naming;
mod steps;

pub use findings::{Dispute, Fate, Finding, Lazy, Proposal, Strength, Unshown};
pub use naming::change_in_words;
pub use steps::{Options, strengthen};
