//! One run of `grade`. A student's stored results are used if they still hold. Otherwise the work is
//! marked again, and only what has no recording is built and run.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::slice;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::cache::Cache;
use super::{Flag, Store, StudentTotal, StudentWork, TaSheets, Unmarked, Unpacked, Work, patch};
use crate::build::describe_tools;
use crate::error::{Error, Result};
use crate::files::Files;
use crate::mark::{Examiner, Marker, Selection};
use crate::results::Results;
use crate::run::{Recordings, Saved};
use crate::submission::{Submission, is_elf};
use crate::sys::{Launcher, Worker};

/// What all of the jobs share.
pub struct ClassRun<'a> {
    store: &'a Store,
    sheets: &'a TaSheets,
    examiner: &'a Examiner<'a>,
    /// An error here leaves everyone ungraded.
    tools: Result<Vec<String>>,
    cache: Cache,
    cases_run: AtomicUsize,
}

pub struct MarkedStudent {
    pub total: StudentTotal,
    /// `None` if the total says why there are none.
    pub results: Option<Results>,
}

type Marked = std::result::Result<Results, Unmarked>;

impl<'a> ClassRun<'a> {
    pub fn new(
        store: &'a Store,
        sheets: &'a TaSheets,
        class: &[StudentWork],
        examiner: &'a Examiner<'a>,
        launcher: &Launcher,
    ) -> Result<Self> {
        patch::check_all(store, sheets, class)?;
        let tools = describe_tools(examiner.assignment, launcher);
        let cache = Cache::new(
            store.cache_folder(),
            examiner.assignment,
            examiner.policy.decisions(),
            tools.as_deref().unwrap_or_default(),
            launcher.protections.is_complete(),
        )?;
        Ok(Self { store, sheets, examiner, tools, cache, cases_run: AtomicUsize::new(0) })
    }

    /// The version of each compiler or interpreter.
    pub fn tools(&self) -> &[String] {
        self.tools.as_deref().unwrap_or_default()
    }

    /// How many cases have been run so far. The others had been recorded.
    pub fn cases_run(&self) -> usize {
        self.cases_run.load(Ordering::Relaxed)
    }

    /// Whatever goes wrong here touches only this student.
    pub fn mark(&self, work: &StudentWork, worker: &mut Worker) -> MarkedStudent {
        let marked = catch_unwind(AssertUnwindSafe(|| self.unpack_and_mark(work, worker)));
        match marked.unwrap_or_else(|_| Err(Error::panicked())) {
            Ok(marked) => marked,
            Err(error) => {
                // Its launcher may be what failed.
                worker.reset();
                self.failed(work, error)
            }
        }
    }

    /// A student who is left unmarked by `error`.
    pub fn failed(&self, work: &StudentWork, error: Error) -> MarkedStudent {
        self.with_total(work, Err(Unmarked::Failed(error)))
    }

    /// The results of a student who has been marked, and the files that they are for. A large class
    /// is never all in memory, so these are read again.
    pub fn recall(&self, total: &StudentTotal) -> (Option<Results>, Files) {
        let id = &total.student.id;
        let results = total.automatic.as_ref().and_then(|_| self.cache.latest_results(id));
        (results, patch::lay_over(self.store.sources(id), self.store.patch(id).unwrap_or_default()))
    }

    fn with_total(&self, work: &StudentWork, marked: Marked) -> MarkedStudent {
        let decisions = self.sheets.of(&work.student.id);
        let total = StudentTotal::new(self.examiner.assignment, work, marked.as_ref(), decisions);
        MarkedStudent { total, results: marked.ok() }
    }

    fn unpack_and_mark(&self, work: &StudentWork, worker: &mut Worker) -> Result<MarkedStudent> {
        let unpacked = match &work.work {
            Work::Nothing => Err(Unmarked::NothingHandedIn),
            Work::Ambiguous(why) => Err(Unmarked::UnclearOwner(why.clone())),
            Work::Files(read) => read().map_err(Unmarked::Refused),
        };
        let (handed_in, archives) = match unpacked {
            Ok(Unpacked { files, archives }) => (Ok(files), archives),
            Err(why) => (Err(why), Vec::new()),
        };
        let mut marked =
            self.with_total(work, self.results_for(&work.student.id, handed_in, worker)?);
        marked.total.flags.extend(archives.into_iter().map(Flag::NotUnpacked));
        Ok(marked)
    }

    fn results_for(
        &self,
        id: &str,
        handed_in: std::result::Result<Files, Unmarked>,
        worker: &mut Worker,
    ) -> Result<Marked> {
        let folder = self.store.keep_sources(id, handed_in.as_ref().unwrap_or(&Files::new()))?;
        let patch = self.store.patch(id)?;
        let is_patched = !patch.is_empty();
        let original = match handed_in {
            Err(why) if !is_patched => return Ok(Err(why)),
            original => original.unwrap_or_default(),
        };
        if is_patched && patch::is_outdated(self.store, id, &original, &patch)? {
            return Ok(Err(Unmarked::OutdatedPatch));
        }
        self.tools.as_ref().map_err(Error::clone)?;
        let files = patch::lay_over(original, patch);
        let results = match self.cache.results(id, &files) {
            Some(stored) => stored,
            None if is_patched => {
                let copy = worker.launcher()?.new_folder()?;
                copy.put_all(&files)?;
                self.mark_anew(id, &files, copy.path(), worker)?
            }
            None => self.mark_anew(id, &files, &folder, worker)?,
        };
        Ok(Unmarked::despite(&results).map_or(Ok(results), Err))
    }

    /// `folder` holds `files`.
    fn mark_anew(
        &self,
        id: &str,
        files: &Files,
        folder: &Path,
        worker: &mut Worker,
    ) -> Result<Results> {
        let path = match &files[..] {
            [(name, bytes)] if is_elf(bytes) => folder.join(name),
            _ => folder.to_owned(),
        };
        let submission = Submission::new(&[path], &[], &self.examiner.assignment.programs[0])?;
        let recordings = Recordings::new(self.cache.recordings(id));
        let mut marker = Marker {
            examiner: self.examiner.clone(),
            workers: slice::from_mut(worker),
            progress: &|_, _| (),
            recordings: Some(&recordings),
        };
        let mut results = marker.mark(&submission, &Selection::everything())?;
        results.name_files_within(folder);
        results.abridge();
        self.cases_run.fetch_add(recordings.cases_run(), Ordering::Relaxed);
        if results.has_run_due_to_machine() {
            self.cache.save_recordings(id, &Saved::new())?;
        } else if let Some(changed) = recordings.into_changed() {
            self.cache.save_recordings(id, &changed)?;
        }
        self.cache.save_results(id, files, &results)?;
        Ok(results)
    }
}
