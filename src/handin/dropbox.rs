//! A folder that whoever can reach it may add to, and in which none may touch another's file.
//!
//! It is flat, since renaming a folder does not move the ctime of what it holds. Names hold a random
//! part, so that nobody can take another's name first.
//!
//! Just before a deadline, work is stored before it is checked, as a held package. That counts only
//! beside a confirmation from its owner, so however `submit` is stopped, nothing is handed in unasked.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};

use super::package::{LARGEST, checksum};
use crate::error::{Cannot, Error, Result};
use crate::files::{DRAFT, entries, file_name};
use crate::sys::account::{current_user, is_in_group, share_with};
use crate::sys::set_mode;
use crate::text::pattern;

/// Anyone may add a file, only its owner may remove it, and it takes the folder's group.
const MODE: u32 = 0o3777;

const HELD: &str = ".held.tar";
/// A confirmation is an empty file, named by its package's name, this, and a random part.
const CONFIRMED: &str = ".confirmed-";
/// Any longer, and a student could choose among held packages once the hidden cases were out.
const TIME_TO_CONFIRM: SignedDuration = SignedDuration::from_mins(15);

#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Final,
    Held,
}

pub struct DropBox(pub PathBuf);

/// Something in the folder, which may be anything at all.
pub struct Dropped {
    folder: PathBuf,
    pub name: String,
    pub owner: u32,
    /// When it was last changed in any way. No user can set this.
    pub time: Timestamp,
}

impl DropBox {
    pub fn within(folder: &Path) -> Self {
        Self(folder.join("drop"))
    }

    pub fn make(&self) -> Result<()> {
        fs::create_dir_all(&self.0)
            .and_then(|()| set_mode(&self.0, MODE))
            .cannot("make the drop box")
    }

    /// Gives the file once it is on disk. `reader` may read it as well as its owner.
    pub fn put(
        &self,
        student: &str,
        package: &[u8],
        reader: Option<u32>,
        standing: Standing,
    ) -> Result<Dropped> {
        let end = if standing == Standing::Held { HELD } else { ".tar" };
        let name = format!("{student}.{:016x}.{}{end}", rand::random::<u64>(), checksum(package));
        self.put_file(name, package, reader)
    }

    /// Says whether the package with this name, which was stored at this time, now counts.
    pub fn confirm(&self, held: &str, stored: Timestamp) -> Result<bool> {
        let name = format!("{held}{CONFIRMED}{:016x}", rand::random::<u64>());
        Ok(self.put_file(name, &[], None)?.time.duration_since(stored) <= TIME_TO_CONFIRM)
    }

    fn put_file(&self, name: String, package: &[u8], reader: Option<u32>) -> Result<Dropped> {
        let help = "nothing was handed in now, and any earlier submission is unchanged; \
                    try again, or tell your TA";
        let stored = self
            .store(&name, package, reader)
            .cannot("store the submission")
            .map_err(|error| error.help(help))?;
        Dropped::new(&self.0, name, &stored)
            .ok_or_else(|| Error::harness("this machine's clock is out of range"))
    }

    fn store(&self, name: &str, package: &[u8], reader: Option<u32>) -> io::Result<Metadata> {
        let mut draft =
            tempfile::Builder::new().prefix(DRAFT).rand_bytes(16).tempfile_in(&self.0)?;
        draft.write_all(package)?;
        restrict_readers(draft.as_file(), reader, self.0.metadata()?.uid() == current_user())?;
        draft.as_file().sync_all()?;
        let file = draft.persist_noclobber(self.0.join(name))?;
        file.sync_all()?;
        File::open(&self.0)?.sync_all()?;
        file.metadata()
    }

