//! What `explore` found.

use super::page::{BOLD, GOOD, MIXED, Page, paint};
use super::{Options, failures, slips};
use crate::diagnose::explain_note;
use crate::explore::Exploration;
use crate::results::tally_slips;
use crate::text::visible;

pub fn report(found: &Exploration, verbose: bool) -> String {
    let mut page = Page::default();
    page.line(paint(BOLD, visible(&found.title)));
    slips::list(&mut page, &tally_slips(&found.with_slips), "run", verbose);
    if let Some(row) = &found.fault {
        failures::explain_row(&mut page, row, &Options::without_replay(verbose), false);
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
