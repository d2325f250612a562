//! What `explore` found.

use super::page::{BOLD, GOOD, MIXED, Page, paint};
use super::problem::{Options, draw_account, draw_slips};
use crate::diagnose::{Reader, explain_note};
use crate::explore::Exploration;
use crate::problem::{Account, Sort, problems};
use crate::text::visible;

pub fn report(found: &Exploration, verbose: bool) -> String {
    let mut page = Page::default();
    page.line(paint(BOLD, visible(&found.title)));
    let options = Options::without_replay(verbose);
    let all = problems(&found.with_slips, Reader::Student);
    if let Some(slips) = all.iter().find(|problem| problem.sort == Sort::Slips) {
        page.gap();
        page.line(format_args!("{} (formatting to put right)", paint(BOLD, "Slips")));
        draw_slips(&mut page, slips, "run", &options);
    }
    if let Some(row) = &found.fault {
        draw_account(&mut page, &Account::of(row, Reader::Student), &options);
    }
    page.gap();
    for note in &found.notes {
        page.line(format_args!(
            "{} {}",
            paint(MIXED.bold(), "note:"),
            visible(&explain_note(note))
        ));
    }
    let right = if found.with_slips.is_empty() { "right" } else { "right, slips aside," };
    let coverage = &found.coverage;
    match &found.fault {
        Some(row) if row.played().is_none() => page.line(paint(BOLD, "Nothing could be tried.")),
        Some(_) => page.line(paint(BOLD, "Mend this, and then explore again: there may be more.")),
        None if found.is_exhaustive => page
            .line(paint(GOOD.bold(), format_args!("Your program is {right} on all {coverage}."))),
        None => page.line(paint(GOOD.bold(), format_args!("No fault was found in {coverage}."))),
    }
    page.finish()
}
