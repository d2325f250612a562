//! The folder that a class's results go in. docs/grading.md describes what it holds.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::assignment::Marks;
use crate::error::{Cannot, Error, Result};
use crate::files::{self, Files, entries, read_limited};

pub const PATCHES: &str = "patches";
const FORMAT: u32 = 1;
const OWN: &str = ".exerciser";
const STATE: &str = "state.json";
/// What every run writes anew.
const WRITTEN: [&str; 5] = ["marks.csv", "report.html", "students", "feedback", "sources"];
const LARGEST: usize = 100_000_000;

pub struct Store {
    folder: PathBuf,
    state: StateV1,
    /// Whether an earlier run's state could not be read, so that its choices are unknown.
    pub has_lost_state: bool,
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
        let written = WRITTEN.map(|name| folder.join(name)).into_iter().find(|path| path.exists());
        if let Some(taken) = written.as_ref().filter(|_| !own.exists()) {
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
        let stored = read_state(folder)?;
        let has_lost_state = stored.is_none() && (written.is_some() || own.join(STATE).exists());
        let state = stored.unwrap_or_else(|| StateV1 {
            format: FORMAT,
            assignment: assignment.to_owned(),
            // Hidden cases that have been given away cannot be taken back.
            withholds_hidden: has_lost_state,
            totals: BTreeMap::new(),
        });
        if state.assignment != assignment {
            return Err(holds_other_results(
                folder,
                &format!("the marks of `{}`", state.assignment),
            ));
        }
        let store = Self { folder: folder.to_owned(), state, has_lost_state, _lock: lock };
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
        Ok(if files.iter().all(|(name, _)| name.starts_with('.')) { Files::new() } else { files })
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

    /// `totals` has everyone who is now in the class. What was written for anyone else is removed.
    pub fn finish(&mut self, totals: BTreeMap<String, Option<Marks>>) -> Result<()> {
        for id in self.written_for().iter().filter(|id| !totals.contains_key(*id)) {
            self.forget(id)?;
        }
        self.state.totals = totals;
        self.save_state()
    }

    /// The ids of those whom any run has written files for, be it one that was cut short.
    fn written_for(&self) -> BTreeSet<String> {
        let names =
            entries(&self.path("students")).filter_map(|it| it.file_name().into_string().ok());
        let ids = names.filter_map(|name| Some(name.strip_suffix(".json")?.to_owned()));
        ids.filter(|id| files::stays_inside(id)).collect()
    }

    /// The JSON report goes last, since that is how the student is found.
    fn forget(&self, id: &str) -> Result<()> {
        let cached =
            ["results", "recordings", "json"].map(|end| format!("{OWN}/results/{id}.{end}"));
        let feedback = ["txt", "html"].map(|end| format!("feedback/{id}.{end}"));
        let others = [format!("sources/{id}"), format!("students/{id}.json")];
        for path in cached.iter().chain(&feedback).chain(&others).map(|name| self.path(name)) {
            match if path.is_dir() { fs::remove_dir_all(&path) } else { fs::remove_file(&path) } {
                Err(why) if why.kind() == ErrorKind::NotFound => {}
                removed => removed.cannot(format_args!("remove {}", path.display()))?,
            }
        }
        Ok(())
    }

    fn save_state(&self) -> Result<()> {
        self.write(
            &format!("{OWN}/{STATE}"),
            &serde_json::to_vec_pretty(&self.state).cannot("store the totals")?,
        )
    }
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
