//! Naming every way in which two texts differ, once it is known that no difference is a fault.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::Range;

use super::facts::without_terminal_codes;
use super::learnt::Pair;
use super::offsets::Offsets;
use super::parts::{Part, in_step};
use super::skeleton::{Rewording, is_filler, is_punctuation, lines_at, rewordings, skeleton};
use super::slip_kind::{Change, SlipDetail, SlipKind};
use super::tokens::{Kind, tokens};
use crate::text::shorten;

pub struct FoundSlip {
    pub kind: SlipKind,
    pub detail: SlipDetail,
    pub at: Offsets,
}

/// Each distinct slip once, in order. `pairs` are the lines that are known to belong together.
///
/// `Total: 5` against `total:  5` gives a slip of letter case, and then one of spacing.
pub fn find_slips(expected: &str, actual: &str, pairs: &[Pair]) -> Vec<FoundSlip> {
    let mut finder = Finder { expected, actual, slips: Vec::new() };
    let mut expected_done = 0;
    let mut actual_done = 0;
    for part in in_step(pairs) {
        finder.stretch(expected_done..part.expected.start, actual_done..part.actual.start);
        if !part.is_flawed {
            finder.answer(&part);
        }
        expected_done = part.expected.end;
        actual_done = part.actual.end;
    }
    finder.stretch(expected_done..expected.len(), actual_done..actual.len());
    finder.slips
}

struct Finder<'a> {
    expected: &'a str,
    actual: &'a str,
    slips: Vec<FoundSlip>,
}

/// A run of spacing and punctuation, perhaps empty.
#[derive(Clone, Copy)]
struct Filler<'a> {
    text: &'a str,
    at: usize,
    starts_line: bool,
}

