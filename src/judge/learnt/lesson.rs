//! What is learnt from one program's cases.
//!
//! A student's bundle stores the part that its cases need. Of the hidden cases, that part holds only
//! the words of their messages, as digests.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use super::reading::{Digest, Reading};
use super::typed::{Text, TypedSoFar};
use crate::dialogue::Transcript;
use crate::judge::board::{is_picture, lines};
use crate::judge::placeholders::examples;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lesson {
    /// By the digest of their outlines.
    pub(super) forms: BTreeMap<Digest, Form>,
    /// The texts in each line that has any.
    pub(super) texts: BTreeMap<String, Vec<Text>>,
    /// The forms that a printed line could be meant as.
    pub(super) messages: Vec<Message>,
    /// The letters and symbols that boards and drawings are made of.
    pub marks: BTreeSet<char>,
    /// Whether the cases have fewer than two different outputs, and so teach little.
    pub is_thin: bool,
    /// Whether the manifest's facts match every answer, so that they decide alone.
    pub is_covered_by_facts: bool,
}

/// The lines that are the same but for their values and texts.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Form {
    pub role: Role,
    /// For each of its values.
    pub needs: Vec<Need>,
    /// The answers that come in its place in other runs, as indexes into the messages.
    pub rivals: Vec<usize>,
    /// Whether runs with different input have it, which shows that its words are not worked out.
    pub recurs: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    #[default]
    Answer,
    /// An answer of which every character counts.
    Exact,
    /// An answer that is the same in every case, beside others that are not.
    Constant,
    Wording,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Need {
    Required,
    /// It repeats a number that was typed, as the 5 in `5! = 120` does.
    Echo,
    /// It never varies or only counts, as the 10 in `7 out of 10` and the 2 in `Score 2:` do.
    Fixed,
}

/// A form's words.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Message {
    pub words: Vec<Digest>,
    /// How many values and texts it must have.
    pub values: usize,
    pub is_answer: bool,
    pub is_complaint: bool,
}

impl Message {
    /// A longer list says nothing more about which line is meant, and its length may be a secret.
    pub const MOST_VALUES: usize = 3;
}

/// A picture has no outline, so each different one is a form.
pub fn form_key(line: &str, reading: &Reading) -> Digest {
    Digest::of(if is_picture(line) { line } else { &reading.outline })
}

impl Lesson {
    /// An expected line's texts, how it reads, and its form if the cases had it.
    pub(super) fn look_up(
        &self,
        line: &str,
        typed: TypedSoFar<'_>,
    ) -> (Cow<'_, [Text]>, Reading, Option<&Form>) {
        let known = self.texts_in(line);
        let (reading, form) = self.read(line, known);
        if form.is_some() {
            return (known.into(), reading, form);
        }
        let texts = typed.echoed_in(line, &HashSet::new());
        let (reading, form) = self.read(line, &texts);
        (texts.into(), reading, form)
    }

    fn texts_in(&self, line: &str) -> &[Text] {
        self.texts.get(line).map_or(&[], Vec::as_slice)
    }

    fn read(&self, line: &str, texts: &[Text]) -> (Reading, Option<&Form>) {
        let reading = Reading::new(line, texts.iter().map(|text| text.range.clone()).collect());
        let form = self.forms.get(&form_key(line, &reading));
        (reading, form)
    }

    /// What it takes to judge these cases as this lesson does.
    pub fn for_cases<'a>(&self, cases: impl Iterator<Item = &'a Transcript>) -> Self {
        let outputs: Vec<String> = cases.flat_map(examples).collect();
        let shown = outputs.iter().flat_map(|output| lines(output));
        let shown: HashSet<String> = shown.map(|line| line.text.into_owned()).collect();
        let mut kept = self.clone();
        kept.texts.retain(|line, _| shown.contains(line.as_str()));
        let keys = shown.iter().map(|line| form_key(line, &self.read(line, self.texts_in(line)).0));
        let keys: HashSet<Digest> = keys.collect();
        kept.forms.retain(|key, _| keys.contains(key));
        kept
    }

    /// Whether it refers to nothing that it lacks, which a stored one may if it has been edited.
    pub fn is_whole(&self) -> bool {
        let mut rivals = self.forms.values().flat_map(|form| &form.rivals);
        rivals.all(|&index| index < self.messages.len())
            && self.texts.iter().all(|(line, texts)| {
                texts.iter().all(|text| line.get(text.range.clone()).is_some())
            })
    }
}
