//! The users of this machine, and letting one of them read a file.

use std::fs::File;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{env, io};

use rustix::process::{getegid, geteuid, getgroups};

pub fn current_user() -> u32 {
    geteuid().as_raw()
}

pub fn is_in_group(group: u32) -> bool {
    getgroups().unwrap_or_default().into_iter().chain([getegid()]).any(|own| own.as_raw() == group)
}

/// A user with no entry in the user database goes by their number.
pub fn login_of(user: u32) -> String {
    // GNU's `id` takes digits for a login if there is one, unless they have a sign.
    let mut answers = [format!("+{user}"), user.to_string()]
        .into_iter()
        .filter_map(|who| output_of("id", &["-nu", "--", &who]));
    answers.find(|login| user_called(login) == Some(user)).unwrap_or_else(|| user.to_string())
}

/// A login may be all digits, so that is tried before the number.
pub fn user_called(login: &str) -> Option<u32> {
    output_of("id", &["-u", "--", login]).as_deref().unwrap_or(login).parse().ok()
}

/// `HOME`, or without that what the user database says.
pub fn home() -> Option<PathBuf> {
    env::var_os("HOME").filter(|home| !home.is_empty()).map(PathBuf::from).or_else(listed_home)
}

fn listed_home() -> Option<PathBuf> {
    let entry = output_of("getent", &["passwd", &current_user().to_string()])?;
    entry.split(':').nth(5).map(PathBuf::from)
}

/// The C library's own lookups load plug-ins, such as LDAP's, and that crashes a static binary.
fn output_of(program: &str, arguments: &[&str]) -> Option<String> {
    let mut question = Command::new(program);
    question.args(arguments).env_clear().env("PATH", "/usr/bin:/bin").stdin(Stdio::null());
    let answer = super::spawn_lock::while_starting(|| question.output()).ok()?;
    if !answer.status.success() {
        return None;
    }
    Some(String::from_utf8_lossy(&answer.stdout).trim().to_owned())
}

/// Lets the owner of a file or a folder and `reader` read it, and nobody else. Not every file system can.
#[cfg(target_os = "linux")]
pub fn share_with(file: &File, reader: u32) -> io::Result<()> {
    const VERSION: u32 = 2;
    const READ: u16 = 4;
    const ENTER: u16 = 1;
    const ALL: u16 = 7;
    let (own, shared) = if file.metadata()?.is_dir() { (ALL, READ | ENTER) } else { (READ, READ) };
    // The owner, the reader, the group, the mask and everyone else, as the kernel stores them.
    let entries: [(u16, u16, u32); 5] =
        [(1, own, !0), (2, shared, reader), (4, 0, !0), (0x10, shared, !0), (0x20, 0, !0)];
    let entries = entries.map(|(tag, rights, id)| {
        [&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat()
    });
    let list = [VERSION.to_le_bytes().to_vec(), entries.concat()].concat();
    Ok(rustix::fs::fsetxattr(
        file,
        "system.posix_acl_access",
        &list,
        rustix::fs::XattrFlags::empty(),
    )?)
}

#[cfg(not(target_os = "linux"))]
pub fn share_with(_: &File, _: u32) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
