//! A program's bytes as text, and that text made safe to show.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use unicode_width::UnicodeWidthChar;

/// A regular expression that is compiled once, when it is first used. It is for text, unless
/// `bytes:` comes before it.
macro_rules! pattern {
    (@ $kind:ty, $source:expr) => {{
        static PATTERN: std::sync::LazyLock<$kind> =
            std::sync::LazyLock::new(|| <$kind>::new($source).expect("it is valid"));
        &*PATTERN
    }};
    (bytes: $source:expr) => {
        $crate::text::pattern!(@ regex::bytes::Regex, $source)
    };
    ($source:expr) => {
        $crate::text::pattern!(@ regex::Regex, $source)
    };
}
pub(crate) use pattern;

/// A byte that is not UTF-8 is held as the private-use character this far above it.
const STRAY_BYTES: u32 = 0x10_FF00;

/// A character that [`decode`] never yields, so text that holds it equals no program's output.
pub const UNPRINTABLE: char = '\u{10FF00}';

/// Reads bytes as text without loss: different bytes always give different text.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes)
        && (text.is_ascii() || !text.contains(|c| c >= UNPRINTABLE))
    {
        return text.into();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            if c >= UNPRINTABLE {
                text.extend(c.to_string().bytes().filter_map(holder_of));
            } else {
                text.push(c);
            }
        }
        text.extend(chunk.invalid().iter().copied().filter_map(holder_of));
    }
    text.into()
}

/// The bytes that [`decode`] made `text` from.
pub fn encode(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for c in text.chars() {
        match stray_byte(c) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(c.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes
}

fn holder_of(byte: u8) -> Option<char> {
    char::from_u32(STRAY_BYTES + u32::from(byte))
}

/// The byte that `c` holds, if [`decode`] made it from one that was not UTF-8.
pub fn stray_byte(c: char) -> Option<u8> {
    let byte = u32::from(c).checked_sub(STRAY_BYTES)?;
    u8::try_from(byte).ok().filter(|byte| !byte.is_ascii())
}

/// A source file saved as Windows-1252 holds its curly quotes as stray bytes.
pub fn is_curly_quote(c: char) -> bool {
    "‘’“”".contains(c) || matches!(stray_byte(c), Some(0x91..=0x94))
}

pub fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// Without the byte order mark and the CRLF that a shell or `make` refuses, and a student cannot see.
pub fn without_windows_marks(bytes: &[u8]) -> Cow<'_, [u8]> {
    match str::from_utf8(without_bom(bytes)) {
        Ok(text) => text.replace("\r\n", "\n").into_bytes().into(),
        Err(_) => bytes.into(),
    }
}

/// The text of a file or a name that someone else saved: in the encoding of its byte order mark, or
/// in UTF-8, or else as Windows writes it in western Europe.
pub fn from_saved(bytes: &[u8]) -> Cow<'_, str> {
    if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 }.decode(bytes).0
}

pub fn has_bom(bytes: &[u8]) -> bool {
    Encoding::for_bom(bytes).is_some()
}

/// The text of a file that a person wrote, as it would be had they saved it on Unix.
pub fn as_on_unix(bytes: &[u8]) -> String {
    String::from_utf8_lossy(without_bom(bytes)).replace("\r\n", "\n")
}

/// Writes `c`, as a backslash escape if it would be invisible or would command a terminal.
pub fn push_visible(out: &mut String, c: char) {
    let _ = match (c, stray_byte(c)) {
        (' '..='~', _) => out.write_char(c),
        (_, Some(byte)) => write!(out, "\\x{byte:02x}"),
        ('\n', _) => out.write_str("\\n"),
        ('\r', _) => out.write_str("\\r"),
        ('\t', _) => out.write_str("\\t"),
        ('\x1b', _) => out.write_str("\\e"),
        _ if c.is_ascii_control() => write!(out, "\\x{:02x}", u32::from(c)),
        _ if is_hidden(c) => write!(out, "\\u{{{:x}}}", u32::from(c)),
        _ => out.write_char(c),
    };
}

fn is_hidden(c: char) -> bool {
    c != ' ' && (c.is_whitespace() || c.width().is_none_or(|width| width == 0))
}

