//! One run of `grade`. A student's stored results are used if they still hold. Otherwise the work is
//! marked again, and only what has no recording is built and run.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::slice;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::assessment::{Assessment, Automatic, Receipt};
use super::basis::version_of_work;
use super::cache::{Cache, Setting, fingerprint_of};
use super::{Flag, MarksFolder, StudentWork, Unmarked, Unpacked, Work, patch};
use crate::build::{Plan, describe_tools};
use crate::diagnose::Listing;
use crate::error::{Error, Result};
use crate::files::Files;
use crate::mark::{Examiner, Marker, Rescored, Selection, rescore};
use crate::results::{Results, Row};
use crate::run::{Recordings, Saved};
use crate::submission::{Submission, is_elf};
use crate::sys::{Launcher, Worker};

/// What all of the jobs share.
pub struct ClassRun<'a> {
    folder: &'a MarksFolder,
    examiner: &'a Examiner<'a>,
    pub setting: Setting,
    /// A tool that is missing, which leaves everyone ungraded.
    lack: Option<Error>,
    cache: Cache,
    cases_run: AtomicUsize,
    /// Whether the line of each student's mistake is searched for.
    pub finds_hints: bool,
}

pub struct MarkedStudent {
    pub assessment: Assessment,
    /// `None` if the assessment says why there are none.
    pub results: Option<Results>,
}

type Marked = std::result::Result<Results, Unmarked>;

impl MarkedStudent {
    /// A student who is left unmarked by `error`.
    pub fn failed(receipt: Receipt, error: Error) -> Self {
        Self::new(receipt, Err(Unmarked::Failed(error)))
    }

    fn new(receipt: Receipt, marked: Marked) -> Self {
        let automatic = marked.as_ref().map(Automatic::of).map_err(Unmarked::clone);
        Self { assessment: Assessment { receipt, automatic }, results: marked.ok() }
    }
}

impl<'a> ClassRun<'a> {
    pub fn new(
        folder: &'a MarksFolder,
        examiner: &'a Examiner<'a>,
        launcher: &Launcher,
    ) -> Result<Self> {
        let tools = describe_tools(examiner.assignment, launcher);
        let setting = Setting {
            assignment: fingerprint_of(examiner.assignment)?,
            tools: tools.clone().unwrap_or_default(),
            is_sandboxed: launcher.protections.is_complete(),
        };
        Ok(Self {
            folder,
            examiner,
            cache: Cache::new(folder, &setting, examiner.policy.decisions()),
            setting,
            lack: tools.err(),
            cases_run: AtomicUsize::new(0),
            finds_hints: false,
        })
    }

    /// How many cases have been run so far. The others had been recorded.
    pub fn cases_run(&self) -> usize {
        self.cases_run.load(Ordering::Relaxed)
    }

    /// Unpacks the work into `sources`, and marks it. Whatever goes wrong touches only this student.
    pub fn mark(&self, work: &StudentWork, worker: &mut Worker) -> MarkedStudent {
        let mut receipt = Receipt::of(work, self.examiner.assignment);
        match without_panic(|| self.unpack(work, &mut receipt)) {
            Ok(files) => self.mark_files(receipt, files, worker),
            Err(error) => {
                receipt.no_files = Some(Unmarked::Failed(error.clone()));
                MarkedStudent::failed(receipt, error)
            }
        }
    }

    /// Marks what an earlier run left in `sources`.
    pub fn mark_again(&self, receipt: &Receipt, worker: &mut Worker) -> MarkedStudent {
        self.mark_files(receipt.clone(), self.folder.sources(&receipt.student.id), worker)
    }

    /// After decisions that bear only on the score. `None` if nothing changes for this student.
    pub fn rescore(&self, earlier: &Assessment, worker: &mut Worker) -> Option<MarkedStudent> {
        let Examiner { assignment, policy, .. } = self.examiner;
        let receipt = &earlier.receipt;
        let id = &receipt.student.id;
        earlier.automatic.as_ref().ok()?;
        let listing = |program| {
            let submission = Submission::folder(&self.folder.sources_folder(id))?;
            let plan = Plan::new(assignment, program, &submission)?;
            Ok(Listing::new(plan.sources()).with_suite(plan.program().suite()))
        };
        let is_patched = !self.folder.patch(id).is_ok_and(|patch| patch.is_empty());
        let stored = self.cache.latest_results(id).filter(|_| !is_patched);
        match stored.map(|results| rescore(results, assignment, policy, listing)) {
            Some(Ok(Rescored::Same)) => None,
            Some(Ok(Rescored::Changed(results)))
                if self.cache.save_rescored(id, &results).is_ok() =>
            {
                Some(MarkedStudent::new(receipt.clone(), Ok(*results)))
            }
            _ => Some(self.mark_again(receipt, worker)),
        }
    }

