//! From what a student hands in to something that can be run.

mod arguments;
mod binary;
mod command;
mod compiler;
mod find;
mod gather;
mod java;
mod ownership;
mod pin;
mod reach;
mod recipe;
mod sanitize;
mod sources;
mod submission;

use std::ffi::OsString;
use std::time::Duration;

pub use binary::is_elf;
pub use compiler::{describe_compiler, describe_tools};
pub use find::entry_points;
pub use gather::is_makefile;
pub use sanitize::{REPORTED, Unsanitized, sanitize};
pub use sources::{SourceFile, Sources, is_c, is_header};
pub use submission::Submission;

use self::submission::Candidate;
use crate::assignment::{Assignment, Build, OwnReferee, Program};
use crate::error::{Error, Result};
use crate::files::Files;
use crate::sys::{Launcher, ReadAccess, Scratch};
use crate::text::without_bom;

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
    /// What it is told that it is called, since its path differs in every run.
    pub name: Option<String>,
    /// What its build left, which each run finds in its working folder.
    pub build_outputs: Files,
    /// The course's files, which each run finds there too.
    pub given: Files,
    /// What it may read.
    pub access: ReadAccess,
    /// What the compiler said.
    pub warnings: String,
    /// Python and the shells write their prompts to stderr.
    pub prompts_on_stderr: bool,
    /// Processor time for its runtime to start, which is not the student's to answer for.
    pub start_up: Duration,
    /// Whether its random numbers follow the seed that it is given.
    pub is_pinned: bool,
    pub is_sanitized: bool,
    /// What it needs in its environment.
    variables: Vec<(String, OsString)>,
    /// These are deleted when the executable is dropped.
    folders: Vec<Scratch>,
}

