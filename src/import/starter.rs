//! The files that Classroom's tests need from the starter repository.

use std::path::{Path, PathBuf};

use super::command;
use super::suite::Suite;
use crate::files::{read_limited, really_lies_in, stays_inside};

const LARGEST_PROVIDED: usize = 50_000_000;

/// Takes the test files that the commands name from the repository that holds `file`. Its other
/// files may be the ones that students fill in, which must not be replaced.
pub fn provide(file: &Path, commands: &[String], suite: &mut Suite) {
    if let Some(repository) = &repository_of(file) {
        for name in commands.iter().flat_map(|it| command::paths(it)).filter(|it| is_for_tests(it))
        {
            let path = repository.join(name);
            if !suite.provided.contains_key(name)
                && stays_inside(name)
                && really_lies_in(&path, repository)
                && let Ok(bytes) = read_limited(&path, LARGEST_PROVIDED)
            {
                suite.provided.insert(name.to_owned(), bytes);
            }
        }
    }
    suite.note_provided_files();
    suite.notes.push(
        "Any starter file that a test needs must be in the student's folder, or in `provided`."
            .to_owned(),
    );
}

/// `None` unless `file` lies where Classroom keeps it.
pub fn repository_of(file: &Path) -> Option<PathBuf> {
    let file = file.canonicalize().ok()?;
    file.ancestors()
        .nth(2)
        .filter(|folder| folder.ends_with(".github"))?
        .parent()
        .map(Path::to_owned)
}

fn is_for_tests(name: &str) -> bool {
    let name = name.to_lowercase();
    ["test", "input", "expected"].iter().any(|start| name.starts_with(start))
        || [".in", ".ans"].iter().any(|end| name.ends_with(end))
}
