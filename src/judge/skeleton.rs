//! A text's skeleton: what is left without its spacing, punctuation and letter case.
//!
//! Texts with one skeleton differ only by small slips. Where skeletons differ, the wording does.

use crate::text::without_digits;
use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::offsets::Offsets;
use crate::text::stray_byte;

pub fn is_punctuation(c: char) -> bool {
    // A source file saved as Windows-1252 holds its curly quotes as these bytes.
    ".,:;!?'\"`´‘’“”".contains(c) || matches!(stray_byte(c), Some(0x91..=0x94))
}

/// Filler is all that a skeleton leaves out.
pub fn is_filler(c: char) -> bool {
    c.is_whitespace() || is_punctuation(c)
}

/// The text without filler, in lower case: `Player A wins!` gives `playerawins`.
pub fn skeleton(text: &str) -> String {
    text.chars().filter(|&c| !is_filler(c)).map(lower_case).collect()
}

/// The same without its digits, so that `Total: 5` and `Total: 12` are one line.
pub fn words_of(line: &str) -> String {
    without_digits(&skeleton(line))
}

/// Always one character, so that a skeleton's length counts those of its text.
fn lower_case(c: char) -> char {
    c.to_lowercase().next().unwrap_or(c)
}

/// Each line of `text`, with its newline, and the byte offset at which it starts.
pub fn lines_at(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |next, line| {
        *next += line.len();
        Some((*next - line.len(), line))
    })
}

/// Whole lines on each side, as byte ranges, whose skeletons differ.
pub struct Rewording {
    pub expected: Range<usize>,
    pub actual: Range<usize>,
}

impl Rewording {
    /// The first character on each side that is not filler.
    pub fn offsets(&self, expected: &str, actual: &str) -> Offsets {
        Offsets {
            expected: first_past_filler(expected, &self.expected),
            actual: first_past_filler(actual, &self.actual),
        }
    }
}

fn first_past_filler(text: &str, range: &Range<usize>) -> Option<usize> {
    Some(range.start + text[range.clone()].find(|c| !is_filler(c))?)
}

/// The lines that are worded differently. The text before, between and after them has the same
/// skeleton on both sides.
///
/// The lines `Hi!`, `You win` against `hi`, `You lose` give one: the second line of each.
pub fn rewordings(expected: &str, actual: &str) -> Vec<Rewording> {
    if skeleton(expected) == skeleton(actual) {
        return Vec::new();
    }
    if [expected, actual].iter().any(|text| content_lines(text).nth(MOST_LINES).is_some()) {
        return vec![from_first_change(expected, actual)];
    }
    let old = Content::of(expected);
    let new = Content::of(actual);
    let mut found = Vec::new();
    for (removed, added) in changed_lines(&old.skeletons, &new.skeletons) {
        if old.skeletons[removed.clone()].concat() == new.skeletons[added.clone()].concat() {
            // Only a line break has moved.
        } else if removed.len() == added.len() {
            let pairs = removed.zip(added).filter(|&(e, a)| old.skeletons[e] != new.skeletons[a]);
            found.extend(pairs.map(|(e, a)| Rewording {
                expected: old.lines[e].clone(),
                actual: new.lines[a].clone(),
            }));
        } else {
            found.push(Rewording { expected: old.around(removed), actual: new.around(added) });
        }
    }
    found
}

/// The diff is bounded by size and not by time, so that a mark never depends on the machine.
const MOST_LINES: usize = 2000;

/// The lines of a text that have a skeleton.
fn content_lines(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let lines = lines_at(text).filter(|(_, line)| !line.chars().all(is_filler));
    lines.map(|(at, line)| (at..at + line.len(), line))
}

/// For texts too long to diff: all from the first line that is worded differently.
///
/// The lines `a`, `b`, `c` against `A`, `x`, `c` give the last two of each.
fn from_first_change(expected: &str, actual: &str) -> Rewording {
    let pairs = content_lines(expected).zip(content_lines(actual));
    let same = pairs.take_while(|((_, e), (_, a))| e == a || skeleton(e) == skeleton(a));
    let (e, a) = same.last().map_or((0, 0), |((e, _), (a, _))| (e.end, a.end));
    Rewording { expected: e..expected.len(), actual: a..actual.len() }
}

struct Content {
    lines: Vec<Range<usize>>,
    skeletons: Vec<String>,
    length: usize,
}

impl Content {
    fn of(text: &str) -> Self {
        let (lines, skeletons) = content_lines(text).map(|(at, line)| (at, skeleton(line))).unzip();
        Self { lines, skeletons, length: text.len() }
    }

    /// These lines, with the blank lines on either side of them.
    fn around(&self, lines: Range<usize>) -> Range<usize> {
        let start = self.lines[..lines.start].last().map_or(0, |line| line.end);
        start..self.lines.get(lines.end).map_or(self.length, |line| line.start)
    }
}

/// Each run of lines that was removed, with the run that was added in its place.
///
/// The lines `a`, `b`, `c` against `a`, `x`, `y`, `c` give `[(1..2, 1..3)]`.
pub fn changed_lines(old: &[String], new: &[String]) -> Vec<(Range<usize>, Range<usize>)> {
    let mut changes: Vec<(Range<usize>, Range<usize>)> = Vec::new();
    let mut old_start = 0;
    let mut new_start = 0;
    for step in capture_diff_slices(Algorithm::Myers, old, new) {
        let old_end = old_start + step.old_range().len();
        let new_end = new_start + step.new_range().len();
        match changes.last_mut() {
            _ if step.tag() == DiffTag::Equal => {}
            Some((removed, added)) if removed.end == old_start && added.end == new_start => {
                removed.end = old_end;
                added.end = new_end;
            }
            _ => changes.push((old_start..old_end, new_start..new_end)),
        }
        old_start = old_end;
        new_start = new_end;
    }
    changes
}
