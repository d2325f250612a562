//! Output whose lines break elsewhere than the reference's: two answers on one line, or one on two.

use super::lexicon;
use super::line::Comparer;
use super::reading::Reading;
use super::wanted::{Layout, Wanted, next_answer};
use crate::judge::board::{Line, is_row};
use crate::judge::skeleton::{is_filler, skeleton};
use crate::judge::tokens::{Kind, tokens};

/// How many lines an answer may be broken into, and how many tokens it may gain or lose.
const LEEWAY: usize = 12;

/// Where the last line of `wording` ends in `line`, if the row that is `wanted` runs on from it.
pub fn after_heading(wording: &[Wanted<'_>], wanted: &Wanted<'_>, line: &str) -> Option<usize> {
    let heading = wording.last().filter(|_| wanted.layout != Layout::Prose && !is_row(line))?;
    end_of(heading.text(), line)
}

/// Where `line` can be cut so that its start is `wanted`, and its rest is wording or begins with the
/// next answer. Two rows of a board are never one line.
///
/// For `Sum: 7` and then `Mean: 3`, the line `sum 7, mean 3` is cut before `mean`.
pub fn after_answer(
    comparer: Comparer<'_>,
    wanted: &Wanted<'_>,
    later: &[Wanted<'_>],
    line: &str,
    is_wording: impl Fn(&str) -> bool,
) -> Option<usize> {
    let next = later.first()?;
    let are_rows = wanted.layout != Layout::Prose && next.layout != Layout::Prose;
    if are_rows || !wanted.may_be_joined() || !next.may_be_joined() {
        return None;
    }
    cuts(wanted, line).find(|&cut| {
        let (start, rest) = line.split_at(cut);
        !parts_from_its_unit(wanted, start, rest)
            && comparer.is_same(wanted, start.trim_end())
            && (next_answer(later).is_some_and(|answer| begins_with(comparer, answer, rest))
                || !next.is_answer() && is_wording(rest))
    })
}

/// Where `5 kg` is wanted, `5 lb` may not be cut after its number.
fn parts_from_its_unit(wanted: &Wanted<'_>, start: &str, rest: &str) -> bool {
    let Some(next) = tokens(rest).next().filter(|it| it.kind == Kind::Word) else { return false };
    let expects_unit = wanted.reading.words_after_values().next().is_some();
    start.trim_end().ends_with(|c: char| c.is_ascii_digit())
        && (lexicon::unit(&lexicon::fold(next.text)).is_some()
            || expects_unit && next.text.starts_with(char::is_lowercase))
}

fn begins_with(comparer: Comparer<'_>, wanted: &Wanted<'_>, line: &str) -> bool {
    let mut ends = cuts(wanted, line).chain([line.len()]);
    ends.any(|end| comparer.is_same(wanted, line[..end].trim()))
}

/// How many of `lines` together say what `wanted` does, if each holds a part of it.
pub fn pieces<'l>(
    comparer: Comparer<'_>,
    wanted: &Wanted<'_>,
    lines: impl Iterator<Item = &'l Line<'l>>,
) -> Option<usize> {
    if wanted.layout != Layout::Prose || !wanted.may_be_joined() || wanted.is_plain_complaint() {
        return None;
    }
    let all_values = wanted.reading.values.len();
    let mut joined = String::new();
    let mut values = 0;
    for (index, line) in lines.take(LEEWAY.max(all_values + 1)).enumerate() {
        let reading = Reading::plain(&line.text);
        if !has_a_part(wanted, &line.text, &reading) {
            return None;
        }
        joined += &format!("{} ", line.text);
        values += reading.values.len();
        if index > 0
            && values.abs_diff(all_values) <= LEEWAY
            && comparer.is_same(wanted, joined.trim_end())
        {
            return Some(index + 1);
        }
    }
    None
}

/// A whole sentence is no label, so beside a value it is a part only if it has the verdict.
fn has_a_part(wanted: &Wanted<'_>, line: &str, reading: &Reading) -> bool {
    let has_values = !wanted.reading.values.is_empty();
    let is_sentence = has_values && line.ends_with(['.', '!']);
    let mut shared = reading.major_words().filter(|word| wanted.reading.has(word.id));
    has_values && !reading.values.is_empty()
        || shared.any(|word| word.is_verdict() || !is_sentence)
        || [":", " is", " are"].iter().any(|end| line.ends_with(end))
        || wanted.text().contains(line.trim())
}

/// The offsets in `line` at which something about as long as `wanted` could end.
fn cuts<'l>(wanted: &Wanted<'_>, line: &'l str) -> impl Iterator<Item = usize> + use<'l> {
    let length = tokens(wanted.text()).count();
    let skipped = length.saturating_sub(LEEWAY).max(1);
    let near = tokens(line).take(length + LEEWAY / 2 + 1).skip(skipped);
    let starts = near.filter(|token| token.kind != Kind::Symbol || line[..token.at].ends_with(' '));
    // A row's last cell may have run into the next word.
    let in_word = end_of(wanted.text(), line).filter(|_| wanted.layout == Layout::Board);
    in_word.into_iter().chain(starts.map(|token| token.at))
}

/// The offset in `line` just after it has spelt out `start`, and any punctuation that follows.
fn end_of(start: &str, line: &str) -> Option<usize> {
    let start = skeleton(start);
    let mut kept = line.char_indices().filter(|&(_, c)| !is_filler(c));
    let (at, last) = kept.nth(start.chars().count().checked_sub(1)?)?;
    let (spelt, rest) = line.split_at(at + last.len_utf8());
    (skeleton(spelt) == start).then(|| line.len() - rest.trim_start_matches([':', '.', '!']).len())
}
