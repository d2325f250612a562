//! Seccomp user notification: the kernel holds a call until the harness has looked at it.

use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::{fs, io, mem};

use rustix::fs::fstat;
use rustix::process::Pid;

use super::refusals::{self, FileCall};
use super::{filter, inspect, procfs, stand_ins};
use crate::dialogue::Refusal;
use crate::sys::sandbox::Grants;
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
    /// It has been answered, and is only to be noted.
    Refused(Refusal),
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
        grants: &Grants,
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
        let arguments = call.data.args;
        let in_proc = PathBuf::from(format!("/proc/{thread}"));
        match number {
            libc::SYS_read | libc::SYS_readv
                if arguments[2] > 0 && terminal.is_some_and(|it| reads_from(thread, it)) =>
            {
                return Ok(Some(Call::Read(held)));
            }
            libc::SYS_set_robust_list => return Ok(Some(Call::Spawn(held))),
            libc::SYS_read | libc::SYS_readv => self.release(held)?,
            libc::SYS_brk => {
                inspect::pin_random_bytes(&in_proc);
                self.release(held)?;
            }
            libc::SYS_truncate => {
                self.finish(held, stand_ins::truncate(&in_proc, arguments, grants))?
            }
            libc::SYS_utimensat => {
                self.finish(held, stand_ins::set_times(&in_proc, arguments, &grants.folder))?
            }
            _ if filter::SIGNALS.contains(&number) => {
                match self.signal_error(arguments[0] as i32) {
                    None => self.release(held)?,
                    Some(error) => self.answer(held, -i64::from(error))?,
                }
            }
            _ if filter::chmods().contains(&number) => {
                stand_ins::make_runnable(&grants.folder);
                self.answer(held, 0)?;
            }
            _ => {
                // A shell or a command that the program starts makes its own routine attempts.
                let is_program = procfs::parent_of(thread) == Some(self.launcher.as_raw_pid());
                let refusal = self.settle(held, number, arguments, &in_proc, grants)?;
                return Ok(refusal.filter(|it| is_program || !it.is_routine()).map(Call::Refused));
            }
        }
        Ok(None)
    }

    /// Settles a call that the sandbox may refuse, and says so if it does.
    fn settle(
        &self,
        held: Held,
        number: libc::c_long,
        arguments: [u64; 6],
        thread: &Path,
        grants: &Grants,
    ) -> io::Result<Option<Refusal>> {
        match FileCall::new(number, arguments) {
            Some(call) if call.flags & libc::O_TMPFILE == libc::O_TMPFILE => {
                let file = self.add_nameless_file(&held, call.flags, &grants.folder);
                let error = |why: io::Error| -why.raw_os_error().unwrap_or(libc::EACCES);
                self.answer(held, file.unwrap_or_else(error).into()).map(|()| None)
            }
            Some(call) => {
                let refusal = call.refusal(thread, grants);
                self.release(held).map(|()| refusal)
            }
            None => {
                self.answer(held, -i64::from(libc::EPERM)).map(|()| Some(refusals::of_call(number)))
            }
        }
    }

    /// `tmpfile` asks for one in `/tmp`, whatever `TMPDIR` says, and gets one in the working folder.
    /// This gives its descriptor in the program.
    fn add_nameless_file(&self, held: &Held, flags: i32, folder: &Path) -> io::Result<i32> {
        let file = tempfile::tempfile_in(folder)?;
        file.set_permissions(fs::Permissions::from_mode(0o666))?;
        let request = libc::seccomp_notif_addfd {
            id: held.id,
            flags: 0,
            srcfd: file.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: (flags & libc::O_CLOEXEC) as u32,
        };
        // SAFETY: this request reads one `seccomp_notif_addfd` from `request`, a local.
        match unsafe { libc::ioctl(self.fd.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ADDFD, &request) }
        {
            ..0 => Err(io::Error::last_os_error()),
            descriptor => Ok(descriptor),
        }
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
        let flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
        self.send(libc::seccomp_notif_resp { id: held.id, val: 0, error: 0, flags })
    }

    fn finish(&self, held: Held, result: rustix::io::Result<()>) -> io::Result<()> {
        self.answer(held, result.err().map_or(0, |error| -i64::from(error.raw_os_error())))
    }

    /// Ends the call with this result, which is an error's number if it is negative.
    fn answer(&self, held: Held, result: i64) -> io::Result<()> {
        let error = result.min(0) as i32;
        self.send(libc::seccomp_notif_resp { id: held.id, val: result.max(0), error, flags: 0 })
    }

    fn send(&self, mut answer: libc::seccomp_notif_resp) -> io::Result<()> {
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
    // A read that cannot be placed goes ahead, and the portable path then finds whether it waits.
    let file = inspect::with_leave(|| fs::metadata(format!("/proc/{thread}/fd/0")));
    file.is_ok_and(|file| {
        fstat(terminal.device()).is_ok_and(|device| device.st_rdev == file.rdev())
    })
}

impl AsFd for Listener {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.fd.as_fd()
    }
}
