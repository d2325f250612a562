//! The seccomp filter. A launcher installs it once, on the thread that starts programs, and every
//! program inherits it.
//!
//! It holds some calls for the harness to decide, and in the sandbox it refuses those that reach
//! outside without opening a file, which Landlock would let through.

use std::mem::offset_of;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::*;

const ALLOW: u32 = SECCOMP_RET_ALLOW;
const HOLD: u32 = SECCOMP_RET_USER_NOTIF;
const REFUSE: u32 = SECCOMP_RET_ERRNO | EPERM as u32;
/// The call does nothing, and says that it worked.
const IGNORE: u32 = SECCOMP_RET_ERRNO;
/// Libraries take this as a disk that lacks the feature, and do without it.
const UNSUPPORTED: u32 = SECCOMP_RET_ERRNO | EOPNOTSUPP as u32;
/// Libraries take this as an old kernel, and fall back on calls that can be inspected.
const UNKNOWN: u32 = SECCOMP_RET_ERRNO | ENOSYS as u32;

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: Option<u32> = Some(0xc000_003e);
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: Option<u32> = Some(0xc000_00b7);
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
const ARCHITECTURE: Option<u32> = None;

/// Calls are numbered alike everywhere from here on. They include io_uring, pidfds, `clone3`,
/// `openat2` and whatever later kernels add, so each is unknown unless it is listed as harmless.
const FIRST_RECENT: u32 = 424;
/// `close_range`, `faccessat2`, `epoll_pwait2`, Landlock's three, `futex_waitv`,
/// `map_shadow_stack` and `mseal`.
const HARMLESS_RECENT: [c_long; 9] = [436, 439, 441, 444, 445, 446, 449, 453, 462];

#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    // The network, and local sockets with names.
    SYS_socket, SYS_connect, SYS_bind,
    // Other processes.
    SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_kcmp, SYS_perf_event_open,
    SYS_ioprio_set, SYS_migrate_pages, SYS_move_pages,
    // Things that are shared by name, and outlive the program.
    SYS_shmget, SYS_shmat, SYS_shmctl, SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl, SYS_semget,
    SYS_semop, SYS_semtimedop, SYS_semctl, SYS_mq_open, SYS_mq_unlink, SYS_add_key,
    SYS_request_key, SYS_keyctl,
    // Changing or watching a file without opening it for writing.
    SYS_fchown, SYS_fchownat, SYS_inotify_add_watch, SYS_fanotify_init, SYS_open_by_handle_at,
    // Namespaces, mounts and the kernel's own interfaces.
    SYS_unshare, SYS_setns, SYS_mount, SYS_umount2, SYS_chroot, SYS_pivot_root, SYS_bpf,
    SYS_userfaultfd, SYS_syslog,
];

const EXTENDED_ATTRIBUTES: [c_long; 6] = [
    SYS_setxattr,
    SYS_lsetxattr,
    SYS_fsetxattr,
    SYS_removexattr,
    SYS_lremovexattr,
    SYS_fremovexattr,
];

/// Only x86 keeps the older forms of calls.
#[cfg(target_arch = "x86_64")]
pub mod older {
    use libc::*;
    pub const REFUSED: &[c_long] = &[SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];
    pub const OPEN: &[c_long] = &[SYS_open];
    pub const CHMOD: &[c_long] = &[SYS_chmod];
    pub const CHANGES: &[c_long] = &[SYS_creat, SYS_mkdir, SYS_rmdir, SYS_unlink];
}
#[cfg(not(target_arch = "x86_64"))]
pub mod older {
    pub const REFUSED: &[libc::c_long] = &[];
    pub const OPEN: &[libc::c_long] = &[];
    pub const CHMOD: &[libc::c_long] = &[];
    pub const CHANGES: &[libc::c_long] = &[];
}

pub const SIGNALS: [c_long; 5] =
    [SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo];

/// These never go ahead, since Landlock would let them change any file of the user's.
pub fn chmods() -> Vec<c_long> {
    [&[SYS_fchmod, SYS_fchmodat], older::CHMOD].concat()
}

/// These take a folder's descriptor before their path, as the [older](older::CHANGES) ones do not.
pub const CHANGES: [c_long; 2] = [SYS_mkdirat, SYS_unlinkat];

