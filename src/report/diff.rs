//! How a snapshot has changed, down to the word.

use std::time::Duration;

use anstyle::Style;
use similar::{ChangeTag, DiffTag, TextDiff};

use super::page::{BAD, FAINT, GOOD, Page, paint};
use crate::text::{shorten, visible};

const WIDTH: usize = 200;
const TIMEOUT: Duration = Duration::from_secs(1);

/// Changed words are bracketed as well as coloured, so that a log shows them too.
pub fn show(page: &mut Page, old: &str, new: &str, most_lines: usize) {
    let (old, new) = near_first_change(old, new);
    let diff = TextDiff::configure().timeout(TIMEOUT).diff_slices(&old, &new);
    let mut lines = Vec::new();
    for (index, hunk) in diff.grouped_ops(2).iter().enumerate() {
        if index > 0 {
            lines.push(paint(FAINT, "  ..."));
        }
        for step in hunk {
            let removed = &old[step.old_range()];
            let added = &new[step.new_range()];
            if step.tag() == DiffTag::Equal {
                lines.extend(added.iter().map(|line| format!("  {}", readable(line))));
            } else {
                lines.extend(changed_lines(removed, added, most_lines));
            }
        }
    }
    for line in lines.iter().take(most_lines) {
        page.line(format_args!("  {line}"));
    }
    if lines.len() > most_lines {
        page.line(paint(FAINT, "    ... and more"));
    }
}

/// The removed lines and then the added ones. Those that pair up are compared word by word.
fn changed_lines(removed: &[&str], added: &[&str], most_lines: usize) -> Vec<String> {
    let pairs = removed.iter().zip(added).take(most_lines);
    let (mut before, mut after): (Vec<_>, Vec<_>) =
        pairs.map(|(old, new)| by_word(old, new)).unzip();
    let paired = before.len();
    before.extend(removed[paired..].iter().take(most_lines).map(|line| paint(BAD, readable(line))));
    after.extend(added[paired..].iter().take(most_lines).map(|line| paint(GOOD, readable(line))));
    signed("-", BAD, before).chain(signed("+", GOOD, after)).collect()
}

fn signed(sign: &str, style: Style, lines: Vec<String>) -> impl Iterator<Item = String> {
    lines.into_iter().map(move |line| format!("{} {line}", paint(style, sign)))
}

fn readable(line: &str) -> String {
    visible(&shorten(line, 0, WIDTH))
}

/// A snapshot may have millions of lines, and a reader sees only those near the first change.
fn near_first_change<'a>(old: &'a str, new: &'a str) -> (Vec<&'a str>, Vec<&'a str>) {
    let same = old.lines().zip(new.lines()).take_while(|(old, new)| old == new).count();
    let near = |text: &'a str| text.lines().skip(same.saturating_sub(2)).take(20_000).collect();
    (near(old), near(new))
}

fn by_word(old: &str, new: &str) -> (String, String) {
    let same = old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count();
    let old = shorten(old, same, WIDTH);
    let new = shorten(new, same, WIDTH);
    let diff = TextDiff::configure().timeout(TIMEOUT).diff_words(&old, &new);
    let changes: Vec<_> = diff.iter_all_changes().collect();
    let mut before = String::new();
    let mut after = String::new();
    for run in changes.chunk_by(|left, right| left.tag() == right.tag()) {
        let text = visible(&run.iter().map(|change| change.value()).collect::<String>());
        match run[0].tag() {
            ChangeTag::Delete => before += &paint(BAD.bold(), format_args!("[-{text}-]")),
            ChangeTag::Insert => after += &paint(GOOD.bold(), format_args!("{{+{text}+}}")),
            ChangeTag::Equal => {
                before += &text;
                after += &text;
            }
        }
    }
    (before, after)
}
