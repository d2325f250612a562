//! The files that a recipe's commands get to see.
//!
//! What a student's own runs left behind, such as object files and saved games, is left out, so
//! that it changes no mark.

use std::path::{Path, PathBuf};

use super::binary::is_build_product;
use super::find::{Chosen, is_like};
use super::imports::imported_by;
use super::includes::Reader;
use super::named::{Candidate, Submission};
use super::sources::{LARGEST, SourceFile, Sources};
use crate::assignment::Program;
use crate::error::Result;
use crate::files::{entries, file_name, read_limited, stays_inside};
use crate::language::{self, is_header, is_makefile, is_unit};

const MOST_FILES: usize = 500;
const MOST_BYTES: usize = 50_000_000;

pub fn gather(
    program: &Program,
    chosen: &[Chosen<'_>],
    submission: &Submission,
) -> Result<Sources> {
    // A student's own Makefile knows their files by their own names, and not by the manifest's.
    let makefile = chosen.iter().position(|file| is_makefile(&file_name(file.path)));
    let chosen = makefile.map_or(chosen, |index| &chosen[index..=index]);
    let mut sources = Reader::new(chosen, program.language, submission)?.finish();
    for file in &mut sources.files {
        if let Some(name) = required_path(file).or(file.misses_name().map(str::to_owned)) {
            file.name = name;
        }
    }
    let mut others = read_companions(program, chosen, submission);
    // `Sum (1).java` holds the class Sum too, and must not take the place of `Sum.java`.
    others.sort_by_key(|file| file_name(file.name.as_ref()) != file.own_name());
    for file in others {
        if !sources.has(&file.name) {
            sources.files.push(file);
        }
    }
    if makefile.is_some() {
        add_empty_folders(&mut sources, top_folder(&chosen[0]));
    }
    Ok(sources)
}

fn required_path(file: &SourceFile) -> Option<String> {
    let parsed = file.parsed.as_ref()?;
    parsed.language.required_path(&parsed.source, &file.name).filter(|path| stays_inside(path))
}

fn read_companions(
    program: &Program,
    chosen: &[Chosen<'_>],
    submission: &Submission,
) -> Vec<SourceFile> {
    let is_built_here = program.recipe.as_ref().is_some_and(|recipe| recipe.build.is_some());
    let mut companions = match chosen.first() {
        Some(first) => companions_of(first, program, submission),
        None => whole(submission),
    };
    companions.retain(|(_, path)| chosen.iter().all(|other| other.path != path));
    let mut files = Vec::new();
    let mut size = 0;
    for (name, path) in companions {
        if files.len() >= MOST_FILES || size >= MOST_BYTES {
            break;
        }
        let Ok(bytes) = read_limited(&path, 10 * LARGEST) else { continue };
        if is_built_here && is_build_product(&bytes) {
            continue;
        }
        let mut file = SourceFile::new(&name, &bytes, program.language, &submission.cache);
        file.path = Some(path);
        file.name = match required_path(&file) {
            // With no `sources`, the commands expect the student's own folders.
            Some(required) if chosen.is_empty() => {
                Path::new(&name).with_file_name(file_name(required.as_ref())).display().to_string()
            }
            required => required.unwrap_or(name),
        };
        size += bytes.len();
        files.push(file);
    }
    files
}

/// A Makefile may count on a folder for its output.
fn add_empty_folders(sources: &mut Sources, top: &Path) {
    const MOST_FOLDERS: usize = 50;
    let folders = entries(&Path::new(".").join(top)).filter(|entry| entry.path().is_dir());
    let mut names: Vec<_> =
        folders.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    names.retain(|name| {
        !name.starts_with('.')
            && sources.files.iter().all(|file| !Path::new(&file.name).starts_with(name))
    });
    let keepers = names.iter().map(|name| SourceFile::plain(&format!("{name}/.keep"), b""));
    sources.files.extend(keepers.take(MOST_FOLDERS));
}

/// The folder that the manifest's paths start from.
fn top_folder<'a>(first: &Chosen<'a>) -> &'a Path {
    let wanted = first.wanted.filter(|wanted| first.path.ends_with(wanted));
    first
        .path
        .ancestors()
        .nth(wanted.map_or(1, |wanted| wanted.split('/').count()))
        .unwrap_or(Path::new(""))
}

/// Every file, each with its path in the build.
fn whole(submission: &Submission) -> Vec<(String, PathBuf)> {
    let files = submission.candidates().iter();
    files.filter_map(|file| within(file.top(), &file.path)).collect()
}

/// The other files that go with `first`, the nearest first, each with its path in the build.
fn companions_of(
    first: &Chosen<'_>,
    program: &Program,
    submission: &Submission,
) -> Vec<(String, PathBuf)> {
    let top = top_folder(first);
    let mut sources: Vec<_> =
        submission.candidates().iter().filter(|file| is_source(file, program)).collect();
    sources.sort_by_key(|file| !file.path.starts_with(top));
    let beside = sources.into_iter().filter_map(|file| {
        let name = file_name(&file.path);
        let is_placed = language::of_file(&name, b"", None).is_some_and(|it| it.places_files());
        within(top, &file.path)
            .or_else(|| (file.named || is_placed).then(|| (name, file.path.clone())))
    });
    let here = Path::new(".").join(top);
    let imported = imported_by(&Path::new(".").join(first.path), &submission.cache);
    beside.chain(imported.iter().filter_map(|path| within(&here, path))).collect()
}

fn is_source(file: &Candidate, program: &Program) -> bool {
    let name = file_name(&file.path);
    let is_for_make = [".mk", ".inc", ".tpp", ".s"].iter().any(|end| name.ends_with(end));
    program.sources.iter().any(|wanted| is_like(wanted, file))
        || is_unit(&name)
        || is_header(&name)
        || is_makefile(&name)
        || is_for_make
}

fn within(top: &Path, path: &Path) -> Option<(String, PathBuf)> {
    let name = path.strip_prefix(top).ok()?.to_str().filter(|name| stays_inside(name))?;
    Some((name.to_owned(), path.to_owned()))
}
