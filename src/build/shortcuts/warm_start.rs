//! A shortcut for a compiler that is slow to start, as `javac` is.

use std::path::PathBuf;

use super::prepared::Preparation;
use crate::language::{Language, WarmStart};
use crate::sys::{Launcher, Tool, find_program};
use crate::text::for_shell;

const ARCHIVE: &str = "archive";

/// `build` with the options that start its compiler from an archive, and that archive's folder.
pub fn with_warm_start(
    build: &str,
    language: &dyn Language,
    launcher: &Launcher,
) -> Option<(String, PathBuf)> {
    let warm = language.warm_start()?;
    // A command with options of its own for the runtime is left as it is.
    let rest = build.strip_prefix(warm.compiler)?.strip_prefix(' ');
    let rest = rest.filter(|rest| !rest.contains(warm.own_options))?;
    let (options, folder) = warm_options(&warm, launcher)?;
    Some((format!("{} {} {rest}", warm.compiler, for_shell(&options)), folder))
}

/// Those that start the compiler from its archive, and that archive's folder.
pub(super) fn warm_options(
    warm: &WarmStart,
    launcher: &Launcher,
) -> Option<(Vec<String>, PathBuf)> {
    let options = warm.options.iter().map(|&option| option.to_owned());
    let saving = [format!("{}{ARCHIVE}", warm.save_to), warm.sample.0.to_owned()];
    let preparation = Preparation {
        tool: &Tool::at(&find_program(warm.compiler.as_ref())?),
        arguments: options.clone().chain(saving).collect(),
        source: (warm.sample.0, warm.sample.1.as_bytes()),
        products: &[ARCHIVE],
    };
    let folder = preparation.folder(launcher)?;
    let loading = format!("{}{}", warm.load_from, folder.join(ARCHIVE).to_str()?);
    Some((options.chain([loading]).collect(), folder))
}
