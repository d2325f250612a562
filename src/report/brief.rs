//! The report that a student sees first. It is short, and its last screen holds the one thing to fix.

use std::cmp::Reverse;

use super::page::{BAD, BOLD, FAINT, GOOD, MIXED, Page, paint};
use super::words::{notes, status};
use super::{Options, compiler, failures, slips, terminal};
use crate::assignment::Marks;
use crate::diagnose::{Reader, explain_bug, sentence};
use crate::history::Changes;
use crate::judge::Share;
use crate::results::{self, Failure, FailureKind, Results, Row, Verdict, failures, tally_slips};
use crate::text::{count, visible, widest};

const MOST_LINES: usize = 60;
/// A terminal of 24 lines also has the next prompt to show.
const LAST_SCREEN: usize = 23;
const MOST_GROUPS: usize = 14;
const MOST_NAMED: usize = 3;

/// Something that costs marks.
struct Loss<'a> {
    cost: Marks,
    /// `None` stands for all of the slips together.
    failure: Option<Failure<'a>>,
}

pub fn report(results: &Results, changes: &Changes, options: &Options<'_>, width: usize) -> String {
    let losses = losses(results);
    let last_screen = last_screen(results, losses.first(), options, width);
    let room = MOST_LINES.saturating_sub(last_screen.height());
    let others = losses.get(1..).unwrap_or_default();
    let overview = |listed: usize| {
        let mut page = Page::of_width(width);
        page.prose("", paint(BOLD, visible(&results.title)));
        page.gap();
        list_groups(&mut page, &results.rows);
        page.gap();
        show_changes(&mut page, changes);
        show_asides(&mut page, results);
        page.gap();
        list_others(&mut page, results, others, listed);
        page.gap();
        page
    };
    let mut fitting = (1..=others.len().min(room)).rev().map(overview);
    let page = fitting.find(|page| page.height() <= room).unwrap_or_else(|| overview(0));
    page.finish() + &last_screen.finish()
}

/// What stops everything else comes first, and then the costliest. Slips wait for the failures.
fn losses(results: &Results) -> Vec<Loss<'_>> {
    let having = |verdict| results.rows.iter().filter(move |row| row.verdict() == verdict);
    let failed = results::losses(having(Verdict::Fail).chain(having(Verdict::Blocked)));
    let mut losses: Vec<_> = failed
        .into_iter()
        .map(|loss| Loss { cost: loss.cost(), failure: Some(loss.failure) })
        .collect();
    losses.sort_by_key(|loss| {
        let is_unbuilt =
            loss.failure.as_ref().is_some_and(|it| it.kind == FailureKind::DoesNotBuild);
        Reverse((is_unbuilt, loss.cost))
    });
    // One that fails its case is among the failures.
    if tally_slips(&results.rows).iter().any(|tally| tally.slip.share > Share::NONE) {
        losses.push(Loss { cost: having(Verdict::Slip).map(Row::lost).sum(), failure: None });
    }
    losses
}

/// With as much of the evidence as fits.
fn last_screen(
    results: &Results,
    first: Option<&Loss<'_>>,
    options: &Options<'_>,
    width: usize,
) -> Page {
    let draw = |context: usize| {
        let mut page = Page::of_width(width).with_context(context);
        match first {
            Some(loss) => explain(&mut page, results, loss, options),
            None => explain_free_bug(&mut page, results, options),
        }
        page.gap();
        terminal::show_total(&mut page, results);
        page
    };
    let mut pages = (1..=Page::USUAL_CONTEXT).rev().map(draw);
    pages.find(|page| page.height() <= LAST_SCREEN).unwrap_or_else(|| draw(0))
}

fn explain(page: &mut Page, results: &Results, loss: &Loss<'_>, options: &Options<'_>) {
    page.prose("", format_args!("{}{}", paint(BOLD, "Fix this first"), price(loss)));
    match &loss.failure {
        Some(failure) => failures::explain_failure(page, failure, &results.rows, options),
        None => slips::list(page, &tally_slips(&results.rows), "case", false),
    }
}

/// A bug that has cost nothing here may cost everything on another machine.
fn explain_free_bug(page: &mut Page, results: &Results, options: &Options<'_>) {
    if let Some(failure) = failures(&results.rows).iter().find(|it| it.example().bug().is_some()) {
        failures::explain_failure(page, failure, &results.rows, options);
    }
}

/// Such as ` (it costs 0.3, in 2 cases)`, or nothing.
fn price(loss: &Loss<'_>) -> String {
    let cases = loss.failure.as_ref().map(|it| it.rows.len()).filter(|&cases| cases > 1);
    match cases.map(|cases| format!("in {}", count(cases, "case"))) {
        None if loss.cost == Marks::ZERO => String::new(),
        None => format!(" (it costs {})", loss.cost),
        Some(reach) if loss.cost == Marks::ZERO => format!(" ({reach})"),
        Some(reach) => format!(" (it costs {}, {reach})", loss.cost),
    }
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
    let extra = if rows.iter().all(Row::is_extra) { " extra" } else { "" };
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
fn show_asides(page: &mut Page, results: &Results) {
    let label = |text| paint(MIXED.bold(), text);
    let warnings = compiler::warning_lines(&results.warnings.join("\n"));
    if let [first, rest @ ..] = &warnings[..] {
        let more =
            if rest.is_empty() { String::new() } else { format!(" (and {} more)", rest.len()) };
        page.prose("", format_args!("{} {first}{more}", label("warning:")));
    }
    let mut advice: Vec<_> =
        results.rows.iter().filter(|it| it.verdict() == Verdict::Advice).collect();
    // What the program does says more than how it is written.
    advice.sort_by_key(|row| row.played().is_none());
    if !advice.is_empty() {
        let names: Vec<_> = advice.iter().map(|row| row.name.clone()).collect();
        let text = format!("{}. It costs nothing, and --verbose explains it.", some_of(&names));
        page.prose("", format_args!("{} {text}", label("advice:")));
    }
    terminal::show_notes(page, &notes(results));
    terminal::explain_not_run(page, &results.rows);
}

fn list_others(page: &mut Page, results: &Results, losses: &[Loss<'_>], listed: usize) {
    if losses.is_empty() {
        return;
    }
    page.line(paint(BOLD, "To fix afterwards"));
    for loss in &losses[..listed] {
        let (name, gist) = match loss.failure.as_ref().map(Failure::example) {
            Some(row) => (visible(&row.name), gist_of(row)),
            None => {
                let all: Vec<_> =
                    tally_slips(&results.rows).iter().map(|it| slips::summary(it.slip)).collect();
                ("Slips".to_owned(), first_few(&all, "; "))
            }
        };
        page.prose("  ", format_args!("{}{}: {gist}", paint(BOLD, name), price(loss)));
    }
    if listed < losses.len() {
        page.line(format_args!("  ... and {} more, which --verbose shows", losses.len() - listed));
    }
}

/// Its cause if that is known, and otherwise what went wrong.
fn gist_of(row: &Row) -> String {
    let hint = row.diagnosis.hints.first().map(failures::words_of);
    hint.or(row.bug().map(explain_bug)).unwrap_or_else(|| {
        let sentence = sentence(row, Reader::Student);
        visible(sentence.lines().next().unwrap_or_default())
    })
}

fn some_of(names: &[String]) -> String {
    visible(&first_few(names, ", "))
}

fn first_few(items: &[String], separator: &str) -> String {
    let listed = items[..items.len().min(MOST_NAMED)].join(separator);
    match items.len().saturating_sub(MOST_NAMED) {
        0 => listed,
        more => format!("{listed} and {more} more"),
    }
}
