//! The folder with our program that a resident runs.

use std::path::PathBuf;

use super::prepared::Preparation;
use crate::fingerprint::Fingerprint;
use crate::language::{Host, Hosting};
use crate::sys::{Launcher, Tool, find_program};

/// `None` if this machine can have no resident.
pub fn host_folder(hosting: &dyn Hosting, launcher: &Launcher) -> Option<PathBuf> {
    launcher.has_residents().then_some(())?;
    let Host { source: (name, text), build } = hosting.host();
    let Some((compiler, products)) = build else {
        return launcher.shared_folders().get_or_make(Fingerprint::of(&text), || {
            launcher.new_folder().ok().filter(|folder| folder.put(name, text.as_bytes()).is_ok())
        });
    };
    let tool = &Tool::at(&find_program(compiler.as_ref())?);
    let source = (name, text.as_bytes());
    Preparation { tool, arguments: vec![name.to_owned()], source, products }.folder(launcher)
}
