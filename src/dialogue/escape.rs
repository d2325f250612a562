//! The text on one line of a transcript file, written so that insta and editors leave it alone.

use super::{Piece, Placeholder, Template};
use crate::error::{Error, Result};
use crate::text::{decode, push_visible};

/// Writes a template that holds no newline.
pub fn escape(text: &Template) -> String {
    let mut out = String::new();
    let mut pieces = text.pieces().iter().peekable();
    while let Some(piece) = pieces.next() {
        match piece {
            Piece::Bytes(bytes) => escape_bytes(&mut out, bytes, pieces.peek().is_some()),
            Piece::Placeholder(placeholder) => out.extend(["{{", placeholder.source(), "}}"]),
            Piece::AnyLines => {}
        }
    }
    out
}

fn escape_bytes(out: &mut String, bytes: &[u8], before_placeholder: bool) {
    let text = decode(bytes);
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match (c, chars.peek()) {
            ('\\', _) => out.push_str("\\\\"),
            ('{', Some('{')) => out.push_str("\\{"),
            ('{', None) if before_placeholder => out.push_str("\\{"),
            (' ', None) if !before_placeholder => out.push_str("\\s"),
            _ => push_visible(out, c),
        }
    }
}

pub fn unescape(mut rest: &str) -> Result<Template> {
    let mut text = Template::default();
    while let Some(at) = rest.find(['\\', '{']) {
        text.push_bytes(&rest.as_bytes()[..at]);
        rest = &rest[at..];
        rest = if let Some(escape) = rest.strip_prefix('\\') {
            read_escape(escape, &mut text)?
        } else if let Some(placeholder) = rest.strip_prefix("{{") {
            read_placeholder(placeholder, &mut text)?
        } else {
            text.push_bytes(b"{");
            &rest[1..]
        };
    }
    text.push_bytes(rest.as_bytes());
    Ok(text)
}

/// Reads what follows a backslash into `text`, and gives the rest of the line.
fn read_escape<'a>(escape: &'a str, text: &mut Template) -> Result<&'a str> {
    let (bytes, rest) =
        escaped_bytes(escape).filter(|(bytes, _)| bytes != b"\n").ok_or_else(|| {
            let start: String = escape.chars().take(1).collect();
            Error::input(format!("`\\{start}` is not an escape here")).help(
                r"the escapes are \\ \s \t \r \e \{ \xNN and \u{N}; for a newline, start a line",
            )
        })?;
    text.push_bytes(&bytes);
    Ok(rest)
}

/// The bytes that the start of `escape` stands for, and the rest of the line.
fn escaped_bytes(escape: &str) -> Option<(Vec<u8>, &str)> {
    let byte = match escape.bytes().next()? {
        b'x' => return Some((vec![hexadecimal(escape.get(1..3)?)? as u8], &escape[3..])),
        b'u' => {
            let (digits, rest) = escape.strip_prefix("u{")?.split_once('}')?;
            return Some((char::from_u32(hexadecimal(digits)?)?.to_string().into(), rest));
        }
        b's' => b' ',
        b't' => b'\t',
        b'r' => b'\r',
        b'e' => 0x1b,
        plain @ (b'\\' | b'{') => plain,
        _ => return None,
    };
    Some((vec![byte], &escape[1..]))
}

/// `from_str_radix` alone would take a sign.
fn hexadecimal(digits: &str) -> Option<u32> {
    if digits.starts_with('+') { None } else { u32::from_str_radix(digits, 16).ok() }
}

/// Reads what follows `{{` into `text`, and gives the rest of the line.
fn read_placeholder<'a>(inside: &'a str, text: &mut Template) -> Result<&'a str> {
    let end = match inside.strip_prefix('/') {
        Some(pattern) => pattern.find("/}}").map(|at| at + 2),
        None => inside.find("}}"),
    };
    let end = end.ok_or_else(|| {
        Error::input("this placeholder is never closed")
            .help(r"close it with }} (a pattern with /}}); for plain braces, write \{{")
    })?;
    text.push(&Piece::Placeholder(Placeholder::parse(&inside[..end])?));
    Ok(&inside[end + 2..])
}
