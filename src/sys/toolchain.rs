//! Compilers and interpreters, which may be installed under someone's home folder.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};

use rustix::fs::Access;

use super::sandbox::is_system_path;
use super::{ReadAccess, account, spawn_lock};

/// The parts of an installation that its programs need.
const PARTS: [&str; 7] = ["bin", "lib", "lib64", "libexec", "include", "conf", "pyvenv.cfg"];

/// The absolute path of the executable that a shell would run for `name`.
pub fn find_program(name: &OsStr) -> Option<PathBuf> {
    let found = if name.as_encoded_bytes().contains(&b'/') {
        Some(Path::new(name).to_owned()).filter(|path| is_runnable(path))
    } else {
        env::split_paths(&env::var_os("PATH")?)
            .map(|folder| folder.join(name))
            .find(|path| is_runnable(path))
    };
    std::path::absolute(found?).ok()
}

fn is_runnable(path: &Path) -> bool {
    path.is_file() && rustix::fs::access(path, Access::EXEC_OK).is_ok()
}

/// A program, and what it must be able to read.
pub struct Tool {
    pub path: PathBuf,
    pub access: ReadAccess,
    /// Whether it is part of the system or of an installation, and not a lone file.
    pub is_installed: bool,
}

impl Tool {
    pub fn at(path: &Path) -> Self {
        let path = behind_shim(path).unwrap_or_else(|| path.to_owned());
        let real = path.canonicalize().unwrap_or_else(|_| path.clone());
        // A virtual environment's python is a link into another installation, and needs both.
        let parts: Vec<PathBuf> =
            [&path, &real].into_iter().filter_map(|path| installation(path)).flatten().collect();
        let is_installed = is_system_path(&real) || !parts.is_empty();
        let mut access = ReadAccess { readable: parts, ..ReadAccess::default() };
        // A link to the system's own program must be reached too, and may lie in a private folder.
        if !is_system_path(&real) || !is_system_path(&path) {
            access.readable.push(path.clone());
        }
        if is_installed && !is_system_path(&path) {
            access.programs.extend(path.parent().map(Path::to_owned));
        }
        Self { path, access, is_installed }
    }
}

/// pyenv, rustup and their kind put a stub on `PATH` that reads the user's settings and starts the
/// real program. The stub's manager is asked once, outside the sandbox, which program that is.
fn behind_shim(shim: &Path) -> Option<PathBuf> {
    let folder = shim.parent()?;
    let name = shim.file_name()?;
    // Only the user's own `PATH` may name a program to run unconfined: a submission could have a
    // folder that is laid out like a manager's.
    env::split_paths(&env::var_os("PATH")?).find(|listed| listed == folder)?;
    let manager = if folder.ends_with("shims") {
        let home = folder.parent()?;
        let manager = home.file_name()?.to_str()?.trim_start_matches('.');
        find_program(home.join("bin").join(manager).as_ref())
            .or_else(|| find_program(manager.as_ref()))?
    } else {
        let rustup = folder.join("rustup");
        if name == "rustup" || fs::metadata(&rustup).ok()?.len() != fs::metadata(shim).ok()?.len() {
            return None;
        }
        rustup
    };
    // A manager takes longer to answer than the program does to start.
    static ANSWERS: Mutex<BTreeMap<PathBuf, PathBuf>> = Mutex::new(BTreeMap::new());
    let mut answers = ANSWERS.lock().unwrap_or_else(PoisonError::into_inner);
    if !answers.contains_key(shim) {
        answers.insert(shim.to_owned(), ask_manager(&manager, name)?);
    }
    answers.get(shim).cloned()
}

fn ask_manager(manager: &Path, name: &OsStr) -> Option<PathBuf> {
    // In a student's folder, a file such as rust-toolchain.toml could choose the answer.
    let mut question = Command::new(manager);
    question.arg("which").arg(name).current_dir("/").env("PWD", "/");
    let answer = spawn_lock::while_starting(|| question.output()).ok()?;
    if !answer.status.success() {
        return None;
    }
    find_program(OsStr::from_bytes(answer.stdout.trim_ascii()))
}

/// The parts of the installation that holds `program`, if it lies in a `bin` beside a `lib`.
fn installation(program: &Path) -> Option<Vec<PathBuf>> {
    let prefix = program.parent().filter(|folder| folder.ends_with("bin"))?.parent()?;
    if is_system_path(program)
        || !prefix.join("lib").is_dir()
        || Some(prefix) == account::home().as_deref()
    {
        return None;
    }
    let entries = fs::read_dir(prefix).ok()?.flatten();
    Some(entries.filter(is_part).map(|part| part.path()).collect())
}

/// conda keeps a compiler's headers and libraries in a folder named for its target. A link is never
/// a part, since it could lead anywhere.
fn is_part(entry: &fs::DirEntry) -> bool {
    entry.file_name().to_str().is_some_and(|name| PARTS.contains(&name) || name.contains("-linux-"))
        && entry.file_type().is_ok_and(|kind| !kind.is_symlink())
}
