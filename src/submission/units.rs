//! The C and C++ files that nothing names, and that the linker needs all the same.

use std::path::Path;
use std::sync::Arc;

use super::find::Missing;
use super::named::Submission;
use super::sources::{Sources, parse_file};
use super::versions::without_version;
use crate::assignment::Program;
use crate::files::file_name;
use crate::language::{self, Linkage, Parsed, Source, is_unit};

/// The nearest are looked into.
const MOST_SPARE: usize = 100;

/// A file that defines something which `sources` use and only declare. If two different files do,
/// and neither comes first, neither is taken.
pub fn next_needed<'a>(
    sources: &Sources,
    program: &Program,
    submission: &'a Submission,
) -> Result<Option<&'a Path>, Missing> {
    let mut spare = spare_units(sources, program, submission).into_iter().peekable();
    if spare.peek().is_none() {
        return Ok(None);
    }
    let provided = program.provided.iter().filter_map(|file| {
        let language = language::of_file(&file.name, b"", program.language)?;
        Some(submission.cache.parse(language, &file.bytes))
    });
    let provided: Vec<_> = provided.collect();
    let all = sources.parsed().chain(provided.iter().map(Arc::as_ref));
    let all: Vec<_> = all.collect();
    let built = all.iter().map(|parsed| parsed.linkage()).fold(Linkage::default(), Linkage::and);
    let all: Vec<_> = all.into_iter().map(|parsed| &parsed.source).collect();

    let mut needed = Vec::new();
    for path in spare {
        let Some(parsed) = parse_file(path, None, &submission.cache) else { continue };
        let linkage = parsed.linkage();
        if !parsed.has_main()
            && !built.clashes_with(&linkage)
            && built.wanted_from(&linkage).any(|name| is_used(&all, name))
        {
            needed.push(Unit { path, parsed, linkage });
        }
    }
    needed.sort_by_key(|unit| rank(unit.path));
    let Some(first) = needed.first() else { return Ok(None) };
    let rivals = needed
        .iter()
        .filter(|other| rank(other.path) == rank(first.path) && first.is_rival_of(other));
    if rivals.clone().next().is_none() {
        return Ok(Some(first.path));
    }
    let candidates = [first].into_iter().chain(rivals).map(|unit| unit.path.display().to_string());
    Err(Missing { file: file_name(first.path), candidates: candidates.collect() })
}

/// As with any source, the shallowest comes first, and then one that is not named as a copy.
fn rank(path: &Path) -> (usize, bool) {
    let name = file_name(path);
    (path.components().count(), without_version(&name) != name.to_lowercase())
}

struct Unit<'a> {
    path: &'a Path,
    parsed: Arc<Parsed>,
    linkage: Linkage,
}

impl Unit<'_> {
    fn is_rival_of(&self, other: &Self) -> bool {
        self.linkage.clashes_with(&other.linkage)
            && self.parsed.source.text != other.parsed.source.text
    }
}

/// Its declaration names it once. An operator is used without its name.
fn is_used(sources: &[&Source], name: &str) -> bool {
    let tokens = sources.iter().flat_map(|source| source.tokens());
    name.starts_with("operator") || tokens.filter(|token| token.text == name).count() > 1
}

/// The files in the program's language that are not built with it, and are no copy of the course's.
pub fn spare_units<'a>(
    sources: &Sources,
    program: &Program,
    submission: &'a Submission,
) -> Vec<&'a Path> {
    let Some(language) = program.language.filter(|_| sources.unit_extension().is_some()) else {
        return Vec::new();
    };
    let mut paths = submission.own_paths();
    paths.retain(|path| {
        let name = file_name(path);
        is_unit(&name)
            && language::of_file(&name, b"", None).is_some_and(|it| it.key() == language.key())
            && !sources.has_path(path)
            && program.provided.iter().all(|ours| !path.ends_with(&ours.name))
    });
    paths.truncate(MOST_SPARE);
    paths
}
