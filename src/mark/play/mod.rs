//! The first stage: all that a mark rests on is built and run here, the reference as a witness included.
//!
//! To choose what to run next, it takes a glance at each run by itself. No mark rests on a glance.

mod case;
mod doubts;
mod hangs;
mod order;
mod second_try;
mod stage;
mod take;
mod together;
mod unset;

pub use case::{Circumstances, play_case};
pub use doubts::doubt_of_build;
pub use order::{Progress, Watcher};
pub use stage::{Performance, Stage};
pub use take::Take;
pub use together::batches;
