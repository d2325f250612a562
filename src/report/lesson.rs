//! What the judge has learnt from an assignment's cases, for their author.

use super::page::{BOLD, FAINT, MIXED, Page, paint};
use crate::author::Verification;
use crate::judge::{Gap, Learning, Learnt, Role};
use crate::text::{count, quote, shorten, visible};

const MOST_LISTED: usize = 30;
const MOST_ROWS: usize = 3;

pub fn show(page: &mut Page, verification: &Verification) {
    let learnings = &verification.learnings;
    if learnings.is_empty() {
        return;
    }
    for (program, learning) in learnings {
        page.gap();
        if learnings.len() > 1 {
            page.line(paint(BOLD, format_args!("The program {}", quote(program))));
        }
        show_forms(page, learning);
        warn_of_gaps(page, learning);
    }
    page.gap();
    let (_, first) = &learnings[0];
    let is_unmatched = |line: &&String| learnings.iter().all(|(_, it)| it.unmatched.contains(line));
    for line in first.unmatched.iter().filter(is_unmatched) {
        warn(page, &format!("no case prints {}, which is under [lines].", quote(line)));
    }
    page.line("To overrule a line, quote it in assignment.toml under [lines], in the list");
    page.line(r#"`answer`, `exact` or `wording`: for example, wording = ["Goodbye!"]"#);
}

fn show_forms(page: &mut Page, learning: &Learning) {
    let (wording, answers): (Vec<_>, Vec<_>) = learning
        .forms
        .iter()
        .partition(|form| form.role == Role::Wording && !form.is_matched_by_a_fact);
    list(page, "These lines are answers, and must be right:", &answers);
    list(page, "These lines are wording, so other words are only a slip:", &wording);
}

fn list(page: &mut Page, heading: &str, forms: &[&Learnt]) {
    if forms.is_empty() {
        return;
    }
    page.line(paint(BOLD, heading));
    let (rows, worded): (Vec<&Learnt>, Vec<&Learnt>) = forms.iter().partition(|form| form.is_row);
    for (all, most, noun) in [(worded, MOST_LISTED, "more line"), (rows, MOST_ROWS, "more row")] {
        for form in all.iter().take(most) {
            let remark = remark(form).map(|it| paint(FAINT, format_args!("  ({it})")));
            page.line(format_args!(
                "  {}{}",
                visible(&shorten(&form.example, 0, 70)),
                remark.unwrap_or_default()
            ));
        }
        if all.len() > most {
            page.line(paint(FAINT, format_args!("  ... and {}", count(all.len() - most, noun))));
        }
    }
}

fn remark(form: &Learnt) -> Option<&'static str> {
    Some(match form.role {
        _ if form.is_matched_by_a_fact => "judged by a fact",
        Role::Exact => "every character counts, as [lines] says",
        _ if form.is_overruled => "as [lines] says",
        Role::Answer | Role::Label if form.is_transformed => {
            "letter case, punctuation and spacing count"
        }
        _ => return None,
    })
}

fn warn_of_gaps(page: &mut Page, learning: &Learning) {
    const MOST_WARNINGS: usize = 5;
    if learning.is_thin {
        warn(page, "no two cases differ, so they teach little, and the judge is stricter.");
        return page.line("Record a case for each outcome, with other values.");
    }
    if learning.forms.iter().all(|form| form.role == Role::Wording && !form.is_matched_by_a_fact) {
        warn(page, "no line is an answer, so almost any output would pass.");
    }
    let gaps = learning.forms.iter().filter(|form| !form.is_matched_by_a_fact);
    for (line, gap) in gaps.filter_map(|it| Some((quote(&it.example), it.gap?))).take(MOST_WARNINGS)
    {
        let (problem, remedy) = match gap {
            Gap::NeverDiffers => (
                "is the same in every case",
                "If it is a result, record a case with another outcome. If not, call it wording.",
            ),
            Gap::ValuesNeverVary => (
                "never has other values",
                "Record a case in which it does, or a program could print it without working it out.",
            ),
        };
        warn(page, &format!("{line} {problem}."));
        page.line(remedy);
    }
}

fn warn(page: &mut Page, text: &str) {
    page.line(format_args!("{} {text}", paint(MIXED.bold(), "warning:")));
}
