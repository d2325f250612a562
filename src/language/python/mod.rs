//! Python.

mod helpers;
mod hosting;
mod names;
mod start;
mod suite;
mod suspects;
mod syntax;
mod traceback;

use self::names::Import;
use crate::language::chance::Chance;
use crate::language::debugger::{Debugger, pdb};
use crate::language::definition::{Language, PackageSource, captured, command_lines, shell_word};
use crate::language::dialect::{self, Dialect};
use crate::language::driver::{Driver, Root};
use crate::language::hosting::Hosting;
use crate::language::mistakes::Edit;
use crate::language::source::{Call, Grammar, Source, statements};
use crate::language::syntax::Syntax;
use crate::language::testing::Testing;
use crate::language::trace::Trace;
use crate::text::pattern;

pub struct Python;

impl Language for Python {
    fn key(&self) -> &'static str {
        "python"
    }

    fn title(&self) -> &'static str {
        "Python"
    }

    fn dialect(&self) -> Option<&'static Dialect> {
        Some(&dialect::PYTHON)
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
        program.starts_with("python") && !program.ends_with(".py")
    }

    fn imports(&self, source: &Source) -> Vec<String> {
        names::imports(source).iter().flat_map(Import::files).collect()
    }

    fn certain_imports(&self, source: &Source) -> Vec<String> {
        names::imports(source).iter().filter(|it| it.is_certain).flat_map(Import::files).collect()
    }

    fn needs_utf8(&self) -> bool {
        true
    }

    fn is_script(&self) -> bool {
        true
    }

    fn does_nothing(&self, source: &Source) -> bool {
        start::does_nothing(source)
    }

    fn syntax_check(&self) -> Option<&'static [&'static str]> {
        Some(&["-I", "-S", "-W", "ignore", "-c", include_str!("check_syntax.py")])
    }

    fn only_defines(&self, source: &Source) -> bool {
        start::only_defines(source)
    }

    fn unguarded_input(&self, source: &Source) -> Option<usize> {
        start::unguarded_input(source)
    }

    fn driver_tools(&self) -> Option<(Option<&'static str>, &'static str)> {
        Some((None, "python3"))
    }

    fn call_driver(&self, roots: &[Root<'_>], task: Option<&[String]>) -> Option<Driver> {
        let task = task.map_or("*".to_owned(), |functions| functions.join(",") + ",");
        let files = roots.iter().map(|root| {
            format!("{}:{}", root.name, start::unguarded_input(root.source).unwrap_or(0))
        });
        Some(Driver {
            files: vec![(hosting::CALL_DRIVER, include_str!("call_driver.py"))],
            build: None,
            arguments: ["-B", hosting::CALL_DRIVER, &task]
                .map(String::from)
                .into_iter()
                .chain(files)
                .collect(),
        })
    }

    fn testing(&self) -> Option<&'static dyn Testing> {
        Some(&suite::PythonTesting)
    }

    fn packages(&self) -> Option<PackageSource> {
        Some(PackageSource::Pip { check: include_str!("check_packages.py") })
    }

    fn chance(&self, source: &Source) -> Option<Chance> {
        let imports = names::imports(source);
        let modules: Vec<_> = imports.iter().filter_map(|it| it.path.split('.').next()).collect();
        let tokens: Vec<_> = source.tokens().iter().map(|token| token.text).collect();
        let has_own_generator = modules.contains(&"numpy") && tokens.contains(&"random");
        Some(Chance {
            from_library: modules.contains(&"random"),
            from_entropy: has_own_generator
                || ["secrets", "SystemRandom", "urandom", "uuid4"]
                    .iter()
                    .any(|it| tokens.contains(it)),
            reads_clock: modules.contains(&"time") || modules.contains(&"datetime"),
            seeds_by_variable: false,
        })
    }

    fn pin_module(&self) -> Option<(&'static str, &'static str)> {
        Some(("sitecustomize.py", include_str!("sitecustomize.py")))
    }

    fn hosting(&self) -> Option<&'static dyn Hosting> {
        Some(&hosting::PythonHosting)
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
        // An installed package may be too old to have a name. A student's own file is no package.
        let too_old = pattern!(
            r"cannot import name '\w+' from '([\w.]+)' \(.*(?:-packages/|/lib(?:64)?/python)"
        );
        captured(pattern!(r"No module named '([\w.]+)'"), output).or(captured(too_old, output))
    }

    fn prompts_on_stderr(&self) -> bool {
        true
    }

    fn slowness(&self) -> usize {
        25
    }

    fn find_trace<'a>(&self, output: &'a str) -> Option<Trace<'a>> {
        traceback::find(output)
    }

    fn meanings(&self) -> &'static [(&'static str, &'static str)] {
        traceback::MEANINGS
    }

    fn debugger(&self, command: &[String]) -> Option<Debugger> {
        pdb(command)
    }

    fn suspects(&self, source: &Source) -> Vec<Edit> {
        suspects::all(source)
    }

    fn counting_loops(&self, source: &Source, mark: &str) -> Option<String> {
        Some(suspects::counting_loops(source, mark))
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
