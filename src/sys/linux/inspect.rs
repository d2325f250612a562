//! Looking into a running program: its open files and its memory.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use rustix::process::{getegid, geteuid};

use crate::sys::sandbox::NOBODY;

/// Root without `CAP_SYS_PTRACE` may look into a process only as that process's own user.
pub fn with_leave<T>(look: impl Fn() -> io::Result<T>) -> io::Result<T> {
    match look() {
        Err(why) if why.kind() == io::ErrorKind::PermissionDenied && geteuid().is_root() => {
            use_files_as(NOBODY, NOBODY);
            let seen = look();
            use_files_as(0, getegid().as_raw());
            seen
        }
        seen => seen,
    }
}

/// For this thread alone.
fn use_files_as(user: u32, group: u32) {
    // SAFETY: the calls take no pointers.
    unsafe {
        libc::setfsuid(user);
        libc::setfsgid(group);
    }
}

/// `thread` is its folder in `/proc`, here and below.
pub fn memory(thread: &Path, address: u64, length: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; length];
    with_leave(|| File::open(thread.join("mem"))).ok()?.read_exact_at(&mut bytes, address).ok()?;
    Some(bytes)
}

/// The C string at `address`.
pub fn path_at(thread: &Path, address: u64) -> Option<PathBuf> {
    let mut bytes = vec![0; libc::PATH_MAX as usize];
    let memory = with_leave(|| File::open(thread.join("mem"))).ok()?;
    // It may lie so near the end of its mapping that less is read.
    let read = memory.read_at(&mut bytes, address).ok()?;
    bytes.truncate(bytes[..read].iter().position(|&byte| byte == 0)?);
    Some(OsString::from_vec(bytes).into())
}

/// What this descriptor is open on, or for `AT_FDCWD` the current folder.
pub fn path_of(thread: &Path, descriptor: i32) -> Option<PathBuf> {
    let link = if descriptor == libc::AT_FDCWD { "cwd".into() } else { format!("fd/{descriptor}") };
    with_leave(|| fs::read_link(thread.join(&link))).ok()
}

/// The kernel puts sixteen random bytes on each new program's stack, and the loader leaves copies of
/// them where a variable that was never set will find them. This makes them the same in every run.
pub fn pin_random_bytes(thread: &Path) -> Option<()> {
    let vector = with_leave(|| fs::read(thread.join("auxv"))).ok()?;
    let words = vector.as_chunks().0.iter().map(|word| usize::from_ne_bytes(*word));
    let words: Vec<_> = words.collect();
    let entry = words.chunks_exact(2).find(|entry| entry[0] == libc::AT_RANDOM as usize)?;
    let memory = with_leave(|| File::options().write(true).open(thread.join("mem"))).ok()?;
    memory
        .write_all_at(
            b"\x9d\xb2\x57\xd7\x22\xdb\x64\x31\xc5\x69\xbf\x4e\x87\x8f\xfd\x9e",
            entry[1] as u64,
        )
        .ok()
}
