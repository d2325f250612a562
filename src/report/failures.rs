//! Explaining each way in which a submission failed, once.

use super::page::{BOLD, FAINT, Page, paint, plain};
use super::words::status;
use super::{compiler, picture};
use crate::assignment::Credit;
use crate::build::NotBuilt;
use crate::diagnose::{
    Reader, advice_on, explain_bug, explain_doubt, needs_a_look, sentence, typed_text,
};
use crate::dialogue::Reply;
use crate::results::{Breach, Doubt, Failure, Finding, Hint, Played, Row, Spot, failures};
use crate::text::{count, decode, visible, visible_lines};

/// A program that is wrong throughout fails in many ways, and the first few are enough to act on.
const MOST_EXPLAINED: usize = 6;
const MOST_LISTED: usize = 6;

pub struct Options<'a> {
    /// Shows whole dialogues and every message.
    pub verbose: bool,
    /// The command that runs one row again, if there is one.
    pub replay: &'a dyn Fn(&Row) -> Option<String>,
}

impl Options<'_> {
    /// For a report that offers no command.
    pub const fn without_replay(verbose: bool) -> Self {
        Self { verbose, replay: &|_| None }
    }
}

pub fn explain_failures(page: &mut Page, rows: &[Row], options: &Options<'_>) {
    let mut dialogues = 0;
    let mut left_out = 0;
    for failure in failures(rows) {
        let example = failure.example();
        // Findings in the source are brief, so all of them are shown.
        if example.played().is_some() {
            dialogues += 1;
            if dialogues > MOST_EXPLAINED && !options.verbose {
                left_out += failure.rows.len();
                continue;
            }
        }
        explain_failure(page, &failure, rows, options);
    }
    if left_out > 0 {
        page.gap();
        page.line(format_args!(
            "Mend these first. --verbose also explains the other {}.",
            count(left_out, "failure")
        ));
    }
}

/// `rows` are all that were run.
pub fn explain_failure(
    page: &mut Page,
    failure: &Failure<'_>,
    rows: &[Row],
    options: &Options<'_>,
) {
    // A mistake that fails most cases has nothing to do with what any one of them tests.
    let is_general = failure.rows.len() > MOST_LISTED.max(rows.len() / 2);
    explain_row(page, failure.example(), options, !is_general);
    list_others(page, &failure.others().map(|row| visible(&row.name)).collect::<Vec<_>>());
}

/// For a page or a file.
pub fn plain_explanation(row: &Row) -> String {
    plain(|page| explain_row(page, row, &Options::without_replay(false), true))
}

pub fn explain_row(page: &mut Page, row: &Row, options: &Options<'_>, with_hint: bool) {
    page.gap();
    let about =
        row.played().map(|played| played.description.as_str()).filter(|text| !text.is_empty());
    let about =
        about.map(|text| paint(FAINT, format_args!(" ({})", visible(text)))).unwrap_or_default();
    page.prose(
        "",
        format_args!("{} {}{about}", status(row.verdict(), 0), paint(BOLD, visible(&row.name))),
    );
    let hint = row.hint.as_deref().filter(|_| with_hint);
    if let Finding::Rule { breaches, .. } = &row.finding {
        show_breaches(page, breaches, row.credit, options.verbose);
        return show_hint(page, hint.filter(|_| needs_a_look(breaches, row.credit).is_none()));
    }
    page.prose("  ", visible(&sentence(row, Reader::Student)));
    let hints = &row.diagnosis.hints;
    match &row.finding {
        Finding::Played(played) => {
            page.gap();
            if let Some(test) = &played.run.test {
                picture::draw_test(
                    page,
                    test,
                    &played.run,
                    row.diagnosis.test_line.as_ref(),
                    options.verbose,
                );
            } else {
                picture::draw_dialogue(page, &played.run, played.wrong_output(), options.verbose);
            }
            page.gap();
            if let Some(doubt) = row.doubt.as_ref().filter(|it| **it != Doubt::Unrepeatable) {
                page.remark("cause", visible(&explain_doubt(doubt)));
            }
            show_causes(page, row);
            // What the evidence shows is more use than what the author guessed beforehand.
            show_hint(
                page,
                played.remark.as_deref().or(hint).filter(|_| {
                    hints.is_empty()
                        && (played.bug.is_none() || played.has_own_name())
                        && row.doubt.is_none()
                }),
            );
            show_typed(page, played);
            if let Some(command) = (options.replay)(row) {
                page.command("replay", &visible(&command));
            }
        }
        Finding::NotBuilt(NotBuilt::Rejected(errors)) => {
            page.gap();
            let lines = if options.verbose {
                compiler::everything(errors)
            } else {
                compiler::errors_up_to(errors, 1 + page.context() / 4, page.way_to_more())
            };
            lines.iter().for_each(|line| page.line(format_args!("    {line}")));
            hints.iter().for_each(|hint| show_found_hint(page, hint));
        }
        _ => {}
    }
}

