//! `exerciser review`

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;
use console::{Key, Term};

use super::finish::Finish;
use super::output::{command_line, print_report};
use crate::author::Pending;
use crate::error::{Cannot, Error, Result};
use crate::report::authoring;
use crate::text::{count, quote, visible};
use crate::{author, builtin};

/// Accept or reject each pending snapshot
#[derive(Args)]
#[command(after_help = "\
Examples:
  exerciser review hw3
  exerciser review hw3 --accept
  exerciser review hw3 --reject --kind negative")]
pub struct Review {
    /// A folder that holds assignment.toml
    assignment: PathBuf,
    /// Accept them without asking, but for cases with a new kind of input
    #[arg(long, group = "all")]
    accept: bool,
    /// Reject them without asking
    #[arg(long, group = "all")]
    reject: bool,
    /// Only the cases with this new kind of input: a part of its label, or `all` (repeatable)
    #[arg(long = "kind", value_name = "WORDS", requires = "all")]
    kinds: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Choice {
    Accept,
    Reject,
    Skip,
}

/// What has been decided for more than one case.
#[derive(Default)]
struct Decided {
    rest: Option<Choice>,
    kinds: BTreeMap<String, Choice>,
}

const KEYS: &str = "a accept   r reject   s skip   A R S the same for all the rest   q quit\n";
const KEYS_FOR_KIND: &str = "y accept every case of this kind   n reject every case of this kind\n";

pub fn command(assignment: &Path) -> String {
    command_line(["review".as_ref(), assignment.as_os_str()])
}

impl Review {
    pub(super) fn run(&self) -> Result<Finish> {
        let all = author::all_pending(builtin::own_folder(&self.assignment)?)?;
        let can_ask = io::stdin().is_terminal() && io::stdout().is_terminal();
        let mut decided = self.decided(&all, can_ask)?;
        let asks = decided.rest.is_none();
        let mut choices = Vec::new();
        for (index, pending) in all.iter().enumerate() {
            let labels = pending.labels();
            let known = decided.about(&labels);
            let is_shown =
                if asks { known.is_none() } else { known != Some(Choice::Skip) || !self.is_told() };
            if is_shown {
                print_report(&authoring::pending(&all, index))?;
            }
            let choice = known.map_or_else(|| decided.ask(&labels), Ok)?;
            match choice {
                Choice::Accept => pending.accept()?,
                Choice::Reject => pending.reject()?,
                Choice::Skip => {}
            }
            choices.push(choice);
        }
        let number = |wanted| choices.iter().filter(|&&choice| choice == wanted).count();
        let [accepted, rejected, left] = [Choice::Accept, Choice::Reject, Choice::Skip].map(number);
        let skipped = all.iter().zip(&choices).filter(|(_, choice)| **choice == Choice::Skip);
        print_report(&self.list_kinds(skipped.map(|(pending, _)| pending)))?;
        print_report(&match left {
            _ if all.is_empty() => "No snapshot is pending.\n".to_owned(),
            1.. if !can_ask && !self.is_told() => format!(
                "{left} pending. Decide on a terminal, or for all at once: {} --accept (or --reject)\n",
                visible(&command(&self.assignment))
            ),
            _ => format!("{accepted} accepted, {rejected} rejected, {left} still pending.\n"),
        })?;
        Ok(Finish::clean_if(left == 0 || self.is_told()))
    }

    fn is_told(&self) -> bool {
        self.accept || self.reject
    }

    fn decided(&self, all: &[Pending], can_ask: bool) -> Result<Decided> {
        let told = if self.accept { Choice::Accept } else { Choice::Reject };
        let mut kinds = BTreeMap::new();
        for words in &self.kinds {
            let mut labels: Vec<_> = all.iter().flat_map(Pending::labels).collect();
            labels.retain(|label| words == "all" || label.contains(words));
            if labels.is_empty() && words != "all" {
                return Err(Error::input(format!("no pending case has the kind {}", quote(words)))
                    .help("run `review` without --kind, which lists the kinds"));
            }
            kinds.extend(labels.into_iter().map(|label| (label, told)));
        }
        let rest = match self.is_told() {
            true if self.kinds.is_empty() => Some(told),
            false if can_ask => None,
            _ => Some(Choice::Skip),
        };
        Ok(Decided { rest, kinds })
    }

    fn list_kinds<'a>(&self, left: impl Iterator<Item = &'a Pending>) -> String {
        let mut kinds = BTreeMap::<String, usize>::new();
        left.flat_map(Pending::labels).for_each(|label| *kinds.entry(label).or_default() += 1);
        let lines: String = kinds
            .iter()
            .map(|(kind, &cases)| format!("  {} ({})\n", visible(kind), count(cases, "case")))
            .collect();
        if lines.is_empty() {
            return lines;
        }
        format!(
            "These kinds of input are in no case yet, and the handout may rule them out:\n{lines}\
             To decide about one: {} --accept --kind WORDS (or --reject)\n",
            visible(&command(&self.assignment))
        )
    }
}

impl Decided {
    /// A case with several labels needs them all to be accepted, and "all the rest" accepts none.
    fn about(&self, labels: &[String]) -> Option<Choice> {
        let of_kinds: Vec<_> = labels.iter().map(|label| self.kinds.get(label).copied()).collect();
        match self.rest {
            rest if labels.is_empty() => rest,
            _ if of_kinds.contains(&Some(Choice::Reject)) => Some(Choice::Reject),
            _ if !of_kinds.contains(&None) => Some(Choice::Accept),
            Some(Choice::Accept) => Some(Choice::Skip),
            rest => rest,
        }
    }

    fn ask(&mut self, labels: &[String]) -> Result<Choice> {
        print_report(&[KEYS, if labels.is_empty() { "" } else { KEYS_FOR_KIND }].concat())?;
        loop {
            let key = match Term::stdout().read_key_raw().cannot("read a key")? {
                Key::Char('q' | 'Q' | '\x04') | Key::CtrlC => 'S',
                Key::Char(key) => key,
                _ => continue,
            };
            let choice = match key {
                'y' | 'n' if labels.is_empty() => continue,
                'a' | 'A' | 'y' => Choice::Accept,
                'r' | 'R' | 'n' => Choice::Reject,
                's' | 'S' | ' ' => Choice::Skip,
                _ => continue,
            };
            if matches!(key, 'y' | 'n') {
                for label in labels {
                    self.kinds.entry(label.clone()).or_insert(choice);
                }
            }
            self.rest = key.is_uppercase().then_some(choice);
            print_report("\n")?;
            return Ok(choice);
        }
    }
}
