//! autotest's tests as cases, each worth one mark.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::parameters::Parameters;
use super::syntax;
use super::value::Value;
use crate::dialogue::{Ending, Template, Transcript};
use crate::error::{Error, Result};
use crate::files::{read_limited, really_lies_in, stays_inside};
use crate::import::command::{self, Builds};
use crate::import::document::{from_windows, read_text};
use crate::import::listing::{LARGEST_FILE, LARGEST_SUITE, list, too_large};
use crate::import::programs;
use crate::import::run::Run;
use crate::import::suite::{self, Case, Converted, Group, Program, Suite, whole_marks};
use crate::judge::Comparison;
use crate::text::{line_number, pattern, quote};

const USUAL_SECONDS: f64 = 60.0;
const USUAL_STACK_MEGABYTES: f64 = 32.0;

pub fn read(file: &Path) -> Result<Suite> {
    let text = read_text(file)?;
    let tests = syntax::parse(&text).map_err(|(message, at)| {
        Error::input(message)
            .help("in autotest's tests.txt, a line is an optional label and then name=value pairs")
            .at(file.display(), line_number(text.as_bytes(), at))
    })?;
    let file = file.canonicalize().map_err(|why| Error::unreadable(file, why))?;
    let mut reader = Reader {
        folder: file.parent().unwrap_or(&file),
        suite: Suite { format: "autotest tests", stderr: Some("compared"), ..Suite::default() },
        withheld: BTreeSet::new(),
        named: BTreeSet::new(),
        solutions: BTreeSet::new(),
        bytes: 0,
    };
    if tests.iter().any(|(_, values)| values.contains_key("checkers")) {
        reader.suite.leave_out("`checkers`", "they are not run: see source rules in the manual");
    }
    for (label, values) in tests {
        if let Err(why) = Parameters::new(values).and_then(|test| reader.add(&label, &test)) {
            reader.suite.leave_out(label, why);
        }
        if reader.bytes > LARGEST_SUITE {
            return Err(too_large(reader.folder, format!("{LARGEST_SUITE} bytes of cases")));
        }
    }
    reader.provide_other_files(&file)?;
    let mut suite = reader.suite;
    suite.note_longest_timeout();
    programs::merge(&mut suite);
    Ok(suite)
}

struct Reader<'a> {
    folder: &'a Path,
    suite: Suite,
    /// The students' own files, and those that hold a test's input or what it expects.
    withheld: BTreeSet<String>,
    /// The words of the commands, but for the students' own files. Also those of theirs that it replaces.
    named: BTreeSet<String>,
    solutions: BTreeSet<String>,
    bytes: usize,
}

