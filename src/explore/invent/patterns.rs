//! What a dialogue is like, apart from the way that it takes through the reference: the order of its
//! values, their sizes, and which answer follows which. A student's program is built otherwise, and goes
//! wrong where the reference sees no difference.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use super::kinds::Slot;
use super::novelty::command_in;
use super::values::numbers_in;
use crate::fingerprint::Fingerprint;
use crate::language::Literals;
use crate::text::pattern;

#[derive(Default)]
pub struct Patterns {
    found: BTreeSet<Fingerprint>,
    /// The numbers or the words that each slot has been given so far.
    sequences: BTreeMap<Slot, Vec<String>>,
    last_answer: Vec<String>,
}

impl Patterns {
    pub fn give(&mut self, slot: Slot, value: &str, literals: &Literals) {
        let numbers: Vec<_> =
            numbers_in(value).into_iter().map(|at| value[at].to_owned()).collect();
        // The reference may treat a list of words alike, where a student's list lacks one.
        let known = value
            .split(' ')
            .filter(|word| literals.words.contains(*word) || literals.listed.contains(*word));
        self.found.extend(known.map(|word| Fingerprint::of(&(&slot, "word", word))));
        if numbers.is_empty() && !command_in(value, literals).is_empty() {
            return;
        }
        if numbers.is_empty() {
            let letters: Vec<_> = value.chars().collect();
            let twins =
                letters.windows(3).map(|it| (it[0] == it[1], it[1] == it[2], it[0] == it[2]));
            self.found.extend(twins.clone().map(|it| Fingerprint::of(&(&slot, "twins", it))));
            let marks = letters
                .iter()
                .filter(|c| c.is_ascii_punctuation())
                .map(|&c| ['A', 'a'].map(|it| c < it));
            self.found.extend(marks.map(|it| Fingerprint::of(&(&slot, "mark", it))));
            let makes = value.split(' ').map(make_of);
            self.found.extend(makes.map(|it| Fingerprint::of(&(&slot, "make", it))));
            self.found.insert(Fingerprint::of(&(
                &slot,
                "ends",
                twins.clone().next(),
                twins.clone().next_back(),
                letters.len().min(3),
            )));
        }
        self.found.extend(
            numbers
                .iter()
                .map(|it| Fingerprint::of(&(&slot, "digits", it.split('.').next().map(str::len)))),
        );
        let items = if numbers.is_empty() { vec![value.to_owned()] } else { numbers };
        self.sequences.entry(slot).or_default().extend(items);
    }

    /// Only the source's own words count, so that an answer is the same whatever it is about.
    pub fn answer(&mut self, printed: &str, literals: &Literals) {
        let words = pattern!(r"\p{L}+").find_iter(printed).map(|it| it.as_str());
        let known: BTreeSet<_> = words.filter(|word| literals.printed.contains(*word)).collect();
        let answer: Vec<_> = known.into_iter().map(str::to_owned).collect();
        let latest = self.sequences.values().map(|it| it.last_chunk().map(|[a, b]| order(a, b)));
        self.found.insert(Fingerprint::of(&(&answer, latest.collect::<Vec<_>>())));
        self.found.insert(Fingerprint::of(&(&self.last_answer, &answer)));
        self.last_answer = answer;
    }

    pub fn finish(mut self) -> BTreeSet<Fingerprint> {
        for (slot, items) in &self.sequences {
            let shapes = items
                .windows(3)
                .map(|it| [order(&it[0], &it[1]), order(&it[1], &it[2]), order(&it[0], &it[2])]);
            self.found.extend(shapes.clone().map(|it| Fingerprint::of(&(slot, "within", it))));
            self.found.insert(Fingerprint::of(&(
                slot,
                "first",
                shapes.clone().next(),
                items.len().min(3),
            )));
            // A search for the largest or the smallest often goes wrong at either end.
            for (end, item) in [items.first(), items.last()].into_iter().flatten().enumerate() {
                let orders: BTreeSet<_> = items.iter().map(|other| order(item, other)).collect();
                self.found.insert(Fingerprint::of(&(slot, "extreme", end, orders)));
            }
            self.found.insert(Fingerprint::of(&(slot, "last", shapes.clone().next_back())));
        }
        self.found
    }
}

/// The kinds of a word's first two characters and of its last, so that `NASA` is unlike `Nasa`.
fn make_of(word: &str) -> [Option<[bool; 3]>; 3] {
    [word.chars().next(), word.chars().nth(1), word.chars().next_back()]
        .map(|it| it.map(|c| [c.is_uppercase(), c.is_lowercase(), c.is_numeric()]))
}

fn order(first: &str, second: &str) -> Ordering {
    match (first.parse::<f64>(), second.parse()) {
        (Ok(first), Ok(second)) => first.total_cmp(&second),
        _ => first.cmp(second),
    }
}
