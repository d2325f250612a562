//! Seccomp user notification: the kernel holds a program at each read of descriptor 0.

use std::mem::{self, offset_of};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::{fs, io};

use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, seccomp_data, sock_filter};

/// Installs the filter on this process and all that it starts. It gives `None` where the kernel
/// refuses: before Linux 5.5, or under another listener.
pub fn listen_for_reads() -> Option<OwnedFd> {
    let load = |offset: usize| sock_filter {
        code: (BPF_LD | BPF_W | BPF_ABS) as u16,
        jt: 0,
        jf: 0,
        k: offset as u32,
    };
    let skip = |k: libc::c_long, if_equal: u8, if_not: u8| sock_filter {
        code: (BPF_JMP | BPF_JEQ | BPF_K) as u16,
        jt: if_equal,
        jf: if_not,
        k: k as u32,
    };
    let answer = |k: u32| sock_filter { code: (BPF_RET | BPF_K) as u16, jt: 0, jf: 0, k };
    let mut filter = [
        load(offset_of!(seccomp_data, nr)),
        skip(libc::SYS_read, 1, 0),
        skip(libc::SYS_readv, 0, 3),
        load(offset_of!(seccomp_data, args)),
        skip(0, 0, 1),
        answer(libc::SECCOMP_RET_USER_NOTIF),
        answer(libc::SECCOMP_RET_ALLOW),
    ];
    if !can_release() {
        return None;
    }
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
    // SAFETY: `program` points at `filter`, which outlives the call. A result that is not
    // negative is a new descriptor that nothing else owns.
    unsafe {
        libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
        let fd = libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program);
        (fd >= 0).then(|| OwnedFd::from_raw_fd(fd as i32))
    }
}

/// Linux 5.0 to 5.4 can hold a call, and cannot let it continue.
fn can_release() -> bool {
    let system = rustix::system::uname();
    let release = system.release().to_string_lossy();
    let version = release.split(|c: char| !c.is_ascii_digit()).map_while(|n| n.parse::<u32>().ok());
    version.ge([5, 5])
}

pub struct Listener(OwnedFd);

pub struct HeldRead {
    id: u64,
    thread: u32,
    length: u64,
}

impl Listener {
    pub fn new(fd: OwnedFd) -> Self {
        Self(fd)
    }

    /// The read that has been reported, unless a signal has since interrupted it.
    pub fn next_read(&self) -> io::Result<Option<HeldRead>> {
        // SAFETY: all zeros is a valid `seccomp_notif`, and the kernel requires it.
        let mut call: libc::seccomp_notif = unsafe { mem::zeroed() };
        // SAFETY: this request writes one `seccomp_notif`.
        let result =
            unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call) };
        let read = HeldRead { id: call.id, thread: call.pid, length: call.data.args[2] };
        Ok(still_held(result)?.then_some(read))
    }

    /// Lets the read go ahead. One that was interrupted meanwhile will be reported again.
    pub fn release(&self, read: HeldRead) -> io::Result<()> {
        let flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
        let mut answer = libc::seccomp_notif_resp { id: read.id, val: 0, error: 0, flags };
        // SAFETY: this request reads one `seccomp_notif_resp`.
        let result =
            unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &mut answer) };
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

impl AsFd for Listener {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

impl HeldRead {
    /// Whether this asks for bytes from the terminal with that device number. Descriptor 0 may be
    /// the program's own pipe, or closed.
    pub fn is_of(&self, terminal: u64) -> bool {
        self.length > 0
            && match fs::metadata(format!("/proc/{}/fd/0", self.thread)) {
                Ok(file) => file.rdev() == terminal,
                Err(error) => error.kind() == io::ErrorKind::PermissionDenied,
            }
    }
}
