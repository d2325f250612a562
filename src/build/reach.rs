//! What the sandbox must let a command read.

use std::collections::BTreeSet;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::ownership::belongs_to;
use super::sources::LARGEST;
use crate::files::read_limited;
use crate::sys::{ReadAccess, Tool, find_program, is_open_to_nobody};
use crate::text::pattern;

const MOST_FILES: usize = 1000;

/// The files and the tools that a command names, even inside `sh -c '...'`, and its own folder.
pub fn of_command(words: &[OsString], shebang: &[&str], own_folder: Option<&Path>) -> ReadAccess {
    let mut access = imports(Path::new(&words[0]));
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
            access.extend(imports(path));
        }
    }
    // The student chose these words, so they count only for what is installed on the user's `PATH`.
    let interpreters = shebang.iter().filter_map(|word| tool(Path::new(word).file_name()?));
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

/// The files beside and below `script`, with its extension, that it imports directly or through each other.
pub fn imports(script: &Path) -> ReadAccess {
    let import_lines = pattern!(bytes: r"(?m-u)\b(?:import|from|require|source)\b(.*)$");
    let (Some(folder), Some(extension)) = (script.parent(), script.extension()) else {
        return ReadAccess::default();
    };
    let mut found: Vec<PathBuf> = vec![script.to_owned()];
    let mut next = 0;
    while let Some(file) = found.get(next).filter(|_| next < MOST_FILES).cloned() {
        let text = read_limited(&file, LARGEST).unwrap_or_default();
        for import in import_lines.captures_iter(&text) {
            let line = String::from_utf8_lossy(&import[1]);
            for name in line.split(|c: char| !c.is_alphanumeric() && !"_-./".contains(c)) {
                // `a.b` in Python, and `./a/b` or `./a/b.js` in JavaScript.
                let name = name
                    .trim_end_matches(".js")
                    .trim_end_matches(".sh")
                    .trim_start_matches(['.', '/'])
                    .replace('.', "/");
                let packages =
                    Path::new(&name).ancestors().map(|part| folder.join(part).join("__init__"));
                for module in packages.chain([folder.join(&name), file.with_file_name(&name)]) {
                    let module = module.with_extension(extension);
                    if !name.is_empty()
                        && !found.contains(&module)
                        && !module.is_symlink()
                        && belongs_to(&module, folder)
                    {
                        found.push(module);
                    }
                }
            }
        }
        next += 1;
    }
    let readable = found.split_off(1);
    // Python finds a module by listing its folder.
    let listable = readable.first().map(|_| folder.to_owned()).into_iter().collect();
    ReadAccess { readable, listable, ..ReadAccess::default() }
}
