//! The users of this machine, and letting one of them read a file.

use std::ffi::{CStr, CString};
use std::fs::File;
use std::{io, mem, ptr};

use rustix::process::{getegid, geteuid, getgroups};

pub fn current_user() -> u32 {
    geteuid().as_raw()
}

pub fn is_in_group(group: u32) -> bool {
    getgroups().unwrap_or_default().into_iter().chain([getegid()]).any(|own| own.as_raw() == group)
}

/// A user with no entry in the user database goes by their number.
pub fn login_of(user: u32) -> String {
    // SAFETY: `look_up` gives pointers that are valid for the call.
    let found = look_up(|entry, space, size, result| unsafe {
        libc::getpwuid_r(user, entry, space, size, result)
    });
    found.map_or_else(|| user.to_string(), |(login, _)| login)
}

pub fn user_called(login: &str) -> Option<u32> {
    let name = CString::new(login).ok()?;
    // SAFETY: as above, and `name` outlives the call.
    let found = look_up(|entry, space, size, result| unsafe {
        libc::getpwnam_r(name.as_ptr(), entry, space, size, result)
    });
    found.map(|(_, user)| user).or_else(|| login.parse().ok())
}

fn look_up(
    call: impl FnOnce(
        *mut libc::passwd,
        *mut libc::c_char,
        usize,
        *mut *mut libc::passwd,
    ) -> libc::c_int,
) -> Option<(String, u32)> {
    // SAFETY: all zeros is a valid `passwd`.
    let (mut entry, mut space, mut result) =
        (unsafe { mem::zeroed() }, vec![0; 65_536], ptr::null_mut());
    let is_found =
        call(&mut entry, space.as_mut_ptr(), space.len(), &mut result) == 0 && !result.is_null();
    is_found.then_some(())?;
    // SAFETY: after a success, `pw_name` is a string within `space`.
    let login = unsafe { CStr::from_ptr(entry.pw_name) };
    Some((login.to_string_lossy().into_owned(), entry.pw_uid))
}

/// Lets the file's owner and `reader` read it, and nobody else. Not every file system can.
#[cfg(target_os = "linux")]
pub fn share_with(file: &File, reader: u32) -> io::Result<()> {
    const VERSION: u32 = 2;
    const READ: u16 = 4;
    // The owner, the reader, the group, the mask and everyone else, as the kernel stores them.
    let entries: [(u16, u16, u32); 5] =
        [(1, READ, !0), (2, READ, reader), (4, 0, !0), (0x10, READ, !0), (0x20, 0, !0)];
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
