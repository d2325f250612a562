//! Whether a run ended as its case expects. Every way of comparing output shares this.

use super::BadEnding;
use crate::dialogue::{Ending, Outcome, Recording, Transcript};

/// How far the run had got when it ended.
#[derive(Clone, Copy)]
pub struct Progress {
    pub took_all_input: bool,
    /// Whether some expected output never came.
    pub lacks_output: bool,
}

/// For example, a crash is no fault in a case that stops and has seen all that it tests.
pub fn bad_ending(
    expected: &Transcript,
    actual: &Recording,
    progress: Progress,
) -> Option<BadEnding> {
    // A case that names a failing status may be asking for an exception.
    let allows_exception = matches!(expected.ending, Ending::Exit(Some(1..)));
    match (expected.ending, actual.outcome) {
        (Ending::Stop, _) if progress.took_all_input && !progress.lacks_output => None,
        _ if actual.exception.is_some() && !allows_exception => Some(BadEnding::Uncaught),
        (_, Outcome::Exited(_)) if !progress.took_all_input => Some(BadEnding::Early),
        (Ending::Exit(Some(expected)), Outcome::Exited(actual)) if expected != actual => {
            Some(BadEnding::Status { expected, actual })
        }
        (_, Outcome::Exited(_)) | (Ending::Stop, Outcome::StillAsking) => None,
        (_, outcome) => Some(BadEnding::Abnormal(outcome)),
    }
}
