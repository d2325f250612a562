//! Finding the point in the output at which a case that ends in `stop` has seen enough.

use super::facts::Statement;
use super::skeleton::{is_filler, skeleton};
use crate::text::line_around;

/// The length of the part of `actual` that answers to `expected`. `wanted` and `printed` are the
/// facts that each states.
///
/// `Total: 5\n` against `Total: 5\nAgain? ` gives 9, which leaves out the prompt.
pub fn reach(
    expected: &str,
    actual: &str,
    wanted: &[Statement<'_>],
    printed: &[Statement<'_>],
) -> usize {
    if is_start_of(expected, actual) {
        return expected.len();
    }
    let Some(answered) = answering_facts(wanted, printed) else { return actual.len() };
    let start = after_facts(&printed[..answered]);
    let end = as_far_as(&expected[after_facts(wanted)..], actual, start);
    let next_fact = printed.get(answered).map(|next| {
        let line = line_around(actual, next.range.start);
        if line.start < start { next.range.start } else { line.start }
    });
    end.min(next_fact.unwrap_or(end))
}

pub fn is_start_of(expected: &str, actual: &str) -> bool {
    actual.strip_prefix(expected).is_some_and(|rest| !splits_word(expected, rest))
}

/// Whether a word runs on from `start` into `rest`. `Total: 5` is not the start of `Total: 55`.
fn splits_word(start: &str, rest: &str) -> bool {
    start.ends_with(|c: char| !c.is_whitespace()) && rest.starts_with(|c: char| !c.is_whitespace())
}

fn after_facts(facts: &[Statement<'_>]) -> usize {
    facts.last().map_or(0, |last| last.range.end)
}

/// How many of the printed facts answer to the wanted ones. An absent minor fact must not shift
/// the count, so it goes by the major ones as far as it can.
///
/// A minor and a major fact are wanted, and two major ones are printed: only the first answers.
fn answering_facts(wanted: &[Statement<'_>], printed: &[Statement<'_>]) -> Option<usize> {
    let majors = wanted.iter().filter(|fact| fact.is_major()).count();
    let last_minors = wanted.iter().rev().take_while(|fact| !fact.is_major()).count();
    let mut after_majors = (1..=printed.len()).filter(|&count| printed[count - 1].is_major());
    let after_last = if majors == 0 { 0 } else { after_majors.nth(majors - 1)? };
    Some(after_last + last_minors).filter(|&count| count <= printed.len())
}

/// The end of the line in which `actual`, from `start` on, has said as much as `tail` does. As
/// many blank lines follow as end `tail`.
///
/// `Your move` against `YOUR\nMOVE!\nBye\n` reaches to just before `Bye`.
fn as_far_as(tail: &str, actual: &str, start: usize) -> usize {
    let kept = actual[start..].char_indices().filter(|&(_, c)| !is_filler(c));
    let last = kept.take(skeleton(tail).chars().count()).last().map_or(0, |(at, _)| at);
    let line_end = actual.len().min(line_around(actual, start + last).end + 1);
    let closing = tail[tail.trim_end_matches(is_filler).len()..].split_inclusive('\n').skip(1);
    let following = actual[line_end..].split_inclusive('\n').take(closing.count());
    line_end + following.take_while(|line| skeleton(line).is_empty()).map(str::len).sum::<usize>()
}
