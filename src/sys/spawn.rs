//! Starting one program: all that a launcher's child does before it becomes that program.

use std::collections::BTreeMap;
use std::ffi::{CString, OsStr, c_char};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::{io, ptr};

use rustix::process::{Pid, Resource, Rlimit, chdir, getrlimit, setrlimit, setsid};

use super::wire::Order;
use super::{Limits, MEGABYTE, os};

/// The child may share the launcher's memory until it has become the program. So everything is made
/// ready here, and the caller gives only data: no code of its own runs in the child.
pub fn spawn(
    order: &Order,
    streams: &[OwnedFd],
    restrictions: &os::Restrictions,
) -> io::Result<Pid> {
    let [program, arguments @ ..] = &order.command[..] else {
        return Err(io::ErrorKind::InvalidInput.into());
    };
    let name = order.name.as_ref().map_or(program.as_os_str(), OsStr::new);
    let arguments = [name].into_iter().chain(arguments.iter().map(AsRef::as_ref));
    let variables: BTreeMap<_, _> = order.variables.iter().cloned().collect();
    let variables =
        variables.iter().map(|(name, value)| [name.as_ref(), &**value].join(OsStr::new("=")));
    let prepared = Prepared {
        arguments: Strings::new(arguments)?,
        variables: Strings::new(variables)?,
        program: c_string(program)?,
        folder: c_string(&order.folder)?,
        caps: caps(&order.limits),
        streams,
        restrictions,
    };
    // SAFETY: the child may share this process's heap and locks, and touches neither. Each step of
    // `become_program` and of `Restrictions::apply` is a bare system call on what `prepared` holds.
    unsafe { os::start_child(&|| prepared.become_program()) }
}

/// All that the child needs, in the form that its system calls take.
struct Prepared<'a> {
    program: CString,
    arguments: Strings,
    variables: Strings,
    folder: CString,
    caps: Vec<(Resource, Rlimit)>,
    /// Each becomes the descriptor with its index. The launcher's own files have all of those numbers, so
    /// none of these has.
    streams: &'a [OwnedFd],
    restrictions: &'a os::Restrictions,
}

impl Prepared<'_> {
    /// Runs in the child, so it must not allocate, take a lock or panic. It returns only to fail.
    fn become_program(&self) -> io::Result<()> {
        for (number, stream) in (0..).zip(self.streams) {
            // SAFETY: the call takes no pointers, and the child has a table of descriptors of its own.
            if unsafe { libc::dup2(stream.as_raw_fd(), number) } < 0 {
                return Err(io::Error::last_os_error());
            }
        }
        chdir(self.folder.as_c_str())?;
        setsid()?;
        // Rust ignores this signal, and a program would inherit that.
        // SAFETY: no handler is installed, and the child has a table of handlers of its own.
        unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
        for &(resource, limit) in &self.caps {
            setrlimit(resource, limit)?;
        }
        self.restrictions.apply()?;
        // SAFETY: `self` owns the strings and both arrays, each of which ends in a null pointer.
        // Only the thread that made them could also reach them, and it waits in `start_child`.
        unsafe {
            os::exec(self.program.as_ptr(), self.arguments.as_ptr(), self.variables.as_ptr())
        };
        Err(io::Error::last_os_error())
    }
}

/// These are limits on one process or one file. The harness keeps the totals.
fn caps(limits: &Limits) -> Vec<(Resource, Rlimit)> {
    let always = [
        (Resource::Cpu, limits.cpu.as_secs() + 2),
        (Resource::Fsize, limits.disk),
        (Resource::Nofile, 256),
        (Resource::Stack, limits.stack.unwrap_or(8 * MEGABYTE)),
        (Resource::Core, 0),
    ];
    // This counts all of the user's threads, so it can only be a distant backstop.
    let threads = os::threads_on_machine()
        .map(|threads| (Resource::Nproc, threads + limits.processes as u64 + 2000));
    always
        .into_iter()
        .chain(threads)
        .map(|(resource, most)| (resource, within_our_own(resource, most)))
        .collect()
}

/// A process without privileges cannot raise a limit that it has inherited.
fn within_our_own(resource: Resource, most: u64) -> Rlimit {
    let most = Some(getrlimit(resource).maximum.map_or(most, |allowed| most.min(allowed)));
    Rlimit { current: most, maximum: most }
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
