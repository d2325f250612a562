//! What passes between the harness and our driver for a framework.
//!
//! The order is a file, which the driver deletes before any of the student's code runs. It has a key, and then
//! the class and the name of each test to run, with a NUL between each. With no test, it asks for their names.
//!
//! For each test the driver adds to its report: the key, the class, the name, the result's word, the number of
//! skips, the score, the weight, the visibility, the description, the message and the trace, each with a NUL
//! after it. So neither an exit status nor a file that a program writes blindly can pass a test. Before a test
//! it prints a mark on stdout and on stderr.

use super::shared_run::{ReportReader, Reported, SharedRun};
use crate::assignment::{Marks, UnitTest};
use crate::dialogue::{Exchange, Start, TestResult};
use crate::error::Result;
use crate::files::Files;
use crate::run::Launch;
use crate::sys::Launcher;
use crate::text::decode;

const ORDER: &str = ".exerciser/order";
const REPORT: &str = ".exerciser/report";
const OUTPUT_MARK: &[u8] = b"\x1e\x1fexerciser\x1f\x1e";

pub fn run(
    launch: Launch<'_>,
    hidden_files: &Files,
    tests: &[&UnitTest],
    launcher: &Launcher,
) -> Result<SharedRun> {
    let key = format!("{:032x}", rand::random::<u128>());
    let names = tests.iter().flat_map(|test| [test.class.as_str(), &test.name]);
    let order = [key.as_str()].into_iter().chain(names).collect::<Vec<_>>().join("\0");
    let mut given = if launch.is_hidden { hidden_files.clone() } else { Files::new() };
    given.push((ORDER.to_owned(), order.into()));
    let reader = ReportReader::new(Start { given, ..Start::default() }, Some(REPORT));
    let mut whole = launch.record(&reader, launcher)?;

    let report = decode(whole.file(REPORT).unwrap_or_default()).into_owned();
    let mut reported: Vec<_> =
        report.split(&format!("{key}\0")).skip(1).filter_map(parse).collect();
    let Exchange { stdout, stderr, .. } = &mut whole.exchanges[0];
    let parts = [&*stdout, &*stderr].map(|stream| parts_of(stream));
    let output_of = |index: usize| {
        parts
            .each_ref()
            .map(|parts| [parts[0], parts.get(index + 1).copied().unwrap_or_default()].concat())
    };
    for report in &mut reported {
        if let Some(index) = tests.iter().position(|test| test.is(&report.test)) {
            [report.output.stdout, report.output.stderr] = output_of(index);
        }
    }
    [*stdout, *stderr] = parts.map(|parts| parts.concat());
    Ok(SharedRun { whole, reported })
}

/// What comes before the first mark, and after each.
fn parts_of(stream: &[u8]) -> Vec<&[u8]> {
    let mut parts = Vec::new();
    let mut start = 0;
    for mark in memchr::memmem::find_iter(stream, OUTPUT_MARK) {
        parts.push(&stream[start..mark]);
        start = mark + OUTPUT_MARK.len();
    }
    parts.push(&stream[start..]);
    parts
}

fn parse(record: &str) -> Option<Reported> {
    let fields: Vec<_> = record.strip_suffix('\0')?.split('\0').collect();
    let [class, name, word, skips, score, weight, visibility, description, message, trace] =
        fields[..]
    else {
        return None;
    };
    let result = match word {
        "passed" => TestResult::Passed,
        "failed" => TestResult::Failed,
        "raised" => TestResult::Raised,
        "skipped" => TestResult::Skipped,
        "unbuilt" => TestResult::Unbuilt,
        "absent" => TestResult::Absent,
        "starved" => TestResult::Starved,
        _ => return None,
    };
    let number = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
    let Reported { mut test, mut run, output } = Reported::new(class, name, result, message);
    (run.skips, run.score, run.weight) = (skips.parse().ok()?, number(score), number(weight));
    run.trace = trace.to_owned();
    test.weight = run.weight.map(Marks::nearest);
    test.visibility = Some(visibility.to_owned()).filter(|word| !word.is_empty());
    test.description = description.to_owned();
    Some(Reported { test, run, output })
}
