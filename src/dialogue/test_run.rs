//! What a framework made of one unit test.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TestRun {
    pub result: TestResult,
    /// The part of its marks that the test gave itself, from 0 to 1.
    pub score: Option<f64>,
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
    /// The program ended, or was stopped, before the test did.
    #[default]
    Unfinished,
}
