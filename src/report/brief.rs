//! The report that a student sees first. It is short, and its last screen holds the one thing to fix.

use super::page::{BAD, BOLD, FAINT, GOOD, MIXED, Page, paint};
use super::problem::{draw_remark, first_few};
use super::words::{notes, status};
use super::{Options, terminal};
use crate::assignment::Marks;
use crate::diagnose::Reader;
use crate::history::Changes;
use crate::problem::{Problem, Remark, RemarkKind, Sort, USUAL_CONTEXT, compiler, problems};
use crate::results::{Results, Row, Verdict};
use crate::text::{count, visible, widest};

const MOST_LINES: usize = 60;
/// A terminal of 24 lines also has the next prompt to show.
const LAST_SCREEN: usize = 23;
const MOST_GROUPS: usize = 14;
const MOST_NAMED: usize = 3;

pub fn report(results: &Results, changes: &Changes, options: &Options<'_>, width: usize) -> String {
    let mut all = problems(&results.rows, Reader::Student);
    all.retain(terminal::was_run);
    let (losses, advice) = all.split_at(all.partition_point(|problem| problem.sort < Sort::Advice));
    let first = losses.first().or_else(|| advice.iter().find(|problem| has_bug(problem)));
    let last_screen = last_screen(results, first, options, width);
    let room = MOST_LINES.saturating_sub(last_screen.height());
    let others = losses.get(1..).unwrap_or_default();
    let overview = |listed: usize| {
        let mut page = Page::of_width(width);
        page.prose("", paint(BOLD, visible(&results.title)));
        page.gap();
        list_groups(&mut page, &results.rows);
        page.gap();
        show_changes(&mut page, changes);
        show_asides(&mut page, results, advice);
        page.gap();
        list_others(&mut page, others, listed);
        page.gap();
        page
    };
    let mut fitting = (1..=others.len().min(room)).rev().map(overview);
    let page = fitting.find(|page| page.height() <= room).unwrap_or_else(|| overview(0));
    page.finish() + &last_screen.finish()
}

/// What a search has added to a report that was shown before it.
pub fn found(results: &Results, width: usize) -> String {
    let mut page = Page::of_width(width);
    for problem in problems(&results.rows, Reader::Student) {
        let is_new = |remark: &&Remark| matches!(remark.kind, RemarkKind::Hint | RemarkKind::Stray);
        let remarks: Vec<_> = problem.all_remarks().filter(is_new).collect();
        if let (Some(case), false) = (problem.cases.first(), remarks.is_empty()) {
            page.prose("", format_args!("{}{}", paint(BOLD, case), price(&problem)));
            remarks.iter().for_each(|remark| draw_remark(&mut page, remark));
        }
    }
    if page.height() == 0 {
        page.line("No one line was found.");
    }
    page.finish()
}

/// A bug that has cost nothing here may cost everything on another machine.
fn has_bug(problem: &Problem<'_>) -> bool {
    problem.example.as_ref().is_some_and(|example| example.row.bug().is_some())
}

/// With as much of the evidence as fits.
fn last_screen(
    results: &Results,
    first: Option<&Problem<'_>>,
    options: &Options<'_>,
    width: usize,
) -> Page {
    let draw = |context: usize| {
        let mut page = Page::of_width(width).with_context(context);
        if let Some(problem) = first {
            if problem.sort != Sort::Advice {
                page.prose(
                    "",
                    format_args!("{}{}", paint(BOLD, advice_on(problem)), price(problem)),
                );
            }
            terminal::explain(&mut page, problem, options);
        }
        page.gap();
        terminal::show_total(&mut page, results);
        page
    };
    let mut pages = (1..=USUAL_CONTEXT).rev().map(draw);
    pages.find(|page| page.height() <= LAST_SCREEN).unwrap_or_else(|| draw(0))
}

fn advice_on(problem: &Problem<'_>) -> &'static str {
    if problem.sort == Sort::Unsure { "A question for a TA" } else { "Fix this first" }
}

/// Such as ` (it costs 0.3, in 2 cases)`, or nothing.
fn price(problem: &Problem<'_>) -> String {
    let mut parts = Vec::new();
    if problem.cost > Marks::ZERO {
        let extra = if problem.is_extra { " of the extra credit" } else { "" };
        let verb = if problem.sort == Sort::Unsure { "holds back" } else { "costs" };
        parts.push(format!("it {verb} {}{extra}", problem.cost));
    }
    if problem.cases.len() > 1 && problem.sort != Sort::Slips {
        parts.push(format!("in {}", count(problem.cases.len(), "case")));
    }
    if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) }
}

