//! How a snapshot has changed, down to the word.

use std::time::Duration;

use similar::{ChangeTag, DiffTag, TextDiff};

use super::page::{BAD, FAINT, GOOD, Page, paint};
use crate::text::{shorten, visible};

const WIDTH: usize = 200;
const PATIENCE: Duration = Duration::from_secs(1);

/// Changed words are bracketed as well as coloured, so that a log shows them too.
pub fn show(page: &mut Page, old: &str, new: &str, most_lines: usize) {
    let (old, new) = near_first_change(old, new);
    let diff = TextDiff::configure().timeout(PATIENCE).diff_slices(&old, &new);
    let mut lines = Vec::new();
    for (index, hunk) in diff.grouped_ops(2).iter().enumerate() {
        lines.extend((index > 0).then(|| paint(FAINT, "  ...")));
        for step in hunk {
            let (removed, added) = (&old[step.old_range()], &new[step.new_range()]);
            let whole = |line: &str| visible(&shorten(line, 0, WIDTH));
            if step.tag() == DiffTag::Equal {
                lines.extend(added.iter().map(|line| format!("  {}", whole(line))));
                continue;
            }
            let pairs = removed.iter().zip(added).take(most_lines);
            let (before, after): (Vec<_>, Vec<_>) =
                pairs.map(|(old, new)| by_word(old, new)).unzip();
            for (sign, style, paired, all) in
                [("-", BAD, before, removed), ("+", GOOD, after, added)]
            {
                let unpaired: Vec<_> = all[paired.len()..]
                    .iter()
                    .take(most_lines)
                    .map(|line| paint(style, whole(line)))
                    .collect();
                lines.extend(
                    paired
                        .into_iter()
                        .chain(unpaired)
                        .map(|line| format!("{} {line}", paint(style, sign))),
                );
            }
        }
    }
    lines.iter().take(most_lines).for_each(|line| page.line(format_args!("  {line}")));
    if lines.len() > most_lines {
        page.line(paint(FAINT, "    ... and more"));
    }
}

/// A snapshot may have millions of lines, and a reader sees only those near the first change.
fn near_first_change<'a>(old: &'a str, new: &'a str) -> (Vec<&'a str>, Vec<&'a str>) {
    let same = old.lines().zip(new.lines()).take_while(|(old, new)| old == new).count();
    let near = |text: &'a str| text.lines().skip(same.saturating_sub(2)).take(20_000).collect();
    (near(old), near(new))
}

fn by_word(old: &str, new: &str) -> (String, String) {
    let same = old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count();
    let [old, new] = [old, new].map(|line| shorten(line, same, WIDTH));
    let diff = TextDiff::configure().timeout(PATIENCE).diff_words(&old, &new);
    let changes: Vec<_> = diff.iter_all_changes().collect();
    let (mut before, mut after) = (String::new(), String::new());
    for run in changes.chunk_by(|a, b| a.tag() == b.tag()) {
        let text = visible(&run.iter().map(|change| change.value()).collect::<String>());
        match run[0].tag() {
            ChangeTag::Delete => before += &paint(BAD.bold(), format_args!("[-{text}-]")),
            ChangeTag::Insert => after += &paint(GOOD.bold(), format_args!("{{+{text}+}}")),
            ChangeTag::Equal => {
                [&mut before, &mut after].into_iter().for_each(|side| *side += &text)
            }
        }
    }
    (before, after)
}
