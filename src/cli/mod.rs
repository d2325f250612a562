//! The command lines of both binaries. Only this module prints.

mod check;
mod output;
mod tictactoe;
mod verify;

use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::{env, thread};

use clap::{Args, Parser, Subcommand};

pub use tictactoe::tictactoe;

use crate::assignment::Assignment;
use crate::builtin;
use crate::error::{Blame, Result};
use crate::mark::Marker;
use crate::sys::{self, Pool};

/// Marks a program by typing to it and comparing the dialogue with transcripts.
#[derive(Parser)]
#[command(name = "exerciser", version, after_help = EXIT_STATUSES)]
struct Exerciser {
    #[command(subcommand)]
    command: Command,
}

const EXIT_STATUSES: &str = "\
Example:
  exerciser check lab6 Lab6.c

Exit status:
  0  no marks were lost
  1  marks were lost, or a difference was found
  2  the call, the assignment or an input file is wrong
  3  the harness or its machine failed";

#[derive(Subcommand)]
enum Command {
    #[command(visible_alias = "exercise")]
    Check(check::Check),
    Verify(verify::Verify),
}

/// How a command that ran to its end came out.
enum Finish {
    Clean,
    Loss,
}

/// Runs the `exerciser` command with this process's arguments.
///
/// The harness starts copies of the running binary as its launchers, so call this first in `main`.
pub fn exerciser() -> ExitCode {
    let mut arguments = env::args_os().skip(1);
    if arguments.next().is_some_and(|first| first == sys::LAUNCHER_ARGUMENT)
        && let Some(scratch) = arguments.next()
    {
        return sys::serve(scratch.as_ref());
    }
    let finish = match Exerciser::parse().command {
        Command::Check(check) => check.run(),
        Command::Verify(verify) => verify.run(),
    };
    ExitCode::from(match finish.inspect_err(output::print_error) {
        Ok(Finish::Clean) => 0,
        Ok(Finish::Loss) => 1,
        Err(error) if error.blame == Blame::Input => 2,
        Err(_) => 3,
    })
}

#[derive(Args)]
struct Jobs {
    /// How many cases to run at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
}

impl Jobs {
    /// Does `work` with that many launchers, behind a progress bar.
    fn with_marker<T>(
        &self,
        assignment: &Assignment,
        work: impl FnOnce(&mut Marker<'_>) -> Result<T>,
    ) -> Result<T> {
        let chosen = self.jobs.and_then(|jobs| NonZeroUsize::new(jobs.into()));
        let jobs = chosen.or_else(|| thread::available_parallelism().ok());
        let pool = &mut Pool::new(jobs.unwrap_or(NonZeroUsize::MIN))?;
        output::with_progress(|progress| {
            work(&mut Marker { assignment, referees: builtin::referee, pool, progress })
        })
    }
}
