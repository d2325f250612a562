//! The student's files that were not marked, and that they may have meant to be.

use super::named::{Candidate, Submission};
use super::sources::{LARGEST, SourceFile, Sources};
use super::units::spare_units;
use super::versions::without_version;
use crate::assignment::Program;
use crate::files::{file_name, read_limited, tidied};

const MOST_NAMED: usize = 5;

/// The files that are named like other versions of `marked`, and differ from it.
pub fn other_versions(
    marked: &SourceFile,
    sources: &Sources,
    programs: &[Program],
    submission: &Submission,
) -> Vec<String> {
    let wanted = programs.iter().flat_map(|program| &program.sources);
    let own = marked.own_name();
    let versions = submission.candidates().iter().filter(|file| {
        let name = file_name(&file.path);
        let is_wanted = name != own && wanted.clone().any(|wanted| file.path.ends_with(wanted));
        marked.path.as_ref() != Some(&file.path)
            && !is_wanted
            && !(marked.is_guess && sources.has_path(&file.path))
            && without_version(&name) == without_version(&own)
            && read_limited(&file.path, LARGEST).is_ok_and(|bytes| bytes != marked.bytes)
    });
    versions.take(MOST_NAMED).map(shown).collect()
}

/// The C or C++ files that were not built.
pub fn left_out(sources: &Sources, program: &Program, submission: &Submission) -> Vec<String> {
    let spare = spare_units(sources, program, submission);
    let files = submission.candidates().iter().filter(|file| spare.contains(&&*file.path));
    files.take(MOST_NAMED).map(shown).collect()
}

/// Its path within the submission.
fn shown(file: &Candidate) -> String {
    tidied(file.path.strip_prefix(file.top()).unwrap_or(&file.path)).display().to_string()
}
