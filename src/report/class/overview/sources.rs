//! A student's source files, in colour, and the file that each remark means.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::assignment::Assignment;
use crate::class::version_of;
use crate::files::Files;
use crate::language::{self, Colour, Parsed};
use crate::text::{decode, shorten, visible, without_bom};

/// How much of one student's source a page holds.
#[derive(Clone, Copy, Serialize)]
pub struct Room {
    pub files: usize,
    pub bytes: usize,
}

const MOST_NAMED: usize = 20;
const LONGEST_LINE: usize = 1000;

#[derive(Serialize)]
pub struct Sources {
    files: Vec<Source>,
    /// The file that each name in a remark means.
    meant: BTreeMap<String, String>,
    /// The first few names of the files that are not shown, and how many there are.
    other_files: Vec<String>,
    other_file_count: usize,
}

#[derive(Serialize)]
struct Source {
    name: String,
    version: String,
    /// Each piece of a line starts with a letter for its colour.
    lines: Vec<Vec<String>>,
    lines_left_out: usize,
}

impl Sources {
    /// `named` are the names that remarks give to files.
    pub fn new<'f>(
        assignment: &Assignment,
        files: &Files,
        named: impl Iterator<Item = &'f str>,
        mut room: Room,
    ) -> Self {
        let expected = assignment.programs.iter().flat_map(|program| &program.sources);
        let mut wanted: Vec<&str> = expected.map(String::as_str).collect();
        let expected = wanted.clone();
        let all: Vec<_> = files.iter().map(|(name, bytes)| (visible(name), bytes)).collect();
        let mut texts: Vec<_> = all.iter().filter(|(_, bytes)| !bytes.contains(&0)).collect();
        let names: Vec<&str> = texts.iter().map(|(name, _)| name.as_str()).collect();
        let located = named.filter_map(|name| Some((name, locate(name, &names, &expected)?)));
        let meant: BTreeMap<_, _> =
            located.map(|(name, file)| (name.to_owned(), file.to_owned())).collect();
        wanted.extend(meant.values().map(String::as_str));

        texts.retain(|(name, _)| is_among(name, &wanted) || language::looks_like_source(name));
        texts.sort_by_key(|(name, _)| !is_among(name, &wanted));
        let shown = texts.into_iter().take(room.files);
        let files: Vec<_> =
            shown.map(|(name, bytes)| Source::new(name, bytes, &mut room.bytes)).collect();

        let others = all.iter().map(|(name, _)| name);
        let others = others.filter(|name| files.iter().all(|file| file.name != **name));
        Self {
            other_file_count: others.clone().count(),
            other_files: others.take(MOST_NAMED).cloned().collect(),
            files,
            meant,
        }
    }
}

impl Source {
    /// Takes as many lines as fit in `room`, and lessens it by their size.
    fn new(name: &str, bytes: &[u8], room: &mut usize) -> Self {
        let all: Vec<_> = bytes.split_inclusive(|&byte| byte == b'\n').collect();
        let mut size = 0;
        let fitting = all.iter().take_while(|line| {
            size += line.len();
            size <= *room
        });
        let fitting: Vec<_> = fitting.copied().collect();
        let shown = fitting.concat();
        *room -= shown.len();
        Self {
            name: name.to_owned(),
            version: version_of(bytes),
            lines: coloured_lines(name, &shown),
            lines_left_out: all.len() - fitting.len(),
        }
    }
}

fn coloured_lines(name: &str, bytes: &[u8]) -> Vec<Vec<String>> {
    let parsed = language::of_file(name, bytes, None).map(|language| Parsed::new(language, bytes));
    let plain = decode(without_bom(bytes)).replace("\r\n", "\n");
    let pieces = match &parsed {
        Some(parsed) => language::coloured(&parsed.source),
        None => vec![(Colour::Plain, plain.as_str())],
    };
    let mut lines = vec![Vec::new()];
    for (colour, text) in pieces {
        for (index, part) in text.split('\n').enumerate() {
            if index > 0 {
                lines.push(Vec::new());
            }
            if let Some(line) = lines.last_mut().filter(|_| !part.is_empty()) {
                line.push(format!("{}{}", letter(colour), readable(part)));
            }
        }
    }
    while lines.pop_if(|line| line.is_empty()).is_some() {}
    lines
}

