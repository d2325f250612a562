//! What one program prints whatever is typed. Such a line holds no result, in any language.

use std::collections::BTreeSet;

use super::corpus::Moment;
use crate::dialogue::{Recording, Transcript};
use crate::judge::board::{is_picture, lines};
use crate::judge::placeholders::example;
use crate::judge::skeleton::{skeleton, words_of};
use crate::text::decode;

pub struct Routine<'a> {
    /// The gist of each line of wording that this run printed before anything was typed.
    pub own: BTreeSet<String>,
    pub habits: &'a Habits,
    /// The case, for what the reference has just said.
    pub case: &'a Transcript,
}

impl Routine<'_> {
    /// Whether the reference printed this very line before the last read too.
    pub fn said_before(&self, line: &str, moment: Moment) -> bool {
        let before = moment.exchange.checked_sub(1).and_then(|it| self.case.exchanges.get(it));
        before.is_some_and(|exchange| {
            lines(&example(&exchange.stdout)).iter().any(|it| it.text == line)
        })
    }
}

/// What two printings of one line of wording have in common.
pub fn gist(line: &str) -> String {
    if is_picture(line) { line.trim().to_owned() } else { words_of(line) }
}

/// The lines that a program prints once in every run, such as a goodbye.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Habits(BTreeSet<String>);

impl Habits {
    pub const NONE: Self = Self(BTreeSet::new());

    /// Runs that all print the same show no habit.
    pub fn of(runs: &[&Recording]) -> Self {
        let outputs: BTreeSet<Vec<u8>> = runs.iter().map(|run| run.printed()).collect();
        let in_each = runs.iter().map(|run| printed_once(run));
        let in_all = in_each.reduce(|all, more| &all & &more).filter(|_| outputs.len() > 1);
        Self(in_all.unwrap_or_default())
    }

    pub(super) fn has(&self, line: &str) -> bool {
        self.0.contains(&skeleton(line))
    }
}

fn printed_once(run: &Recording) -> BTreeSet<String> {
    let mut once = BTreeSet::new();
    let mut again = BTreeSet::new();
    for exchange in &run.exchanges {
        for line in lines(&decode(&exchange.stdout)) {
            again.extend(once.replace(skeleton(&line.text)));
        }
    }
    &once - &again
}
