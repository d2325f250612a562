//! A child that borrows the launcher's memory, as `posix_spawn`'s does. With `fork`, a sixth of a
//! short run goes on copying that memory and throwing the copy away.

use std::ffi::{c_int, c_void};
use std::io;
use std::mem::MaybeUninit;

use rustix::io::retry_on_intr;
use rustix::process::{Pid, WaitOptions, waitpid};

struct Errand<'a> {
    steps: &'a dyn Fn() -> io::Result<()>,
    failure: Option<io::Error>,
}

/// Takes `steps`, which end in `exec`, in a new process. The caller sleeps until they are done.
///
/// # Safety
///
/// The process must have one thread, and `steps` must not allocate or panic.
pub unsafe fn start_child(steps: &dyn Fn() -> io::Result<()>) -> io::Result<Pid> {
    extern "C" fn run(errand: *mut c_void) -> c_int {
        // SAFETY: this is the errand below, and its owner is asleep.
        let errand = unsafe { &mut *errand.cast::<Errand<'_>>() };
        errand.failure = (errand.steps)().err();
        127
    }
    let mut stack = [MaybeUninit::<u128>::uninit(); 16 * 1024];
    let mut errand = Errand { steps, failure: None };
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: the stack and the errand outlive the child's use of them, which ends before this
    // call returns.
    let child = unsafe {
        libc::clone(run, stack.as_mut_ptr_range().end.cast(), flags, (&raw mut errand).cast())
    };
    let child = Pid::from_raw(child.max(0)).ok_or_else(io::Error::last_os_error)?;
    let Some(failure) = errand.failure else { return Ok(child) };
    retry_on_intr(|| waitpid(Some(child), WaitOptions::empty()))?;
    Err(failure)
}
