//! A difference of wording, and what makes two of them the same.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::learnt::{VALUE, by_value};
use super::skeleton::skeleton;
use super::tokens::{Kind, tokens};
use crate::text::quote;

/// What was expected and what was printed: a line of each, or a part of one. Either may be empty. In a
/// question, `…` stands for each value.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Wording {
    pub expected: String,
    pub printed: String,
}

/// The words that only the expected line has, and those that only the printed one has. One `printf`
/// gives one of these, whatever values it is given.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ChangedWords {
    pub lacking: Vec<String>,
    pub extra: Vec<String>,
}

impl ChangedWords {
    /// `Hello Ann, pay 4` against `Hi Ann, pay 4.0 now` gives `hello`, and `hi` and `now`.
    pub fn between(expected: &str, printed: &str) -> Self {
        let old = words(expected);
        let new = words(printed);
        let mut changed = Self::default();
        for step in capture_diff_slices(Algorithm::Myers, &old, &new) {
            if step.tag() != DiffTag::Equal {
                changed.lacking.extend_from_slice(&old[step.old_range()]);
                changed.extra.extend_from_slice(&new[step.new_range()]);
            }
        }
        // One number for another is a wrong answer, and no decision about words may cover it.
        if ![&changed.lacking, &changed.extra]
            .iter()
            .all(|side| side.iter().any(|it| is_number(it)))
        {
            changed.mask_numbers();
        }
        changed
    }

    pub fn mask_numbers(&mut self) {
        for word in self.lacking.iter_mut().chain(&mut self.extra).filter(|it| is_number(it)) {
            "#".clone_into(word);
        }
    }
}

fn words(line: &str) -> Vec<String> {
    const MOST_WORDS: usize = 500;
    let mut all = tokens(line);
    let mut words: Vec<String> = (all.by_ref().take(MOST_WORDS))
        .map(|it| {
            if it.kind == Kind::Number {
                format!("#{}", by_value(it.text))
            } else {
                it.text.to_lowercase()
            }
        })
        .collect();
    words.extend(all.next().map(|rest| line[rest.at..].to_owned()));
    words
}

fn is_number(word: &str) -> bool {
    word.len() > 1 && word.starts_with('#')
}

/// It completes "prints ...".
impl Display for Wording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.expected.as_str(), self.printed.as_str()) {
            ("", printed) => write!(f, "an extra {}", quote(printed)),
            (expected, "") => write!(f, "nothing for {}", quote(expected)),
            (expected, printed) => write!(f, "{} for {}", quote(printed), quote(expected)),
        }
    }
}

impl Wording {
    fn changed_words(&self) -> ChangedWords {
        ChangedWords::between(&self.expected, &self.printed)
    }

    /// What two questions have in common if one answer settles both: all but spacing, punctuation and
    /// letter case. Where nothing else differs, those count too.
    pub fn identity(&self) -> [String; 2] {
        let sides = [&self.expected, &self.printed];
        let [expected, printed] = sides.map(|side| skeleton(&side.replace("...", VALUE)));
        if expected == printed { sides.map(String::clone) } else { [expected, printed] }
    }

    /// Whether what was printed is words of the student's, and not nothing or a remark in brackets.
    pub fn quotes_words(&self) -> bool {
        !self.printed.starts_with('(') && self.printed.contains(char::is_alphanumeric)
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }

    /// As `Hello, Ann` is of `Hello, …`.
    pub(super) fn is_example_of(&self, question: &Self) -> bool {
        let own = skeleton(&self.expected);
        question.expected.split(VALUE).all(|part| own.contains(&skeleton(part)))
    }

    pub(super) fn is_within(&self, expected: &str, printed: &str) -> bool {
        let mut sides = [(&self.expected, expected), (&self.printed, printed)].into_iter();
        sides.all(|(quote, line)| skeleton(line).contains(&skeleton(quote)))
    }

    /// Whether only spacing, punctuation or letter case differs.
    fn is_small(&self) -> bool {
        self.changed_words() == ChangedWords::default()
    }

    /// The same difference, quoting nothing of the reference's that `output` lacks. `None` if it can
    /// never come up there.
    pub fn as_it_bears_on(&self, output: &str) -> Option<Self> {
        let has_parts =
            |line: &str| self.expected.split(VALUE).all(|part| line.contains(part.trim()));
        if !self.expected.is_empty() && output.lines().any(has_parts) {
            return Some(self.clone());
        }
        if self.expected.contains(VALUE) {
            return None;
        }
        if self.expected.is_empty() && self.printed.contains(VALUE) {
            return Some(self.clone());
        }
        let ChangedWords { lacking, extra } = self.changed_words();
        let is_masked = |word: &String| word == "#";
        let has_all =
            |line: &str| lacking.iter().all(|it| is_masked(it) || words(line).contains(it));
        let [expected, printed] = [&lacking, &extra].map(|side| {
            let spelt =
                side.iter().map(|it| if is_masked(it) { "0" } else { it.trim_start_matches('#') });
            spelt.collect::<Vec<_>>().join(" ")
        });
        (expected != printed && output.lines().any(has_all)).then_some(Self { expected, printed })
    }

    /// The expected line as it would be with this difference, if that is how the two lines differ.
    pub(super) fn adopted(&self, expected: &str, printed: &str) -> Option<String> {
        let is_quoted = !self.expected.is_empty() && expected.contains(&self.expected);
        let swapped = is_quoted.then(|| expected.replace(&self.expected, &self.printed));
        if self.is_small() {
            return swapped.filter(|line| line.trim() == printed.trim());
        }
        (ChangedWords::between(expected, printed) == self.changed_words()).then(|| {
            // The rest of a line that is quoted in part may have slips of its own.
            let in_part = swapped.filter(|_| expected.trim() != self.expected);
            in_part.filter(|line| skeleton(line) == skeleton(printed)).unwrap_or(printed.to_owned())
        })
    }
}
