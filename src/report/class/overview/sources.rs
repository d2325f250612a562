//! A student's source files, with each finding beside its line.

use std::collections::HashSet;

use serde::Serialize;

use crate::assignment::Assignment;
use crate::files::Files;
use crate::report::pointers::{Pointer, PointerKind, pointers};
use crate::results::Row;
use crate::text::{decode, shorten, visible};

/// Each of these is for one student.
pub const MOST_FILES: usize = 8;
pub const MOST_BYTES: usize = 60_000;
pub const MOST_FINDINGS: usize = 100;
const MOST_NAMED: usize = 20;
const LONGEST_LINE: usize = 300;

const EXTENSIONS: [&str; 20] = [
    "c", "h", "cc", "cpp", "cxx", "hpp", "cs", "go", "hs", "java", "js", "kt", "ml", "pl", "py",
    "rb", "rs", "s", "sh", "ts",
];

#[derive(Serialize)]
pub struct Sources {
    files: Vec<Source>,
    findings: Vec<Finding>,
    /// The first few names of the files that are not shown, and how many there are.
    other_files: Vec<String>,
    other_file_count: usize,
}

#[derive(Serialize)]
struct Source {
    name: String,
    lines: Vec<String>,
    lines_left_out: usize,
}

#[derive(Serialize)]
struct Finding {
    /// A rule's name, or else `bug`, `hint` or `origin`.
    label: String,
    message: String,
    place: Option<(String, usize)>,
    /// The student's file that `place` means, if one can be told.
    file: Option<String>,
}

impl Sources {
    pub fn new(assignment: &Assignment, rows: &[Row], files: &Files) -> Self {
        let expected = assignment.programs.iter().flat_map(|program| &program.sources);
        let expected: Vec<&str> = expected.map(String::as_str).collect();
        let all: Vec<_> = files.iter().map(|(name, bytes)| (visible(name), bytes)).collect();
        let mut texts: Vec<_> = all.iter().filter(|(_, bytes)| !bytes.contains(&0)).collect();
        let names: Vec<&str> = texts.iter().map(|(name, _)| name.as_str()).collect();
        let findings = findings(rows, |named| locate(named, &names, &expected));

        texts.retain(|(name, _)| is_wanted(name, &expected, &findings) || looks_like_source(name));
        texts.sort_by_key(|(name, _)| !is_wanted(name, &expected, &findings));
        let mut room = MOST_BYTES;
        let shown = texts.into_iter().take(MOST_FILES);
        let files: Vec<_> =
            shown.map(|(name, bytes)| Source::new(name, bytes, &mut room)).collect();

        let others = all.iter().map(|(name, _)| name);
        let others = others.filter(|name| files.iter().all(|file| file.name != **name));
        Self {
            other_file_count: others.clone().count(),
            other_files: others.take(MOST_NAMED).cloned().collect(),
            files,
            findings,
        }
    }
}

impl Source {
    /// Takes as many lines as fit in `room`, and lessens it by their size.
    fn new(name: &str, bytes: &[u8], room: &mut usize) -> Self {
        let text = decode(bytes);
        let mut lines = Vec::new();
        for line in text.trim_start_matches('\u{feff}').lines().map(readable) {
            let Some(left) = room.checked_sub(line.len() + 1) else { break };
            *room = left;
            lines.push(line);
        }
        let lines_left_out = text.lines().count() - lines.len();
        Self { name: name.to_owned(), lines, lines_left_out }
    }
}

/// Whether the manifest or a finding names this file.
fn is_wanted(name: &str, expected: &[&str], findings: &[Finding]) -> bool {
    is_among(name, expected) || findings.iter().any(|finding| finding.file.as_deref() == Some(name))
}

/// Tabs are kept, for the browser to lay out.
fn readable(line: &str) -> String {
    shorten(line, 0, LONGEST_LINE).split('\t').map(visible).collect::<Vec<_>>().join("\t")
}

/// Many cases find the same thing, and it is given once.
fn findings<'n>(rows: &[Row], locate: impl Fn(&str) -> Option<&'n str>) -> Vec<Finding> {
    let mut seen = HashSet::new();
    let all =
        rows.iter().flat_map(|row| pointers(row).into_iter().map(move |pointer| (row, pointer)));
    all.filter(|(_, pointer)| seen.insert((pointer.place.clone(), pointer.message.clone())))
        .take(MOST_FINDINGS)
        .map(|(row, Pointer { kind, place, message })| Finding {
            label: visible(if kind == PointerKind::Rule { &row.name } else { kind.word() }),
            file: place.as_ref().and_then(|(file, _)| locate(file)).map(str::to_owned),
            message,
            place,
        })
        .collect()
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

fn looks_like_source(name: &str) -> bool {
    let is_code = extension(name).is_some_and(|found| EXTENSIONS.contains(&found.as_str()));
    is_code || is_among(name, &["Makefile"])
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
        let source = Source::new("a.c", b"\tone\x1b\r\ntwo\nthree\n", &mut 12);
        assert_eq!(source.lines, ["\tone\\e", "two"]);
        assert_eq!(source.lines_left_out, 1);
    }
}
