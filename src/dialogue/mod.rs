//! The dialogue: as expected ([`Transcript`]), as it happened ([`Recording`]), and as a file.
//!
//! docs/transcripts.md gives the file's grammar.

mod escape;
mod exchange;
mod outcome;
mod parse;
mod placeholder;
mod recording;
mod refusal;
mod reply;
mod step;
mod template;
mod test_run;
#[cfg(test)]
mod tests;
mod transcribe;
mod transcript;
mod weak_calls;
mod write;

pub use exchange::{Exchange, Input, Start};
pub use outcome::{Outcome, Stderr};
pub use parse::{Body, parse};
pub use placeholder::{Placeholder, Shape};
pub use recording::{Exception, Recording};
pub use refusal::Refusal;
pub use reply::{BEFORE_REPLY, Reply, called_in, tokens as reply_tokens};
pub use step::Step;
pub use template::{Line, Piece, Template};
pub use test_run::{TestResult, TestRun};
pub use transcribe::{LONGEST_WITH_TOLERANCES, exact_long_floats, transcribe};
pub use transcript::{Ending, Transcript};
pub use weak_calls::{bare_object, is_unfair_call, nearly_zero, refused_call};
pub use write::Printed;
