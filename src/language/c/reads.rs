//! Common mistakes in reading input with C's standard library.

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::language::source::{Call, Source, line};
use crate::text::pattern;

/// What a run shows.
#[derive(Clone, Copy)]
pub enum Symptom {
    /// It went wrong after two numbers were typed with a comma between.
    TripsOnComma,
    /// It printed nothing after a typed line, and waited for another.
    WaitsInSilence,
    /// It printed a prompt, and went on without waiting.
    PassesPrompt,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Misread {
    CommaNotRead,
    SpaceAfterFormat,
    FormatReadsNewline,
    CallReadsNewline,
}

impl Misread {
    /// A heading for a TA, and advice for the student.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::CommaNotRead => (
                "Does not read past a comma",
                "This stops at the comma that was typed, and never gets past it. Put the comma in the format: \"%d,%d\".",
            ),
            Self::SpaceAfterFormat => (
                "Ends a scanf format with a space",
                "A space or \\n at the end of a scanf format makes it wait for one more line. Remove it.",
            ),
            Self::FormatReadsNewline => (
                "Reads a leftover newline with %c",
                "%c reads the newline that the last input left behind, and does not wait. Put a space before it: \" %c\".",
            ),
            Self::CallReadsNewline => (
                "Reads the newline that scanf left",
                "This reads the newline that scanf left behind, and does not wait. Call getchar() first to take it.",
            ),
        }
    }
}

pub fn misread(source: &Source, symptom: Symptom) -> Option<(Misread, usize)> {
    let calls = source.calls();
    let (misread, call) = match symptom {
        Symptom::TripsOnComma if calls.iter().any(can_read_a_comma) => return None,
        Symptom::TripsOnComma => {
            (Misread::CommaNotRead, scans(&calls, pattern!(r"^ *%[di] *%[di]")).next()?)
        }
        Symptom::WaitsInSilence => {
            (Misread::SpaceAfterFormat, scans(&calls, pattern!(r"%.*(?: |\\n|\\t)$")).next()?)
        }
        Symptom::PassesPrompt => leftover_newline(&calls)?,
    };
    Some((misread, call.node.start_byte()))
}

/// `scanf("%c")`, `fgets` or `getchar` after another `scanf`.
fn leftover_newline<'a, 's>(calls: &'a [Call<'s>]) -> Option<(Misread, &'a Call<'s>)> {
    let is_unguarded = |read: &&Call<'_>| !calls.iter().any(|other| takes_newline_for(other, read));
    if let Some(scan) = scans(calls, pattern!("^%c")).rfind(is_unguarded) {
        return Some((Misread::FormatReadsNewline, scan));
    }
    let first_scan = line(calls.iter().find(|call| call.name() == "scanf")?.node);
    let mut reads =
        calls.iter().filter(|call| keeps_what_comes_next(call) && line(call.node) > first_scan);
    Some((Misread::CallReadsNewline, reads.rfind(is_unguarded)?))
}

/// Each `scanf` whose format matches.
fn scans<'a, 's>(
    calls: &'a [Call<'s>],
    format: &Regex,
) -> impl DoubleEndedIterator<Item = &'a Call<'s>> {
    calls.iter().filter(move |call| call.name() == "scanf" && has_format(call, format))
}

fn has_format(call: &Call<'_>, format: &Regex) -> bool {
    call.name().ends_with("scanf") && call.first_string().is_some_and(|text| format.is_match(text))
}

fn can_read_a_comma(call: &Call<'_>) -> bool {
    call.name() == "fgets" || has_format(call, pattern!(r"%[di] *(?:,|%\*?c)"))
}

/// `c = getchar();`, or `fgets` on stdin.
fn keeps_what_comes_next(call: &Call<'_>) -> bool {
    match call.name() {
        "fgets" => call.arguments.last() == Some(&"stdin"),
        "getchar" => call.is_stored(),
        _ => false,
    }
}

/// A student who takes the newline just before a read has already thought of it.
fn takes_newline_for(taker: &Call<'_>, read: &Call<'_>) -> bool {
    let just_before = line(read.node).saturating_sub(3)..line(read.node);
    just_before.contains(&line(taker.node))
        && (taker.name() == "getchar" || has_format(taker, pattern!(r"%\*c")))
}
