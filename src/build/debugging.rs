//! A build that outlives its scratch folders, for a student to run by hand.

use std::ffi::OsStr;
use std::path::Path;

use super::executable::{Built, Executable};
use super::plan::Plan;
use super::stand_ins;
use crate::assignment::Assignment;
use crate::error::{Cannot, Result};
use crate::files::{read_all, write};
use crate::language::{self, Language};
use crate::submission::is_elf;
use crate::sys::{Launcher, set_mode};

/// How to start the program in the folder that it was copied to.
pub struct Copied {
    pub command: Vec<String>,
    pub variables: Vec<(String, String)>,
}

pub fn add_debug_information(assignment: &mut Assignment) {
    assignment.build.flags.push("-g".to_owned());
    let recipes = assignment.programs.iter_mut().filter_map(|program| program.recipe.as_mut());
    for recipe in recipes {
        let language = recipe.build.as_deref().and_then(language::of_command);
        let variable = language.and_then(Language::debugging_variable);
        recipe.variables.extend(variable.map(|(name, value)| (name.to_owned(), value.to_owned())));
    }
}

/// The plan's assignment must have had [`add_debug_information`], which cannot reach a Makefile's flags.
pub fn build_for_debugging(plan: &Plan<'_>, launcher: &Launcher) -> Result<Built> {
    let has_own_flags = plan.program().recipe.is_some() && !plan.program().is_library();
    let Some(sources) = plan.sources().filter(|it| it.is_linked() && has_own_flags) else {
        return plan.build(launcher);
    };
    let folder = launcher.new_folder()?;
    let compilers = stand_ins::compilers_in(&folder, "-g -O0", "")?;
    let mut built = plan.finish(plan.follow_recipe(sources, compilers, launcher)?);
    if let Ok(executable) = &mut built {
        // A manifest that asks only for a Makefile names no language.
        executable.language =
            sources.parsed().map(|it| it.language).find(|it| it.linking().is_some());
    }
    Ok(built)
}

impl Executable {
    pub fn copy_into(&self, folder: &Path, seed: u32) -> Result<Copied> {
        let mut moves = Vec::new();
        for (number, scratch) in self.folders.iter().enumerate() {
            let has_program = Path::new(&self.command[0]).starts_with(scratch.path());
            let place = if has_program { ".".to_owned() } else { format!(".exerciser/{number}") };
            put_all(&folder.join(&place), &read_all(scratch.path())?)?;
            moves.push((scratch.path().to_string_lossy().into_owned(), place));
        }
        put_all(folder, &self.build_outputs)?;
        put_all(folder, &self.given)?;
        let moved = |text: &OsStr| {
            let text = text.to_string_lossy().into_owned();
            moves.iter().fold(text, |text, (from, to)| text.replace(from, to))
        };
        let variables =
            self.variables(seed).into_iter().filter(|(name, _)| name != "JDK_JAVAC_OPTIONS");
        Ok(Copied {
            command: self.command.iter().map(|word| moved(word)).collect(),
            variables: variables.map(|(name, value)| (name, moved(&value))).collect(),
        })
    }
}

fn put_all(folder: &Path, files: &[(String, Vec<u8>)]) -> Result<()> {
    for (name, bytes) in files {
        let path = folder.join(name);
        write(&path, bytes)?;
        if is_elf(bytes) || bytes.starts_with(b"#!") {
            set_mode(&path, 0o755).cannot("make the program executable")?;
        }
    }
    Ok(())
}
