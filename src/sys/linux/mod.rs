//! What only Linux offers.

mod child;
mod confinement;
mod filter;
mod inspect;
mod listener;
mod openings;
mod procfs;
mod refusals;
mod restrictions;
mod stand_ins;
mod waiting;

use std::io;
use std::os::fd::BorrowedFd;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

pub use child::start_child;
pub use confinement::{Confinement, probe, set_up_starter};
pub use libc::execvpe as exec;
pub use listener::{Call, Held, Listener};
pub use openings::Openings;
pub use procfs::{children, deleted_bytes, fair_memory, open_files, sample, threads_on_machine};
pub use restrictions::Restrictions;

pub const LOCALE: &str = "C.UTF-8";
/// The unit of `ru_maxrss`.
pub const PEAK_MEMORY_UNIT: u64 = 1024;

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
