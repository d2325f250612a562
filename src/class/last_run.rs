//! What the latest `grade` was given and what it found, from which a desk carries on.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::assessment::Assessment;
use super::cache::{Cache, HARNESS, Setting};
use super::marks_folder::{MarksFolder, OWN, PATCHES};
use super::{Student, TaSheets};
use crate::error::{Cannot, Error, Result};
use crate::files;
use crate::fingerprint::Fingerprint;
use crate::judge::Decision;

const FILE: &str = "run.json";

#[derive(Clone, Serialize, Deserialize)]
pub struct LastRun {
    pub call: GradeCall,
    pub setting: Setting,
    /// `None` while the assessments are being made.
    pub judged_by: Option<JudgedBy>,
    pub assessments: Vec<Assessment>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct GradeCall {
    /// As it was typed.
    pub command: String,
    pub assignment: AssignmentPlace,
    /// Whether the folder has a copy of a roster.
    pub has_roster: bool,
    pub column: Option<String>,
    pub no_sandbox: bool,
    pub withholds_hidden: bool,
    /// What students' programs were kept out of.
    pub private: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum AssignmentPlace {
    BuiltIn(String),
    /// The two may be moved together, or the marks folder alone.
    Folder {
        from_marks: String,
        absolute: String,
    },
}

/// What every version of the harness can read of the file.
#[derive(Serialize, Deserialize)]
struct Stored<Run> {
    harness: String,
    command: String,
    /// `None` until the run has finished.
    run: Option<Run>,
}

impl LastRun {
    /// From now until [`LastRun::save`], the folder's results are those of no one run.
    pub fn begin(marks: &MarksFolder, command: &str) -> Result<()> {
        write(marks, command, None)
    }

    pub fn save(&self, marks: &MarksFolder) -> Result<()> {
        write(marks, &self.call.command, Some(self))
    }

    pub fn read(marks: &MarksFolder) -> Result<Self> {
        let folder = marks.root().display();
        let bytes = fs::read(path(marks)).unwrap_or_default();
        let Ok(stored) = serde_json::from_slice::<Stored<serde_json::Value>>(&bytes) else {
            let help = format!("first run exerciser grade ASSIGNMENT SUBMISSIONS --out {folder}");
            return Err(Error::input(format!(
                "{folder} holds no run of `grade` that the desk can open"
            ))
            .help(help + ", which keeps any sheets"));
        };
        let problem = match stored.run.map(serde_json::from_value) {
            _ if stored.harness != HARNESS => "was by another version of exerciser",
            Some(Ok(run)) => return Ok(run),
            Some(Err(_)) => "left a record that is damaged",
            None => "did not finish",
        };
        Err(Error::input(format!("the last run of `grade` on {folder} {problem}"))
            .help(format!("run it again: {}", stored.command)))
    }

    /// It changes whenever the record does.
    pub fn stamp(marks: &MarksFolder) -> Option<Fingerprint> {
        let file = fs::metadata(path(marks)).ok()?;
        Some(Fingerprint::of(&(file.ino(), file.len(), file.modified().ok())))
    }

    pub fn students(&self) -> Vec<&Student> {
        self.assessments.iter().map(|it| &it.receipt.student).collect()
    }

    /// It serves only to read what this run stored.
    pub fn cache(&self, marks: &MarksFolder) -> Cache {
        Cache::new(marks, &self.setting, &[])
    }
}

/// All that TAs do which changes the automatic marks.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct JudgedBy {
    pub decisions: Vec<Decision>,
    pub patches: Fingerprint,
}

pub fn judged_by(marks: &MarksFolder, sheets: &TaSheets) -> JudgedBy {
    JudgedBy {
        decisions: sheets.shared.iter().cloned().collect(),
        patches: Fingerprint::of(&files::read_all(&marks.path(PATCHES)).ok()),
    }
}

/// Where the folder keeps its copy of the roster.
pub fn roster_copy(marks: &MarksFolder) -> PathBuf {
    marks.path(OWN).join("roster")
}

fn path(marks: &MarksFolder) -> PathBuf {
    marks.path(OWN).join(FILE)
}

fn write(marks: &MarksFolder, command: &str, run: Option<&LastRun>) -> Result<()> {
    let stored = Stored { harness: HARNESS.to_owned(), command: command.to_owned(), run };
    files::replace(&path(marks), &serde_json::to_vec(&stored).cannot("record the run")?)
}
