//! What `record` saved, and what `review` is asking about.

use super::diff;
use super::page::{BAD, BOLD, FAINT, GOOD, MIXED, Page, paint};
use crate::author::{Fate, Pending, Recorded};
use crate::text::{count, shorten, visible};

/// `review` is the command that reviews what is pending.
pub fn recorded(recorded: &Recorded, with_text: bool, review: &str) -> String {
    const MOST_LINES: usize = 40;
    let (mut page, case) = (Page::default(), paint(BOLD, visible(&recorded.case)));
    match &recorded.fate {
        Fate::Unchanged => page.line(format_args!("{} {case}", paint(FAINT, "unchanged"))),
        Fate::Refused(why) => {
            page.line(format_args!("{} {case}", paint(BAD.bold(), "not saved")));
            page.line(format_args!("  {}", visible(why)));
        }
        Fate::Saved { path, text, is_pending } => {
            let word = if *is_pending { paint(MIXED, "pending") } else { paint(GOOD, "saved") };
            page.line(format_args!("{word} {case} in {}", visible(&path.display().to_string())));
            let mut body = text.lines().skip(3).filter(|_| with_text);
            body.by_ref().take(MOST_LINES).for_each(|line| {
                page.line(format_args!("    {}", visible(&shorten(line, 0, 120))))
            });
            if let more @ 1.. = body.count() {
                page.line(paint(FAINT, format_args!("    ({})", count(more, "more line"))));
            }
            if *is_pending {
                page.remark(
                    "note",
                    format_args!("The case exists already. To replace it: {}", visible(review)),
                );
            }
        }
    }
    recorded.notes.iter().for_each(|note| page.remark("note", visible(note)));
    recorded
        .warnings
        .iter()
        .for_each(|warning| page.remark(&paint(MIXED, "warning"), visible(warning)));
    page.finish()
}

/// The one at `index` of all that are pending.
pub fn pending(all: &[Pending], index: usize) -> String {
    const MOST_LINES: usize = 200;
    let (mut page, Pending { case, old, new, .. }) = (Page::default(), &all[index]);
    let word = if old.is_empty() { "new" } else { "changed" };
    let place = paint(FAINT, format_args!("({} of {})", index + 1, all.len()));
    page.line(format_args!("{} {} {place}", paint(MIXED.bold(), word), paint(BOLD, visible(case))));
    diff::show(&mut page, old, new, MOST_LINES);
    page.gap();
    page.finish()
}
