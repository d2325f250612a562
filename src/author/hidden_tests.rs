//! Keeping the source of hidden unit tests out of a student's bundle.

use crate::assignment::{Assignment, Case, CourseFile, Program, Script, Suite};
use crate::dialogue::Input;
use crate::language::{Gaps, Test};
use crate::text::{decode, pattern};

/// `file` as students may have it, given the cases that they are `shown`.
pub fn without_hidden_tests(
    file: &CourseFile,
    assignment: &Assignment,
    shown: &[&Case],
) -> Vec<u8> {
    let Some(tests) = Suite::of(file.clone()) else { return file.bytes.clone() };
    let is_suite =
        assignment.programs.iter().filter_map(Program::suite).any(|it| it.file.bytes == file.bytes);
    if is_suite {
        let own = assignment.cases().filter(|(group, case)| {
            let suite = assignment.programs[group.program].suite();
            suite.is_some_and(|it| it.file.bytes == file.bytes) && is_among(case, shown)
        });
        let ids: Vec<_> = own.filter_map(|(_, case)| Some(&case.script.test()?.id)).collect();
        return tests.with_only(|test| ids.contains(&&test.id()), Gaps::Closed);
    }
    // A course may run a provided file of tests itself, and name one of them in each case.
    let keeps = |test: &Test<'_>| {
        let mut naming = assignment.cases().filter(|(_, case)| names(case, test.name)).peekable();
        naming.peek().is_none() || naming.any(|(_, case)| is_among(case, shown))
    };
    tests.with_only(keeps, Gaps::Closed)
}

fn is_among(case: &Case, cases: &[&Case]) -> bool {
    cases.iter().any(|other| other.name == case.name)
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
