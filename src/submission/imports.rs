//! The files that a script brings in.

use std::path::{Path, PathBuf};

use super::ownership::belongs_to;
use super::sources::parse_file;
use crate::language::{Language, ParseCache};

const MOST_FILES: usize = 1000;

/// The files beside and below `script`, in its language, that it imports directly or through each
/// other.
pub fn imported_by(script: &Path, cache: &ParseCache) -> Vec<PathBuf> {
    let language = parse_file(script, None, cache).map(|parsed| parsed.language);
    let (Some(language), Some(folder)) = (language.filter(|it| it.is_script()), script.parent())
    else {
        return Vec::new();
    };
    let mut found = vec![script.to_owned()];
    for next in 0..MOST_FILES {
        let Some(file) = found.get(next).cloned() else { break };
        let imports = parse_file(&file, Some(language), cache).map(|parsed| parsed.imports());
        for import in imports.unwrap_or_default() {
            for module in [folder.join(&import), file.with_file_name(&import)] {
                if !found.contains(&module) && is_own_module(&module, folder, language) {
                    found.push(module);
                }
            }
        }
    }
    found.split_off(1)
}

/// What is imported may then be read in the sandbox, and it is the student who names it.
fn is_own_module(path: &Path, folder: &Path, language: &dyn Language) -> bool {
    path.extension().is_some_and(|own| language.extensions().iter().any(|known| own == *known))
        && path.is_file()
        && !path.is_symlink()
        && belongs_to(path, folder)
}
