//! The student's files that were not marked, and that they may have meant to be.

use super::named::{Candidate, Submission};
use super::sources::{LARGEST, SourceFile, Sources};
use super::units::spare_units;
use crate::assignment::Program;
use crate::files::{file_name, read_limited, tidied};
use crate::text::pattern;

const MOST_NAMED: usize = 5;

/// The files that are named like other versions of `marked`, and differ from it.
pub fn other_versions(
    marked: &SourceFile,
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

/// In lower case, and without what browsers, file managers and students add to a copy's name.
fn without_version(name: &str) -> String {
    let added = pattern!(
        r"^copy of |(?:[ _-]*\([0-9]+\)|[ _-]+(?:[0-9]+|copy|old|new|backup)|[ _-]*(?:v[0-9]+|final|fixed|updated|latest))+$"
    );
    let name = name.to_lowercase();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    format!("{}.{extension}", added.replace_all(stem, ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_is_known_by_what_was_added_to_its_name() {
        for name in [
            "Sums.c",
            "sums (1).c",
            "sums-2.c",
            "sums - Copy (2).c",
            "Copy of sums.c",
            "sumsFinal_v2.c",
        ] {
            assert_eq!(without_version(name), "sums.c", "{name}");
        }
        for name in ["sums.h", "sums2.c", "sums_test.c", "oldsums.c"] {
            assert_ne!(without_version(name), "sums.c", "{name}");
        }
    }
}
