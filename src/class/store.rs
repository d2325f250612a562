//! The folder that a class's results go in. docs/grading.md describes what it holds.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::assignment::Marks;
use crate::error::{Cannot, Error, Result};
use crate::files::{self, Files, read_limited};

pub const PATCHES: &str = "patches";
const FORMAT: u32 = 1;
const OWN: &str = ".exerciser";
/// What every run writes anew.
const WRITTEN: [&str; 5] = ["marks.csv", "report.html", "students", "feedback", "sources"];
const LARGEST: usize = 100_000_000;

pub struct Store {
    folder: PathBuf,
    state: StateV1,
    /// Held until the process ends, however that is.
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
    pub fn open(folder: &Path, assignment: &str, waiting: impl FnOnce()) -> Result<Self> {
        let own = folder.join(OWN);
        if let Some(taken) = WRITTEN
            .map(|name| folder.join(name))
            .into_iter()
            .find(|path| path.exists())
            .filter(|_| !own.exists())
        {
            return Err(Error::input(format!(
                "{} is not from an earlier run, and would be overwritten",
                taken.display()
            ))
            .help("give --out a new folder"));
        }
        let lock = fs::create_dir_all(&own).and_then(|()| File::create(own.join("lock")));
        let lock = lock.map_err(|why| {
            Error::input(format!("cannot write in {}: {why}", folder.display()))
                .help("give --out a folder that you can write in")
        })?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            waiting();
            lock.lock().cannot("lock the folder")?;
        }
        let stored = read_limited(&own.join("state.json"), LARGEST)
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let state = stored.unwrap_or_else(|| StateV1 {
            format: FORMAT,
            assignment: assignment.to_owned(),
            withholds_hidden: false,
            totals: BTreeMap::new(),
        });
        if state.format != FORMAT || state.assignment != assignment {
            let why = if state.format == FORMAT {
                format!("the marks of `{}`", state.assignment)
            } else {
                "results from a newer exerciser".to_owned()
            };
            return Err(Error::input(format!("{} holds {why}", folder.display()))
                .help("give --out another folder"));
        }
        let store = Self { folder: folder.to_owned(), state, _lock: lock };
        store.remove_drafts();
        store.save_state().map(|()| store)
    }

    /// A run that was killed may have left some.
    fn remove_drafts(&self) {
        let entries = WalkDir::new(&self.folder)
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

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// A file that would not change is left alone.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.path(name);
        if read_limited(&path, bytes.len()).is_ok_and(|old| old == bytes) {
            Ok(())
        } else {
            files::replace(&path, bytes)
        }
    }

    /// Where recordings and results are kept between runs.
    pub fn cache_folder(&self) -> PathBuf {
        self.path(&format!("{OWN}/results"))
    }

    /// Makes the student's folder under `sources` hold exactly these, and gives its path.
    pub fn keep_sources(&self, id: &str, files: &Files) -> Result<PathBuf> {
        let folder = self.path(&format!("sources/{id}"));
        if files::read_all(&folder).ok().as_ref() != Some(files) {
            let _ = fs::remove_dir_all(&folder);
            files.iter().try_for_each(|(name, bytes)| files::write(&folder.join(name), bytes))?;
        }
        Ok(folder)
    }

    /// What [`Self::keep_sources`] was last given.
    pub fn sources(&self, id: &str) -> Files {
        files::read_all(&self.path(&format!("sources/{id}"))).unwrap_or_default()
    }

    /// A TA's mended files. What a file manager leaves in an empty folder is no patch.
    pub fn patch(&self, id: &str) -> Result<Files> {
        let files = files::read_all(&self.path(PATCHES).join(id))?;
        let is_hidden = |(name, _): &(String, _)| name.starts_with('.');
        Ok(if files.iter().all(is_hidden) { Files::new() } else { files })
    }

    /// Whether feedback withholds the hidden cases. A choice holds until another is made, so that a
    /// rerun cannot give them away by a forgotten flag.
    pub fn withholds_hidden(&mut self, choice: Option<bool>) -> Result<bool> {
        self.state.withholds_hidden = choice.unwrap_or(self.state.withholds_hidden);
        self.save_state().map(|()| self.state.withholds_hidden)
    }

    /// Each student's total as of the last run that finished.
    pub fn earlier_totals(&self) -> &BTreeMap<String, Option<Marks>> {
        &self.state.totals
    }

    pub fn finish(&mut self, totals: BTreeMap<String, Option<Marks>>) -> Result<()> {
        self.state.totals = totals;
        self.save_state()
    }

    fn save_state(&self) -> Result<()> {
        self.write(
            &format!("{OWN}/state.json"),
            &serde_json::to_vec_pretty(&self.state).cannot("store the totals")?,
        )
    }
}
