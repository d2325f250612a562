//! The folder that a class's results go in. docs/grading.md describes what it holds.

use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use crate::error::{Cannot, Result};
use crate::files::{self, Files, read_limited};

pub const PATCHES: &str = "patches";
pub const SHEETS: &str = "ta";
pub const FEEDBACK_ZIP: &str = "feedback.zip";
/// The comment in our feedback.zip. A TA may well have made one of their own under that name.
pub const ZIP_COMMENT: &str = "Packed by exerciser";
/// The folder within it that only this program reads.
pub const OWN: &str = ".exerciser";

#[derive(Clone)]
pub struct MarksFolder(PathBuf);

impl MarksFolder {
    pub fn new(path: &Path) -> Self {
        Self(path.to_owned())
    }

    pub fn root(&self) -> &Path {
        &self.0
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// A file that would not change is left alone.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.path(name);
        if read_limited(&path, bytes.len()).is_ok_and(|old| old == bytes) {
            Ok(())
        } else {
            files::replace(&path, bytes)
        }
    }

    /// Whether there is a feedback.zip that we did not pack. It is never removed or replaced.
    pub fn has_handmade_feedback_zip(&self) -> bool {
        match File::open(self.path(FEEDBACK_ZIP)) {
            Ok(file) => !ZipArchive::new(BufReader::new(file))
                .is_ok_and(|zip| zip.comment() == ZIP_COMMENT.as_bytes()),
            Err(why) => why.kind() != io::ErrorKind::NotFound,
        }
    }

    /// Ours must go before anything that it follows from is changed, so that an old one is never uploaded.
    pub fn remove_feedback_zip(&self) -> Result<()> {
        if self.has_handmade_feedback_zip() {
            return Ok(());
        }
        let path = self.path(FEEDBACK_ZIP);
        match fs::remove_file(&path) {
            Err(why) if why.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed.cannot(format_args!("remove {}", path.display())),
        }
    }

    /// Where recordings and results are kept between runs.
    pub fn cache_folder(&self) -> PathBuf {
        self.path(&format!("{OWN}/results"))
    }

    pub(super) fn sources_folder(&self, id: &str) -> PathBuf {
        self.path(&format!("sources/{id}"))
    }

    /// Makes the student's folder under `sources` hold exactly these.
    pub(super) fn keep_sources(&self, id: &str, files: &Files) -> Result<()> {
        let folder = self.sources_folder(id);
        if files::read_all(&folder).ok().as_ref() != Some(files) {
            let _ = fs::remove_dir_all(&folder);
            files.iter().try_for_each(|(name, bytes)| files::write(&folder.join(name), bytes))?;
        }
        Ok(())
    }

    /// What [`Self::keep_sources`] was last given.
    pub fn sources(&self, id: &str) -> Files {
        files::read_all(&self.sources_folder(id)).unwrap_or_default()
    }

    /// A TA's mended files. What a file manager leaves in an empty folder is no patch.
    pub fn patch(&self, id: &str) -> Result<Files> {
        let files = files::read_all(&self.path(PATCHES).join(id))?;
        Ok(if files.iter().all(|(name, _)| name.starts_with('.')) { Files::new() } else { files })
    }

    /// Waits until no desk is reading or changing the sheets, and keeps them out while the file is open.
    pub fn lock_sheets(&self) -> Result<File> {
        let lock = self.open_lock("sheets.lock");
        lock.and_then(|lock| lock.lock().map(|()| lock)).cannot("lock the sheets")
    }

    /// Another TA may have made the file, and reading it is enough to lock it.
    pub(super) fn open_lock(&self, name: &str) -> io::Result<File> {
        let path = self.path(OWN).join(name);
        File::create(&path).or_else(|why| File::open(&path).map_err(|_| why))
    }
}
