//! Finding the point in the output at which a case that ends in `stop` has seen enough.

use super::facts::Statement;
use super::skeleton::{is_filler, skeleton};
use crate::text::line_around;

/// The length of the part of `actual` that answers to `expected`. `wanted` and `printed` are the
/// facts that each states.
pub fn reach(
    expected: &str,
    actual: &str,
    wanted: &[Statement<'_>],
    printed: &[Statement<'_>],
) -> usize {
    // "Total: 5" is not the start of "Total: 55".
    let runs_on = |rest: &str| {
        let solid = |c: char| !c.is_whitespace();
        expected.ends_with(solid) && rest.starts_with(solid)
    };
    if actual.strip_prefix(expected).is_some_and(|rest| !runs_on(rest)) {
        return expected.len();
    }
    let Some(answered) = answering_facts(wanted, printed) else { return actual.len() };
    let after_facts = |facts: &[Statement<'_>]| facts.last().map_or(0, |last| last.range.end);
    let start = after_facts(&printed[..answered]);
    let end = as_far_as(&expected[after_facts(wanted)..], actual, start);
    let next_fact = printed.get(answered).map(|next| {
        let line = line_around(actual, next.range.start);
        if line.start < start { next.range.start } else { line.start }
    });
    end.min(next_fact.unwrap_or(end))
}

/// How many of the printed facts answer to the wanted ones. An absent minor fact must not shift
/// the count, so it goes by the major ones as far as it can.
fn answering_facts(wanted: &[Statement<'_>], printed: &[Statement<'_>]) -> Option<usize> {
    let majors = wanted.iter().filter(|fact| fact.is_major()).count();
    let last_minors = wanted.iter().rev().take_while(|fact| !fact.is_major()).count();
    let mut after_majors = (1..=printed.len()).filter(|&count| printed[count - 1].is_major());
    let after_last = if majors == 0 { 0 } else { after_majors.nth(majors - 1)? };
    Some(after_last + last_minors).filter(|&count| count <= printed.len())
}

/// The end of the line in which `actual`, from `start` on, has said as much as `tail` does. As
/// many blank lines follow as end `tail`.
fn as_far_as(tail: &str, actual: &str, start: usize) -> usize {
    let solid = actual[start..].char_indices().filter(|&(_, c)| !is_filler(c));
    let last = solid.take(skeleton(tail).chars().count()).last().map_or(0, |(at, _)| at);
    let line_end = actual.len().min(line_around(actual, start + last).end + 1);
    let closing = tail[tail.trim_end_matches(is_filler).len()..].split_inclusive('\n').skip(1);
    let following = actual[line_end..].split_inclusive('\n').take(closing.count());
    line_end + following.take_while(|line| skeleton(line).is_empty()).map(str::len).sum::<usize>()
}
