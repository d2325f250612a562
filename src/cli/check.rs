//! `exerciser check`

use std::cell::Cell;
use std::ffi::{OsStr, OsString};
use std::io::{IsTerminal, stdout};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::finish::Finish;
use super::output::{print_for_github, print_report, width};
use super::running::Running;
use super::waiting::Waiting;
use super::{nearby, watch};
use crate::assignment::Assignment;
use crate::builtin;
use crate::error::{Blame, Error, Result};
use crate::history::{Changes, changes_in};
use crate::mark::{SANITIZE, Selection, with_all_tests};
use crate::report::ci::Suite;
use crate::report::{Options, brief, gradescope, json, junit, terminal};
use crate::results::{Played, Results, Row};
use crate::submission::{SourcePaths, Submission};
use crate::text::for_shell;

const SEARCHING: &str =
    "\nLooking for the line to blame. Ctrl-C stops that, and --quick skips it.\n";

/// Mark one submission
#[derive(Args)]
#[command(after_help = "\
Examples:
  exerciser check --watch                     the work in this folder, at each save
  exerciser check lab6                        the Lab6.c in this folder
  exerciser check lab6 --all work/            with the hidden cases
  exerciser check lab6 -- python3 game.py     any command")]
pub struct Check {
    /// A folder that holds assignment.toml, or a built-in name: lab6, project6 [default: found
    /// from the files here]
    assignment: Option<PathBuf>,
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
    /// Run each case again under sanitizers, and give what they find as advice (C and C++)
    #[arg(long)]
    sanitize: bool,
    /// Skip the extra builds and runs that look for the line to blame
    #[arg(long)]
    quick: bool,
    /// The form of the report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Check again each time that a file is saved
    #[arg(long, conflicts_with = "format")]
    watch: bool,
    /// Show every case, whole dialogues and every message
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    running: Running,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Json,
    Junit,
    /// The text, with annotations and a step summary for GitHub Actions
    Github,
    /// results.json, for a bundle
    Gradescope,
}

impl Check {
    pub(super) fn run(&self) -> Result<Finish> {
        let name = self.assignment.clone().map_or_else(nearby::assignment, Ok)?;
        let assignment = builtin::load(&name)?;
        let title = assignment.name.clone();
        let assignment = with_all_tests(assignment).or_else(|error| self.give_up(&title, error))?;
        if self.watch {
            return watch::on_each_save(&self.work(), || self.check(&name, &assignment));
        }
        self.check(&name, &assignment)
    }

    fn check(&self, name: &Path, assignment: &Assignment) -> Result<Finish> {
        let options = &Options { verbose: self.verbose, replay: &|row| self.replay(name, row) };
        let has_reported = Cell::new(false);
        let preview = |results: &Results| {
            if self.format == Format::Text && stdout().is_terminal() {
                has_reported.set(print_report(&(self.text(results, options) + SEARCHING)).is_ok());
            }
        };
        let results = self
            .mark(assignment, &preview)
            .or_else(|error| self.give_up(&assignment.name, error))?;
        match self.format {
            Format::Text if has_reported.get() => print_report(&brief::found(&results, width())),
            Format::Text => print_report(&self.text(&results, options)),
            Format::Json => print_report(&json::graded(&results)),
            Format::Gradescope => print_report(&gradescope::results(&results, assignment)),
            Format::Junit => {
                print_report(&junit::report(&self.suite(assignment, &results, options)?))
            }
            Format::Github => print_for_github(
                &self.suite(assignment, &results, options)?,
                &terminal::report(&results, options),
            ),
        }?;
        Ok(Finish::clean_if(!results.has_loss()))
    }

    /// If the fault is ours, the report says that the work is ungraded.
    fn give_up<T>(&self, assignment: &str, error: Error) -> Result<T> {
        let suite = Suite::ungraded(assignment, &error);
        match self.format {
            _ if error.blame != Blame::Harness => {}
            Format::Text => {}
            Format::Json => print_report(&json::ungraded(assignment, &error))?,
            Format::Junit => print_report(&junit::report(&suite))?,
            Format::Github => print_for_github(&suite, "")?,
            Format::Gradescope => print_report(&gradescope::ungraded(&error))?,
        }
        Err(error)
    }

    fn text(&self, results: &Results, options: &Options<'_>) -> String {
        // With --strict, a case may do worse though nothing has changed.
        let changes =
            if self.strict { Changes::default() } else { changes_in(results, &self.work()) };
        if self.verbose {
            terminal::wrapped_report(results, options, width())
        } else {
            brief::report(results, &changes, options, width())
        }
    }

    fn suite(
        &self,
        assignment: &Assignment,
        results: &Results,
        options: &Options<'_>,
    ) -> Result<Suite> {
        let paths = SourcePaths::new(&assignment.programs, &self.submission(assignment)?);
        Ok(Suite::of_results(results, &paths, options))
    }

    fn submission(&self, assignment: &Assignment) -> Result<Submission> {
        Submission::new(&self.paths, &self.command, &assignment.programs[0])
    }

    fn work(&self) -> Vec<PathBuf> {
        if self.paths.is_empty() { vec![".".into()] } else { self.paths.clone() }
    }

    fn mark(&self, assignment: &Assignment, preview: &dyn Fn(&Results)) -> Result<Results> {
        let submission = self.submission(assignment)?;
        let selection = Selection {
            with_hidden: self.all,
            patterns: self.cases.clone(),
            sanitize: self.sanitize,
            investigates: !self.quick,
            is_patient: self.format == Format::Gradescope,
            ..Selection::default()
        };
        self.running.with_marker(assignment, &self.paths, |marker| {
            if self.strict {
                marker.examiner.policy.make_strict();
            }
            let waiting = Waiting::default();
            let watcher = |case: &str, played: &Played| {
                if self.format == Format::Text {
                    waiting.note(case, played);
                }
            };
            marker.mark_watched(&submission, &selection, &watcher, preview)
        })
    }

    /// This command again, for one case and in full.
    fn replay(&self, assignment: &Path, row: &Row) -> Option<String> {
        // A student with a bundle's script has no `exerciser` on their path.
        let script = std::env::var_os("EXERCISER_CHECK_SCRIPT");
        let mut words: Vec<&OsStr> = match &script {
            Some(script) => vec![script],
            None => vec!["exerciser".as_ref(), "check".as_ref(), assignment.as_ref()],
        };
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
        (row.group != SANITIZE).then(|| for_shell(&words))
    }
}
