//! One submission against the rubric, in four stages. [`Marker::mark`] takes them in turn.

mod alone;
mod builds;
mod collect;
mod examiner;
mod explain;
mod judge;
mod marker;
mod open;
mod play;
mod rescore;
mod run;
mod score;
mod selection;
mod witness;

pub use alone::{mark_recordings, play_alone};
pub use builds::Builds;
pub use collect::{Collector, collect};
pub use examiner::{Examiner, Standard};
pub use explain::{SANITIZE, explain_crashes};
pub use marker::Marker;
pub use open::{missing_lists, open, with_all_tests};
pub use play::Progress;
pub use rescore::{Rescored, bears_only_on_score, rescore};
#[cfg(test)]
pub use score::score;
pub use score::score_alone;
pub use selection::{RULES, Selection};
