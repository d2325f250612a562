//! What the rest of the program may ask about a language.

use std::borrow::Cow;
use std::ops::Range;
use std::time::Duration;

use crate::sys::Limits;

use regex::Regex;
use toml::Value;

use super::chance::Chance;
use super::debugger::Debugger;
use super::dialect::Dialect;
use super::driver::{Caller, Driver, LinkedDriver, Root};
use super::hosting::Hosting;
use super::linking::Linking;
use super::mistakes::Edit;
use super::source::{Call, Grammar, Source};
use super::syntax::Syntax;
use super::testing::{TestProgram, Testing};
use super::trace::Trace;

pub trait Language: Sync {
    /// Its name in a manifest.
    fn key(&self) -> &'static str;

    /// Its name in a sentence.
    fn title(&self) -> &'static str;

    fn grammar(&self) -> Grammar;

    /// `None` if source rules know only its comments.
    fn syntax(&self) -> Option<&'static dyn Syntax> {
        None
    }

    /// What follows `sources` in a new manifest, for a program that starts in the file `main`.
    fn manifest_lines(&self, main: &str) -> String;

    // Its files.

    /// The extensions of its source files, the usual one first.
    fn extensions(&self) -> &'static [&'static str];

    fn header_extensions(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether a command or a `#!` line that names this program is running this language.
    fn is_run_by(&self, _program: &str) -> bool {
        false
    }

    /// `None` unless its files are compiled apart and linked into machine code.
    fn linking(&self) -> Option<&'static dyn Linking> {
        None
    }

    /// A file as its tools must be given it, where they refuse what editors on Windows save.
    fn normalise<'a>(&self, saved: &'a [u8]) -> Cow<'a, [u8]> {
        saved.into()
    }

    /// Whether its tools refuse a file in any other encoding.
    fn needs_utf8(&self) -> bool {
        false
    }

    /// Whether a file with this name only tells an IDE how the project is laid out.
    fn is_project_file(&self, _name: &str) -> bool {
        false
    }

    /// Whether a file's content decides its [path](Self::required_path), wherever it was found.
    fn places_files(&self) -> bool {
        false
    }

    /// The path at which its tools look for this file, if its content decides that.
    fn required_path(&self, _source: &Source, _name: &str) -> Option<String> {
        None
    }

    /// The paths, from its own folder or the program's, of the files that this one may bring in.
    fn imports(&self, _source: &Source) -> Vec<String> {
        Vec::new()
    }

    /// Those that it brings in however it runs.
    fn certain_imports(&self, _source: &Source) -> Vec<String> {
        Vec::new()
    }

    // Where a program starts.

    /// Whether any of its files can be run, from the top.
    fn is_script(&self) -> bool {
        false
    }

    fn has_main(&self, _source: &Source) -> bool {
        false
    }

    /// What a command calls this file's program, if that is not the file's name. `all` are the
    /// files that are built with it.
    fn program_name(&self, _source: &Source, _name: &str, _all: &[&Source]) -> Option<ProgramName> {
        None
    }

    /// Whether running this script can have no effect, but for what its imports do.
    fn does_nothing(&self, _source: &Source) -> bool {
        false
    }

    /// If the runtime may refuse to start a program of these files: what the program would need.
    fn doubt_of_start(&self, _all: &[&Source]) -> Option<&'static str> {
        None
    }

    /// Whether this is what the runtime says then.
    fn refuses_to_start(&self, _output: &str) -> bool {
        false
    }

    /// The arguments with which its interpreter checks the syntax of files. `build/start.rs` adds more.
    fn syntax_check(&self) -> Option<&'static [&'static str]> {
        None
    }

    // Calling its functions.

    /// Whether this is a set of definitions that a call driver can load, and no program.
    fn only_defines(&self, _source: &Source) -> bool {
        false
    }

    /// The line from which it would read input as it is loaded.
    fn unguarded_input(&self, _source: &Source) -> Option<usize> {
        None
    }

    /// The compiler, if there is one, and the interpreter that its drivers need.
    fn driver_tools(&self) -> Option<(Option<&'static str>, &'static str)> {
        None
    }

    /// The `task` is the functions that students must write, where those are known.
    fn call_driver(&self, _roots: &[Root<'_>], _task: Option<&[String]>) -> Option<Driver> {
        None
    }

    /// In place of [`Self::call_driver`], where the compiler under `[build]` builds it.
    fn linked_driver(&self) -> Option<LinkedDriver> {
        None
    }

    /// For each function in `source`. `all` are the files whose types are in force there.
    fn callers(&self, _source: &Source, _all: &[&Source]) -> Vec<Caller> {
        Vec::new()
    }

    fn testing(&self) -> Option<&'static dyn Testing> {
        None
    }

    /// `None` unless these files hold tests for a framework that writes a report.
    fn test_program(&self, _tests: &[&Source]) -> Option<TestProgram> {
        None
    }

    /// Such a file without the tests that `is_left_out` picks by their class and their name.
    fn without_reported_tests(
        &self,
        _source: &Source,
        _is_left_out: &dyn Fn(&str, &str) -> bool,
    ) -> Option<String> {
        None
    }

    fn packages(&self) -> Option<PackageSource> {
        None
    }

    // Its random numbers.

    /// `None` if they cannot be pinned in this language.
    fn chance(&self, _source: &Source) -> Option<Chance> {
        None
    }

    /// The name and the text of a file that pins them, if it lies on the [search path](Self::search_path).
    fn pin_module(&self) -> Option<(&'static str, &'static str)> {
        None
    }

    /// The text of this file with the pin written into it. Each file of a program has its own `number`.
    fn with_pin(&self, _source: &Source, _number: usize) -> Option<String> {
        None
    }

    /// The standard headers that a file opens with, if compiling those ahead saves time. Each comes
    /// with the place of its name and brackets.
    fn opening_headers<'a>(&self, _: &'a Source) -> Vec<(Range<usize>, &'a str)> {
        Vec::new()
    }

    /// The standard headers whose want explains the compiler's `errors`, where other compilers bring
    /// them in unasked.
    fn missing_headers(&self, _errors: &str) -> Vec<String> {
        Vec::new()
    }

    fn hosting(&self) -> Option<&'static dyn Hosting> {
        None
    }

    fn warm_start(&self) -> Option<WarmStart> {
        None
    }

    // How it runs.

    fn runtime(&self) -> Option<Runtime> {
        None
    }

    /// The variable that tells it where to look for a program's files.
    fn search_path(&self) -> Option<&'static str> {
        None
    }

    /// What it needs in its environment to run the same way each time.
    fn variables(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// The variable that keeps it from printing warnings of its own.
    fn quiet_variable(&self) -> Option<(&'static str, &'static str)> {
        None
    }

    /// Names that suggest that two runs of a program may differ.
    fn unsteady_words(&self) -> &'static [&'static str] {
        &[]
    }

    /// The name of what this output says is not installed.
    fn missing_package<'a>(&self, _output: &'a str) -> Option<&'a str> {
        None
    }

    /// Whether its usual way to ask for input writes the prompt to stderr.
    fn prompts_on_stderr(&self) -> bool {
        false
    }

    /// Roughly how many short runs of a C program take as long as one of its own.
    fn slowness(&self) -> usize {
        1
    }

    /// The report of an uncaught error in what a program printed last.
    fn find_trace<'a>(&self, _output: &'a str) -> Option<Trace<'a>> {
        None
    }

    /// Patterns for the line that names such an error, each with a clause that a beginner can act on.
    fn meanings(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    // Its common mistakes.

    /// `command` is what runs the program, in its own folder.
    fn debugger(&self, _command: &[String]) -> Option<Debugger> {
        None
    }

    /// The variable with which its compiler keeps what a debugger needs.
    fn debugging_variable(&self) -> Option<(&'static str, &'static str)> {
        None
    }

    fn suspects(&self, _source: &Source) -> Vec<Edit> {
        Vec::new()
    }

    /// `None` if no mutants can be made of it.
    fn dialect(&self) -> Option<&'static Dialect> {
        None
    }

    /// The text with each loop counting its rounds, as `mark/explain/loops.rs` describes. It writes `mark` and its
    /// line's number to stderr.
    fn counting_loops(&self, _source: &Source, _mark: &str) -> Option<String> {
        None
    }

    /// If this call can hold a prompt back until after the input: what would flush the prompt.
    fn flush_for(&self, _call: &Call<'_>) -> Option<&'static str> {
        None
    }

    /// The offset of a read whose result is not used, as the last thing that the program does.
    fn final_wait(&self, _source: &Source) -> Option<usize> {
        None
    }
}

