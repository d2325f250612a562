//! Who handed in what and when, frozen. A backup or a `chown` resets ctime, and changes nothing here.
//!
//! Staff see all of it. Each student has a copy of their part, in their [own folder](super::own).

use std::collections::BTreeMap;
use std::fs::File;
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::course::Course;
use super::own::OwnFolders;
use super::{FORMAT, check_format};
use crate::error::{Cannot, Error, Result};
use crate::files::{self, read_limited};
use crate::sys::account::current_user;
use crate::sys::set_mode;

const FILE: &str = "ledger.json";
/// A binary that knows only format 1 must refuse this, since it would overlook the students' own drop boxes.
const PRIVATE_FORMAT: u32 = 2;

#[derive(Serialize, Deserialize)]
pub struct Ledger {
    format: u32,
    pub released: Option<Timestamp>,
    pub submissions: Vec<HandIn>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub extensions: BTreeMap<String, Timestamp>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct HandIn {
    pub student: String,
    pub time: Timestamp,
    pub sha256: String,
    /// Its name in the drop box, and among the copies that staff keep.
    pub file: String,
    /// The member of staff who handed it in for the student.
    pub by: Option<String>,
}

impl Default for Ledger {
    fn default() -> Self {
        Self {
            format: FORMAT,
            released: None,
            submissions: Vec::new(),
            extensions: BTreeMap::new(),
        }
    }
}

impl Ledger {
    /// The whole one of the assignment in `folder`.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        let ledger: Self = match read_limited(&path, 200_000_000) {
            Err(why) if why.kind() == ErrorKind::NotFound => Self::default(),
            bytes => serde_json::from_slice(&bytes.cannot("read the ledger")?).map_err(|why| {
                Error::unreadable(&path, why).help("staff must restore it from a backup")
            })?,
        };
        if ledger.format != PRIVATE_FORMAT {
            check_format(ledger.format, &path)?;
        }
        Ok(ledger)
    }

    /// As much of it as whoever is running this may see.
    pub fn read_visible(folder: &Path, course: &Course) -> Result<Self> {
        if !Self::is_shut(folder) {
            return Self::read(folder);
        }
        let own = course.student(current_user()).map(|id| OwnFolders::within(folder).of(id));
        own.filter(|own| !Self::is_shut(own)).map_or(Ok(Self::default()), |own| Self::read(&own))
    }

    /// To whoever is running this.
    pub fn is_shut(folder: &Path) -> bool {
        File::open(folder.join(FILE)).is_err_and(|why| why.kind() == ErrorKind::PermissionDenied)
    }

    pub fn is_public(folder: &Path) -> bool {
        folder.join(FILE).metadata().is_ok_and(|file| file.mode() & 0o004 != 0)
    }

    /// Only for once the students have a binary that looks in their own folders.
    pub fn make_private(&mut self) {
        self.format = PRIVATE_FORMAT;
    }

    /// Every student's part is written each time, so that no folder's time says whose has changed.
    pub fn write(&self, folder: &Path, course: &Course) -> Result<()> {
        let path = folder.join(FILE);
        files::replace_durably(&path, &self.to_json()?)?;
        let own = OwnFolders::within(folder);
        let is_private = self.format == PRIVATE_FORMAT && own.make(course.students.keys())?;
        for student in own.students().filter(|student| own.of(student).is_dir()) {
            files::replace(&own.of(&student).join(FILE), &self.part_for(&student).to_json()?)?;
        }
        set_mode(&path, if is_private { 0o600 } else { 0o644 }).cannot("write the ledger")
    }

    fn part_for(&self, student: &str) -> Self {
        let submissions = self.submissions.iter().filter(|it| it.student == student);
        let extension = self.extensions.get(student).map(|&due| (student.to_owned(), due));
        Self {
            format: self.format,
            released: self.released,
            submissions: submissions.cloned().collect(),
            extensions: extension.into_iter().collect(),
        }
    }

    fn to_json(&self) -> Result<Vec<u8>> {
        serde_json::to_vec_pretty(self).cannot("write the ledger")
    }
}
