//! One submission against the rubric: build it, check its source, and play and judge its cases.

mod alone;
mod builds;
mod case;
mod causes;
mod charges;
mod conditions;
mod doubts;
mod examiner;
mod habits;
mod hangs;
mod loops;
mod manifest_hints;
mod marker;
mod play;
mod replays;
mod rules;
mod selection;
mod trials;
mod witness;

pub use alone::{mark_recordings, play_alone};
pub use builds::Builds;
pub use examiner::{Examiner, Standard};
pub use marker::Marker;
pub use play::Progress;
pub use replays::{SANITIZE, explain_crashes};
pub use rules::GROUP as RULES;
pub use selection::Selection;
