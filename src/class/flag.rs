//! Why a TA should look at a student, whatever their total is.

use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

use crate::results::{Doubt, Note, Results};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Flag {
    /// The LMS says that it was never submitted.
    Draft,
    /// It is late, and the roster has a date for this student that may be their own deadline.
    /// One that cannot be read is as late as can be.
    MayHaveOwnDeadline(DateTime),
    /// The entry has this name, which is not its owner's, and the roster shows no such group.
    MayBeGroupWork(String),
    /// Nothing was handed in, and there is such an entry.
    MayBeInGroup,
    /// The archive with this name was left as it is, and the files beside it were marked.
    NotUnpacked(String),
    /// The course folder has other work or another deadline for them than was collected.
    NotCollected,
    /// Some file was not marked.
    Note(Note),
    Doubt(Doubt),
    /// The download holds attempts from these times, and the newest was marked.
    EarlierAttempts {
        marked: DateTime,
        earlier: Vec<DateTime>,
    },
    /// An earlier attempt has these files, and the one that was marked does not.
    OnlyInEarlierAttempt(Vec<String>),
}

impl Flag {
    /// Handing in again is so common that it would bury every other flag.
    pub fn is_routine(&self) -> bool {
        matches!(self, Self::EarlierAttempts { .. })
    }

    /// Each different one, in order.
    pub(super) fn all_in(results: &Results) -> impl Iterator<Item = Self> {
        let about_files = results
            .notes
            .iter()
            .filter(|note| note.is_about_unmarked_files() || matches!(note, Note::Unconverted(_)));
        let doubts = results.doubts().into_iter().cloned();
        about_files.cloned().map(Self::Note).chain(doubts.map(Self::Doubt))
    }
}
