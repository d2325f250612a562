//! `exerciser verify`

use std::path::PathBuf;

use clap::Args;

use super::Finish;
use super::output::print_report;
use super::running::Running;
use crate::error::Result;
use crate::report::verification;
use crate::{author, builtin};

/// Replay every case on the reference, and write a .snap.new for each that changed
#[derive(Args)]
#[command(after_help = "Example:\n  exerciser verify assignments/hw3")]
pub struct Verify {
    /// A folder that holds assignment.toml, or a built-in name: lab6, project6
    assignment: PathBuf,
    #[command(flatten)]
    running: Running,
}

impl Verify {
    pub(super) fn run(&self) -> Result<Finish> {
        let mut assignment = builtin::open(&self.assignment)?;
        assignment.policy.forgive_nothing();
        let checked = self.running.with_marker(&assignment, &[], author::verify)?;
        print_report(&verification::report(&checked))?;
        Ok(if checked.cases.iter().any(|case| case.drift.is_some()) {
            Finish::Loss
        } else {
            Finish::Clean
        })
    }
}
