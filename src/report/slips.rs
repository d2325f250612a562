//! Naming each distinct slip once, with how many cases it touched.

use super::page::{BOLD, FAINT, MIXED, Page, paint};
use super::{failures, picture};
use crate::judge::{Share, Slip, SlipKind};
use crate::results::{SlipTally, Verdict};
use crate::text::count;

/// `noun` is what was counted.
pub fn list(page: &mut Page, tallies: &[SlipTally<'_>], noun: &str, verbose: bool) {
    if tallies.is_empty() {
        return;
    }
    page.gap();
    page.line(format_args!("{} (formatting to put right)", paint(BOLD, "Slips")));
    let shown = if verbose { tallies.len() } else { (page.context() + 1).min(tallies.len()) };
    for tally @ SlipTally { slip, rows, .. } in &tallies[..shown] {
        let cost = match slip.share {
            Share::NONE => "fails a case".to_owned(),
            _ if tally.is_charged_once => "charged once".to_owned(),
            share => format!("a case keeps {}%", share.percent()),
        };
        let reach = paint(FAINT, format_args!("(in {}; {cost})", count(*rows, noun)));
        page.prose("  ", format_args!("{}: {} {reach}", paint(MIXED, slip.kind), slip.detail));
        show_example(page, tally);
    }
    // A failure's hints come with its explanation.
    let only_slipped =
        tallies.iter().map(|tally| tally.first).filter(|row| row.verdict() == Verdict::Slip);
    if let Some(row) =
        only_slipped.clone().find(|row| row.bug().is_some() && row.diagnosis.hints.is_empty())
    {
        failures::show_causes(page, row);
    }
    let mut hints = Vec::new();
    for hint in only_slipped.flat_map(|row| &row.diagnosis.hints) {
        if !hints.contains(&hint) {
            failures::show_found_hint(page, hint);
            hints.push(hint);
        }
    }
    if shown < tallies.len() {
        page.line(format_args!("  ... and {} more, which --verbose shows", tallies.len() - shown));
    }
}

/// Such as `letter case: "Wins" for "wins"`.
pub fn summary(slip: &Slip) -> String {
    format!("{}: {}", slip.kind, slip.detail)
}

/// The two lines, one above the other, and where the student's comes from.
pub fn show_example(page: &mut Page, tally: &SlipTally<'_>) {
    picture::draw_example(page, &tally.slip.example);
    // Text that comes at the wrong time is not itself to blame.
    if tally.slip.kind != SlipKind::Timing {
        failures::show_origins(page, tally.origins);
    }
}
