//! `exerciser review`

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;
use console::{Key, Term};

use super::finish::Finish;
use super::output::{command_line, print_report};
use crate::error::{Cannot, Result};
use crate::report::authoring;
use crate::text::visible;
use crate::{author, builtin};

/// Accept or reject each pending snapshot
#[derive(Args)]
#[command(after_help = "\
Examples:
  exerciser review hw3
  exerciser review hw3 --accept")]
pub struct Review {
    /// A folder that holds assignment.toml
    assignment: PathBuf,
    /// Accept them all, without asking
    #[arg(long, conflicts_with = "reject")]
    accept: bool,
    /// Reject them all, without asking
    #[arg(long)]
    reject: bool,
}

#[derive(Clone, Copy)]
enum Choice {
    Accept,
    Reject,
    Skip,
}

const KEYS: &str = "a accept   r reject   s skip   A R S the same for all the rest   q quit\n";

pub fn command(assignment: &Path) -> String {
    command_line(["review".as_ref(), assignment.as_os_str()])
}

impl Review {
    pub(super) fn run(&self) -> Result<Finish> {
        let all = author::all_pending(builtin::own_folder(&self.assignment)?)?;
        let can_ask = io::stdin().is_terminal() && io::stdout().is_terminal();
        let mut choice_for_rest = match (self.accept, self.reject) {
            (true, _) => Some(Choice::Accept),
            (_, true) => Some(Choice::Reject),
            _ if can_ask => None,
            _ => Some(Choice::Skip),
        };
        let asks = choice_for_rest.is_none();
        let mut accepted = 0;
        let mut rejected = 0;
        for (index, pending) in all.iter().enumerate() {
            if !asks || choice_for_rest.is_none() {
                print_report(&authoring::pending(&all, index))?;
            }
            let (choice, is_for_rest) =
                choice_for_rest.map_or_else(ask, |choice| Ok((choice, true)))?;
            choice_for_rest = is_for_rest.then_some(choice);
            match choice {
                Choice::Accept => {
                    pending.accept()?;
                    accepted += 1;
                }
                Choice::Reject => {
                    pending.reject()?;
                    rejected += 1;
                }
                Choice::Skip => {}
            }
        }
        let left = all.len() - accepted - rejected;
        print_report(&match left {
            _ if all.is_empty() => "No snapshot is pending.\n".to_owned(),
            1.. if !can_ask => format!(
                "{left} pending. Decide on a terminal, or for all at once: {} --accept (or --reject)\n",
                visible(&command(&self.assignment))
            ),
            _ => format!("{accepted} accepted, {rejected} rejected, {left} still pending.\n"),
        })?;
        Ok(Finish::clean_if(left == 0))
    }
}

/// Also says whether the choice is for all the rest.
fn ask() -> Result<(Choice, bool)> {
    print_report(KEYS)?;
    loop {
        let key = Term::stdout().read_key_raw().cannot("read a key")?;
        let choice = match key {
            Key::Char('a' | 'A') => Choice::Accept,
            Key::Char('r' | 'R') => Choice::Reject,
            Key::Char('s' | 'S' | ' ') => Choice::Skip,
            Key::Char('q' | 'Q' | '\x04') | Key::CtrlC => return Ok((Choice::Skip, true)),
            _ => continue,
        };
        print_report("\n")?;
        return Ok((choice, matches!(key, Key::Char('A' | 'R' | 'S'))));
    }
}
