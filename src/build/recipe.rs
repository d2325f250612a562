//! Building and running by the manifest's own commands.

use std::ffi::OsString;

use super::compiler::{LIMITS, find_compiler, run_tool};
use super::{Executable, NotBuilt, Sources, command, is_elf, pin, reach};
use crate::assignment::{Assignment, Recipe, names_a_program};
use crate::dialogue::Outcome;
use crate::error::{Cannot, Error, Result};
use crate::files::{Files, read_limited, read_start};
use crate::sys::{Launcher, ReadAccess, Scratch, find_program};
use crate::text::{from_saved, without_bom};

/// Each run of what this gives starts in a copy of the build folder. `access` goes before what the
/// commands themselves need.
pub fn follow(
    recipe: &Recipe,
    sources: &Sources,
    assignment: &Assignment,
    mut access: ReadAccess,
    launcher: &Launcher,
) -> Result<std::result::Result<Executable, NotBuilt>> {
    let folder = launcher.new_folder()?;
    for file in &sources.files {
        folder.put(&file.name, &without_windows_marks(&file.name, &file.bytes))?;
    }
    let mut warnings = String::new();
    if let Some(build) = &recipe.build {
        if let Some(tool) = build
            .split_whitespace()
            .next()
            .filter(|word| names_a_program(word) && !word.contains('/'))
        {
            find_tool(tool)?;
        }
        let words = [find_tool("sh")?, "-c".into(), build.into()];
        access.extend(reach::of_command(&words, &[], None));
        // A Makefile names the compiler, where the sandbox cannot see it.
        access.extend(find_compiler(&assignment.build).map(|tool| tool.access).unwrap_or_default());
        let (outcome, messages) = run_tool(&words, &access, folder.path(), launcher)?;
        if outcome != Outcome::Exited(0) {
            return Ok(Err(NotBuilt::Rejected(messages)));
        }
        // `make` prints its commands, which are no warnings.
        warnings = if messages.contains("warning") { messages } else { warnings };
    }
    let (name, mut words) = (&recipe.run[0], Vec::from_iter(recipe.run.iter().map(OsString::from)));
    let mut made = folder.path().join(name);
    if name.starts_with("./")
        && !made.exists()
        && let Some(other) = only_binary(&folder)
    {
        warnings += &format!("warning: the build makes {other}, and should make {name}\n");
        (words[0], made) = (format!("./{other}").into(), folder.path().join(other));
    }
    let mut executable = if !name.contains('/') || name.starts_with('/') {
        words[0] = find_tool(name)?;
        command::prepare(&words, None, assignment.limits.memory, launcher)?
    } else if made.is_file() && !made.is_symlink() {
        command::in_working_folder(words, &made)
    } else if recipe.build.is_some() {
        return Ok(Err(NotBuilt::Rejected(format!("error: the build did not make {name}\n"))));
    } else {
        return Ok(Err(NotBuilt::Missing { file: name.clone(), candidates: Vec::new() }));
    };
    executable.access.extend(access);
    if assignment.pin_rand
        && folder.files().iter().any(|name| pin::can_preload(&folder.path().join(name)))
    {
        pin::preload(&mut executable, &assignment.build, launcher)?;
    }
    Ok(Ok(Executable { warnings, build_outputs: contents(&folder)?, ..executable }))
}

/// A shell, `make` and `javac` refuse a byte order mark or CRLF, which a student cannot see.
fn without_windows_marks(name: &str, bytes: &[u8]) -> Vec<u8> {
    let text = without_bom(bytes);
    let is_touchy = text.starts_with(b"#!")
        || [".sh", ".java", "makefile"].iter().any(|end| name.to_lowercase().ends_with(end));
    match str::from_utf8(text) {
        Ok(text) if is_touchy => text.replace("\r\n", "\n").into(),
        // Such a file was saved in a Windows code page, which `javac` refuses even in a comment.
        Err(_) if name.ends_with(".java") => from_saved(bytes).into_owned().into(),
        _ => bytes.to_vec(),
    }
}

fn only_binary(folder: &Scratch) -> Option<String> {
    let is_binary = |name: &String| {
        ![".o", ".so"].iter().any(|end| name.ends_with(end))
            && read_start(&folder.path().join(name), 4).is_ok_and(|start| is_elf(&start))
    };
    let [only] =
        folder.files().into_iter().filter(is_binary).collect::<Vec<_>>().try_into().ok()?;
    Some(only)
}

fn find_tool(name: &str) -> Result<OsString> {
    find_program(name.as_ref()).map(OsString::from).ok_or_else(|| {
        Error::harness(format!("`{name}` is not installed"))
            .help("install it, or change `build` or `run` in the manifest")
    })
}

fn contents(folder: &Scratch) -> Result<Files> {
    let read = |name: String| {
        let bytes = read_limited(&folder.path().join(&name), LIMITS.disk as usize);
        Ok((name, bytes.cannot("read what the build made")?))
    };
    folder.files().into_iter().map(read).collect()
}
