//! The words for results that are the same in every format.

use anstream::adapter::strip_str;

use super::page::{BAD, FAINT, GOOD, MIXED, paint};
use crate::assignment::{Credit, Marks};
use crate::diagnose::{
    Reader, explain_note, explain_stakes, explain_unassessed, message, state_note, summarise_doubt,
};
use crate::problem::compiler;
use crate::results::{Note, Results, Row, Verdict};
use crate::text::visible;

/// The verdict's word, right-aligned in `width`. A failure stands out even without colour.
pub fn status(verdict: Verdict, width: usize) -> String {
    let (style, text) = match verdict {
        Verdict::Pass => (GOOD, verdict.word()),
        Verdict::Fail => (BAD.bold(), "FAIL"),
        Verdict::Slip | Verdict::Advice => (MIXED, verdict.word()),
        Verdict::Blocked | Verdict::Skipped => (FAINT, verdict.word()),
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
    match row.finding.compiler_output() {
        Some(errors) => format!("{message}\n{}", compiler::first_errors(errors).join("\n")),
        None => message,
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
    let notes =
        results.notes.iter().map(words).chain(doubts).chain(explain_stakes(&results.stakes));
    notes.chain(results.unassessed().map(explain_unassessed)).map(|note| visible(&note)).collect()
}

/// The first few of each program's.
pub fn first_warnings(results: &Results) -> String {
    let lines = results.warnings.iter().flat_map(|text| compiler::first_warnings(text, ""));
    lines.collect::<Vec<_>>().join("\n")
}
