//! One run of some tests, and what it said of each.

use std::sync::Arc;

use crate::assignment::UnitTest;
use crate::dialogue::{Exchange, Input, Recording, Start, TestResult, TestRun};
use crate::error::Result;
use crate::run::Player;
use crate::text::shorten;

/// A program's own debugging output must not cost it a test, though an endless one is stopped.
const EXPECTED_OUTPUT: usize = 10_000_000;
const LARGEST_REPORT: usize = 10_000_000;
const LONGEST_MESSAGE: usize = 5000;

pub struct SharedRun {
    pub whole: Recording,
    pub reported: Vec<Reported>,
}

#[derive(Default)]
pub struct Reported {
    pub test: UnitTest,
    pub run: TestRun,
    /// What was printed as it ran, and as the suite was loaded.
    pub output: Exchange<Vec<u8>>,
}

impl Reported {
    pub fn new(class: &str, name: &str, result: TestResult, message: &str) -> Self {
        Self {
            test: UnitTest {
                class: class.to_owned(),
                name: name.to_owned(),
                ..UnitTest::default()
            },
            run: TestRun {
                result,
                message: shorten(message.trim(), 0, LONGEST_MESSAGE),
                ..TestRun::default()
            },
            output: Exchange::default(),
        }
    }
}

/// Types nothing, and collects the report.
pub struct ReportReader<'a> {
    start: Arc<Start>,
    report: Option<&'a str>,
}

impl<'a> ReportReader<'a> {
    pub fn new(start: Start, report: Option<&'a str>) -> Self {
        Self { start: Arc::new(Start { piped: Some(Arc::default()), ..start }), report }
    }
}

impl Player for ReportReader<'_> {
    fn start(&self) -> Arc<Start> {
        Arc::clone(&self.start)
    }

    fn reply(&self, _: &[Exchange<Vec<u8>>]) -> Result<Option<Input>> {
        Ok(None)
    }

    fn output_size(&self) -> usize {
        EXPECTED_OUTPUT
    }

    fn files(&self) -> Option<Vec<(&str, usize)>> {
        Some(self.report.map(|report| (report, LARGEST_REPORT)).into_iter().collect())
    }
}
