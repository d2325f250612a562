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
pub fn align(expected: &[impl Expectation], printed: &[&str], open_end: bool) -> Vec<Range<usize>> {
    const MOST_CELLS: usize = 20_000_000;
    let exact =
        |(e, line): &(&dyn Expectation, &&str)| !e.is_any_lines() && e.fit(line) == Fit::Exact;
    let pairs = expected.iter().map(|e| e as &dyn Expectation).zip(printed);
    let settled = pairs.take_while(exact).count();
    let (expected, printed) = (&expected[settled..], &printed[settled..]);
    let rest = if expected.len().saturating_mul(printed.len()) <= MOST_CELLS {
        cheapest(expected, printed, open_end)
    } else {
        in_step(expected, printed)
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
fn cheapest(expected: &[impl Expectation], printed: &[&str], open_end: bool) -> Vec<Range<usize>> {
    let is_blank = |line: &str| line.trim().is_empty();
    let extra = |line: &str| if is_blank(line) { 1 } else { 2 };
    let width = printed.len() + 1;
    let mut steps = vec![Step::Expected; expected.len() * width];
    // `below[a]` is the cost of aligning the later expected lines with `printed[a..]`.
    let mut below = vec![0_usize; width];
    for a in (0..printed.len()).rev().filter(|_| !open_end) {
        below[a] = below[a + 1] + extra(printed[a]);
    }
    for (e, line) in expected.iter().enumerate().rev() {
        let price = |cost: usize| if line.is_any_lines() { 0 } else { cost };
        let missing = price(if line.is_blank() { 1 } else { 4 });
        let mut row: Vec<usize> = below.iter().map(|cost| cost + missing).collect();
        for (a, text) in printed.iter().enumerate().rev() {
            let mut best =
                (row[a], Step::Expected).min((row[a + 1] + price(extra(text)), Step::Printed));
            if !line.is_any_lines() {
                let cost = match line.fit(text) {
                    Fit::Exact => 0,
                    Fit::Loose => 1,
                    Fit::None if line.is_blank() == is_blank(text) => 3,
                    Fit::None => 6,
                };
                best = best.min((below[a + 1] + cost, Step::Both));
            }
            (row[a], steps[e * width + a]) = best;
        }
        below = row;
    }
    let mut next = 0;
    let follow = |(e, line): (usize, &dyn Expectation)| {
        let start = next;
        next +=
            steps[e * width + start..].iter().take_while(|&&step| step == Step::Printed).count();
        let first = if line.is_any_lines() { start } else { next };
        next += usize::from(steps[e * width + next] == Step::Both);
        first..next
    };
    expected.iter().map(|line| line as &dyn Expectation).enumerate().map(follow).collect()
}

/// For texts too long for [`cheapest`]: line by line, with `...` reaching to the next that fits.
fn in_step(expected: &[impl Expectation], printed: &[&str]) -> Vec<Range<usize>> {
    let mut next = 0;
    let take = |index: usize| {
        let rest = printed[next..].iter();
        let after = expected.get(index + 1);
        let length = if expected[index].is_any_lines() {
            rest.take_while(|line| after.is_none_or(|e| e.fit(line) == Fit::None)).count()
        } else {
            rest.len().min(1)
        };
        next += length;
        next - length..next
    };
    (0..expected.len()).map(take).collect()
}
