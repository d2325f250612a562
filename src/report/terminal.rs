//! The full report: a line for each case, what to mend, and the total.

use std::collections::BTreeMap;

use super::page::{BOLD, FAINT, GOOD, MIXED, Page, paint};
use super::problem::{Options, draw_picture, draw_problem};
use super::words::{marks_of, notes, status};
use crate::assignment::{Marks, Total};
use crate::diagnose::{Reader, message};
use crate::problem::{IN_FULL, Problem, Sort, compiler, picture, problems};
use crate::results::{Results, Row, Verdict};
use crate::text::{count, visible, widest};

/// A program that is wrong throughout fails in many ways, and the first few are enough to act on.
const MOST_EXPLAINED: usize = 6;

pub fn report(results: &Results, options: &Options<'_>) -> String {
    wrapped_report(results, options, usize::MAX)
}

pub fn wrapped_report(results: &Results, options: &Options<'_>, width: usize) -> String {
    let mut page = Page::of_width(width);
    page.line(paint(BOLD, visible(&results.title)));
    page.gap();
    list_rows(&mut page, &results.rows, options.verbose);
    show_warnings(&mut page, &results.warnings, options.verbose);
    explain_problems(&mut page, &problems(&results.rows, Reader::Student), options);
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
        if verbose && !row.went_wrong() {
            draw_picture(page, &picture(row, IN_FULL));
        }
    }
}

/// Why a row was not run is said at the end.
fn explain_problems(page: &mut Page, problems: &[Problem<'_>], options: &Options<'_>) {
    let mut dialogues = 0;
    let mut left_out = 0;
    for problem in problems.iter().filter(|problem| was_run(problem)) {
        // Findings in the source are brief, so all of them are shown.
        if problem.example.as_ref().is_some_and(|example| example.row.played().is_some()) {
            dialogues += 1;
            if dialogues > MOST_EXPLAINED && !options.verbose {
                left_out += problem.cases.len();
                continue;
            }
        }
        explain(page, problem, options);
        if problem.sort == Sort::Slips && problem.cost > Marks::ZERO {
            page.line(format_args!("  Slips cost {} in all.", problem.cost));
        }
    }
    if left_out > 0 {
        page.gap();
        let others = count(left_out, "failure");
        page.line(format_args!("Mend these first. --verbose also explains the other {others}."));
    }
}

pub(super) fn was_run(problem: &Problem<'_>) -> bool {
    !matches!(problem.sort, Sort::Blocked | Sort::Skipped)
}

/// An example has a first line of its own, and slips get one here.
pub(super) fn explain(page: &mut Page, problem: &Problem<'_>, options: &Options<'_>) {
    if problem.sort == Sort::Slips {
        page.gap();
        let extra = if problem.is_extra { ", for extra credit" } else { "" };
        page.line(format_args!("{} (formatting to put right{extra})", paint(BOLD, "Slips")));
    }
    draw_problem(page, problem, options);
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
                paint(FAINT, format_args!("{rows} {}:", verdict.word())),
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
    let parts = tally.into_iter().map(|(verdict, rows)| format!("{rows} {}", verdict.word()));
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
