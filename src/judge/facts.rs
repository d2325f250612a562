//! Facts: the parts of the output that carry meaning.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use regex::Captures;

use super::Share;
use super::pattern::Pattern;
use super::verdict::{Nature, Offsets};
use crate::text::pattern;

#[derive(Debug, Clone)]
pub struct Fact {
    pub name: String,
    /// What a case keeps if this is wrong, absent or extra. More than none makes it minor.
    pub share: Share,
    /// Not looked for until something has been typed, so that a banner may mention it.
    pub after_input: bool,
    patterns: Vec<Pattern>,
}

impl Fact {
    pub fn new(name: &str, share: Share, after_input: bool) -> Self {
        Self { name: name.to_owned(), share, after_input, patterns: Vec::new() }
    }

    /// Adds one way of stating this fact, or says what is wrong with the pattern.
    pub fn add_pattern(&mut self, source: &str) -> Result<(), String> {
        self.patterns.push(Pattern::new(source)?);
        Ok(())
    }
}

/// A fact as some text states it.
#[derive(Debug, Clone)]
pub struct Statement<'a> {
    pub fact: &'a Fact,
    /// What the pattern captured, in lower case and without spacing.
    pub values: Vec<String>,
    pub range: Range<usize>,
}

impl PartialEq for Statement<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.fact.name == other.fact.name && self.values == other.values
    }
}

impl Statement<'_> {
    pub fn is_major(&self) -> bool {
        self.fact.share == Share::NONE
    }
}

/// The facts that `text` states, in order. Where two overlap, the one listed first counts.
pub fn statements<'a>(facts: &'a [Fact], text: &str, after_input: bool) -> Vec<Statement<'a>> {
    let text = without_terminal_codes(text);
    let mut found: BTreeMap<usize, Statement<'a>> = BTreeMap::new();
    for fact in facts.iter().filter(|fact| after_input || !fact.after_input) {
        for captures in
            fact.patterns.iter().flat_map(|pattern| pattern.regex().captures_iter(&text))
        {
            let range = extent(&captures, &text);
            let taken = found
                .range(..range.end)
                .next_back()
                .is_some_and(|(_, s)| s.range.end > range.start);
            if !range.is_empty() && !taken {
                let values = captures.iter().skip(1).flatten().map(|c| plain(c.as_str())).collect();
                found.insert(range.start, Statement { fact, values, range });
            }
        }
    }
    let mut statements: Vec<_> = found.into_values().collect();
    // "Invalid: out of range" is one refusal, though two patterns match it.
    statements.dedup_by(|next, first| {
        let one_line = !text[first.range.end..next.range.start].contains('\n');
        next == first && first.values.is_empty() && one_line
    });
    statements
}

/// From the first capture to the last, so that a pattern can look at its surroundings without
/// claiming them. With no capture, it is the whole match.
fn extent(captures: &Captures<'_>, text: &str) -> Range<usize> {
    let captured =
        || captures.iter().skip(1).flatten().filter(|found| !found.as_str().trim().is_empty());
    let span =
        captured().map(|found| found.start()).min().zip(captured().map(|found| found.end()).max());
    let range = span.map_or(captures.get_match().range(), |(start, end)| start..end);
    let start = range.end - text[range.clone()].trim_start().len();
    start..start + text[range].trim().len()
}

/// Whether `actual` states nothing that `expected` does not, in the same order.
pub fn only_omits(expected: &[Statement<'_>], actual: &[Statement<'_>]) -> bool {
    let mut expected = expected.iter();
    actual.iter().all(|printed| expected.any(|wanted| wanted == printed))
}

/// Colour changes no fact. The codes become spaces, so that offsets hold.
pub fn without_terminal_codes(text: &str) -> Cow<'_, str> {
    let code_pattern = pattern!(r"\x1b\[[0-9;?]*[A-Za-z]|\x1bc|[\x00\x07\x0c]");
    code_pattern.replace_all(text, |code: &Captures<'_>| " ".repeat(code[0].len()))
}

/// One space stays between digits, so that `1 23` is not `12 3`.
fn plain(value: &str) -> String {
    let digit = |c: char| c.is_ascii_digit();
    value.split_whitespace().fold(String::new(), |joined, word| {
        let space = if joined.ends_with(digit) && word.starts_with(digit) { " " } else { "" };
        joined + space + &word.to_lowercase()
    })
}

pub struct WrongFact {
    pub at: Offsets,
    pub nature: Nature,
    pub share: Share,
}

/// The first wrong, absent or extra fact among those that cost the most.
pub fn first_wrong(expected: &[Statement<'_>], actual: &[Statement<'_>]) -> Option<WrongFact> {
    let mut shares: Vec<Share> = expected.iter().chain(actual).map(|s| s.fact.share).collect();
    shares.sort();
    shares.dedup();
    let mut wrongs =
        shares.into_iter().filter_map(|share| first_wrong_up_to(share, expected, actual));
    let costliest = wrongs.next()?;
    // Where too much was printed, the first thing too many tells the story best.
    let is_extra = |wrong: &WrongFact| wrong.at.expected.is_none();
    Some(match wrongs.next_back().filter(|first| is_extra(first) && is_extra(&costliest)) {
        Some(first) => WrongFact { share: costliest.share, ..first },
        None => costliest,
    })
}

/// Compares only the facts whose share is at most `share`.
fn first_wrong_up_to(
    share: Share,
    expected: &[Statement<'_>],
    actual: &[Statement<'_>],
) -> Option<WrongFact> {
    let costly = |statement: &&Statement<'_>| statement.fact.share <= share;
    let expected: Vec<_> = expected.iter().filter(costly).collect();
    let actual: Vec<_> = actual.iter().filter(costly).collect();
    let same = expected.iter().zip(&actual).take_while(|(e, a)| e == a).count();
    let (wanted, printed) = at_odds(&expected[same..], &actual[same..]);
    let name = |statement: Option<&Statement<'_>>| statement.map(|s| s.fact.name.clone());
    let start = |statement: Option<&Statement<'_>>| statement.map(|s| s.range.start);
    wanted.or(printed).map(|_| WrongFact {
        at: Offsets { expected: start(wanted), actual: start(printed) },
        nature: Nature::Fact { expected: name(wanted), actual: name(printed) },
        share,
    })
}

/// The first statement of each side, leaving out one that has merely been pushed along.
fn at_odds<'s, 'a>(
    expected: &[&'s Statement<'a>],
    actual: &[&'s Statement<'a>],
) -> (Option<&'s Statement<'a>>, Option<&'s Statement<'a>>) {
    let (wanted, printed) = (expected.first().copied(), actual.first().copied());
    let follows = |first: Option<&Statement<'_>>, others: &[&Statement<'_>]| {
        first.is_some_and(|first| others.iter().any(|other| other.fact.name == first.fact.name))
    };
    match (follows(wanted, actual), follows(printed, expected)) {
        (true, true) if expected.get(1..).is_some_and(|rest| rest == actual) => (wanted, None),
        (true, false) => (None, printed),
        (false, true) => (wanted, None),
        // A whole board where one message belongs is not that message gone wrong.
        (false, false) if wanted.is_some() && actual.len() > expected.len() + 1 => (wanted, None),
        (false, false) if printed.is_some() && expected.len() > actual.len() + 1 => (None, printed),
        _ => (wanted, printed),
    }
}
