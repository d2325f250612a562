//! What all the lines of one form show of it.

use std::collections::BTreeSet;

use super::item::{Kind, items, words};
use super::lesson::Symbols;
use super::messages::When;
use super::roles::Traits;
use super::scene::Scene;
use super::wanted::{Need, Wanted};
use crate::judge::skeleton::skeleton;

pub struct Occurrence<'a> {
    pub line: &'a Wanted<'a>,
    /// The index of its text, and that of its case.
    pub text: usize,
    pub case: usize,
    pub scene: Scene<'a>,
}

/// It is never empty.
#[derive(Default)]
pub struct Occurrences<'a>(pub Vec<Occurrence<'a>>);

impl<'a> Occurrences<'a> {
    pub fn first(&self) -> &'a Wanted<'a> {
        self.0[0].line
    }

    pub fn lines(&self) -> impl Iterator<Item = &'a Wanted<'a>> + Clone {
        self.0.iter().map(|occurrence| occurrence.line)
    }

    pub fn cases(&self) -> usize {
        self.0.iter().map(|occurrence| occurrence.case).collect::<BTreeSet<_>>().len()
    }

    pub fn varies(&self) -> bool {
        [Kind::Word, Kind::Number, Kind::Mark].into_iter().any(|kind| self.varies_in(kind))
    }

    fn varies_in(&self, kind: Kind) -> bool {
        self.lines().any(|line| !values_of(line, kind).eq(values_of(self.first(), kind)))
    }

    pub fn symbols(&self) -> Symbols {
        match self.cases() {
            _ if self.varies_in(Kind::Mark) => Symbols::Values,
            0 | 1 => Symbols::Unknown,
            _ => Symbols::Fixed,
        }
    }

    pub fn traits(&self, has_source: bool) -> Traits {
        let is_drawn =
            self.symbols() == Symbols::Values || self.lines().any(|line| line.layout.is_drawn());
        let is_computed = self.lines().any(|line| line.needs.contains(&Need::Computed));
        let is_open_ended = self.lines().all(|line| !line.line.has_newline);
        let may_be_fixed = !self.varies() && (!has_source || is_open_ended);
        let has_values =
            |line: &Wanted<'_>| line.values().any(|index| line.items[index].kind != Kind::Mark);
        Traits {
            when: self.lines().map(|line| line.when).max().unwrap_or(When::Unknown),
            has_words: !self.first().name.is_empty(),
            has_values: is_drawn || self.lines().any(has_values),
            has_result: is_drawn
                || (is_computed && !may_be_fixed && !(is_open_ended && self.only_counts())),
            is_open_ended,
            ends_in_colon: self.lines().all(|line| line.line.text.ends_with(':')),
        }
    }

    /// As the number in `Score 2: ` does.
    fn only_counts(&self) -> bool {
        let mut before = 0;
        self.lines().all(|line| {
            let Some(count) = line.values().find(|&index| line.items[index].kind == Kind::Number)
            else {
                return false;
            };
            let Ok(number) = line.items[count].text.parse::<u32>() else { return false };
            let is_next = number <= 1 || number == before || number - 1 == before;
            before = number;
            is_next
                && line.values().all(|index| index == count || line.needs[index] == Need::Repeated)
        })
    }

    /// Whether its text is a typed line with other letter case, punctuation or spacing, or with other letters.
    /// One line may be as long as a typed one by chance, so the last must hold for most of them.
    pub fn is_transformed(&self) -> bool {
        /// Few programs reach further back for the line that they change.
        const LATEST: usize = 20;
        /// A mark on a board is as long as a move.
        const SHORTEST: usize = 3;
        let letters = |text: &str| skeleton(text).replace(|c: char| !c.is_alphanumeric(), "");
        let mut enciphered = 0;
        for Occurrence { line, scene, .. } in &self.0 {
            let Some(text) = line.text_of_values() else { continue };
            let mut typed = scene.typed_lines().take(LATEST).filter(|typed| *typed != text);
            let is_retouched = |typed: &str| {
                let is_bullet =
                    line.letters.is_empty() && text.ends_with(typed) && typed.trim() == typed;
                letters(typed) == letters(text) && !is_bullet
            };
            if typed.clone().any(is_retouched) {
                return true;
            }
            let length = text.chars().count();
            let is_as_long =
                length >= SHORTEST && typed.any(|typed| typed.chars().count() == length);
            enciphered += usize::from(is_as_long && line.needs.contains(&Need::Computed));
        }
        2 * enciphered > self.0.len()
    }

    /// Whether a typo in either could be the other.
    pub fn is_near(&self, other: &Self) -> bool {
        const TWO_TYPOS: usize = 2;
        let [own, other] = [self, other].map(|form| &form.first().letters);
        own != other
            && own.len().abs_diff(other.len()) <= TWO_TYPOS
            && strsim::osa_distance(own, other) <= TWO_TYPOS
    }

    /// A quote need not have the line's numbers, letter case or punctuation.
    pub fn is_quoted_by(&self, quote: &str) -> bool {
        let quoted = words(&items(quote));
        self.lines().any(|line| words(&line.items) == quoted)
    }
}

fn values_of<'a>(line: &'a Wanted<'_>, kind: Kind) -> impl Iterator<Item = &'a str> {
    let values = line.values().map(|index| &line.items[index]);
    values.filter(move |item| item.kind == kind).map(|item| item.text.as_str())
}
