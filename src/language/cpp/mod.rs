//! C++.

mod callers;
mod frameworks;
mod headers;
mod suspects;
mod syntax;

use std::ops::Range;

use crate::language::c::{self, C};
use crate::language::chance::Chance;
use crate::language::debugger::{Debugger, gdb};
use crate::language::definition::Language;
use crate::language::dialect::{self, Dialect};
use crate::language::driver::{Caller, LinkedDriver};
use crate::language::linking::Linking;
use crate::language::mistakes::Edit;
use crate::language::source::{Call, Grammar, Source, closing_wait};
use crate::language::syntax::Syntax;
use crate::language::testing::TestProgram;
use crate::language::trace::Trace;
use crate::text::pattern;

pub struct Cpp;

const BUILD: &str = r#"
[build]
compiler = "c++"
flags = ["-std=gnu++17", "-O0", "-Wall", "-fno-stack-protector", "-U_FORTIFY_SOURCE"]
retry_flags = ["-std=gnu++20"]
"#;

impl Language for Cpp {
    fn key(&self) -> &'static str {
        "cpp"
    }

    fn title(&self) -> &'static str {
        "C++"
    }

    fn dialect(&self) -> Option<&'static Dialect> {
        Some(&dialect::CPP)
    }

    fn syntax(&self) -> Option<&'static dyn Syntax> {
        Some(&syntax::CppSyntax)
    }

    fn grammar(&self) -> Grammar {
        Grammar {
            parser: tree_sitter_cpp::LANGUAGE.into(),
            literals: &["string_literal", "raw_string_literal", "char_literal"],
            ..C.grammar()
        }
    }

    fn test_program(&self, tests: &[&Source]) -> Option<TestProgram> {
        frameworks::test_program(tests)
    }

    fn without_reported_tests(
        &self,
        source: &Source,
        is_left_out: &dyn Fn(&str, &str) -> bool,
    ) -> Option<String> {
        frameworks::without_tests(source, is_left_out)
    }

    fn manifest_lines(&self, _: &str) -> String {
        BUILD.to_owned()
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["cpp", "cc", "cxx"]
    }

    fn header_extensions(&self) -> &'static [&'static str] {
        &["h", "hh", "hpp"]
    }

    fn linking(&self) -> Option<&'static dyn Linking> {
        Some(&c::linking::CLinking)
    }

    fn imports(&self, source: &Source) -> Vec<String> {
        C.imports(source)
    }

    fn has_main(&self, source: &Source) -> bool {
        C.has_main(source)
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

    fn opening_headers<'a>(&self, source: &'a Source) -> Vec<(Range<usize>, &'a str)> {
        headers::opening(source)
    }

    fn missing_headers(&self, errors: &str) -> Vec<String> {
        headers::missing(errors)
    }

    fn chance(&self, source: &Source) -> Option<Chance> {
        C.chance(source)
    }

    /// The first is GCC's library's, and the second Clang's.
    fn find_trace<'a>(&self, output: &'a str) -> Option<Trace<'a>> {
        let report = pattern!(
            r"terminate called after throwing an instance of '(.*)'\n|libc\+\+abi: terminating .* exception of type (.*)\n"
        );
        let found = report.captures(output)?;
        let headline = found.get(1).or(found.get(2)).map(|class| class.as_str());
        Some(Trace { start: found.get_match().start(), headline, frames: Vec::new() })
    }

    fn meanings(&self) -> &'static [(&'static str, &'static str)] {
        &[
            (
                "^std::out_of_range",
                "an index or a number is out of range, as in at(), substr() or stoi()",
            ),
            ("^std::invalid_argument: sto", "it turns text that is not a number into one"),
            (
                "^std::(?:bad_alloc|bad_array_new_length|length_error)",
                "it asks for a size that is negative or far too large",
            ),
        ]
    }

    fn unsteady_words(&self) -> &'static [&'static str] {
        C.unsteady_words()
    }

    fn debugger(&self, command: &[String]) -> Option<Debugger> {
        gdb(command)
    }

    fn suspects(&self, source: &Source) -> Vec<Edit> {
        suspects::all(source)
    }

    fn counting_loops(&self, source: &Source, mark: &str) -> Option<String> {
        C.counting_loops(source, mark)
    }

    fn flush_for(&self, call: &Call<'_>) -> Option<&'static str> {
        match call.name() {
            "tie" | "sync_with_stdio" => Some("std::cout.flush()"),
            _ => C.flush_for(call),
        }
    }

    fn final_wait(&self, source: &Source) -> Option<usize> {
        closing_wait(source, c::syntax::body_of_main(source)?, |call| {
            call.callee.ends_with("cin.get")
                || call.callee.ends_with("cin.ignore")
                || c::waits_for_a_key(call)
        })
    }
}
