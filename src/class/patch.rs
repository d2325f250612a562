//! A TA's mended files, laid over a copy of a student's.

use std::collections::BTreeMap;

use super::decisions::PATCH_PENALTY;
use super::marks_folder::{MarksFolder, OWN, PATCHES};
use super::{Student, TaSheets};
use crate::error::{Error, Result};
use crate::files::{Files, checksum, entries, file_name};
use crate::text::quote;

/// Each patch must be a student's and have a penalty, and each penalty a patch. Anything else is a
/// TA's slip that would change a mark.
pub fn check_all(marks: &MarksFolder, sheets: &TaSheets, students: &[&Student]) -> Result<()> {
    let folder = marks.path(PATCHES);
    let ids = students.iter().map(|student| &student.id);
    for path in entries(&folder).map(|entry| entry.path()) {
        let name = file_name(&path);
        if !name.starts_with('.') && (!path.is_dir() || ids.clone().all(|id| *id != name)) {
            return Err(Error::input(format!("{} is no student's folder", path.display()))
                .help("name it by the id in marks.csv"));
        }
    }
    for id in ids {
        // One that cannot be read is reported with its student, and stops nobody else.
        let Ok(files) = marks.patch(id) else { continue };
        let patch = folder.join(id).display().to_string();
        let student = quote(id);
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

/// The files that a student is marked on.
pub fn marked_files(marks: &MarksFolder, id: &str) -> Files {
    lay_over(marks.sources(id), marks.patch(id).unwrap_or_default())
}

/// A patch's file replaces the one with its path, or else the only one with its name.
pub fn lay_over(original: Files, patch: Files) -> Files {
    let mut files: BTreeMap<_, _> = original.into_iter().collect();
    for (path, bytes) in patch {
        let name = bare_name(&path);
        let namesakes: Vec<_> = files.keys().filter(|other| bare_name(other) == name).collect();
        let place = if let [only] = namesakes[..] { only.clone() } else { path };
        files.insert(place, bytes);
    }
    files.into_iter().collect()
}

fn bare_name(path: &str) -> String {
    file_name(path.as_ref()).to_lowercase()
}

/// Whether the submission has changed since this patch was first seen. The patch would then hide
/// the student's newer work.
pub fn is_outdated(marks: &MarksFolder, id: &str, original: &Files, patch: &Files) -> Result<bool> {
    let name = format!("{OWN}/{PATCHES}/{id}");
    let of_patch = checksum(patch);
    let now = format!("{of_patch} {}", checksum(original));
    match std::fs::read_to_string(marks.path(&name)) {
        Ok(then) if then.starts_with(&of_patch) => Ok(then != now),
        _ => marks.write_own(&name, now.as_bytes()).map(|()| false),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn files(files: &[(&str, &str)]) -> Files {
        files.iter().map(|&(name, text)| (name.to_owned(), text.into())).collect()
    }

    #[test]
    fn a_mended_file_replaces_its_only_namesake_and_never_one_of_two() {
        let original = files(&[("lab/Main.c", "old"), ("one/u.c", "1"), ("two/u.c", "2")]);
        assert_eq!(
            lay_over(original, files(&[("main.c", "new"), ("u.c", "3")])),
            files(&[("lab/Main.c", "new"), ("one/u.c", "1"), ("two/u.c", "2"), ("u.c", "3")])
        );
    }
}
