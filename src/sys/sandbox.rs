//! What a program may read, and which protections this machine can give.
//!
//! docs/sandbox.md says what is stopped and what is not.

use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files::entries;

/// Where a system keeps its toolchains and their libraries. `/usr/src` and `/usr/local/share` are
/// left out because people keep their own work there.
const SYSTEM: &str = "/bin /sbin /lib /lib32 /lib64 /usr/bin /usr/sbin /usr/lib /usr/lib32 /usr/lib64 \
    /usr/libexec /usr/include /usr/share /usr/local/bin /usr/local/lib /usr/local/lib64 \
    /usr/local/libexec /usr/local/include /nix/store /etc/ld.so.cache /etc/ssl/openssl.cnf \
    /etc/pki/tls/openssl.cnf /etc/crypto-policies /etc/clang /dev/urandom /dev/random";

/// Tables that the languages' own libraries read. None says anything of a user.
const TABLES: &str = "/etc/mime.types /etc/httpd/mime.types /etc/httpd/conf/mime.types \
    /etc/apache/mime.types /etc/apache2/mime.types /usr/local/etc/mime.types /etc/os-release \
    /etc/localtime /etc/timezone /etc/terminfo /etc/locale.alias /etc/protocols /etc/services \
    /etc/fonts /etc/matplotlibrc /sys/devices/system/cpu/online /sys/devices/system/cpu/possible";

/// Runtimes whose settings are in `/etc`, under a name with their version.
const SETTINGS: [&str; 3] = ["java", "python", "perl"];

/// The user and the group that root's programs run as.
pub(super) const NOBODY: u32 = 65534;

/// The same for every program of a pool.
#[derive(Debug, Clone)]
pub struct Sandbox {
    system: Vec<PathBuf>,
    /// What an assignment adds to the system's paths.
    pub(super) granted: Vec<PathBuf>,
    kept_out: Vec<PathBuf>,
}

impl Sandbox {
    pub fn new(granted: Vec<PathBuf>) -> Self {
        Self { system: system_paths(), granted, kept_out: Vec::new() }
    }

    /// No grant of `folder`, or of one above it, will let a program read it. One of the system's
    /// own folders cannot be kept out.
    pub fn keep_out(&mut self, folder: &Path) {
        self.kept_out.extend(folder.canonicalize().ok().filter(|real| !self.system.contains(real)));
    }

    /// What every program may read.
    pub(super) fn readable(&self) -> Vec<OsString> {
        self.without_kept_out(&[&self.system[..], &self.granted].concat())
    }

    /// Landlock can only grant. So a folder that holds something kept out is replaced by all else
    /// that it holds.
    pub(super) fn without_kept_out(&self, grants: &[PathBuf]) -> Vec<OsString> {
        let mut unseen: Vec<PathBuf> =
            grants.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let mut allowed = Vec::new();
        while let Some(path) = unseen.pop() {
            if !self.kept_out.iter().any(|secret| secret.starts_with(&path)) {
                allowed.push(path.into());
            } else if !self.kept_out.contains(&path) {
                // A link is judged by where it leads, and granting it would grant that.
                let real = entries(&path)
                    .filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()));
                unseen.extend(real.map(|entry| entry.path()));
            }
        }
        allowed
    }
}

fn system_paths() -> Vec<PathBuf> {
    let settings =
        paths_in("/etc", |name| SETTINGS.iter().any(|runtime| name.starts_with(runtime)));
    let cross_compilers = paths_in("/usr", |name| name.contains("-linux"));
    let listed = SYSTEM.split_whitespace().chain(TABLES.split_whitespace());
    let all = listed.map(PathBuf::from).chain(settings).chain(cross_compilers);
    let mut real: Vec<_> = all.filter_map(|path| path.canonicalize().ok()).collect();
    real.sort();
    real.dedup();
    real
}

fn paths_in(folder: &str, is_wanted: fn(&str) -> bool) -> impl Iterator<Item = PathBuf> {
    entries(Path::new(folder))
        .filter(move |entry| entry.file_name().to_str().is_some_and(is_wanted))
        .map(|entry| entry.path())
}

