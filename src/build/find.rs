//! Choosing which of a submission's files are a program's sources.

use std::path::Path;

use super::sources::LARGEST;
use super::submission::Candidate;
use super::{NotBuilt, reach};
use crate::assignment::Program;
use crate::files::{file_name, read_limited};
use crate::text::pattern;

const SCRIPTS: [&str; 5] = ["py", "js", "mjs", "cjs", "sh"];

pub struct Chosen<'a> {
    pub path: &'a Path,
    /// The name that the assignment gives this file, if it asks for it.
    pub wanted: Option<&'a str>,
    /// Whether it was named by itself, so that the folder around it is not the student's.
    pub alone: bool,
}

pub fn choose<'a>(
    programs: &'a [Program],
    program: &'a Program,
    files: &'a [Candidate],
) -> Result<Vec<Chosen<'a>>, NotBuilt> {
    let all_wanted = programs.iter().flat_map(|program| &program.sources);
    let rightly_named: Vec<_> = all_wanted.filter_map(|wanted| by_name(wanted, files)).collect();
    let is_spare = |file: &&Candidate| rightly_named.iter().all(|other| other.path != file.path);
    // A student's copy of one of the course's files is not their own work under another name.
    let is_course_file = |file: &Candidate| {
        program.provided.iter().chain(&program.driver).any(|ours| file.path.ends_with(&ours.name))
    };
    let mut spare: Vec<_> =
        files.iter().filter(is_spare).filter(|file| !is_course_file(file)).collect();
    let mut chosen = Vec::new();
    for wanted in &program.sources {
        let misnamed = || misnamed(wanted, &spare, &|file| fits_clues(file, program, programs));
        let file = match by_name(wanted, files) {
            // In Java, a student may give the name to a class of theirs and keep `main` in another.
            Some(file)
                if wanted.ends_with(".java")
                    && chosen.is_empty()
                    && program.provided.is_empty()
                    && !has_main(&file.path) =>
            {
                misnamed().ok().filter(|other| has_main(&other.path)).unwrap_or(file)
            }
            found => found.map_or_else(misnamed, Ok)?,
        };
        spare.retain(|other| other.path != file.path);
        chosen.push(Chosen { path: &file.path, wanted: Some(wanted), alone: file.named });
    }
    // Files named on the command line are meant to be built together.
    let is_helper = |file: &&Candidate| {
        file.named
            && program.sources.first().is_some_and(|first| is_like(first, file))
            && !has_main(&file.path)
    };
    chosen.extend(spare.into_iter().filter(is_helper).map(|file| Chosen {
        path: &file.path,
        wanted: None,
        alone: true,
    }));
    Ok(chosen)
}

/// Another program's files, as the sources of `program`.
pub fn renamed<'a>(chosen: Vec<Chosen<'a>>, program: &'a Program) -> Vec<Chosen<'a>> {
    let mut names = program.sources.iter().map(String::as_str);
    chosen.into_iter().map(|file| Chosen { wanted: names.next(), ..file }).collect()
}

/// A misnamed file belongs to the program whose clue it holds, or else to one that has no clue.
fn fits_clues(file: &Candidate, program: &Program, programs: &[Program]) -> bool {
    let holds = |clue: &String| {
        read_limited(&file.path, LARGEST)
            .is_ok_and(|bytes| String::from_utf8_lossy(&bytes).to_lowercase().contains(clue))
    };
    match &program.clue {
        Some(clue) => holds(clue),
        None => !programs.iter().filter_map(|other| other.clue.as_ref()).any(holds),
    }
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
fn misnamed<'a>(
    wanted: &str,
    spare: &[&'a Candidate],
    fits: &dyn Fn(&Candidate) -> bool,
) -> Result<&'a Candidate, NotBuilt> {
    let stem = |name: &str| name.split('.').next().unwrap_or_default().to_lowercase();
    let having = |test: &dyn Fn(&Candidate) -> bool| -> Vec<&'a Candidate> {
        spare.iter().copied().filter(|file| test(file) && fits(file)).collect()
    };
    let mut candidates = having(&|file| is_like(wanted, file));
    if candidates.is_empty() {
        // Such as Lab6.c.txt, Lab6.cpp or plain Lab6.
        candidates = having(&|file| {
            (file.named || stem(&file_name(&file.path)) == stem(wanted)) && has_main(&file.path)
        });
    }
    let programs = entry_points(&candidates[..candidates.len().min(100)], |file| &file.path);
    match (&candidates[..], &programs[..]) {
        ([only], _) | (_, &[only]) => Ok(only),
        _ => Err(NotBuilt::Missing {
            file: wanted.to_owned(),
            candidates: if candidates.is_empty() { having(&|file| file.named) } else { candidates }
                .iter()
                .map(|file| file.path.display().to_string())
                .collect(),
        }),
    }
}

/// The files that could each be a whole program: those with a `main`, or else the scripts that no
/// other imports.
pub fn entry_points<File>(files: &[File], path: impl Fn(&File) -> &Path) -> Vec<&File> {
    let is_script =
        |file| path(file).extension().is_some_and(|e| SCRIPTS.iter().any(|script| e == *script));
    let scripts = files.iter().filter(|&file| is_script(file));
    let imported: Vec<_> = scripts
        .flat_map(|file| reach::imports(&Path::new(".").join(path(file))).readable)
        .collect();
    let is_imported = |file| imported.contains(&Path::new(".").join(path(file)));
    files
        .iter()
        .filter(|&file| if is_script(file) { !is_imported(file) } else { has_main(path(file)) })
        .collect()
}

pub fn is_like(wanted: &str, file: &Candidate) -> bool {
    let extensions = Path::new(wanted).extension().zip(file.path.extension());
    extensions.is_some_and(|(wanted, found)| wanted.eq_ignore_ascii_case(found))
}

/// Whether it looks like a whole program in C or one of its relatives.
pub fn has_main(path: &Path) -> bool {
    let main = pattern!(bytes: r"(?-u)\bmain\s*\([^)]*\)[^:;{]*\{");
    read_limited(path, LARGEST).is_ok_and(|bytes| !bytes.contains(&0) && main.is_match(&bytes))
}