/// The lines of the source that are to blame.
pub fn show_causes(page: &mut Page, row: &Row) {
    if let Some(bug) = row.bug() {
        page.remark("where", explain_bug(bug));
        if let Some(spot) = bug.spot() {
            show_line(page, spot);
        }
    } else if row.diagnosis.hints.is_empty() {
        show_origins(page, &row.diagnosis.fault_origins);
        let called: Vec<_> =
            row.diagnosis.called.iter().map(|it| format!("{} at {}", it.name, it.spot)).collect();
        if !called.is_empty() {
            page.remark("your code", visible(&called.join(", ")));
        }
    }
    row.diagnosis.hints.iter().for_each(|hint| show_found_hint(page, hint));
}

pub fn show_origins(page: &mut Page, spots: &[Spot]) {
    if !spots.is_empty() {
        page.remark(
            "printed by",
            visible(&spots.iter().map(Spot::to_string).collect::<Vec<_>>().join(" or ")),
        );
    }
}

pub fn show_found_hint(page: &mut Page, hint: &Hint) {
    page.remark("hint", words_of(hint));
    hint.spot.iter().for_each(|spot| show_line(page, spot));
}

/// Its place and its advice, safe to print.
pub fn words_of(Hint { mistake, spot }: &Hint) -> String {
    let place = spot.as_ref().map(|spot| format!("{spot}: ")).unwrap_or_default();
    visible(&format!("{place}{}", advice_on(mistake)))
}

fn show_line(page: &mut Page, spot: &Spot) {
    page.line(format_args!(
        "  {} {}",
        paint(FAINT, format_args!("{:>8} │", spot.line)),
        visible(&spot.text)
    ));
}

fn show_typed(page: &mut Page, played: &Played) {
    const MOST_TYPED: usize = 30;
    let typed: Vec<String> = played.run.inputs().map(typed_text).collect();
    // Calls are too long for a list, and the picture has them.
    let has_calls =
        played.run.exchanges.iter().any(|it| Reply::ending(&decode(&it.stdout)).is_some());
    if (1..=MOST_TYPED).contains(&typed.len()) && !has_calls && page.context() > 0 {
        page.remark("typed", typed.join("  "));
    }
}

fn show_breaches(page: &mut Page, breaches: &[Breach], credit: Credit, verbose: bool) {
    if let Some(preface) = needs_a_look(breaches, credit) {
        page.prose("  ", preface);
    }
    let shown = if verbose {
        breaches.len()
    } else {
        page.context().clamp(1, MOST_LISTED).min(breaches.len())
    };
    for breach in &breaches[..shown] {
        let place = paint(BOLD, format_args!("{}:{}:", visible(&breach.file), breach.line));
        page.prose("  ", format_args!("{place} {}", visible(&breach.problem)));
        if let Some(excerpt) = &breach.excerpt {
            page.line(format_args!("      {}", paint(FAINT, visible(&excerpt.replace('\t', " ")))));
        }
    }
    if shown < breaches.len() {
        page.line(format!("  ... and {} more{}", breaches.len() - shown, page.way_to_more()));
    }
}

fn show_hint(page: &mut Page, hint: Option<&str>) {
    if let Some(hint) = hint {
        page.remark("hint", visible_lines(hint.trim()).replace('\n', "\n        "));
    }
}

fn list_others(page: &mut Page, names: &[String]) {
    if names.is_empty() || page.context() < 3 {
        return;
    }
    let more = names.len().checked_sub(MOST_LISTED).filter(|&more| more > 0);
    let more = more.map(|more| format!(" and {more} more")).unwrap_or_default();
    let listed = names[..names.len().min(MOST_LISTED)].join(", ");
    page.remark(&format!("{} more like this", names.len()), format_args!("{listed}{more}"));
}
