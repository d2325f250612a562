//! Choosing which of a submission's files are a program's sources.

use std::path::Path;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::NotBuilt;
use super::sources::LARGEST;
use super::submission::Candidate;
use crate::assignment::Assignment;
use crate::files::read_limited;

pub struct Chosen<'a> {
    pub path: &'a Path,
    /// The name that the assignment gives this file, if it asks for it.
    pub wanted: Option<&'a str>,
}

pub fn choose<'a>(
    assignment: &'a Assignment,
    program: usize,
    files: &'a [Candidate],
) -> Result<Vec<Chosen<'a>>, NotBuilt> {
    let all_wanted = assignment.programs.iter().flat_map(|program| &program.sources);
    let rightly_named: Vec<_> = all_wanted.filter_map(|wanted| by_name(wanted, files)).collect();
    let mut spare: Vec<&Candidate> = files
        .iter()
        .filter(|file| !rightly_named.iter().any(|other| other.path == file.path))
        .collect();
    let sources = &assignment.programs[program].sources;
    let mut chosen = Vec::new();
    for wanted in sources {
        let file = by_name(wanted, files).map_or_else(|| stand_in(wanted, &spare), Ok)?;
        spare.retain(|other| other.path != file.path);
        chosen.push(Chosen { path: &file.path, wanted: Some(wanted) });
    }
    // Files named on the command line are meant to be built together.
    let helpers = spare
        .into_iter()
        .filter(|file| file.named && is_like(&sources[0], file) && !has_main(file));
    chosen.extend(helpers.map(|file| Chosen { path: &file.path, wanted: None }));
    Ok(chosen)
}

/// The shallowest file with this name, or else with this name in other letter case.
fn by_name<'a>(wanted: &str, files: &'a [Candidate]) -> Option<&'a Candidate> {
    let lower = |path: &Path| path.to_string_lossy().to_lowercase();
    let matches =
        files.iter().filter(|file| Path::new(&lower(&file.path)).ends_with(wanted.to_lowercase()));
    let rank = |file: &Candidate| (file.depth, !file.path.ends_with(wanted));
    let best = matches.clone().min_by_key(|file| rank(file))?;
    // Two folders that each hold one may be two students' work.
    (matches.filter(|file| rank(file) == rank(best)).count() == 1).then_some(best)
}

/// The one file that could be `wanted` under another name.
fn stand_in<'a>(wanted: &str, spare: &[&'a Candidate]) -> Result<&'a Candidate, NotBuilt> {
    let stem = |name: &str| name.split('.').next().unwrap_or_default().to_lowercase();
    let having = |test: &dyn Fn(&Candidate) -> bool| -> Vec<&'a Candidate> {
        spare.iter().copied().filter(|file| test(file)).collect()
    };
    let mut candidates = having(&|file| is_like(wanted, file));
    if candidates.is_empty() {
        // Such as Lab6.c.txt, Lab6.cpp or plain Lab6.
        candidates = having(&|file| {
            (file.named || stem(&file_name(&file.path)) == stem(wanted)) && has_main(file)
        });
    }
    let programs: Vec<_> =
        candidates.iter().copied().take(100).filter(|file| has_main(file)).collect();
    match (&candidates[..], &programs[..]) {
        ([only], _) | (_, [only]) => Ok(only),
        _ => Err(NotBuilt::Missing {
            file: wanted.to_owned(),
            candidates: if candidates.is_empty() { having(&|file| file.named) } else { candidates }
                .iter()
                .map(|file| file.path.display().to_string())
                .collect(),
        }),
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn is_like(wanted: &str, file: &Candidate) -> bool {
    let extensions = Path::new(wanted).extension().zip(file.path.extension());
    extensions.is_some_and(|(wanted, found)| wanted.eq_ignore_ascii_case(found))
}

/// Whether it looks like a whole program in C or one of its relatives.
fn has_main(file: &Candidate) -> bool {
    static MAIN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)\bmain\s*\([^)]*\)[^:;{]*\{").expect("it is valid"));
    read_limited(&file.path, LARGEST)
        .is_ok_and(|bytes| !bytes.contains(&0) && MAIN.is_match(&bytes))
}
