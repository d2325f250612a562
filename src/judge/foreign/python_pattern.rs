//! A regular expression as Python's `re` reads it.

use fancy_regex::{Regex, RegexBuilder};

use crate::text::pattern;

/// Enough for a lookbehind to be tried at each place in the longest output.
const MOST_BACKTRACKS: usize = 50_000_000;

/// A dot matches a newline too, as it does in check50.
pub fn compile(python: &str) -> Result<Regex, fancy_regex::Error> {
    RegexBuilder::new(&format!("(?s){}", translate(python)))
        .backtrack_limit(MOST_BACKTRACKS)
        .build()
}

/// Rewrites what the two syntaxes read differently: `a{,2}\<` becomes `a{0,2}\x{3c}`.
fn translate(python: &str) -> String {
    let is_multiline = pattern!(r"^\(\?[a-z]*m").is_match(python);
    let pieces = pattern!(r"(?s)\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{(?:[0-9]+|[0-9]*,[0-9]*)\}|[{}$]");
    let translated = pieces.replace_all(python, |found: &regex::Captures<'_>| match &found[0] {
        "$" if is_multiline => "$".to_owned(),
        "$" => r"(?=\n?\z)".to_owned(),
        r"\Z" => r"\z".to_owned(),
        "{" | "}" => by_code(&found[0]),
        class if class.starts_with('[') => translate_class(class),
        count if count.starts_with('{') => count.replace("{,", "{0,"),
        escape => by_code(escape),
    });
    translated.into_owned()
}

/// Python has no class within a class, and no `&&`.
fn translate_class(class: &str) -> String {
    let pieces = pattern!(r"(?s)\\.|[\[\]&~]");
    let inside = &class[1..class.len() - 1];
    format!("[{}]", pieces.replace_all(inside, |found: &regex::Captures<'_>| by_code(&found[0])))
}

/// A mark, with or without a backslash, as its code. An escape such as `\d` stays.
fn by_code(piece: &str) -> String {
    match piece.chars().next_back() {
        Some(mark) if !mark.is_ascii_alphanumeric() => format!(r"\x{{{:x}}}", u32::from(mark)),
        _ => piece.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_finds_what_python_finds() {
        for (pattern, text, found) in [
            (r"(?<![\d\-])4(?!(\.?\d))", "14 -4 4.5", false),
            (r"(?<![\d\-])4(?!(\.?\d))", "14 4.", true),
            (r"a\ \<b\>\#", "a <b>#", true),
            (r"{'a': 1}", "{'a': 1}", true),
            (r"^a{,2}b{2}$", "bb\n", true),
            (r"b$", "b\r\n", false),
            (r"b\Z", "b\n", false),
            (r"(?m)^b$", "a\nb\nc", true),
            (r"^[][&&]+[^]]$", "[&]x", true),
            (r"(?i)(?P<it>a).(?P=it)", "A\nA", true),
        ] {
            assert_eq!(compile(pattern).unwrap().is_match(text).unwrap(), found, "{pattern}");
        }
    }
}
