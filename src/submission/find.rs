//! Choosing which of a submission's files are a program's sources.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::imports::imported_by;
use super::named::{Candidate, Submission};
use super::sources::{LARGEST, parse_file};
use crate::assignment::{CourseFile, Program};
use crate::files::{file_name, read_limited};
use crate::language::{self, Language, ParseCache, Parsed};

/// No more than this many files are parsed in search of the one with `main`.
const MOST_COMPARED: usize = 100;

pub struct Chosen<'a> {
    pub path: &'a Path,
    /// The name that the assignment gives this file, if it asks for it.
    pub wanted: Option<&'a str>,
    /// Whether it was named by itself, so that the folder around it is not the student's.
    pub alone: bool,
}

/// A file that the program needs, and that no one file can be taken for.
#[derive(Debug, Clone, Hash, Serialize, Deserialize)]
pub struct Missing {
    pub file: String,
    /// The paths of those that it might be.
    pub candidates: Vec<String>,
}

impl Missing {
    pub fn file(name: &str) -> Self {
        Self { file: name.to_owned(), candidates: Vec::new() }
    }

    /// The names of the only candidate's language and of the file's, if they differ.
    pub fn languages(&self) -> Option<[&'static str; 2]> {
        let [only] = &self.candidates[..] else { return None };
        let title = |name: &str| Some(language::of_file(name, b"", None)?.title());
        Some([title(only)?, title(&self.file)?]).filter(|[theirs, ours]| theirs != ours)
    }
}

pub struct Finder<'a> {
    pub programs: &'a [Program],
    pub submission: &'a Submission,
}

impl<'a> Finder<'a> {
    pub fn choose(&self, program: &'a Program) -> Result<Vec<Chosen<'a>>, Missing> {
        let mut spare = self.spare_files(program);
        let mut chosen = Vec::new();
        for wanted in &program.sources {
            let file = match self.by_name(wanted) {
                Some(file) => file,
                None => self.misnamed(wanted, program, &spare)?,
            };
            spare.retain(|other| other.path != file.path);
            chosen.push(Chosen { path: &file.path, wanted: Some(wanted), alone: file.named });
        }
        // Files named on the command line are meant to be built together.
        if let Some(first) = program.sources.first() {
            spare.retain(|file| {
                file.named && is_like(first, file) && !self.has_main(file, first, program)
            });
            chosen.extend(spare.iter().map(|file| Chosen {
                path: &file.path,
                wanted: None,
                alone: true,
            }));
        }
        Ok(chosen)
    }

    /// Those that no program asks for by name. A student's copy of one of the course's files is not
    /// their own work under another name, so it is left out too.
    fn spare_files(&self, program: &Program) -> Vec<&'a Candidate> {
        let all_wanted = self.programs.iter().flat_map(|program| &program.sources);
        let rightly_named: Vec<_> = all_wanted.filter_map(|wanted| self.by_name(wanted)).collect();
        let mut spare: Vec<_> = self.submission.candidates().iter().collect();
        spare.retain(|file| rightly_named.iter().all(|other| other.path != file.path));
        for ours in &program.provided {
            spare.retain(|file| !file.path.ends_with(&ours.name));
        }
        if let Some(driver) = &program.driver {
            let has_other = spare.iter().any(|file| {
                !file.path.ends_with(&driver.name)
                    && program.sources.iter().any(|it| is_like(it, file))
            });
            spare.retain(|file| {
                !file.path.ends_with(&driver.name)
                    || !has_other && self.adds_to(driver, file, program)
            });
        }
        spare
    }

    /// Whether `file` defines anything that `driver` does not, and so is more than a copy of it.
    fn adds_to(&self, driver: &CourseFile, file: &Candidate, program: &Program) -> bool {
        let cache = &self.submission.cache;
        let Some(theirs) = parse_file(&file.path, program.language, cache) else { return false };
        let ours = cache.parse(theirs.language, &driver.bytes);
        !theirs.linkage().defined.is_subset(&ours.linkage().defined)
    }