/// One line that is safe to print, whatever `text` holds.
pub fn visible(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    text.chars().filter(|&c| c != UNPRINTABLE).for_each(|c| push_visible(&mut out, c));
    out
}

/// [`visible`], keeping the line breaks.
pub fn visible_lines(text: &str) -> String {
    text.lines().map(visible).collect::<Vec<_>>().join("\n")
}

/// At most `width` characters of `text`, keeping those around the byte offset `focus`.
pub fn shorten(text: &str, focus: usize, width: usize) -> String {
    let length = text.chars().count();
    let focus = text.char_indices().take_while(|&(at, _)| at < focus).count();
    let first = focus.saturating_sub(width * 2 / 3).min(length.saturating_sub(width));
    let kept: String = text.chars().skip(first).take(width).collect();
    let before = if first > 0 { "…" } else { "" };
    let after = if first + width < length { "…" } else { "" };
    format!("{before}{kept}{after}")
}

/// `text` in quotes, safe and short enough for a sentence.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", visible(&shorten(text, 0, 100)))
}

/// The line of `text` that holds the byte offset `at`, without its newline.
pub fn line_around(text: &str, at: usize) -> Range<usize> {
    let start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
    let end = text[at..].find('\n').map_or(text.len(), |newline| at + newline);
    start..end
}

/// The number, from 1, of the line that holds the byte offset `at`.
pub fn line_number(text: &[u8], at: usize) -> usize {
    1 + text.iter().take(at).filter(|&&byte| byte == b'\n').count()
}

/// For telling that two messages are one `printf` with different numbers in it.
pub fn without_digits(text: &str) -> String {
    text.replace(|c: char| c.is_ascii_digit(), "")
}

/// A line that is the same whatever numbers it has, short enough for a heading: "Total: N".
pub fn with_numbers_masked(line: &str) -> String {
    shorten(&pattern!(r"(?:(?-u:\B)-)?[0-9]+(?:\.[0-9]+)?").replace_all(line.trim(), "N"), 0, 120)
}

/// How many characters the longest of these has.
pub fn widest(texts: impl IntoIterator<Item = impl AsRef<str>>) -> usize {
    texts.into_iter().map(|text| text.as_ref().chars().count()).max().unwrap_or(0)
}

/// "16,167".
pub fn thousands(n: usize) -> String {
    if n < 1000 { n.to_string() } else { format!("{},{:03}", thousands(n / 1000), n % 1000) }
}

/// "1 case", "2 cases".
pub fn count(n: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(n), if n == 1 { "" } else { "s" })
}

/// The words as one line, each quoted if a shell needs that.
pub fn for_shell(words: &[impl AsRef<str>]) -> String {
    shlex::try_join(words.iter().map(AsRef::as_ref)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_reaches_a_terminal_raw() {
        let bytes = b"\x1b[2J\r\0\xff\xc2\x9b\xe2\x80\xae caf\xc3\xa9";
        assert_eq!(visible(&decode(bytes)), r"\e[2J\r\x00\xff\u{9b}\u{202e} café");
    }

    #[test]
    fn a_stray_byte_is_not_the_character_that_holds_it() {
        let holder = decode(b"\x92").into_owned();
        assert_ne!(decode(holder.as_bytes()), holder);
        assert_eq!(encode(&decode(holder.as_bytes())), holder.as_bytes());
    }

    #[test]
    fn saved_text_is_the_same_in_each_encoding() {
        let saved: [&[u8]; 4] = [
            "It’s".as_bytes(),
            b"\xef\xbb\xbfIt\xe2\x80\x99s",
            b"It\x92s",
            b"\xff\xfeI\0t\0\x19\x20s\0",
        ];
        assert_eq!(saved.map(from_saved), ["It’s"; 4]);
    }

    #[test]
    fn shortening_keeps_the_focus() {
        assert_eq!(shorten("abcdefghij", 0, 3), "abc…");
        assert_eq!(shorten("abcdefghij", 6, 3), "…efg…");
        assert_eq!(shorten("abc", 3, 5), "abc");
    }
}