/// Which of a manifest's `[packages]` are for it.
pub enum PackageSource {
    /// With a script that looks for each one that it is given.
    Pip {
        check: &'static str,
    },
    Jars,
}

pub struct ProgramName {
    pub name: String,
    /// Whether a program can start there.
    pub can_start: bool,
}

/// How a compiler that runs on a virtual machine can start from an archive of its own loaded code.
pub struct WarmStart {
    pub compiler: &'static str,
    pub options: &'static [&'static str],
    /// What a command holds if it gives the virtual machine options itself.
    pub own_options: &'static str,
    /// The name and the text of a file that is compiled to fill the archive.
    pub sample: (&'static str, &'static str),
    /// These two go before the archive's path.
    pub save_to: &'static str,
    pub load_from: &'static str,
}

/// A virtual machine that must be given options.
pub struct Runtime {
    pub program: &'static str,
    /// Those that it always gets.
    pub settings: &'static [&'static str],
    /// Those that fit it to a run's limits.
    pub options: fn(&Limits) -> Vec<String>,
    /// A shell pattern for the arguments with which a command makes those choices itself.
    pub own_options: &'static str,
    /// Processor time for it to start, which is not the student's to answer for.
    pub start_up: Duration,
}

/// What the first group of `pattern` matches.
pub(super) fn captured<'a>(pattern: &Regex, text: &'a str) -> Option<&'a str> {
    Some(pattern.captures(text)?.get(1)?.as_str())
}

/// The `build` and `run` lines of a manifest.
pub fn command_lines(build: Option<&str>, run: &str) -> String {
    let build = build.map(|build| format!("build = {}\n", Value::from(build)));
    format!("{}run = {}\n", build.unwrap_or_default(), Value::from(run))
}

pub(super) fn shell_word(file: &str) -> Cow<'_, str> {
    shlex::try_quote(file).unwrap_or_default()
}
