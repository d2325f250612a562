//! The line with which the call driver ends each call's output. docs/calls.md gives its forms.

use crate::text::pattern;

const MARK: &str = "=> ";

/// What a driver prints before a reply. It stands for a line break, where one is needed.
pub const BEFORE_REPLY: u8 = 0x1e;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reply<'a> {
    Returned {
        value: &'a str,
        /// Such as `argument 1 is now [1, 2]`, or empty.
        changes: &'a str,
    },
    /// Such as `ValueError: too large`.
    Raised(&'a str),
    /// Why the call could not be made.
    Refused(&'a str),
}

impl<'a> Reply<'a> {
    /// The reply that `output` ends with, and the offset of its line.
    pub fn ending(output: &'a str) -> Option<(usize, Self)> {
        let lines = output.strip_suffix('\n')?;
        let start = lines.rfind('\n').map_or(0, |newline| newline + 1);
        Some((start, Self::of_line(&lines[start..])?))
    }

    pub fn of_line(line: &'a str) -> Option<Self> {
        let text = line.strip_prefix(MARK)?.trim();
        if let Some(exception) = text.strip_prefix("raises ") {
            return Some(Self::Raised(exception));
        }
        if let Some(why) = text.strip_prefix("error: ") {
            return Some(Self::Refused(why));
        }
        let end =
            tokens(text).find(|token| token.as_str() == ";").map_or(text.len(), |it| it.start());
        Some(Self::Returned {
            value: &text[..end],
            changes: text[end..].trim_start_matches([';', ' ']),
        })
    }
}

/// Strings, characters, numbers, words and single marks.
pub fn tokens(text: &str) -> impl Iterator<Item = regex::Match<'_>> {
    pattern!(
        r#""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|-?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?f?|\w+|\S"#
    )
    .find_iter(text)
}

/// The name of the function that a typed line calls last, such as `area` for `Shapes.area(f(2), 3)`.
pub fn called_in(line: &str) -> Option<&str> {
    let mut depth = 0;
    let mut before = None;
    let mut called = None;
    for token in tokens(line).map(|token| token.as_str()) {
        match token {
            "(" if depth == 0 => called = before.or(called),
            _ => {
                before =
                    Some(token).filter(|it| it.starts_with(|c: char| c.is_alphabetic() || c == '_'))
            }
        }
        depth += i32::from(token == "(") - i32::from(token == ")");
    }
    called
}