    /// The shallowest file with this name, or else with this name in other letter case.
    fn by_name(&self, wanted: &str) -> Option<&'a Candidate> {
        let matches = self.submission.candidates().iter().filter(|file| {
            Path::new(&file.path.to_string_lossy().to_lowercase()).ends_with(wanted.to_lowercase())
        });
        let best = matches.clone().min_by_key(|file| rank(file, wanted))?;
        // Two folders that each hold one may be two students' work.
        (matches.filter(|file| rank(file, wanted) == rank(best, wanted)).count() == 1)
            .then_some(best)
    }

    /// The one file that could be `wanted` under another name.
    fn misnamed(
        &self,
        wanted: &str,
        program: &Program,
        spare: &[&'a Candidate],
    ) -> Result<&'a Candidate, Missing> {
        let mut candidates = self.fitting(program, spare, |file| is_like(wanted, file));
        let is_meant =
            |file: &Candidate| file.named || stem(&file_name(&file.path)) == stem(wanted);
        if candidates.is_empty() {
            // Such as Lab6.c.txt, Lab6.cpp or plain Lab6.
            candidates = self.fitting(program, spare, |file| {
                is_meant(file)
                    && self.has_main(file, wanted, program)
                    && !self.is_in_another_language(file, wanted, program)
            });
        }
        if let [only] = candidates[..] {
            return Ok(only);
        }
        let paths: Vec<_> = candidates.iter().take(MOST_COMPARED).map(|file| &*file.path).collect();
        if let [only] =
            entry_points(&paths, language_of(wanted, program), &self.submission.cache)[..]
        {
            return Ok(candidates[only]);
        }
        if candidates.is_empty() {
            candidates = self.fitting(program, spare, |file| {
                file.named || (is_meant(file) && self.is_in_another_language(file, wanted, program))
            });
        }
        let candidates = candidates.iter().map(|file| file.path.display().to_string()).collect();
        Err(Missing { file: wanted.to_owned(), candidates })
    }

    /// Those of `files` that pass `test` and fit the clues. A misnamed file belongs to the program
    /// whose clue it holds, or else to one that has no clue.
    fn fitting(
        &self,
        program: &Program,
        files: &[&'a Candidate],
        test: impl Fn(&Candidate) -> bool,
    ) -> Vec<&'a Candidate> {
        let mut files: Vec<_> = files.iter().copied().filter(|file| test(file)).collect();
        if let Some(clue) = &program.clue {
            return self.holding(clue, program, &files);
        }
        for other in self.programs {
            let taken = other.clue.as_ref().map(|clue| self.holding(clue, other, &files));
            files.retain(|file| taken.iter().flatten().all(|it| it.path != file.path));
        }
        files
    }

    /// A clue may be meant for a comment, and counts there only if no file has it in its code.
    fn holding(
        &self,
        clue: &str,
        program: &Program,
        files: &[&'a Candidate],
    ) -> Vec<&'a Candidate> {
        let mut anywhere = files.to_vec();
        anywhere.retain(|file| {
            let bytes = read_limited(&file.path, LARGEST).unwrap_or_default();
            String::from_utf8_lossy(&bytes).to_lowercase().contains(clue)
        });
        let mut in_code = anywhere.clone();
        in_code.retain(|file| {
            let parsed = parse_file(&file.path, program.language, &self.submission.cache);
            parsed.is_some_and(|it| it.source.without_comments().to_lowercase().contains(clue))
        });
        if in_code.is_empty() { anywhere } else { in_code }
    }

    /// Whether its code bears out a name that says so. An IDE may well save plain C as `Lab6.cpp`.
    fn is_in_another_language(&self, file: &Candidate, wanted: &str, program: &Program) -> bool {
        let cache = &self.submission.cache;
        let as_named = parse_file(&file.path, None, cache);
        let as_wanted = parse_file(&file.path, language_of(wanted, program), cache);
        let (Some(as_named), Some(as_wanted)) = (as_named, as_wanted) else { return false };
        let parses = |file: &Parsed| file.source.root().is_some_and(|root| !root.has_error());
        // Only C++ has headers with no extension.
        let has_own_header = as_named.system_headers().iter().any(|name| !name.contains('.'));
        as_named.language.key() != as_wanted.language.key()
            && (has_own_header || (parses(&as_named) && !parses(&as_wanted)))
    }

    /// Whether `file`, taken for one like `wanted`, is a whole program.
    fn has_main(&self, file: &Candidate, wanted: &str, program: &Program) -> bool {
        let parsed = language_of(wanted, program)
            .and_then(|language| parse_file(&file.path, Some(language), &self.submission.cache));
        parsed.is_some_and(|parsed| parsed.has_main())
    }
}

/// Another program's files, as the sources of `program`.
pub fn renamed<'a>(chosen: Vec<Chosen<'a>>, program: &'a Program) -> Vec<Chosen<'a>> {
    let mut names = program.sources.iter().map(String::as_str);
    chosen.into_iter().map(|file| Chosen { wanted: names.next(), ..file }).collect()
}

/// The indexes of the files that could each be a whole program: those with a `main`, and the
/// scripts that no other imports. With no `language`, each is read in its own.
pub fn entry_points(
    paths: &[&Path],
    language: Option<&'static dyn Language>,
    cache: &ParseCache,
) -> Vec<usize> {
    let paths: Vec<_> = paths.iter().map(|path| Path::new(".").join(path)).collect();
    let imported: Vec<_> = paths.iter().flat_map(|path| imported_by(path, cache)).collect();
    let mut indexes: Vec<_> = (0..paths.len()).collect();
    indexes.retain(|&index| match parse_file(&paths[index], language, cache) {
        Some(parsed) if parsed.language.is_script() => !imported.contains(&paths[index]),
        Some(parsed) => parsed.has_main(),
        None => false,
    });
    indexes
}

fn rank(file: &Candidate, wanted: &str) -> (usize, bool) {
    (file.depth, !file.path.ends_with(wanted))
}

pub fn is_like(wanted: &str, file: &Candidate) -> bool {
    let extensions = Path::new(wanted).extension().zip(file.path.extension());
    extensions.is_some_and(|(wanted, found)| wanted.eq_ignore_ascii_case(found))
}

fn language_of(wanted: &str, program: &Program) -> Option<&'static dyn Language> {
    language::of_file(wanted, b"", program.language)
}

fn stem(name: &str) -> String {
    name.split('.').next().unwrap_or_default().to_lowercase()
}
