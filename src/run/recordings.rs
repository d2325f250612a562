//! What one submission's builds and runs came to, kept so that it can be judged again with nothing run.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::fingerprint::Fingerprint;

/// Bytes for one submission. What does not fit is run again when it is next needed.
const ROOM: usize = 20_000_000;

/// The fingerprints of a plan, and of what was asked of its program.
pub type Key = (Fingerprint, Fingerprint);
pub type Saved = BTreeMap<Key, Vec<u8>>;

pub struct Recordings {
    earlier: Saved,
    now: Mutex<ThisMarking>,
}

#[derive(Default)]
struct ThisMarking {
    /// What it has used, old or new.
    kept: Saved,
    size: usize,
    cases_run: BTreeSet<String>,
}

impl ThisMarking {
    fn keep_if_room(&mut self, key: Key, bytes: Vec<u8>) {
        if self.size + bytes.len() <= ROOM {
            self.size += bytes.len();
            self.kept.insert(key, bytes);
        }
    }
}

impl Recordings {
    pub fn new(earlier: Saved) -> Self {
        Self { earlier, now: Mutex::default() }
    }

    pub(super) fn find<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
        postcard::from_bytes(self.earlier.get(&key)?).ok()
    }

    pub(super) fn keep(&self, key: Key, outcome: &impl Serialize) {
        if let Ok(bytes) = postcard::to_stdvec(outcome) {
            self.now().keep_if_room(key, bytes);
        }
    }

    pub(super) fn note_run_of(&self, case: &str) {
        self.now().cases_run.insert(case.to_owned());
    }

    pub(super) fn has_run(&self, case: &str) -> bool {
        self.now().cases_run.contains(case)
    }

    /// How many cases needed a run that had not been recorded.
    pub fn cases_run(&self) -> usize {
        self.now().cases_run.len()
    }

    /// What to save for the next marking, if it differs from what is saved. A run that was not needed
    /// this time stays as long as its program does, since a TA may undo the change that spared it.
    pub fn into_changed(self) -> Option<Saved> {
        let mut now = std::mem::take(&mut *self.now());
        let plans: BTreeSet<_> = now.kept.keys().map(|(plan, _)| *plan).collect();
        for (key @ (plan, _), bytes) in &self.earlier {
            if plans.contains(plan) && !now.kept.contains_key(key) {
                now.keep_if_room(*key, bytes.clone());
            }
        }
        (now.kept != self.earlier).then_some(now.kept)
    }

    fn now(&self) -> MutexGuard<'_, ThisMarking> {
        self.now.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
