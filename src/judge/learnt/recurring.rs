//! Rule 1, where there is no source: text is fixed if it recurs with other inputs.

use std::collections::{BTreeMap, BTreeSet};

use super::item::{Item, Kind, items};
use super::messages::{Literal, Messages, When};
use super::scene::Scene;

/// Where fewer lines than this differ only in words that do not recur, those may be rare outcomes.
const FEWEST_TO_BE_WORKED_OUT: usize = 3;

/// `lines` are the cases' own, each with its case's index and its scene.
pub fn recurring(lines: &[(usize, Scene<'_>, &str)]) -> Messages {
    let read: Vec<_> =
        lines.iter().map(|(case, scene, line)| (*case, scene, *line, items(line))).collect();
    let mut cases_of: BTreeMap<&str, BTreeSet<usize>> = BTreeMap::new();
    for (case, scene, _, items) in &read {
        for word in items.iter().filter(|item| is_own_word(item, scene)) {
            cases_of.entry(&word.text).or_default().insert(*case);
        }
    }
    let recurs = |word: &Item| cases_of.get(&*word.text).is_some_and(|cases| cases.len() > 1);
    let mut alike: BTreeMap<Vec<&str>, BTreeSet<&str>> = BTreeMap::new();
    for (_, scene, line, items) in &read {
        if items.iter().any(|item| is_own_word(item, scene) && !recurs(item)) {
            alike.entry(frame_of(items, recurs)).or_default().insert(line);
        }
    }
    let mut literals = BTreeSet::new();
    for (_, scene, line, items) in &read {
        let is_rare =
            alike.get(&frame_of(items, recurs)).map_or(0, BTreeSet::len) < FEWEST_TO_BE_WORKED_OUT;
        let is_value = |item: &Item| match item.kind {
            Kind::Word => !is_own_word(item, scene) || !(is_rare || recurs(item)),
            Kind::Number => true,
            Kind::Mark => false,
        };
        literals.extend(items.split(is_value).filter_map(|stretch| words_of(line, stretch)));
    }
    Messages::new(
        literals.into_iter().map(|text| Literal { text: text.into(), when: When::Unknown }),
    )
}

fn is_own_word(item: &Item, scene: &Scene<'_>) -> bool {
    item.kind == Kind::Word && !scene.has_typed_in_any_case(&item.text)
}

fn frame_of(items: &[Item], recurs: impl Fn(&Item) -> bool) -> Vec<&str> {
    let words = items.iter().filter(|item| item.kind == Kind::Word && recurs(item));
    words.map(|word| word.text.as_str()).collect()
}

/// The text from the first word of `stretch` to its last.
fn words_of<'a>(line: &'a str, stretch: &[Item]) -> Option<&'a str> {
    let mut words = stretch.iter().filter(|item| item.kind == Kind::Word);
    let first = words.next()?;
    Some(&line[first.at..words.next_back().unwrap_or(first).range().end])
}
