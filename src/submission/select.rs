//! From a submission to the sources of one of its programs.

use super::find::{self, Finder, Missing};
use super::gather::gather;
use super::includes::Reader;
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
    let (chosen, is_stand_in) = match finder.choose(program) {
        Ok(chosen) => (chosen, false),
        Err(missing) => match program.stand_in.map(|other| finder.choose(&programs[other])) {
            Some(Ok(chosen)) if missing.candidates.is_empty() => {
                (find::renamed(chosen, program), true)
            }
            _ => return Ok(Err(missing)),
        },
    };
    let mut sources = if program.recipe.is_some() {
        // The manifest's commands expect the first file at the top, so nothing can go above it.
        let mut files = gather(program, &chosen, submission)?.files;
        files.retain(|file| !file.name.starts_with("../"));
        Sources::of(files)
    } else {
        let mut reader = Reader::new(&chosen, program.language, submission)?;
        if let Err(missing) = reader.add_needed_units(program)? {
            return Ok(Err(missing));
        }
        reader.finish()
    };
    sources.is_stand_in = is_stand_in;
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
    gather(program, &chosen, submission)
}
