//! The edited copies of a program, made with as few builds as its language allows.
//!
//! A script needs none: the edited file is put in its place. Other edits are woven into one program,
//! some hundreds at a time. An edit that cannot be woven gets a build of its own, if it is a likely one.

use std::collections::BTreeSet;

use super::target::{Mended, Target};
use crate::error::Result;
use crate::language::{
    CHOICE_FILE, Dialect, Edit, Parsed, Sureness, Woven, can_weave, guarded, weave,
};
use crate::mark::Builds;
use crate::results::Row;
use crate::submission::SourceFile;
use crate::sys::{Worker, share_out};
use crate::text::{encode, pattern};

/// With more, a Java method may grow past the size that a class can hold.
const MOST_WOVEN: usize = 400;
/// A compiler names the edits that it refuses, though not all at once.
const MOST_ATTEMPTS: usize = 4;

/// One edit, in one of the student's files.
pub struct Trial<'a> {
    pub file: &'a SourceFile,
    pub parsed: &'a Parsed,
    pub edit: Edit,
}

pub struct Copies<'a> {
    trials: &'a [Trial<'a>],
    original: &'a Builds<'a>,
    target: &'a Target<'a>,
    /// Each woven program, with the indexes of the trials in it.
    woven: Vec<(Builds<'a>, BTreeSet<usize>)>,
    /// The indexes of the trials that get a build of their own.
    alone: Vec<usize>,
    is_script: bool,
    /// The cases in which a copy with no edit does as the program did.
    sample: Vec<&'a Row>,
}

impl Trial<'_> {
    pub fn is_telling(&self) -> bool {
        self.edit.classic.entry().sureness == Sureness::Telling
    }

    pub fn line(&self) -> (String, usize) {
        (self.file.name.clone(), self.parsed.source.line_number(self.edit.at))
    }

    /// Just as the student's own program is built.
    pub fn built<'b>(
        &self,
        original: &Builds<'b>,
        program: usize,
        worker: &Worker,
    ) -> Option<Builds<'b>> {
        original.edited(program, &[(&self.file.name, self.text())], worker)
    }

    fn text(&self) -> String {
        self.parsed.source.edited(self.edit.changes.clone())
    }

    fn guard(&self, text: &str, number: usize) -> Option<String> {
        guarded(&Parsed::new(self.parsed.language, &encode(text)), number)
    }
}

