//! Rule 1: the reference says which text is fixed.
//!
//! Text that stands in one of its string literals is a message. All else that it prints, it has worked out
//! or repeated, and is a value. With `printf("Code: %s\n", secret)`, the line `Code: Ij` has the message
//! `Code:` and the value `Ij`, which therefore gets no allowance for a typo.
//!
//! With no source, [`super::recurring`] tells them apart.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::item::{Item, Kind};

/// A stretch of a string literal that is printed as it stands, within one line.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Literal {
    pub text: String,
    pub when: When,
}

impl Literal {
    /// How a language prints a truth, which stands in no literal.
    pub const TRUTHS: [&str; 2] = ["true", "false"];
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
        for Literal { text, when } in literals {
            // A lone letter or number is a value, such as a grade or a mark on a board. ` x ` is a word.
            let is_lone = text.chars().filter(|c| c.is_alphabetic()).count() <= 1
                && text.contains(|c: char| c.is_ascii_alphanumeric())
                && !(text.starts_with(' ') && text.ends_with(' '));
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

/// Each offset stays where it was.
fn lower(text: &str) -> String {
    let same_size = |c: char| c.to_lowercase().next().filter(|low| low.len_utf8() == c.len_utf8());
    text.chars().map(|c| same_size(c).unwrap_or(c)).collect()
}
