//! Telling what we wrote in a marks folder from what someone has edited since.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::error::{Cannot, Result};
use crate::files::{checksum, entries, file_name, read_all};
use crate::sys::account;

/// How the name of each file starts. Each user has one, so that none needs the right to write
/// another's. A line is the checksum of something that was written.
const RECORD: &str = "written";

pub struct Written {
    /// Where the records are.
    folder: PathBuf,
    known: HashSet<String>,
}

impl Written {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, known: HashSet::new() }
    }

    /// Another process may have added it.
    pub fn has(&mut self, sum: &str) -> bool {
        if !self.known.contains(sum) {
            let files = entries(&self.folder).map(|entry| entry.path());
            for record in files.filter(|path| file_name(path).starts_with(RECORD)) {
                let text = fs::read_to_string(record).unwrap_or_default();
                self.known.extend(text.lines().map(String::from));
            }
        }
        self.known.contains(sum)
    }

    pub fn add(&mut self, sum: &str) -> Result<()> {
        let is_known = if self.known.is_empty() { self.has(sum) } else { self.known.contains(sum) };
        if is_known {
            return Ok(());
        }
        self.known.insert(sum.to_owned());
        let path = self.folder.join(format!("{RECORD}-{}", account::current_user()));
        let file = File::options().append(true).create(true).open(&path);
        // A kill may have left the line before without its end.
        file.and_then(|mut file| file.write_all(format!("\n{sum}").as_bytes()))
            .cannot(format_args!("write {}", path.display()))
    }
}

pub fn sum_of_bytes(bytes: &[u8]) -> String {
    shortened(blake3::hash(bytes))
}

/// Of a file or a folder. `None` if there is nothing there to lose.
pub fn sum_at(path: &Path) -> Option<String> {
    if path.is_dir() {
        return read_all(path).ok().filter(|files| !files.is_empty()).map(|files| checksum(&files));
    }
    let mut hasher = blake3::Hasher::new();
    let mut file = File::open(path.is_file().then_some(path)?).ok()?;
    io::copy(&mut file, &mut hasher).ok()?;
    Some(shortened(hasher.finalize()))
}

fn shortened(hash: blake3::Hash) -> String {
    hash.to_hex()[..32].to_owned()
}
