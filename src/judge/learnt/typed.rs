//! What a case has given its program, and where that comes back in the output.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::number::by_value;
use crate::dialogue::{Input, Transcript};
use crate::judge::tokens::{Kind, Token, tokens};
use crate::text::decode;

/// Only so many of the latest lines and numbers are taken to be what an output repeats.
const RECENT: usize = 16;

/// The part of an expected line that was typed, or was worked out from what was.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Text {
    pub range: Range<usize>,
    pub strictness: Strictness,
    /// The punctuation around it when it was typed. Here that must be just as the reference has it.
    pub edges: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Strictness {
    /// Its words count, and their letter case does not.
    Words,
    /// Every character counts, but the spaces between them.
    Cells,
    /// Every character counts.
    Exact,
    /// So does all that follows it on the line, since making this text is the task.
    ToLineEnd,
}

/// Arguments, files, piped input and typed lines, in the order in which the program gets them.
#[derive(Default)]
pub struct Typed {
    lines: Vec<String>,
    /// By value.
    numbers: Vec<String>,
    /// How many lines and numbers there are, once each exchange has begun.
    counts: Vec<(usize, usize)>,
    /// Each word in lower case, with the lines that start with it.
    by_first_word: HashMap<String, Vec<usize>>,
    /// The same, with the first line that has it.
    words: HashMap<String, usize>,
}

impl Typed {
    pub fn of(case: &Transcript) -> Self {
        let mut typed = Self::default();
        let files = case.start.given.iter().map(|(_, bytes)| bytes);
        for bytes in files.chain(case.start.piped.as_deref()) {
            decode(bytes).lines().for_each(|line| typed.add(line));
        }
        case.start.arguments.iter().for_each(|argument| typed.add(argument));
        for exchange in &case.exchanges {
            if let Some(Input::Line(bytes) | Input::Unfinished(bytes)) = &exchange.typed {
                typed.add(&decode(bytes));
            }
            typed.counts.push((typed.lines.len(), typed.numbers.len()));
        }
        typed
    }

    fn add(&mut self, line: &str) {
        let index = self.lines.len();
        if line.contains(char::is_alphabetic) {
            if let Some(first) = alphanumeric(line).first() {
                self.by_first_word.entry(first.text.to_lowercase()).or_default().push(index);
            }
            for word in tokens(line).filter(|token| token.kind == Kind::Word) {
                self.words.entry(word.text.to_lowercase()).or_insert(index);
            }
        }
        let numbers = tokens(line).filter(|token| token.kind == Kind::Number);
        self.numbers.extend(numbers.map(|number| by_value(number.text)));
        self.lines.push(line.to_owned());
    }

    /// As it stands in this exchange. A file is written after the last.
    pub fn at(&self, exchange: usize) -> TypedSoFar<'_> {
        let (lines, numbers) = self.counts[exchange.min(self.counts.len() - 1)];
        TypedSoFar { all: self, lines: &self.lines[..lines], numbers: &self.numbers[..numbers] }
    }
}

#[derive(Clone, Copy)]
pub struct TypedSoFar<'a> {
    all: &'a Typed,
    pub lines: &'a [String],
    pub numbers: &'a [String],
}

impl<'a> TypedSoFar<'a> {
    /// `word` is in lower case.
    pub fn has_word(&self, word: &str) -> bool {
        self.all.words.get(word).is_some_and(|&line| line < self.lines.len())
    }

    pub fn recent_lines(&self) -> &'a [String] {
        &self.lines[self.lines.len().saturating_sub(RECENT)..]
    }

    pub fn recent_numbers(&self) -> &'a [String] {
        &self.numbers[self.numbers.len().saturating_sub(RECENT)..]
    }

    /// A bit for each of the first and the latest numbers that this one equals.
    pub fn places_of(&self, number: &str) -> u32 {
        let value = by_value(number);
        let first = self.numbers.iter().take(RECENT).zip(0..);
        let latest = self.numbers.iter().rev().take(RECENT).zip(RECENT..);
        first.chain(latest).filter(|(it, _)| **it == value).fold(0, |bits, (_, at)| bits | 1 << at)
    }

    /// The typed lines and words that `line` repeats. The program prints its `own` words whether or
    /// not they are typed, so they do not count by themselves.
    ///
    /// After `the wall` was typed, `Added the wall to the list` gives the place of `the wall`.
    pub fn echoed_in(&self, line: &str, own: &HashSet<String>) -> Vec<Text> {
        let printed = alphanumeric(line);
        let mut texts = Vec::new();
        let mut next = 0;
        while let Some(token) = printed.get(next) {
            let word = token.text.to_lowercase();
            let whole = self.line_at(&printed[next..], &word).filter(|&(_, length)| {
                printed[next..next + length].iter().any(|it| !own.contains(&it.text.to_lowercase()))
            });
            if let Some((typed, length)) = whole {
                let start = texts.last().map_or(0, |last: &Text| last.range.end);
                let range = token.at..printed[next + length - 1].range().end;
                texts.push(with_edges(line, range, start, typed));
                next += length;
                continue;
            }
            if self.has_word(&word) && !own.contains(&word) && word.chars().count() > 1 {
                let edges = String::new();
                texts.push(Text { range: token.range(), strictness: Strictness::Exact, edges });
            }
            next += 1;
        }
        texts
    }

    /// The longest typed line that `printed` starts with, and how many tokens it has.
    fn line_at(&self, printed: &[Token<'_>], first_word: &str) -> Option<(&'a str, usize)> {
        let starting = self.all.by_first_word.get(first_word)?;
        let typed = &starting[..starting.partition_point(|&index| index < self.lines.len())];
        let matches = typed.iter().rev().take(RECENT).filter_map(|&index| {
            let line = self.lines[index].as_str();
            let wanted = alphanumeric(line);
            starts_with_words(printed, &wanted).then_some((line, wanted.len()))
        });
        matches.max_by_key(|(_, length)| *length)
    }
}