impl Finder<'_> {
    fn note(&mut self, kind: SlipKind, detail: SlipDetail, at: Offsets) {
        const MOST_OF_A_KIND: usize = 20;
        let mut alike = self.slips.iter().filter(|slip| slip.kind == kind);
        if alike.clone().count() < MOST_OF_A_KIND && alike.all(|slip| slip.detail != detail) {
            self.slips.push(FoundSlip { kind, detail, at });
        }
    }

    fn stretch(&mut self, expected: Range<usize>, actual: Range<usize>) {
        let mut expected_done = expected.start;
        let mut actual_done = actual.start;
        for found in rewordings(&self.expected[expected.clone()], &self.actual[actual.clone()]) {
            let rewording = Rewording {
                expected: shifted(found.expected, expected.start),
                actual: shifted(found.actual, actual.start),
            };
            self.walk(expected_done..rewording.expected.start, actual_done..rewording.actual.start);
            self.wording(&rewording);
            expected_done = rewording.expected.end;
            actual_done = rewording.actual.end;
        }
        self.walk(expected_done..expected.end, actual_done..actual.end);
    }

    /// A line that differs only in how its numbers are written has that one slip.
    fn answer(&mut self, Part { expected, actual, .. }: &Part) {
        let wanted = &self.expected[expected.clone()];
        let printed = &self.actual[actual.clone()];
        let pairs = tokens(wanted).zip(tokens(printed));
        let mut changed =
            pairs.filter(|(old, new)| !old.text.eq_ignore_ascii_case(new.text)).peekable();
        let first =
            changed.peek().copied().filter(|_| tokens(wanted).count() == tokens(printed).count());
        match first {
            Some((old, new))
                if changed.all(|(old, new)| [old.kind, new.kind] == [Kind::Number; 2]) =>
            {
                let [wanted, printed] = [old, new].map(|number| shorten(number.text, 0, 40));
                let at = Offsets::both(expected.start + old.at, actual.start + new.at);
                self.note(SlipKind::Wording, SlipDetail::NumberForm { wanted, printed }, at);
            }
            _ => self.stretch(expected.clone(), actual.clone()),
        }
    }

    /// Steps through two stretches that have one skeleton: a filler, a character, a filler...
    ///
    /// `a, b` against `A b` compares `a` with `A`, then `, ` with ` `, then `b` with `b`.
    fn walk(&mut self, mut expected: Range<usize>, mut actual: Range<usize>) {
        loop {
            let wanted = Filler::take(self.expected, &mut expected);
            let printed = Filler::take(self.actual, &mut actual);
            if wanted.text != printed.text {
                self.line_ends(wanted, printed);
                self.spacing(wanted, printed);
                self.punctuation(wanted, printed);
            }
            let Some(wanted) = self.expected[expected.clone()].chars().next() else { return };
            let Some(printed) = self.actual[actual.clone()].chars().next() else { return };
            if wanted != printed {
                self.letter_case(expected.start, actual.start);
            }
            expected.start += wanted.len_utf8();
            actual.start += printed.len_utf8();
        }
    }

    /// Notes the whole word around a letter in the wrong case: `player` for `Player`.
    fn letter_case(&mut self, expected_at: usize, actual_at: usize) {
        let wanted = word_around(self.expected, expected_at);
        let printed = word_around(self.actual, actual_at);
        let at = Offsets::both(expected_at, actual_at);
        self.note(SlipKind::Case, SlipDetail::replaced(wanted, printed), at);
    }

    /// Notes punctuation that differs, whatever space is around it: `!` for `.`.
    fn punctuation(&mut self, wanted: Filler<'_>, printed: Filler<'_>) {
        if wanted.punctuation() != printed.punctuation() {
            let detail = SlipDetail::replaced(&wanted.punctuation(), &printed.punctuation());
            let at = Offsets::both(wanted.punctuation_start(), printed.punctuation_start());
            self.note(SlipKind::Punctuation, detail, at);
        }
    }

    /// Notes the first line that ends in different space: `\n` against `\r\n`, or against ` \n`.
    fn line_ends(&mut self, wanted: Filler<'_>, printed: Filler<'_>) {
        let mut ends = wanted.line_ends().zip(printed.line_ends());
        let differing = ends.find(|((_, lacking), (_, extra))| lacking != extra);
        let Some(((expected_at, lacking), (actual_at, extra))) = differing else { return };
        let detail = match extra {
            _ if extra.contains('\r') => SlipDetail::CarriageReturn(Change::Extra),
            _ if lacking.contains('\r') => SlipDetail::CarriageReturn(Change::Missing),
            _ if extra.len() < lacking.len() => SlipDetail::SpaceAtLineEnd(Change::Missing),
            _ => SlipDetail::SpaceAtLineEnd(Change::Extra),
        };
        self.note(SlipKind::LineEnd, detail, Offsets::both(expected_at, actual_at));
    }

    /// Notes a different number of line breaks, and different space within a line.
    ///
    /// `a b` against `a\nb` has an extra line break, and against `a  b` an extra space.
    fn spacing(&mut self, wanted: Filler<'_>, printed: Filler<'_>) {
        let same_punctuation = wanted.punctuation() == printed.punctuation();
        let wanted_gaps = wanted.gaps(same_punctuation);
        let printed_gaps = printed.gaps(same_punctuation);
        let breaks = wanted_gaps.len().min(printed_gaps.len()) - 1;
        let mid_line = breaks == 0 && !wanted.starts_line;
        let change_in_lines = change_in_size(wanted_gaps.len(), printed_gaps.len());
        if let Some(change) = change_in_lines {
            let detail = if mid_line {
                SlipDetail::LineBreak(change)
            } else {
                SlipDetail::BlankLine(change)
            };
            let at = Offsets::both(wanted.line_start(breaks), printed.line_start(breaks));
            self.note(SlipKind::Spacing, detail, at);
        }
        let space_differs = match change_in_lines {
            None => wanted_gaps != printed_gaps,
            Some(_) => !mid_line && wanted_gaps.last() != printed_gaps.last(),
        };
        if space_differs {
            let change = change_in_size(wanted_gaps.concat().len(), printed_gaps.concat().len());
            let at = self.past_shared_filler(
                wanted.line_start(wanted_gaps.len() - 1),
                printed.line_start(printed_gaps.len() - 1),
            );
            self.note(SlipKind::Spacing, SlipDetail::Space { change, starts_line: !mid_line }, at);
        }
    }

    /// Moves both offsets past the filler that is alike: in `: 5` and `:  5`, past `: `.
    fn past_shared_filler(&self, expected_at: usize, actual_at: usize) -> Offsets {
        let pairs = self.expected[expected_at..].bytes().zip(self.actual[actual_at..].bytes());
        let same = pairs
            .take_while(|(wanted, printed)| wanted == printed && b" \t.,:;!?".contains(wanted))
            .count();
        Offsets::both(expected_at + same, actual_at + same)
    }

    /// Notes lines that are worded differently, as narrowly as it can.
    ///
    /// `Enter a move` against `Type a move` gives `Type` for `Enter`.
    fn wording(&mut self, rewording: &Rewording) {
        let expected = without_terminal_codes(&self.expected[rewording.expected.clone()]);
        let actual = without_terminal_codes(&self.actual[rewording.actual.clone()]);
        let (lacking, extra) = differing_words(&expected, &actual);
        let detail = if skeleton(&expected) == skeleton(&actual) {
            SlipDetail::TerminalCodes
        } else if let Some(symbols) = added_symbols(&expected, &actual) {
            SlipDetail::ExtraSymbols(symbols)
        } else if skeleton(&expected).is_empty() {
            SlipDetail::lines(Change::Extra, &actual)
        } else if skeleton(&actual).is_empty() {
            SlipDetail::lines(Change::Missing, &expected)
        } else {
            SlipDetail::replaced(lacking, extra)
        };
        self.note(SlipKind::Wording, detail, rewording.offsets(self.expected, self.actual));
    }
}

