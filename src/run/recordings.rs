//! What one submission's builds and runs came to, kept so that it can be judged again with nothing run.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::fingerprint::Fingerprint;

/// Bytes for one submission. What does not fit is run again when it is next needed.
const ROOM: usize = 20_000_000;

/// Each outcome, by the fingerprint of all that led to it.
pub type Saved = BTreeMap<Fingerprint, Vec<u8>>;

pub struct Recordings {
    earlier: Saved,
    now: Mutex<ThisMarking>,
}

#[derive(Default)]
struct ThisMarking {
    /// What it has used, old or new. The rest is out of date.
    kept: Saved,
    size: usize,
    cases_run: BTreeSet<String>,
}

impl Recordings {
    pub fn new(earlier: Saved) -> Self {
        Self { earlier, now: Mutex::default() }
    }

    pub(super) fn find<T: DeserializeOwned>(&self, key: Fingerprint) -> Option<T> {
        postcard::from_bytes(self.earlier.get(&key)?).ok()
    }

    pub(super) fn keep(&self, key: Fingerprint, outcome: &impl Serialize) {
        let Ok(bytes) = postcard::to_stdvec(outcome) else { return };
        let mut now = self.now();
        if now.size + bytes.len() <= ROOM {
            now.size += bytes.len();
            now.kept.insert(key, bytes);
        }
    }

    pub(super) fn note_run_of(&self, case: &str) {
        self.now().cases_run.insert(case.to_owned());
    }

    /// How many cases needed a run that had not been recorded.
    pub fn cases_run(&self) -> usize {
        self.now().cases_run.len()
    }

    /// What to save for the next marking, if it differs from what is saved.
    pub fn into_changed(self) -> Option<Saved> {
        let kept = std::mem::take(&mut self.now().kept);
        (kept != self.earlier).then_some(kept)
    }

    fn now(&self) -> MutexGuard<'_, ThisMarking> {
        self.now.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
