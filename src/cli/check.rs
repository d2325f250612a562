//! `exerciser check`

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::Finish;
use super::output::print_report;
use super::running::Running;
use crate::assignment::Assignment;
use crate::builtin;
use crate::compile::Submission;
use crate::error::{Blame, Result};
use crate::mark::{Row, Selection, Sheet};
use crate::report::{json, terminal};

/// Mark one submission
#[derive(Args)]
#[command(after_help = "\
Examples:
  exerciser check lab6                        the Lab6.c in this folder
  exerciser check lab6 --all work/            with the hidden cases
  exerciser check lab6 -- python3 game.py     any command")]
pub struct Check {
    /// A folder that holds assignment.toml, or a built-in name: lab6, project6
    assignment: PathBuf,
    /// A folder, source files or a built binary [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// A command to run as the program
    #[arg(last = true)]
    command: Vec<OsString>,
    /// Run the hidden cases too
    #[arg(long)]
    all: bool,
    /// Run only these cases: a name, a group, part of a name, or a pattern with * (repeatable)
    #[arg(long = "case", value_name = "PATTERN")]
    cases: Vec<String>,
    /// Let a formatting slip cost all of a case's marks
    #[arg(long)]
    strict: bool,
    /// The form of the report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Show whole dialogues and every message
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    running: Running,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Check {
    pub(super) fn run(&self) -> Result<Finish> {
        let mut assignment = builtin::open(&self.assignment)?;
        if self.strict {
            assignment.policy.make_strict();
        }
        let sheet = match self.mark(&assignment) {
            Err(error) if error.blame == Blame::Harness && self.format == Format::Json => {
                print_report(&json::ungraded(&assignment.name, &error))?;
                return Err(error);
            }
            marked => marked?,
        };
        let options = terminal::Options { verbose: self.verbose, replay: &|row| self.replay(row) };
        print_report(&match self.format {
            Format::Text => terminal::report(&sheet, &options),
            Format::Json => json::graded(&sheet),
        })?;
        Ok(if sheet.has_loss() { Finish::Loss } else { Finish::Clean })
    }

    fn mark(&self, assignment: &Assignment) -> Result<Sheet> {
        let submission = Submission::new(&self.paths, &self.command, &assignment.programs[0])?;
        let selection = Selection { with_hidden: self.all, patterns: self.cases.clone() };
        self.running
            .with_marker(assignment, &self.paths, |marker| marker.mark(&submission, &selection))
    }

    /// This command again, for one case and in full.
    fn replay(&self, row: &Row) -> String {
        let mut words: Vec<&OsStr> =
            vec!["exerciser".as_ref(), "check".as_ref(), self.assignment.as_ref()];
        words.extend(self.paths.iter().map(|path| path.as_os_str()));
        let flags = [
            (!row.public, "--all"),
            (self.strict, "--strict"),
            (self.running.no_sandbox, "--no-sandbox"),
            (true, "--case"),
            (true, &row.name),
            (true, "--verbose"),
            (!self.command.is_empty(), "--"),
        ];
        words.extend(flags.into_iter().filter(|(used, _)| *used).map(|(_, flag)| OsStr::new(flag)));
        words.extend(self.command.iter().map(OsString::as_os_str));
        let words: Vec<_> = words.into_iter().map(OsStr::to_string_lossy).collect();
        shlex::try_join(words.iter().map(AsRef::as_ref)).unwrap_or_default()
    }
}
