//! What `verify` found.

use super::page::{BAD, BOLD, GOOD, MIXED, Page, paint};
use super::{diff, lesson};
use crate::assignment::Marks;
use crate::author::{Checked, Drift, Verification};
use crate::text::{count, quote, visible};

const MOST_DIFF_LINES: usize = 40;

/// `review` is the command that reviews what is pending.
pub fn report(verification: &Verification, review: &str) -> String {
    let mut page = Page::default();
    for checked in verification.checks.iter().filter(|checked| checked.drift.is_some()) {
        page.gap();
        explain(&mut page, checked, MOST_DIFF_LINES);
    }
    page.gap();
    for fact in &verification.unseen_facts {
        let warning = paint(MIXED.bold(), "warning:");
        page.line(format_args!(
            "{warning} the reference never states the fact {}: check its patterns.",
            quote(fact)
        ));
    }
    page.line(paint(
        if verification.is_clean() { GOOD.bold() } else { BOLD },
        summary(verification),
    ));
    page.line(marks(verification.marks));
    if verification.checks.iter().any(is_pending) {
        page.line(format_args!("To accept or reject the changes: {}", visible(review)));
    }
    lesson::show(&mut page, verification);
    page.finish()
}

fn is_pending(checked: &Checked) -> bool {
    matches!(checked.drift, Some(Drift::Changed { pending: Some(_), .. }))
}

pub(super) fn explain(page: &mut Page, Checked { name, drift, .. }: &Checked, most_lines: usize) {
    match drift {
        None => {}
        Some(Drift::Broken(why)) => {
            page.line(heading("broken", name));
            page.line(format_args!("  {}", visible(why)));
        }
        Some(Drift::Changed { old, new, pending }) => {
            page.line(heading("changed", name));
            diff::show(page, old, new, most_lines);
            if let Some(path) = pending {
                page.remark("pending", visible(&path.display().to_string()));
            }
        }
    }
}

fn heading(word: &str, name: &str) -> String {
    format!("{} {}", paint(BAD.bold(), word), paint(BOLD, visible(name)))
}

pub(super) fn summary(verification: &Verification) -> String {
    let (replayed, others) = verification.checks.split_at(verification.replayed);
    let cases = count(replayed.len(), "case");
    let reference = match count_failed(replayed) {
        0 => format!("The reference matches all of {cases}."),
        drifted => format!("The reference differs in {drifted} of {cases}."),
    };
    match (others.len(), count_failed(others)) {
        (0, _) => reference,
        (all, 0) => format!("{reference} {} passed.", count(all, "other check")),
        (_, failed) => format!("{reference} {} failed.", count(failed, "other check")),
    }
}

fn count_failed(checks: &[Checked]) -> usize {
    checks.iter().filter(|checked| checked.drift.is_some()).count()
}

fn marks([main, extra, by_ta]: [Marks; 3]) -> String {
    let mut sentence = format!("It is marked out of {main}");
    if extra > Marks::ZERO {
        sentence += &format!(", and {extra} extra");
    }
    if by_ta > Marks::ZERO {
        sentence += &format!(", and {by_ta} from a TA");
    }
    sentence + "."
}
