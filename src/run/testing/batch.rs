//! Which tests share a run, and when its word on one of them counts.

use std::sync::Arc;

use super::shared_run::{Reported, SharedRun};
use super::{commanded, driven};
use crate::assignment::UnitTest;
use crate::build::TestRig;
use crate::dialogue::{Exchange, Outcome, Recording, Start, TestResult, TestRun};
use crate::error::{Error, Result};
use crate::run::Launch;
use crate::sys::Launcher;

/// After this many shared runs that gave nothing, the rest of the tests are run alone.
const MOST_FRUITLESS: usize = 2;
/// For a test that a busy machine keeps from finishing in its framework's time.
const MOST_TRIES: usize = 4;
/// Of each stream, this many bytes from its end are kept.
const KEPT_OUTPUT: usize = 20_000;

/// What a case that is a test starts with. It says which test it is.
pub fn start_of_test(test: &UnitTest, is_public: bool) -> Start {
    let audience = if is_public { "public" } else { "hidden" };
    let arguments =
        vec![test.class.clone(), test.name.clone(), test.skips.to_string(), audience.to_owned()];
    Start { arguments, given: Vec::new(), piped: Some(Arc::default()) }
}

/// Also says whether it is hidden.
fn test_in(start: &Start) -> Result<(UnitTest, bool)> {
    let [class, name, skips, audience] = &start.arguments[..] else {
        return Err(Error::harness("a run of tests names none"));
    };
    let skips = skips.parse().unwrap_or_default();
    Ok((
        UnitTest { class: class.clone(), name: name.clone(), skips, ..UnitTest::default() },
        audience == "hidden",
    ))
}

impl Launch<'_> {
    /// The tests that the framework finds, or else the run in which it failed to.
    pub fn find_tests(
        self,
        launcher: &Launcher,
    ) -> Result<std::result::Result<Vec<Reported>, Recording>> {
        let mut launch = Self { is_hidden: true, ..self };
        launch.config.limits.cpu *= 10;
        let shared = launch.run_tests(&[], launcher)?;
        let is_driven = matches!(self.executable.tests, Some(TestRig::Driver { .. }));
        let is_whole = match shared.whole.outcome {
            Outcome::Exited(status) if is_driven => status == 0,
            Outcome::Exited(_) => !shared.reported.is_empty(),
            _ => false,
        };
        if is_whole && shared.reported.iter().all(|reported| !reported.test.name.is_empty()) {
            return Ok(Ok(shared.reported));
        }
        Ok(Err(self.recording_of(&UnitTest::default(), &Arc::default(), &shared, launcher)))
    }

    /// In a run of its own.
    pub fn play_test(self, start: &Arc<Start>, launcher: &Launcher) -> Result<Recording> {
        let (test, is_hidden) = test_in(start)?;
        let mut tries = 1;
        loop {
            let shared = Self { is_hidden, ..self }.run_tests(&[&test], launcher)?;
            if result_in(&shared, &test) != Some(TestResult::Starved) || tries == MOST_TRIES {
                return Ok(self.recording_of(&test, start, &shared, launcher));
            }
            tries += 1;
        }
    }

    /// A recording for each of these, or `None` where it must be played alone. A driver's must be all public,
    /// or all hidden.
    pub fn play_together(
        self,
        starts: &[Arc<Start>],
        launcher: &Launcher,
    ) -> Result<Vec<Option<Recording>>> {
        let (tests, hidden): (Vec<_>, Vec<_>) =
            starts.iter().map(|start| test_in(start)).collect::<Result<_>>()?;
        let launch = Self { is_hidden: hidden.contains(&true), ..self };
        let mut recordings = vec![None; tests.len()];
        let mut next = 0;
        let mut fruitless = 0;
        while tests.len() > next + 1 && fruitless < MOST_FRUITLESS {
            let shared = launch.run_tests(&tests[next..].iter().collect::<Vec<_>>(), launcher)?;
            for (index, test) in tests.iter().enumerate().skip(next) {
                if self.is_settled(result_in(&shared, test)) {
                    recordings[index] =
                        Some(self.recording_of(test, &starts[index], &shared, launcher));
                }
            }
            if matches!(self.executable.tests, Some(TestRig::Command(_))) {
                break;
            }
            let done = tests[next..].iter().rposition(|test| result_in(&shared, test).is_some());
            // The one after the last that was reported is taken to have ended the run.
            let has_broken_off = done.is_none() || shared.whole.outcome != Outcome::Exited(0);
            next += done.map_or(0, |last| last + 1) + usize::from(has_broken_off);
            fruitless += usize::from(done.is_none());
        }
        Ok(recordings)
    }

    fn is_settled(self, result: Option<TestResult>) -> bool {
        match (&self.executable.tests, result) {
            (Some(TestRig::Command(command)), _) => result.is_some() || command.alone.is_none(),
            (_, None | Some(TestResult::Starved)) => false,
            (Some(TestRig::Driver { keeps_tests_apart: false, .. }), Some(result)) => {
                matches!(result, TestResult::Passed | TestResult::Unbuilt)
            }
            _ => true,
        }
    }

    fn run_tests(self, tests: &[&UnitTest], launcher: &Launcher) -> Result<SharedRun> {
        match (&self.executable.tests, tests) {
            (Some(TestRig::Driver { hidden_files, .. }), _) => {
                driven::run(self, hidden_files, tests, launcher)
            }
            (Some(TestRig::Command(command)), [only]) => {
                commanded::run(self, command, Some(only), launcher)
            }
            (Some(TestRig::Command(command)), _) => commanded::run(self, command, None, launcher),
            (None, _) => Err(Error::harness("this program has no tests")),
        }
    }

    /// A test that the run did not report has the run's own ending.
    fn recording_of(
        self,
        test: &UnitTest,
        start: &Arc<Start>,
        shared: &SharedRun,
        launcher: &Launcher,
    ) -> Recording {
        let SharedRun { whole, reported } = shared;
        let is_driven = matches!(self.executable.tests, Some(TestRig::Driver { .. }));
        let (mut run, output, outcome) =
            match reported.iter().find(|reported| reported.test.is(test)) {
                Some(Reported { run, output, .. }) => (run.clone(), output, Outcome::Exited(0)),
                None => (TestRun::default(), &whole.exchanges[0], whole.outcome),
            };
        run.result = match (run.result, outcome) {
            (TestResult::Passed, _) if run.skips > test.skips => TestResult::Skipped,
            (TestResult::Unfinished, Outcome::Exited(_)) if !is_driven => TestResult::Absent,
            (result, _) => result,
        };
        let exchange = Exchange {
            typed: None,
            stdout: end_of(&output.stdout),
            stderr: end_of(&output.stderr),
        };
        let mut recording = Recording {
            start: Arc::clone(start),
            seed: whole.seed,
            exchanges: vec![exchange],
            files: Vec::new(),
            outcome,
            exception: None,
            refusals: whole.refusals.clone(),
            test: Some(run),
            rests_on_unset: false,
        };
        self.tidy(&mut recording, launcher);
        recording
    }
}

fn result_in(shared: &SharedRun, test: &UnitTest) -> Option<TestResult> {
    shared
        .reported
        .iter()
        .find(|reported| reported.test.is(test))
        .map(|reported| reported.run.result)
}

/// It starts with a whole line.
fn end_of(output: &[u8]) -> Vec<u8> {
    let Some(cut) = output.len().checked_sub(KEPT_OUTPUT) else { return output.to_vec() };
    output[cut + memchr::memchr(b'\n', &output[cut..]).map_or(0, |newline| newline + 1)..].to_vec()
}
