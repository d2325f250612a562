//! A command as the user typed it, made to work from any folder.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf, absolute};

use super::ownership::refuse_foreign_link;
use crate::error::{Cannot, Error, Result};
use crate::sys::find_program;

/// Each case runs in a fresh folder, so the paths in a command are made absolute, from `base`.
/// That is the submission's folder, or empty if none was named.
pub fn resolve(command: &[OsString], base: &Path) -> Result<Vec<OsString>> {
    let name = &command[0];
    let program = if has_slash(name) { base.join(name).into() } else { name.clone() };
    let program = find_program(&program).ok_or_else(|| {
        let help: String = match base.join(name).is_file() {
            true if has_slash(name) => {
                "make it executable, or put its interpreter before it".into()
            }
            true => format!("for the file of that name, write ./{}", name.display()),
            false => "check the spelling, and that it is installed".into(),
        };
        Error::input(format!("cannot find the program {}", name.display())).help(help)
    })?;
    if has_slash(name) {
        refuse_foreign_link(name.as_ref(), base)?;
    }
    let mut words = vec![program.into_os_string()];
    for (before, word) in command.iter().zip(&command[1..]) {
        words.push(if before == "-cp" || before == "-classpath" {
            let parts = env::split_paths(word).map(|part| made_absolute(&part, base, true));
            env::join_paths(parts.collect::<Result<Vec<_>>>()?).unwrap_or_else(|_| word.clone())
        } else {
            // A bare word may be a folder's name by chance, as in `tictactoe project6`.
            made_absolute(word.as_ref(), base, has_slash(word) || word == ".")?.into()
        });
    }
    Ok(words)
}

fn has_slash(word: &OsStr) -> bool {
    word.as_encoded_bytes().contains(&b'/')
}

/// A word that names nothing in `base` is left as it is.
fn made_absolute(word: &Path, base: &Path, may_be_folder: bool) -> Result<PathBuf> {
    let path = base.join(word);
    if !(path.is_file() || may_be_folder && path.is_dir()) {
        return Ok(word.to_owned());
    }
    refuse_foreign_link(word, base)?;
    absolute(path).cannot("find the current folder")
}
