//! Scratch folders, which a program may have filled, locked or nested without end.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use super::spawn_lock;
use crate::error::{Cannot, Result};
use crate::files::{self, entries};

/// What each file or folder counts as at least, so that a cap on bytes caps their number too.
const SMALLEST: u64 = 16 * 1024;
const DEEPEST: usize = 32;

/// A fresh folder, which is deleted when this is dropped.
#[derive(Debug)]
pub struct Scratch {
    path: PathBuf,
    size_when_new: u64,
}

impl Scratch {
    /// Every name has one length, so that a program's stack starts at one address.
    pub(super) fn new(parent: &Path, prefix: &str, mode: u32) -> io::Result<Self> {
        let private = Permissions::from_mode(0o700);
        let made =
            tempfile::Builder::new().prefix(prefix).permissions(private).tempdir_in(parent)?;
        let folder = Self { size_when_new: made.path().metadata()?.len(), path: made.keep() };
        set_mode(folder.path(), mode)?;
        Ok(folder)
    }

    /// Adds a file, before any program has run here. The program may change it and run it, as
    /// whichever user: no one else can get as far as this folder.
    pub fn put(&self, name: &str, bytes: &[u8]) -> Result<()> {
        spawn_lock::while_writing(|| files::write(&self.path.join(name), bytes))?;
        let mut parts = Path::new(name).ancestors().filter(|part| *part != Path::new(""));
        parts.try_for_each(|part| set_mode(&self.path.join(part), 0o777)).cannot("share a file")
    }

    pub fn put_all<'a>(
        &self,
        files: impl IntoIterator<Item = &'a (String, Vec<u8>)>,
    ) -> Result<()> {
        files.into_iter().try_for_each(|(name, bytes)| self.put(name, bytes))
    }

    /// The files here, by their paths within it, in order. Links are left out.
    pub fn files(&self) -> Vec<String> {
        let mut names = Vec::new();
        visit(&self.path, 0, &mut |path, metadata, _| {
            let name = path.strip_prefix(&self.path).ok().and_then(Path::to_str);
            if metadata.is_file() {
                names.extend(name.map(str::to_owned));
            }
            true
        });
        names.sort();
        names
    }

    /// The bytes that it holds, as the limit on disk counts them.
    pub fn usage(&self) -> u64 {
        usage(&self.path, u64::MAX)
    }

    /// On some disks, a folder that has held many files stays larger when they have gone.
    pub(super) fn is_as_new(&self) -> bool {
        self.path.read_dir().is_ok_and(|mut entries| entries.next().is_none())
            && self.path.metadata().is_ok_and(|folder| folder.len() == self.size_when_new)
    }

    pub fn is_on_full_disk(&self) -> bool {
        rustix::fs::statvfs(&self.path).is_ok_and(|disk| disk.f_blocks > 0 && disk.f_bavail == 0)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(mode))
}

pub(super) fn remove(folder: &Path) {
    let mut moved = 0;
    while fs::remove_dir_all(folder).is_err() {
        // What is too deep to delete in one go is brought up to the top.
        let before = moved;
        visit(folder, 0, &mut |path, _, depth| {
            if depth == DEEPEST && fs::rename(path, folder.join(format!(".deep-{moved}"))).is_ok() {
                moved += 1;
            }
            true
        });
        if moved == before {
            let _ = fs::remove_dir_all(folder);
            return;
        }
    }
}

/// The bytes that `folder` holds, counted only until they pass `enough`.
pub(super) fn usage(folder: &Path, enough: u64) -> u64 {
    let mut total = 0_u64;
    visit(folder, 0, &mut |_, metadata, depth| {
        let size = if depth == DEEPEST { u64::MAX } else { metadata.len().max(SMALLEST) };
        total = total.saturating_add(size);
        total <= enough
    });
    total
}

/// Shows `see` each entry and its depth, following no link, for as long as it answers `true`.
/// Folders that the program locked are unlocked on the way.
pub(super) fn visit(
    folder: &Path,
    depth: usize,
    see: &mut impl FnMut(&Path, &fs::Metadata, usize) -> bool,
) -> bool {
    entries(folder).all(|entry| {
        let Ok(metadata) = entry.metadata() else { return true };
        let path = entry.path();
        if metadata.is_dir() && metadata.mode() & 0o700 != 0o700 {
            let _ = set_mode(&path, metadata.mode() | 0o700);
        }
        see(&path, &metadata, depth)
            && (!metadata.is_dir() || depth == DEEPEST || visit(&path, depth + 1, see))
    })
}
