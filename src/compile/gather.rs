//! The files that a recipe's commands get to see.
//!
//! What a student's own runs left behind, such as object files and saved games, is left out, so
//! that it changes no mark.

use std::path::{Path, PathBuf};

use super::find::{Chosen, file_name, is_like};
use super::sources::{LARGEST, is_c, is_header};
use super::submission::Candidate;
use super::{SourceFile, Sources, reach};
use crate::assignment::Program;
use crate::error::Result;
use crate::files::{read_limited, stays_inside};

const MOST_FILES: usize = 500;
const MOST_BYTES: usize = 50_000_000;

pub fn gather(program: &Program, chosen: &[Chosen<'_>], files: &[Candidate]) -> Result<Sources> {
    let mut sources = Sources::read(chosen)?;
    for file in &mut sources.files {
        // The commands use the manifest's names. Java ties a file's name to its class's.
        if let Some((_, wanted)) = file.misnamed.as_ref().filter(|_| java_class(file).is_none()) {
            file.name.clone_from(wanted);
        }
    }
    let mut bytes = 0;
    for (name, path) in companions(program, chosen, files) {
        let is_new = chosen.iter().all(|file| file.path != path)
            && sources.files.iter().all(|file| file.name != name);
        let has_room = sources.files.len() < MOST_FILES && bytes < MOST_BYTES;
        let Some(content) =
            (is_new && has_room).then(|| read_limited(&path, 10 * LARGEST).ok()).flatten()
        else {
            continue;
        };
        let is_built_here = program.recipe.as_ref().is_some_and(|recipe| recipe.build.is_some());
        if !(is_built_here && is_build_product(&content)) {
            bytes += content.len();
            sources.files.push(SourceFile::ours(&name, &content));
        }
    }
    Ok(sources)
}

/// The other files that go with those chosen, each with its path in the build folder.
fn companions(
    program: &Program,
    chosen: &[Chosen<'_>],
    files: &[Candidate],
) -> Vec<(String, PathBuf)> {
    let Some(first) = chosen.first() else {
        let below_top = |file: &Candidate| {
            let top = file.path.ancestors().nth(file.depth + 1)?;
            within(top, &file.path)
        };
        return files.iter().filter_map(below_top).collect();
    };
    let levels = first
        .wanted
        .filter(|wanted| first.path.ends_with(wanted))
        .map_or(1, |wanted| wanted.split('/').count());
    let top = first.path.ancestors().nth(levels).unwrap_or(Path::new(""));
    let is_source = |file: &&Candidate| {
        let name = file_name(&file.path);
        program.sources.iter().any(|wanted| is_like(wanted, file))
            || is_c(&name)
            || is_header(&name)
            || name.eq_ignore_ascii_case("makefile")
    };
    let beside = files.iter().filter(is_source).filter_map(|file| {
        within(top, &file.path)
            .or_else(|| file.named.then(|| (file_name(&file.path), file.path.clone())))
    });
    let top = Path::new(".").join(top);
    let imported = reach::imports(&Path::new(".").join(first.path)).readable;
    beside.chain(imported.iter().filter_map(|path| within(&top, path))).collect()
}

fn within(top: &Path, path: &Path) -> Option<(String, PathBuf)> {
    let name = path.strip_prefix(top).ok()?.to_str().filter(|name| stays_inside(name))?;
    Some((name.to_owned(), path.to_owned()))
}

/// A binary, an object file, a library or a Java class.
fn is_build_product(content: &[u8]) -> bool {
    const STARTS: [&[u8]; 4] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"!<arch>\n"];
    STARTS.iter().any(|magic| content.starts_with(magic))
}

/// The name by which `java` runs this file: its package, if it has one, and its class.
pub fn java_class(file: &SourceFile) -> Option<String> {
    let is_name = |text: &str| text.chars().all(|c| c.is_alphanumeric() || "_.".contains(c));
    let class = file_name(file.name.as_ref())
        .strip_suffix(".java")
        .filter(|class| is_name(class))?
        .to_owned();
    let text = String::from_utf8_lossy(&file.bytes);
    let package =
        text.lines().find_map(|line| line.trim().strip_prefix("package ")?.split(';').next());
    Some(match package.map(str::trim).filter(|package| is_name(package)) {
        Some(package) => format!("{package}.{class}"),
        None => class,
    })
}
