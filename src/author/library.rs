//! What a C or C++ solution includes with `<...>`: the course's own headers, and installed libraries.

use std::path::{Path, PathBuf};

use toml_edit::{Array, DocumentMut, value};

use crate::assignment::{Assignment, Folder, MANIFEST};
use crate::build::{NotBuilt, Plan, Reference};
use crate::error::{Cannot, Result};
use crate::files::{self, read_limited, stays_inside};
use crate::language::is_header;
use crate::submission::{SourceFile, Sources, Submission};
use crate::sys::Pool;
use crate::text::from_saved;

const LARGEST_FILE: usize = 10_000_000;

/// Each header that `sources` include as `<kit.h>` and that lies among them, with its `kit.c` and all
/// that those include. Students write neither, so they are taken out of `sources`.
pub fn take_course_files(sources: &mut Sources, submission: &Submission) -> Vec<SourceFile> {
    let own = sources.files[0].path.clone().unwrap_or_default();
    let extension = sources.unit_extension().unwrap_or_default().to_owned();
    // With no `main`, the C files are what students write.
    let takes_units = sources.files.iter().any(SourceFile::has_main);
    let mut wanted: Vec<_> = sources.parsed().flat_map(|file| file.system_headers()).collect();
    let mut taken: Vec<SourceFile> = Vec::new();
    while let Some(name) = wanted.pop() {
        let is_new = taken.iter().all(|file| file.name != name);
        let Some(path) = locate(&name, &own, submission).filter(|_| is_new) else { continue };
        let Ok(bytes) = read_limited(&path, LARGEST_FILE) else { continue };
        let file = SourceFile::new(&name, &bytes, None, &submission.cache);
        let Some(parsed) = file.parsed.as_ref().filter(|parsed| !parsed.has_main()) else {
            continue;
        };
        let beside = |other: String| Path::new(&name).with_file_name(other).display().to_string();
        wanted.extend(parsed.imports().into_iter().map(beside).chain(parsed.system_headers()));
        if is_header(&name) && takes_units {
            wanted.push(Path::new(&name).with_extension(&extension).display().to_string());
        }
        taken.push(file);
    }
    sources.files.retain(|file| taken.iter().all(|ours| ours.bytes != file.bytes));
    taken.sort_by_key(|file| file.name.clone());
    taken
}

fn locate(name: &str, solution: &Path, submission: &Submission) -> Option<PathBuf> {
    let named = submission.paths().into_iter().find(|path| path.ends_with(name));
    let path = named.map_or_else(|| solution.with_file_name(name), Path::to_owned);
    (stays_inside(name) && path.is_file() && path != solution).then_some(path)
}

/// Builds the reference of the new assignment in `folder`, if our own compiler is to build it. Any
/// libraries that it needs go into the manifest, and their flags are returned.
pub fn link_libraries(folder: &Path) -> Result<Vec<String>> {
    let on_disk = Folder::Disk(folder.to_owned());
    let mut assignment = Assignment::draft(on_disk.clone(), &[])?;
    if assignment.programs[0].recipe.is_some() {
        return Ok(Vec::new());
    }
    let mut pool = Pool::new(std::num::NonZeroUsize::MIN, Some(assignment.sandbox(Vec::new())))?;
    let launcher = pool.workers()[0].launcher()?;
    let reference = Reference::require(&assignment, launcher)?;
    let failure = |assignment: &Assignment| -> Result<Option<NotBuilt>> {
        Ok(Plan::new(assignment, 0, &reference.submission)?.build(launcher)?.err())
    };

    let mut why = failure(&assignment)?;
    let mut found = Vec::new();
    for flag in likely_flags(&Plan::new(&assignment, 0, &reference.submission)?) {
        let Some(before) = why.as_ref().filter(|why| why.lacks_a_definition()) else { break };
        assignment.build.link_flags.insert(0, flag.clone());
        // An error here is most likely for a library that does not exist.
        match failure(&assignment) {
            Ok(after) if after.as_ref().is_none_or(|after| after.lacks_less_than(before)) => {
                why = after;
                found.push(flag);
            }
            _ => drop(assignment.build.link_flags.remove(0)),
        }
    }
    if !found.is_empty() {
        let text = on_disk.read(MANIFEST, usize::MAX)?;
        let mut manifest: DocumentMut = from_saved(&text).parse().cannot("read the manifest")?;
        manifest["build"]["link_flags"] = value(Array::from_iter(&assignment.build.link_flags));
        files::replace(&folder.join(MANIFEST), manifest.to_string().as_bytes())?;
    }
    why.map_or(Ok(found), |why| Err(reference.refusal(&why)))
}

/// A library is nearly always named after its header: `-lcs50` for `<cs50.h>`, `-lreadline` for
/// `<readline/history.h>`, and `-lz` for `<zlib.h>`.
fn likely_flags(plan: &Plan<'_>) -> Vec<String> {
    let cache = &plan.submission.cache;
    let provided = plan.program().provided.iter();
    let provided = provided.map(|file| SourceFile::new(&file.name, &file.bytes, None, cache));
    let own = plan.sources().into_iter().flat_map(|sources| sources.files.clone());
    let headers = own.chain(provided).filter_map(|file| Some(file.parsed?.system_headers()));
    let mut flags = Vec::new();
    for header in headers.flatten().filter(|header| header.contains('.')) {
        let stem = header.split(['/', '.']).next().unwrap_or_default();
        let flag = format!("-l{}", stem.trim_start_matches("lib").trim_end_matches("lib"));
        if flag != "-l" && !flags.contains(&flag) {
            flags.push(flag);
        }
    }
    flags
}
