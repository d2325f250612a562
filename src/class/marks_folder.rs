//! The folder that a class's results go in. docs/grading.md describes what it holds.

use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use zip::ZipArchive;

use super::written::{Written, sum_at, sum_of_bytes};
use crate::error::{Cannot, Result};
use crate::files::{self, Files, read_limited};

pub const PATCHES: &str = "patches";
pub const SHEETS: &str = "ta";
pub const FEEDBACK_ZIP: &str = "feedback.zip";
/// The comment in our feedback.zip. A TA may well have made one of their own under that name.
pub const ZIP_COMMENT: &str = "Packed by exerciser";
/// The folder within it that only this program reads.
pub const OWN: &str = ".exerciser";

/// Where a file goes that someone has edited, before it is replaced or removed.
const KEPT: &str = "kept";

#[derive(Clone)]
pub struct MarksFolder {
    root: PathBuf,
    written: Arc<Mutex<Written>>,
    /// What this process has moved to [`KEPT`], by its new name.
    kept: Arc<Mutex<Vec<String>>>,
}

impl MarksFolder {
    pub fn new(path: &Path) -> Self {
        let written = Mutex::new(Written::new(path.join(OWN))).into();
        Self { root: path.to_owned(), written, kept: Arc::default() }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    /// For a report. One that would not change is left alone.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        locked(&self.written).add(&sum_of_bytes(bytes))?;
        if self.holds(name, bytes) {
            return Ok(());
        }
        self.keep_if_edited(name)?;
        files::replace(&self.path(name), bytes)
    }

    /// The same, for one that is too large to hold in memory.
    pub fn write_with(
        &self,
        name: &str,
        fill: impl FnOnce(&mut io::BufWriter<&File>) -> io::Result<()>,
    ) -> Result<()> {
        self.keep_if_edited(name)?;
        files::replace_with(&self.path(name), fill)?;
        sum_at(&self.path(name)).map_or(Ok(()), |sum| locked(&self.written).add(&sum))
    }

    /// For a file that only this program reads.
    pub(super) fn write_own(&self, name: &str, bytes: &[u8]) -> Result<()> {
        if self.holds(name, bytes) { Ok(()) } else { files::replace(&self.path(name), bytes) }
    }

    fn holds(&self, name: &str, bytes: &[u8]) -> bool {
        read_limited(&self.path(name), bytes.len()).is_ok_and(|old| old == bytes)
    }

    /// A report or a folder of sources, if it is there.
    pub(super) fn remove(&self, name: &str) -> Result<()> {
        self.keep_if_edited(name)?;
        let path = self.path(name);
        match if path.is_dir() { fs::remove_dir_all(&path) } else { fs::remove_file(&path) } {
            Err(why) if why.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed.cannot(format_args!("remove {}", path.display())),
        }
    }

    /// Whether it holds something that we never wrote.
    pub(super) fn is_edited(&self, name: &str) -> bool {
        sum_at(&self.path(name)).is_some_and(|sum| !locked(&self.written).has(&sum))
    }

    fn keep_if_edited(&self, name: &str) -> Result<()> {
        if self.is_edited(name) {
            let kept = self.move_to_kept(name)?;
            locked(&self.kept).push(kept);
        }
        Ok(())
    }

    /// Gives its new name.
    pub(super) fn move_to_kept(&self, name: &str) -> Result<String> {
        let mut kept = format!("{KEPT}/{name}");
        for copy in 2.. {
            if !self.path(&kept).exists() {
                break;
            }
            kept = format!("{KEPT}/{copy}/{name}");
        }
        let place = self.path(&kept);
        let folders = place.parent().map_or(Ok(()), fs::create_dir_all);
        let moved = folders.and_then(|()| fs::rename(self.path(name), &place));
        moved.cannot(format_args!("keep the edited {name} as {}", place.display()))?;
        Ok(kept)
    }

    /// `None` if nothing has had to be kept aside.
    pub fn warning_of_kept(&self) -> Option<String> {
        const MOST_NAMED: usize = 5;
        let mut kept = locked(&self.kept).clone();
        kept.sort();
        let more = if kept.len() > MOST_NAMED { " and more" } else { "" };
        kept.truncate(MOST_NAMED);
        (!kept.is_empty()).then(|| {
            format!(
                "Some files may have been edited by hand, and were moved before they were written anew: {}{more}. \
                 Marks and comments last only in {SHEETS}/, or at the desk.",
                kept.join(", ")
            )
        })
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
        self.remove(FEEDBACK_ZIP)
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
        locked(&self.written).add(&files::checksum(files))?;
        if files::read_all(&folder).ok().as_ref() != Some(files) {
            self.remove(&format!("sources/{id}"))?;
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

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
