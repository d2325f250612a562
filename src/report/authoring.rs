//! What `record` saved, and what `review` is asking about.

use super::diff;
use super::page::{BAD, BOLD, FAINT, GOOD, MIXED, Page, paint};
use crate::author::{Fate, Pending, Recorded};
use crate::text::{count, shorten, visible};

/// `review` is the command that reviews what is pending.
pub fn recorded(recorded: &Recorded, with_text: bool, review: &str) -> String {
    let mut page = Page::default();
    let case = paint(BOLD, visible(&recorded.case));
    match &recorded.fate {
        Fate::Unchanged => page.line(format_args!("{} {case}", paint(FAINT, "unchanged"))),
        Fate::Refused(why) => {
            page.line(format_args!("{} {case}", paint(BAD.bold(), "not saved")));
            page.line(format_args!("  {}", visible(why)));
        }
        Fate::Saved { path, text, is_pending } => {
            let word = if *is_pending { paint(MIXED, "pending") } else { paint(GOOD, "saved") };
            page.line(format_args!("{word} {case} in {}", visible(&path.display().to_string())));
            if with_text {
                show_body(&mut page, text);
            }
            if *is_pending {
                page.remark(
                    "note",
                    format_args!("The case exists already. To replace it: {}", visible(review)),
                );
            }
        }
    }
    for note in &recorded.notes {
        page.remark("note", visible(note));
    }
    for warning in &recorded.warnings {
        page.remark(&paint(MIXED, "warning"), visible(warning));
    }
    page.finish()
}

/// The first lines of a transcript's file, after its header.
fn show_body(page: &mut Page, text: &str) {
    const MOST_LINES: usize = 40;
    let mut body = text.lines().skip(3);
    for line in body.by_ref().take(MOST_LINES) {
        page.line(format_args!("    {}", visible(&shorten(line, 0, 120))));
    }
    if let more @ 1.. = body.count() {
        page.line(paint(FAINT, format_args!("    ({})", count(more, "more line"))));
    }
}

/// The one at `index` of all that are pending.
pub fn pending(all: &[Pending], index: usize) -> String {
    const MOST_LINES: usize = 200;
    let Pending { case, old, new, .. } = &all[index];
    let mut page = Page::default();
    let word = if old.is_empty() { "new" } else { "changed" };
    let place = paint(FAINT, format_args!("({} of {})", index + 1, all.len()));
    page.line(format_args!("{} {} {place}", paint(MIXED.bold(), word), paint(BOLD, visible(case))));
    diff::show(&mut page, old, new, MOST_LINES);
    page.gap();
    page.finish()
}
