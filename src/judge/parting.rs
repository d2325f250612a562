//! Which part of a line differs. A report points to it, and keeps it in view when a line is too long.

use std::ops::Range;

use super::learnt::by_value;
use super::tokens::{Kind, Token, tokens};
use super::{Difference, Nature, Side};
use crate::text::line_around;

impl Difference {
    /// The part of the expected line that differs, and that of the printed one. Each is within its
    /// [line](Side::line), and is empty where that side lacks something.
    ///
    /// `Sum: 3, mean: 1` against `sum: 3, mean: 2` gives the `1` and the `2`.
    pub fn parting(&self) -> [Range<usize>; 2] {
        let sides = [&self.expected, &self.actual];
        match sides.map(Side::line) {
            _ if matches!(self.nature, Nature::Slip(_)) => sides.map(character_at),
            [Some(expected), Some(printed)] => {
                changed_tokens(expected, printed).unwrap_or_else(|| sides.map(character_at))
            }
            lines => lines.map(|line| 0..line.map_or(0, str::len)),
        }
    }
}

fn character_at(side: &Side) -> Range<usize> {
    let Some(at) = side.at else { return 0..0 };
    let line = line_around(&side.text, at);
    let width = side.text[at..line.end].chars().next().map_or(0, char::len_utf8);
    at - line.start..at - line.start + width
}

/// A wrong number matters more than any words around it.
fn changed_tokens(expected: &str, printed: &str) -> Option<[Range<usize>; 2]> {
    let [old, new] = [expected, printed].map(|line| tokens(line).collect::<Vec<_>>());
    let mut numbers = numbers_in(&old).zip(numbers_in(&new));
    if numbers_in(&old).count() == numbers_in(&new).count()
        && let Some((wanted, found)) = numbers.find(|pair| !are_alike(pair))
    {
        return Some([wanted.range(), found.range()]);
    }
    let before = old.iter().zip(&new).take_while(are_alike).count();
    let [old, new] = [&old[before..], &new[before..]];
    let after = old.iter().rev().zip(new.iter().rev()).take_while(are_alike).count();
    if old.is_empty() && new.is_empty() {
        return first_other_character(expected, printed);
    }
    Some([span(old, after, expected), span(new, after, printed)])
}

fn numbers_in<'a, 't>(all: &'a [Token<'t>]) -> impl Iterator<Item = &'a Token<'t>> {
    all.iter().filter(|token| token.kind == Kind::Number)
}

fn are_alike((old, new): &(&Token<'_>, &Token<'_>)) -> bool {
    match (old.kind, new.kind) {
        (Kind::Number, Kind::Number) => by_value(old.text) == by_value(new.text),
        _ => old.text.to_lowercase() == new.text.to_lowercase(),
    }
}

/// Of `tokens` without the `last` few.
fn span(tokens: &[Token<'_>], last: usize, line: &str) -> Range<usize> {
    let start = tokens.first().map_or(line.len(), |token| token.at);
    start..tokens[..tokens.len() - last].last().map_or(start, |token| token.range().end)
}

fn first_other_character(expected: &str, printed: &str) -> Option<[Range<usize>; 2]> {
    let mut pairs = expected.char_indices().zip(printed.chars());
    let ((at, wanted), found) = pairs.find(|((_, wanted), found)| wanted != found)?;
    Some([wanted, found].map(|character| at..at + character.len_utf8()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_the_value_or_else_the_words_that_differ() {
        for (expected, printed, parts) in [
            ("Sum: 3, mean: 1", "sum: 3.0, average: 2", ["1", "2"]),
            ("Player A wins!", "Player B wins.", ["A", "B"]),
            ("1 2 3", "1 3", ["2", ""]),
            ("It is a leap year", "It is not a leap year", ["", "not"]),
            ("héllo", "hÉllo", ["é", "É"]),
        ] {
            let [old, new] = changed_tokens(expected, printed).unwrap();
            assert_eq!([&expected[old], &printed[new]], parts);
        }
    }
}
