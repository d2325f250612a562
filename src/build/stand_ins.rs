//! Adding flags to a build that a Makefile or a command carries out.

use crate::error::Result;
use crate::sys::{ReadAccess, Scratch, Tool, find_program};

const COMPILERS: [&str; 6] = ["cc", "gcc", "clang", "c++", "g++", "clang++"];

/// Puts a script that adds `flags` in front of each compiler that a Makefile might name. `for_linking`
/// is added too where the call links. Both are words for a shell.
pub fn compilers_in(folder: &Scratch, flags: &str, for_linking: &str) -> Result<ReadAccess> {
    let mut access = ReadAccess::default();
    for name in COMPILERS {
        let Some(tool) = find_program(name.as_ref()).map(|path| Tool::at(&path)) else {
            continue;
        };
        let path = tool.path.to_string_lossy();
        let real = shlex::try_quote(&path).unwrap_or_default();
        let script = format!(
            "#!/bin/sh\ncase \" $* \" in *' -c '* | *' -E '* | *' -M '* | *' -MM '*) exec {real} \"$@\" {flags};; esac\n\
             exec {real} \"$@\" {flags} {for_linking}\n"
        );
        folder.put(&format!("bin/{name}"), script.as_bytes())?;
        access.readable.extend(tool.access.readable);
    }
    access.readable.push(folder.path().to_owned());
    access.programs.push(folder.path().join("bin"));
    Ok(access)
}
