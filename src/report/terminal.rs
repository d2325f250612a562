//! The report that a student reads: a line for each case, what to mend, and the total.

use std::collections::BTreeMap;

use anstream::adapter::strip_str;

use super::page::{BAD, BOLD, FAINT, GOOD, MIXED, Page, paint};
use super::{compiler, failures, picture, slips, word};
use crate::assignment::{Credit, Marks, Total};
use crate::mark::{Row, Score, Scored, Sheet, Verdict};
use crate::text::{count, visible};

pub struct Options<'a> {
    /// Shows whole dialogues and every message.
    pub verbose: bool,
    /// The command that runs one row again, if there is one.
    pub replay: &'a dyn Fn(&Row) -> Option<String>,
}

pub fn report(sheet: &Sheet, options: &Options<'_>) -> String {
    let mut page = Page::default();
    page.line(paint(BOLD, visible(&sheet.title)));
    page.gap();
    list_rows(&mut page, &sheet.rows, options.verbose);
    show_warnings(&mut page, &sheet.warnings, options.verbose);
    slips::list(&mut page, slips::tally(&sheet.rows), "case", options.verbose);
    failures::explain(&mut page, &sheet.rows, options);
    page.gap();
    for note in &sheet.notes {
        page.line(format_args!("{} {}", paint(MIXED.bold(), "note:"), visible(note)));
    }
    explain_not_run(&mut page, &sheet.rows);
    page.gap();
    show_total(&mut page, sheet);
    page.finish()
}

/// The verdict's word, right-aligned in `width`. A failure stands out even without colour.
pub(super) fn status(verdict: Verdict, width: usize) -> String {
    let (style, text) = match verdict {
        Verdict::Pass => (GOOD, word(verdict)),
        Verdict::Fail => (BAD.bold(), "FAIL"),
        Verdict::Slip | Verdict::Advice => (MIXED, word(verdict)),
        Verdict::Blocked | Verdict::Skipped => (FAINT, word(verdict)),
    };
    paint(style, format_args!("{text:>width$}"))
}

fn list_rows(page: &mut Page, rows: &[Row], verbose: bool) {
    let widest = |text: &dyn Fn(&Row) -> String| {
        rows.iter().map(|row| text(row).chars().count()).max().unwrap_or(0)
    };
    let name_width = widest(&|row| visible(&row.name));
    let earned_width = widest(&|row| row.earned().to_string());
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

/// What the row earned is right-aligned in `width`.
fn marks_of(row: &impl Scored, width: usize) -> String {
    let Score { credit, worth, verdict, .. } = row.score();
    let marks = match credit {
        _ if verdict == Verdict::Skipped => return paint(FAINT, "not counted"),
        Credit::Earns(_) if worth > Marks::ZERO => {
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

pub(super) fn plain_marks_of(row: &impl Scored) -> String {
    strip_str(&marks_of(row, 0)).to_string()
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
            compiler::first_warnings(messages)
        };
        lines.iter().for_each(|line| page.line(format_args!("    {line}")));
    }
}

/// Each reason is given once.
fn explain_not_run(page: &mut Page, rows: &[Row]) {
    let mut reasons = BTreeMap::new();
    for row in
        rows.iter().filter(|row| matches!(row.verdict(), Verdict::Skipped | Verdict::Blocked))
    {
        *reasons.entry((row.verdict(), row.message())).or_insert(0) += 1;
    }
    for ((verdict, reason), rows) in reasons {
        page.line(format_args!(
            "{} {}",
            paint(FAINT, format_args!("{rows} {}:", word(verdict))),
            visible(&reason)
        ));
    }
}

pub(super) fn total(sheet: &Sheet) -> String {
    let out_of = |total| format!("{} of {}", sheet.earned(total), sheet.possible(total));
    let mut total = format!("Total: {}", out_of(Total::Main));
    if sheet.possible(Total::Extra) > Marks::ZERO {
        total += &format!(", and {} extra", out_of(Total::Extra));
    }
    total
}

fn show_total(page: &mut Page, sheet: &Sheet) {
    let mut tally = BTreeMap::new();
    sheet.rows.iter().for_each(|row| *tally.entry(row.verdict()).or_insert(0) += 1);
    let tally: Vec<_> =
        tally.into_iter().map(|(verdict, rows)| format!("{rows} {}", word(verdict))).collect();
    let style = if sheet.has_loss() { BOLD } else { GOOD.bold() };
    page.line(format_args!("{} ({})", paint(style, total(sheet)), tally.join(", ")));

    let mut apart = Vec::new();
    for (hidden, how) in [(sheet.hidden, "--all runs them"), (sheet.withheld, "staff run them")] {
        let cases = count(hidden.cases as usize, "hidden case");
        apart.extend((hidden.cases > 0).then(|| format!("{} for {cases} ({how})", hidden.marks)));
    }
    for ta in &sheet.ta_marks {
        apart.push(format!(
            "{} from a TA for {}",
            ta.marks,
            visible(ta.description.as_ref().unwrap_or(&ta.name))
        ));
    }
    if !apart.is_empty() {
        page.line(paint(FAINT, format_args!("Marks not in this total: {}.", apart.join("; "))));
    }
}
