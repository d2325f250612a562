//! Marking one student of a class, and running only what has no stored result.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::fingerprint::Fingerprints;
use super::{Doubt, Entry, Grader, Record, Status, StudentTotal, StudentWork, Work, patch};
use crate::build::{Submission, is_elf};
use crate::error::{Blame, Error, Result};
use crate::files::Files;
use crate::mark::{Cause, Examiner, Marker, Selection};
use crate::sys::Worker;

/// What all of the jobs share.
pub struct Sitting<'a> {
    pub grader: &'a Grader<'a>,
    pub examiner: &'a Examiner<'a>,
    /// An error here leaves everyone ungraded.
    pub tools: Result<Vec<String>>,
    pub fingerprints: Fingerprints,
    pub cases_run: AtomicUsize,
}

/// A student's results, or why there are none.
type Marked = std::result::Result<Record, (Status, String)>;

impl Sitting<'_> {
    /// Whatever goes wrong here touches only this student.
    pub fn settle(&self, attempt: &StudentWork, worker: &mut Worker) -> StudentTotal {
        let Grader { sheets, publish, .. } = self.grader;
        let (id, tools) = (&attempt.student.id, self.tools.as_deref().unwrap_or_default());
        let conclude = |marked: Marked| {
            let record = marked.as_ref().map_err(Clone::clone);
            let standing =
                StudentTotal::new(self.examiner.assignment, attempt, record, sheets.of(id));
            let published = publish(&standing, marked.as_ref().ok(), tools);
            (standing, published)
        };
        let marked = catch_unwind(AssertUnwindSafe(|| self.mark(attempt, worker)))
            .unwrap_or_else(|_| Err(Error::panicked()));
        let error = match marked.map(conclude) {
            Ok((standing, Ok(()))) => return standing,
            Ok((_, Err(error))) | Err(error) => error,
        };
        // Its launcher may be what failed.
        worker.reset();
        let status =
            if error.blame == Blame::Input { Status::Unreadable } else { Status::Ungraded };
        conclude(Err((status, error.message))).0
    }

    fn mark(&self, attempt: &StudentWork, worker: &mut Worker) -> Result<Marked> {
        let (store, id) = (self.grader.store, &attempt.student.id);
        let handed_in = match &attempt.work {
            Work::Nothing => Err((Status::NoSubmission, "Nothing was handed in.".to_owned())),
            Work::Ambiguous(why) => Err((Status::Ambiguous, why.clone())),
            Work::Files(read) => read().map_err(|why| (Status::Unreadable, why)),
        };
        let folder = store.keep_sources(id, handed_in.as_ref().unwrap_or(&Files::new()))?;
        let patch = store.patch(id)?;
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
        let mut record = self.complete(stored, |only| {
            if !is_patched {
                return self.run(&folder, &files, only, std::slice::from_mut(worker));
            }
            let copy = worker.launcher()?.new_folder()?;
            copy.put_all(&files)?;
            self.run(copy.path(), &files, only, std::slice::from_mut(worker))
        })?;
        record.fingerprint = fingerprint;
        self.bring_up_to_date(&mut record);
        store.save_record(id, &record)?;
        Ok(match record.doubt.take() {
            Some((Doubt::NoSource, why)) => Err((Status::Unreadable, why)),
            Some((Doubt::Ambiguous, why)) => Err((Status::Ambiguous, why)),
            None => Ok(record),
        })
    }

    /// Adds to `stored` what it lacks. `run` is given the cases to play, or `None` for all.
    fn complete(
        &self,
        stored: Option<Record>,
        mut run: impl FnMut(Option<BTreeSet<String>>) -> Result<Record>,
    ) -> Result<Record> {
        let Some(stored) = stored else { return run(None) };
        let stale = self.fingerprints.stale_cases(&stored, self.examiner.assignment);
        if stale.is_empty() {
            return Ok(stored);
        }
        // Which cases are given up on, after some have hung, depends on the whole list.
        let part = (!has_hung(&stored)).then(|| run(Some(stale))).transpose()?;
        let Some(mut record) = part.filter(|part| !has_hung(part)) else { return run(None) };
        record.entries.extend(stored.entries.into_iter().filter(is_of_case));
        Ok(record)
    }

    fn run(
        &self,
        folder: &Path,
        files: &Files,
        only: Option<BTreeSet<String>>,
        workers: &mut [Worker],
    ) -> Result<Record> {
        let paths = match &files[..] {
            [(name, bytes)] if is_elf(bytes) => [folder.join(name)],
            _ => [folder.to_owned()],
        };
        let submission = Submission::new(&paths, &[], &self.examiner.assignment.programs[0])?;
        let mut marker = Marker { examiner: self.examiner.clone(), workers, progress: &|_, _| () };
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
        let (of_cases, others): (Vec<_>, Vec<_>) = record.entries.drain(..).partition(is_of_case);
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

fn is_of_case(entry: &Entry) -> bool {
    !entry.fingerprint.is_empty()
}
