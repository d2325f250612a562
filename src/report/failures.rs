//! Explaining each way in which a submission failed, once.

use std::mem::discriminant;

use super::page::{BOLD, FAINT, Page, paint};
use super::terminal::{Options, status};
use super::{compiler, picture};
use crate::compile::NotBuilt;
use crate::diagnose::typed_text;
use crate::judge::{Fault, Nature, Side};
use crate::mark::{Finding, Played, Row, Verdict};
use crate::text::{count, visible, visible_lines};

/// A program that is wrong throughout fails in many ways, and the first few are enough to act on.
const MOST_EXPLAINED: usize = 6;
const MOST_LISTED: usize = 6;

pub fn explain(page: &mut Page, rows: &[Row], options: &Options<'_>) {
    let kinds = group_alike(rows);
    let shown = if options.verbose { kinds.len() } else { MOST_EXPLAINED.min(kinds.len()) };
    for alike in &kinds[..shown] {
        // The shortest dialogue is the easiest to follow.
        let length = |row: &&&Row| row.played().map(|played| played.run.exchanges.len());
        if let Some(example) = alike.iter().min_by_key(length) {
            // A mistake that fails most cases has nothing to do with what any one of them tests.
            let is_general = alike.len() > MOST_LISTED && alike.len() > rows.len() / 2;
            explain_row(page, example, options, !is_general);
            let others = alike.iter().filter(|row| row.name != example.name);
            list_others(page, &others.map(|row| visible(&row.name)).collect::<Vec<_>>());
        }
    }
    let left: usize = kinds[shown..].iter().map(Vec::len).sum();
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
            let kind = row.played().and_then(likeness).unwrap_or_else(|| row.name.clone());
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
        (_, Some(found)) if !cut_off => format!("{:?}", found.nature),
        (Fault::Ending(ending, _), _) => format!("{ending:?}"),
        (Fault::Output(_), _) => return None,
    })
}

fn explain_row(page: &mut Page, row: &Row, options: &Options<'_>, with_hint: bool) {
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
    page.line(format_args!("  {}", visible(&row.message())));
    match &row.finding {
        Finding::Played(played) => {
            show_run(page, played, row.hint.as_deref().filter(|_| with_hint), options.verbose);
            page.remark("replay", visible(&(options.replay)(row)));
        }
        Finding::NotBuilt(NotBuilt::Rejected(errors)) => {
            page.gap();
            let lines = if options.verbose {
                compiler::everything(errors)
            } else {
                compiler::first_errors(errors)
            };
            lines.iter().for_each(|line| page.line(format_args!("    {line}")));
        }
        _ => {}
    }
}

fn show_run(page: &mut Page, played: &Played, hint: Option<&str>, verbose: bool) {
    const MOST_TYPED: usize = 30;
    let fault = played.judgement.fault.as_ref();
    page.gap();
    let difference =
        fault.filter(|fault| !fault.is_cut_off(&played.run)).and_then(Fault::difference);
    picture::draw_dialogue(page, &played.run, difference, verbose);
    page.gap();
    if let Some(hint) = hint {
        page.remark("hint", visible_lines(hint.trim()).replace('\n', "\n        "));
    }
    let typed: Vec<String> = played.run.inputs().map(typed_text).collect();
    if (1..=MOST_TYPED).contains(&typed.len()) {
        page.remark("typed", typed.join("  "));
    }
}

fn list_others(page: &mut Page, names: &[String]) {
    if names.is_empty() {
        return;
    }
    let more = names.len().checked_sub(MOST_LISTED).filter(|&more| more > 0);
    let more = more.map(|more| format!(" and {more} more")).unwrap_or_default();
    let listed = names[..names.len().min(MOST_LISTED)].join(", ");
    page.remark(
        &format!("{} like this", count(names.len(), "more case")),
        format_args!("{listed}{more}"),
    );
}