impl Reader<'_> {
    fn add(&mut self, label: &str, test: &Parameters) -> Converted<()> {
        let students = test.files()?;
        self.withheld.extend(students.iter().cloned().chain([test.program()?]));
        let supplied = students.iter().filter(|name| self.folder.join(name).is_file()).cloned();
        let supplied: Vec<_> = supplied.collect();
        // autotest puts the suite's own in their place. If that left nothing to write, they are a solution.
        let is_solution = supplied.len() == students.len();
        if is_solution { &mut self.solutions } else { &mut self.named }.extend(supplied);
        let builds = test.builds()?;
        let run = Run {
            shell: "sh",
            command: test.run_command()?,
            input: String::new(),
            is_cut_short: false,
        };
        let setup = test.command("setup_command").map(|command| Run { command, ..run.clone() });
        for command in builds.iter().chain(setup.iter().chain([&run]).map(|it| &it.command)) {
            command::check_supported(command)?;
            let words = command::paths(command).map(str::to_owned);
            self.named.extend(words.filter(|word| !students.contains(word)));
        }
        let (program, mut start) = run.after(setup.as_slice(), &builds, &Builds::default());
        start.piped = Some(Arc::new(self.stream(label, test, "stdin")?.unwrap_or_default()));

        let files = self.expected_files(test)?;
        let stderr = self.stream(label, test, "expected_stderr")?;
        let stdout = self.stream(label, test, "expected_stdout")?;
        if stdout.is_none() && stderr.is_none() && files.is_empty() {
            return Err("it has no `expected_stdout`".to_owned());
        }
        let mut transcript =
            suite::transcript(start, &stdout.unwrap_or_default(), Ending::Exit(None));
        transcript.exchanges[0].stderr = Template::literal(&stderr.unwrap_or_default());
        let description = test.text("description").unwrap_or(label).to_owned();
        let transcript = Transcript { description, files, ..transcript };

        let group = self.group(&test.program()?, program, Comparison::Autotest(test.comparison()?));
        group.cases.push(Case { name: label.to_owned(), hint: None, transcript });
        group.marks = whole_marks(group.cases.len());
        self.raise_limits(test);
        Ok(())
    }

    /// An older suite keeps it in a file such as `LABEL.stdin` or `LABEL.stdout`.
    fn stream(&mut self, label: &str, test: &Parameters, name: &str) -> Converted<Option<Vec<u8>>> {
        if let Some(value) = test.get(name) {
            return self.content(value).map(Some);
        }
        let files =
            [name, name.trim_start_matches("expected_")].map(|end| format!("{label}.{end}"));
        let file = files.iter().find(|file| self.folder.join(file).exists());
        file.map(|file| self.file(file)).transpose()
    }

    /// A list names the files that hold it.
    fn content(&mut self, value: &Value) -> Converted<Vec<u8>> {
        if let Some(text) = value.text() {
            self.bytes += text.len();
            return Ok(text.into());
        }
        let names =
            value.words().ok_or("its input or output is neither text nor a list of files")?;
        let parts: Converted<Vec<_>> = names.iter().map(|name| self.file(name)).collect();
        Ok(parts?.concat())
    }

    fn file(&mut self, name: &str) -> Converted<Vec<u8>> {
        self.withheld.insert(name.to_owned());
        let bytes = self.bytes_of(name)?;
        Ok(from_windows(&bytes).unwrap_or(bytes))
    }

    fn bytes_of(&mut self, name: &str) -> Converted<Vec<u8>> {
        let path = self.folder.join(name);
        if !really_lies_in(&path, self.folder) {
            return Err(format!("the suite's folder has no file {}", quote(name)));
        }
        let bytes = read_limited(&path, if self.bytes > LARGEST_SUITE { 0 } else { LARGEST_FILE });
        let bytes = bytes.map_err(|why| format!("cannot read {}: {why}", quote(name)))?;
        self.bytes += bytes.len();
        Ok(bytes)
    }

    fn expected_files(&mut self, test: &Parameters) -> Converted<Vec<(String, Template)>> {
        let entries = match test.get("expected_files") {
            None => return Ok(Vec::new()),
            Some(Value::Table(entries)) if entries.iter().all(|(it, _)| stays_inside(it)) => {
                entries
            }
            Some(_) => return Err("its `expected_files` is not a table of files".to_owned()),
        };
        let mut files = Vec::new();
        for (name, value) in entries {
            files.push((name.clone(), Template::literal(&self.content(value)?)));
        }
        Ok(files)
    }

    /// The group for the tests that run this program and are compared in this way.
    fn group(&mut self, name: &str, program: Program, comparison: Comparison) -> &mut Group {
        let groups = &mut self.suite.groups;
        let program = Some(program);
        let known =
            groups.iter().position(|it| it.program == program && it.comparison == comparison);
        let index = known.unwrap_or_else(|| {
            groups.push(Group::new(name, program, comparison));
            groups.len() - 1
        });
        &mut groups[index]
    }

    fn raise_limits(&mut self, test: &Parameters) {
        self.suite.raise_limit("stack_megabytes", USUAL_STACK_MEGABYTES);
        self.suite.allow_seconds(test.number("max_cpu_seconds").unwrap_or(USUAL_SECONDS));
        for (parameter, key, unit, usual) in [
            ("max_stdout_bytes", "output_bytes", 1.0, 50_000.0),
            ("max_rss_bytes", "memory_megabytes", 1e6, 256.0),
            ("max_stack_bytes", "stack_megabytes", 1e6, USUAL_STACK_MEGABYTES),
        ] {
            let limit = test.number(parameter).map(|bytes| (bytes / unit).min(1e6).ceil());
            if let Some(limit) = limit.filter(|&limit| limit > usual) {
                self.suite.raise_limit(key, limit);
            }
        }
    }

    /// autotest copies its whole folder beside the student's files. The answers stay out of it here.
    fn provide_other_files(&mut self, own: &Path) -> Result<()> {
        let is_of_a_test = pattern!(r"\.(?:stdin|stdout|stderr|expected_\w+)$");
        let is_an_answer =
            pattern!(r"(?i)(?:^|[^a-z])(?:solution|soln|sol|model|answer|reference)s?(?:$|[^a-z])");
        for path in list(self.folder)?.into_iter().filter(|path| path != own) {
            let name = path.strip_prefix(self.folder).unwrap_or(&path).to_string_lossy();
            let is_kept_back = self.withheld.contains(&*name)
                || is_of_a_test.is_match(&name)
                || is_an_answer.is_match(&name);
            if !self.solutions.contains(&*name) && (self.named.contains(&*name) || !is_kept_back) {
                match self.bytes_of(&name) {
                    Ok(bytes) => drop(self.suite.provided.insert(name.into_owned(), bytes)),
                    Err(why) => self.suite.leave_out(name, why),
                }
            }
        }
        self.suite.note_provided_files();
        Ok(())
    }
}