    /// Every entry but for drafts, confirmations and packages that lack one.
    pub fn list(&self) -> Result<Vec<Dropped>> {
        let entries =
            self.0.read_dir().cannot(format_args!("list {}", self.0.display()))?.flatten();
        let dropped = entries.filter_map(|entry| {
            let name = entry.file_name().to_string_lossy().into_owned();
            Dropped::new(&self.0, name, &entry.metadata().ok()?)
        });
        let mut all = Vec::new();
        let mut confirmed = BTreeMap::new();
        for dropped in dropped.filter(|it| !it.name.starts_with(DRAFT)) {
            match dropped.name.split_once(&format!("{HELD}{CONFIRMED}")) {
                Some((stem, _)) => {
                    confirmed.insert((format!("{stem}{HELD}"), dropped.owner), dropped.time);
                }
                None => all.push(dropped),
            }
        }
        all.retain(|it| {
            let confirmation = confirmed.get(&(it.name.clone(), it.owner));
            !it.name.ends_with(HELD)
                || confirmation.is_some_and(|time| time.duration_since(it.time) <= TIME_TO_CONFIRM)
        });
        Ok(all)
    }

    /// A `submit` that was killed leaves one, which counts against its owner's quota.
    pub fn remove_own_drafts(&self) {
        for entry in
            entries(&self.0).filter(|entry| entry.file_name().to_string_lossy().starts_with(DRAFT))
        {
            if entry.metadata().is_ok_and(|file| is_own_and_old(&file)) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

impl Dropped {
    fn new(folder: &Path, name: String, file: &Metadata) -> Option<Self> {
        Some(Self {
            folder: folder.to_owned(),
            name,
            owner: file.uid(),
            time: Timestamp::new(file.ctime(), file.ctime_nsec() as i32).ok()?,
        })
    }

    /// The package, if this is still the plain file that was listed.
    pub fn read(&self) -> std::result::Result<Vec<u8>, &'static str> {
        // A file that others can write might have been filled and moved here by one of them.
        read_package(&self.folder.join(&self.name), |file| {
            self.is_unchanged(file) && file.mode() & 0o022 == 0
        })
    }

    /// Whether `file` has the owner and the time that this was listed with.
    fn is_unchanged(&self, file: &Metadata) -> bool {
        Self::new(&self.folder, String::new(), file)
            .is_some_and(|now| now.owner == self.owner && now.time == self.time)
    }
}

/// A newer draft may belong to a `submit` that is still running.
fn is_own_and_old(draft: &Metadata) -> bool {
    draft.uid() == current_user() && Timestamp::now().as_second() - draft.ctime() > 600
}

pub fn checksum_in(name: &str) -> Option<&str> {
    Some(
        pattern!(r"^[^/]+\.[0-9a-f]{16}\.([0-9a-f]{64})(?:\.held)?\.tar$")
            .captures(name)?
            .get(1)?
            .as_str(),
    )
}

/// It follows no link and waits for nothing. The bytes are checked against the name, since a write
/// through an earlier `mmap` does not move ctime.
pub fn read_package(
    path: &Path,
    is_sound: impl Fn(&Metadata) -> bool,
) -> std::result::Result<Vec<u8>, &'static str> {
    let name = file_name(path);
    let expected = checksum_in(&name).ok_or("is not named as a submission")?;
    let file = File::options()
        .read(true)
        .custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK)
        .open(path)
        .map_err(|_| "cannot be read")?;
    let metadata = file
        .metadata()
        .ok()
        .filter(|file| file.is_file() && is_sound(file))
        .ok_or("is not a plain file that only its owner can change")?;
    if metadata.len() > LARGEST as u64 {
        return Err("is too large");
    }
    let mut bytes = Vec::new();
    file.take(LARGEST as u64).read_to_end(&mut bytes).map_err(|_| "cannot be read")?;
    if checksum(&bytes) == expected {
        Ok(bytes)
    } else {
        Err("has been changed since it was named")
    }
}

/// Root can read anything. Another reader gets an access list, or failing that the folder's group.
fn restrict_readers(file: &File, reader: Option<u32>, is_staff: bool) -> io::Result<()> {
    file.set_permissions(Permissions::from_mode(0o400))?;
    match reader.filter(|&reader| reader != 0 && reader != current_user()) {
        Some(reader) if share_with(file, reader).is_err() && !is_staff => {}
        _ => return Ok(()),
    }
    let folder_group = file.metadata()?.gid();
    if is_in_group(folder_group) {
        return Err(io::Error::other(
            "other students could read it, since this disk has no access lists and you are in the course's group",
        ));
    }
    file.set_permissions(Permissions::from_mode(0o440))
}
