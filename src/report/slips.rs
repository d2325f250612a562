//! Naming each distinct slip once, with how many cases it touched.

use super::page::{BOLD, FAINT, MIXED, Page, paint};
use super::picture;
use crate::assignment::Credit;
use crate::judge::{Share, Slip};
use crate::mark::Row;
use crate::text::count;

const MOST_NAMED: usize = 10;

pub fn list(page: &mut Page, rows: &[Row], verbose: bool) {
    let mut distinct: Vec<(&Slip, usize)> = Vec::new();
    let counted = rows.iter().filter(|row| row.credit != Credit::Advice);
    for slip in counted.filter_map(Row::played).flat_map(|played| &played.judgement.slips) {
        match distinct.iter_mut().find(|(seen, _)| seen.is_same_as(slip)) {
            Some((_, cases)) => *cases += 1,
            None => distinct.push((slip, 1)),
        }
    }
    if distinct.is_empty() {
        return;
    }
    distinct.sort_by_key(|&(slip, cases)| (slip.share, std::cmp::Reverse(cases)));
    page.gap();
    page.line(format_args!("{} (formatting to put right)", paint(BOLD, "Slips")));
    let shown = if verbose { distinct.len() } else { MOST_NAMED.min(distinct.len()) };
    for &(slip, cases) in &distinct[..shown] {
        let cost = match slip.share {
            Share::NONE => "fails a case".to_owned(),
            share => format!("a case keeps {}%", share.percent()),
        };
        let reach = paint(FAINT, format_args!("(in {}; {cost})", count(cases, "case")));
        page.line(format_args!("  {}: {} {reach}", paint(MIXED, slip.kind), slip.detail));
        picture::draw_example(page, &slip.example);
    }
    if shown < distinct.len() {
        page.line(format_args!("  ... and {} more, which --verbose shows", distinct.len() - shown));
    }
}
