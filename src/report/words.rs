//! The words for results that are the same in every format.

use anstream::adapter::strip_str;

use super::compiler;
use super::page::{BAD, FAINT, GOOD, MIXED, paint};
use crate::assignment::{Credit, Marks};
use crate::build::NotBuilt;
use crate::diagnose::{
    Reader, explain_note, explain_unassessed, heading_of, message, name_of_crash, state_note,
    summarise_doubt,
};
use crate::dialogue::Outcome;
use crate::judge::{BadEnding, ChangedWords, Side};
use crate::results::{FailureKind, Finding, Note, Results, Row, Verdict};
use crate::text::{quote, visible};

pub fn word(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Pass => "pass",
        Verdict::Slip => "slip",
        Verdict::Fail => "fail",
        Verdict::Blocked => "blocked",
        Verdict::Skipped => "skipped",
        Verdict::Advice => "advice",
    }
}

/// The verdict's word, right-aligned in `width`. A failure stands out even without colour.
pub fn status(verdict: Verdict, width: usize) -> String {
    let (style, text) = match verdict {
        Verdict::Pass => (GOOD, word(verdict)),
        Verdict::Fail => (BAD.bold(), "FAIL"),
        Verdict::Slip | Verdict::Advice => (MIXED, word(verdict)),
        Verdict::Blocked | Verdict::Skipped => (FAINT, word(verdict)),
    };
    paint(style, format_args!("{text:>width$}"))
}

/// What the row earned is right-aligned in `width`.
pub fn marks_of(row: &Row, width: usize) -> String {
    let marks = match row.credit {
        _ if row.verdict() == Verdict::Skipped => return paint(FAINT, "not counted"),
        Credit::Earns(_) if row.worth > Marks::ZERO => {
            format!("{:>width$} / {}", row.earned(), row.possible())
        }
        Credit::Deducts(_) if row.deducted() > Marks::ZERO => {
            format!("{:>width$}", format!("-{}", row.deducted()))
        }
        Credit::Deducts(_) => return paint(FAINT, "no deduction"),
        _ => return paint(FAINT, "no marks"),
    };
    if row.is_extra() { marks + " extra" } else { marks }
}

pub fn plain_marks_of(row: &Row) -> String {
    strip_str(&marks_of(row, 0)).to_string()
}

/// The row's message, with the compiler's first errors if it is a failed build.
pub fn full_message(row: &Row, reader: Reader) -> String {
    let message = message(row, reader);
    match &row.finding {
        Finding::NotBuilt(NotBuilt::Rejected(errors)) => {
            format!("{message}\n{}", compiler::first_errors(errors).join("\n"))
        }
        _ => message,
    }
}

/// Each is safe to print. The last ones say so if the total is not final.
pub fn notes(results: &Results) -> Vec<String> {
    notes_in_words(results, explain_note)
}

/// The same, for work that has been handed in, when it is too late for advice.
pub fn notes_afterwards(results: &Results) -> Vec<String> {
    notes_in_words(results, state_note)
}

fn notes_in_words(results: &Results, words: fn(&Note) -> String) -> Vec<String> {
    let doubts = results.doubts().into_iter().map(summarise_doubt);
    let notes = results.notes.iter().map(words).chain(doubts);
    notes.chain(results.unassessed().map(explain_unassessed)).map(|note| visible(&note)).collect()
}

/// A few words for a kind of failure. A fact's name means nothing to a reader, so the `example`'s own
/// lines stand for it.
pub fn heading(kind: &FailureKind, example: &Row) -> String {
    match kind {
        FailureKind::DoesNotBuild => "Does not compile".to_owned(),
        FailureKind::MissingFile => "A file is missing".to_owned(),
        FailureKind::Rule(name) => format!("Breaks the rule {}", quote(name)),
        FailureKind::NeedsALook => "Has code that a rule cannot be sure of".to_owned(),
        FailureKind::Refused => "Is refused something by the sandbox".to_owned(),
        FailureKind::MissingPackage(name) => {
            format!("Needs {}, which is not installed", quote(name))
        }
        FailureKind::Bug => "Has an error that can crash it".to_owned(),
        FailureKind::Leak => "Leaks memory".to_owned(),
        FailureKind::Mistake(mistake) => heading_of(mistake),
        FailureKind::Fact { expected, actual } => fact_heading(example, expected == actual),
        FailureKind::Lacks(line) => format!("Does not print \"{}\"", visible(line)),
        FailureKind::PrintsTooMuch => "Prints more than is expected".to_owned(),
        FailureKind::Unsure(ChangedWords { lacking, extra }) => {
            let [lacking, extra] = [lacking, extra].map(|words| quote(&words.join(" ")));
            format!("Has {extra} for {lacking}, which the judge is unsure of")
        }
        FailureKind::OtherMarks => "Uses other marks throughout".to_owned(),
        FailureKind::BoardTwice => "Prints a board twice".to_owned(),
        FailureKind::UnforgivenSlip(kind) => format!("Has a slip in {kind}, which must be exact"),
        FailureKind::FileNotWritten(name) => format!("Does not write {}", quote(name)),
        FailureKind::Ending(BadEnding::Uncaught, Some(exception)) => {
            format!("Crashes with {}", quote(exception))
        }
        FailureKind::Ending(ending, _) => ending_heading(*ending),
        FailureKind::Ruling(heading) | FailureKind::Remark(heading) => visible(heading),
        FailureKind::Call(name) => format!("Gets a call of {} wrong", quote(name)),
        FailureKind::Test(id) => format!("Fails the test {}", quote(id)),
    }
}

fn fact_heading(example: &Row, is_same_fact: bool) -> String {
    let difference = example.played().and_then(|it| it.judgement.fault.as_ref()?.difference());
    let lines = difference.map(|it| [&it.expected, &it.actual].map(Side::line)).unwrap_or_default();
    match lines.map(|line| line.map(str::trim).filter(|line| !line.is_empty()).map(quote)) {
        [Some(wanted), Some(_)] if is_same_fact => format!("Gets a line such as {wanted} wrong"),
        [Some(wanted), Some(printed)] => format!("Prints {printed} where {wanted} belongs"),
        [Some(wanted), None] => format!("Leaves out {wanted}"),
        [None, Some(printed)] => format!("Prints a line such as {printed} where none belongs"),
        [None, None] => "Prints something wrong".to_owned(),
    }
}

fn ending_heading(ending: BadEnding) -> String {
    let heading = match ending {
        BadEnding::Early | BadEnding::Abnormal(Outcome::Exited(_)) => {
            "Ends before it has read all of its input"
        }
        BadEnding::NotRefused => "Accepts input that it should refuse",
        BadEnding::Status { .. } => "Exits with the wrong status",
        BadEnding::Uncaught => "Crashes",
        BadEnding::Abnormal(Outcome::Crashed { signal }) => {
            &format!("Crashes {}", name_of_crash(signal))
        }
        BadEnding::Abnormal(Outcome::StillAsking) => "Waits for more input than it is given",
        BadEnding::Abnormal(Outcome::OutOfTime(_)) => "Runs out of time",
        BadEnding::Abnormal(Outcome::Slept(_)) => "Pauses for too long",
        BadEnding::Abnormal(Outcome::TooMuchMemory(_)) => "Uses too much memory",
        BadEnding::Abnormal(Outcome::TooMuchDisk(_)) => "Writes too much to files",
        BadEnding::Abnormal(Outcome::TooManyProcesses(_)) => "Starts too many processes",
        BadEnding::Abnormal(Outcome::TooMuchOutput(_)) => "Prints far too much",
    };
    heading.to_owned()
}