impl Executable {
    fn new(command: Vec<OsString>, mut access: ReadAccess, folder: Option<Scratch>) -> Self {
        // Programs get this and compilers do not, since `#include` would read it for ever.
        access.readable.push("/dev/zero".into());
        access.readable.extend(folder.as_ref().map(|folder| folder.path().to_owned()));
        Self {
            command,
            name: None,
            build_outputs: Vec::new(),
            given: Vec::new(),
            access,
            warnings: String::new(),
            prompts_on_stderr: false,
            start_up: Duration::ZERO,
            is_pinned: false,
            is_sanitized: false,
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
    index: usize,
    submission: &Submission,
    launcher: &Launcher,
) -> Result<Built> {
    let program = &assignment.programs[index];
    let mut built = match submission {
        Submission::Files(files) => from_files(assignment, program, files, launcher)?,
        Submission::Command { .. } if index > 0 => Built::without_sources(Err(NotBuilt::NotGiven)),
        Submission::Command { words, folder } => {
            let mut executable =
                command::prepare(words, folder.as_deref(), assignment.limits.memory, launcher)?;
            if assignment.pin_rand && pin::can_preload(words[0].as_ref()) {
                pin::preload(&mut executable, &assignment.build, launcher)?;
            }
            Built::without_sources(Ok(executable))
        }
    };
    if let Ok(executable) = &mut built.result {
        executable
            .given
            .extend(program.given.iter().map(|file| (file.name.clone(), file.bytes.clone())));
    }
    Ok(built)
}

/// Builds a referee of the course's own. If that fails, no student is to blame.
pub fn build_referee(
    referee: &OwnReferee,
    assignment: &Assignment,
    launcher: &Launcher,
) -> Result<Executable> {
    let mut sources = Sources::default();
    sources.provide(&referee.files);
    recipe::follow(&referee.recipe, &sources, assignment, ReadAccess::default(), launcher)?.map_err(
        |why| {
            let why = if let NotBuilt::Rejected(messages) = why {
                messages
            } else {
                "`run` names none of its files".into()
            };
            Error::harness(format!(
                "the referee `{}` cannot be built:\n{}",
                referee.name,
                why.trim_end()
            ))
            .help("mend it, or its [[referees]] table in the manifest")
        },
    )
}

/// The files of `submission` that go into `program`, in whatever language.
pub fn solution_files(
    programs: &[Program],
    program: &Program,
    submission: &Submission,
) -> Result<Sources> {
    let files = submission.candidates();
    let chosen = find::choose(programs, program, files).map_err(|_| {
        Error::input("several of these files have one name")
            .help("name only the solution's own files")
    })?;
    read_sources(program, &chosen, files)
}

fn read_sources(
    program: &Program,
    chosen: &[find::Chosen<'_>],
    files: &[Candidate],
) -> Result<Sources> {
    if program.recipe.is_some() {
        gather::gather(program, chosen, files)
    } else {
        Sources::read(chosen)
    }
}

fn from_files(
    assignment: &Assignment,
    program: &Program,
    files: &[Candidate],
    launcher: &Launcher,
) -> Result<Built> {
    let choose = |program| find::choose(&assignment.programs, program, files);
    let (chosen, is_stand_in) = match choose(program) {
        Ok(chosen) => (chosen, false),
        Err(missing) => match program.stand_in.map(|other| choose(&assignment.programs[other])) {
            Some(Ok(chosen)) if missing.has_no_candidate() => {
                (find::renamed(chosen, program), true)
            }
            _ => return Ok(Built::without_sources(Err(missing))),
        },
    };
    let mut sources = read_sources(program, &chosen, files)?;
    // Source rules must not see the student's copies of the course's files.
    sources.files.retain(|file| program.provided.iter().all(|ours| ours.name != file.name));
    if sources.files.is_empty() {
        let missing = NotBuilt::Missing { file: "source file".to_owned(), candidates: Vec::new() };
        return Ok(Built::without_sources(Err(missing)));
    }
    let mut all = sources.clone();
    all.provide(&program.provided);
    let result = match &program.recipe {
        Some(recipe) => recipe::follow(
            &java::adapted(recipe, &sources),
            &all,
            assignment,
            ReadAccess::default(),
            launcher,
        )?,
        None => link(assignment, assignment.build.clone(), program, all, launcher)?,
    };
    if let (Some(_), Err(NotBuilt::Rejected(_)), Some(extension)) =
        (&program.recipe, &result, sources.c_extension())
    {
        compiler::check_compiler(&assignment.build, extension, launcher)?;
    }
    Ok(Built { sources: Some(sources), is_stand_in, result })
}

/// Compiles the student's sources together with any driver and the pin.
fn link(
    assignment: &Assignment,
    mut build: Build,
    program: &Program,
    mut all: Sources,
    launcher: &Launcher,
) -> Result<std::result::Result<Executable, NotBuilt>> {
    if let Some(driver) = &program.driver {
        // The flag sets the student's `main` aside, and the driver takes the name back.
        build.flags.push("-Dmain=exerciser_student_main".to_owned());
        let name = format!("exerciser-{}", driver.name);
        let bytes = without_bom(&driver.bytes);
        all.files.push(SourceFile::ours(&name, &[b"#undef main\n#line 1\n", bytes].concat()));
    }
    let pins = assignment.pin_rand && all.c_extension().is_some();
    let is_pinned = pins && pin::holds_for(&all);
    all.files.extend(pins.then(pin::source));
    let name = Some(format!("./{}", program.name));
    Ok(compiler::compile(&build, &all, launcher)?.map(|built| Executable {
        name,
        is_pinned,
        ..built
    }))
}

impl Built {
    fn without_sources(result: std::result::Result<Executable, NotBuilt>) -> Self {
        Self { sources: None, is_stand_in: false, result }
    }
}

impl NotBuilt {
    /// Whether nothing was handed in that could be the program.
    pub fn has_no_candidate(&self) -> bool {
        matches!(self, Self::Missing { candidates, .. } if candidates.is_empty())
    }
}