/// What a filter is to do.
#[derive(Clone, Copy)]
pub struct FilterConfig {
    pub confine: bool,
    /// Hold each new process. All below depend on this.
    pub listen: bool,
    pub hold_reads: bool,
    /// For a kernel whose Landlock does not confine signals.
    pub hold_signals: bool,
    /// Hold all that might be refused, every `open` included. That is slow, and a signal can fail a
    /// held call, so no mark may rest on such a run.
    pub hold_refusals: bool,
}

/// Installs the filter. With `listen` it gives the listener. `Err` means that the kernel refused,
/// as it does under another listener.
pub fn install(config: FilterConfig) -> Result<Option<OwnedFd>, ()> {
    let mut code = assemble(&rules(config), config.confine).ok_or(())?;
    let program = sock_fprog { len: code.len() as u16, filter: code.as_mut_ptr() };
    let flags = if config.listen { SECCOMP_FILTER_FLAG_NEW_LISTENER } else { 0 };
    rustix::thread::set_no_new_privs(true).map_err(drop)?;
    // SAFETY: the kernel only reads `program` and the `code` that it points at. Both are locals
    // that outlive the call.
    let result = unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program) };
    if result < 0 {
        return Err(());
    }
    if !config.listen {
        return Ok(None);
    }
    // SAFETY: with a listener, the result is a new descriptor that nothing else owns.
    Ok(Some(unsafe { OwnedFd::from_raw_fd(result as i32) }))
}

/// For one call: the first test that holds gives the answer, and else `otherwise` does.
struct Rule {
    call: c_long,
    tests: Vec<(Test, u32)>,
    otherwise: u32,
}

/// In the order in which the filter tries them.
#[derive(Default)]
struct Rules(Vec<Rule>);

impl Rules {
    fn add(&mut self, calls: &[c_long], tests: &[(Test, u32)], otherwise: u32) {
        self.0.extend(calls.iter().map(|&call| Rule { call, tests: tests.to_vec(), otherwise }));
    }
}

/// A comparison of half of an argument, under a mask.
#[derive(Clone, Copy)]
struct Test {
    offset: usize,
    mask: u32,
    value: u32,
    equal: bool,
}

/// The low half of an argument equals `value`. The kernel reads no more of those tested here.
fn is(argument: usize, value: u32) -> Test {
    Test { offset: offset_of!(seccomp_data, args) + 8 * argument, mask: !0, value, equal: true }
}

fn has(argument: usize, mask: c_int, value: c_int) -> Test {
    Test { mask: mask as u32, ..is(argument, value as u32) }
}

fn not(test: Test) -> Test {
    Test { equal: !test.equal, ..test }
}

