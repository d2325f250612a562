//! Folders that are made once for a pool, and that all of its builds may read.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use super::Scratch;
use crate::fingerprint::Fingerprint;

/// Making one takes several builds' time, and pays only if it is used again. So past the first few,
/// one is made only once it has been asked for often.
const MADE_AT_ONCE: usize = 6;
const OFTEN: usize = 3;
const MOST: usize = 16;

#[derive(Default)]
pub struct SharedFolders(Mutex<BTreeMap<Fingerprint, Place>>);

#[derive(Default)]
struct Place {
    times_asked: usize,
    /// `None` until it is worth making. It then holds `None` if it cannot be made.
    folder: Option<Arc<OnceLock<Option<Scratch>>>>,
}

impl SharedFolders {
    /// Any other job that wants the same waits for `make`.
    pub fn get_or_make(
        &self,
        key: Fingerprint,
        make: impl FnOnce() -> Option<Scratch>,
    ) -> Option<PathBuf> {
        let folder = self.reserve(key)?;
        Some(folder.get_or_init(make).as_ref()?.path().to_owned())
    }

    fn reserve(&self, key: Fingerprint) -> Option<Arc<OnceLock<Option<Scratch>>>> {
        let mut places = self.0.lock().ok()?;
        let made = places.values().filter(|place| place.folder.is_some()).count();
        let place = places.entry(key).or_default();
        place.times_asked += 1;
        if made < MADE_AT_ONCE || place.times_asked >= OFTEN && made < MOST {
            place.folder.get_or_insert_default();
        }
        place.folder.clone()
    }
}
