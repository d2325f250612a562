//! `exerciser import`

use std::path::PathBuf;

use clap::Args;

use super::finish::Finish;
use super::output::print_report;
use crate::error::{Error, Result};
use crate::import::import;
use crate::report::import::report;

/// Convert .in and .out files, or a suite of Kattis, check50, GitHub Classroom or UNSW autotest
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct Import {
    /// A folder of NAME.in with NAME.out or NAME.ans, a .cs50.yaml, a classroom.yml, an
    /// autograding.json, a tests.txt, or a folder that holds one of those
    suite: PathBuf,
    /// The folder for the new assignment. Nothing in it is overwritten
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Let check50's Python checks do all that you can while they are recorded
    #[arg(long)]
    no_sandbox: bool,
}

const AFTER_HELP: &str = "\
Example:
  exerciser import old/hw3/tests --out hw3

Exit status:
  0  all of the suite was converted
  1  some of it was left out, and is listed
  2  none of it could be converted, or it cannot be read";

impl Import {
    pub(super) fn run(&self) -> Result<Finish> {
        let imported = import(&self.suite, &self.out, !self.no_sandbox)?;
        print_report(&report(&imported))?;
        if imported.cases == 0 {
            let suite = self.suite.display();
            return Err(Error::input(format!("{suite} has no test that can be converted"))
                .help("start from a model solution instead: exerciser new DIR --reference FILE"));
        }
        Ok(if imported.left_out.is_empty() { Finish::Clean } else { Finish::Loss })
    }
}
