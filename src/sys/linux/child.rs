//! A child that borrows the launcher's memory, as `posix_spawn`'s does. With `fork`, a sixth of a
//! short run goes on copying that memory and throwing the copy away.

use std::ffi::{c_int, c_void};
use std::io;
use std::mem::MaybeUninit;

use rustix::io::retry_on_intr;
use rustix::process::{Pid, WaitOptions, waitpid};

struct Child<'a> {
    steps: &'a dyn Fn() -> io::Result<()>,
    failure: Option<io::Error>,
}

/// Takes `steps`, which end in `exec`, in a new process. The caller sleeps until they are done.
///
/// # Safety
///
/// `steps` must not allocate, take a lock or panic, since they run in this process's memory.
pub unsafe fn start_child(steps: &dyn Fn() -> io::Result<()>) -> io::Result<Pid> {
    extern "C" fn run(shared: *mut c_void) -> c_int {
        // SAFETY: the pointer is to `shared` in `start_child`'s frame. Only that thread could also
        // reach it, and CLONE_VFORK suspends that thread until this process calls `exec` or ends.
        let shared = unsafe { &mut *shared.cast::<Child<'_>>() };
        shared.failure = (shared.steps)().err();
        127
    }
    let mut stack = [MaybeUninit::<u128>::uninit(); 16 * 1024];
    let mut shared = Child { steps, failure: None };
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: the child uses `stack` and `shared`, which are in this frame. Only this thread could
    // also reach them, and CLONE_VFORK keeps it in this call until the child has done with them.
    let child = unsafe {
        libc::clone(run, stack.as_mut_ptr_range().end.cast(), flags, (&raw mut shared).cast())
    };
    let child = Pid::from_raw(child.max(0)).ok_or_else(io::Error::last_os_error)?;
    let Some(failure) = shared.failure else { return Ok(child) };
    retry_on_intr(|| waitpid(Some(child), WaitOptions::empty()))?;
    Err(failure)
}
