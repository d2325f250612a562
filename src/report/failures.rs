//! Explaining each way in which a submission failed, once.

use std::mem::discriminant;

use super::page::{BOLD, FAINT, Page, paint};
use super::terminal::{Options, status};
use super::{compiler, picture};
use crate::assignment::Credit;
use crate::build::NotBuilt;
use crate::diagnose::{Hint, Spot, needs_a_look, typed_text};
use crate::judge::{Fault, Nature, Side};
use crate::mark::{Finding, Played, Row, Verdict};
use crate::rules::Breach;
use crate::text::{count, visible, visible_lines};

/// A program that is wrong throughout fails in many ways, and the first few are enough to act on.
const MOST_EXPLAINED: usize = 6;
const MOST_LISTED: usize = 6;

pub fn explain(page: &mut Page, rows: &[Row], options: &Options<'_>) {
    let mut kinds = group_alike(rows);
    // Findings in the source are brief, so all of them are shown.
    let (mut dialogues, mut left) = (0, 0);
    kinds.retain(|alike| {
        dialogues += usize::from(alike[0].played().is_some());
        let is_shown =
            options.verbose || alike[0].played().is_none() || dialogues <= MOST_EXPLAINED;
        left += if is_shown { 0 } else { alike.len() };
        is_shown
    });
    for alike in &kinds {
        // One that costs marks is shown before advice, and the shortest is the easiest to follow.
        let length =
            |row: &&&Row| (row.verdict(), row.played().map(|played| played.run.exchanges.len()));
        if let Some(example) = alike.iter().min_by_key(length) {
            // A mistake that fails most cases has nothing to do with what any one of them tests.
            let is_general = alike.len() > MOST_LISTED && alike.len() > rows.len() / 2;
            explain_row(page, example, options, !is_general);
            let others = alike.iter().filter(|row| row.name != example.name);
            list_others(page, &others.map(|row| visible(&row.name)).collect::<Vec<_>>());
        }
    }
    if left > 0 {
        page.gap();
        page.line(format_args!(
            "Mend these first. --verbose also explains the other {}.",
            count(left, "failure")
        ));
    }
}

fn group_alike(rows: &[Row]) -> Vec<Vec<&Row>> {
    let mut kinds: Vec<(String, Vec<&Row>)> = Vec::new();
    for verdict in [Verdict::Fail, Verdict::Advice] {
        for row in rows.iter().filter(|row| row.verdict() == verdict) {
            let kind = match &row.finding {
                Finding::Played(played) => {
                    let by_hint = row.hints().into_iter().next().filter(|_| played.bug.is_none());
                    by_hint.map(|hint| hint.message).or_else(|| likeness(played))
                }
                Finding::Breaches(_) => Some(row.message()),
                _ => None,
            };
            let kind = kind.unwrap_or_else(|| row.name.clone());
            match kinds.iter_mut().find(|(other, _)| *other == kind) {
                Some((_, alike)) => alike.push(row),
                None => kinds.push((kind, vec![row])),
            }
        }
    }
    kinds.into_iter().map(|(_, alike)| alike).collect()
}

/// What two failures share if one explanation will do for both.
fn likeness(played: &Played) -> Option<String> {
    let fault = played.judgement.fault.as_ref()?;
    if let Some(bug) = &played.bug {
        return Some(format!("{:?}", (&bug.place, bug.is_leak)));
    }
    let shape =
        |side: &Side| side.line().map(|line| line.replace(|c: char| c.is_ascii_digit(), ""));
    let cut_off = fault.is_cut_off(&played.run);
    Some(match (fault, fault.difference()) {
        (_, Some(found)) if !cut_off && found.nature == Nature::Text => {
            format!(
                "{:?}",
                (discriminant(&found.place), shape(&found.expected), shape(&found.actual))
            )
        }
        (_, Some(found)) if matches!(found.nature, Nature::Absent { .. }) && !cut_off => {
            found.expected.text.to_string()
        }
        (_, Some(found)) if !cut_off => format!("{:?}", found.nature),
        (Fault::Ending(ending, _), _) => {
            let exception = played.run.exception().unwrap_or_default();
            format!("{ending:?} {}", exception.split(':').next().unwrap_or_default())
        }
        (Fault::Ruling(sentence), _) => sentence.replace(|c: char| c.is_ascii_digit(), ""),
        _ => return None,
    })
}

