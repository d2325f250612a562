//! A submission that needs no building: a binary, a script or any command.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, absolute};

use super::find::file_name;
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
    let argument = |pair: &[OsString]| {
        let (before, word) = (&pair[0], &pair[1]);
        let path = base.join(word);
        // A bare word may be a folder's name by chance, as in `tictactoe project6`.
        let is_folder = has_slash(word) || word == "." || before == "-cp" || before == "-classpath";
        let is_path = path.is_file() || is_folder && path.is_dir();
        absolute(path).ok().filter(|_| is_path).map_or_else(|| word.clone(), OsString::from)
    };
    Ok([program.into()].into_iter().chain(command.windows(2).map(argument)).collect())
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
    let shebang: Vec<&str> = shebang.split_whitespace().collect();
    let mut reach = reach_of(words, &shebang);
    reach
        .readable
        .extend(own_folder.into_iter().chain([Path::new("/dev/zero")]).map(Path::to_owned));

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
    if program.path.ends_with("java") {
        // The JVM sizes its heap and its threads by the machine. The heap may pass the limit, so
        // that running out is the same verdict as in any language.
        let options = ["-XX:+UseSerialGC", "-Xms16m", "-Xmn8m", &format!("-Xmx{}", 2 * memory)];
        command.splice(1..1, options.map(OsString::from));
    }
    let mut names = words.iter().filter_map(|word| word.to_str()).chain(shebang.iter().copied());
    Ok(Executable {
        prompts_on_stderr: names.any(prompts_on_stderr),
        ..Executable::new(command, reach, folder)
    })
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
        let is_whole_word = words.iter().any(|word| word == path);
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
