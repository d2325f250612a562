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
    let mut label: Option<Label> = None;
    let mut files = BTreeMap::new();
    for (index, entry) in Archive::new(bytes).entries().ok()?.enumerate() {
        let mut entry = entry.ok()?;
        if entry.header().entry_type() != EntryType::Regular || index > MOST_FILES {
            return None;
        }
        let path = String::from_utf8(entry.path_bytes().into_owned()).ok()?;
        let mut content = Vec::new();
        entry.read_to_end(&mut content).ok()?;
        if let Some(name) = path.strip_prefix(FILES) {
            if !is_plain(name) {
                return None;
            }
            files.insert(name.to_owned(), content);
        } else if path == LABEL {
            label = serde_json::from_slice(&content).ok();
        } else {
            label = None;
        }
    }
    let label = label?;
    if label.format != FORMAT || files.keys().any(|name| lies_below_a_file(name, &files)) {
        return None;
    }
    Some((label, files.into_iter().collect()))
}

/// No file system lets one name be both a file and a folder.
fn lies_below_a_file(name: &str, files: &BTreeMap<String, Vec<u8>>) -> bool {
    Path::new(name).ancestors().skip(1).any(|above| files.contains_key(&*above.to_string_lossy()))
}

/// Whether any file system can hold a file by this path.
pub fn is_plain(name: &str) -> bool {
    stays_inside(name)
        && name.len() <= 500
        && name.split('/').all(|part| (1..=200).contains(&part.len()) && part != ".")
        && !name.contains('\0')
}

pub fn checksum(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
