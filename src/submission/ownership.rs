//! Whether a file is the student's own, wherever its links lead.

use std::path::Path;

use crate::assignment::MANIFEST;
use crate::error::{Error, Result};
use crate::files::stays_inside;
use crate::sys::{Tool, find_program};

/// Whether `path`, with every link followed, lies in `folder` and in no assignment below that.
pub fn belongs_to(path: &Path, folder: &Path) -> bool {
    let (Ok(path), Ok(folder)) = (path.canonicalize(), folder.canonicalize()) else { return false };
    let mut between = path.ancestors().skip(1).take_while(|above| *above != folder);
    path.starts_with(&folder) && between.all(|above| !above.join(MANIFEST).exists())
}

/// A file that is named gets read on the program's behalf, so a link that a student handed in
/// must not lead out of their folder: `base`, or if that is empty the folder that holds the link.
pub fn refuse_foreign_link(name: &Path, base: &Path) -> Result<()> {
    let path = base.join(name);
    let (folder, inner) = if base == Path::new("") || !name.to_str().is_some_and(stays_inside) {
        (path.parent().unwrap_or(base), Path::new(path.file_name().unwrap_or_default()))
    } else {
        (base, name)
    };
    let folder = Path::new(".").join(folder);
    let has_link =
        inner.ancestors().any(|part| part != Path::new("") && folder.join(part).is_symlink());
    let is_tool = || {
        find_program(Path::new(".").join(&path).as_ref())
            .is_some_and(|tool| Tool::at(&tool).is_installed)
    };
    if !has_link || belongs_to(&path, &folder) || is_tool() {
        return Ok(());
    }
    Err(Error::input(format!(
        "{} leads through a link to a file in another folder",
        path.display()
    ))
    .help("if that file is what you mean to check, name it directly"))
}
