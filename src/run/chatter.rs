//! What an interpreter, a shell or the terminal says by itself, and that would count as the
//! program's own output.

use regex::bytes::Regex;

use crate::dialogue::{Exchange, Input, Piece, Template, Transcript};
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

/// Whether the case expects such text, as one that an earlier release recorded may.
pub fn is_expected_in(case: &Transcript) -> bool {
    let outputs = case.exchanges.iter().flat_map(|it| [&it.stdout, &it.stderr]);
    outputs.flat_map(|output| output.pieces()).any(|piece| match piece {
        Piece::Bytes(bytes) => is_chatter(bytes),
        Piece::Placeholder(_) | Piece::AnyLines => false,
    })
}

pub fn starts_with_echo(exchange: &Exchange<Template>) -> bool {
    match (&exchange.typed, exchange.stdout.pieces().first()) {
        (Some(Input::Line(line)), Some(Piece::Bytes(printed))) if !line.is_empty() => {
            matches!(printed.strip_prefix(&line[..]), Some([b'\r' | b'\n', ..]))
        }
        _ => false,
    }
}

fn is_chatter(text: &[u8]) -> bool {
    memchr::memmem::find(text, b"Warning: ").is_some()
        && pattern!(bytes: r"(?-u)\wWarning: ").is_match(text)
        || memchr::memmem::find(text, b"not found\n").is_some() && complaint().is_match(text)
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
