//! `exerciser strengthen`

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::finish::Finish;
use super::output::{print_report, print_warning, width};
use super::review;
use super::running::Running;
use super::signals::stop_on_signals;
use crate::assignment::Folder;
use crate::error::{Error, Result};
use crate::report::strength;
use crate::strengthen::{Options, Strength, strengthen};
use crate::{builtin, handin, lms};

/// Measure how many mistakes the cases catch, and propose cases for the rest
#[derive(Args)]
#[command(after_help = "\
Examples:
  exerciser strengthen hw3
  exerciser strengthen hw3 submissions.zip
  exerciser strengthen hw3 --fail-under 85 --format json")]
pub struct Strengthen {
    /// A folder that holds assignment.toml, or a built-in name: lab6, project6
    assignment: PathBuf,
    /// A class's work, as `grade` takes it, to search for its mistakes too
    submissions: Option<PathBuf>,
    /// Exit with status 1 if the cases catch less than this share of the mutants
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    fail_under: Option<f64>,
    /// Another number gives another search
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u32,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[command(flatten)]
    running: Running,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

/// 0.9 would pass nearly any suite, and is far likelier to mean 90.
fn percent(text: &str) -> std::result::Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    number
        .filter(|it| *it == 0.0 || (1.0..=100.0).contains(it))
        .ok_or("write a percentage from 1 to 100, such as 90")
}

impl Strengthen {
    pub(super) fn run(&self) -> Result<Finish> {
        let assignment = builtin::open(&self.assignment)?;
        let intake = self.submissions.as_deref().map(|path| match handin::intake(path)? {
            Some(collection) => Ok(collection),
            None => lms::intake(path, None, &assignment, &self.assignment),
        });
        let intake = intake.transpose()?;
        let is_stopped = stop_on_signals()?;
        let class = intake.as_ref().map(|intake| &intake.students_work[..]);
        let options = Options { seed: self.seed.into(), class, is_stopped: &is_stopped };
        let private = self.submissions.iter().cloned().collect();
        let found = self.running.with_marker_keeping_out(&assignment, private, |marker| {
            if class.is_some() {
                self.running.require_sandbox(marker)?;
            }
            strengthen(marker, &options)
        })?;
        let next = match &assignment.folder {
            Folder::Disk(folder) => {
                format!("To accept or reject each: {}", review::command(folder))
            }
            Folder::Embedded { name, .. } => {
                format!("To keep them, strengthen a copy: exerciser new DIR --from {name}")
            }
        };
        print_report(&match self.format {
            Format::Text => strength::report(&found, &next, width()),
            Format::Json => strength::json(&found),
        })?;
        self.hold_to_share(&found)
    }

    fn hold_to_share(&self, found: &Strength) -> Result<Finish> {
        let Some(least) = self.fail_under else { return Ok(Finish::Clean) };
        if found.is_stopped {
            return Err(Error::harness("it was stopped, so the share is not known"));
        }
        if found.score() < least {
            print_warning(&format!("the cases catch less than {least}% of the mutants"));
        }
        Ok(Finish::clean_if(found.score() >= least))
    }
}
