//! Replacing a whole folder at once.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Cannot, Result};
use crate::files::{Files, file_name, write_all_new};

/// The new one is written beside the old, so that a reader never finds a part of either.
pub fn replace_folder(folder: &Path, files: &Files) -> Result<()> {
    let new = hidden_beside(folder, "new");
    let old = hidden_beside(folder, "old");
    // A run that was cut short may have left either.
    let _ = fs::remove_dir_all(&new);
    let _ = fs::remove_dir_all(&old);
    fs::create_dir_all(&new).cannot(format_args!("make {}", new.display()))?;
    write_all_new(&new, files)?;
    let _ = fs::rename(folder, &old);
    fs::rename(&new, folder).cannot(format_args!("replace {}", folder.display()))?;
    let _ = fs::remove_dir_all(old);
    Ok(())
}

fn hidden_beside(folder: &Path, suffix: &str) -> PathBuf {
    folder.with_file_name(format!(".{}.{suffix}", file_name(folder)))
}
