//! Where the files that a report names lie on disk.

use std::path::{Path, PathBuf};

use super::named::{Form, Submission};
use super::select::select;
use super::sources::Sources;
use crate::assignment::Program;
use crate::files::tidied;

/// A report names a file as its build does: without the folder that it was found in, and perhaps by
/// the name that it should have had.
pub struct SourcePaths {
    /// For each program.
    programs: Vec<Sources>,
    /// What a command names, which is not copied into any build.
    in_command: Vec<PathBuf>,
}

impl SourcePaths {
    pub fn new(programs: &[Program], submission: &Submission) -> Self {
        if let Form::Command { words, .. } = &submission.form {
            let in_command = words.iter().map(PathBuf::from).filter(|it| it.is_file()).collect();
            return Self { programs: Vec::new(), in_command };
        }
        let selected = programs.iter().map(|program| select(programs, program, submission));
        let sources = selected.map(|it| it.ok().and_then(Result::ok).unwrap_or_default());
        Self { programs: sources.collect(), in_command: Vec::new() }
    }

    /// `None` if it is not one of the student's files, as a header of the course's is not.
    pub fn find(&self, program: usize, name: &str) -> Option<PathBuf> {
        let name = tidied(Path::new(name));
        let mut own_first = self.programs.get(program).into_iter().chain(&self.programs);
        let found = own_first.find_map(|sources| find_in(sources, &name));
        found.or_else(|| self.in_command.iter().find(|path| path.ends_with(&name)).cloned())
    }
}

fn find_in(sources: &Sources, name: &Path) -> Option<PathBuf> {
    let exact = sources.files.iter().find(|file| {
        [&file.name, &sources.path_in_build(file)].iter().any(|it| tidied(it.as_ref()) == name)
    });
    let shown = sources.files.iter().find(|file| Path::new(&file.shown_name()) == name);
    // A Makefile may compile from within a subfolder.
    let mut deeper = sources.files.iter().filter(|file| Path::new(&file.name).ends_with(name));
    let only_deeper = deeper.next().filter(|_| deeper.next().is_none());
    exact.or(shown).or(only_deeper)?.path.clone()
}
