//! C, and what C++ shares with it.

pub(super) mod callers;
pub(super) mod chance;
pub(super) mod declared;
pub(super) mod linkage;
pub(super) mod linking;
pub(super) mod reads;
pub(super) mod suspects;
pub(super) mod syntax;

use tree_sitter::Node;

use crate::language::chance::Chance;
use crate::language::debugger::{Debugger, gdb};
use crate::language::definition::Language;
use crate::language::dialect::{self, Dialect};
use crate::language::driver::{Caller, LinkedDriver};
use crate::language::linking::Linking;
use crate::language::mistakes::Edit;
use crate::language::source::{Call, Grammar, Source, closing_wait, defines_main};
use crate::language::syntax::Syntax;
use crate::text::{line_around, pattern};

pub struct C;

/// docs/c.md gives the reason for each flag.
const BUILD: &str = r#"
[build]
compiler = "cc"
flags = ["-std=gnu17", "-O0", "-Wall", "-fno-stack-protector", "-U_FORTIFY_SOURCE"]
link_flags = ["-lm"]
retry_flags = ["-fpermissive", "-Wno-error=implicit-function-declaration", "-Wno-error=implicit-int", "-Wno-error=int-conversion", "-Wno-error=return-type"]
"#;

impl Language for C {
    fn key(&self) -> &'static str {
        "c"
    }

    fn title(&self) -> &'static str {
        "C"
    }

    fn dialect(&self) -> Option<&'static Dialect> {
        Some(&dialect::C)
    }

    fn syntax(&self) -> Option<&'static dyn Syntax> {
        Some(&syntax::CSyntax)
    }

    fn grammar(&self) -> Grammar {
        Grammar {
            parser: tree_sitter_c::LANGUAGE.into(),
            comments: &["comment"],
            literals: &["string_literal", "char_literal"],
            calls: &["call_expression"],
            has_macros: true,
        }
    }

    fn manifest_lines(&self, _: &str) -> String {
        BUILD.to_owned()
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["c"]
    }

    fn header_extensions(&self) -> &'static [&'static str] {
        &["h"]
    }

    fn linking(&self) -> Option<&'static dyn Linking> {
        Some(&linking::CLinking)
    }

    /// Each `#include "..."`. It starts from the directive's token, since the grammar allows no
    /// directive within a statement or a list of values.
    fn imports(&self, source: &Source) -> Vec<String> {
        let leaves = source.nodes().into_iter().filter(|node| node.child_count() == 0);
        leaves.filter_map(|leaf| included_at(source, leaf)).collect()
    }

    fn has_main(&self, source: &Source) -> bool {
        defines_main(source)
    }

    fn only_defines(&self, source: &Source) -> bool {
        !self.has_main(source)
    }

    fn linked_driver(&self) -> Option<LinkedDriver> {
        Some(callers::driver())
    }

    fn callers(&self, source: &Source, all: &[&Source]) -> Vec<Caller> {
        callers::callers(source, all)
    }

    fn chance(&self, source: &Source) -> Option<Chance> {
        Some(chance::chance_in_source(source))
    }

    fn unsteady_words(&self) -> &'static [&'static str] {
        &[
            "time",
            "clock",
            "gettimeofday",
            "clock_gettime",
            "chrono",
            "getpid",
            "getrandom",
            "getentropy",
            "random_device",
            "arc4random",
            "fork",
            "pthread_create",
            "thread",
            "async",
        ]
    }

    fn debugger(&self, command: &[String]) -> Option<Debugger> {
        gdb(command)
    }

    fn suspects(&self, source: &Source) -> Vec<Edit> {
        suspects::in_c(source)
    }

    fn counting_loops(&self, source: &Source, mark: &str) -> Option<String> {
        let counting = suspects::counting_loops(source, |counter, line| {
            format!(
                r#"static long {counter}Most = 32; if (++{counter} > {counter}Most) {counter}Most *= 2, fputs("{mark}{line}\n", stderr);"#
            )
        });
        Some(format!("#include <stdio.h>\n{counting}"))
    }

    fn flush_for(&self, call: &Call<'_>) -> Option<&'static str> {
        match (call.name(), call.arguments.first()?) {
            ("setbuf" | "setvbuf", &"stdout") | ("read", &"0" | &"STDIN_FILENO") => {
                Some("fflush(stdout)")
            }
            _ => None,
        }
    }

    fn final_wait(&self, source: &Source) -> Option<usize> {
        closing_wait(source, syntax::body_of_main(source)?, waits_for_a_key)
    }
}

fn included_at(source: &Source, leaf: Node<'_>) -> Option<String> {
    if !source.text_of(leaf).starts_with('#') {
        return None;
    }
    let line_end = line_around(&source.text, leaf.start_byte()).end;
    let directive = pattern!(r#"^#\s*include\s*"(?:\./)?([^"]+)""#);
    Some(directive.captures(&source.text[leaf.start_byte()..line_end])?[1].to_owned())
}

pub(super) fn waits_for_a_key(call: &Call<'_>) -> bool {
    match call.name() {
        "getchar" | "getch" | "getc" | "fgetc" => true,
        "scanf" => call.first_string().is_some_and(|format| format.trim_start().starts_with("%c")),
        _ => false,
    }
}
