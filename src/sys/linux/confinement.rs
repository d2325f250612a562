//! The sandbox, as a launcher applies it: seccomp once for all programs, and for each a Landlock
//! domain and a user.

use std::ffi::OsString;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::{env, fs, io, thread};

use landlock::{
    ABI, Access, AccessFs, BitFlags, PathBeneath, PathFd, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, Scope,
};
use rustix::fs::{FileType, fstat};
use rustix::process::{geteuid, getpid, getppid, set_child_subreaper, test_kill_process};
use rustix::thread::{CapabilitySet, capabilities, set_name};

use super::filter::{self, FilterConfig};
use super::restrictions::Restrictions;
use crate::sys::wire::{Order, Setup};
use crate::sys::{Inspection, Protections};

/// Set this to `portable` to detect input without the kernel's notifications.
const DETECTION_VARIABLE: &str = "EXERCISER_DETECTION";
/// Set this to act as an older kernel would: 1 for Ubuntu 22.04's, and 0 for no Landlock.
const ABI_VARIABLE: &str = "EXERCISER_LANDLOCK_ABI";
/// The last ABI whose rights have been thought about here.
const LATEST_ABI: i32 = 6;

/// Tries Landlock, since some kernels claim more than they do.
pub fn probe() -> Protections {
    // SAFETY: with no ruleset and this flag, the call only reports a version.
    let offered =
        unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0_usize, 0_usize, 1_u32) } as i32;
    let most = env::var(ABI_VARIABLE).ok().and_then(|abi| abi.parse().ok()).unwrap_or(LATEST_ABI);
    let abi = offered.min(most).min(LATEST_ABI);
    let thread = thread::Builder::new().spawn(move || try_landlock(abi));
    let tried = thread.ok().and_then(|thread| thread.join().ok());
    let (files, signals) = tried.unwrap_or_default();
    Protections {
        landlock: files.then_some(abi),
        signals,
        nobody: can_become_nobody(),
        ..Protections::default()
    }
}

/// Whether this ABI really confines files, and whether it confines signals. The calling thread
/// stays confined, so it must be one that is made for the purpose.
fn try_landlock(abi: i32) -> (bool, bool) {
    let could_signal = can_signal_parent();
    let files = abi > 0
        && ruleset(abi.into()).and_then(RulesetCreated::restrict_self).is_ok()
        && fs::read_dir("/").is_err();
    let signals = files && abi >= 6 && !(could_signal && can_signal_parent());
    (files, signals)
}

fn can_signal_parent() -> bool {
    getppid().is_some_and(|parent| test_kill_process(parent).is_ok())
}

/// The harness must also be able to kill that user's processes, and to clear up its files.
fn can_become_nobody() -> bool {
    let needed = CapabilitySet::SETUID
        | CapabilitySet::SETGID
        | CapabilitySet::KILL
        | CapabilitySet::CHOWN
        | CapabilitySet::DAC_OVERRIDE
        | CapabilitySet::FOWNER;
    geteuid().is_root() && capabilities(None).is_ok_and(|sets| sets.effective.contains(needed))
}

fn ruleset(abi: ABI) -> Result<RulesetCreated, RulesetError> {
    let ruleset = Ruleset::default().handle_access(AccessFs::from_all(abi))?;
    let scopes = Scope::from_all(abi);
    if scopes.is_empty() { ruleset } else { ruleset.scope(scopes)? }.create()
}

pub struct Confinement {
    is_on: bool,
    abi: Option<ABI>,
    /// Opened once, with what every program may do there.
    shared: Vec<(PathFd, BitFlags<AccessFs>)>,
}

impl Confinement {
    /// Makes this process a launcher.
    pub fn set_up(setup: &Setup) -> io::Result<Self> {
        set_child_subreaper(Some(getpid()))?;
        // So that `pkill exerciser` leaves it alive to clear up.
        set_name(c"launcher")?;
        let abi = setup.protections.landlock.map(ABI::from);
        let mut shared =
            open_all(setup.readable.as_deref().unwrap_or_default(), AccessFs::from_read(ABI::V1));
        shared.extend(open_all(&["/dev/null".into()], as_device(abi.unwrap_or(ABI::V1))));
        Ok(Self { is_on: setup.readable.is_some(), abi, shared })
    }

