//! `exerciser sheets`

use std::path::PathBuf;

use clap::Args;

use super::finish::Finish;
use super::output::print_text;
use crate::builtin;
use crate::class::{MarksFolder, start_sheets};
use crate::error::Result;
use crate::lms::Roster;

/// Start the sheets in which TAs give their marks, before any grading
#[derive(Args)]
#[command(after_help = "Example:\n  exerciser sheets lab6 --roster class.csv --out marks/")]
pub struct Sheets {
    /// A folder that holds assignment.toml, or a built-in name: lab6, project6
    assignment: PathBuf,
    /// The class as CSV, .xlsx or .ods; each of its sections gets a sheet
    #[arg(long, value_name = "FILE")]
    roster: PathBuf,
    /// The folder that `grade` will be given; sheets that are there are kept
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Sheets {
    pub(super) fn run(&self) -> Result<Finish> {
        let assignment = builtin::open(&self.assignment)?;
        let roster = Roster::read(&self.roster)?;
        let sheets =
            start_sheets(&MarksFolder::new(&self.out), &assignment, roster.students().iter())?;
        sheets.iter().try_for_each(|path| print_text(&path.to_string_lossy()))?;
        Ok(Finish::Clean)
    }
}
