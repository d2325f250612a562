//! Telling a fault from a slip when no facts say which text carries meaning.

use std::ops::Range;

use super::board::is_picture;
use super::offsets::Offsets;
use super::skeleton::{lines_at, rewordings, skeleton};
use crate::text::pattern;

/// More than any case keeps.
const MOST_LINES: usize = 50;

/// Each line that is worded otherwise, and then the first change of a number and of a picture.
///
/// `Mean: 1.5` against `mean 15` is a fault at the number, and against `mean 1.5` it is none.
pub fn faults(expected: &str, actual: &str) -> Vec<Offsets> {
    let mut all = Vec::new();
    for rewording in rewordings(expected, actual).into_iter().take(MOST_LINES) {
        all.push(rewording.offsets(expected, actual));
        let wanted = later_lines(expected, rewording.expected);
        let printed = later_lines(actual, rewording.actual);
        for line in 0..wanted.len().max(printed.len()) {
            let [expected, actual] = [&wanted, &printed].map(|side| side.get(line).copied());
            all.push(Offsets { expected, actual });
        }
    }
    let is_reworded = !all.is_empty();
    let numbers = first_change(numbers(expected), numbers(actual));
    let pictures = first_change(picture_lines(expected), picture_lines(actual));
    // One that is only missing or extra belongs to a line that is.
    let is_own = |at: &Offsets| !is_reworded || (at.expected.is_some() && at.actual.is_some());
    all.extend([numbers, pictures].into_iter().flatten().filter(is_own));
    all
}

/// The offset of each line in the `stretch` but its first.
fn later_lines(text: &str, stretch: Range<usize>) -> Vec<usize> {
    let lines = lines_at(&text[stretch.clone()]).filter(|(_, line)| !skeleton(line).is_empty());
    lines.skip(1).take(MOST_LINES).map(|(at, _)| stretch.start + at).collect()
}

/// Where the first pair of items differs, or one side runs out.
///
/// The numbers of `1 2 3` against those of `1 5 3` give the offsets of `2` and `5`.
fn first_change<'a>(
    mut expected: impl Iterator<Item = (usize, &'a str)>,
    mut actual: impl Iterator<Item = (usize, &'a str)>,
) -> Option<Offsets> {
    loop {
        match (expected.next(), actual.next()) {
            (None, None) => return None,
            (Some((_, wanted)), Some((_, printed))) if wanted == printed => {}
            (e, a) => return Some(Offsets { expected: e.map(|e| e.0), actual: a.map(|a| a.0) }),
        }
    }
}

/// Each number with its sign, its decimal point and its thousands separators, and each `!=`.
///
/// `Owed -1,200.50 for 3-5 days` gives `-1,200.50`, `3` and `5`.
pub fn numbers(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let number_pattern = pattern!(r"!=|-?(?:[0-9]+(?:,[0-9]{3}(?-u:\b))*(?:\.[0-9]+)*|\.[0-9]+)");
    number_pattern.find_iter(text).map(|found| {
        let before = &text[..found.start()];
        // The minus in `3-5` is an operator, and the stop in `No.5` is punctuation.
        let is_part = match found.as_str().as_bytes()[0] {
            b'-' => !before.ends_with(|c: char| c.is_ascii_digit() || c == ')'),
            b'.' => !before.ends_with(|c: char| c.is_alphabetic() || c == '.'),
            _ => true,
        };
        let start = found.start() + usize::from(!is_part);
        (start, &text[start..found.end()])
    })
}

/// Lines with no letters or digits, where each space is part of the drawing, such as `--+--`.
fn picture_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    lines_at(text)
        .map(|(at, line)| (at, line.trim_end()))
        .filter(|(_, line)| !line.is_empty() && is_picture(line))
}
