//! A TA's mended files, laid over a copy of a student's.

use std::collections::BTreeMap;

use super::fingerprint::hash_files;
use super::store::PATCHES;
use super::{Files, Store};
use crate::compile::file_name;
use crate::error::Result;

/// A patch's file replaces the one with its path, or else the only one with its name.
pub fn lay_over(original: Files, patch: Files) -> Files {
    let mut files: BTreeMap<_, _> = original.into_iter().collect();
    for (path, bytes) in patch {
        let name = |path: &str| file_name(path.as_ref()).to_lowercase();
        let namesakes: Vec<_> = files.keys().filter(|other| name(other) == name(&path)).collect();
        let place = if let [only] = namesakes[..] { only.clone() } else { path };
        files.insert(place, bytes);
    }
    files.into_iter().collect()
}

/// Whether the submission has changed since this patch was first seen. The patch would then hide
/// the student's newer work.
pub fn is_outdated(store: &Store, id: &str, original: &Files, patch: &Files) -> Result<bool> {
    let (name, of_patch) = (format!(".exerciser/{PATCHES}/{id}"), hash_files("", patch));
    let now = format!("{of_patch} {}", hash_files("", original));
    match std::fs::read_to_string(store.path(&name)) {
        Ok(then) if then.starts_with(&of_patch) => Ok(then != now),
        _ => store.write(&name, now.as_bytes()).map(|()| false),
    }
}
