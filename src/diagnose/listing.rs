//! A program's source as text, in any language: its code without comments, and its strings.

use std::fmt::{self, Display};
use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use regex::Regex;

use crate::build::{SourceFile, Sources};
use crate::judge::{Difference, Nature};
use crate::text::{decode, line_around, line_number, pattern, shorten};

#[derive(Default)]
pub struct Listing {
    pub files: Vec<SourceFile>,
    /// Made only when something has gone wrong.
    scanned: OnceLock<Vec<Scanned>>,
}

/// A line of a student's source.
#[derive(Debug, Clone, PartialEq)]
pub struct Spot {
    /// As the student named it.
    pub file: String,
    pub line: usize,
    pub text: String,
}

impl Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

pub(super) struct Scanned {
    /// What the compiler calls it.
    name: String,
    own_name: String,
    text: String,
    /// The text with its comments blanked, so that offsets hold.
    pub code: String,
    /// Where each string is, without its quotes.
    strings: Vec<Range<usize>>,
}

impl Listing {
    pub fn new(sources: Option<&Sources>) -> Self {
        Self {
            files: sources.map(|sources| sources.files.clone()).unwrap_or_default(),
            scanned: OnceLock::new(),
        }
    }

    pub(super) fn scanned(&self) -> &[Scanned] {
        self.scanned.get_or_init(|| {
            self.files.iter().filter(|file| !file.bytes.contains(&0)).map(Scanned::new).collect()
        })
    }

    /// `path` may be that of the file in a build folder.
    pub(super) fn file(&self, path: &str) -> Option<&Scanned> {
        self.scanned()
            .iter()
            .find(|file| Path::new(path).ends_with(file.name.trim_start_matches("./")))
    }

    /// Each match of `pattern` in the code.
    pub(super) fn find(&self, pattern: &Regex) -> Vec<Spot> {
        self.scanned()
            .iter()
            .flat_map(|file| {
                pattern.find_iter(&file.code).take(20).map(|found| file.spot(found.start()))
            })
            .collect()
    }

    /// The lines whose strings hold the text that is wrong, if they are few.
    pub fn origins(&self, difference: &Difference) -> Vec<Spot> {
        const MOST: usize = 3;
        let Some(at) = difference.actual.at else { return Vec::new() };
        let (text, line) = (&difference.actual.text, line_around(&difference.actual.text, at));
        let printed = &text[line.start..text.len().min(line.end + 1)];
        let (column, wanted) = (
            at - line.start,
            difference.expected.line().map(|line| format!("{line}\n")).unwrap_or_default(),
        );
        let is_culprit = |piece: &str| match difference.nature {
            // A slip is at one place, and may be that something is missing there.
            Nature::Slip(_)
                if printed.match_indices(piece).any(|(start, _)| start + piece.len() == column) =>
            {
                true
            }
            _ => printed.contains(piece) && !wanted.contains(piece),
        };
        let mut found = Vec::new();
        for (file, range) in self
            .scanned()
            .iter()
            .flat_map(|file| file.strings.iter().map(move |range| (file, range)))
            .filter(|_| printed.len() < 1000)
        {
            let pieces = pieces(&file.text[range.clone()]);
            let has_words =
                |piece: &&String| piece.chars().filter(|c| c.is_alphanumeric()).count() >= 3;
            let longest = pieces
                .iter()
                .filter(has_words)
                .filter(|piece| is_culprit(piece))
                .map(String::len)
                .max();
            found.extend(longest.map(|length| (length, file, range.start)));
        }
        let longest = found.iter().map(|(length, ..)| *length).max();
        found.retain(|(length, ..)| Some(*length) == longest);
        let mut spots: Vec<Spot> =
            found.iter().take(MOST + 1).map(|(_, file, at)| file.spot(*at)).collect();
        spots.dedup();
        if spots.len() > MOST { Vec::new() } else { spots }
    }
}

impl Scanned {
    fn new(file: &SourceFile) -> Self {
        const DOUBLE: &str = r#""(?<a>(?:\\.|[^"\\\n])*)""#;
        const SINGLE: &str = r"'(?<b>(?:\\.|[^'\\\n])*)'";
        const C_COMMENT: &str = r"(?<comment>//[^\n]*|/\*.*?\*/)";
        let tokens = match file.name.rsplit('.').next() {
            Some("py" | "sh") => {
                pattern!(&format!(r#"(?s)(?<comment>#[^\n]*)|"""(?<c>.*?)"""|{DOUBLE}|{SINGLE}"#))
            }
            Some("js" | "mjs" | "cjs") => {
                pattern!(&format!(r"(?s){C_COMMENT}|`(?<c>[^`]*)`|{DOUBLE}|{SINGLE}"))
            }
            _ => pattern!(&format!(r"(?s){C_COMMENT}|{DOUBLE}|'(?:\\.|[^'\\\n])'")),
        };
        let text = decode(&file.bytes).into_owned();
        let mut strings = Vec::new();
        let code = tokens.replace_all(&text, |token: &regex::Captures<'_>| {
            strings.extend(
                ["a", "b", "c"].iter().find_map(|name| token.name(name)).map(|found| found.range()),
            );
            if token.name("comment").is_some() {
                " ".repeat(token[0].len())
            } else {
                token[0].to_owned()
            }
        });
        let own_name = file.misnamed.as_ref().map_or(&file.name, |(own, _)| own).clone();
        Self { name: file.name.clone(), own_name, code: code.into_owned(), text, strings }
    }

    pub fn spot(&self, at: usize) -> Spot {
        let text =
            shorten(self.text[line_around(&self.text, at)].trim(), 0, 100).replace('\t', " ");
        Spot { file: self.own_name.clone(), line: line_number(self.text.as_bytes(), at), text }
    }

    /// The whole of the line with this number, and its spot.
    pub fn line(&self, number: usize) -> Option<(&str, Spot)> {
        let before: usize =
            self.text.split_inclusive('\n').take(number.checked_sub(1)?).map(str::len).sum();
        (before < self.text.len())
            .then(|| (&self.text[line_around(&self.text, before)], self.spot(before)))
    }
}

/// The stretches of a string that are printed as they stand: within one line, and between values.
fn pieces(string: &str) -> Vec<String> {
    let value = pattern!(r"%[-+ #0-9.*]*[hlzj]*[a-zA-Z]|\$?\{[^{}]*\}|\$\w+");
    let escapes =
        [(r"\n", "\n"), (r"\r", "\r"), (r"\t", "\t"), ("\\\"", "\""), (r"\'", "'"), ("%%", "%")];
    let plain = |part: &str| {
        escapes
            .iter()
            .fold(part.to_owned(), |part, (escape, meaning)| part.replace(escape, meaning))
    };
    value
        .split(string)
        .flat_map(|part| plain(part).split_inclusive('\n').map(str::to_owned).collect::<Vec<_>>())
        .collect()
}
