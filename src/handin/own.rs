//! A folder for each student, which no other student can enter. So none learns when another handed in, who
//! has an extension, or what marks were returned.
//!
//! That takes an access list. A student who has no such folder, because the disk has no lists or because
//! their account is new, hands in to the common drop box.

use std::fs::{self, DirBuilder, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use super::dropbox::DropBox;
use crate::error::{Cannot, Result};
use crate::files::entries;
use crate::sys::account::{current_user, share_with, user_called};
use crate::sys::set_mode;

pub struct OwnFolders(PathBuf);

impl OwnFolders {
    pub fn within(assignment: &Path) -> Self {
        Self(assignment.join("students"))
    }

    pub fn of(&self, student: &str) -> PathBuf {
        self.0.join(student)
    }

    /// Everyone who has one, enrolled or not. Only staff can tell.
    pub fn students(&self) -> impl Iterator<Item = String> {
        entries(&self.0).map(|entry| entry.file_name().to_string_lossy().into_owned())
    }

    /// Makes one for each of these who has an account, and gives back any access that a restore has lost.
    /// It gives `false` on a disk with no access lists.
    pub fn make<'a>(&self, students: impl Iterator<Item = &'a String>) -> Result<bool> {
        if !self.make_top().cannot("make the students' folders")? {
            return Ok(false);
        }
        for student in students {
            let Some(user) = user_called(student) else { continue };
            make_for(user, &self.of(student)).cannot(format_args!("make {student}'s folder"))?;
            DropBox::within(&self.of(student)).make()?;
        }
        Ok(true)
    }

    /// Says whether its disk has access lists.
    fn make_top(&self) -> io::Result<bool> {
        fs::create_dir_all(&self.0)?;
        set_mode(&self.0, 0o711)?;
        match share_with(&tempfile::tempfile_in(&self.0)?, current_user()) {
            Err(why) if why.kind() == ErrorKind::Unsupported => Ok(false),
            shared => shared.map(|()| true),
        }
    }
}

fn make_for(reader: u32, folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    share_with(&File::open(folder)?, reader)
}
