//! Keeping hidden unit tests, and the data that only they read, out of a student's bundle.

use std::collections::BTreeSet;

use crate::assignment::{
    Assignment, Case, CourseFile, Folder, Group, Program, Script, Suite, UnitTest,
};
use crate::build::Reference;
use crate::dialogue::Input;
use crate::error::{Error, Result};
use crate::files::Files;
use crate::language::{self, Definition, Gaps, Parsed};
use crate::mark::Collector;
use crate::sys::Launcher;
use crate::text::{decode, encode, pattern};

/// `file` as students may have it, given the cases that they are `shown`. `None` if they may not.
pub fn without_hidden_tests(
    file: &CourseFile,
    assignment: &Assignment,
    shown: &[(&Group, &Case)],
) -> Option<Vec<u8>> {
    let programs = &assignment.programs;
    let tests_where = |is_wanted: &dyn Fn(&Program) -> bool| -> Vec<&UnitTest> {
        let own = shown.iter().filter(|(group, _)| is_wanted(&programs[group.program]));
        own.filter_map(|(_, case)| case.script.test()).collect()
    };
    let is_its_suite =
        |program: &Program| program.suite().is_some_and(|suite| suite.file.bytes == file.bytes);
    if let Some(suite) =
        programs.iter().find(|program| is_its_suite(program)).and_then(Program::suite)
    {
        return Some(suite.with_only(&tests_where(&is_its_suite), Gaps::Closed));
    }
    if shown.len() == assignment.cases().count() {
        return Some(file.bytes.clone());
    }
    let is_for_hidden_tests = programs
        .iter()
        .filter_map(Program::suite)
        .any(|suite| suite.hidden_files.contains(&file.name));
    // Nothing shows which files a dialogue reads.
    let is_typed_to = shown.iter().any(|(group, case)| {
        case.script.test().is_none()
            && programs[group.program].course_files().any(|own| own == file)
    });
    if is_for_hidden_tests && !is_typed_to {
        return None;
    }
    let reported = tests_where(&|program| program.test_command().is_some());
    let cut = without_reported_tests(file, assignment, &reported)
        .or_else(|| without_named_tests(file, assignment, shown));
    Some(cut.unwrap_or_else(|| file.bytes.clone()))
}

/// A report may give a test with its parameters or its parts, as in `Small/Sums.adds/0`.
fn without_reported_tests(
    file: &CourseFile,
    assignment: &Assignment,
    shown: &[&UnitTest],
) -> Option<Vec<u8>> {
    let commanded = assignment
        .cases()
        .filter(|(group, _)| assignment.programs[group.program].test_command().is_some());
    let all: Vec<_> = commanded.filter_map(|(_, case)| case.script.test()).collect();
    let language = language::of_file(&file.name, b"", None).filter(|_| all.len() > shown.len())?;
    let is_left_out = |class: &str, name: &str| {
        !shown.iter().any(|test| {
            let own = test.name.strip_prefix("Scenario: ").unwrap_or(&test.name);
            let has_name =
                own.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
            has_name && (class.is_empty() || test.class.split('/').any(|part| part == class))
        })
    };
    let parsed = Parsed::new(language, &file.bytes);
    language.without_reported_tests(&parsed.source, &is_left_out).map(|text| encode(&text))
}

/// A course may run a provided file of tests itself, and name one of them in each case.
fn without_named_tests(
    file: &CourseFile,
    assignment: &Assignment,
    shown: &[(&Group, &Case)],
) -> Option<Vec<u8>> {
    let suite = Suite::of(file.clone())?;
    let is_hidden = |test: &Definition<'_>| {
        assignment.cases().any(|(_, case)| names(case, test.name))
            && !shown.iter().any(|(_, case)| names(case, test.name))
    };
    let tests = suite.definitions().into_iter().filter(|found| found.looks_like_test);
    let (left_out, kept): (Vec<_>, Vec<_>) = tests.partition(is_hidden);
    (!left_out.is_empty())
        .then(|| suite.without([&left_out, &kept], &BTreeSet::new(), Gaps::Closed))
}

/// Whether the case's arguments or its input hold this word.
fn names(case: &Case, word: &str) -> bool {
    let Script::Snapshot(transcript) = &case.script else { return false };
    let typed = transcript
        .inputs()
        .filter_map(|it| if let Input::Line(line) = it { Some(&line[..]) } else { None });
    let inputs = typed.chain(transcript.start.piped.as_ref().map(|it| &it[..])).map(decode);
    let mut texts = transcript.start.arguments.iter().map(Into::into).chain(inputs);
    texts.any(|text| pattern!(r"\w+").find_iter(&text).any(|found| found.as_str() == word))
}

/// Refuses a `bundle` in which a framework finds any test but the public ones, or misses one of those.
pub fn check_bundled_tests(
    assignment: &Assignment,
    bundle: &Files,
    launcher: &Launcher,
) -> Result<()> {
    let folder = launcher.new_folder()?;
    folder.put_all(bundle)?;
    let bundled = Assignment::load(Folder::Disk(folder.path().to_owned()))?;
    let reference = Reference::find(assignment, launcher)?;
    let collector = Collector { assignment: &bundled, reference: reference.as_ref() };
    let shown: Vec<_> = bundled.cases().filter_map(|(_, case)| case.script.test()).collect();
    for group in bundled.groups.iter().filter(|group| group.listing.is_some()) {
        let found = collector.tests_found(group, launcher).map_err(|error| {
            let message =
                format!("without the hidden tests, {}\nNothing was written.", error.message);
            Error { message, ..error }.help(OWN_FILE)
        })?;
        let hidden = assignment
            .cases()
            .filter(|(_, case)| !case.public)
            .filter_map(|(_, case)| case.script.test());
        let mut hidden = hidden.filter(|test| !shown.iter().any(|other| other.is(test)));
        let is_found = |test: &&UnitTest| found.iter().any(|other| other.is(test));
        let mut public = group.cases.iter().filter_map(|case| case.script.test());
        let problem = match (hidden.find(is_found), public.find(|test| !is_found(test))) {
            (Some(test), _) => {
                format!("the hidden test `{}` cannot be cut out of its file", test.id())
            }
            (None, Some(test)) => {
                format!("the public test `{}` is lost with the hidden ones", test.id())
            }
            (None, None) => continue,
        };
        return Err(Error::input(format!("{problem}, so nothing was written")).help(OWN_FILE));
    }
    Ok(())
}

const OWN_FILE: &str =
    "put the hidden tests in a file and a group of their own, with `public = []`";
