//! Rust.

use super::definition::{Language, command_lines, shell_word};
use super::source::{Call, Grammar, Source, defines_main};
use super::trace::{Trace, unindented_lines};
use crate::text::pattern;

pub struct Rust;

impl Language for Rust {
    fn key(&self) -> &'static str {
        "rust"
    }

    fn title(&self) -> &'static str {
        "Rust"
    }

    fn grammar(&self) -> Grammar {
        Grammar {
            parser: tree_sitter_rust::LANGUAGE.into(),
            comments: &["line_comment", "block_comment"],
            literals: &["string_literal", "raw_string_literal", "char_literal"],
            calls: &["call_expression", "macro_invocation"],
            has_macros: false,
        }
    }

    fn manifest_lines(&self, main: &str) -> String {
        let build =
            format!("rustc --edition 2021 --crate-name main -O {} -o main", shell_word(main));
        command_lines(Some(&build), "./main")
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["rs"]
    }

    fn has_main(&self, source: &Source) -> bool {
        let functions = source.nodes_of_kind(&["function_item"]);
        functions.into_iter().any(|function| source.field(function, "name") == Some("main"))
            || defines_main(source)
    }

    fn unsteady_words(&self) -> &'static [&'static str] {
        &["HashMap", "HashSet", "thread", "SystemTime"]
    }

    fn find_trace<'a>(&self, output: &'a str) -> Option<Trace<'a>> {
        let start = pattern!(r"thread '[^\n]*panicked at ").find(output)?.start();
        Some(Trace {
            start,
            frames: Vec::new(),
            headline: unindented_lines(&output[start..]).nth(1),
        })
    }

    fn flush_for(&self, call: &Call<'_>) -> Option<&'static str> {
        (call.name() == "print!").then_some("std::io::stdout().flush()")
    }
}