/// Where there are too many, those that have lost something come first.
fn list_groups(page: &mut Page, rows: &[Row]) {
    let mut groups: Vec<_> = rows.chunk_by(|first, second| first.group == second.group).collect();
    let left_out = groups.len().saturating_sub(MOST_GROUPS);
    if left_out > 0 {
        groups.sort_by_key(|rows| rows.iter().all(|row| row.verdict() == Verdict::Pass));
        groups.truncate(MOST_GROUPS);
    }
    let name_width = widest(groups.iter().map(|rows| visible(&rows[0].group)));
    let marks_width = widest(groups.iter().map(|rows| marks_of(rows)));
    for rows in groups {
        let has = |verdict: &Verdict| rows.iter().any(|row| row.verdict() == *verdict);
        let worst_first =
            [Verdict::Fail, Verdict::Blocked, Verdict::Slip, Verdict::Advice, Verdict::Pass];
        page.line(format_args!(
            "{}  {:name_width$}  {:>marks_width$}  {}",
            status(worst_first.into_iter().find(has).unwrap_or(Verdict::Skipped), 7),
            visible(&rows[0].group),
            marks_of(rows),
            paint(FAINT, terminal::tally(rows))
        ));
    }
    if left_out > 0 {
        page.line(format_args!("{:9}and {}", "", count(left_out, "more group")));
    }
}

fn marks_of(rows: &[Row]) -> String {
    let [earned, possible, deducted] = [Row::earned, Row::possible, Row::deducted]
        .map(|marks| rows.iter().map(marks).sum::<Marks>());
    let extra = if rows.iter().all(|row| row.is_extra()) { " extra" } else { "" };
    match (possible > Marks::ZERO, deducted > Marks::ZERO) {
        (true, false) => format!("{earned} / {possible}{extra}"),
        (true, true) => format!("{earned} / {possible}, -{deducted}"),
        (false, true) => format!("-{deducted}"),
        (false, false) => "no marks".to_owned(),
    }
}

fn show_changes(page: &mut Page, changes: &Changes) {
    for (label, style, names) in [("Fixed", GOOD, &changes.fixed), ("Broken", BAD, &changes.broken)]
    {
        if !names.is_empty() {
            let label = paint(style.bold(), format_args!("{label} since your last check:"));
            page.prose("", format_args!("{label} {}", some_of(names)));
        }
    }
}

/// What costs nothing: warnings, advice, notes, and why something was not run.
fn show_asides(page: &mut Page, results: &Results, advice: &[Problem<'_>]) {
    let label = |text| paint(MIXED.bold(), text);
    let warnings = compiler::warning_lines(&results.warnings.join("\n"));
    if let [first, rest @ ..] = &warnings[..] {
        let more =
            if rest.is_empty() { String::new() } else { format!(" (and {} more)", rest.len()) };
        page.prose("", format_args!("{} {first}{more}", label("warning:")));
    }
    let mut examples: Vec<_> = advice.iter().collect();
    // What the program does says more than how it is written.
    examples.sort_by_key(|problem| {
        problem.example.as_ref().map(|example| example.row.played().is_none())
    });
    // What a function gets wrong by itself is often why the cases that cost marks fail.
    let is_wrong_call = |problem: &mut &Problem<'_>| {
        let played = problem.example.as_ref().and_then(|example| example.row.played());
        results.has_loss() && played.is_some_and(|played| played.run.has_replies())
    };
    for problem in examples.extract_if(.., is_wrong_call).take(MOST_NAMED) {
        page.prose(
            "",
            format_args!("{} {}: {}", label("advice:"), problem.cases[0], gist(problem)),
        );
    }
    if !examples.is_empty() {
        let names: Vec<_> = examples.iter().flat_map(|problem| problem.cases.clone()).collect();
        let text = format!("{}. It costs nothing, and --verbose explains it.", some_of(&names));
        page.prose("", format_args!("{} {text}", label("advice:")));
    }
    terminal::show_notes(page, &notes(results));
    terminal::explain_not_run(page, &results.rows);
}

fn list_others(page: &mut Page, problems: &[Problem<'_>], listed: usize) {
    if problems.is_empty() {
        return;
    }
    page.line(paint(BOLD, "To fix afterwards"));
    for problem in &problems[..listed] {
        let name = problem.example.as_ref().map_or("Slips", |example| &example.case);
        page.prose(
            "  ",
            format_args!("{}{}: {}", paint(BOLD, name), price(problem), gist(problem)),
        );
    }
    if listed < problems.len() {
        let more = problems.len() - listed;
        page.line(format_args!("  ... and {more} more, which --verbose shows"));
    }
}

/// Its cause if that is known, and otherwise what went wrong.
fn gist(problem: &Problem<'_>) -> String {
    let Some(example) = &problem.example else {
        let all: Vec<_> = problem.slips.iter().map(|slip| slip.summary.clone()).collect();
        return first_few(&all, MOST_NAMED, "; ");
    };
    let kinds = [RemarkKind::Hint, RemarkKind::Bug, RemarkKind::Rule];
    let of_kind = |kind| example.remarks.iter().find(|remark| remark.kind == kind);
    match kinds.into_iter().find_map(of_kind) {
        Some(remark) => remark.in_one_line(),
        None => example.message.lines().next().unwrap_or_default().to_owned(),
    }
}

fn some_of(names: &[String]) -> String {
    visible(&first_few(names, MOST_NAMED, ", "))
}
