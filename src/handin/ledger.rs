//! Who handed in what and when, frozen. A backup or a `chown` resets ctime, and changes nothing here.

use std::io::ErrorKind;
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{FORMAT, check_format};
use crate::error::{Cannot, Error, Result};
use crate::files::{self, read_limited};

#[derive(Serialize, Deserialize)]
pub struct Ledger {
    format: u32,
    pub released: Option<Timestamp>,
    pub submissions: Vec<HandIn>,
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

impl Ledger {
    pub fn read(path: &Path) -> Result<Self> {
        let ledger: Self = match read_limited(path, 200_000_000) {
            Err(why) if why.kind() == ErrorKind::NotFound => {
                Self { format: FORMAT, released: None, submissions: Vec::new() }
            }
            bytes => serde_json::from_slice(&bytes.cannot("read the ledger")?).map_err(|why| {
                Error::unreadable(path, why).help("staff must restore it from a backup")
            })?,
        };
        check_format(ledger.format, path)?;
        Ok(ledger)
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        files::replace_durably(path, &serde_json::to_vec_pretty(self).cannot("write the ledger")?)
    }
}
