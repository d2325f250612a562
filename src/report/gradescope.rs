//! Gradescope's `results.json`.

use serde_json::{Value, json};

use super::describe::{describe, plain};
use super::{slips, terminal};
use crate::assignment::{Marks, Total};
use crate::class::Entry;
use crate::error::Error;
use crate::mark::{Scored, Sheet, Verdict};
use crate::text::{visible, visible_lines};

/// The score replaces the tests' sum, which deductions could take below zero.
pub fn results(sheet: &Sheet) -> String {
    let record = describe(sheet);
    // Every student sees this text, so it is made from the public cases alone.
    let public_slips = slips::tally(sheet.rows.iter().filter(|row| row.public));
    let remarks = plain(|page| {
        slips::list(page, public_slips, "case", false);
        terminal::show_warnings(page, &sheet.warnings, false);
    });
    let hidden: Vec<&str> = record
        .entries
        .iter()
        .filter(|entry| !entry.public)
        .map(|entry| entry.name.as_str())
        .collect();
    to_text(&json!({
        "score": (sheet.earned(Total::Main) + sheet.earned(Total::Extra)).to_f64(),
        "output": record.notes.iter().chain([&remarks]).cloned().collect::<Vec<_>>().join("\n"),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": record.entries.iter().map(|entry| test(entry, &hidden)).collect::<Vec<_>>(),
    }))
}

/// With no score, Gradescope says that the autograder failed, and gives no zero.
pub fn ungraded(error: &Error) -> String {
    let output = format!(
        "The marking failed, through no fault of yours. Please tell your TA.\n{}",
        visible_lines(&error.message)
    );
    to_text(&json!({ "output": output, "output_format": "text" }))
}

fn test(entry: &Entry, hidden: &[&str]) -> Value {
    let output = if entry.explanation.is_empty() { &entry.message } else { &entry.explanation };
    json!({
        "name": visible(&entry.name),
        "score": entry.earned().to_f64() - entry.deducted().to_f64(),
        "max_score": if entry.is_extra() { Marks::ZERO } else { entry.possible() }.to_f64(),
        "status": if matches!(entry.verdict, Verdict::Slip | Verdict::Fail | Verdict::Blocked) { "failed" } else { "passed" },
        "output": super::without_names(output, if entry.public { hidden } else { &[] }),
        "visibility": if entry.public { "visible" } else { "after_published" },
    })
}

fn to_text(results: &Value) -> String {
    format!("{results:#}\n")
}
