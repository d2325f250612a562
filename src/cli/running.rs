//! The options of every command that runs programs.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use super::output::with_progress;
use crate::assignment::Assignment;
use crate::builtin;
use crate::error::{Error, Result};
use crate::mark::{Examiner, Marker};
use crate::sys::Pool;

#[derive(Args, Default)]
pub struct Running {
    /// How many cases to run at once [default: up to two for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// Let programs do all that you can; the limits still hold
    #[arg(long)]
    pub no_sandbox: bool,
}

impl Running {
    /// Does `work` with that many launchers, behind a progress bar. The folder around a submission,
    /// where other people's may be, is kept from its programs.
    pub fn with_marker<T>(
        &self,
        assignment: &Assignment,
        submitted: &[PathBuf],
        work: impl FnOnce(&mut Marker<'_>) -> Result<T>,
    ) -> Result<T> {
        let here = [PathBuf::from(".")];
        let submitted = if submitted.is_empty() { &here } else { submitted };
        let around = submitted
            .iter()
            .filter_map(|path| Some(path.canonicalize().ok()?.parent()?.to_owned()));
        self.with_marker_keeping_out(assignment, around.collect(), work)
    }

    /// For running other people's programs.
    pub fn require_sandbox(&self, marker: &Marker<'_>) -> Result<()> {
        if self.no_sandbox || marker.workers[0].launcher()?.protections.is_complete() {
            return Ok(());
        }
        Err(Error::harness("this machine cannot keep students' programs from your files")
            .help("see `exerciser doctor`; in an account or a container with nothing to lose, add --no-sandbox"))
    }

    pub fn with_marker_keeping_out<T>(
        &self,
        assignment: &Assignment,
        private: Vec<PathBuf>,
        work: impl FnOnce(&mut Marker<'_>) -> Result<T>,
    ) -> Result<T> {
        let chosen = self.jobs.and_then(|jobs| NonZeroUsize::new(jobs.into()));
        let jobs = chosen.unwrap_or_else(|| Pool::usual_jobs(assignment.limits.memory));
        let sandbox = (!self.no_sandbox).then(|| assignment.sandbox(private));
        let mut pool = Pool::new(jobs, sandbox)?;
        let workers = pool.workers();
        let examiner = Examiner::new(assignment, builtin::referee, workers[0].launcher()?)?;
        with_progress(|progress| {
            work(&mut Marker { examiner, workers, progress, recordings: None })
        })
    }
}
