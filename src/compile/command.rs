//! A submission that needs no building: a binary, a script or any command.

use std::collections::BTreeSet;
use std::env;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf, absolute};
use std::time::Duration;

use walkdir::WalkDir;

use super::find::file_name;
use super::submission::{belongs_to, refuse_foreign_link};
use super::{Executable, imports};
use crate::error::{Cannot, Error, Result};
use crate::sys::{Launcher, Reach, Tool, find_program, is_open_to_nobody, set_mode};

/// Whether `path` is a built binary or a script that names its interpreter.
pub fn is_program(path: &Path) -> bool {
    const STARTS: [&[u8]; 4] = [b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
    let start = first_line(path);
    STARTS.iter().any(|magic| start.starts_with(magic))
}

fn first_line(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(128).read_to_end(&mut start));
    }
    start.into_iter().take_while(|&byte| byte != b'\n').collect()
}

/// Each case runs in a fresh folder, so the paths in a command are made absolute, from `base`.
/// That is the submission's folder, or empty if none was named.
pub fn resolve(command: &[OsString], base: &Path) -> Result<Vec<OsString>> {
    let has_slash = |word: &OsStr| word.as_encoded_bytes().contains(&b'/');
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
    let made_absolute = |word: &Path, may_be_folder: bool| {
        let path = base.join(word);
        if !(path.is_file() || may_be_folder && path.is_dir()) {
            return Ok(word.to_owned());
        }
        refuse_foreign_link(word, base)?;
        absolute(path).cannot("find the current folder")
    };
    let mut words = vec![program.into_os_string()];
    for (before, word) in command.iter().zip(&command[1..]) {
        words.push(if before == "-cp" || before == "-classpath" {
            let parts = env::split_paths(word).map(|part| made_absolute(&part, true));
            env::join_paths(parts.collect::<Result<Vec<_>>>()?).unwrap_or_else(|_| word.clone())
        } else {
            // A bare word may be a folder's name by chance, as in `tictactoe project6`.
            made_absolute(word.as_ref(), has_slash(word) || word == ".")?.into()
        });
    }
    Ok(words)
}

/// `own_folder` is the submission's, if one was named. `memory` is the limit in bytes.
pub fn prepare(
    words: &[OsString],
    own_folder: Option<&Path>,
    memory: u64,
    launcher: &Launcher,
) -> Result<Executable> {
    let program = Tool::at(Path::new(&words[0]));
    let shebang = first_line(&program.path);
    let shebang = shebang.strip_prefix(b"#!").map(String::from_utf8_lossy).unwrap_or_default();
    check_interpreter(&program.path, &shebang)?;
    let shebang: Vec<&str> = shebang.split_whitespace().collect();
    let mut reach = reach_of(words, &shebang);
    reach.readable.push("/dev/zero".into());
    reach.readable.extend(own_folder.into_iter().flat_map(folder_and_anything_shut));

    let mut command = [&[program.path.clone().into()], &words[1..]].concat();
    let is_runnable = find_program(program.path.as_ref()).is_some();
    // A download loses its execute bit, and `nobody` cannot reach a binary under root's home.
    let is_shut_in = launcher.protections.nobody
        && !program.is_installed
        && own_folder.is_none()
        && shebang.is_empty()
        && !is_open_to_nobody(&program.path);
    let folder = (!is_runnable || is_shut_in).then(|| launcher.new_folder()).transpose()?;
    if let Some(folder) = &folder {
        let copy = folder.path().join(file_name(&program.path));
        fs::copy(&program.path, &copy)
            .and_then(|_| set_mode(&copy, 0o755))
            .cannot(format_args!("copy {}", program.path.display()))?;
        command[0] = copy.into();
    } else {
        reach.extend(program.reach);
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
        ..Executable::new(command, reach, folder)
    })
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

/// Naming a file that `nobody` cannot read makes root keep its own user for the run.
fn folder_and_anything_shut(folder: &Path) -> impl Iterator<Item = PathBuf> {
    const MOST_ENTRIES: usize = 1000;
    let mut entries = WalkDir::new(folder).into_iter().flatten().take(MOST_ENTRIES);
    let shut = entries.find(|entry| {
        !entry.path_is_symlink()
            && belongs_to(entry.path(), folder)
            && !is_open_to_nobody(entry.path())
    });
    [folder.to_owned()]
        .into_iter()
        .chain(shut.map(|entry| entry.into_path()).filter(|path| !path.is_dir()))
}

/// `python3 -m game` and `java Game` look in the working folder, which is not the submission's.
fn search_paths(folder: &Path) -> [(String, OsString); 2] {
    ["PYTHONPATH", "CLASSPATH"].map(|name| (name.to_owned(), folder.into()))
}

/// A command may read the files and run the tools that it names, even inside `sh -c '...'`.
fn reach_of(words: &[OsString], shebang: &[&str]) -> Reach {
    let mut reach = imports::beside(Path::new(&words[0]));
    let parts = words[1..]
        .iter()
        .filter_map(|word| word.to_str())
        .flat_map(|word| word.split([' ', ':', ';', '=']));
    let named: BTreeSet<&Path> =
        words[1..].iter().map(Path::new).chain(parts.map(Path::new)).collect();
    for path in named {
        let is_whole_word = words.iter().flat_map(env::split_paths).any(|word| word == path);
        let tool = find_program(path.as_ref())
            .filter(|_| path.is_absolute() || path.parent() == Some(Path::new("")));
        reach.extend(tool.map(|tool| Tool::at(&tool).reach).unwrap_or_default());
        if path.is_absolute() && (path.is_file() || is_whole_word && path.is_dir()) {
            reach.readable.push(path.to_owned());
            reach.extend(imports::beside(path));
        }
    }
    // The student chose these words, so they count only for programs on the user's own `PATH`.
    for word in shebang {
        let on_path = Path::new(word).file_name().and_then(find_program);
        reach.extend(on_path.map(|tool| Tool::at(&tool).reach).unwrap_or_default());
    }
    reach
}

fn prompts_on_stderr(word: &str) -> bool {
    let name = word.rsplit('/').next().unwrap_or(word);
    name.starts_with("python")
        || name.ends_with(".py")
        || ["sh", "bash", "dash", "zsh"].contains(&name)
}
