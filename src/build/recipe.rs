//! Building and running by the manifest's own commands.

use std::borrow::Cow;
use std::ffi::OsString;

use super::command::{self, find_tool};
use super::compiler::find_compiler;
use super::executable::{Built, Executable, NotBuilt};
use super::shortcuts::{by_resident, with_warm_start};
use super::tool::{contents, run_tool};
use super::trouble::check_machine;
use super::{access, pin};
use crate::assignment::{Assignment, CourseReferee, Recipe, names_a_program};
use crate::dialogue::Outcome;
use crate::error::{Cannot, Error, Result};
use crate::files::{Files, read_start};
use crate::language::{Language, ParseCache, is_makefile};
use crate::submission::{Missing, SourceFile, is_elf};
use crate::sys::{Launcher, ReadAccess, Scratch};
use crate::text::{without_bom, without_windows_marks};

/// Each run of what this gives starts in a copy of the build folder. `access` goes before what the
/// commands themselves need.
pub fn follow(
    recipe: &Recipe,
    files: &[SourceFile],
    language: Option<&'static dyn Language>,
    assignment: &Assignment,
    mut access: ReadAccess,
    launcher: &Launcher,
) -> Result<Built> {
    let given = files.iter().map(|file| (file.name.clone(), as_tools_need_it(file).into_owned()));
    let given: Files = given.collect();
    let folder;
    let mut warnings = String::new();
    if let Some(build) = &recipe.build {
        let words = shell_for(build, &recipe.variables)?;
        access.extend(access::of_command(&words, "", None));
        // A Makefile names the compiler, where the sandbox cannot see it.
        access.extend(find_compiler(&assignment.build).map(|tool| tool.access).unwrap_or_default());
        let (outcome, messages);
        (outcome, messages, folder) =
            build_in_quickest_way(recipe, &words, &given, language, &access, launcher)?;
        if outcome != Outcome::Exited(0) {
            check_machine(&messages, files)?;
            return Ok(Err(NotBuilt::Rejected(messages)));
        }
        // `make` prints its commands, which are no warnings.
        if messages.contains("warning") {
            warnings = messages;
        }
    } else {
        folder = folder_with(&given, launcher)?;
    }
    let mut executable = match what_to_run(recipe, &folder, launcher)? {
        Ok(executable) => executable,
        Err(why) => return Ok(Err(why)),
    };
    executable.access.extend(access);
    executable.build_outputs = contents(&folder)?;
    executable.language = language;
    executable
        .variables
        .extend(recipe.variables.iter().map(|(name, value)| (name.clone(), value.into())));
    command::set_up_runtime(&mut executable, &assignment.limits, launcher)?;
    let summary = &mut executable.summary;
    summary.warnings.insert_str(0, &warnings);
    // So far this is what the words of the command suggest, and a shell around it is no sign.
    summary.prompts_on_stderr = match language {
        Some(language) => language.prompts_on_stderr(),
        None => summary.prompts_on_stderr && !recipe.needs_shell,
    };
    if assignment.pin_rand
        && folder.files().iter().any(|name| pin::can_preload(&folder.path().join(name)))
    {
        pin::preload(&mut executable, &assignment.build, launcher)?;
    }
    Ok(Ok(executable))
}

fn folder_with(files: &Files, launcher: &Launcher) -> Result<Scratch> {
    let folder = launcher.new_folder()?;
    folder.put_all(files).map(|()| folder)
}

/// How the build ended, what it said, and its folder. `words` carry it out the plain way.
fn build_in_quickest_way(
    recipe: &Recipe,
    words: &[OsString],
    files: &Files,
    language: Option<&'static dyn Language>,
    access: &ReadAccess,
    launcher: &Launcher,
) -> Result<(Outcome, String, Scratch)> {
    if let Some(language) = language {
        if let Some(built) = by_resident(recipe, files, language, access, launcher) {
            return Ok((built.outcome, built.messages, folder_with(&built.files, launcher)?));
        }
        if let Some((messages, folder)) = build_warm(recipe, files, language, access, launcher) {
            return Ok((Outcome::Exited(0), messages, folder));
        }
    }
    let folder = folder_with(files, launcher)?;
    let (outcome, messages) = run_tool(words, access, folder.path(), launcher)?;
    Ok((outcome, messages, folder))
}

