//! What only Linux offers.

mod listener;
mod procfs;

use std::io;
use std::os::fd::BorrowedFd;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{getpid, set_child_subreaper};

pub use listener::{HeldRead, Listener, listen_for_reads};
pub use procfs::{children, sample};

pub const LOCALE: &str = "C.UTF-8";

/// Sets what every program of this launcher inherits.
pub fn become_launcher() -> io::Result<()> {
    set_child_subreaper(Some(getpid()))?;
    // With fixed addresses, a read of uninitialised memory gives the same result in every run.
    // Some containers refuse this, and all else works without it.
    // SAFETY: the call takes no pointers.
    unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as libc::c_ulong) };
    Ok(())
}

/// Waits until one of `files` has something to read or has closed, and says which.
pub fn wait_for<const N: usize>(
    files: [Option<BorrowedFd<'_>>; N],
    timeout: Option<Duration>,
) -> io::Result<[bool; N]> {
    let mut polled: Vec<_> =
        files.iter().flatten().map(|f| PollFd::new(f, PollFlags::IN)).collect();
    let timeout = timeout.and_then(|timeout| Timespec::try_from(timeout).ok());
    match poll(&mut polled, timeout.as_ref()) {
        Ok(_) | Err(Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    let mut ready = polled.iter().map(|file| !file.revents().is_empty());
    Ok(files.map(|file| file.is_some() && ready.next() == Some(true)))
}
