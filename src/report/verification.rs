//! What `verify` found.

use std::time::Duration;

use similar::TextDiff;

use super::page::{BAD, BOLD, FAINT, GOOD, MIXED, PLAIN, Page, paint};
use crate::author::{Checked, Drift, Verification};
use crate::text::{count, quote, shorten, visible};

const MOST_DIFF_LINES: usize = 40;

pub fn report(Verification { cases: checked, unseen_facts }: &Verification) -> String {
    let mut page = Page::default();
    let mut written = 0;
    for Checked { case, drift } in checked {
        let Some(drift) = drift else { continue };
        page.gap();
        match drift {
            Drift::Broken(why) => {
                page.line(format_args!(
                    "{} {}",
                    paint(BAD.bold(), "broken"),
                    paint(BOLD, visible(case))
                ));
                page.line(format_args!(
                    "  {}",
                    visible(&why.replace("your program", "the reference"))
                ));
            }
            Drift::Changed { old, new, pending } => {
                page.line(format_args!(
                    "{} {}",
                    paint(BAD.bold(), "changed"),
                    paint(BOLD, visible(case))
                ));
                show_diff(&mut page, old, new);
                if let Some(path) = pending {
                    page.remark("pending", visible(&path.display().to_string()));
                    written += 1;
                }
            }
        }
    }
    page.gap();
    for fact in unseen_facts {
        let warning = paint(MIXED.bold(), "warning:");
        page.line(format_args!(
            "{warning} the reference never states the fact {}: check its patterns.",
            quote(fact)
        ));
    }
    let cases = count(checked.len(), "case");
    match checked.iter().filter(|checked| checked.drift.is_some()).count() {
        0 => page.line(paint(GOOD.bold(), format_args!("The reference matches all of {cases}."))),
        drifted => {
            page.line(paint(BOLD, format_args!("The reference differs in {drifted} of {cases}.")))
        }
    }
    if written > 0 {
        page.line(
            "To accept a change, rename its .snap.new to .snap, or run `cargo insta review`.",
        );
    }
    page.finish()
}

fn show_diff(page: &mut Page, old: &str, new: &str) {
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(old, new);
    let text = diff.unified_diff().context_radius(2).to_string();
    for line in text.lines().take(MOST_DIFF_LINES) {
        let style = match line.bytes().next() {
            Some(b'-') => BAD,
            Some(b'+') => GOOD,
            Some(b'@') => FAINT,
            _ => PLAIN,
        };
        page.line(format_args!("  {}", paint(style, visible(&shorten(line, 0, 200)))));
    }
    if text.lines().count() > MOST_DIFF_LINES {
        page.line("  ...");
    }
}
