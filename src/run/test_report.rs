//! Getting a unit test's result from its driver.
//!
//! The driver takes a key from a file, and deletes that before any of the student's code runs. Its
//! report is the key, the result's word, the score, the message and the trace, with a NUL between
//! each. So neither an exit status nor a file that a program writes blindly can pass a test.

use crate::dialogue::{TestResult, TestRun};
use crate::error::Result;
use crate::files::{read_start, really_lies_in};
use crate::sys::Scratch;
use crate::text::{decode, shorten};

const LARGEST_REPORT: usize = 1_000_000;
const LONGEST_MESSAGE: usize = 5000;

pub struct Key(String);

impl Key {
    pub fn put_in(folder: &Scratch) -> Result<Self> {
        let key = format!("{:032x}", rand::random::<u128>());
        folder.put(".exerciser/key", key.as_bytes())?;
        Ok(Self(key))
    }

    pub fn read_report(&self, folder: &Scratch) -> TestRun {
        let path = folder.path().join(".exerciser/report");
        let bytes =
            really_lies_in(&path, folder.path()).then(|| read_start(&path, LARGEST_REPORT).ok());
        bytes.flatten().and_then(|bytes| self.parse(&decode(&bytes))).unwrap_or_default()
    }

    fn parse(&self, report: &str) -> Option<TestRun> {
        let mut fields = report.strip_prefix(&self.0)?.split('\0').skip(1);
        let result = match fields.next()? {
            "passed" => TestResult::Passed,
            "failed" => TestResult::Failed,
            "raised" => TestResult::Raised,
            "skipped" => TestResult::Skipped,
            "unbuilt" => TestResult::Unbuilt,
            _ => return None,
        };
        Some(TestRun {
            result,
            score: fields.next()?.parse().ok().filter(|score: &f64| score.is_finite()),
            message: shorten(fields.next()?, 0, LONGEST_MESSAGE),
            trace: fields.next().unwrap_or_default().to_owned(),
        })
    }
}
