//! The same questions as `linux/` answers, put to macOS. It has only the portable path.

use std::ffi::c_char;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;
use std::{io, mem};

use rustix::event::{
    FdSetElement, FdSetIter, Timespec, fd_set_bound, fd_set_insert, fd_set_num_elements, select,
};
use rustix::io::Errno;
use rustix::process::Pid;

use super::Protections;
use super::sample::{Activity, Sample};
use super::wire::{Order, Setup};

pub const LOCALE: &str = "en_US.UTF-8";

/// The unit of `ru_maxrss`.
pub const PEAK_MEMORY_UNIT: u64 = 1;

pub fn probe() -> Protections {
    Protections::default()
}

/// There is no sandbox here.
pub struct Confinement;

impl Confinement {
    pub fn set_up(_: &Setup) -> io::Result<Self> {
        Ok(Self)
    }

    pub fn prepare(&self, _: &Order, _: Option<BorrowedFd<'_>>) -> io::Result<Restrictions> {
        Ok(Restrictions)
    }
}

pub fn set_up_starter(setup: &Setup) -> (Protections, Option<OwnedFd>) {
    (setup.protections, None)
}

pub struct Restrictions;

impl Restrictions {
    pub fn apply(&self) -> io::Result<()> {
        Ok(())
    }
}

/// Takes `steps`, which end in `exec`, in a new process.
///
/// # Safety
///
/// `steps` must not allocate, take a lock or panic.
pub unsafe fn start_child(steps: &dyn Fn() -> io::Result<()>) -> io::Result<Pid> {
    // `Command` forks, and reports a failure. It never gets as far as its own program.
    let mut command = Command::new("/");
    let address = (&raw const steps).expose_provenance();
    let in_child = move || {
        let steps = std::ptr::with_exposed_provenance::<&dyn Fn() -> io::Result<()>>(address);
        // SAFETY: the pointer is to the child's own copy of this frame and of all that `steps`
        // borrows. The child has one thread, so nothing else can reach that copy.
        unsafe { (*steps)() }
    };
    // SAFETY: the caller vouches that the steps need no lock which another thread held at the fork.
    Ok(Pid::from_child(&unsafe { command.pre_exec(in_child) }.spawn()?))
}

/// Linux's `execvpe`.
///
/// # Safety
///
/// Both arrays must hold C strings, and end in a null pointer.
pub unsafe fn exec(
    program: *const c_char,
    arguments: *const *const c_char,
    variables: *const *const c_char,
) {
    // SAFETY: the caller vouches for the arrays. Any thread could read `environ`, but a forked
    // child has only this one.
    unsafe {
        *libc::_NSGetEnviron() = variables.cast_mut().cast();
        libc::execvp(program, arguments);
    }
}

/// Uses `select`, because `poll` on macOS does not work with terminals.
pub fn wait_for<const N: usize>(
    files: [Option<BorrowedFd<'_>>; N],
    timeout: Option<Duration>,
) -> io::Result<[bool; N]> {
    let numbers = files.map(|file| file.map(|file| file.as_raw_fd()));
    let past_last = numbers.iter().flatten().max().map_or(0, |last| last + 1);
    let mut set = vec![FdSetElement::default(); fd_set_num_elements(N, past_last)];
    for &number in numbers.iter().flatten() {
        fd_set_insert(&mut set, number);
    }
    let timeout = timeout.and_then(|timeout| Timespec::try_from(timeout).ok());
    // SAFETY: every descriptor in the set is borrowed, and so stays open.
    match unsafe { select(fd_set_bound(&set), Some(&mut set), None, None, timeout.as_ref()) } {
        Ok(_) => Ok(numbers.map(|number| FdSetIter::new(&set).any(|ready| Some(ready) == number))),
        Err(Errno::INTR) => Ok([false; N]),
        Err(error) => Err(error.into()),
    }
}

pub fn children(parent: Pid) -> Vec<Pid> {
    let mut pids = [0; 1024];
    let size = size_of_val(&pids) as libc::c_int;
    // SAFETY: the call writes at most `size` bytes to `pids`, which nothing else borrows.
    unsafe { libc::proc_listchildpids(parent.as_raw_pid(), pids.as_mut_ptr().cast(), size) };
    pids.into_iter().filter_map(Pid::from_raw).collect()
}

pub fn sample(process: Pid) -> Option<Sample> {
    // SAFETY: all zeros is a valid `proc_taskinfo`.
    let mut task: libc::proc_taskinfo = unsafe { mem::zeroed() };
    let pid = process.as_raw_pid();
    let size = size_of_val(&task) as libc::c_int;
    // SAFETY: the call writes at most `size` bytes to `task`, which nothing else borrows.
    let written =
        unsafe { libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size) };
    let activity = match task.pti_numrunning {
        // A process that has ended, and that its parent has not yet waited for, has no task.
        _ if written != size => Activity::Asleep,
        0 => Activity::MaybeReading { timer: Duration::ZERO },
        _ => Activity::Busy,
    };
    let cpu = from_ticks(task.pti_total_user + task.pti_total_system);
    Some(Sample {
        activity,
        cpu,
        memory: task.pti_resident_size,
        threads: task.pti_threadnum.max(1) as usize,
    })
}

pub fn fair_memory(_: Pid) -> Option<u64> {
    None
}

pub fn threads_on_machine() -> Option<u64> {
    None
}

pub fn open_files(_: Pid) -> usize {
    usize::MAX
}

pub fn deleted_bytes(_: Pid) -> u64 {
    0
}

#[allow(deprecated, reason = "libc points to another crate for this one call")]
fn from_ticks(ticks: u64) -> Duration {
    let mut rate = libc::mach_timebase_info { numer: 1, denom: 1 };
    // SAFETY: the call writes only `rate`, which nothing else borrows.
    unsafe { libc::mach_timebase_info(&mut rate) };
    Duration::from_nanos(ticks.saturating_mul(rate.numer.into()) / u64::from(rate.denom))
}

/// Never made, since no launcher sends anything to make it from.
pub struct Listener(OwnedFd);

pub enum Held {}

#[expect(dead_code, reason = "only Linux holds calls")]
pub enum Call {
    Read(Held),
    Spawn(Held),
    Refused(crate::dialogue::Refusal),
}

impl Listener {
    pub fn new(fd: OwnedFd, _launcher: Pid) -> Self {
        Self(fd)
    }

    pub fn next_call(
        &self,
        _: Option<&super::terminal::Terminal>,
        _: &super::sandbox::Grants,
    ) -> io::Result<Option<Call>> {
        Ok(None)
    }

    pub fn release(&self, held: Held) -> io::Result<()> {
        match held {}
    }
}

impl AsFd for Listener {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

/// Nothing here says which files a program opens.
pub struct Openings;

impl Openings {
    pub fn watch(_: &std::path::Path) -> Self {
        Self
    }

    pub fn names(self) -> Vec<String> {
        Vec::new()
    }
}
