//! What to run, within which limits, and how it ended.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::fs::{Access, access};
use serde::{Deserialize, Serialize};

/// One run of one program.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Job {
    /// The program, as an absolute path, and its arguments.
    pub command: Vec<OsString>,
    /// The working folder. It is an `OsString` because serde refuses paths that are not UTF-8.
    pub folder: OsString,
    /// Added to the fixed environment that every program gets.
    pub variables: Vec<(String, OsString)>,
    pub stderr: Stderr,
    pub limits: Limits,
}

/// What becomes of the text that a program writes to stderr.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stderr {
    /// Kept apart, shown in reports and never judged.
    Shown,
    /// Sent to the terminal, as if it were stdout.
    Merged,
    /// Kept apart and judged.
    Compared,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Limits {
    /// Processor time, over all of the program's processes.
    pub cpu: Duration,
    /// Time asleep between one typed line and the next request for input.
    pub idle: Duration,
    /// Bytes of output.
    pub output: usize,
}

impl Limits {
    /// The backstop for a program that slips past the other two clocks. It is far enough away
    /// that a busy machine does not bring an honest program to it.
    pub fn wall(&self) -> Duration {
        Duration::from_secs(60) + 30 * self.cpu
    }
}

/// How a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Exited(u8),
    Crashed {
        signal: i32,
    },
    /// It asked for input when there was none left to type.
    StillAsking,
    OutOfTime(Duration),
    Slept(Duration),
    TooMuchOutput(usize),
}

/// The absolute path of the executable that a shell would run for `name`.
pub fn find_program(name: &OsStr) -> Option<PathBuf> {
    let runnable = |path: &PathBuf| path.is_file() && access(path, Access::EXEC_OK).is_ok();
    let found = if name.as_encoded_bytes().contains(&b'/') {
        Some(Path::new(name).to_owned()).filter(runnable)
    } else {
        env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(name)).find(runnable)
    };
    std::path::absolute(found?).ok()
}
