//! Deciding which printed lines each line of a template stands for.

use std::ops::Range;

/// How well a printed line fits an expected one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    Exact,
    /// But for spacing, punctuation and letter case.
    Loose,
    None,
}

pub trait Expectation {
    /// Whether this stands for any number of lines.
    fn is_any_lines(&self) -> bool;
    fn is_blank(&self) -> bool;
    fn fit(&self, line: &str) -> Fit;
}

/// The printed lines that each expected line stands for, at the least cost. With `open_end`,
/// further printed lines cost nothing.
///
/// The lines `a`, `...`, `d` against `a`, `b`, `c`, `d` give `[0..1, 1..3, 3..4]`.
pub fn align(expected: &[impl Expectation], printed: &[&str], open_end: bool) -> Vec<Range<usize>> {
    let pairs = expected.iter().zip(printed);
    let settled = pairs
        .take_while(|(line, text)| !line.is_any_lines() && line.fit(text) == Fit::Exact)
        .count();
    let expected = &expected[settled..];
    let printed = &printed[settled..];
    let cells = expected.len().saturating_mul(printed.len());
    // A `...` may reach any distance, so nothing can be settled a few lines at a time.
    let rest = match expected.iter().any(Expectation::is_any_lines) {
        false if cells > 250_000 => bit_by_bit(expected, printed),
        true if cells > 20_000_000 => line_by_line(expected, printed),
        _ => cheapest(expected, printed, open_end),
    };
    let rest = rest.into_iter().map(|lines| lines.start + settled..lines.end + settled);
    (0..settled).map(|index| index..index + 1).chain(rest).collect()
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    /// Move past an expected line.
    Expected,
    Both,
    Printed,
}

/// An edit distance. Pairing two lines that do not fit is cheaper than dropping the expected one,
/// so that a changed line is not swallowed by a `...` beside it.
///
/// The lines `...`, `Total: 5` against `Hello`, `Total: 6` give `[0..1, 1..2]`.
fn cheapest(expected: &[impl Expectation], printed: &[&str], open_end: bool) -> Vec<Range<usize>> {
    let width = printed.len() + 1;
    let mut steps = vec![Step::Expected; expected.len() * width];
    // `below[a]` is the cost of aligning the later expected lines with `printed[a..]`.
    let mut below = vec![0_usize; width];
    if !open_end {
        for (a, text) in printed.iter().enumerate().rev() {
            below[a] = below[a + 1] + extra_cost(text);
        }
    }
    for (e, line) in expected.iter().enumerate().rev() {
        let missing = missing_cost(line);
        let mut row: Vec<usize> = below.iter().map(|cost| cost + missing).collect();
        for (a, text) in printed.iter().enumerate().rev() {
            let extra = if line.is_any_lines() { 0 } else { extra_cost(text) };
            let mut best = (row[a], Step::Expected).min((row[a + 1] + extra, Step::Printed));
            if !line.is_any_lines() {
                best = best.min((below[a + 1] + pairing_cost(line, text), Step::Both));
            }
            (row[a], steps[e * width + a]) = best;
        }
        below = row;
    }
    follow(expected, &steps, width)
}

/// The cost of a printed line that no expected line stands for.
fn extra_cost(text: &str) -> usize {
    if text.trim().is_empty() { 1 } else { 2 }
}

/// The cost of an expected line that stands for no printed line.
fn missing_cost(line: &impl Expectation) -> usize {
    if line.is_any_lines() {
        0
    } else if line.is_blank() {
        1
    } else {
        4
    }
}

fn pairing_cost(line: &impl Expectation, text: &str) -> usize {
    match line.fit(text) {
        Fit::Exact => 0,
        Fit::Loose => 1,
        Fit::None if line.is_blank() == text.trim().is_empty() => 3,
        Fit::None => 6,
    }
}

/// Reads the alignment out of `steps`, which has a row of `width` for each expected line.
fn follow(expected: &[impl Expectation], steps: &[Step], width: usize) -> Vec<Range<usize>> {
    let mut ranges = Vec::with_capacity(expected.len());
    let mut next = 0;
    for (line, row) in expected.iter().zip(steps.chunks(width)) {
        let start = next;
        next += row[start..].iter().take_while(|&&step| step == Step::Printed).count();
        let first = if line.is_any_lines() { start } else { next };
        next += usize::from(row[next] == Step::Both);
        ranges.push(first..next);
    }
    ranges
}

/// For long texts: lines that fit are paired as they come, and [`cheapest`] finds the way past each
/// that does not, by looking a little ahead.
///
/// The lines `a`, `b`, `c` against `a`, `x`, `b`, `c` give `[0..1, 2..3, 3..4]`.
fn bit_by_bit(expected: &[impl Expectation], printed: &[&str]) -> Vec<Range<usize>> {
    const AHEAD: usize = 4;
    const MOST_EXTRA: usize = 50;
    let mut ranges: Vec<Range<usize>> = Vec::with_capacity(expected.len());
    while let lines @ [line, ..] = &expected[ranges.len()..] {
        let next = ranges.last().map_or(0, |last| last.end);
        let rest = &printed[next..];
        if rest.first().is_some_and(|text| line.fit(text) != Fit::None) {
            ranges.push(next..next + 1);
            continue;
        }
        let extra = rest.len().saturating_sub(lines.len()).min(MOST_EXTRA);
        let near = &rest[..rest.len().min(AHEAD + 2 + extra)];
        let found = near_way(&lines[..lines.len().min(AHEAD)], near);
        ranges.extend(found.into_iter().take(AHEAD / 2).map(|it| it.start + next..it.end + next));
    }
    ranges
}

/// A run of extra lines may cost more than a few lines that do not fit, so it is skipped first.
fn near_way(expected: &[impl Expectation], printed: &[&str]) -> Vec<Range<usize>> {
    let all_fit = |start: &usize| {
        let pairs = expected.iter().zip(&printed[*start..]);
        pairs.take_while(|(line, text)| line.fit(text) != Fit::None).count() == expected.len()
    };
    match (0..printed.len()).find(all_fit) {
        Some(start) => (start..start + expected.len()).map(|at| at..at + 1).collect(),
        None => cheapest(expected, &printed[..printed.len().min(expected.len() + 2)], true),
    }
}

/// For texts with a `...` that are too long for [`cheapest`]: line by line, with `...` reaching to the next that fits.
///
/// The lines `...`, `c`, `d` against `a`, `b`, `c`, `x` give `[0..2, 2..3, 3..4]`.
fn line_by_line(expected: &[impl Expectation], printed: &[&str]) -> Vec<Range<usize>> {
    let mut next = 0;
    let mut ranges = Vec::with_capacity(expected.len());
    for (index, line) in expected.iter().enumerate() {
        let rest = printed[next..].iter();
        let after = expected.get(index + 1);
        let length = if line.is_any_lines() {
            rest.take_while(|text| after.is_none_or(|after| after.fit(text) == Fit::None)).count()
        } else {
            rest.len().min(1)
        };
        ranges.push(next..next + length);
        next += length;
    }
    ranges
}
