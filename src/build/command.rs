//! Making a command ready to run: a binary, a script, or an interpreter and its arguments.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::executable::Executable;
use super::{access, pin};
use crate::assignment::Assignment;
use crate::error::{Cannot, Error, Result};
use crate::files::file_name;
use crate::language::{self, Language, ParseCache, Runtime};
use crate::submission::{parse_file, shebang};
use crate::sys::{Launcher, Limits, Tool, find_program, is_open_to_nobody, set_mode, spawn_lock};

/// A command that is the submission itself, so that only its words can show its language.
/// `own_folder` is the submission's, if one was named.
pub fn handed_in(
    words: &[OsString],
    own_folder: Option<&Path>,
    assignment: &Assignment,
    launcher: &Launcher,
) -> Result<Executable> {
    let mut executable = prepare(words, own_folder, launcher)?;
    let line = words.join(OsStr::new(" "));
    let line = format!("{} {}", line.display(), shebang(words[0].as_ref()));
    executable.language = language::of_command(&line);
    set_up_runtime(&mut executable, &assignment.limits, launcher)?;
    if assignment.pin_rand && pin::can_preload(words[0].as_ref()) {
        pin::preload(&mut executable, &assignment.build, launcher)?;
    } else if assignment.pin_rand && pin::import(&mut executable, launcher)? {
        let cache = ParseCache::default();
        let files =
            executable.access.readable.iter().filter_map(|path| parse_file(path, None, &cache));
        let files: Vec<_> = files.collect();
        executable.summary.is_pinned =
            !files.is_empty() && pin::holds_for(files.iter().map(Arc::as_ref));
    }
    Ok(executable)
}

/// `words` start with a program's absolute path.
pub fn prepare(
    words: &[OsString],
    own_folder: Option<&Path>,
    launcher: &Launcher,
) -> Result<Executable> {
    let program = Tool::at(Path::new(&words[0]));
    let shebang = shebang(&program.path);
    check_interpreter(&program.path, &shebang)?;
    let mut access = access::of_command(words, &shebang, own_folder);

    let mut command = [&[program.path.clone().into()], &words[1..]].concat();
    let is_runnable = find_program(program.path.as_ref()).is_some();
    // A download loses its execute bit, and `nobody` cannot reach a binary under root's home.
    let is_shut_in = launcher.protections.nobody
        && !program.is_installed
        && own_folder.is_none()
        && shebang.trim().is_empty()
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
    let mut executable = Executable::new(command, access, folder);
    let names = words.iter().filter_map(|word| word.to_str()).chain(shebang.split_whitespace());
    executable.summary.prompts_on_stderr = any_prompts_on_stderr(names);
    if let Some(folder) = own_folder {
        // `python3 -m game` and `java Game` look in the working folder, which is not the submission's.
        let variables = language::ALL.iter().filter_map(|language| language.search_path());
        executable.variables.extend(variables.map(|name| (name.to_owned(), folder.into())));
    }
    Ok(executable)
}

/// A program that each run finds in its working folder. `copy` is the same file.
pub fn in_working_folder(words: Vec<OsString>, copy: &Path) -> Executable {
    let shebang = shebang(copy);
    let access = access::of_command(&words, &shebang, None);
    let mut executable = Executable::new(words, access, None);
    executable.summary.prompts_on_stderr = any_prompts_on_stderr(shebang.split_whitespace());
    executable
}

fn any_prompts_on_stderr<'a>(words: impl Iterator<Item = &'a str>) -> bool {
    words.filter_map(language::of_word).any(Language::prompts_on_stderr)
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

/// Gives an interpreter its variables, and a virtual machine its options and its time to start.
pub fn set_up_runtime(
    executable: &mut Executable,
    limits: &Limits,
    launcher: &Launcher,
) -> Result<()> {
    // Any script may start another language's interpreter. Variables would move a C program's stack.
    if executable.language.map_or(executable.summary.prompts_on_stderr, Language::is_script) {
        for language in language::ALL {
            executable.variables.extend(language.variables().iter().copied().map(variable));
            executable.quiet_variables.extend(language.quiet_variable().map(variable));
        }
    }
    let program = file_name(executable.command[0].as_ref());
    let mut languages = language::of_word(&program).into_iter().chain(executable.language);
    let Some(runtime) = languages.find_map(Language::runtime) else { return Ok(()) };
    let options = (runtime.options)(limits);
    executable.start_up = runtime.start_up;
    if program == runtime.program {
        let all = runtime.settings.iter().copied().chain(options.iter().map(String::as_str));
        executable.command.splice(1..1, all.map(OsString::from));
        return Ok(());
    }
    shadow_on_path(executable, &runtime, &options, launcher)
}

fn variable((name, value): (&str, &str)) -> (String, OsString) {
    (name.to_owned(), value.into())
}

/// A shell or a script starts the runtime, so a script that adds the options takes its name on `PATH`.
/// A command that has its own gets only the settings, since the two could clash.
fn shadow_on_path(
    executable: &mut Executable,
    runtime: &Runtime,
    options: &[String],
    launcher: &Launcher,
) -> Result<()> {
    let real = Tool::at(&find_tool(runtime.program)?);
    let path = real.path.to_string_lossy();
    let with_settings = [&*path].into_iter().chain(runtime.settings.iter().copied());
    let script = format!(
        "#!/bin/sh\nfor word; do case $word in {}) exec {} \"$@\";; esac; done\nexec {} \"$@\"\n",
        runtime.own_options,
        shlex::try_join(with_settings.clone()).cannot("quote a path")?,
        shlex::try_join(with_settings.chain(options.iter().map(String::as_str)))
            .cannot("quote a path")?,
    );
    let folder = launcher.new_folder()?;
    folder.put(runtime.program, script.as_bytes())?;
    executable.access.extend(real.access);
    executable.access.programs.insert(0, folder.path().to_owned());
    executable.keep(folder);
    Ok(())
}

/// A program that a manifest's command needs.
pub fn find_tool(name: &str) -> Result<PathBuf> {
    find_program(name.as_ref()).ok_or_else(|| {
        Error::harness(format!("`{name}` is not installed"))
            .help("install it, or change `build` or `run` in the manifest")
    })
}
