//! The full report: a line for each case, what to mend, and the total.

use std::collections::BTreeMap;

use super::page::{BOLD, FAINT, GOOD, MIXED, Page, paint};
use super::words::{marks_of, notes, status, word};
use super::{Options, compiler, failures, picture, slips};
use crate::assignment::{Marks, Total};
use crate::diagnose::{Reader, message};
use crate::results::{Results, Row, Verdict, tally_slips};
use crate::text::{count, visible, widest};

pub fn report(results: &Results, options: &Options<'_>) -> String {
    wrapped_report(results, options, usize::MAX)
}

pub fn wrapped_report(results: &Results, options: &Options<'_>, width: usize) -> String {
    let mut page = Page::of_width(width);
    page.line(paint(BOLD, visible(&results.title)));
    page.gap();
    list_rows(&mut page, &results.rows, options.verbose);
    show_warnings(&mut page, &results.warnings, options.verbose);
    slips::list(&mut page, &tally_slips(&results.rows), "case", options.verbose);
    if let Some(cost) = results.charged_for_slips() {
        page.line(format_args!("  Slips cost {cost} in all."));
    }
    failures::explain_failures(&mut page, &results.rows, options);
    page.gap();
    show_notes(&mut page, &notes(results));
    explain_not_run(&mut page, &results.rows);
    page.gap();
    show_total(&mut page, results);
    page.finish()
}

fn list_rows(page: &mut Page, rows: &[Row], verbose: bool) {
    let name_width = widest(rows.iter().map(|row| visible(&row.name)));
    let earned_width = widest(rows.iter().map(|row| row.earned().to_string()));
    for row in rows {
        let marks = marks_of(row, earned_width);
        page.line(format_args!(
            "{}  {:name_width$}  {marks}",
            status(row.verdict(), 7),
            visible(&row.name)
        ));
        // A failure's dialogue comes with its explanation.
        if let Some(played) =
            row.played().filter(|played| verbose && played.judgement.fault.is_none())
        {
            picture::draw_dialogue(page, &played.run, None, true);
        }
    }
}

pub(super) fn show_warnings(page: &mut Page, warnings: &[String], verbose: bool) {
    if !warnings.is_empty() {
        page.gap();
        let heading = paint(BOLD, "Compiler warnings");
        page.line(format_args!("{heading} (they cost nothing, and often point at a bug)"));
    }
    for messages in warnings {
        let lines = if verbose {
            compiler::everything(messages)
        } else {
            compiler::first_warnings(messages, page.way_to_more())
        };
        lines.iter().for_each(|line| page.line(format_args!("    {line}")));
    }
}

pub(super) fn show_notes(page: &mut Page, notes: &[String]) {
    for note in notes {
        page.prose("", format_args!("{} {note}", paint(MIXED.bold(), "note:")));
    }
}

/// Each reason is given once.
pub(super) fn explain_not_run(page: &mut Page, rows: &[Row]) {
    let mut reasons = BTreeMap::new();
    for row in
        rows.iter().filter(|row| matches!(row.verdict(), Verdict::Skipped | Verdict::Blocked))
    {
        *reasons.entry((row.verdict(), message(row, Reader::Student))).or_insert(0) += 1;
    }
    for ((verdict, reason), rows) in reasons {
        page.prose(
            "",
            format_args!(
                "{} {}",
                paint(FAINT, format_args!("{rows} {}:", word(verdict))),
                visible(&reason)
            ),
        );
    }
}

pub(super) fn total(results: &Results) -> String {
    let out_of = |total| results.earned(total).out_of(results.possible(total));
    let mut total = format!("Total: {}", out_of(Total::Main));
    if results.possible(Total::Extra) > Marks::ZERO {
        total += &format!(", and {} extra", out_of(Total::Extra));
    }
    total
}

/// Such as `3 pass, 1 fail`.
pub(super) fn tally(rows: &[Row]) -> String {
    let mut tally = BTreeMap::new();
    rows.iter().for_each(|row| *tally.entry(row.verdict()).or_insert(0) += 1);
    let parts = tally.into_iter().map(|(verdict, rows)| format!("{rows} {}", word(verdict)));
    parts.collect::<Vec<_>>().join(", ")
}

pub(super) fn show_total(page: &mut Page, results: &Results) {
    let style = if results.has_loss() || !results.is_final() { BOLD } else { GOOD.bold() };
    page.line(format_args!("{} ({})", paint(style, total(results)), tally(&results.rows)));

    let mut apart = Vec::new();
    for (hidden, how) in [(results.hidden, "--all runs them"), (results.withheld, "staff run them")]
    {
        let cases = count(hidden.cases as usize, "hidden case");
        apart.extend((hidden.cases > 0).then(|| format!("{} for {cases} ({how})", hidden.marks)));
    }
    if let Some(skipped) = results.unassessed() {
        apart.push(format!("{} for {}", skipped.marks, count(skipped.rows, "skipped check")));
    }
    for ta in &results.ta_marks {
        apart.push(format!(
            "{} from a TA for {}",
            ta.marks,
            visible(ta.description.as_ref().unwrap_or(&ta.name))
        ));
    }
    if !apart.is_empty() {
        if !results.has_loss() {
            page.line("That is only what was checked here, and not your mark for the assignment.");
        }
        page.prose(
            "",
            paint(FAINT, format_args!("Marks not in this total: {}.", apart.join("; "))),
        );
    }
}
