//! The list of languages, and telling which one a file or a command is in.

use std::path::Path;

use regex::Regex;

use super::c::C;
use super::cpp::Cpp;
use super::definition::Language;
use super::java::Java;
use super::node::Node;
use super::python::Python;
use super::rust::Rust;
use super::shell::Shell;
use super::trace::Trace;
use crate::files::file_name;
use crate::text::shorten;

/// The shell is last, since a command in any language may name it.
pub const ALL: [&dyn Language; 7] = [&C, &Cpp, &Python, &Java, &Rust, &Node, &Shell];

/// The language with this key in a manifest.
pub fn named(key: &str) -> Option<&'static dyn Language> {
    ALL.into_iter().find(|language| language.key() == key)
}

/// By the file's extension, or else by the `#!` line of its `content`. A header, which C and C++
/// share, is in the `program`'s language.
pub fn of_file(
    name: &str,
    content: &[u8],
    program: Option<&'static dyn Language>,
) -> Option<&'static dyn Language> {
    let mut candidates = program.into_iter().chain(ALL);
    let by_extension = candidates.find(|language| {
        has_extension(name, language.extensions())
            || has_extension(name, language.header_extensions())
    });
    by_extension.or_else(|| {
        let first_line = content.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?;
        of_command(&String::from_utf8_lossy(first_line))
    })
}

/// The language of the interpreter or the source file that one word of a command names.
pub fn of_word(word: &str) -> Option<&'static dyn Language> {
    ALL.into_iter().find(|&language| is_named_by(language, word))
}

/// The language of an interpreter or a source file that a shell command names.
pub fn of_command(command: &str) -> Option<&'static dyn Language> {
    let words = command.split(|c: char| c.is_whitespace() || ";&|()'\"".contains(c));
    ALL.into_iter().find(|&language| words.clone().any(|word| is_named_by(language, word)))
}

/// Whether this names a file of a linked language that is compiled by itself.
pub fn is_unit(name: &str) -> bool {
    ALL.iter()
        .any(|language| language.linking().is_some() && has_extension(name, language.extensions()))
}

/// The extension of a file that any compiler under `[build]` can compile.
pub fn plainest_unit() -> &'static str {
    C.extensions()[0]
}

pub fn is_header(name: &str) -> bool {
    ALL.iter().any(|language| has_extension(name, language.header_extensions()))
}

/// Whether a TA would want to read it, be it in a language that we know nothing else of.
pub fn looks_like_source(name: &str) -> bool {
    const OTHERS: [&str; 9] = ["cs", "go", "hs", "kt", "ml", "pl", "rb", "s", "ts"];
    let name = name.to_lowercase();
    of_file(&name, b"", None).is_some() || has_extension(&name, &OTHERS) || is_makefile(&name)
}

/// `make` is no language of ours, and its file can stand for a program in any.
pub fn is_makefile(path: &str) -> bool {
    file_name(path.as_ref()).eq_ignore_ascii_case("makefile")
}

/// The first trace in any language, since a command or a script may run a program in another.
pub fn find_trace(output: &str) -> Option<Trace<'_>> {
    ALL.iter().filter_map(|language| language.find_trace(output)).min_by_key(|trace| trace.start)
}

/// A clause that a beginner can act on, if this line names one of the common exceptions.
pub fn meaning_of(headline: &str) -> Option<String> {
    let headline = shorten(headline, 0, 200);
    ALL.iter().flat_map(|language| language.meanings()).find_map(|(pattern, meaning)| {
        let found = Regex::new(pattern).expect("it is valid").captures(&headline)?;
        let mut clause = String::new();
        found.expand(meaning, &mut clause);
        Some(clause)
    })
}

/// What this output says is not installed, in any language.
pub fn missing_package(output: &str) -> Option<&str> {
    ALL.iter().find_map(|language| language.missing_package(output))
}

fn is_named_by(language: &dyn Language, word: &str) -> bool {
    language.is_run_by(&file_name(word.as_ref())) || has_extension(word, language.extensions())
}

fn has_extension(name: &str, extensions: &[&str]) -> bool {
    Path::new(name).extension().is_some_and(|own| extensions.iter().any(|other| own == *other))
}