/// Whether every program may read `path`, which has no links in it.
pub fn is_system_path(path: &Path) -> bool {
    SYSTEM.split_whitespace().any(|system| path.starts_with(system))
}

/// What one program may read beyond the system and its working folder.
#[derive(Debug, Clone, Default, Hash)]
pub struct ReadAccess {
    pub readable: Vec<PathBuf>,
    /// Folders whose names it may list, without reading what they hold.
    pub listable: Vec<PathBuf>,
    /// Folders that go at the front of its `PATH`.
    pub programs: Vec<PathBuf>,
    /// Whether it may read `/proc/self`, as sanitizers must.
    pub own_process: bool,
    /// Whether it may open its terminal as `/dev/tty`. That brings job control, which would stop
    /// a program that reads from a process group of its own, so most do without.
    pub own_terminal: bool,
}

impl ReadAccess {
    pub fn extend(&mut self, more: Self) {
        self.readable.extend(more.readable);
        self.listable.extend(more.listable);
        self.programs.extend(more.programs);
        self.own_process |= more.own_process;
        self.own_terminal |= more.own_terminal;
    }
}

/// What the program that is running has been given.
#[cfg_attr(target_os = "macos", expect(dead_code, reason = "only Linux holds calls"))]
pub struct Grants {
    /// Its working folder.
    pub folder: PathBuf,
    /// These are listed only for a run that is watched.
    pub readable: Vec<PathBuf>,
    pub own_terminal: bool,
    /// In bytes.
    pub largest_file: u64,
}

/// What is in force. Each has been tried, and not only asked about.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Protections {
    /// The Landlock ABI that confines files.
    pub landlock: Option<i32>,
    /// Whether seccomp refuses the calls that Landlock lets through.
    pub filter: bool,
    /// Whether signals are kept within the program.
    pub signals: bool,
    /// Whether the kernel tells the harness of each new process, as it starts.
    pub listener: bool,
    /// Whether it also tells of each read.
    pub hears_reads: bool,
    pub fixed_addresses: bool,
    pub inspection: Inspection,
    /// Whether the harness is root, and can run programs as `nobody`.
    pub nobody: bool,
}

impl Protections {
    pub fn is_complete(&self) -> bool {
        self.landlock.is_some() && self.filter && self.signals
    }

    pub fn is_any(&self) -> bool {
        self.landlock.is_some() || self.filter
    }

    /// Whether a variable that was never set holds the same in every run.
    pub fn repeats_memory(&self) -> bool {
        self.fixed_addresses && self.listener && self.inspection != Inspection::Refused
    }
}

/// Whether the harness can look at a program's open files, its system calls and its memory.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Inspection {
    Allowed,
    /// It is root without `CAP_SYS_PTRACE`, as in Docker, and must look as the program's own user.
    AsNobody,
    #[default]
    Refused,
}

/// Whether `nobody` can reach the absolute `path`, and read and run it as its owner can. What lies
/// under root's home it cannot.
pub fn is_open_to_nobody(path: &Path) -> bool {
    path.canonicalize().map_or(true, |real| is_open_as_written(&real) && is_open_as_written(path))
}

fn is_open_as_written(path: &Path) -> bool {
    const READ_AND_RUN: u32 = 5;
    const SEARCH: u32 = 1;
    nobody_has_owners_rights(path, READ_AND_RUN)
        && path.ancestors().skip(1).all(|above| nobody_has_owners_rights(above, SEARCH))
}

/// Whether `nobody` has each of the `wanted` permission bits that the file's owner has.
fn nobody_has_owners_rights(path: &Path, wanted: u32) -> bool {
    let Ok(file) = fs::metadata(path) else { return false };
    let owner = file.mode() >> 6;
    let nobody = if file.gid() == NOBODY { file.mode() >> 3 } else { file.mode() };
    wanted & owner & !nobody == 0
}
