//! What each of a TA's marks was given for.
//!
//! A mark for style says nothing of files that were handed in after it was given. An override that was
//! meant to help must not hold a student below what they have since come to earn. Either keeps the total
//! from being final until a TA changes it or confirms it.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::fs;

use serde::{Deserialize, Serialize};

use super::marks_folder::{MarksFolder, OWN};
use crate::assignment::Marks;
use crate::error::{Cannot, Result};
use crate::files::{Files, checksum};

/// The heading of the column in which a TA confirms a student's marks.
pub const CONFIRMED: &str = "confirmed";

/// A student's work at one time. A sheet has it as `v3a9c1f/8.5`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Basis {
    /// The version of all that they handed in.
    pub files: String,
    /// The automatic marks, with extra credit.
    pub earned: Marks,
}

/// Why a student's total waits for a TA.
#[derive(Debug, Clone, PartialEq)]
pub struct Unconfirmed {
    pub change: Change,
    /// What a sheet must have under [`CONFIRMED`].
    pub now: Basis,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Change {
    OtherFiles,
    /// With what the total would be without the override.
    OverrideTooLow(Marks),
}

/// The letter keeps a spreadsheet from taking it for a number.
pub fn version_of_work(files: &Files) -> String {
    format!("v{}", &checksum(files)[..6])
}

impl Basis {
    pub fn from_cell(cell: &str) -> Option<Self> {
        let (files, earned) = cell.split_once('/')?;
        Some(Self { files: files.trim().to_lowercase(), earned: Marks::from_cell(earned.trim())? })
    }

    /// As the folder's reports show it, and so as a TA saw it. `None` if the student was never graded.
    fn as_reported(folder: &MarksFolder, id: &str) -> Option<Self> {
        #[derive(Deserialize)]
        struct Report {
            earned: Marks,
            extra: Marks,
        }
        let report = fs::read(folder.path(&format!("students/{id}.json"))).ok()?;
        let Report { earned, extra } = serde_json::from_slice(&report).ok()?;
        Some(Self { files: version_of_work(&folder.sources(id)), earned: earned + extra })
    }
}

impl Display for Basis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.files, self.earned)
    }
}

/// By each student's id, and then by a mark such as `style 3`. Nothing is ever taken out, so a mark that
/// is undone and redone is not taken for a new one.
pub struct Bases<'a> {
    folder: &'a MarksFolder,
    known: BTreeMap<String, BTreeMap<String, Basis>>,
    has_changed: bool,
}

impl<'a> Bases<'a> {
    pub fn read(folder: &'a MarksFolder) -> Self {
        let stored = fs::read(folder.path(&Self::file())).unwrap_or_default();
        let known = serde_json::from_slice(&stored).unwrap_or_default();
        Self { folder, known, has_changed: false }
    }

    /// A mark that is new was given for the work as it was last graded.
    pub fn of(&mut self, id: &str, mark: &str) -> Option<Basis> {
        if let Some(basis) = self.known.get(id).and_then(|marks| marks.get(mark)) {
            return Some(basis.clone());
        }
        let basis = Basis::as_reported(self.folder, id)?;
        self.known.entry(id.to_owned()).or_default().insert(mark.to_owned(), basis.clone());
        self.has_changed = true;
        Some(basis)
    }

    pub fn save(&self) -> Result<()> {
        if !self.has_changed {
            return Ok(());
        }
        let bytes =
            serde_json::to_vec(&self.known).cannot("record what the marks were given for")?;
        self.folder.write_own(&Self::file(), &bytes)
    }

    fn file() -> String {
        format!("{OWN}/given-for.json")
    }
}
