//! The student's own modules, which a script that was named by itself may import.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::sources::LARGEST;
use super::submission::belongs_to;
use crate::files::read_limited;
use crate::sys::Reach;

const MOST_FILES: usize = 100;

/// The files beside and below `script`, with its extension, that it imports directly or through each other.
pub fn beside(script: &Path) -> Reach {
    static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m-u)\b(?:import|from|require)\b(.*)$").expect("it is valid")
    });
    let (Some(folder), Some(extension)) = (script.parent(), script.extension()) else {
        return Reach::default();
    };
    let mut found: Vec<PathBuf> = vec![script.to_owned()];
    let mut next = 0;
    while let Some(file) = found.get(next).filter(|_| next < MOST_FILES).cloned() {
        let text = read_limited(&file, LARGEST).unwrap_or_default();
        for import in IMPORT.captures_iter(&text) {
            let line = String::from_utf8_lossy(&import[1]);
            for name in line.split(|c: char| !c.is_alphanumeric() && !"_-./".contains(c)) {
                // `a.b` in Python, and `./a/b` or `./a/b.js` in JavaScript.
                let name =
                    name.trim_end_matches(".js").trim_start_matches(['.', '/']).replace('.', "/");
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
    Reach { readable, listable, programs: Vec::new() }
}
