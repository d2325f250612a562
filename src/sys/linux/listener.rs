//! Seccomp user notification: the kernel holds a call until the harness has looked at it.

use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::{fs, io, mem};

use rustix::fs::{CWD, Mode, OFlags, ResolveFlags, fchmod, fstat, openat2};
use rustix::process::Pid;

use super::{filter, procfs};
use crate::sys::folder;
use crate::sys::terminal::Terminal;
use crate::sys::watch::descendants;

pub struct Listener {
    fd: OwnedFd,
    launcher: Pid,
}

pub struct Held {
    id: u64,
}

/// A call that the kernel is holding for the session to decide.
pub enum Call {
    Read(Held),
    /// The first call of a new process or thread.
    Spawn(Held),
}

impl Listener {
    pub fn new(fd: OwnedFd, launcher: Pid) -> Self {
        // The program and the harness take turns, so each may wake the other on its own processor.
        // Kernels before 6.6 refuse this, and are only slower.
        const SYNC_WAKE_UP: libc::c_ulong = 1;
        // SAFETY: this request takes no pointer.
        unsafe { libc::ioctl(fd.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS, SYNC_WAKE_UP) };
        Self { fd, launcher }
    }

    /// Takes the call that has been reported. It is given to the caller if it reads `terminal`
    /// or is a new process's first, and is otherwise settled here.
    pub fn next_call(
        &self,
        terminal: Option<&Terminal>,
        folder: &Path,
    ) -> io::Result<Option<Call>> {
        // SAFETY: all zeros is a valid `seccomp_notif`, and the kernel requires it.
        let mut call: libc::seccomp_notif = unsafe { mem::zeroed() };
        // SAFETY: this request writes one `seccomp_notif` to `call`, which nothing else borrows.
        let result =
            unsafe { libc::ioctl(self.fd.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call) };
        if !still_held(result)? {
            return Ok(None);
        }
        let held = Held { id: call.id };
        let thread = call.pid as i32;
        let number = libc::c_long::from(call.data.nr);
        match number {
            libc::SYS_read | libc::SYS_readv
                if call.data.args[2] > 0 && terminal.is_some_and(|it| reads_from(thread, it)) =>
            {
                return Ok(Some(Call::Read(held)));
            }
            libc::SYS_read | libc::SYS_readv => self.release(held)?,
            _ if filter::SIGNALS.contains(&number) => {
                match self.signal_error(call.data.args[0] as i32) {
                    None => self.release(held)?,
                    Some(error) => self.answer(held, -error, 0)?,
                }
            }
            _ if filter::chmods().contains(&number) => {
                make_runnable(folder);
                self.answer(held, 0, 0)?;
            }
            _ => return Ok(Some(Call::Spawn(held))),
        }
        Ok(None)
    }

    /// The error for a signal to `target`, as `kill` takes it, unless it can reach only the
    /// program. That has a session of its own, so none of its process groups holds anything else.
    fn signal_error(&self, target: i32) -> Option<i32> {
        let is_within = match target {
            0 => Some(true),
            -1 | i32::MIN => Some(false),
            ..0 => Some(self.has_group(-target)),
            _ => procfs::descends_from(target, self.launcher),
        };
        match is_within {
            Some(true) => None,
            Some(false) => Some(libc::EPERM),
            None => Some(libc::ESRCH),
        }
    }

    /// Whether some process of the program is in this process group.
    fn has_group(&self, group: i32) -> bool {
        descendants(self.launcher)
            .into_iter()
            .any(|process| procfs::group_of(process) == Some(group))
    }

    /// Lets the call go ahead. One that was interrupted meanwhile will be reported again.
    pub fn release(&self, held: Held) -> io::Result<()> {
        self.answer(held, 0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32)
    }

    fn answer(&self, held: Held, error: i32, flags: u32) -> io::Result<()> {
        let mut answer = libc::seccomp_notif_resp { id: held.id, val: 0, error, flags };
        // SAFETY: this request reads one `seccomp_notif_resp` from `answer`, which nothing else
        // borrows.
        let result = unsafe {
            libc::ioctl(self.fd.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &mut answer)
        };
        still_held(result).map(drop)
    }
}

fn still_held(result: libc::c_int) -> io::Result<bool> {
    let error = io::Error::last_os_error();
    match error.raw_os_error() {
        _ if result == 0 => Ok(true),
        Some(libc::ENOENT | libc::EINTR) => Ok(false),
        _ => Err(error),
    }
}

/// Stands in for `chmod`, which a build needs only so that it can run what it made. The call's
/// arguments are never looked at, and no link is followed, so nothing outside `folder` can change.
fn make_runnable(folder: &Path) {
    folder::visit(folder, 0, &mut |path, metadata, _| {
        if metadata.is_file() && metadata.mode() & 0o111 == 0 {
            let flags = OFlags::NONBLOCK | OFlags::CLOEXEC;
            let file = openat2(CWD, path, flags, Mode::empty(), ResolveFlags::NO_SYMLINKS);
            let _ = file.and_then(|file| fchmod(file, Mode::from(metadata.mode() & 0o666 | 0o111)));
        }
        true
    });
}

/// Descriptor 0 may be the program's own pipe, or closed.
fn reads_from(thread: i32, terminal: &Terminal) -> bool {
    const KCMP_FILE: usize = 0;
    let harness = std::process::id() as usize;
    let device = terminal.device().as_raw_fd() as usize;
    // This is much quicker than /proc, and settles the usual case where the kernel has it.
    // SAFETY: the call takes no pointers.
    let difference = unsafe {
        libc::syscall(libc::SYS_kcmp, harness, thread as usize, KCMP_FILE, device, 0_usize)
    };
    if difference == 0 {
        return true;
    }
    match fs::metadata(format!("/proc/{thread}/fd/0")) {
        Ok(file) => fstat(terminal.device()).is_ok_and(|device| device.st_rdev == file.rdev()),
        Err(error) => error.kind() == io::ErrorKind::PermissionDenied,
    }
}

impl AsFd for Listener {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.fd.as_fd()
    }
}
