//! Naming every way in which two texts differ, once it is known that no difference is a fault.

use std::collections::BTreeSet;
use std::ops::Range;

use super::facts::without_terminal_codes;
use super::skeleton::{Rewording, is_filler, is_punctuation, lines_at, rewordings, skeleton};
use super::slip_kind::{Change, SlipDetail, SlipKind};
use super::verdict::Offsets;

pub struct FoundSlip {
    pub kind: SlipKind,
    pub detail: SlipDetail,
    pub at: Offsets,
}

/// Each distinct slip once, in order.
pub fn find_slips(expected: &str, actual: &str) -> Vec<FoundSlip> {
    let mut finder = Finder { expected, actual, slips: Vec::new() };
    let mut done = (0, 0);
    for rewording in rewordings(expected, actual) {
        finder.walk(done.0..rewording.expected.start, done.1..rewording.actual.start);
        finder.wording(&rewording);
        done = (rewording.expected.end, rewording.actual.end);
    }
    finder.walk(done.0..expected.len(), done.1..actual.len());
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

    /// Steps through two stretches that have one skeleton: a filler, a character, a filler...
    fn walk(&mut self, mut e: Range<usize>, mut a: Range<usize>) {
        loop {
            let wanted = Filler::take(self.expected, &mut e);
            let printed = Filler::take(self.actual, &mut a);
            if wanted.text != printed.text {
                self.line_ends(wanted, printed);
                self.spacing(wanted, printed);
                self.punctuation(wanted, printed);
            }
            let next = |text: &str, range: &Range<usize>| text[range.clone()].chars().next();
            let (Some(wanted), Some(printed)) = (next(self.expected, &e), next(self.actual, &a))
            else {
                return;
            };
            if wanted != printed {
                self.letter_case(e.start, a.start);
            }
            e.start += wanted.len_utf8();
            a.start += printed.len_utf8();
        }
    }

    fn letter_case(&mut self, e: usize, a: usize) {
        let detail =
            SlipDetail::replaced(word_around(self.expected, e), word_around(self.actual, a));
        self.note(SlipKind::Case, detail, Offsets::both(e, a));
    }

    fn punctuation(&mut self, wanted: Filler<'_>, printed: Filler<'_>) {
        let first = |filler: Filler<'_>| filler.at + filler.text.find(is_punctuation).unwrap_or(0);
        if wanted.marks() != printed.marks() {
            let detail = SlipDetail::replaced(&wanted.marks(), &printed.marks());
            self.note(SlipKind::Punctuation, detail, Offsets::both(first(wanted), first(printed)));
        }
    }

    fn line_ends(&mut self, wanted: Filler<'_>, printed: Filler<'_>) {
        let mut ends = wanted.line_ends().zip(printed.line_ends());
        if let Some(((e, lacking), (a, extra))) = ends.find(|((_, e), (_, a))| e != a) {
            let detail = match extra {
                _ if extra.contains('\r') => SlipDetail::CarriageReturn(Change::Extra),
                _ if lacking.contains('\r') => SlipDetail::CarriageReturn(Change::Missing),
                _ if extra.len() < lacking.len() => SlipDetail::SpaceAtLineEnd(Change::Missing),
                _ => SlipDetail::SpaceAtLineEnd(Change::Extra),
            };
            self.note(SlipKind::LineEnd, detail, Offsets::both(e, a));
        }
    }

    fn spacing(&mut self, wanted: Filler<'_>, printed: Filler<'_>) {
        let same_marks = wanted.marks() == printed.marks();
        let (e, a) = (wanted.gaps(same_marks), printed.gaps(same_marks));
        let breaks = e.len().min(a.len()) - 1;
        let mid_line = breaks == 0 && !wanted.starts_line;
        if e.len() != a.len() {
            let change = if e.len() > a.len() { Change::Missing } else { Change::Extra };
            let detail = if mid_line {
                SlipDetail::LineBreak(change)
            } else {
                SlipDetail::BlankLine(change)
            };
            let at = Offsets::both(wanted.line_start(breaks), printed.line_start(breaks));
            self.note(SlipKind::Spacing, detail, at);
        }
        if e != a && (e.len() == a.len() || !mid_line && e.last() != a.last()) {
            let change = match e.concat().len().cmp(&a.concat().len()) {
                std::cmp::Ordering::Greater => Some(Change::Missing),
                std::cmp::Ordering::Less => Some(Change::Extra),
                std::cmp::Ordering::Equal => None,
            };
            let (from, to) = (wanted.line_start(e.len() - 1), printed.line_start(a.len() - 1));
            let pairs = self.expected[from..].bytes().zip(self.actual[to..].bytes());
            let same = pairs.take_while(|(e, a)| e == a && b" \t.,:;!?".contains(e)).count();
            let at = Offsets::both(from + same, to + same);
            self.note(SlipKind::Spacing, SlipDetail::Space { change, starts_line: !mid_line }, at);
        }
    }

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
        let (at, rest) = (range.start, &whole[range.clone()]);
        let text = &rest[..rest.find(|c| !is_filler(c)).unwrap_or(rest.len())];
        range.start += text.len();
        Self { text, at, starts_line: at == 0 || whole[..at].ends_with('\n') }
    }

    fn marks(self) -> String {
        self.text.replace(|c| !is_punctuation(c), "")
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

fn word_around(text: &str, at: usize) -> &str {
    const REACH: usize = 40;
    let bytes = |chars: &mut dyn Iterator<Item = char>| {
        chars.take(REACH).take_while(|c| c.is_alphanumeric()).map(char::len_utf8).sum::<usize>()
    };
    &text[at - bytes(&mut text[..at].chars().rev())..at + bytes(&mut text[at..].chars())]
}

/// Each text without the words that both start and end with.
fn differing_words<'a>(expected: &'a str, actual: &'a str) -> (&'a str, &'a str) {
    let (wanted, printed) = (words(expected), words(actual));
    let same = |(e, a): &(&Range<usize>, &Range<usize>)| {
        skeleton(&expected[(*e).clone()]) == skeleton(&actual[(*a).clone()])
    };
    let head = wanted.iter().zip(&printed).take_while(same).count();
    let tail =
        wanted[head..].iter().rev().zip(printed[head..].iter().rev()).take_while(same).count();
    let middle = |text: &'a str, words: &[Range<usize>]| {
        let words = &words[head..words.len() - tail];
        words.first().zip(words.last()).map_or("", |(first, last)| &text[first.start..last.end])
    };
    (middle(expected, &wanted), middle(actual, &printed))
}

/// Where each word is. A symbol is a word by itself.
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
fn added_symbols(expected: &str, actual: &str) -> Option<String> {
    let (wanted, mut printed) = (skeleton(expected), skeleton(actual));
    let added: BTreeSet<char> = printed.chars().filter(|c| !c.is_alphanumeric()).collect();
    let added: String = added.into_iter().filter(|&c| !wanted.contains(c)).collect();
    printed.retain(|c| !added.contains(c));
    (printed == wanted).then_some(added)
}
