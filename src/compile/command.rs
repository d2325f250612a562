//! A submission that needs no building: a binary, a script or any command.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File, Permissions};
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, absolute};

use super::Executable;
use crate::error::{Cannot, Error, Result};
use crate::sys::{Launcher, find_program};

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

pub fn prepare(command: &[OsString], launcher: &Launcher) -> Result<Executable> {
    let mut command = command.to_vec();
    let program = Path::new(&command[0]).to_owned();
    // A download or an archive loses the execute bit, so a copy is run instead.
    let folder =
        find_program(program.as_os_str()).is_none().then(|| launcher.new_folder()).transpose()?;
    if let Some(folder) = &folder {
        let copy = folder.path().join("program");
        fs::copy(&program, &copy)
            .and_then(|_| fs::set_permissions(&copy, Permissions::from_mode(0o755)))
            .cannot(format_args!("copy {}", program.display()))?;
        command[0] = copy.into();
    }
    let prompts_on_stderr = prompts_on_stderr(&command);
    Ok(Executable { prompts_on_stderr, ..Executable::new(command, folder) })
}

fn prompts_on_stderr(command: &[OsString]) -> bool {
    let shebang = first_line(Path::new(&command[0]));
    let shebang = shebang.strip_prefix(b"#!").map(String::from_utf8_lossy).unwrap_or_default();
    let is_interpreter = |word: &str| {
        let name = word.rsplit('/').next().unwrap_or(word);
        name.starts_with("python")
            || name.ends_with(".py")
            || ["sh", "bash", "dash", "zsh"].contains(&name)
    };
    command
        .iter()
        .filter_map(|word| word.to_str())
        .chain(shebang.split_whitespace())
        .any(is_interpreter)
}
