//! Marking a class, a student to each job, and running only what has no stored result.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::fingerprint::Fingerprints;
use super::judgement::PATCH_PENALTY;
use super::store::PATCHES;
use super::{
    Attempt, Doubt, Entry, Files, Judgements, Record, Standing, Status, Store, Work, patch,
};
use crate::compile::{Submission, describe_tools};
use crate::error::{Blame, Error, Result};
use crate::mark::{Cause, Examiner, Marker, Selection, Sheet};
use crate::sys::{Pool, share_out};
use crate::text::quote;

pub struct Grader<'a> {
    pub store: &'a Store,
    pub judgements: &'a Judgements,
    /// Puts a sheet into words.
    pub describe: fn(&Sheet) -> Record,
    pub publish: Publish<'a>,
}

/// Is given each student's results as they come, and the tools' versions.
type Publish<'a> = &'a (dyn Fn(&Standing, Option<&Record>, &[String]) -> Result<()> + Sync);

pub struct Outcome {
    /// In the order of the attempts.
    pub standings: Vec<Standing>,
    /// The version of each compiler or interpreter.
    pub tools: Vec<String>,
    /// How many cases were run. The others' results were stored.
    pub cases_run: usize,
}

/// What all of the jobs share.
struct Sitting<'a> {
    grader: &'a Grader<'a>,
    examiner: &'a Examiner<'a>,
    /// An error here leaves everyone ungraded.
    tools: Result<Vec<String>>,
    fingerprints: Fingerprints,
    new_pool: &'a (dyn Fn() -> Result<Pool> + Sync),
    cases_run: AtomicUsize,
}

type Marked = std::result::Result<Record, (Status, String)>;

impl Grader<'_> {
    pub fn grade(&self, attempts: &[Attempt], marker: &mut Marker<'_>) -> Result<Outcome> {
        self.check_patches(attempts)?;
        let (examiner, progress, launcher) =
            (&marker.examiner, marker.progress, marker.pool.launcher()?);
        let tools = describe_tools(examiner.assignment, launcher);
        let fingerprints = Fingerprints::new(
            examiner.assignment,
            tools.as_deref().unwrap_or_default(),
            launcher.protections.is_complete(),
        )?;
        let sitting = Sitting {
            grader: self,
            examiner,
            tools,
            fingerprints,
            new_pool: &marker.pool.singles(),
            cases_run: 0.into(),
        };
        let done = AtomicUsize::new(0);
        let mut pools: Vec<Option<Pool>> = (0..marker.pool.jobs()).map(|_| None).collect();
        let standings = share_out(&mut pools, attempts, |pool, attempt| {
            let standing = sitting.settle(attempt, pool);
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, attempts.len());
            Ok(standing)
        })?;
        Ok(Outcome {
            standings,
            tools: sitting.tools.unwrap_or_default(),
            cases_run: sitting.cases_run.into_inner(),
        })
    }

    /// A patch that is nobody's, or has no stated penalty, is a TA's slip that would change a mark.
    fn check_patches(&self, attempts: &[Attempt]) -> Result<()> {
        let entries = self.store.path(PATCHES).read_dir().into_iter().flatten().flatten();
        for entry in entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
            let (id, shown) = (
                entry.file_name().to_string_lossy().into_owned(),
                entry.path().display().to_string(),
            );
            if !entry.path().is_dir() || attempts.iter().all(|attempt| attempt.student.id != id) {
                return Err(Error::input(format!("{shown} is no student's folder"))
                    .help("name it by the id in marks.csv"));
            }
            if self.judgements.of(&id).number(PATCH_PENALTY).is_none() {
                let help = format!(
                    "put one, which may be 0, under `{PATCH_PENALTY}` for {} in a TA's sheet",
                    quote(&id)
                );
                return Err(Error::input(format!("the patch {shown} has no penalty")).help(help));
            }
        }
        let lacks_patch = |id: &&String| {
            self.judgements.of(id).number(PATCH_PENALTY).is_some()
                && !self.store.path(PATCHES).join(id).exists()
        };
        match attempts.iter().map(|attempt| &attempt.student.id).find(lacks_patch) {
            None => Ok(()),
            Some(id) => {
                Err(Error::input(format!("{} has a {PATCH_PENALTY} and no patch", quote(id))).help(
                    format!(
                        "put the mended files in {}",
                        self.store.path(PATCHES).join(id).display()
                    ),
                ))
            }
        }
    }
}