impl<'a> Copies<'a> {
    pub fn of(
        trials: &'a [Trial<'a>],
        original: &'a Builds<'a>,
        target: &'a Target<'a>,
        dialect: &Dialect,
        workers: &mut [Worker],
    ) -> Result<Self> {
        let (woven, alone, is_script) = (Vec::new(), Vec::new(), !dialect.has_braces);
        let mut copies =
            Self { trials, original, target, woven, alone, is_script, sample: target.sample() };
        if is_script {
            return Ok(copies);
        }
        let mut weavable = Vec::from_iter(0..trials.len());
        weavable.retain(|&index| can_weave(&trials[index].parsed.source, &trials[index].edit));
        let size = weavable.len().div_ceil(weavable.len().div_ceil(MOST_WOVEN).max(1));
        let parts: Vec<_> = weavable.chunks(size.max(1)).collect();
        let built =
            share_out(workers, &parts, |worker, part| Ok(copies.build_woven(part, worker)))?;
        copies.woven.extend(built.into_iter().flatten());
        if let Some((plain, _)) = copies.woven.first() {
            let rows = &copies.sample;
            let kept = share_out(workers, rows, |worker, row| {
                Ok(target.is_faithful(row, plain, worker).then_some(*row))
            })?;
            // If merely moving its code passes the example, every edit would seem to.
            match kept[0] {
                Some(_) => copies.sample = kept.into_iter().flatten().collect(),
                None => copies.woven.clear(),
            }
        }
        let rest = (0..trials.len()).filter(|index| copies.woven_with(*index).is_none());
        let likely =
            rest.filter(|&index| trials[index].edit.classic.entry().sureness < Sureness::Anywhere);
        copies.alone = likely.take(dialect.most_builds).collect();
        Ok(copies)
    }

    /// What the trial with this index mends at a glance, and what it cost to find that out.
    pub fn screen(&self, index: usize, worker: &Worker) -> (Option<Mended>, usize) {
        match self.copy(index, worker) {
            Some(copy) => self.target.screen(&self.sample, &copy, worker),
            None => (None, 0),
        }
    }

    fn copy(&self, index: usize, worker: &Worker) -> Option<Builds<'a>> {
        let trial = &self.trials[index];
        let program = self.target.program();
        if let Some(woven) = self.woven_with(index) {
            return woven.with_file(program, CHOICE_FILE, (index + 1).to_string().into(), worker);
        }
        if self.is_script {
            let text = trial.guard(&trial.text(), 0)?;
            return self.original.with_file(program, &trial.file.name, encode(&text), worker);
        }
        self.alone.contains(&index).then(|| trial.built(self.original, program, worker))?
    }

    fn woven_with(&self, index: usize) -> Option<&Builds<'a>> {
        self.woven.iter().find(|(_, indexes)| indexes.contains(&index)).map(|(builds, _)| builds)
    }

    /// Without those edits that the compiler refuses.
    fn build_woven(
        &self,
        part: &[usize],
        worker: &Worker,
    ) -> Option<(Builds<'a>, BTreeSet<usize>)> {
        let mut indexes = BTreeSet::from_iter(part.iter().copied());
        for _ in 0..MOST_ATTEMPTS {
            let files = self.weave_files(&indexes);
            let mut texts = Vec::new();
            for (number, (trial, woven)) in files.iter().enumerate() {
                texts.push((trial.file.name.as_str(), trial.guard(&woven.0, number)?));
            }
            let messages =
                match self.original.roughly_edited(self.target.program(), &texts, worker)? {
                    Ok(builds) => return Some((builds, indexes)),
                    Err(messages) => messages,
                };
            let before = indexes.len();
            for (trial, woven) in &files {
                let refused = refused_edits(&messages, &trial.file.name, woven);
                indexes.retain(|index| !refused.contains(&(index + 1)));
            }
            if indexes.len() == before {
                break;
            }
        }
        None
    }

    /// Each file that has any of these trials, with one of them.
    fn weave_files(&self, indexes: &BTreeSet<usize>) -> Vec<(&'a Trial<'a>, Woven)> {
        let mut all: Vec<_> =
            indexes.iter().map(|&index| (index + 1, &self.trials[index])).collect();
        all.sort_by_key(|(_, trial)| &trial.file.name);
        let mut files = Vec::new();
        for of_file in all.chunk_by(|(_, first), (_, second)| first.file.name == second.file.name) {
            let Parsed { language, source } = of_file[0].1.parsed;
            let edits: Vec<_> =
                of_file.iter().map(|(number, trial)| (*number, &trial.edit)).collect();
            files.extend(
                language.dialect().map(|dialect| (of_file[0].1, weave(source, dialect, &edits))),
            );
        }
        files
    }
}

/// The numbers of those on whose lines the compiler has an error.
fn refused_edits(messages: &str, file: &str, woven: &Woven) -> BTreeSet<usize> {
    let edits = woven.edits_by_line();
    let errors = pattern!(r"(?m)^([^:\n]+):([0-9]+):(?:[0-9]+:)? +(?:error|required from here)");
    let in_file = errors.captures_iter(messages).filter(|error| {
        let path = error[1].trim_start_matches("./");
        path.ends_with(file) || file.ends_with(path)
    });
    in_file
        .filter_map(|error| edits.get(error[2].parse::<usize>().ok()?.checked_sub(1)?).copied())
        .collect()
}
