//! Naming each distinct slip once, with how many cases it touched.

use super::page::{BOLD, FAINT, MIXED, Page, paint};
use super::{failures, picture};
use crate::assignment::Credit;
use crate::judge::{Share, Slip, SlipKind};
use crate::mark::{Row, Verdict};
use crate::text::count;

const MOST_NAMED: usize = 10;

/// Each slip, the first row that has it, and how many do.
pub type Tally<'a> = Vec<(&'a Slip, &'a Row, usize)>;

pub fn tally<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Tally<'a> {
    let mut distinct = Tally::new();
    for row in rows.into_iter().filter(|row| row.credit != Credit::Advice) {
        for slip in row.played().iter().flat_map(|played| &played.judgement.slips) {
            match distinct.iter_mut().find(|(seen, ..)| seen.is_same_as(slip)) {
                Some((.., cases)) => *cases += 1,
                None => distinct.push((slip, row, 1)),
            }
        }
    }
    distinct
}

/// `noun` is what was counted.
pub fn list(page: &mut Page, mut distinct: Tally<'_>, noun: &str, verbose: bool) {
    if distinct.is_empty() {
        return;
    }
    distinct.sort_by_key(|&(slip, _, cases)| (slip.share, std::cmp::Reverse(cases)));
    page.gap();
    page.line(format_args!("{} (formatting to put right)", paint(BOLD, "Slips")));
    let shown = if verbose { distinct.len() } else { MOST_NAMED.min(distinct.len()) };
    for &(slip, row, cases) in &distinct[..shown] {
        let cost = match slip.share {
            Share::NONE => "fails a case".to_owned(),
            share => format!("a case keeps {}%", share.percent()),
        };
        let reach = paint(FAINT, format_args!("(in {}; {cost})", count(cases, noun)));
        page.line(format_args!("  {}: {} {reach}", paint(MIXED, slip.kind), slip.detail));
        picture::draw_example(page, &slip.example);
        if slip.kind != SlipKind::Timing {
            failures::show_origins(page, &row.source.origins(&slip.example));
        }
    }
    // A failure's hints come with its explanation.
    let mut hints = Vec::new();
    for hint in distinct
        .iter()
        .filter(|(_, row, _)| row.verdict() == Verdict::Slip)
        .flat_map(|(_, row, _)| row.hints())
    {
        if !hints.contains(&hint) {
            failures::show_found_hint(page, &hint);
            hints.push(hint);
        }
    }
    if shown < distinct.len() {
        page.line(format_args!("  ... and {} more, which --verbose shows", distinct.len() - shown));
    }
}
