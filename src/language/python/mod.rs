//! Python.

mod names;
mod syntax;

use self::names::Import;
use crate::language::definition::{
    Language, Trace, captured, command_lines, shell_word, unindented_lines,
};
use crate::language::source::{Call, Grammar, Source, statements};
use crate::language::syntax::Syntax;
use crate::text::pattern;

pub struct Python;

impl Language for Python {
    fn key(&self) -> &'static str {
        "python"
    }

    fn title(&self) -> &'static str {
        "Python"
    }

    fn syntax(&self) -> Option<&'static dyn Syntax> {
        Some(&syntax::PythonSyntax)
    }

    fn grammar(&self) -> Grammar {
        Grammar {
            parser: tree_sitter_python::LANGUAGE.into(),
            comments: &["comment"],
            literals: &["string"],
            calls: &["call"],
            has_macros: false,
        }
    }

    fn manifest_lines(&self, main: &str) -> String {
        command_lines(None, &format!("python3 {}", shell_word(main)))
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["py"]
    }

    fn is_run_by(&self, program: &str) -> bool {
        program.starts_with("python")
    }

    fn imports(&self, source: &Source) -> Vec<String> {
        names::imports(source).iter().flat_map(Import::files).collect()
    }

    fn is_script(&self) -> bool {
        true
    }

    fn search_path(&self) -> Option<&'static str> {
        Some("PYTHONPATH")
    }

    /// The first fixes the order of a set of strings. `getpass.getuser` needs the second.
    fn variables(&self) -> &'static [(&'static str, &'static str)] {
        &[("PYTHONHASHSEED", "0"), ("LOGNAME", "student")]
    }

    fn quiet_variable(&self) -> Option<(&'static str, &'static str)> {
        Some(("PYTHONWARNINGS", "ignore"))
    }

    fn unsteady_words(&self) -> &'static [&'static str] {
        &["random", "secrets", "urandom", "uuid", "threading", "concurrent", "time", "getpid"]
    }

    fn missing_package<'a>(&self, output: &'a str) -> Option<&'a str> {
        captured(pattern!(r"(?:No module named|cannot import name '\w+' from) '([\w.]+)'"), output)
    }

    fn prompts_on_stderr(&self) -> bool {
        true
    }

    fn slowness(&self) -> usize {
        25
    }

    fn find_trace<'a>(&self, output: &'a str) -> Option<Trace<'a>> {
        let opening = pattern!(
            r#"Traceback \(most recent call last\):\n  File|(?m:^)  File "[^\n]*", line [0-9]+\n(?: [^\n]*\n)*(?:Syntax|Indentation|Tab)Error"#
        );
        let start = opening.find(output)?.start();
        Some(Trace { start, headline: unindented_lines(&output[start..]).next_back() })
    }

    fn flush_for(&self, call: &Call<'_>) -> Option<&'static str> {
        let is_unflushed =
            call.callee == "sys.stdout.write" || call.callee.starts_with("sys.stdin.read");
        is_unflushed.then_some("sys.stdout.flush()")
    }

    fn final_wait(&self, source: &Source) -> Option<usize> {
        let mut last = source.root()?;
        while last.kind() != "expression_statement" {
            last = statements(last).pop()?;
        }
        let call = source.call(last.named_child(0)?)?;
        (call.callee == "input").then(|| last.start_byte())
    }
}
