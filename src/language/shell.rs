//! Shell scripts.

use std::borrow::Cow;

use super::definition::{Language, captured, command_lines, shell_word};
use super::source::{Grammar, Source};
use crate::text::{pattern, without_windows_marks};

pub struct Shell;

impl Language for Shell {
    fn key(&self) -> &'static str {
        "shell"
    }

    fn title(&self) -> &'static str {
        "a shell script"
    }

    fn grammar(&self) -> Grammar {
        Grammar {
            parser: tree_sitter_bash::LANGUAGE.into(),
            comments: &["comment"],
            literals: &["string", "raw_string", "ansi_c_string"],
            calls: &[],
            has_macros: false,
        }
    }

    /// Most scripts that ask for `sh` were written where that is bash.
    fn manifest_lines(&self, main: &str) -> String {
        command_lines(None, &format!("bash {}", shell_word(main)))
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["sh", "bash"]
    }

    fn is_run_by(&self, program: &str) -> bool {
        ["sh", "bash", "dash", "zsh"].contains(&program)
    }

    fn normalise<'a>(&self, saved: &'a [u8]) -> Cow<'a, [u8]> {
        without_windows_marks(saved)
    }

    /// The plain end of each path that is sourced, as in `source "$(dirname "$0")/lib.sh"`.
    fn imports(&self, source: &Source) -> Vec<String> {
        let commands = source.nodes_of_kind(&["command"]).into_iter();
        let sourcing =
            commands.filter(|&it| matches!(source.field(it, "name"), Some("source" | ".")));
        let plain_end = pattern!(r#"(?:^["']?|/)[./]*([\w./-]+)["']?$"#);
        sourcing
            .filter_map(|it| Some(plain_end.captures(source.field(it, "argument")?)?[1].to_owned()))
            .collect()
    }

    fn is_script(&self) -> bool {
        true
    }

    fn unsteady_words(&self) -> &'static [&'static str] {
        &["RANDOM", "shuf", "date"]
    }

    /// A command, or a library that one needs.
    fn missing_package<'a>(&self, output: &'a str) -> Option<&'a str> {
        captured(pattern!(r"(?m)[0-9]: ([\w.+-]+): (?:command )?not found$"), output).or_else(
            || captured(pattern!(r"error while loading shared libraries: ([^:]+)"), output),
        )
    }

    fn prompts_on_stderr(&self) -> bool {
        true
    }

    fn slowness(&self) -> usize {
        4
    }
}
