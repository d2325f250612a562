//! What a framework made of one unit test.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TestRun {
    pub result: TestResult,
    /// The points that the test gave itself. They may be more than its weight, or below 0.
    pub score: Option<f64>,
    pub weight: Option<f64>,
    /// How many of its parts or sets of parameters were skipped.
    pub skips: usize,
    /// The assertion's, after the name of the part or the parameters that failed.
    pub message: String,
    /// As the language prints one for an uncaught exception.
    pub trace: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum TestResult {
    Passed,
    /// An assertion was false.
    Failed,
    /// Some other exception got out.
    Raised,
    Skipped,
    /// It does not compile with the student's code.
    Unbuilt,
    /// The framework's report does not have it.
    Absent,
    /// It passed the framework's timeout only because it had to wait for a processor.
    Starved,
    /// The program ended, or was stopped, before the test did.
    #[default]
    Unfinished,
}

impl TestRun {
    /// The part of its weight that it gave itself, if it did. A test with no weight has all or nothing.
    pub fn own_share(&self) -> Option<f64> {
        let (score, weight) = (self.score?, self.weight.unwrap_or_default());
        Some(if score >= weight { 1.0 } else { (score / weight).clamp(0.0, 1.0) })
    }
}
