//! A line cut into numbers, words and symbols. Spacing and punctuation fall between them.

use std::ops::Range;

use super::skeleton::is_filler;
use crate::text::UNPRINTABLE;

pub const CURRENCIES: &str = "$€£¥₹";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Number,
    Word,
    /// Such as `1A3F`, `1.2.3`, `16+` or `B-`.
    Code,
    Symbol,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub at: usize,
}

impl Token<'_> {
    pub fn range(&self) -> Range<usize> {
        self.at..self.at + self.text.len()
    }

    /// The character, if it is just one.
    pub fn lone_char(&self) -> Option<char> {
        let mut chars = self.text.chars();
        chars.next().filter(|_| chars.next().is_none())
    }
}

/// `Owed: -1,200.5 (5km)` gives `Owed`, `-1,200.5`, `(`, `5`, `km` and `)`.
pub fn tokens(line: &str) -> impl Iterator<Item = Token<'_>> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let (at, _) = line[done..].char_indices().find(|&(at, c)| {
            !is_filler(c) || c == '.' && number_length(line, done + at).is_some()
        })?;
        let at = done + at;
        let (kind, length) = token_at(line, at);
        done = at + length;
        Some(Token { kind, text: &line[at..done], at })
    })
}

fn token_at(line: &str, at: usize) -> (Kind, usize) {
    let rest = &line[at..];
    let run = &rest[..length_while(rest, char::is_alphanumeric)];
    if is_code(run) && number_length(line, at).is_none_or(|length| length < run.len()) {
        return (Kind::Code, run.len());
    }
    if let Some(length) = number_length(line, at) {
        let dotted = length + dotted_digits(&rest[length..]);
        return match dotted + sign_after(&rest[dotted..], "+") {
            whole if whole > length => (Kind::Code, whole),
            _ => (Kind::Number, length),
        };
    }
    match length_while(rest, is_in_word) {
        0 if rest.starts_with(UNPRINTABLE) => (Kind::Code, UNPRINTABLE.len_utf8()),
        0 => (Kind::Symbol, rest.chars().next().map_or(0, char::len_utf8)),
        1 if sign_after(&rest[1..], "+-") > 0 => (Kind::Code, 2),
        1 if ["a.m", "p.m"]
            .iter()
            .any(|it| rest.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(it))) =>
        {
            (Kind::Word, 3)
        }
        length => (Kind::Word, length + contraction(&rest[length..])),
    }
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() && !c.is_ascii_digit() || unicode_normalization::char::is_combining_mark(c)
}

fn length_while(text: &str, holds: impl Fn(char) -> bool) -> usize {
    text.find(|c| !holds(c)).unwrap_or(text.len())
}

/// Whether letters and digits take turns more than once, as in `1A3` and not in `5km` or `3x4`.
fn is_code(run: &str) -> bool {
    let parts = run.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let is_product = run.split('x').all(|part| part.parse::<u64>().is_ok());
    parts.count() > 2 && !is_product
}

/// The minus in `3-5` is an operator, and the stop in `No.5` is punctuation.
fn number_length(line: &str, at: usize) -> Option<usize> {
    let follows_text = line[..at].ends_with(|c: char| c.is_alphanumeric() || ".)-".contains(c));
    let mut rest = &line[at..];
    if !follows_text && let Some(unsigned) = rest.strip_prefix(['-', '−']) {
        rest = unsigned.strip_prefix(|c| CURRENCIES.contains(c)).unwrap_or(unsigned);
    }
    let whole = digits(rest);
    if whole == 0 && (follows_text || fraction(rest) == 0) {
        return None;
    }
    rest = &rest[whole..];
    while whole <= 3 && rest.strip_prefix(',').is_some_and(|group| digits(group) == 3) {
        rest = &rest[4..];
    }
    rest = &rest[fraction(rest)..];
    Some(line.len() - at - rest.len() + exponent(rest))
}

fn digits(text: &str) -> usize {
    length_while(text, |c| c.is_ascii_digit())
}

fn fraction(text: &str) -> usize {
    text.strip_prefix('.').map(digits).filter(|&length| length > 0).map_or(0, |length| length + 1)
}

/// The rest of a version or an address: `.3.4`.
fn dotted_digits(text: &str) -> usize {
    let mut length = 0;
    while let more @ 1.. = fraction(&text[length..]) {
        length += more;
    }
    length
}

/// With no sign, `1E5` could as well be hexadecimal.
fn exponent(text: &str) -> usize {
    let signed = text.strip_prefix(['e', 'E']).and_then(|rest| rest.strip_prefix(['+', '-']));
    signed.map(digits).filter(|&length| length > 0).map_or(0, |length| length + 2)
}

/// 1 if `text` starts with one of these signs, and that joins nothing to what follows.
fn sign_after(text: &str, signs: &str) -> usize {
    let rest = text.strip_prefix(|c| signs.contains(c));
    usize::from(rest.is_some_and(|rest| rest.chars().next().is_none_or(is_filler)))
}

/// The `'t` of `can't`. Another ending, such as `'s`, is a word by itself.
fn contraction(text: &str) -> usize {
    let rest = text.strip_prefix(['\'', '’']).and_then(|rest| rest.strip_prefix(['t', 'T']));
    rest.filter(|rest| !rest.starts_with(is_in_word)).map_or(0, |rest| text.len() - rest.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_their_signs_and_codes_stay_whole() {
        for (line, cut) in [
            ("Owed: -1,200.5 (5km)", "Owed|-1,200.5|(|5|km|)"),
            ("-$4.50, 3-5, No.5, .5", "-$4.50|3|-|5|No|5|.5"),
            ("1A3F 1.2.3 16+ B- 3x4 3+4", "1A3F|1.2.3|16+|B-|3|x|4|3|+|4"),
            ("can't A's 1e-3 --5 1,23", "can't|A|s|1e-3|-|-|5|1|23"),
        ] {
            assert_eq!(tokens(line).map(|it| it.text).collect::<Vec<_>>().join("|"), cut);
        }
    }
}