fn letter(colour: Colour) -> char {
    match colour {
        Colour::Plain => ' ',
        Colour::Comment => 'c',
        Colour::Keyword => 'k',
        Colour::Literal => 'l',
        Colour::Number => 'n',
        Colour::Type => 't',
    }
}

/// Tabs are kept, for the browser to lay out.
fn readable(text: &str) -> String {
    shorten(text, 0, LONGEST_LINE).split('\t').map(visible).collect::<Vec<_>>().join("\t")
}

/// The one of `names` that a finding means by `named`. The student's file may lie deeper than the
/// finding says, or stand in for an `expected` file under another name.
fn locate<'n>(named: &str, names: &[&'n str], expected: &[&str]) -> Option<&'n str> {
    let could_stand_in = |name: &str| is_among(named, expected) && !is_among(name, expected);
    let from_surest: [&dyn Fn(&str) -> bool; 5] = [
        &|name| name == named,
        &|name| name.ends_with(&format!("/{named}")),
        &|name| is_among(name, &[named]),
        &|name| could_stand_in(name) && extension(name) == extension(named),
        &|name| {
            could_stand_in(name) && bare(name).to_lowercase().starts_with(&named.to_lowercase())
        },
    ];
    for fits in from_surest {
        let mut fitting = names.iter().copied().filter(|name| fits(name));
        if let Some(first) = fitting.next() {
            return if fitting.next().is_none() { Some(first) } else { None };
        }
    }
    None
}

/// Folders and letter case aside.
fn is_among(name: &str, others: &[&str]) -> bool {
    others.iter().any(|other| bare(other).eq_ignore_ascii_case(bare(name)))
}

fn bare(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

fn extension(name: &str) -> Option<String> {
    bare(name).rsplit_once('.').map(|(_, extension)| extension.to_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_finding_goes_to_the_only_file_that_it_can_mean() {
        let locate = |named, names| locate(named, names, &["game.c", "extra.c"]);
        assert_eq!(locate("game.c", &["old/game.c", "game.c"]), Some("game.c"));
        assert_eq!(locate("game.c", &["lab/Game.C", "other.c"]), Some("lab/Game.C"));
        assert_eq!(locate("game.c", &["extra.c", "mine.c", "notes.txt"]), Some("mine.c"));
        assert_eq!(locate("game.c", &["game.c.txt"]), Some("game.c.txt"));
        assert_eq!(locate("game.c", &["a/game.c", "b/game.c", "mine.c"]), None);
        assert_eq!(locate("driver.c", &["mine.c"]), None);
    }

    #[test]
    fn a_long_file_is_cut_and_says_so() {
        let source = Source::new("a.txt", b"\tone\x1b\r\ntwo\nthree\n", &mut 12);
        assert_eq!(source.lines, [[" \tone\\e"], [" two"]]);
        assert_eq!(source.lines_left_out, 1);
    }

    #[test]
    fn each_language_has_its_colours_and_a_comment_keeps_them_over_its_lines() {
        let lines = |name, text: &str| {
            coloured_lines(name, text.as_bytes()).iter().map(|it| it.join("|")).collect::<Vec<_>>()
        };
        assert_eq!(
            lines("a.c", "/* a\r\n\r\nb */ int x = 4;\r\n"),
            ["c/* a", "", "cb */|  |tint|  x = |n4| ;"]
        );
        assert_eq!(lines("a.py", "if x is None: f('é')"), ["kif|  x |kis|  |kNone| : f(|l'é'| )"]);
        assert_eq!(lines("A.java", "class A { String s; }"), ["kclass|  A { |tString|  s; }"]);
    }
}
