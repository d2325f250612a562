//! Who is in a class, and what each of them handed in.

use std::fmt;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::flag::Flag;
use crate::files::Files;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Student {
    /// Safe as a file's name, and different from every other student's in any letter case.
    pub id: String,
    pub name: String,
    /// Empty if there is none.
    pub section: String,
    /// What else the roster knows them by, such as a student number.
    pub other_ids: Vec<String>,
}

impl fmt::Display for Student {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.name.is_empty() || self.name == self.id {
            f.write_str(&self.id)
        } else {
            write!(f, "{} ({})", self.name, self.id)
        }
    }
}

/// Everyone on the roster and every entry of the download, each once.
#[derive(Default)]
pub struct Intake {
    /// Such as "a Canvas download".
    pub kind: &'static str,
    pub students_work: Vec<StudentWork>,
    /// Entries that are nobody's work, such as a stray file.
    pub ignored: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Default)]
pub struct StudentWork {
    pub student: Student,
    /// False for an entry that matches nobody on the roster. It is marked all the same.
    pub is_matched: bool,
    pub work: Work,
    pub handed_in: Option<Moment>,
    /// This student's own deadline, in place of the manifest's.
    pub due: Option<Moment>,
    /// The zone of that deadline, if it is not the manifest's.
    pub zone: Option<TimeZone>,
    pub flags: Vec<Flag>,
    /// The download says that it was late, perhaps without a time.
    pub is_flagged_late: bool,
    /// What their feedback must be called for the LMS to bring it to them.
    pub feedback_name: Option<String>,
}

#[derive(Default)]
pub enum Work {
    #[default]
    Nothing,
    /// Why it is not clear which work is this student's.
    Ambiguous(String),
    /// Reads and unpacks it when it is needed, or says in a sentence why it is refused.
    Files(Box<dyn Fn() -> Result<Unpacked, String> + Send + Sync>),
}

#[derive(Debug, Default)]
pub struct Unpacked {
    /// They come in order, and no path holds `..`.
    pub files: Files,
    /// The archives among them that could not be unpacked.
    pub archives: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Moment {
    Exact(Timestamp),
    /// With no zone. It is read in that of the deadline.
    Local(DateTime),
}