    fn unpack(&self, work: &StudentWork, receipt: &mut Receipt) -> Result<Files> {
        let unpacked = match &work.work {
            Work::Nothing => Err(Unmarked::NothingHandedIn),
            Work::Ambiguous(why) => Err(Unmarked::UnclearOwner(why.clone())),
            Work::Files(read) => read().map_err(Unmarked::Refused),
        };
        receipt.no_files = unpacked.as_ref().err().cloned();
        let Unpacked { files, archives } = unpacked.unwrap_or_default();
        receipt.flags.extend(archives.into_iter().map(Flag::NotUnpacked));
        receipt.version = version_of_work(&files);
        self.folder.keep_sources(&work.student.id, &files).map(|()| files)
    }

    fn mark_files(&self, receipt: Receipt, files: Files, worker: &mut Worker) -> MarkedStudent {
        match without_panic(|| self.results_for(&receipt, files, worker)) {
            Ok(marked) => MarkedStudent::new(receipt, marked),
            Err(error) => {
                // Its launcher may be what failed.
                worker.reset();
                MarkedStudent::failed(receipt, error)
            }
        }
    }

    fn results_for(
        &self,
        receipt: &Receipt,
        original: Files,
        worker: &mut Worker,
    ) -> Result<Marked> {
        let id = &receipt.student.id;
        let patch = self.folder.patch(id)?;
        let is_patched = !patch.is_empty();
        if let Some(why) = receipt.no_files.as_ref().filter(|_| !is_patched) {
            return Ok(Err(why.clone()));
        }
        if is_patched && patch::is_outdated(self.folder, id, &original, &patch)? {
            return Ok(Err(Unmarked::OutdatedPatch));
        }
        if let Some(lack) = &self.lack {
            return Err(lack.clone());
        }
        let files = patch::lay_over(original, patch);
        let stored = self.cache.results(id, &files);
        let results = match stored.filter(|stored| stored.is_investigated || !self.finds_hints) {
            Some(stored) => stored,
            None => self.mark_anew(id, &files, worker)?,
        };
        Ok(Unmarked::despite(&results).map_or(Ok(results), Err))
    }

    /// A student's results with hints, for the files as they were marked. Nothing is stored.
    pub fn with_hints(&self, id: &str, workers: &mut [Worker]) -> Result<Results> {
        let recordings = Recordings::new(self.cache.recordings(id));
        let files = patch::marked_files(self.folder, id);
        without_panic(|| self.mark_with(id, &files, &recordings, workers))
    }

    fn mark_anew(&self, id: &str, files: &Files, worker: &mut Worker) -> Result<Results> {
        let recordings = Recordings::new(self.cache.recordings(id));
        let results = self.mark_with(id, files, &recordings, slice::from_mut(worker))?;
        self.cases_run.fetch_add(recordings.cases_run(), Ordering::Relaxed);
        if results.has_run_due_to_machine() {
            self.cache.save_recordings(id, &Saved::new())?;
        } else if let Some(changed) = recordings.into_changed() {
            self.cache.save_recordings(id, &changed)?;
        }
        self.cache.save_results(id, files, &results)?;
        Ok(results)
    }

    fn mark_with(
        &self,
        id: &str,
        files: &Files,
        recordings: &Recordings,
        workers: &mut [Worker],
    ) -> Result<Results> {
        let own = self.folder.sources_folder(id);
        let copy;
        let folder = if self.folder.patch(id)?.is_empty() {
            &own
        } else {
            copy = workers[0].launcher()?.new_folder()?;
            copy.put_all(files)?;
            copy.path()
        };
        let path = match &files[..] {
            [(name, bytes)] if is_elf(bytes) => folder.join(name),
            _ => folder.to_owned(),
        };
        let submission = Submission::new(&[path], &[], &self.examiner.assignment.programs[0])?;
        let examiner = self.examiner.clone();
        let mut marker =
            Marker { examiner, workers, progress: &|_, _| (), recordings: Some(recordings) };
        let selection = Selection { investigates: self.finds_hints, ..Selection::everything() };
        let mut results = marker.mark(&submission, &selection)?;
        results.name_files_within(folder);
        results.rows.iter_mut().for_each(Row::abridge);
        Ok(results)
    }
}

fn without_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(Error::panicked()))
}
