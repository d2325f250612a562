//! Facts: the parts of the output that carry meaning.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::Share;
use super::offsets::Offsets;
use super::pattern::Pattern;
use super::verdict::Nature;

pub static TERMINAL_CODE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\x1b\[[0-9;?]*[A-Za-z]|\x1bc|[\x00\x07\x0c]").expect("it is valid")
});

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
///
/// With the pattern `total: (\d+)`, the text `TOTAL:  7` states one fact, whose value is `7`.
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
///
/// The pattern `from (\d+) to (\d+)!` claims `1 to 9` in `from 1 to 9!`.
fn extent(captures: &Captures<'_>, text: &str) -> Range<usize> {
    let start = captured(captures).map(|range| range.start).min();
    let end = captured(captures).map(|range| range.end).max();
    let range = start.zip(end).map_or(captures.get_match().range(), |(start, end)| start..end);
    let start = range.end - text[range.clone()].trim_start().len();
    start..start + text[range].trim().len()
}

/// Where each capture lies, unless it is blank.
fn captured(captures: &Captures<'_>) -> impl Iterator<Item = Range<usize>> {
    let groups = captures.iter().skip(1).flatten();
    groups.filter(|found| !found.as_str().trim().is_empty()).map(|found| found.range())
}

/// Whether `actual` states nothing that `expected` does not, in the same order.
///
/// Against the facts `a b c`, this holds for `a c` and not for `c a`.
pub fn only_omits(expected: &[Statement<'_>], actual: &[Statement<'_>]) -> bool {
    let mut expected = expected.iter();
    actual.iter().all(|printed| expected.any(|wanted| wanted == printed))
}

/// Colour changes no fact. The codes become spaces, so that offsets hold.
///
/// `\e[1mWin` becomes `Win` after four spaces.
pub fn without_terminal_codes(text: &str) -> Cow<'_, str> {
    TERMINAL_CODE.replace_all(text, |code: &Captures<'_>| " ".repeat(code[0].len()))
}

/// A value in lower case and without spacing: `Player  A` becomes `playera`. One space stays
/// between digits, so that `1 23` is not `12 3`.
fn plain(value: &str) -> String {
    let mut joined = String::new();
    for word in value.split_whitespace() {
        if joined.ends_with(|c: char| c.is_ascii_digit())
            && word.starts_with(|c: char| c.is_ascii_digit())
        {
            joined.push(' ');
        }
        joined += &word.to_lowercase();
    }
    joined
}

pub struct WrongFact {
    pub at: Offsets,
    pub nature: Nature,
    pub share: Share,
}

impl WrongFact {
    fn is_extra(&self) -> bool {
        self.at.expected.is_none()
    }
}

/// The costliest first. After it comes the first that is wrong of each other fact, which counts if staff
/// accept those before it.
pub fn all_wrong(expected: &[Statement<'_>], actual: &[Statement<'_>]) -> Vec<WrongFact> {
    let Some(first) = first_wrong(expected, actual) else { return Vec::new() };
    let mut names: BTreeSet<_> =
        expected.iter().chain(actual).map(|said| &said.fact.name).collect();
    if let Nature::Fact { expected, actual } = &first.nature {
        names.retain(|&name| ![expected, actual].into_iter().flatten().any(|own| own == name));
    }
    let others = names.into_iter().filter_map(|name| {
        let [expected, actual] = [expected, actual].map(|side| {
            Vec::from_iter(side.iter().filter(|said| said.fact.name == *name).cloned())
        });
        first_wrong(&expected, &actual)
    });
    let others: Vec<_> = others.collect();
    [first].into_iter().chain(others).collect()
}

/// The first wrong, absent or extra fact among those that cost the most.
///
/// If a minor prompt is absent and a major total is wrong after it, this gives the total.
fn first_wrong(expected: &[Statement<'_>], actual: &[Statement<'_>]) -> Option<WrongFact> {
    let mut shares: Vec<Share> = expected.iter().chain(actual).map(|s| s.fact.share).collect();
    shares.sort();
    shares.dedup();
    let mut wrongs =
        shares.into_iter().filter_map(|share| first_wrong_up_to(share, expected, actual));
    let costliest = wrongs.next()?;
    // Where too much was printed, the first thing too many is the clearest to report.
    Some(match wrongs.next_back().filter(|first| first.is_extra() && costliest.is_extra()) {
        Some(first) => WrongFact { share: costliest.share, ..first },
        None => costliest,
    })
}

/// Compares only the facts whose share is at most `share`.
///
/// With a share of none, an absent minor prompt is passed over.
fn first_wrong_up_to(
    share: Share,
    expected: &[Statement<'_>],
    actual: &[Statement<'_>],
) -> Option<WrongFact> {
    let expected: Vec<_> = expected.iter().filter(|it| it.fact.share <= share).collect();
    let actual: Vec<_> = actual.iter().filter(|it| it.fact.share <= share).collect();
    let same = expected.iter().zip(&actual).take_while(|(e, a)| e == a).count();
    let (wanted, printed) = first_mismatch(&expected[same..], &actual[same..]);
    if wanted.is_none() && printed.is_none() {
        return None;
    }
    Some(WrongFact {
        at: Offsets {
            expected: wanted.map(|it| it.range.start),
            actual: printed.map(|it| it.range.start),
        },
        nature: Nature::Fact {
            expected: wanted.map(|it| it.fact.name.clone()),
            actual: printed.map(|it| it.fact.name.clone()),
        },
        share,
    })
}

/// The first statement of each side, leaving out one that has merely been pushed along.
///
/// The facts `total` against `warning total` give only the printed `warning`.
fn first_mismatch<'s, 'a>(
    expected: &[&'s Statement<'a>],
    actual: &[&'s Statement<'a>],
) -> (Option<&'s Statement<'a>>, Option<&'s Statement<'a>>) {
    let wanted = expected.first().copied();
    let printed = actual.first().copied();
    match (is_among(wanted, actual), is_among(printed, expected)) {
        (true, true) if expected.get(1..).is_some_and(|rest| rest == actual) => (wanted, None),
        (true, false) => (None, printed),
        (false, true) => (wanted, None),
        // A whole board where one message belongs is not that message gone wrong.
        (false, false) if wanted.is_some() && actual.len() > expected.len() + 1 => (wanted, None),
        (false, false) if printed.is_some() && expected.len() > actual.len() + 1 => (None, printed),
        _ => (wanted, printed),
    }
}

/// Whether any of `others` states the same fact, with whatever values.
fn is_among(statement: Option<&Statement<'_>>, others: &[&Statement<'_>]) -> bool {
    statement.is_some_and(|it| others.iter().any(|other| other.fact.name == it.fact.name))
}
