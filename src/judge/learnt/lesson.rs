//! What is learnt from one program's cases and its reference's source.
//!
//! A student's bundle stores it. Of the hidden cases, that holds only a digest of each form's words.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::item::{Item, Kind, items, operators, words};
use super::messages::{Messages, When};
use crate::dialogue::Transcript;
use crate::judge::placeholders::examples;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lesson {
    pub(super) messages: Messages,
    /// By the digest of their names.
    pub(super) forms: BTreeMap<Digest, Form>,
    /// The words of each prompt or item of a menu that are also a label's.
    pub(super) namesakes: BTreeSet<Digest>,
    /// Those that leave the cursor on their line.
    pub(super) prompts: BTreeSet<String>,
    /// The lines of symbols that only underline or frame something.
    pub(super) decorations: BTreeSet<String>,
    /// The letters and symbols that boards and drawings are made of.
    pub marks: BTreeSet<char>,
    /// Whether every case opens with the same output.
    pub(super) opens_alike: bool,
    /// Whether the manifest's facts match every answer, so that they decide alone.
    pub is_covered_by_facts: bool,
}

/// A line with its values taken out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Form {
    pub role: Role,
    pub has_values: bool,
    pub is_prompt: bool,
    /// Whether rows of bare values come under it.
    pub is_heading: bool,
    /// The prompts that it has been seen to follow. A message that no case prints has none.
    pub places: BTreeSet<Digest>,
    pub symbols: Symbols,
    /// Whether its text is made from what was typed, so that case, punctuation and spacing are the task.
    pub is_transformed: bool,
    /// Whether its words are surely fixed, and are far from those of every other form.
    pub allows_typos: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// Its words say something, since other words, or none, may come in its place.
    #[default]
    Answer,
    /// An answer of which every character counts.
    Exact,
    /// Its values are an answer, and its words only name them.
    Label,
    /// A banner, a menu, a prompt, a heading or a goodbye.
    Wording,
}

/// What the symbols are that a form has, and that stand in no literal.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Symbols {
    /// Too few cases have it to tell.
    #[default]
    Unknown,
    Fixed,
    /// As in the bar of `Mon: ****`.
    Values,
}

/// It fits the numbers of JSON.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Digest(u64);

impl Digest {
    pub fn of(text: &str) -> Self {
        let [a, b, c, d, e, f, ..] = *blake3::hash(text.as_bytes()).as_bytes();
        Self(u64::from_le_bytes([a, b, c, d, e, f, 0, 0]))
    }
}

impl Form {
    /// Whether it can be what follows the prompt `place`.
    pub fn can_follow(&self, place: Digest) -> bool {
        self.places.is_empty() || self.places.contains(&place)
    }
}

impl Lesson {
    pub(super) fn form(&self, name: &str) -> Option<&Form> {
        self.forms.get(&Digest::of(name))
    }

    /// A form is named by its fixed words, or with none by its operators, as `7 > 2` is. The `Balance` of a
    /// menu is not the form of `Balance: 5`.
    pub(super) fn name_of(&self, items: &[Item], cover: &[Option<When>]) -> String {
        let fixed = || items.iter().zip(cover).filter_map(|(item, when)| when.map(|_| item));
        let values = items
            .iter()
            .zip(cover)
            .filter(|(item, when)| item.kind != Kind::Mark && when.is_none());
        let letters = words(fixed()).concat();
        match values.count() {
            0 if self.namesakes.contains(&Digest::of(&letters)) => letters + "?",
            2.. if letters.is_empty() => operators(fixed()),
            _ => letters,
        }
    }

    /// The digest of the line's form, if that is a prompt.
    pub(super) fn prompt_in(&self, line: &str) -> Option<Digest> {
        let items = items(line);
        let key = Digest::of(&self.name_of(&items, &self.messages.cover(line, &items)));
        self.forms.get(&key).filter(|form| form.is_prompt).map(|_| key)
    }

    /// Whether no transcript has taught it anything, as where a referee plays every case.
    pub fn is_empty(&self) -> bool {
        self.forms.values().all(|form| form.places.is_empty())
    }

    /// What it takes to judge these cases as this lesson does. It quotes nothing that they do not show.
    pub fn for_cases<'a>(&self, cases: impl Iterator<Item = &'a Transcript>) -> Self {
        let outputs: Vec<String> = cases.flat_map(examples).collect();
        let mut kept = Self { messages: self.messages.within(&outputs), ..self.clone() };
        for lines in [&mut kept.decorations, &mut kept.prompts] {
            lines.retain(|line| outputs.iter().any(|output| output.contains(line)));
        }
        kept
    }
}
