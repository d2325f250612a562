//! `exerciser verify`

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::finish::Finish;
use super::output::{print_for_github, print_report};
use super::review;
use super::running::Running;
use crate::author::Verification;
use crate::build::Reference;
use crate::error::Result;
use crate::mark::collect;
use crate::report::ci::Suite;
use crate::report::{junit, verification};
use crate::{author, builtin};

/// Test an assignment: replay its cases on the reference, and check its marks and samples
#[derive(Args)]
#[command(after_help = "Example:\n  exerciser verify assignments/hw3")]
pub struct Verify {
    /// A folder that holds assignment.toml, or a built-in name: lab6, project6
    assignment: PathBuf,
    /// The form of the report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    running: Running,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Junit,
    /// The text, with annotations and a step summary for GitHub Actions
    Github,
}

impl Verify {
    pub(super) fn run(&self) -> Result<Finish> {
        let found = match self.verify() {
            Ok(found) => found,
            Err(error) => {
                let suite = Suite::ungraded(&self.assignment.to_string_lossy(), &error);
                return self.print(&suite, String::new()).and(Err(error));
            }
        };
        let text = verification::report(&found, &review::command(&self.assignment));
        self.print(&Suite::of_verification(&found), text)?;
        Ok(Finish::clean_if(found.is_clean()))
    }

    /// The reference is marked on the tests that there are now, and not on those that were listed.
    fn verify(&self) -> Result<Verification> {
        let mut assignment = builtin::load(&self.assignment)?;
        let mut changes = Vec::new();
        if assignment.groups.iter().any(|group| group.listing.is_some()) {
            let lists = self.running.with_marker(&assignment, &[], |marker| {
                Reference::require(&assignment, marker.workers[0].launcher()?)?;
                collect(&assignment, |_| true, marker.workers)
            })?;
            changes = author::check_lists(&assignment, &lists)?;
            assignment = assignment.with_lists(&lists)?;
        }
        let mut found = self.running.with_marker(&assignment, &[], author::verify)?;
        found.checks.extend(changes);
        Ok(found)
    }

    fn print(&self, suite: &Suite, text: String) -> Result<()> {
        match self.format {
            Format::Text => print_report(&text),
            Format::Junit => print_report(&junit::report(suite)),
            Format::Github => print_for_github(suite, &text),
        }
    }
}
