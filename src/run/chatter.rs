//! What a shell says by itself, and that would count as the
//! program's own output.

use regex::bytes::Regex;

use crate::sys::Output;
use crate::text::pattern;

/// Students call these to tidy the screen, which changes nothing that is marked.
pub const WINDOWS_COMMANDS: &str = "cls|pause|color|title|mode|chcp";

/// What a shell says of one of those.
fn complaint() -> &'static Regex {
    pattern!(bytes: &format!(
        r"(?m-u)(?:^\S+\.sh|(?:/bin/)?sh): (?:line )?(?:[0-9]+: )?(?i:{WINDOWS_COMMANDS}): (?:command )?not found\n"
    ))
}

/// Moves those complaints out of the merged output, to where they are only shown.
pub fn set_aside(output: &mut Output) {
    if memchr::memmem::find(&output.stdout, b"not found\n").is_some() {
        output
            .stderr
            .extend(complaint().find_iter(&output.stdout).flat_map(|line| line.as_bytes()));
        output.stdout = complaint().replace_all(&output.stdout, b"").into_owned();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_complaint_about_a_windows_command_is_set_aside() {
        let stdout = b"Hish: 1: cls: not found\nsh: 1: frob: not found\ngo.sh: line 3: PAUSE: command not found\n";
        let mut output = Output { stdout: stdout.into(), stderr: Vec::new() };
        set_aside(&mut output);
        assert_eq!(str::from_utf8(&output.stdout), Ok("Hish: 1: frob: not found\n"));
    }
}
