//! `exerciser verify`

use std::path::PathBuf;

use clap::Args;

use super::output::{print_report, with_progress};
use super::{Finish, Jobs};
use crate::error::Result;
use crate::report::verification;
use crate::{author, builtin};

/// Replay every case on the reference, and write a .snap.new for each that changed
#[derive(Args)]
#[command(after_help = "Example:\n  exerciser verify assignments/hw3")]
pub struct Verify {
    /// A folder that holds assignment.toml, or a built-in name: lab6
    assignment: PathBuf,
    #[command(flatten)]
    jobs: Jobs,
}

impl Verify {
    pub(super) fn run(&self) -> Result<Finish> {
        let assignment = builtin::open(&self.assignment)?;
        let mut pool = self.jobs.pool()?;
        let checked = with_progress(|progress| author::verify(assignment, &mut pool, progress))?;
        print_report(&verification::report(&checked))?;
        Ok(if checked.iter().any(|case| case.drift.is_some()) {
            Finish::Loss
        } else {
            Finish::Clean
        })
    }
}
