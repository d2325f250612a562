//! Why a student has no automatic marks.

use serde::{Deserialize, Serialize};

use crate::build::NotBuilt;
use crate::error::Error;
use crate::results::{Finding, Results};
use crate::submission::Missing;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Unmarked {
    NothingHandedIn,
    /// The download does not show which work is this student's, for this reason.
    UnclearOwner(String),
    /// What was handed in cannot be unpacked, for this reason.
    Refused(String),
    /// The submission has changed since a TA patched it.
    OutdatedPatch,
    /// No file, or several, could be the program.
    Missing(Missing),
    Failed(Error),
}

impl Unmarked {
    /// Why a person must look before these results count, if one must.
    pub(super) fn despite(results: &Results) -> Option<Self> {
        let mut of_first_program = results.rows.iter().filter(|row| row.program == 0);
        let missing = of_first_program.find_map(|row| match &row.finding {
            Finding::NotBuilt(NotBuilt::Missing(missing)) => Some(missing),
            _ => None,
        })?;
        // If another of its programs was found, this one was simply not written.
        let is_unwritten = missing.candidates.is_empty() && results.has_source;
        (!is_unwritten).then(|| Self::Missing(missing.clone()))
    }
}
