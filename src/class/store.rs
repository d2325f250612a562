//! The right to write in a marks folder, and what it remembers from one run to the next.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::marks_folder::{MarksFolder, OWN};
use crate::assignment::Marks;
use crate::error::{Cannot, Error, Result};
use crate::files::{self, entries, read_limited};

const FORMAT: u32 = 1;
const STATE: &str = "state.json";
const LOCK: &str = "lock";
/// What every run writes anew.
const WRITTEN: [&str; 5] = ["marks.csv", "report.html", "students", "feedback", "sources"];
const LARGEST: usize = 100_000_000;

pub struct Store {
    pub folder: MarksFolder,
    state: StateV1,
    /// Held until this is dropped, or the process ends in any way.
    _lock: File,
}

#[derive(Serialize, Deserialize)]
struct StateV1 {
    format: u32,
    assignment: String,
    withholds_hidden: bool,
    /// As of the last run that finished.
    totals: BTreeMap<String, Option<Marks>>,
}

impl Store {
    /// `waiting` is called if another run has the folder, and this one must wait its turn.
    pub fn open(folder: &MarksFolder, assignment: &str, waiting: impl FnOnce()) -> Result<Self> {
        if let Some(taken) = first_written(folder).filter(|_| !folder.path(OWN).exists()) {
            return Err(Error::input(format!(
                "{} is not from an earlier run, and would be overwritten",
                taken.display()
            ))
            .help("give --out a new folder"));
        }
        let lock = open_lock(folder)?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            waiting();
            lock.lock().cannot("lock the folder")?;
        }
        let store = Self::locked(folder, assignment, lock)?;
        store.remove_drafts();
        store.save_state().map(|()| store)
    }

    /// `None` if another run has the folder.
    pub fn open_if_free(folder: &MarksFolder, assignment: &str) -> Result<Option<Self>> {
        let lock = open_lock(folder)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => Ok(None),
            _ => Self::locked(folder, assignment, lock).map(Some),
        }
    }

    /// Returns once no run has the folder. `waiting` is called if one has it now.
    pub fn wait_for_run(folder: &MarksFolder, waiting: impl FnOnce()) {
        if let Ok(lock) = folder.open_lock(LOCK)
            && let Err(TryLockError::WouldBlock) = lock.try_lock()
        {
            waiting();
            let _ = lock.lock();
        }
    }

    fn locked(folder: &MarksFolder, assignment: &str, lock: File) -> Result<Self> {
        let state = read_state(folder.root())?.unwrap_or_else(|| StateV1 {
            format: FORMAT,
            assignment: assignment.to_owned(),
            // Hidden cases that have been given away cannot be taken back.
            withholds_hidden: true,
            totals: BTreeMap::new(),
        });
        if state.assignment != assignment {
            let whose = format!("the marks of `{}`", state.assignment);
            return Err(holds_other_results(folder.root(), &whose));
        }
        Ok(Self { folder: folder.clone(), state, _lock: lock })
    }

    /// A run that was killed may have left some. A desk that is saving has one too, and is waited for.
    fn remove_drafts(&self) {
        let _desks = self.folder.lock_sheets();
        let entries = WalkDir::new(self.folder.root())
            .max_depth(3)
            .into_iter()
            .filter_entry(|entry| entry.depth() != 1 || entry.file_name() != "sources");
        for draft in entries
            .flatten()
            .filter(|entry| entry.file_name().to_string_lossy().starts_with(files::DRAFT))
        {
            let _ = fs::remove_file(draft.path());
        }
    }

    /// Whether feedback withholds the hidden cases.
    pub fn withholds_hidden(&self) -> bool {
        self.state.withholds_hidden
    }

    /// The choice holds until another is made, so that a rerun cannot give them away by a forgotten flag.
    pub fn withhold_hidden(&mut self, withhold: bool) -> Result<()> {
        self.state.withholds_hidden = withhold;
        self.save_state()
    }

    /// Each student's total as of the last run that finished.
    pub fn earlier_totals(&self) -> &BTreeMap<String, Option<Marks>> {
        &self.state.totals
    }

    /// Removes what was written for anyone who is no longer in the `class`.
    pub fn forget_others(&self, class: BTreeSet<&str>) -> Result<()> {
        let mut others = self.written_for().into_iter().filter(|id| !class.contains(id.as_str()));
        others.try_for_each(|id| self.forget(&id))
    }

    pub fn finish(&mut self, totals: BTreeMap<String, Option<Marks>>) -> Result<()> {
        self.state.totals = totals;
        self.save_state()
    }

    /// The ids of those whom any run has written files for, be it one that was cut short.
    fn written_for(&self) -> BTreeSet<String> {
        let names = entries(&self.folder.path("students"))
            .filter_map(|it| it.file_name().into_string().ok());
        let ids = names.filter_map(|name| Some(name.strip_suffix(".json")?.to_owned()));
        ids.filter(|id| files::stays_inside(id)).collect()
    }

    /// The JSON report goes last, since that is how the student is found.
    fn forget(&self, id: &str) -> Result<()> {
        for end in ["results", "recordings"] {
            let _ = fs::remove_file(self.folder.cache_folder().join(format!("{id}.{end}")));
        }
        let feedback = ["txt", "html"].map(|end| format!("feedback/{id}.{end}"));
        let others = [format!("sources/{id}"), format!("students/{id}.json")];
        feedback.iter().chain(&others).try_for_each(|name| self.folder.remove(name))
    }

    fn save_state(&self) -> Result<()> {
        self.folder.write_own(
            &format!("{OWN}/{STATE}"),
            &serde_json::to_vec_pretty(&self.state).cannot("store the totals")?,
        )
    }
}

fn first_written(folder: &MarksFolder) -> Option<PathBuf> {
    WRITTEN.into_iter().map(|name| folder.path(name)).find(|path| path.exists())
}

fn open_lock(folder: &MarksFolder) -> Result<File> {
    fs::create_dir_all(folder.path(OWN)).and_then(|()| folder.open_lock(LOCK)).map_err(|why| {
        Error::input(format!("cannot write in {}: {why}", folder.root().display()))
            .help("give --out a folder that you can write in")
    })
}

/// `None` if it is missing or damaged. A newer format may have other keys, and is not damage.
fn read_state(folder: &Path) -> Result<Option<StateV1>> {
    let bytes = read_limited(&folder.join(OWN).join(STATE), LARGEST).unwrap_or_default();
    let json: serde_json::Value = serde_json::from_slice(&bytes).unwrap_or_default();
    if json["format"].as_u64().is_some_and(|format| format > FORMAT.into()) {
        return Err(holds_other_results(folder, "results from a newer exerciser"));
    }
    Ok(serde_json::from_value(json).ok())
}

fn holds_other_results(folder: &Path, what: &str) -> Error {
    Error::input(format!("{} holds {what}", folder.display())).help("give --out another folder")
}
