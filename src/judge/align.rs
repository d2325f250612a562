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
    const MOST_CELLS: usize = 20_000_000;
    let pairs = expected.iter().zip(printed);
    let settled = pairs
        .take_while(|(line, text)| !line.is_any_lines() && line.fit(text) == Fit::Exact)
        .count();
    let expected = &expected[settled..];
    let printed = &printed[settled..];
    let rest = if expected.len().saturating_mul(printed.len()) <= MOST_CELLS {
        cheapest(expected, printed, open_end)
    } else {
        line_by_line(expected, printed)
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

/// For texts too long for [`cheapest`]: line by line, with `...` reaching to the next that fits.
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
