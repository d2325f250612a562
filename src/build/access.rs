//! What the sandbox must let a command read.

use std::collections::BTreeSet;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::language::ParseCache;
use crate::submission::{belongs_to, imported_by};
use crate::sys::{ReadAccess, Tool, find_program, is_open_to_nobody};

const MOST_FILES: usize = 1000;

/// The files and the tools that a command names, even inside `sh -c '...'`, and its own folder.
pub fn of_command(words: &[OsString], shebang: &str, own_folder: Option<&Path>) -> ReadAccess {
    let cache = ParseCache::default();
    let mut access = imports(Path::new(&words[0]), &cache);
    access.readable.extend(own_folder.map(Path::to_owned));
    access.readable.extend(own_folder.and_then(shut_file));

    let arguments = words[1..].iter().map(OsString::as_os_str);
    let parts = arguments
        .clone()
        .filter_map(OsStr::to_str)
        .flat_map(|word| word.split([' ', ':', ';', '=']));
    let named: BTreeSet<&Path> = arguments.map(Path::new).chain(parts.map(Path::new)).collect();
    for path in named {
        let is_whole_word = words.iter().flat_map(env::split_paths).any(|word| word == path);
        if path.is_absolute() || path.parent() == Some(Path::new("")) {
            access.extend(tool(path.as_ref()).map(|tool| tool.access).unwrap_or_default());
        }
        if path.is_absolute() && (path.is_file() || is_whole_word && path.is_dir()) {
            access.readable.push(path.to_owned());
            access.extend(imports(path, &cache));
        }
    }
    // The student chose these words, so they count only for what is installed on the user's `PATH`.
    let interpreters =
        shebang.split_whitespace().filter_map(|word| tool(Path::new(word).file_name()?));
    interpreters.filter(|tool| tool.is_installed).for_each(|tool| access.extend(tool.access));
    access
}

fn tool(name: &OsStr) -> Option<Tool> {
    find_program(name).map(|path| Tool::at(&path))
}

/// A file in `folder` that `nobody` cannot read. Naming it makes root keep its own user.
fn shut_file(folder: &Path) -> Option<PathBuf> {
    let entries = WalkDir::new(folder).into_iter().flatten().take(MOST_FILES);
    let mut files =
        entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path);
    files.find(|file| belongs_to(file, folder) && !is_open_to_nobody(file))
}

fn imports(script: &Path, cache: &ParseCache) -> ReadAccess {
    let readable = imported_by(script, cache);
    // Python finds a module by listing its folder.
    let folder = script.parent().filter(|_| !readable.is_empty());
    ReadAccess {
        readable,
        listable: folder.map(Path::to_owned).into_iter().collect(),
        ..ReadAccess::default()
    }
}
