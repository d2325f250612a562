//! Telling which of a watched program's calls the sandbox refuses.

use std::path::{Path, PathBuf};

use libc::*;

use super::filter::{CHANGES, older};
use super::inspect::{path_at, path_of};
use crate::dialogue::Refusal;
use crate::sys::sandbox::Grants;

/// Each is a name for one of the program's own descriptors, or is granted to all.
const ALWAYS_OPEN: [&str; 6] =
    ["/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
/// The C library and the usual commands look at these, and do without them.
const OPTIONAL: [&str; 8] = [
    "/etc/nsswitch.conf",
    "/etc/inputrc",
    "/proc/sys",
    "/proc/stat",
    "/proc/filesystems",
    "/proc/mounts",
    "/proc/self/maps",
    "/sys/devices/system/cpu",
];

/// For a call that the filter always refuses.
pub fn of_call(number: c_long) -> Refusal {
    let name = match number {
        _ if [SYS_socket, SYS_connect, SYS_bind].contains(&number) => return Refusal::Socket,
        _ if [SYS_shmget, SYS_msgget, SYS_semget].contains(&number) => "System V IPC",
        _ if number == SYS_mq_open => "mq_open",
        _ if number == SYS_ptrace => "ptrace",
        _ if number == SYS_inotify_add_watch => "inotify",
        _ => return Refusal::Call(format!("system call {number}")),
    };
    Refusal::Call(name.to_owned())
}

/// A call that names a file.
pub struct FileCall {
    /// The descriptor that a relative path starts from.
    base: i32,
    /// The address of the path.
    path: u64,
    /// As `open` takes them.
    pub flags: c_int,
}

impl FileCall {
    pub fn new(number: c_long, [first, second, third, ..]: [u64; 6]) -> Option<Self> {
        const CHANGING: c_int = O_WRONLY | O_CREAT;
        let (base, path, flags) = match number {
            _ if number == SYS_openat => (first as i32, second, third as c_int),
            _ if older::OPEN.contains(&number) => (AT_FDCWD, first, second as c_int),
            _ if CHANGES.contains(&number) => (first as i32, second, CHANGING),
            _ if older::CHANGES.contains(&number) => (AT_FDCWD, first, CHANGING),
            _ => return None,
        };
        Some(Self { base, path, flags })
    }

    /// `None` if Landlock allows it, or if it would fail with no sandbox too.
    pub fn refusal(&self, thread: &Path, grants: &Grants) -> Option<Refusal> {
        let given = path_at(thread, self.path).filter(|_| self.flags & O_PATH == 0)?;
        if ALWAYS_OPEN.iter().chain(&OPTIONAL).any(|path| given.starts_with(path)) {
            return None;
        }
        let real = self.real_path(&path_of(thread, self.base)?.join(&given))?;
        let mut shown = given.to_string_lossy().into_owned();
        if real.starts_with(&grants.folder) || grants.own_terminal && real == Path::new("/dev/tty")
        {
            None
        } else if self.flags & O_ACCMODE != O_RDONLY {
            Some(Refusal::Write(shown))
        } else if grants.readable.iter().any(|granted| real.starts_with(granted)) {
            None
        } else {
            if real.is_dir() && !shown.ends_with('/') {
                shown.push('/');
            }
            Some(Refusal::Read(shown))
        }
    }

    /// A file that is to be made need not exist, but its folder must.
    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok().or_else(|| {
            let folder = path.parent().filter(|_| self.flags & O_CREAT != 0)?;
            Some(folder.canonicalize().ok()?.join(path.file_name()?))
        })
    }
}