    /// Makes ready all that confines one program.
    pub fn prepare(
        &self,
        order: &Order,
        terminal: Option<BorrowedFd<'_>>,
    ) -> io::Result<Restrictions> {
        let domain = self.abi.map(|abi| self.domain(abi, order, terminal));
        let domain = domain.transpose().map_err(io::Error::other)?;
        Ok(Restrictions {
            ruleset: domain.and_then(Option::<OwnedFd>::from),
            own_process: order.own_process,
            own_terminal: order.own_terminal,
            drops_privileges: self.is_on,
            as_nobody: order.as_nobody,
            adopts_orphans: order.adopts_orphans,
        })
    }

    fn domain(
        &self,
        abi: ABI,
        order: &Order,
        terminal: Option<BorrowedFd<'_>>,
    ) -> Result<RulesetCreated, RulesetError> {
        let devices = AccessFs::MakeChar | AccessFs::MakeBlock;
        let mut own =
            open_all(std::slice::from_ref(&order.folder), AccessFs::from_all(abi) & !devices);
        own.extend(open_all(&order.readable, AccessFs::from_read(abi)));
        own.extend(open_all(&order.listable, AccessFs::ReadDir.into()));
        if order.own_terminal {
            own.extend(open_all(&["/dev/tty".into()], as_device(abi)));
        }
        let rules = self.shared.iter().chain(&own).map(|(path, access)| (path.as_fd(), *access));
        // The terminal is granted for the sake of /dev/stdin and /dev/stdout.
        let mut rules = rules.chain(terminal.map(|terminal| (terminal, as_device(abi))));
        rules.try_fold(ruleset(abi)?, |ruleset, (path, access)| {
            ruleset.add_rule(PathBeneath::new(path, access))
        })
    }
}

/// Gives this thread what every program inherits. It gives what is then in force, and any listener.
pub fn set_up_starter(setup: &Setup) -> (Protections, Option<OwnedFd>) {
    // With fixed addresses, a read of uninitialised memory gives the same result in every run.
    // SAFETY: the call takes no pointers.
    let fixed_addresses =
        unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as libc::c_ulong) } >= 0;
    // Once the filter is in, this thread must open no file: nobody is yet listening for that call.
    let inspection = inspection();
    let config = FilterConfig {
        confine: setup.readable.is_some(),
        listen: can_release_calls(),
        hold_reads: env::var_os(DETECTION_VARIABLE).is_none_or(|value| value != "portable"),
        hold_signals: !setup.protections.signals,
        hold_refusals: setup.is_watchful,
    };
    let installed = filter::install(config)
        .or_else(|()| filter::install(FilterConfig { listen: false, ..config }));
    let filter = config.confine && installed.is_ok();
    let listener = installed.ok().flatten();
    let protections = Protections {
        filter,
        signals: setup.protections.signals || filter && listener.is_some(),
        listener: listener.is_some(),
        hears_reads: listener.is_some() && config.hold_reads,
        fixed_addresses,
        inspection,
        ..setup.protections
    };
    (protections, listener)
}

fn inspection() -> Inspection {
    let may_trace =
        capabilities(None).is_ok_and(|sets| sets.effective.contains(CapabilitySet::SYS_PTRACE));
    match fs::read("/proc/sys/kernel/yama/ptrace_scope").unwrap_or_default().first() {
        Some(b'3') => Inspection::Refused,
        Some(b'2') if !may_trace => Inspection::Refused,
        _ if geteuid().is_root() && !may_trace => Inspection::AsNobody,
        _ => Inspection::Allowed,
    }
}

fn as_device(abi: ABI) -> BitFlags<AccessFs> {
    AccessFs::from_file(abi) & !AccessFs::Execute
}

/// Those of `paths` that exist.
fn open_all(paths: &[OsString], access: BitFlags<AccessFs>) -> Vec<(PathFd, BitFlags<AccessFs>)> {
    paths.iter().filter_map(|path| open(path, access)).collect()
}

/// A file gets only the rights that make sense for a file, and is left out if there are none.
fn open(path: &OsString, access: BitFlags<AccessFs>) -> Option<(PathFd, BitFlags<AccessFs>)> {
    let opened = PathFd::new(path).ok()?;
    let is_folder = FileType::from_raw_mode(fstat(&opened).ok()?.st_mode).is_dir();
    let access = if is_folder { access } else { access & AccessFs::from_file(LATEST_ABI.into()) };
    (!access.is_empty()).then_some((opened, access))
}

/// Linux 5.0 to 5.4 can hold a call, and cannot let it continue.
fn can_release_calls() -> bool {
    let system = rustix::system::uname();
    let release = system.release().to_string_lossy();
    let version = release.split(|c: char| !c.is_ascii_digit()).map_while(|n| n.parse::<u32>().ok());
    version.ge([5, 5])
}
