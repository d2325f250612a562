//! Rule 2: values are all there, equal and in order.
//!
//! Numbers go by value, and text by its characters. Against `Fee: 12.5`, the line `Charge = 12.50` has the
//! value, and `Fee: 12.6` has not.

use super::item::{Item, Kind};
use super::number::{self, Likeness};
use super::wanted::{Need, Wanted};

/// A value of the expected line, and where the student has it.
#[derive(Clone, Copy)]
pub struct Anchor {
    pub wanted: usize,
    pub printed: usize,
    pub likeness: Likeness,
}

pub struct Placing {
    /// In order.
    pub anchors: Vec<Anchor>,
    /// The weightiest need among the values that were not found.
    pub lacks: Option<Need>,
}

impl Placing {
    /// Whether the printed item with this index is one of the values.
    pub fn holds(&self, printed: usize) -> bool {
        self.anchors.binary_search_by_key(&printed, |anchor| anchor.printed).is_ok()
    }
}

fn likeness(wanted: &Wanted<'_>, index: usize, printed: &Item) -> Likeness {
    let value = &wanted.items[index];
    let may_change_case = wanted.needs[index] == Need::Repeated && !wanted.form.is_transformed;
    match value.kind {
        _ if value.kind != printed.kind => Likeness::Other,
        Kind::Number if index == 0 && wanted.is_renumbered => Likeness::Same,
        Kind::Number => number::compare(&value.text, &printed.text),
        _ if value.text == printed.text => Likeness::Same,
        Kind::Word
            if may_change_case && value.text.to_lowercase() == printed.text.to_lowercase() =>
        {
            Likeness::Like(number::Way::OtherCase)
        }
        _ => Likeness::Other,
    }
}

/// If they are not all there, those that were worked out are looked for first.
pub fn place(wanted: &Wanted<'_>, printed: &[Item]) -> Placing {
    let all = in_order(wanted, wanted.values(), printed, 0);
    if all.len() == wanted.values().count() {
        return Placing { anchors: all, lacks: None };
    }
    let computed = wanted.values().filter(|&index| wanted.needs[index] == Need::Computed);
    let found = in_order(wanted, computed.clone(), printed, 0);
    let lacks = if found.len() < computed.count() { Need::Computed } else { Need::Repeated };
    let mut anchors: Vec<Anchor> = Vec::new();
    for next in found.into_iter().map(Some).chain([None]) {
        let (after, from) =
            anchors.last().map_or((0, 0), |last| (last.wanted + 1, last.printed + 1));
        let (before, to) =
            next.map_or((wanted.items.len(), printed.len()), |next| (next.wanted, next.printed));
        let repeated = (after..before).filter(|&index| wanted.needs[index] == Need::Repeated);
        anchors.extend(in_order(wanted, repeated, &printed[..to], from));
        anchors.extend(next);
    }
    Placing { anchors, lacks: Some(lacks) }
}

/// A value that is not found is passed over.
fn in_order(
    wanted: &Wanted<'_>,
    values: impl Iterator<Item = usize>,
    printed: &[Item],
    mut from: usize,
) -> Vec<Anchor> {
    /// Each costs a search of the whole line, and a line that lacks so many is not this one.
    const MOST_LACKING: usize = 20;
    let mut anchors = Vec::new();
    for (tried, index) in values.enumerate() {
        if tried - anchors.len() > MOST_LACKING {
            break;
        }
        let mut later = (from..printed.len()).map(|at| (at, likeness(wanted, index, &printed[at])));
        let Some(first) = later.find(|(_, likeness)| *likeness != Likeness::Other) else {
            continue;
        };
        let better = || later.find(|(_, likeness)| *likeness == Likeness::Same);
        let is_last = wanted.values().next_back() == Some(index);
        let (at, likeness) =
            (is_last && first.1 != Likeness::Same).then(better).flatten().unwrap_or(first);
        anchors.push(Anchor { wanted: index, printed: at, likeness });
        from = at + 1;
    }
    anchors
}

/// Whether `printed` has the same values in some order, and no other number.
pub fn are_shuffled(wanted: &Wanted<'_>, printed: &[Item]) -> bool {
    const MOST_VALUES: usize = 1000;
    let mut left: Vec<&Item> = printed.iter().collect();
    let has_all = wanted.values().enumerate().all(|(count, index)| {
        let found = left.iter().position(|item| likeness(wanted, index, item) == Likeness::Same);
        found.map(|at| left.remove(at)).is_some() && count < MOST_VALUES
    });
    has_all && left.iter().all(|item| item.kind != Kind::Number)
}

/// How a printed line has text that is made from what was typed. Letter case, punctuation and spacing are then
/// the task, so all from the first value to the last must stand as it is.
#[derive(PartialEq)]
pub enum Transformed {
    /// As `Result: Hi you` has `Hi you`.
    Kept,
    /// As `Hi you!` has, where the task may have been to drop the `!`.
    Within,
    Changed,
}

pub fn transformed(wanted: &Wanted<'_>, printed: &str) -> Transformed {
    let Some(text) = wanted.text_of_values().filter(|_| wanted.form.is_transformed) else {
        return Transformed::Kept;
    };
    let Some((lead, tail)) = printed.rsplit_once(text) else { return Transformed::Changed };
    let is_bare = wanted.letters.is_empty();
    let has_clear_start = !is_bare || lead.is_empty() || lead.trim_end().ends_with([':', '=', '>']);
    let has_clear_end = tail.is_empty() || !wanted.line.text.ends_with(text);
    match has_clear_start && has_clear_end {
        true => Transformed::Kept,
        false if lead.trim().is_empty() && tail.is_empty() => Transformed::Changed,
        false => Transformed::Within,
    }
}