pub fn alphanumeric(line: &str) -> Vec<Token<'_>> {
    tokens(line).filter(|token| token.kind != Kind::Symbol).collect()
}

fn starts_with_words(printed: &[Token<'_>], wanted: &[Token<'_>]) -> bool {
    printed.len() >= wanted.len()
        && wanted.iter().zip(printed).all(|(a, b)| a.text.to_lowercase() == b.text.to_lowercase())
}

/// Takes in the punctuation that was typed around the words, as far back as `earliest`.
fn with_edges(line: &str, words: Range<usize>, earliest: usize, typed: &str) -> Text {
    let is_edge = |c: char| !c.is_alphanumeric() && !c.is_whitespace();
    let typed = typed.trim();
    let lead = &typed[..typed.len() - typed.trim_start_matches(is_edge).len()];
    let tail = &typed[typed.trim_end_matches(is_edge).len()..];
    let start = line[..words.start].strip_suffix(lead).map_or(words.start, str::len).max(earliest);
    let end = words.end + if line[words.end..].starts_with(tail) { tail.len() } else { 0 };
    Text { range: start..end, strictness: Strictness::Exact, edges: format!("{lead}{tail}") }
}

impl Text {
    /// Where `printed` has this text of the line `expected`, at `from` or later.
    pub fn find(&self, expected: &str, printed: &str, from: usize) -> Option<Range<usize>> {
        let wanted = expected.get(self.range.clone())?;
        if self.strictness == Strictness::Words {
            let words = alphanumeric(wanted);
            let mut all = alphanumeric(printed);
            all.retain(|token| token.at >= from);
            let start = (0..all.len()).find(|&at| starts_with_words(&all[at..], &words))?;
            return Some(all[start].at..all[start + words.len().checked_sub(1)?].range().end);
        }
        if self.strictness == Strictness::Cells {
            return self.find_cells(wanted, printed, from);
        }
        let before = expected[..self.range.start].chars().next_back();
        let after = expected[self.range.end..].chars().next();
        let places = printed.get(from..)?.match_indices(wanted);
        places.map(|(at, _)| from + at..from + at + wanted.len()).find(|found| {
            let lead = &printed[..found.start];
            let rest = &printed[found.end..];
            let is_quoted = ['"', '\''].into_iter().any(|quote| {
                lead.ends_with(quote) && rest.starts_with(quote) && !self.edges.contains(quote)
            });
            is_quoted
                || self.may_adjoin(lead.chars().next_back(), before)
                    && self.may_adjoin(rest.chars().next(), after)
                    && (self.strictness != Strictness::ToLineEnd || rest.is_empty())
        })
    }

    /// No further cell may stand on either side.
    fn find_cells(&self, wanted: &str, printed: &str, from: usize) -> Option<Range<usize>> {
        let wanted: Vec<char> = wanted.chars().filter(|&c| c != ' ').collect();
        let shown: Vec<_> =
            printed.char_indices().filter(|&(at, c)| at >= from && c != ' ').collect();
        let alike =
            shown.windows(wanted.len().max(1)).filter(|it| it.iter().map(|(_, c)| c).eq(&wanted));
        let mut places =
            alike.map(|it| it[0].0..it[it.len() - 1].0 + it[it.len() - 1].1.len_utf8());
        places.find(|found| {
            let before = printed[..found.start].trim_end().chars().next_back();
            let after = printed[found.end..].trim_start().chars().next();
            ![before, after].into_iter().flatten().any(|c| self.edges.contains(c))
        })
    }

    fn may_adjoin(&self, printed: Option<char>, expected: Option<char>) -> bool {
        printed == expected
            || printed.is_none_or(|c| !c.is_alphanumeric() && !self.edges.contains(c))
    }
}
