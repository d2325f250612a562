//! One submission as one file: a tar archive that holds `handin.json` and then `files/`.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tar::{Archive, Builder, EntryType, Header};

use super::FORMAT;
use crate::error::{Cannot, Result};
use crate::files::{Files, stays_inside};

pub const MOST_FILES: usize = 200;
pub const MOST_BYTES: usize = 10_000_000;
/// With room for tar's own headers.
pub const LARGEST: usize = MOST_BYTES + 1_000_000;

const LABEL: &str = "handin.json";
const FILES: &str = "files/";

#[derive(Serialize, Deserialize)]
pub struct Label {
    pub format: u32,
    pub assignment: String,
    pub student: String,
    /// The member of staff who handed it in for the student.
    pub by: Option<String>,
}

pub fn pack(label: &Label, files: &Files) -> Result<Vec<u8>> {
    let label = serde_json::to_vec_pretty(label).cannot("write a label")?;
    let mut archive = Builder::new(Vec::new());
    for (name, bytes) in [(LABEL.to_owned(), &label)]
        .into_iter()
        .chain(files.iter().map(|(name, bytes)| (format!("{FILES}{name}"), bytes)))
    {
        let mut header = Header::new_gnu();
        header.set_size(bytes.len() as u64);
        header.set_mode(0o644);
        archive.append_data(&mut header, &name, &bytes[..]).cannot(format_args!("pack {name}"))?;
    }
    archive.into_inner().cannot("pack the files")
}

/// `None` for anything that [`pack`] would not have made. A student may have written any bytes.
pub fn unpack(bytes: &[u8]) -> Option<(Label, Files)> {
    let (mut label, mut files) = (None, BTreeMap::new());
    for (index, entry) in Archive::new(bytes).entries().ok()?.enumerate() {
        let mut entry = entry.ok().filter(|entry| {
            entry.header().entry_type() == EntryType::Regular && index <= MOST_FILES
        })?;
        let (path, mut content) =
            (String::from_utf8(entry.path_bytes().into_owned()).ok()?, Vec::new());
        entry.read_to_end(&mut content).ok()?;
        match path.strip_prefix(FILES) {
            Some(name) => {
                drop(files.insert(Some(name).filter(|name| is_plain(name))?.to_owned(), content))
            }
            None => {
                label = serde_json::from_slice::<Label>(&content).ok().filter(|_| path == LABEL)
            }
        }
    }
    let is_also_a_folder = |name: &String| {
        Path::new(name)
            .ancestors()
            .skip(1)
            .any(|above| files.contains_key(&*above.to_string_lossy()))
    };
    let is_sound = !files.keys().any(is_also_a_folder);
    Some((label.filter(|label| label.format == FORMAT && is_sound)?, files.into_iter().collect()))
}

/// Whether any file system can hold a file by this path.
pub fn is_plain(name: &str) -> bool {
    let is_plain_part = |part: &str| (1..=200).contains(&part.len()) && part != ".";
    stays_inside(name)
        && name.len() <= 500
        && name.split('/').all(is_plain_part)
        && !name.contains('\0')
}

pub fn checksum(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
