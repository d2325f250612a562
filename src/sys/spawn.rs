//! Starting one program: all that a launcher's child does before it becomes that program.

use std::collections::BTreeMap;
use std::ffi::{CString, OsStr, c_char};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::{io, ptr};

use rustix::process::{Pid, Resource, Rlimit, chdir, getrlimit, setrlimit, setsid};
use rustix::stdio::{dup2_stderr, dup2_stdin, dup2_stdout};

use super::wire::Order;
use super::{Limits, MEGABYTE, os};

/// The child may share the launcher's memory until it has become the program. So everything is made
/// ready here, and the caller gives only data: no code of its own runs in the child.
pub fn spawn(
    order: &Order,
    [stdin, stdout, stderr]: &[OwnedFd; 3],
    restrictions: &os::Restrictions,
) -> io::Result<Pid> {
    let [program, arguments @ ..] = &order.command[..] else {
        return Err(io::ErrorKind::InvalidInput.into());
    };
    let name = order.name.as_ref().map_or(program.as_os_str(), OsStr::new);
    let arguments = Strings::new([name].into_iter().chain(arguments.iter().map(AsRef::as_ref)))?;
    let variables: BTreeMap<_, _> = order.variables.iter().cloned().collect();
    let variables = Strings::new(
        variables.iter().map(|(name, value)| [name.as_ref(), &**value].join(OsStr::new("="))),
    )?;
    let (program, folder) = (c_string(program)?, c_string(&order.folder)?);
    let caps = caps(&order.limits);

    let become_program = || {
        dup2_stdin(stdin)?;
        dup2_stdout(stdout)?;
        dup2_stderr(stderr)?;
        chdir(folder.as_c_str())?;
        setsid()?;
        // Rust ignores this signal, and a program would inherit that.
        // SAFETY: no handler is installed.
        unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
        caps.iter().try_for_each(|&(resource, limit)| setrlimit(resource, limit))?;
        restrictions.apply()?;
        // SAFETY: each array ends in a null pointer, and outlives the call with its strings.
        unsafe { os::exec(program.as_ptr(), arguments.as_ptr(), variables.as_ptr()) };
        Err(io::Error::last_os_error())
    };
    // SAFETY: each step above is a bare system call on what was made ready, and so is each step of
    // `Restrictions::apply`. None allocates, takes a lock or panics.
    unsafe { os::start_child(&become_program) }
}

/// These are limits on one process or one file. The harness keeps the totals.
fn caps(limits: &Limits) -> Vec<(Resource, Rlimit)> {
    let always = [
        (Resource::Cpu, limits.cpu.as_secs() + 2),
        (Resource::Fsize, limits.disk),
        (Resource::Nofile, 256),
        (Resource::Stack, 8 * MEGABYTE),
        (Resource::Core, 0),
    ];
    // This counts all of the user's threads, so it can only be a distant backstop.
    let threads = os::threads_on_machine()
        .map(|threads| (Resource::Nproc, threads + limits.processes as u64 + 2000));
    let within_our_own = |(resource, most): (Resource, u64)| {
        let most = Some(getrlimit(resource).maximum.map_or(most, |allowed| most.min(allowed)));
        (resource, Rlimit { current: most, maximum: most })
    };
    always.into_iter().chain(threads).map(within_our_own).collect()
}

/// A list as `exec` takes it.
struct Strings {
    pointers: Vec<*const c_char>,
    _owned: Vec<CString>,
}

impl Strings {
    fn new(texts: impl Iterator<Item = impl AsRef<OsStr>>) -> io::Result<Self> {
        let owned = texts.map(|text| c_string(text.as_ref())).collect::<io::Result<Vec<_>>>()?;
        let pointers = owned.iter().map(|text| text.as_ptr()).chain([ptr::null()]).collect();
        Ok(Self { pointers, _owned: owned })
    }

    fn as_ptr(&self) -> *const *const c_char {
        self.pointers.as_ptr()
    }
}

fn c_string(text: &OsStr) -> io::Result<CString> {
    Ok(CString::new(text.as_bytes())?)
}
