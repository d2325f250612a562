//! The escapes in a Python string, in which check50's and autotest's suites are written.

use std::ops::Range;

/// An unknown escape stands for itself, and a backslash before a newline joins two lines.
pub fn unescape(text: &str) -> String {
    let mut plain = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        plain += before;
        rest = after.strip_prefix('\n').unwrap_or_else(|| {
            let (meant, length) = escape(after).unwrap_or(('\\', 0));
            plain.push(meant);
            &after[length..]
        });
    }
    plain + rest
}

/// What a backslash means before `text`, and how much of `text` that takes.
fn escape(text: &str) -> Option<(char, usize)> {
    match text.chars().next()? {
        'x' => numeric_escape(text, 1..3, 16),
        'u' => numeric_escape(text, 1..5, 16),
        'U' => numeric_escape(text, 1..9, 16),
        '0'..='7' => (1..=3).rev().find_map(|digits| numeric_escape(text, 0..digits, 8)),
        'a' => Some(('\x07', 1)),
        'b' => Some(('\x08', 1)),
        'f' => Some(('\x0c', 1)),
        'n' => Some(('\n', 1)),
        'r' => Some(('\r', 1)),
        't' => Some(('\t', 1)),
        'v' => Some(('\x0b', 1)),
        c @ ('\\' | '\'' | '"') => Some((c, 1)),
        _ => None,
    }
}

/// The character whose code is at `digits` in `text`, and where those end.
fn numeric_escape(text: &str, digits: Range<usize>, radix: u32) -> Option<(char, usize)> {
    let code = u32::from_str_radix(text.get(digits.clone())?, radix).ok()?;
    Some((char::from_u32(code)?, digits.end))
}
