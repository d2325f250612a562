//! Gradescope's `results.json`.

use serde_json::{Value, json};

use super::page::plain;
use super::problem::{Options, plain_account};
use super::terminal;
use super::words::{full_message, notes};
use crate::assignment::{Assignment, Marks, Total};
use crate::diagnose::Reader;
use crate::error::Error;
use crate::problem::{Sort, problems};
use crate::results::{Results, Row, Verdict};
use crate::text::{visible, visible_lines};

const PLAINLY: Options<'_> = Options::without_replay(false);

/// The score replaces the tests' sum, which deductions could take below zero.
pub fn results(results: &Results, assignment: &Assignment) -> String {
    // Every student sees this text, so it is made from the public cases alone.
    let public = problems(&results.rows, Reader::StudentWithoutHidden);
    let mut output = Vec::from_iter(public_subtotal(results));
    output.extend(notes(results));
    output.push(plain(|page| {
        for slips in public.iter().filter(|problem| problem.sort == Sort::Slips) {
            terminal::explain(page, slips, &PLAINLY);
        }
        terminal::show_warnings(page, &results.warnings, false);
    }));
    to_text(&json!({
        "score": (results.earned(Total::Main) + results.earned(Total::Extra)).to_f64(),
        "output": output.join("\n"),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": results.rows.iter().map(|row| test(row, assignment)).collect::<Vec<_>>(),
    }))
}

/// Gradescope hides the total for as long as it hides any test. `None` if every test is public.
fn public_subtotal(results: &Results) -> Option<String> {
    if results.rows.iter().all(|row| row.public) {
        return None;
    }
    let mut text = format!("Public tests: {}", public_marks(results, Total::Main));
    if public_rows(results, Total::Extra).next().is_some() {
        text += &format!(", and {} extra", public_marks(results, Total::Extra));
    }
    Some(text + ". Your total also counts the hidden tests.")
}

fn public_marks(results: &Results, total: Total) -> String {
    let earned: Marks = public_rows(results, total).map(Row::earned).sum();
    let deducted = public_rows(results, total).map(Row::deducted).sum();
    earned.saturating_sub(deducted).out_of(public_rows(results, total).map(Row::possible).sum())
}

fn public_rows(results: &Results, total: Total) -> impl Iterator<Item = &Row> {
    results.rows.iter().filter(move |row| row.public && row.credit.total() == Some(total))
}

/// With no score, Gradescope says that the autograder failed, and gives no zero.
pub fn ungraded(error: &Error) -> String {
    let output = format!(
        "The marking failed, through no fault of yours. Please tell your TA.\n{}",
        visible_lines(&error.message)
    );
    to_text(&json!({ "output": output, "output_format": "text" }))
}

fn test(row: &Row, assignment: &Assignment) -> Value {
    let reader = if row.public { Reader::StudentWithoutHidden } else { Reader::Student };
    let output = if row.went_wrong() {
        plain_account(row, reader, &PLAINLY)
    } else {
        full_message(row, reader)
    };
    let has_failed = matches!(row.verdict(), Verdict::Slip | Verdict::Fail | Verdict::Blocked);
    json!({
        "name": visible(&row.name),
        "score": row.earned().to_f64() - row.deducted().to_f64(),
        "max_score": if row.is_extra() { Marks::ZERO } else { row.possible() }.to_f64(),
        "status": if has_failed { "failed" } else { "passed" },
        "output": output,
        "visibility": visibility(row, assignment),
    })
}

/// A suite's own word for a hidden test stands.
fn visibility(row: &Row, assignment: &Assignment) -> &'static str {
    let test = assignment
        .cases()
        .find(|(_, case)| case.name == row.name)
        .and_then(|(_, case)| case.script.test());
    match test.and_then(|test| test.visibility.as_deref()) {
        _ if row.public => "visible",
        Some("hidden") => "hidden",
        Some("after_due_date") => "after_due_date",
        _ => "after_published",
    }
}

fn to_text(results: &Value) -> String {
    format!("{results:#}\n")
}
