//! C's answers as a linked language, which are C++'s too.

use super::linkage::Linkage;
use super::reads::{self, Misread, Symptom};
use super::syntax::body_of_main;
use super::{chance, suspects};
use crate::language::linking::Linking;
use crate::language::source::{Source, statements};
use crate::text::pattern;

pub struct CLinking;

impl Linking for CLinking {
    fn linkage(&self, source: &Source) -> Linkage {
        Linkage::of(source)
    }

    fn system_headers(&self, source: &Source) -> Vec<String> {
        let names = source.nodes_of_kind(&["system_lib_string"]).into_iter();
        names.map(|name| source.text_of(name).trim_matches(['<', '>']).to_owned()).collect()
    }

    /// With `return 0;` at the end of an `int main`. A compiler takes that as read only under that name.
    fn with_main_renamable(&self, source: &Source) -> Option<String> {
        let body = body_of_main(source).filter(|body| !body.has_error())?;
        let main = body.parent()?;
        let last = statements(body).pop();
        let ends_in_return = last.is_some_and(|last| last.kind() == "return_statement");
        let (before, brace) = source.text.split_at(body.end_byte() - 1);
        (source.field(main, "type") == Some("int") && !ends_in_return)
            .then(|| format!("{before}return 0;{brace}"))
    }

    fn seeds_from_clock(&self, source: &Source) -> bool {
        chance::seeds_from_clock(source)
    }

    fn may_leave_unset(&self, source: &Source) -> bool {
        let is_bare_array = |array: tree_sitter::Node<'_>| {
            let declaration = array.parent().filter(|parent| parent.kind() == "declaration");
            declaration
                .and_then(|it| it.parent())
                .is_some_and(|it| it.kind() == "compound_statement")
        };
        !suspects::never_read_into(source).is_empty()
            || source.nodes_of_kind(&["array_declarator"]).into_iter().any(is_bare_array)
    }

    fn misread(&self, source: &Source, symptom: Symptom) -> Option<(Misread, usize)> {
        reads::misread(source, symptom)
    }

    fn misuse_in(&self, line: &str, stack: &str, is_null: bool) -> Option<&'static str> {
        let uses_a_file = pattern!(r"\bf(?:scanf|printf|get[sc]|put[sc]|read|write|close)\b");
        if line.contains("scanf") && lacks_an_ampersand(line) {
            Some("scanf is given a value where it needs an address: look for a missing &")
        } else if is_null && uses_a_file.is_match(line) {
            Some("a pointer here is NULL: check that fopen worked")
        } else if line.contains("printf") && line.contains("%s") && stack.contains("printf") {
            Some("what printf is given for %s is not a string")
        } else {
            None
        }
    }

    fn windows_header<'a>(&self, line: &str, complaint: &'a str) -> Option<&'a str> {
        let header =
            pattern!(r"(?i)\b(?:conio|windows|dos|direct|process|io|tchar|stdafx|crtdbg)\.h\b");
        header.find(complaint).map(|found| found.as_str()).filter(|_| line.contains("include"))
    }
}

/// Whether an argument after the format has no `&`.
fn lacks_an_ampersand(line: &str) -> bool {
    let after_format = line.rsplit('"').next().unwrap_or_default();
    let arguments = after_format.split(')').next().unwrap_or_default();
    arguments.split(',').skip(1).any(|argument| !argument.contains('&'))
}
