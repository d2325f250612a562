//! The versions of the compilers and interpreters that marking depends on.

use super::compiler::{check_compiler, find_compiler, run_compiler};
use crate::assignment::{Assignment, Build, Program};
use crate::error::Result;
use crate::language;
use crate::sys::{Launcher, Tool, find_program};
use crate::text::visible;

/// The first line of the compiler's version, once it has been seen to build a program.
pub fn describe_compiler(build: &Build, launcher: &Launcher) -> Result<String> {
    check_compiler(build, language::plainest_unit(), launcher)?;
    Ok(version(&find_compiler(build)?, launcher)?.unwrap_or_default())
}

/// The version of each compiler and interpreter that the assignment's programs use.
pub fn describe_tools(assignment: &Assignment, launcher: &Launcher) -> Result<Vec<String>> {
    let mut versions = Vec::new();
    for program in &assignment.programs {
        let mut tools = named_tools(program);
        if program.recipe.is_none() || tools.iter().any(|tool| tool.path.ends_with("make")) {
            tools.push(find_compiler(&assignment.build)?);
        }
        for tool in tools {
            versions.extend(version(&tool, launcher)?.filter(|line| !versions.contains(line)));
        }
    }
    Ok(versions)
}

/// The first word of each of its commands, and its language's own program wherever that stands.
fn named_tools(program: &Program) -> Vec<Tool> {
    let Some(recipe) = &program.recipe else { return Vec::new() };
    let commands = recipe.build.iter().chain(&recipe.run[..1]);
    let first_words = commands.filter_map(|command| command.split_whitespace().next());
    let later_words = recipe.run[1..].iter().flat_map(|word| word.split_whitespace());
    let interpreters =
        later_words.filter(|word| program.language.is_some_and(|it| it.is_run_by(word)));
    let names = first_words.chain(interpreters).filter(|word| !word.contains('/') && *word != "sh");
    names.filter_map(|name| find_program(name.as_ref())).map(|path| Tool::at(&path)).collect()
}

fn version(tool: &Tool, launcher: &Launcher) -> Result<Option<String>> {
    let folder = launcher.new_folder()?;
    let (_, said) = run_compiler(tool, ["--version"].into_iter(), folder.path(), launcher)?;
    Ok(said.lines().next().map(visible))
}
