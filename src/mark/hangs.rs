//! Giving up on a program that hangs in every case, without waiting out each one.
//!
//! A few of its cases are played first. They are chosen by position, so the number of jobs changes
//! nothing, and they come from the whole list, so a program that hangs only in some cases keeps
//! the marks of the others.

use std::collections::BTreeMap;

use super::Row;
use crate::assignment::{Case, Group};
use crate::dialogue::Outcome;
use crate::judge::{BadEnding, Fault};

pub const REASON: &str = "Not marked: the program ran out of time in every case that was tried.";

/// These are reported as they went.
const OPENING: usize = 3;

/// One program's cases, as indexes into those being marked.
pub struct Trial(Vec<usize>);

pub fn trials(cases: &[(&Group, &Case)]) -> Vec<Trial> {
    let mut by_program: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (index, (group, _)) in cases.iter().enumerate() {
        by_program.entry(group.program).or_default().push(index);
    }
    by_program.into_values().filter(|indexes| indexes.len() > OPENING + 2).map(Trial).collect()
}

impl Trial {
    /// The opening cases, the middle one and the last.
    pub fn cases(&self) -> impl Iterator<Item = usize> {
        let later = &self.0[OPENING..];
        self.0[..OPENING]
            .iter()
            .copied()
            .chain([later[(later.len() - 1) / 2], later[later.len() - 1]])
    }

    /// The cases to give up on, once [`Self::cases`] have been played.
    pub fn blocked(&self, rows: &BTreeMap<usize, Row>) -> &[usize] {
        // A case that types nothing is no sign that the program can get anywhere.
        let is_mute =
            |row: &Row| row.played().is_some_and(|played| played.run.exchanges.len() == 1);
        let tried: Vec<&Row> = self.cases().map(|index| &rows[&index]).collect();
        let hung = tried.iter().filter(|row| has_hung(row)).count();
        let is_hopeless =
            hung + 1 >= tried.len() && tried.iter().all(|row| has_hung(row) || is_mute(row));
        if is_hopeless { &self.0[OPENING..] } else { &[] }
    }
}

fn has_hung(row: &Row) -> bool {
    let fault = row.played().and_then(|played| played.judgement.fault.as_ref());
    matches!(
        fault,
        Some(Fault::Ending(BadEnding::Abnormal(Outcome::OutOfTime(_) | Outcome::Slept(_)), _))
    )
}
