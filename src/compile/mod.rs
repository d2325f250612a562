//! From what a student hands in to something that can be run.

mod arguments;
mod command;
mod compiler;
mod find;
mod ownership;
mod pin;
mod reach;
mod sources;
mod submission;

use std::ffi::OsString;
use std::time::Duration;

pub use compiler::describe_compiler;
pub use sources::{SourceFile, Sources};
pub use submission::Submission;

use crate::assignment::{Assignment, Program};
use crate::error::Result;
use crate::sys::{Launcher, Reach, Scratch};

/// What became of one of an assignment's programs.
pub struct Built {
    /// The files that it was made from, if it was handed in as source.
    pub sources: Option<Sources>,
    /// Whether those are another program's, since this one's were not handed in.
    pub is_stand_in: bool,
    pub result: std::result::Result<Executable, NotBuilt>,
}

pub struct Executable {
    pub command: Vec<OsString>,
    /// What it may read.
    pub reach: Reach,
    /// What the compiler said.
    pub warnings: String,
    /// Python and the shells write their prompts to stderr.
    pub prompts_on_stderr: bool,
    /// Processor time for its runtime to start, which is not the student's to answer for.
    pub start_up: Duration,
    /// Whether its random numbers follow the seed that it is given.
    pub is_pinned: bool,
    /// What it needs in its environment.
    variables: Vec<(String, OsString)>,
    /// These are deleted when the executable is dropped.
    folders: Vec<Scratch>,
}

impl Executable {
    fn new(command: Vec<OsString>, mut reach: Reach, folder: Option<Scratch>) -> Self {
        // Programs get this and compilers do not, since `#include` would read it for ever.
        reach.readable.push("/dev/zero".into());
        reach.readable.extend(folder.as_ref().map(|folder| folder.path().to_owned()));
        Self {
            command,
            reach,
            warnings: String::new(),
            prompts_on_stderr: false,
            start_up: Duration::ZERO,
            is_pinned: false,
            variables: Vec::new(),
            folders: folder.into_iter().collect(),
        }
    }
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
    let not_from_source = |result| Ok(Built { sources: None, is_stand_in: false, result });
    let files = match submission {
        Submission::Files(files) => files,
        Submission::Command { .. } if program > 0 => {
            return not_from_source(Err(NotBuilt::NotGiven));
        }
        Submission::Command { words, folder } => {
            let mut executable =
                command::prepare(words, folder.as_deref(), assignment.limits.memory, launcher)?;
            if assignment.pin_rand {
                pin::preload(&mut executable, &assignment.build, launcher)?;
            }
            return not_from_source(Ok(executable));
        }
    };
    let program = &assignment.programs[program];
    let choose = |program| find::choose(&assignment.programs, program, files);
    let (chosen, is_stand_in) = match choose(program) {
        Ok(chosen) => (chosen, false),
        Err(missing) => match program.stand_in.map(|other| choose(&assignment.programs[other])) {
            Some(Ok(chosen)) if missing.has_no_candidate() => {
                (find::renamed(chosen, program), true)
            }
            _ => return not_from_source(Err(missing)),
        },
    };
    let sources = Sources::read(&chosen)?;
    let result = link(assignment, program, &sources, launcher)?;
    Ok(Built { sources: Some(sources), is_stand_in, result })
}

/// Compiles the student's sources together with any driver and the pin.
fn link(
    assignment: &Assignment,
    program: &Program,
    sources: &Sources,
    launcher: &mut Launcher,
) -> Result<std::result::Result<Executable, NotBuilt>> {
    let (mut all, mut build) = (sources.clone(), assignment.build.clone());
    if let Some(driver) = &program.driver {
        // The flag sets the student's `main` aside, and the driver takes the name back.
        build.flags.push("-Dmain=exerciser_student_main".to_owned());
        let name = format!("exerciser-{}", find::file_name(driver.name.as_ref()));
        let bytes = driver.bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&driver.bytes);
        all.files.push(SourceFile::ours(&name, &[b"#undef main\n#line 1\n", bytes].concat()));
    }
    let pins = assignment.pin_rand && sources.c_extension().is_some();
    all.files.extend(pins.then(pin::source));
    let is_pinned = pins && pin::holds_for(sources);
    Ok(compiler::compile(&build, &all, launcher)?.map(|built| Executable { is_pinned, ..built }))
}

impl NotBuilt {
    /// Whether nothing was handed in that could be the program.
    pub fn has_no_candidate(&self) -> bool {
        matches!(self, Self::Missing { candidates, .. } if candidates.is_empty())
    }
}
