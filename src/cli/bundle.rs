//! `exerciser bundle`

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::Finish;
use super::output::print_report;
use crate::error::{Error, Result};
use crate::files::write_all_new;
use crate::text::{count, visible};
use crate::{author, builtin};

/// Pack an assignment for others
#[derive(Args)]
#[command(after_help = "Example:\n  exerciser bundle student hw3 --out handout/hw3")]
pub struct Bundle {
    #[command(subcommand)]
    audience: Audience,
}

#[derive(Subcommand)]
enum Audience {
    /// Write the assignment with its public cases only: no hidden case, no reference
    #[command(after_help = "Example:\n  exerciser bundle student hw3 --out handout/hw3")]
    Student {
        /// A folder that holds assignment.toml, or a built-in name: lab6, project6
        assignment: PathBuf,
        /// A new or empty folder
        #[arg(long, value_name = "PATH")]
        out: PathBuf,
    },
}

impl Bundle {
    pub(super) fn run(&self) -> Result<Finish> {
        let Audience::Student { assignment, out } = &self.audience;
        let assignment = builtin::open(assignment)?;
        // Whatever lay there would be handed out too.
        if out.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
            return Err(Error::input(format!(
                "{} is not empty, and nothing was written",
                out.display()
            ))
            .help("name a new folder"));
        }
        write_all_new(out, &author::student_bundle(&assignment, false)?)?;
        let public = assignment.cases().filter(|(_, case)| case.public).count();
        let (hidden, out) =
            (assignment.cases().count() - public, visible(&out.display().to_string()));
        let (public, hidden) = (count(public, "public case"), count(hidden, "hidden case"));
        print_report(&format!(
            "Wrote {out} with {public}, leaving out {hidden} and the reference.\n"
        ))?;
        if !assignment.policy.facts.is_empty() {
            print_report(
                "Its manifest keeps every fact. Check that their patterns give no hidden answer away.\n",
            )?;
        }
        Ok(Finish::Clean)
    }
}
