//! What the harness does for a program in place of a call that a filter cannot allow, since it cannot
//! see whose file the call names. Each acts only within the working folder.

use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use rustix::fs::{
    CWD, Mode, OFlags, ResolveFlags, Timespec, Timestamps, UTIME_NOW, fchmod, ftruncate, futimens,
    openat2,
};
use rustix::io::{Errno, Result};

use super::inspect::{memory, path_at, path_of};
use crate::sys::folder;
use crate::sys::sandbox::Grants;

/// For `chmod`, which a build needs only so that it can run what it made. The call's arguments are
/// never looked at, and no link is followed.
pub fn make_runnable(folder: &Path) {
    folder::visit(folder, 0, &mut |path, metadata, _| {
        if metadata.is_file() && metadata.mode() & 0o111 == 0 {
            let flags = OFlags::NONBLOCK | OFlags::CLOEXEC;
            let file = openat2(CWD, path, flags, Mode::empty(), ResolveFlags::NO_SYMLINKS);
            let mode = Mode::from(metadata.mode() & 0o666 | 0o111);
            let _ = file.and_then(|file| fchmod(file, mode));
        }
        true
    });
}

pub fn truncate(thread: &Path, [path, length, ..]: [u64; 6], grants: &Grants) -> Result<()> {
    if length > grants.largest_file {
        return Err(Errno::FBIG);
    }
    ftruncate(open_own(thread, libc::AT_FDCWD, path, OFlags::WRONLY, &grants.folder)?, length)
}

/// For `utimensat`, with which `touch` and a copy set a file's times.
pub fn set_times(thread: &Path, [base, path, times, ..]: [u64; 6], folder: &Path) -> Result<()> {
    let file = open_own(thread, base as i32, path, OFlags::RDONLY, folder)?;
    let mut numbers = vec![0, UTIME_NOW, 0, UTIME_NOW];
    if times != 0 {
        let bytes = memory(thread, times, 4 * size_of::<i64>()).ok_or(Errno::FAULT)?;
        numbers = bytes.as_chunks().0.iter().map(|number| i64::from_ne_bytes(*number)).collect();
    }
    let [last_access, last_modification] =
        [0, 2].map(|at| Timespec { tv_sec: numbers[at], tv_nsec: numbers[at + 1] });
    futimens(file, &Timestamps { last_access, last_modification })
}

/// The file that the path at `address` names, starting from the descriptor `base`.
///
/// The program can change its links and its memory at any moment. So the path is copied, checked,
/// and then opened with no link followed.
fn open_own(thread: &Path, base: i32, address: u64, how: OFlags, folder: &Path) -> Result<OwnedFd> {
    let mut path = path_of(thread, base).ok_or(Errno::PERM)?;
    if address != 0 {
        path.push(path_at(thread, address).ok_or(Errno::PERM)?);
    }
    let missing = if path.starts_with(folder) { Errno::NOENT } else { Errno::PERM };
    let real = path.canonicalize().or(Err(missing))?;
    if !real.starts_with(folder) || real == folder {
        return Err(Errno::PERM);
    }
    let flags = how | OFlags::NONBLOCK | OFlags::CLOEXEC;
    openat2(CWD, real, flags, Mode::empty(), ResolveFlags::NO_SYMLINKS)
}
