//! Running a program: who types to it, who conducts a case, and the recordings that spare a rerun.

mod chatter;
mod converse;
mod course_referee;
mod play;
mod player;
mod recordings;
mod referee;
mod runner;
mod scripted;
mod testing;
mod trace;

pub use chatter::WINDOWS_COMMANDS;
pub use course_referee::CourseTester;
pub use play::{Launch, RunConfig};
pub use player::{Expectation, Player, Tester};
pub use recordings::{Recordings, Saved};
pub use referee::{BuiltInReferees, Conclusion, Next, OneRun, Referee};
pub use runner::{Purpose, Request, Runner};
pub use scripted::Scripted;
pub use testing::start_of_test;
