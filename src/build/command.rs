//! A submission that needs no building: a binary, a script or any command.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::time::Duration;

use super::binary::is_binary;
use super::{Executable, reach};
use crate::error::{Cannot, Error, Result};
use crate::files::{file_name, read_start};
use crate::sys::{Launcher, Tool, find_program, is_open_to_nobody, set_mode, spawn_lock};

/// Whether `path` is a built binary or a script that names its interpreter.
pub fn is_program(path: &Path) -> bool {
    let start = first_line(path);
    start.starts_with(b"#!") || is_binary(&start)
}

fn first_line(path: &Path) -> Vec<u8> {
    let start = read_start(path, 128).unwrap_or_default();
    start.into_iter().take_while(|&byte| byte != b'\n').collect()
}

/// `own_folder` is the submission's, if one was named. `memory` is the limit in bytes.
pub fn prepare(
    words: &[OsString],
    own_folder: Option<&Path>,
    memory: u64,
    launcher: &Launcher,
) -> Result<Executable> {
    let program = Tool::at(Path::new(&words[0]));
    let shebang = shebang(&program.path);
    check_interpreter(&program.path, &shebang)?;
    let shebang: Vec<&str> = shebang.split_whitespace().collect();
    let mut access = reach::of_command(words, &shebang, own_folder);

    let mut command = [&[program.path.clone().into()], &words[1..]].concat();
    let is_runnable = find_program(program.path.as_ref()).is_some();
    // A download loses its execute bit, and `nobody` cannot access a binary under root's home.
    let is_shut_in = launcher.protections.nobody
        && !program.is_installed
        && own_folder.is_none()
        && shebang.is_empty()
        && !is_open_to_nobody(&program.path);
    let folder = (!is_runnable || is_shut_in).then(|| launcher.new_folder()).transpose()?;
    if let Some(folder) = &folder {
        let copy = folder.path().join(file_name(&program.path));
        spawn_lock::while_writing(|| fs::copy(&program.path, &copy))
            .and_then(|_| set_mode(&copy, 0o755))
            .cannot(format_args!("copy {}", program.path.display()))?;
        command[0] = copy.into();
    } else {
        access.extend(program.access);
    }
    let is_java = program.path.ends_with("java");
    if is_java {
        // The JVM sizes its heap and its threads by the machine. The heap may pass the limit, so
        // that running out is the same verdict as in any language.
        let options = ["-XX:+UseSerialGC", "-Xms16m", "-Xmn8m", &format!("-Xmx{}", 2 * memory)];
        command.splice(1..1, options.map(OsString::from));
    }
    let mut names = words.iter().filter_map(|word| word.to_str()).chain(shebang.iter().copied());
    Ok(Executable {
        prompts_on_stderr: names.any(prompts_on_stderr),
        start_up: Duration::from_secs(if is_java { 4 } else { 0 }),
        variables: own_folder.into_iter().flat_map(search_paths).collect(),
        ..Executable::new(command, access, folder)
    })
}

/// A program that each run finds in its working folder. `copy` is the same file.
pub fn in_working_folder(words: Vec<OsString>, copy: &Path) -> Executable {
    let shebang = shebang(copy);
    let shebang: Vec<&str> = shebang.split_whitespace().collect();
    let access = reach::of_command(&words, &shebang, None);
    Executable {
        prompts_on_stderr: shebang.into_iter().any(prompts_on_stderr),
        ..Executable::new(words, access, None)
    }
}

/// What follows `#!` at the start of a script.
fn shebang(path: &Path) -> String {
    first_line(path)
        .strip_prefix(b"#!")
        .map(String::from_utf8_lossy)
        .unwrap_or_default()
        .into_owned()
}

fn check_interpreter(script: &Path, shebang: &str) -> Result<()> {
    let Some(interpreter) = shebang.split_whitespace().next() else { return Ok(()) };
    let problem = match find_program(interpreter.as_ref()) {
        _ if shebang.ends_with('\r') => "its first line ends as on Windows".to_owned(),
        None => format!("its first line names {interpreter}, which is not here"),
        Some(_) => return Ok(()),
    };
    Err(Error::input(format!("{} cannot be started: {problem}", file_name(script)))
        .help("name its interpreter, as in: -- python3 game.py"))
}

/// `python3 -m game` and `java Game` look in the working folder, which is not the submission's.
fn search_paths(folder: &Path) -> [(String, OsString); 2] {
    ["PYTHONPATH", "CLASSPATH"].map(|name| (name.to_owned(), folder.into()))
}

fn prompts_on_stderr(word: &str) -> bool {
    let name = word.rsplit('/').next().unwrap_or(word);
    name.starts_with("python")
        || name.ends_with(".py")
        || ["sh", "bash", "dash", "zsh"].contains(&name)
}
