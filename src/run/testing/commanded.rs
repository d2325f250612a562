//! Running a group's own command, and reading the report that it writes.

use std::collections::BTreeMap;

use super::shared_run::{ReportReader, Reported, SharedRun};
use super::{junit_xml, tap};
use crate::assignment::{TestCommand, UnitTest};
use crate::dialogue::{Outcome, Start, TestResult};
use crate::error::Result;
use crate::run::Launch;
use crate::sys::Launcher;
use crate::text::from_saved;

/// The one test of a command that writes no report.
const ONLY_TEST: &str = "all";
/// How many times a test's limit all of them get, if none can be run alone.
const SHARED_TIME: u32 = 5;

/// With no `test`, or no way to choose one, it runs them all.
pub fn run(
    mut launch: Launch<'_>,
    command: &TestCommand,
    test: Option<&UnitTest>,
    launcher: &Launcher,
) -> Result<SharedRun> {
    let chosen = test.filter(|_| command.alone.is_some());
    if command.alone.is_none() {
        launch.config.limits.cpu *= SHARED_TIME;
    }
    let arguments =
        chosen.iter().flat_map(|test| [test.class.clone(), test.name.clone()]).collect();
    let reader =
        ReportReader::new(Start { arguments, ..Start::default() }, command.report.as_deref());
    let mut whole = launch.record(&reader, launcher)?;
    // This is how the shell tells of a signal.
    if let Outcome::Exited(status @ 129..=159) = whole.outcome {
        whole.outcome = Outcome::Crashed { signal: i32::from(status) - 128 };
    }
    // What all of them print may give a hidden one away.
    if chosen.is_none() && command.has_hidden_tests {
        whole.exchanges[0] = Default::default();
    }
    let mut reported = match (&command.report, whole.outcome) {
        (Some(report), _) => parse(&from_saved(whole.file(report).unwrap_or_default())),
        (None, Outcome::Exited(status)) => vec![by_status(status)],
        (None, _) => Vec::new(),
    };
    if let [only] = &mut reported[..] {
        only.output = whole.exchanges[0].clone();
    }
    Ok(SharedRun { whole, reported })
}

/// Tests that share a name are told apart by their order.
fn parse(report: &str) -> Vec<Reported> {
    let mut reported = if report.trim_start().starts_with('<') {
        junit_xml::parse(report)
    } else {
        tap::parse(report)
    };
    let mut seen: BTreeMap<String, usize> = BTreeMap::new();
    for Reported { test, .. } in &mut reported {
        let count = seen.entry(test.id()).or_default();
        *count += 1;
        if *count > 1 {
            test.name += &format!("/{count}");
        }
    }
    reported
}

fn by_status(status: u8) -> Reported {
    let result = if status == 0 { TestResult::Passed } else { TestResult::Failed };
    Reported::new("", ONLY_TEST, result, &format!("the command ended with status {status}"))
}