impl<'a> Filler<'a> {
    /// The filler at the start of `range`, which then starts after it.
    fn take(whole: &'a str, range: &mut Range<usize>) -> Self {
        let at = range.start;
        let rest = &whole[range.clone()];
        let text = &rest[..rest.find(|c| !is_filler(c)).unwrap_or(rest.len())];
        range.start += text.len();
        Self { text, at, starts_line: at == 0 || whole[..at].ends_with('\n') }
    }

    fn punctuation(self) -> String {
        self.text.replace(|c| !is_punctuation(c), "")
    }

    /// The offset of its first punctuation, or its own if it has none.
    fn punctuation_start(self) -> usize {
        self.at + self.text.find(is_punctuation).unwrap_or(0)
    }

    /// The space, if any, before each newline, and where it starts.
    fn line_ends(self) -> impl Iterator<Item = (usize, &'a str)> {
        lines_at(self.text).filter_map(move |(start, line)| {
            let line = line.strip_suffix('\n')?;
            let kept = line.trim_end().len();
            Some((self.at + start + kept, &line[kept..]))
        })
    }

    /// What it holds on each of its lines, without line-end space.
    fn gaps(self, with_punctuation: bool) -> Vec<String> {
        let last = self.text.matches('\n').count();
        let lines = self.text.split('\n').enumerate();
        lines
            .map(|(index, line)| if index == last { line } else { line.trim_end() })
            .map(|gap| gap.replace(|c| !with_punctuation && is_punctuation(c), ""))
            .collect()
    }

    /// The offset just after its first `newlines` newlines.
    fn line_start(self, newlines: usize) -> usize {
        self.at + self.text.split_inclusive('\n').take(newlines).map(str::len).sum::<usize>()
    }
}

fn shifted(range: Range<usize>, by: usize) -> Range<usize> {
    range.start + by..range.end + by
}

/// Whether something is missing or extra, going by how much there is: 2 against 3 is extra.
fn change_in_size(wanted: usize, printed: usize) -> Option<Change> {
    match wanted.cmp(&printed) {
        Ordering::Greater => Some(Change::Missing),
        Ordering::Less => Some(Change::Extra),
        Ordering::Equal => None,
    }
}

/// The word that holds this offset: 6 in `Your move:` gives `move`.
fn word_around(text: &str, at: usize) -> &str {
    let start = at - word_length(text[..at].chars().rev());
    let end = at + word_length(text[at..].chars());
    &text[start..end]
}

/// The size in bytes of the letters and digits that `chars` starts with, up to a limit.
fn word_length(chars: impl Iterator<Item = char>) -> usize {
    const MOST_CHARS: usize = 40;
    chars.take(MOST_CHARS).take_while(|c| c.is_alphanumeric()).map(char::len_utf8).sum()
}

/// Each text without the words that both start and end with.
///
/// `Enter your next move` against `enter a move` gives `your next` and `a`.
fn differing_words<'a>(expected: &'a str, actual: &'a str) -> (&'a str, &'a str) {
    let wanted = words(expected);
    let printed = words(actual);
    let same = |&(wanted, printed): &(&Range<usize>, &Range<usize>)| {
        skeleton(&expected[wanted.clone()]) == skeleton(&actual[printed.clone()])
    };
    let head = wanted.iter().zip(&printed).take_while(same).count();
    let tail =
        wanted[head..].iter().rev().zip(printed[head..].iter().rev()).take_while(same).count();
    let lacking = span(expected, &wanted[head..wanted.len() - tail]);
    let extra = span(actual, &printed[head..printed.len() - tail]);
    (lacking, extra)
}

/// The text from the first of these words to the last.
fn span<'a>(text: &'a str, words: &[Range<usize>]) -> &'a str {
    words.first().zip(words.last()).map_or("", |(first, last)| &text[first.start..last.end])
}

/// Where each word is. A symbol is a word by itself.
///
/// `Row 1|2.` has the words `Row`, `1`, `|` and `2`.
fn words(text: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    for (at, c) in text.char_indices().filter(|&(_, c)| !is_filler(c)) {
        match words.last_mut() {
            Some(word)
                if word.end == at
                    && c.is_alphanumeric()
                    && text[..at].ends_with(char::is_alphanumeric) =>
            {
                word.end += c.len_utf8();
            }
            _ => words.push(at..at + c.len_utf8()),
        }
    }
    words
}

/// The symbols, such as the bars of a grid, that are all that `actual` adds to `expected`.
///
/// `X O X` against `X | O | X` gives `|`.
fn added_symbols(expected: &str, actual: &str) -> Option<String> {
    let wanted = skeleton(expected);
    let mut printed = skeleton(actual);
    let added: BTreeSet<char> = printed.chars().filter(|c| !c.is_alphanumeric()).collect();
    let added: String = added.into_iter().filter(|&c| !wanted.contains(c)).collect();
    printed.retain(|c| !added.contains(c));
    (printed == wanted).then_some(added)
}
