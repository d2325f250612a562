//! A TA's mended files, laid over a copy of a student's.

use std::collections::BTreeMap;

use super::fingerprint::hash_files;
use super::store::PATCHES;
use super::ta_sheets::PATCH_PENALTY;
use super::{Store, StudentWork, TaSheets};
use crate::error::{Error, Result};
use crate::files::{Files, entries, file_name};
use crate::text::quote;

/// Each patch must be a student's and have a penalty, and each penalty a patch. Anything else is a
/// TA's slip that would change a mark.
pub fn check_all(store: &Store, sheets: &TaSheets, students_work: &[StudentWork]) -> Result<()> {
    let (folder, ids) =
        (store.path(PATCHES), students_work.iter().map(|attempt| &attempt.student.id));
    for path in entries(&folder).map(|entry| entry.path()) {
        let name = file_name(&path);
        if !name.starts_with('.') && (!path.is_dir() || ids.clone().all(|id| *id != name)) {
            return Err(Error::input(format!("{} is no student's folder", path.display()))
                .help("name it by the id in marks.csv"));
        }
    }
    for id in ids {
        // One that cannot be read is reported with its student, and stops nobody else.
        let Ok(files) = store.patch(id) else { continue };
        let (patch, student) = (folder.join(id).display().to_string(), quote(id));
        let (message, help) = match (&files[..], sheets.of(id).number(PATCH_PENALTY)) {
            ([_, ..], None) => (
                format!("the patch {patch} has no penalty"),
                format!(
                    "put one, which may be 0, under `{PATCH_PENALTY}` for {student} in a TA's sheet"
                ),
            ),
            ([], Some(_)) => (
                format!("{student} has a {PATCH_PENALTY} and no patch"),
                format!("put the mended files in {patch}"),
            ),
            _ => continue,
        };
        return Err(Error::input(message).help(help));
    }
    Ok(())
}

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
