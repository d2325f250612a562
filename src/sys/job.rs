//! What to run, within which limits.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use rustix::process::{Resource, getrlimit};
use serde::{Deserialize, Serialize};

use super::ReadAccess;
use crate::dialogue::Stderr;
use crate::error::{Error, Result};

pub const MEGABYTE: u64 = 1 << 20;

/// One run of one program.
pub struct Job<'a> {
    /// The program, by an absolute path or one within `folder`, and its arguments.
    pub command: &'a [OsString],
    /// What the program is told that it is called, if not by its path.
    pub name: Option<&'a str>,
    /// All of its input. With this, it has pipes in place of a terminal.
    pub piped: Option<Arc<Vec<u8>>>,
    /// The working folder, which is the only place where it may write.
    pub folder: &'a Path,
    pub access: &'a ReadAccess,
    /// Added to the fixed environment that every program gets.
    pub variables: Vec<(String, OsString)>,
    pub stderr: Stderr,
    pub limits: Limits,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Limits {
    /// Processor time, over all of the program's processes.
    pub cpu: Duration,
    /// Time asleep between one typed line and the next request for input.
    pub idle: Duration,
    /// Bytes of output.
    pub output: usize,
    /// Bytes in memory, over all of its processes.
    pub memory: u64,
    /// Bytes of stack, if not the usual 8 MB.
    pub stack: Option<u64>,
    /// Bytes in its working folder.
    pub disk: u64,
    /// Processes and threads alive at once.
    pub processes: usize,
}

impl Limits {
    /// A process without privileges cannot raise a limit that it has inherited.
    pub fn check_stack(&self) -> Result<()> {
        match (self.stack, getrlimit(Resource::Stack).maximum) {
            (Some(wanted), Some(allowed)) if allowed < wanted => Err(Error::harness(format!(
                "this assignment gives programs a stack of {} MB, and this account allows {} MB",
                wanted / MEGABYTE,
                allowed / MEGABYTE
            ))
            .help(
                "see `ulimit -Hs`; start a new shell, or lower `stack_megabytes` in the manifest",
            )),
            _ => Ok(()),
        }
    }

    /// The backstop for a program that slips past the other two clocks. It is far enough away
    /// that a busy machine does not bring an honest program to it.
    pub fn wall(&self) -> Duration {
        Duration::from_secs(60) + 30 * self.cpu
    }
}
