//! Minor faults in a board: other marks throughout, and the board printed twice.
//!
//! Each function undoes one. If what is left has no fault, the fault was minor.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::board::{Line, boards, cells, is_row, lines, marks};
use super::tokens::tokens;

/// Each mark that a program prints, with the reference's that it stands for.
#[derive(Default)]
pub struct Renaming(BTreeMap<char, char>);

impl Renaming {
    /// `passages` are each expected text with the printed one. The reference is also known to print
    /// the `others`.
    ///
    /// The rows `A 2 B`, `A 5 6` against `X 2 O`, `X 5 6` give `X` for `A`, and `O` for `B`.
    pub fn find(passages: &[(&str, &str)], others: &BTreeSet<char>) -> Option<Self> {
        let read: Vec<_> = passages.iter().map(|(old, new)| (lines(old), lines(new))).collect();
        let mut own = others.clone();
        own.extend(read.iter().flat_map(|(expected, _)| marks(expected)));
        let mut renaming = BTreeMap::new();
        for (wanted, printed) in read.iter().flat_map(|(old, new)| changed_marks(old, new)) {
            if own.contains(&wanted) && !wanted.to_lowercase().eq(printed.to_lowercase()) {
                renaming.entry(printed).or_insert(wanted);
            }
        }
        let replaced: BTreeSet<char> = renaming.values().copied().collect();
        let is_new = |mark: &char| {
            let mut expected = read.iter().flat_map(|(expected, _)| expected);
            !own.contains(mark)
                && !expected.any(|line| is_row(&line.text) && line.text.contains(*mark))
        };
        let mut rows = read.iter().flat_map(|(_, printed)| printed).filter(|it| is_row(&it.text));
        let is_throughout = !rows.any(|row| row.text.contains(|c| replaced.contains(&c)));
        let is_sound = replaced.len() == renaming.len() && renaming.keys().all(is_new);
        (!renaming.is_empty() && is_sound && is_throughout).then_some(Self(renaming))
    }

    /// With the reference's marks: in each row, and where one stands alone in a sentence.
    pub fn undo(&self, text: &str) -> String {
        let mut undone = String::with_capacity(text.len());
        for raw in text.split_inclusive('\n') {
            let is_in_row = is_row(&Line::new(raw, 0).text) && !raw.contains('\x1b');
            let mut chars = raw.chars().peekable();
            let mut before = ' ';
            while let Some(c) = chars.next() {
                let is_alone = ![before, chars.peek().copied().unwrap_or(' ')]
                    .iter()
                    .any(|it| it.is_alphanumeric());
                let is_coloured = before == 'm' && raw.contains('\x1b');
                let is_mark = is_in_row || c.is_alphanumeric() && (is_alone || is_coloured);
                undone.push(*self.0.get(&c).filter(|_| is_mark).unwrap_or(&c));
                before = c;
            }
        }
        undone
    }

    /// Each printed mark, and the one that was expected.
    pub fn pairs(&self) -> Vec<(char, char)> {
        self.0.iter().map(|(&printed, &wanted)| (printed, wanted)).collect()
    }
}

/// The characters that differ, between rows of one length and between lone letters in sentences.
fn changed_marks(expected: &[Line<'_>], printed: &[Line<'_>]) -> Vec<(char, char)> {
    let rows = row_cells(expected).into_iter().zip(row_cells(printed));
    let alike = rows.filter(|(old, new)| old.len() == new.len());
    let mut pairs: Vec<_> = alike.flat_map(|(old, new)| old.into_iter().zip(new)).collect();
    let [old, new] = [expected, printed].map(lone_capitals);
    if old.len() == new.len() {
        pairs.extend(old.into_iter().zip(new));
    }
    pairs
}

fn row_cells(lines: &[Line<'_>]) -> Vec<Vec<char>> {
    let rows = lines.iter().filter(|line| is_row(&line.text));
    rows.map(|row| cells(&row.text).chars().collect::<Vec<_>>())
        .filter(|it| !it.is_empty())
        .collect()
}

fn lone_capitals(lines: &[Line<'_>]) -> Vec<char> {
    let sentences = lines.iter().filter(|line| !is_row(&line.text));
    let lone = sentences.flat_map(|line| tokens(&line.text).filter_map(|token| token.lone_char()));
    lone.filter(|c| c.is_uppercase()).collect()
}

/// If its last board is there twice: `text` without the one copy, and without the other.
pub fn without_repeated_board(text: &str) -> Vec<String> {
    let lines = lines(text);
    let mut all = boards(&lines);
    let Some(last) = all.pop() else { return Vec::new() };
    let middle = last.start + last.len() / 2;
    let copies = match all.pop() {
        Some(before) if are_same(&lines, before.clone(), last.clone()) => [before, last],
        _ if last.len() >= 4 && are_same(&lines, last.start..middle, middle..last.end) => {
            [last.start..middle, middle..last.end]
        }
        _ => return Vec::new(),
    };
    let [first, second] = copies.each_ref().map(|copy| copy.start.saturating_sub(1)..copy.start);
    let headings = usize::from(are_same(&lines, first, second));
    let without = |copy: &Range<usize>| {
        let start = lines[copy.start - headings].range.start;
        format!("{}{}", &text[..start], &text[lines[copy.end - 1].range.end..])
    };
    copies.iter().map(without).collect()
}

fn are_same(lines: &[Line<'_>], first: Range<usize>, second: Range<usize>) -> bool {
    lines[first].iter().map(|line| &line.text).eq(lines[second].iter().map(|line| &line.text))
}
