//! Scratch folders, which a program may have filled, locked or nested without end.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use super::spawn_lock;
use crate::error::{Error, Result};
use crate::files::{entries, stays_inside};
use crate::text::quote;

/// What each file or folder counts as at least, so that a cap on bytes caps their number too.
const SMALLEST: u64 = 16 * 1024;
const DEEPEST: usize = 32;
/// The length of the random part of each one's name.
const RANDOM: usize = 6;

pub const FREE_SOME_SPACE: &str = "free some space, or set TMPDIR to a folder on another disk";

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
        let made = tempfile::Builder::new()
            .prefix(prefix)
            .rand_bytes(RANDOM)
            .permissions(private)
            .tempdir_in(parent)?;
        let folder = Self { size_when_new: made.path().metadata()?.len(), path: made.keep() };
        set_mode(folder.path(), mode)?;
        Ok(folder)
    }

    /// Adds a file, before any program has run here. The program may change it and run it, as
    /// whichever user: no one else can get as far as this folder.
    pub fn put(&self, name: &str, bytes: &[u8]) -> Result<()> {
        if !stays_inside(name.trim_start_matches("./")) {
            return Err(Error::harness(format!(
                "{} is no path within a scratch folder",
                quote(name)
            )));
        }
        let path = self.path.join(name);
        spawn_lock::while_writing(|| {
            fs::create_dir_all(path.parent().unwrap_or(&self.path))?;
            fs::write(&path, bytes)
        })
        .map_err(cannot_write)?;
        let mut parts = Path::new(name).ancestors().filter(|part| *part != Path::new(""));
        parts.try_for_each(|part| set_mode(&self.path.join(part), 0o777)).map_err(cannot_write)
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

    /// Says whether it is now as good as new.
    pub(super) fn empty(&self) -> bool {
        for entry in entries(&self.path) {
            if fs::remove_file(entry.path()).is_err() {
                remove(&entry.path());
            }
        }
        self.is_as_new()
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

pub(super) fn cannot_write(why: io::Error) -> Error {
    Error::harness(format!("cannot write in the scratch folder: {why}")).help(FREE_SOME_SPACE)
}

/// It is 0 if no more files can be made, and the most there could be if the disk does not say.
pub(super) fn free_space(folder: &Path) -> u64 {
    match rustix::fs::statvfs(folder) {
        Ok(disk) if disk.f_files > 0 && disk.f_favail == 0 => 0,
        Ok(disk) if disk.f_blocks > 0 => disk.f_bavail.saturating_mul(disk.f_frsize),
        _ => u64::MAX,
    }
}

/// `text` with `shown` in place of the path of each scratch folder in `parent`.
pub(super) fn without_paths_in(parent: &Path, text: Vec<u8>, shown: &str) -> Vec<u8> {
    let parent = parent.as_os_str().as_encoded_bytes();
    let mut tidied = Vec::new();
    let mut rest = &text[..];
    while let Some(at) = memchr::memmem::find(rest, parent) {
        tidied.extend(&rest[..at]);
        rest = &rest[at + parent.len()..];
        if rest.starts_with(b"/") {
            rest = rest.get(1 + RANDOM..).unwrap_or_default();
        }
        match rest.strip_prefix(b"/") {
            _ if !shown.is_empty() => tidied.extend(shown.bytes()),
            Some(relative) => rest = relative,
            None => tidied.push(b'.'),
        }
    }
    if rest.len() == text.len() { text } else { [&tidied, rest].concat() }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scratch_folders_path_is_replaced_wherever_it_stands() {
        let text = b"in /t/x-1/abcdef, \"/t/x-1/ghijkl/a.py\" /t/x-1/ab";
        let [relative, fixed] =
            ["", "/work"].map(|it| without_paths_in("/t/x-1".as_ref(), text.into(), it));
        assert_eq!(relative, b"in ., \"a.py\" .");
        assert_eq!(fixed, b"in /work, \"/work/a.py\" /work");
    }
}
