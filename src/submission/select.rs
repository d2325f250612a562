//! From a submission to the sources of one of its programs.

use super::find::{self, Chosen, Finder, Missing};
use super::gather::gather;
use super::includes::read_with_includes;
use super::named::Submission;
use super::sources::Sources;
use crate::assignment::Program;
use crate::error::{Error, Result};

/// The student's own files for `program`, or else those of its stand-in.
pub fn select(
    programs: &[Program],
    program: &Program,
    submission: &Submission,
) -> Result<std::result::Result<Sources, Missing>> {
    let finder = Finder { programs, submission };
    let mut sources = match finder.choose(program) {
        Ok(chosen) => read(program, &chosen, submission)?,
        Err(missing) => match program.stand_in.map(|other| finder.choose(&programs[other])) {
            Some(Ok(chosen)) if missing.candidates.is_empty() => {
                let chosen = find::renamed(chosen, program);
                Sources { is_stand_in: true, ..read(program, &chosen, submission)? }
            }
            _ => return Ok(Err(missing)),
        },
    };
    // Source rules must not see the student's copies of the course's files.
    sources.files.retain(|file| program.provided.iter().all(|ours| ours.name != file.name));
    Ok(if sources.files.is_empty() { Err(Missing::file("source file")) } else { Ok(sources) })
}

/// The files of `submission` that go into `program`, for copying them elsewhere.
pub fn solution_files(
    programs: &[Program],
    program: &Program,
    submission: &Submission,
) -> Result<Sources> {
    let chosen = Finder { programs, submission }.choose(program).map_err(|_| {
        Error::input("several of these files have one name")
            .help("name only the solution's own files")
    })?;
    read(program, &chosen, submission)
}

fn read(program: &Program, chosen: &[Chosen<'_>], submission: &Submission) -> Result<Sources> {
    if program.recipe.is_some() {
        gather(program, chosen, submission)
    } else {
        read_with_includes(chosen, program.language, &submission.cache)
    }
}
