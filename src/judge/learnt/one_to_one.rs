//! Rule 3: wherever the reference prints one form, the student prints one form. Where the reference's
//! outcomes differ, so do the student's.
//!
//! A program that says `Nope` in just the cases that expect `Too high` has a habit. One that says it for
//! `Too low` as well cannot tell the two apart.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::lesson::{Digest, Role};
use super::observation::{Change, Observation};
use crate::judge::Wording;

/// A right program may tell apart what the reference does not, as with a complaint for each kind of bad
/// input. More wordings than this for one form are values, and wrong ones.
const MOST_WAYS: usize = 3;

/// For each of the reference's forms, each way in which the student has printed it.
#[derive(Default)]
pub struct Wordings(BTreeMap<String, BTreeMap<Way, Uses>>);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Way {
    letters: String,
    change: Change,
    /// How many values it has beyond the expected ones.
    more: usize,
}

#[derive(Default)]
struct Uses {
    wording: Wording,
    /// The form's.
    places: BTreeSet<Digest>,
    /// Those at which the student has printed it so.
    seen_at: BTreeSet<Digest>,
    has_result: bool,
    is_answer: bool,
    in_public_cases: usize,
    in_all: usize,
}

impl Way {
    fn of(seen: &Observation) -> Self {
        Self { letters: seen.words.concat(), change: seen.change, more: seen.other_values }
    }
}

impl Wordings {
    pub fn add(&mut self, seen: &Observation, place: Digest, is_public: bool) {
        if seen.change <= Change::Missing {
            let uses =
                self.0.entry(seen.name.clone()).or_default().entry(Way::of(seen)).or_default();
            uses.wording = seen.wording.clone();
            uses.places = seen.form.places.clone();
            uses.seen_at.insert(place);
            uses.has_result = seen.has_result;
            uses.is_answer = seen.form.role != Role::Wording;
            uses.in_public_cases += usize::from(is_public);
            uses.in_all += 1;
        }
    }

    pub fn usual(&self, form: &str) -> Option<String> {
        let (way, _) = self.0.get(form)?.iter().max_by_key(|(_, uses)| uses.in_all)?;
        Some(way.letters.clone())
    }

    /// Whether the student prints anything for any answer.
    pub fn has_any_answer(&self) -> bool {
        self.0.values().flatten().any(|(way, uses)| uses.is_answer && way.change != Change::Missing)
    }

    /// After another prompt, the same form may well be another message to the student.
    fn other_ways(&self, seen: &Observation, place: Digest) -> Vec<&Way> {
        let own = Way::of(seen);
        let all = self.0.get(&seen.name).into_iter().flatten();
        all.filter(|(way, uses)| **way != own && uses.seen_at.contains(&place))
            .map(|(way, _)| way)
            .collect()
    }

    pub fn is_only_way(&self, seen: &Observation, place: Digest) -> bool {
        self.other_ways(seen, place).is_empty()
    }

    /// Whether the student's other runs show that this is not their way of printing the form.
    pub fn is_lapse(&self, seen: &Observation, place: Digest, expected_words: &[String]) -> bool {
        let others = self.other_ways(seen, place);
        let has = |change| others.iter().any(|way| way.change == change);
        let kept = expected_words.iter().filter(|word| seen.words.contains(word)).count();
        let is_a_variant = 2 * kept > expected_words.len();
        let is_lapse = match seen.change {
            Change::Missing | Change::MoreValues => !others.is_empty(),
            Change::DropsValue => others.iter().any(|way| way.change < Change::DropsValue),
            _ => (has(Change::None) && !is_a_variant) || others.len() >= MOST_WAYS,
        };
        is_lapse || (!others.is_empty() && self.is_only_way_of_a_rival(seen))
    }

    /// Whether these words are the student's own for some outcome that can follow the prompt `place`.
    pub fn is_an_outcome(&self, words: &[String], place: Digest) -> bool {
        let letters = words.concat();
        let mut all = self.0.values().flatten();
        all.any(|(way, uses)| {
            way.letters == letters && !uses.has_result && uses.places.contains(&place)
        })
    }

    fn is_only_way_of_a_rival(&self, seen: &Observation) -> bool {
        self.sharers(seen).any(|(name, _)| *name != seen.name && self.0[name].len() == 1)
    }

    /// The outcomes for which the student has these very words, the likeliest first. The words can stand for
    /// only one of them. It is empty if no rival shares them.
    pub fn contenders(&self, seen: &Observation) -> Vec<Wording> {
        let letters = seen.words.concat();
        let mut all: Vec<_> = self.sharers(seen).collect();
        all.sort_by_key(|(name, uses)| {
            let quoted = if letters.contains(name.as_str()) { name.len() } else { 0 };
            Reverse((uses.in_public_cases > 0, quoted, uses.in_all))
        });
        all.retain(|_| self.sharers(seen).any(|(name, _)| *name != seen.name));
        all.into_iter().map(|(_, uses)| uses.wording.clone()).collect()
    }

    /// Where a form has results, those tell the outcomes apart, and a TA may well allow one label for both.
    fn sharers(&self, seen: &Observation) -> impl Iterator<Item = (&String, &Uses)> {
        let letters = seen.words.concat();
        let all = self
            .0
            .iter()
            .flat_map(|(name, ways)| ways.iter().map(move |(way, uses)| (name, way, uses)));
        let sharing = all.filter(move |(_, way, uses)| {
            way.letters == letters
                && !uses.has_result
                && !seen.has_result
                && !uses.places.is_disjoint(&seen.form.places)
        });
        sharing.map(|(name, _, uses)| (name, uses))
    }
}
