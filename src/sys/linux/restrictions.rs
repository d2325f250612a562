//! What a launcher's child does to itself, so that the program that it becomes is confined.
//!
//! The child shares the launcher's memory, so nothing here may allocate, take a lock or panic. That
//! is why Landlock is called directly: its crate makes no such promise.

use std::io;
use std::os::fd::{AsRawFd, IntoRawFd, OwnedFd, RawFd};

use landlock::AccessFs;
use rustix::fs::{Mode, OFlags, open};
use rustix::process::{
    Gid, Signal, Uid, getpid, ioctl_tiocsctty, set_child_subreaper, set_parent_process_death_signal,
};
use rustix::stdio::stdin;
use rustix::thread::{
    CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs, set_thread_groups,
    set_thread_res_gid, set_thread_res_uid,
};

use crate::sys::sandbox::NOBODY;

pub struct Restrictions {
    /// The Landlock rules for this run.
    pub(super) ruleset: Option<OwnedFd>,
    /// Whether the program may also read `/proc/self`, which only the child can open.
    pub(super) own_process: bool,
    /// Whether its stdin becomes its controlling terminal.
    pub(super) own_terminal: bool,
    pub(super) drops_privileges: bool,
    pub(super) as_nobody: bool,
    pub(super) adopts_orphans: bool,
}

impl Restrictions {
    pub fn apply(&self) -> io::Result<()> {
        if self.own_terminal {
            ioctl_tiocsctty(stdin())?;
        }
        if self.adopts_orphans {
            set_child_subreaper(Some(getpid()))?;
        }
        if let Some(ruleset) = &self.ruleset {
            if self.own_process {
                allow_own_process(ruleset)?;
            }
            restrict_files(ruleset)?;
        }
        if self.drops_privileges {
            drop_privileges(self.as_nobody)?;
        }
        // A change of user clears this, so it comes last.
        Ok(set_parent_process_death_signal(Some(Signal::KILL))?)
    }
}

fn allow_own_process(ruleset: &OwnedFd) -> io::Result<()> {
    /// The kernel's `landlock_path_beneath_attr`.
    #[repr(C, packed)]
    struct PathBeneath {
        allowed_access: u64,
        parent_fd: RawFd,
    }
    const RULE_PATH_BENEATH: libc::c_long = 1;

    let rule = PathBeneath {
        allowed_access: AccessFs::ReadFile as u64 | AccessFs::ReadDir as u64,
        // The rule holds only while this stays open, since /proc makes its files anew.
        parent_fd: open(c"/proc/self", OFlags::PATH, Mode::empty())?.into_raw_fd(),
    };
    let ruleset = libc::c_long::from(ruleset.as_raw_fd());
    // SAFETY: the kernel only reads `rule`, a local that has the layout that it expects and that
    // nothing else borrows.
    let status = unsafe {
        libc::syscall(
            libc::SYS_landlock_add_rule,
            ruleset,
            RULE_PATH_BENEATH,
            &raw const rule,
            0_usize,
        )
    };
    succeeded(status)
}

fn restrict_files(ruleset: &OwnedFd) -> io::Result<()> {
    set_no_new_privs(true)?;
    let ruleset = libc::c_long::from(ruleset.as_raw_fd());
    // SAFETY: the call takes no pointers.
    succeeded(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0_usize) })
}

fn succeeded(status: libc::c_long) -> io::Result<()> {
    if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// Root keeps its user where `nobody` could not reach the toolchain, and keeps no capability.
fn drop_privileges(as_nobody: bool) -> io::Result<()> {
    set_no_new_privs(true)?;
    if as_nobody {
        let user = Uid::from_raw(NOBODY);
        let group = Gid::from_raw(NOBODY);
        set_thread_groups(&[])?;
        set_thread_res_gid(group, group, group)?;
        set_thread_res_uid(user, user, user)?;
    }
    let none = CapabilitySet::empty();
    Ok(set_capabilities(
        None,
        CapabilitySets { effective: none, permitted: none, inheritable: none },
    )?)
}
