//! Building by a compiler that stays started.

use std::ffi::OsString;

use super::host::host_folder;
use super::warm_start::warm_options;
use crate::assignment::Recipe;
use crate::build::tool::{LIMITS, contents, finish};
use crate::dialogue::{Outcome, Stderr};
use crate::files::Files;
use crate::language::{Errand, Language};
use crate::sys::{Launcher, ReadAccess, Residence, Tool, Turn, find_program};

pub struct Compiled {
    pub outcome: Outcome,
    pub messages: String,
    /// All that its folder then held.
    pub files: Files,
}

/// `None` if the recipe must be followed the plain way.
pub fn by_resident(
    recipe: &Recipe,
    files: &Files,
    language: &dyn Language,
    access: &ReadAccess,
    launcher: &Launcher,
) -> Option<Compiled> {
    let hosting = language.hosting()?;
    let warm = language.warm_start()?;
    let build = recipe.build.as_deref().filter(|build| !build.contains(['\n', '\\', '$']))?;
    // Any other variable may be an option of the compiler's.
    let is_class_path =
        |(name, _): &(String, String)| Some(name.as_str()) == language.search_path();
    recipe.variables.iter().all(is_class_path).then_some(())?;
    let mut names: Vec<&str> = files.iter().map(|(name, _)| name.as_str()).collect();
    names.sort_unstable();
    names.dedup();
    let host = host_folder(hosting, launcher)?;
    let command = shlex::split(build).filter(|words| !words.is_empty())?;
    let Errand { start, words } = hosting.for_build(&command, &names, host.to_str()?)?;

    // The runtime is the one that the compiler came with.
    let compiler = Tool::at(&find_program(warm.compiler.as_ref())?).path.canonicalize().ok()?;
    let runtime = compiler.with_file_name(language.runtime()?.program);
    let (options, archive) = warm_options(&warm, launcher)?;
    let options = options.iter().map(|option| option.trim_start_matches(warm.own_options));
    let arguments = options.chain(start.iter().map(String::as_str)).map(OsString::from);
    let mut access = access.clone();
    access.readable.extend([host, archive]);
    let residence = Residence {
        command: [runtime.into()].into_iter().chain(arguments).collect(),
        variables: recipe
            .variables
            .iter()
            .map(|(name, value)| (name.clone(), value.into()))
            .collect(),
        access,
        is_piped: false,
        stderr: Stderr::Merged,
        limits: LIMITS,
        guest: None,
    };
    let compiled = launcher.visit(&residence, |resident| {
        resident.folder().put_all(files)?;
        let turn = Turn { words: &words, seed: "", piped: None, limits: LIMITS };
        let (outcome, messages) = finish(resident.begin(&turn)?, launcher)?;
        Ok((outcome, Compiled { outcome, messages, files: contents(resident.folder())? }))
    });
    compiled.ok()
}
