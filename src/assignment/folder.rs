//! An assignment's files, on disk or embedded in the binary.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::{Error, Result};
use crate::files;

/// Each file's path within its assignment, and its bytes.
pub type EmbeddedFiles = &'static [(&'static str, &'static [u8])];

#[derive(Debug, Clone)]
pub enum Folder {
    Disk(PathBuf),
    Embedded { name: &'static str, files: EmbeddedFiles },
}

/// The subfolder that holds the transcripts, and the lists of tests.
pub const CASES: &str = "cases";
/// The folder that keeps each new case that was rejected, so that its input is not proposed again.
pub const REJECTED: &str = "rejected";
const DEEPEST: usize = 16;

impl Folder {
    /// How messages name `file`.
    pub fn show(&self, file: &str) -> String {
        match self {
            Self::Disk(folder) => folder.join(file).display().to_string(),
            Self::Embedded { name, .. } => format!("{name}/{file}"),
        }
    }

    pub fn read(&self, file: &str, limit: usize) -> Result<Cow<'static, [u8]>> {
        let bytes = match self {
            Self::Disk(folder) => files::read_limited(&folder.join(file), limit).map(Cow::Owned),
            Self::Embedded { files, .. } => {
                let found = files.iter().find(|(path, _)| *path == file);
                found
                    .map(|(_, bytes)| Cow::Borrowed(*bytes))
                    .ok_or(std::io::ErrorKind::NotFound.into())
            }
        };
        bytes.map_err(|why| Error::unreadable(self.show(file), why))
    }

    /// The files below `subfolder`, as paths within it, leaving out hidden ones.
    pub fn list(&self, subfolder: &str) -> Result<Vec<String>> {
        match self {
            Self::Disk(folder) => list_disk(&folder.join(subfolder)),
            Self::Embedded { files, .. } => {
                let within = |path: &str| {
                    Some(
                        Path::new(path)
                            .strip_prefix(subfolder)
                            .ok()?
                            .to_str()
                            .filter(|inner| !inner.is_empty())?
                            .into(),
                    )
                };
                Ok(files.iter().filter_map(|(path, _)| within(path)).collect())
            }
        }
    }

    /// Where the assignment is on disk. An embedded one is first written into `spare`.
    pub fn on_disk(&self, spare: &Path) -> Result<PathBuf> {
        match self {
            Self::Disk(folder) => Ok(folder.clone()),
            Self::Embedded { files, .. } => {
                files
                    .iter()
                    .try_for_each(|(path, bytes)| files::write(&spare.join(path), bytes))?;
                Ok(spare.to_owned())
            }
        }
    }
}

fn list_disk(folder: &Path) -> Result<Vec<String>> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let walk = WalkDir::new(folder).min_depth(1).max_depth(DEEPEST).follow_links(true).into_iter();
    let mut names = Vec::new();
    for entry in walk.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
    {
        let entry = entry
            .map_err(|why| Error::input(format!("cannot list {}: {why}", folder.display())))?;
        if let (false, Ok(name)) = (entry.file_type().is_dir(), entry.path().strip_prefix(folder)) {
            names.push(name.to_string_lossy().into_owned());
        }
    }
    Ok(names)
}
