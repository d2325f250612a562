//! The files that a recipe's commands get to see.
//!
//! What a student's own runs left behind, such as object files and saved games, is left out, so
//! that it changes no mark.

use std::path::{Path, PathBuf};

use super::binary::is_build_product;
use super::find::{Chosen, is_like};
use super::sources::{LARGEST, is_c, is_header};
use super::submission::Candidate;
use super::{SourceFile, Sources, java, reach};
use crate::assignment::Program;
use crate::error::Result;
use crate::files::{entries, file_name, read_limited, stays_inside};

const MOST_FILES: usize = 500;
const MOST_BYTES: usize = 50_000_000;

pub fn gather(program: &Program, chosen: &[Chosen<'_>], files: &[Candidate]) -> Result<Sources> {
    // A student's own Makefile knows their files by their own names, and not by the manifest's.
    let makefile = chosen.iter().position(|file| is_makefile(&file_name(file.path)));
    let chosen = makefile.map_or(chosen, |index| &chosen[index..=index]);
    let mut sources = Sources::read(chosen)?;
    for file in &mut sources.files {
        let wanted = file.misnamed.as_ref().map(|(_, wanted)| wanted.clone());
        file.name = java::place(file).or(wanted).unwrap_or_else(|| file.name.clone());
    }
    let is_built_here = program.recipe.as_ref().is_some_and(|recipe| recipe.build.is_some());
    let (top, mut bytes) = (chosen.first().map(top_folder), 0);
    for (name, path) in companions(program, chosen, files, top) {
        if sources.files.len() >= MOST_FILES || bytes >= MOST_BYTES {
            break;
        }
        let Ok(content) = read_limited(&path, 10 * LARGEST) else { continue };
        let mut file = SourceFile { path: Some(path.clone()), ..SourceFile::ours(&name, &content) };
        file.name = top.and(java::place(&file)).unwrap_or(name);
        let is_new = chosen.iter().all(|other| other.path != path)
            && sources.files.iter().all(|other| other.name != file.name);
        if is_new && !(is_built_here && is_build_product(&content)) {
            bytes += content.len();
            sources.files.push(file);
        }
    }
    if let (Some(_), Some(top)) = (makefile, top) {
        // A Makefile may count on a folder for its output.
        let folders = entries(&Path::new(".").join(top)).filter(|entry| entry.path().is_dir());
        let names = folders
            .filter_map(|entry| entry.file_name().into_string().ok())
            .filter(|name| !name.starts_with('.'));
        let is_absent = |name: &String| {
            sources.files.iter().all(|file| !Path::new(&file.name).starts_with(name))
        };
        let absent: Vec<_> = names.filter(is_absent).take(50).collect();
        sources
            .files
            .extend(absent.iter().map(|name| SourceFile::ours(&format!("{name}/.keep"), b"")));
    }
    Ok(sources)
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

/// The other files that go with those chosen, the nearest first, each with its path in the build.
fn companions(
    program: &Program,
    chosen: &[Chosen<'_>],
    files: &[Candidate],
    top: Option<&Path>,
) -> Vec<(String, PathBuf)> {
    let (Some(first), Some(top)) = (chosen.first(), top) else {
        return files
            .iter()
            .filter_map(|file| within(file.path.ancestors().nth(file.depth + 1)?, &file.path))
            .collect();
    };
    let is_source = |file: &&Candidate| {
        let name = file_name(&file.path);
        let is_for_make = [".mk", ".inc", ".tpp", ".s"].iter().any(|end| name.ends_with(end));
        program.sources.iter().any(|wanted| is_like(wanted, file))
            || is_c(&name)
            || is_header(&name)
            || is_makefile(&name)
            || is_for_make
    };
    let mut sources: Vec<_> = files.iter().filter(is_source).collect();
    sources.sort_by_key(|file| !file.path.starts_with(top));
    let beside = sources.into_iter().filter_map(|file| {
        let name = file_name(&file.path);
        within(top, &file.path)
            .or_else(|| (file.named || name.ends_with(".java")).then(|| (name, file.path.clone())))
    });
    let (here, imported) =
        (Path::new(".").join(top), reach::imports(&Path::new(".").join(first.path)).readable);
    beside.chain(imported.iter().filter_map(|path| within(&here, path))).collect()
}

fn within(top: &Path, path: &Path) -> Option<(String, PathBuf)> {
    let name = path.strip_prefix(top).ok()?.to_str().filter(|name| stays_inside(name))?;
    Some((name.to_owned(), path.to_owned()))
}

pub fn is_makefile(name: &str) -> bool {
    name.eq_ignore_ascii_case("makefile")
}
