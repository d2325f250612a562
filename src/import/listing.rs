//! The files in a folder of pairs, and which of them belong together.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::{Error, Result};

pub const LARGEST_FILE: usize = 64_000_000;
pub const LARGEST_SUITE: usize = 1_000_000_000;
const MOST_ENTRIES: usize = 100_000;
const DEEPEST: usize = 32;

/// Folders with these names only sort the files of a pair by their kind.
const SORTING_FOLDERS: [&str; 9] =
    ["in", "input", "inputs", "out", "output", "outputs", "expected", "ans", "answers"];

/// Every file and link below `folder`, leaving out hidden ones.
pub fn list(folder: &Path) -> Result<BTreeSet<PathBuf>> {
    let mut files = BTreeSet::new();
    let walk = WalkDir::new(folder).min_depth(1).into_iter();
    let shown = walk.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    for (index, entry) in shown.enumerate() {
        let entry = entry.map_err(|why| Error::unreadable(folder, why))?;
        if index >= MOST_ENTRIES || entry.depth() > DEEPEST {
            return Err(too_large(folder, format!("{MOST_ENTRIES} files or {DEEPEST} levels")));
        }
        if !entry.file_type().is_dir() && !is_given_to_a_case(entry.path(), folder) {
            files.insert(entry.into_path());
        }
    }
    Ok(files)
}

/// A case's own files may have any names, and are no cases.
fn is_given_to_a_case(file: &Path, folder: &Path) -> bool {
    let mut above = file.ancestors().skip(1).take_while(|&above| above != folder);
    above.any(|above| has_extension(above, &["files"]))
}

pub fn too_large(folder: &Path, limit: String) -> Error {
    Error::input(format!("{} holds over {limit}", folder.display()))
        .help("import its folders one by one")
}

pub fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// What the two files of a pair have in common, even from sibling folders.
pub fn pairing_key(file: &Path, root: &Path) -> PathBuf {
    let folders = file.parent().and_then(|it| it.strip_prefix(root).ok()).into_iter().flatten();
    let kept =
        folders.filter(|it| !SORTING_FOLDERS.iter().any(|name| it.eq_ignore_ascii_case(name)));
    kept.chain(file.file_stem()).collect()
}