fn rules(config: FilterConfig) -> Rules {
    let FilterConfig { confine, listen, hold_reads, hold_signals, hold_refusals } = config;
    let mut rules = Rules::default();
    let hold = if listen { HOLD } else { ALLOW };
    let hold_or_refuse = if listen { HOLD } else { REFUSE };
    if hold_reads {
        rules.add(&[SYS_read, SYS_readv], &[(is(0, 0), hold)], ALLOW);
    }
    // Holding `fork` itself would let a signal fail it with EINTR, which shells do not expect. So
    // each new process or thread is held at the first call that glibc makes in it.
    rules.add(&[SYS_set_robust_list], &[], hold);
    // This is the first call after `exec`, before anything has read the kernel's random bytes.
    rules.add(&[SYS_brk], &[(is(0, 0), hold)], ALLOW);
    if !confine {
        return rules;
    }
    let namespaces = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET;
    rules.add(&[SYS_clone], &[(has(0, namespaces, 0), ALLOW)], REFUSE);
    if hold_signals {
        rules.add(&SIGNALS, &[], hold);
    }

    let watch = if hold_refusals { hold } else { ALLOW };
    for (calls, flags) in [(older::OPEN, 1), (&[SYS_openat], 2)] {
        let tests = [
            // Before ABI 3, Landlock lets a file be emptied by opening it for anything but writing.
            (has(flags, O_TRUNC | 3, O_TRUNC | O_RDONLY), REFUSE),
            (has(flags, O_TRUNC | 3, O_TRUNC | 3), REFUSE),
            (has(flags, O_TMPFILE, O_TMPFILE), hold),
        ];
        rules.add(calls, &tests, watch);
    }
    rules.add(&[&CHANGES, older::CHANGES].concat(), &[], watch);
    // A datagram socket could send to any socket with a name.
    rules.add(
        &[SYS_socketpair],
        &[
            (not(is(0, AF_UNIX as u32)), REFUSE),
            (has(1, 0xf, SOCK_STREAM), ALLOW),
            (has(1, 0xf, SOCK_SEQPACKET), ALLOW),
        ],
        REFUSE,
    );
    let on_itself = [
        SYS_prlimit64,
        SYS_sched_setaffinity,
        SYS_sched_setparam,
        SYS_sched_setscheduler,
        SYS_sched_setattr,
    ];
    rules.add(&on_itself, &[(is(0, 0), ALLOW)], REFUSE);
    rules.add(
        &[SYS_setpriority],
        &[(not(is(0, PRIO_PROCESS as _)), REFUSE), (is(1, 0), ALLOW)],
        REFUSE,
    );
    // These have the kernel signal another process. 15 is `F_SETOWN_EX`.
    rules.add(
        &[SYS_fcntl],
        &[F_SETOWN, 15, F_SETLEASE, F_NOTIFY].map(|command| (is(1, command as u32), REFUSE)),
        ALLOW,
    );
    // Only what a terminal and a pipe need, which leaves out `TIOCSTI`.
    let requests = [
        TCGETS, TCSETS, TCSETSW, TCSETSF, TCGETS2, TCSETS2, TCSETSW2, TCSETSF2, TCSBRK, TCFLSH,
        TIOCGWINSZ, TIOCGPGRP, TIOCSCTTY, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX,
    ];
    rules.add(
        &[SYS_ioctl],
        &requests.map(|request| (is(1, request as u32), ALLOW)),
        SECCOMP_RET_ERRNO | ENOTTY as u32,
    );
    // These would use disk and memory that the harness does not count.
    rules.add(&[SYS_fallocate], &[], UNSUPPORTED);
    rules.add(&[SYS_memfd_create], &[], UNKNOWN);
    rules.add(&EXTENDED_ATTRIBUTES, &[], UNSUPPORTED);
    rules.add(
        &[REFUSED, older::REFUSED].concat(),
        &[],
        if hold_refusals { hold_or_refuse } else { REFUSE },
    );
    rules.add(&[SYS_truncate, SYS_utimensat], &[], hold_or_refuse);
    rules.add(&chmods(), &[], if listen { HOLD } else { IGNORE });
    rules.add(&HARMLESS_RECENT, &[], ALLOW);
    rules
}

/// `None` on a processor that this has not been written for.
fn assemble(rules: &Rules, confine: bool) -> Option<Vec<sock_filter>> {
    let unlisted = if confine { UNKNOWN } else { ALLOW };

    // Another ABI, such as 32-bit x86, numbers its calls differently.
    let mut code = vec![
        load(offset_of!(seccomp_data, arch)),
        compare(BPF_JEQ, ARCHITECTURE?, 1, 0),
        answer(unlisted),
    ];
    code.push(load(offset_of!(seccomp_data, nr)));
    for rule in &rules.0 {
        let mut block = Vec::new();
        for &(test, action) in &rule.tests {
            block.extend([load(test.offset), instruction(BPF_ALU | BPF_AND | BPF_K, test.mask)]);
            block.extend([
                compare(BPF_JEQ, test.value, (!test.equal).into(), test.equal.into()),
                answer(action),
            ]);
        }
        block.push(answer(rule.otherwise));
        code.push(compare(BPF_JEQ, rule.call as u32, 0, block.len().try_into().ok()?));
        code.extend(block);
    }
    code.extend([compare(BPF_JGE, FIRST_RECENT, 0, 1), answer(unlisted), answer(ALLOW)]);
    Some(code)
}

fn instruction(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

fn load(offset: usize) -> sock_filter {
    instruction(BPF_LD | BPF_W | BPF_ABS, offset as u32)
}

fn answer(action: u32) -> sock_filter {
    instruction(BPF_RET | BPF_K, action)
}

/// `jt` and `jf` are how many instructions to skip if the comparison holds, and if not.
fn compare(how: u32, k: u32, jt: u8, jf: u8) -> sock_filter {
    sock_filter { jt, jf, ..instruction(BPF_JMP | how | BPF_K, k) }
}