pub fn explain_row(page: &mut Page, row: &Row, options: &Options<'_>, with_hint: bool) {
    page.gap();
    let about =
        row.played().map(|played| played.description.as_str()).filter(|text| !text.is_empty());
    let about =
        about.map(|text| paint(FAINT, format_args!(" ({})", visible(text)))).unwrap_or_default();
    page.line(format_args!(
        "{} {}{about}",
        status(row.verdict(), 0),
        paint(BOLD, visible(&row.name))
    ));
    let hint = row.hint.as_deref().filter(|_| with_hint);
    if let Finding::Breaches(breaches) = &row.finding {
        show_breaches(page, breaches, row.credit, options.verbose);
        return show_hint(page, hint.filter(|_| needs_a_look(breaches, row.credit).is_none()));
    }
    page.line(format_args!("  {}", visible(&row.sentence())));
    let hints = row.hints();
    match &row.finding {
        Finding::Played(played) => {
            show_run(page, played, options.verbose);
            show_causes(page, row, played, &hints);
            // What the evidence shows is more use than what the author guessed beforehand.
            show_hint(
                page,
                played
                    .remark
                    .as_deref()
                    .or(hint)
                    .filter(|_| hints.is_empty() && played.bug.is_none()),
            );
            show_typed(page, played);
            if let Some(command) = (options.replay)(row) {
                page.remark("replay", visible(&command));
            }
        }
        Finding::NotBuilt(NotBuilt::Rejected(errors)) => {
            page.gap();
            let lines = if options.verbose {
                compiler::everything(errors)
            } else {
                compiler::first_errors(errors)
            };
            lines.iter().for_each(|line| page.line(format_args!("    {line}")));
            hints.iter().for_each(|hint| show_found_hint(page, hint));
        }
        _ => {}
    }
}

fn show_run(page: &mut Page, played: &Played, verbose: bool) {
    let fault = played.judgement.fault.as_ref();
    page.gap();
    let difference =
        fault.filter(|fault| !fault.is_cut_off(&played.run)).and_then(Fault::difference);
    picture::draw_dialogue(page, &played.run, difference, verbose);
    page.gap();
}

/// The lines of the source that are to blame.
fn show_causes(page: &mut Page, row: &Row, played: &Played, hints: &[Hint]) {
    if let Some(bug) = &played.bug {
        page.remark("where", bug);
        bug.place.iter().for_each(|(spot, _)| show_line(page, spot));
    } else if let (Some(difference), []) =
        (played.judgement.fault.as_ref().and_then(Fault::difference), hints)
    {
        show_origins(page, &row.source.origins(difference));
    }
    hints.iter().for_each(|hint| show_found_hint(page, hint));
}

pub fn show_origins(page: &mut Page, spots: &[Spot]) {
    if !spots.is_empty() {
        page.remark(
            "printed by",
            visible(&spots.iter().map(Spot::to_string).collect::<Vec<_>>().join(" or ")),
        );
    }
}

pub fn show_found_hint(page: &mut Page, Hint { message, spot }: &Hint) {
    let place = spot.as_ref().map(|spot| format!("{spot}: ")).unwrap_or_default();
    page.remark("hint", visible(&format!("{place}{message}")));
    spot.iter().for_each(|spot| show_line(page, spot));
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
    if (1..=MOST_TYPED).contains(&typed.len()) {
        page.remark("typed", typed.join("  "));
    }
}

fn show_breaches(page: &mut Page, breaches: &[Breach], credit: Credit, verbose: bool) {
    if let Some(preface) = needs_a_look(breaches, credit) {
        page.line(format_args!("  {preface}"));
    }
    let shown = if verbose { breaches.len() } else { MOST_LISTED.min(breaches.len()) };
    for breach in &breaches[..shown] {
        let place = paint(BOLD, format_args!("{}:{}:", visible(&breach.file), breach.line));
        page.line(format_args!("  {place} {}", visible(&breach.problem)));
        if let Some(excerpt) = &breach.excerpt {
            page.line(format_args!("      {}", paint(FAINT, visible(&excerpt.replace('\t', " ")))));
        }
    }
    if shown < breaches.len() {
        page.line(format_args!("  ... and {} more, which --verbose shows", breaches.len() - shown));
    }
}

fn show_hint(page: &mut Page, hint: Option<&str>) {
    if let Some(hint) = hint {
        page.remark("hint", visible_lines(hint.trim()).replace('\n', "\n        "));
    }
}

fn list_others(page: &mut Page, names: &[String]) {
    if names.is_empty() {
        return;
    }
    let more = names.len().checked_sub(MOST_LISTED).filter(|&more| more > 0);
    let more = more.map(|more| format!(" and {more} more")).unwrap_or_default();
    let listed = names[..names.len().min(MOST_LISTED)].join(", ");
    page.remark(&format!("{} more like this", names.len()), format_args!("{listed}{more}"));
}
