//! Rule 1: the reference says which text is fixed.
//!
//! Text that stands in one of its string literals is a message. All else that it prints, it has worked out
//! or repeated, and is a value. With `printf("Code: %s\n", secret)`, the line `Code: Ij` has the message
//! `Code:` and the value `Ij`, which therefore gets no allowance for a typo.
//!
//! With no source, [`super::recurring`] tells them apart.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::item::{Item, Kind};
use crate::text::pattern;

/// A stretch of a string literal that is printed as it stands, within one line.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Literal {
    pub text: String,
    pub when: When,
}

impl Literal {
    /// How a language prints a truth, which stands in no literal.
    pub const TRUTHS: [&str; 2] = ["true", "false"];

    pub(super) fn is_an_outcome(&self) -> bool {
        let has_words =
            self.text.contains(char::is_alphabetic) && !Self::TRUTHS.contains(&&*self.text);
        self.when == When::Conditional && has_words
    }
}

/// What the source shows of when a message is printed. The most cautious comes last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum When {
    /// Whatever was last read.
    Always,
    /// It is kept in a variable, or there is no source.
    Unknown,
    /// So it has a rival, even if no case shows one.
    Conditional,
}

/// In lower case and the longest first.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Messages(Vec<Literal>);

impl Messages {
    pub fn new(literals: impl IntoIterator<Item = Literal>) -> Self {
        let mut all = BTreeMap::new();
        for Literal { text, when } in around_their_letters(literals.into_iter().collect()) {
            let is_lone = is_a_value(&text);
            let known = all.entry(lower(text.trim())).or_insert((when, is_lone));
            *known = (when.max(known.0), is_lone && known.1);
        }
        all.retain(|text, (_, is_lone)| !text.is_empty() && !*is_lone);
        let mut all: Vec<_> =
            all.into_iter().map(|(text, (when, _))| Literal { text, when }).collect();
        all.sort_by_key(|literal| Reverse(literal.text.len()));
        Self(all)
    }

    /// For each item, when it is printed if it is fixed, and `None` if it is a value.
    pub fn cover(&self, line: &str, items: &[Item]) -> Vec<Option<When>> {
        let line = lower(line);
        let mut cover = vec![None; items.len()];
        for Literal { text, when } in &self.0 {
            for (start, _) in line.match_indices(text.as_str()) {
                let first = items.partition_point(|item| item.at < start);
                let after = items.partition_point(|item| item.range().end <= start + text.len());
                for place in cover.iter_mut().take(after).skip(first) {
                    place.get_or_insert(*when);
                }
                // A source may add an ending to a word, as in `"point" + ending`.
                if let Some(word) = items.get(after).filter(|word| word.kind == Kind::Word)
                    && let Some(ending) = line.get(start + text.len()..word.range().end)
                    && (start..start + text.len()).contains(&word.at)
                    && after > first
                    && ending.chars().count() <= 2
                {
                    cover[after].get_or_insert(*when);
                }
            }
        }
        cover
    }

    /// Those that are in any of these texts.
    pub fn within(&self, texts: &[String]) -> Self {
        let texts: Vec<_> = texts.iter().map(|text| lower(text)).collect();
        let is_shown = |literal: &&Literal| texts.iter().any(|text| text.contains(&literal.text));
        Self(self.0.iter().filter(is_shown).cloned().collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Literal> {
        self.0.iter()
    }
}

/// A lone letter or number is a value, such as a grade or a mark on a board. ` x `, `n:` and `°F` are words.
fn is_a_value(literal: &str) -> bool {
    let is_spaced = literal.starts_with(' ') && literal.ends_with(' ');
    let is_label = literal.trim_end().ends_with([':', '=', '?']);
    let is_lone = match literal.chars().filter(|c| c.is_alphabetic()).count() {
        0 => literal.contains(|c: char| c.is_ascii_digit()),
        1 => literal.is_ascii() && !is_label,
        _ => false,
    };
    is_lone && !is_spaced
}

/// A lone capital is a value too where another message is the same but for it, as in `You get an A` and
/// `You get an F`. Such a message becomes its two parts.
fn around_their_letters(literals: Vec<Literal>) -> Vec<Literal> {
    let frames = |text: &str| -> Vec<[String; 2]> {
        let letters = pattern!(r"\b[A-Z]\b").find_iter(text);
        letters
            .map(|letter| [&text[..letter.start()], &text[letter.end()..]].map(str::to_owned))
            .collect()
    };
    let mut with_frame: BTreeMap<_, BTreeSet<&str>> = BTreeMap::new();
    for Literal { text, .. } in &literals {
        frames(text)
            .into_iter()
            .for_each(|frame| _ = with_frame.entry(frame).or_default().insert(text));
    }
    let is_shared = |frame: &[String; 2]| {
        with_frame[frame].len() > 1 && frame.concat().contains(char::is_alphabetic)
    };
    let mut all = Vec::new();
    for literal @ Literal { text, when } in &literals {
        match frames(text).into_iter().find(is_shared) {
            Some(parts) => all.extend(parts.map(|text| Literal { text, when: *when })),
            None => all.push(literal.clone()),
        }
    }
    all
}

/// Each offset stays where it was.
fn lower(text: &str) -> String {
    let same_size = |c: char| c.to_lowercase().next().filter(|low| low.len_utf8() == c.len_utf8());
    text.chars().map(|c| same_size(c).unwrap_or(c)).collect()
}