/// With the compiler started from its archive. `None` unless that succeeds.
fn build_warm(
    recipe: &Recipe,
    files: &Files,
    language: &dyn Language,
    access: &ReadAccess,
    launcher: &Launcher,
) -> Option<(String, Scratch)> {
    let (build, archive) = with_warm_start(recipe.build.as_deref()?, language, launcher)?;
    let mut access = access.clone();
    access.readable.push(archive);
    let words = shell_for(&build, &recipe.variables).ok()?;
    let folder = folder_with(files, launcher).ok()?;
    let (outcome, messages) = run_tool(&words, &access, folder.path(), launcher).ok()?;
    (outcome == Outcome::Exited(0)).then_some((messages, folder))
}

/// Builds a referee of the course's own. If that fails, no student is to blame.
pub fn build_referee(
    referee: &CourseReferee,
    assignment: &Assignment,
    launcher: &Launcher,
) -> Result<Executable> {
    let CourseReferee { name, files, language, recipe } = referee;
    let cache = ParseCache::default();
    let files: Vec<_> = files
        .iter()
        .map(|file| SourceFile::new(&file.name, &file.bytes, *language, &cache))
        .collect();
    let why = match follow(recipe, &files, *language, assignment, ReadAccess::default(), launcher)?
    {
        Ok(executable) => return Ok(executable),
        Err(NotBuilt::Rejected(messages)) => messages,
        Err(_) => "`run` names none of its files".to_owned(),
    };
    Err(Error::harness(format!("the referee `{name}` cannot be built:\n{}", why.trim_end()))
        .help("mend it, or its [[referees]] table in the manifest"))
}

fn as_tools_need_it(file: &SourceFile) -> Cow<'_, [u8]> {
    if is_makefile(&file.name) || without_bom(&file.bytes).starts_with(b"#!") {
        return without_windows_marks(&file.bytes);
    }
    match &file.parsed {
        Some(parsed) => parsed.language.normalise(&file.bytes),
        None => (&file.bytes).into(),
    }
}

/// A missing tool is the machine's fault, which the shell's failure would not show.
fn shell_for(build: &str, variables: &[(String, String)]) -> Result<[OsString; 3]> {
    let first_word = build.split_whitespace().next();
    if let Some(tool) = first_word.filter(|word| names_a_program(word) && !word.contains('/')) {
        find_tool(tool)?;
    }
    let mut script = String::new();
    for (name, value) in variables {
        script += &format!("export {name}={}; ", shlex::try_quote(value).cannot("quote a path")?);
    }
    Ok([find_tool("sh")?.into(), "-c".into(), (script + build).into()])
}

/// The recipe's `run`, once `folder` holds what its build made.
fn what_to_run(recipe: &Recipe, folder: &Scratch, launcher: &Launcher) -> Result<Built> {
    let name = &recipe.run[0];
    let mut words: Vec<_> = recipe.run.iter().map(OsString::from).collect();
    if !name.contains('/') || name.starts_with('/') {
        words[0] = find_tool(name)?.into();
        return command::prepare(&words, None, launcher).map(Ok);
    }
    let made = folder.path().join(name);
    if made.is_file() && !made.is_symlink() {
        return Ok(Ok(command::in_working_folder(words, &made)));
    }
    if name.starts_with("./")
        && !made.exists()
        && let Some(other) = only_binary(folder)
    {
        words[0] = format!("./{other}").into();
        let mut executable = command::in_working_folder(words, &folder.path().join(&other));
        executable.summary.warnings =
            format!("warning: the build makes {other}, and should make {name}\n");
        return Ok(Ok(executable));
    }
    Ok(Err(match recipe.build {
        Some(_) => NotBuilt::Rejected(format!("error: the build did not make {name}\n")),
        None => NotBuilt::Missing(Missing::file(name)),
    }))
}

fn only_binary(folder: &Scratch) -> Option<String> {
    let mut binaries = folder.files();
    binaries.retain(|name| {
        ![".o", ".so"].iter().any(|end| name.ends_with(end))
            && read_start(&folder.path().join(name), 4).is_ok_and(|start| is_elf(&start))
    });
    let [only] = binaries.try_into().ok()?;
    Some(only)
}
