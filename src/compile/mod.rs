//! From what a student hands in to something that can be run.

mod command;
mod compiler;
mod find;
mod sources;
mod submission;

use std::ffi::OsString;

use tempfile::TempDir;

pub use sources::Sources;
pub use submission::Submission;

use crate::assignment::Assignment;
use crate::error::Result;
use crate::sys::Launcher;

/// What became of one of an assignment's programs.
pub struct Built {
    /// The files that it was made from, if it was handed in as source.
    pub sources: Option<Sources>,
    pub result: std::result::Result<Executable, NotBuilt>,
}

pub struct Executable {
    pub command: Vec<OsString>,
    /// What the compiler said.
    pub warnings: String,
    /// Python and the shells write their prompts to stderr.
    pub prompts_on_stderr: bool,
    _folder: Option<TempDir>,
}

#[derive(Debug, Clone)]
pub enum NotBuilt {
    Missing {
        file: String,
        candidates: Vec<String>,
    },
    /// What the compiler said.
    Rejected(String),
    /// A binary or a command stands only for the first program.
    NotGiven,
}

/// Builds the assignment's program with this index, in a scratch folder.
pub fn build(
    assignment: &Assignment,
    program: usize,
    submission: &Submission,
    launcher: &mut Launcher,
) -> Result<Built> {
    let not_from_source = |result| Ok(Built { sources: None, result });
    match submission {
        Submission::Command(_) if program > 0 => not_from_source(Err(NotBuilt::NotGiven)),
        Submission::Command(words) => not_from_source(Ok(command::prepare(words, launcher)?)),
        Submission::Files(files) => match find::choose(assignment, program, files) {
            Err(missing) => not_from_source(Err(missing)),
            Ok(chosen) => {
                let sources = Sources::read(&chosen)?;
                let result = compiler::compile(&assignment.build, &sources, launcher)?;
                Ok(Built { sources: Some(sources), result })
            }
        },
    }
}
