//! What is new in the course of a whole dialogue, though each of its values is of a known kind.

use std::collections::{BTreeMap, BTreeSet};

use super::kinds::{Novelty, Slot};
use super::novelty::{Familiar, command_in};
use crate::language::Literals;
use crate::text::pattern;

type Values = [(Slot, String)];

#[derive(Default)]
pub struct Course {
    /// Where some case gives one name twice.
    repeating: BTreeSet<Slot>,
    /// The commands that the cases open with, at each menu.
    openings: BTreeMap<Slot, BTreeSet<String>>,
}

impl Course {
    pub fn learn(&mut self, values: &Values, familiar: &Familiar, literals: &Literals) {
        self.repeating
            .extend(repeats(values, literals).into_iter().map(|index| values[index].0.clone()));
        if let Some((index, command)) = opening(values, familiar) {
            self.openings.entry(values[index].0.clone()).or_default().insert(command);
        }
    }

    /// Each with the index of its value.
    pub fn novelties(
        &self,
        values: &Values,
        familiar: &Familiar,
        literals: &Literals,
    ) -> Vec<(usize, Novelty)> {
        let mut repeats = repeats(values, literals);
        repeats.retain(|&index| !self.repeating.contains(&values[index].0));
        // Nothing shows which commands add something, but those that a case opens with need nothing.
        let early = opening(values, familiar).filter(|(index, command)| {
            self.openings.get(&values[*index].0).is_some_and(|known| !known.contains(command))
        });
        let repeats = repeats.into_iter().map(|index| (index, Novelty::Repeat));
        repeats.chain(early.map(|(index, _)| (index, Novelty::NothingAdded))).collect()
    }
}

/// The first command at a menu that comes round again.
fn opening(values: &Values, familiar: &Familiar) -> Option<(usize, String)> {
    let index = values
        .iter()
        .position(|(slot, _)| matches!(slot, Slot::Typed(_)) && familiar.is_menu(slot))?;
    let (slot, value) = &values[index];
    let comes_round = values[index + 1..].iter().any(|(other, _)| other == slot);
    comes_round.then(|| (index, value.split(' ').next().unwrap_or_default().to_lowercase()))
}

/// The indexes of the values that give a name which was given in the same place, and to the same command.
fn repeats(values: &Values, literals: &Literals) -> Vec<usize> {
    let mut given = BTreeSet::new();
    let mut repeats = Vec::new();
    for (index, (slot, value)) in values.iter().enumerate() {
        let command = command_in(value, literals);
        let name = pattern!(r"^\s*(\p{L}[\p{L} ]*)")
            .captures(value.get(command.len()..).unwrap_or_default());
        let name = name.filter(|_| matches!(slot, Slot::Typed(_) | Slot::Line(Some(_))));
        if name.is_some_and(|name| {
            !given.insert((slot, command.clone(), name[1].trim().to_lowercase()))
        }) {
            repeats.push(index);
        }
    }
    repeats
}