impl Sitting<'_> {
    /// Whatever goes wrong here touches only this student.
    fn settle(&self, attempt: &Attempt, pool: &mut Option<Pool>) -> Standing {
        let Grader { store, judgements, publish, .. } = self.grader;
        let (id, tools) = (&attempt.student.id, self.tools.as_deref().unwrap_or_default());
        let is_patched = store.path(PATCHES).join(id).exists();
        let conclude = |marked: Marked| {
            let standing = Standing::new(
                self.examiner.assignment,
                attempt,
                marked.as_ref().map_err(Clone::clone),
                judgements.of(id),
                is_patched,
            );
            let published = publish(&standing, marked.as_ref().ok(), tools);
            (standing, published)
        };
        let marked = catch_unwind(AssertUnwindSafe(|| self.mark(attempt, pool)))
            .unwrap_or_else(|_| Err(Error::panicked()));
        let error = match marked.map(conclude) {
            Ok((standing, Ok(()))) => return standing,
            Ok((_, Err(error))) | Err(error) => error,
        };
        // Its launcher may be what failed.
        *pool = None;
        let status =
            if error.blame == Blame::Input { Status::Unreadable } else { Status::Ungraded };
        conclude(Err((status, error.message))).0
    }

    fn mark(&self, attempt: &Attempt, pool: &mut Option<Pool>) -> Result<Marked> {
        let (store, id) = (self.grader.store, &attempt.student.id);
        let handed_in = match &attempt.work {
            Work::Nothing => Err((Status::NoSubmission, "Nothing was handed in.".to_owned())),
            Work::Ambiguous(why) => Err((Status::Ambiguous, why.clone())),
            Work::Files(read) => read().map_err(|why| (Status::Unreadable, why)),
        };
        let folder = store.keep_sources(id, handed_in.as_ref().unwrap_or(&Files::new()))?;
        let patch = store.files_in(&format!("{PATCHES}/{id}"))?;
        let is_patched = !patch.is_empty();
        let original = match handed_in {
            Err(trouble) if !is_patched => return Ok(Err(trouble)),
            original => original.unwrap_or_default(),
        };
        if is_patched && patch::is_outdated(store, id, &original, &patch)? {
            let why =
                "The submission has changed since it was patched. Remove the patch, or change it.";
            return Ok(Err((Status::Ambiguous, why.to_owned())));
        }
        let files = patch::lay_over(original, patch);
        self.tools.as_ref().map_err(Error::clone)?;
        let fingerprint = self.fingerprints.of_submission(&files);
        let stored = store.record(id).filter(|record| record.fingerprint == fingerprint);
        let mut run = |only| {
            let pool = match pool.take() {
                Some(open) => pool.insert(open),
                None => pool.insert((self.new_pool)()?),
            };
            let copy = is_patched.then(|| pool.launcher()?.new_folder()).transpose()?;
            copy.iter().try_for_each(|copy| {
                files.iter().try_for_each(|(name, bytes)| copy.put(name, bytes))
            })?;
            self.run(copy.as_ref().map_or(&folder, |copy| copy.path()), &files, only, pool)
        };
        let mut record = match stored {
            None => run(None)?,
            Some(stored) => {
                match self.fingerprints.stale_cases(&stored, self.examiner.assignment) {
                    none if none.is_empty() => stored,
                    // Which cases are given up on, after some have hung, depends on the whole list.
                    _ if has_hung(&stored) => run(None)?,
                    stale => match run(Some(stale))? {
                        part if has_hung(&part) => run(None)?,
                        mut part => {
                            part.entries.extend(
                                stored
                                    .entries
                                    .into_iter()
                                    .filter(|entry| !entry.fingerprint.is_empty()),
                            );
                            part
                        }
                    },
                }
            }
        };
        record.fingerprint = fingerprint;
        self.bring_up_to_date(&mut record);
        store.save_record(id, &record)?;
        Ok(match record.doubt.take() {
            Some((Doubt::NoSource, why)) => Err((Status::Unreadable, why)),
            Some((Doubt::Ambiguous, why)) => Err((Status::Ambiguous, why)),
            None => Ok(record),
        })
    }

    fn run(
        &self,
        folder: &Path,
        files: &Files,
        only: Option<BTreeSet<String>>,
        pool: &mut Pool,
    ) -> Result<Record> {
        let paths = match &files[..] {
            [(name, bytes)] if bytes.starts_with(b"\x7fELF") => [folder.join(name)],
            _ => [folder.to_owned()],
        };
        let submission = Submission::new(&paths, &[], &self.examiner.assignment.programs[0])?;
        let mut marker = Marker { examiner: self.examiner.clone(), pool, progress: &|_, _| () };
        let sheet = marker.mark(&submission, &Selection { only, ..Selection::everything() })?;
        self.cases_run.fetch_add(
            sheet.rows.iter().filter(|row| row.played().is_some()).count(),
            Ordering::Relaxed,
        );
        let mut record = (self.grader.describe)(&sheet);
        for entry in &mut record.entries {
            entry.fingerprint =
                self.fingerprints.cases.get(&entry.name).cloned().unwrap_or_default();
        }
        let prefix = format!("{}/", folder.display());
        record.doubt = record.doubt.map(|(doubt, why)| (doubt, why.replace(&prefix, "")));
        Ok(record)
    }

    /// Keeps the first entry for each of today's cases, in their order and at their present worth.
    fn bring_up_to_date(&self, record: &mut Record) {
        let (of_cases, others): (Vec<_>, Vec<_>) =
            record.entries.drain(..).partition(|entry| !entry.fingerprint.is_empty());
        let mut by_name: BTreeMap<_, _> =
            of_cases.into_iter().rev().map(|entry| (entry.name.clone(), entry)).collect();
        let current = self.examiner.assignment.cases().filter_map(|(_, case)| {
            Some(Entry { worth: case.marks, public: case.public, ..by_name.remove(&case.name)? })
        });
        record.entries = others.into_iter().chain(current).collect();
    }
}

fn has_hung(record: &Record) -> bool {
    record.entries.iter().any(|entry| entry.cause == Some(Cause::Time))
}
