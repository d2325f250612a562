//! Matching a line against a sequence of plain text and patterns.
//!
//! It finds what one regular expression for the whole line would. That would cost some 100 KB to
//! compile, and a case may have tens of thousands of lines, so this walks the few patterns that
//! they share.

use std::collections::HashSet;
use std::ops::Range;

use regex_automata::nfa::thompson::{NFA, State};
use regex_automata::util::primitives::StateID;

use crate::dialogue::Shape;

/// Most lines are settled in fewer steps than this, and remembering each step would slow them.
const UNREMEMBERED_STEPS: usize = 10_000;
/// A line that needs more memory than this is taken not to match.
const MOST_REMEMBERED: usize = 1_000_000;

#[derive(Clone, Copy)]
pub enum Part<'a> {
    Text(&'a str),
    /// In either letter case.
    Letter(char),
    Pattern(&'a Shape),
}

/// A point in the search.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    part: u32,
    /// Within a pattern. `None` is the start of the part.
    state: Option<StateID>,
    at: u32,
}

/// What each part stands for, if together they make all of `line`.
///
/// The text `x = ` and a number's pattern, against `x = 25`, give `[0..4, 4..6]`.
pub fn split(parts: &[Part<'_>], line: &str) -> Option<Vec<Range<usize>>> {
    u32::try_from(line.len().max(parts.len())).ok()?;
    let mut search = Search { parts, line, starts: vec![0; parts.len() + 1], untried: Vec::new() };
    let mut tried = HashSet::new();
    let mut next = Some(Place { part: 0, state: None, at: 0 });
    for steps in 0.. {
        let Some(place) = next.or_else(|| search.untried.pop()) else { break };
        if place.part as usize == parts.len() && place.at as usize == line.len() {
            search.starts[parts.len()] = line.len();
            return Some(search.starts.windows(2).map(|pair| pair[0]..pair[1]).collect());
        }
        let choices = search.untried.len();
        next = search.step(place);
        // Only a choice can lead back to where the search has been.
        if search.untried.len() > choices && steps > UNREMEMBERED_STEPS && !tried.insert(place) {
            search.untried.truncate(choices);
            next = None;
        }
        if tried.len() > MOST_REMEMBERED {
            break;
        }
    }
    None
}

struct Search<'a> {
    parts: &'a [Part<'a>],
    line: &'a str,
    /// Where each part starts, on the way that is being tried.
    starts: Vec<usize>,
    /// The choices that are left, the best last.
    untried: Vec<Place>,
}

impl Search<'_> {
    /// The best way on from `place`, if there is one.
    fn step(&mut self, place: Place) -> Option<Place> {
        let at = place.at as usize;
        let part = *self.parts.get(place.part as usize)?;
        if place.state.is_none() {
            self.starts[place.part as usize] = at;
        }
        let length = match part {
            Part::Text(text) => self.line.get(at..)?.strip_prefix(text).map(|_| text.len())?,
            Part::Letter(wanted) => {
                let letter = self.line.get(at..)?.chars().next()?;
                is_same_letter(letter, wanted).then_some(letter.len_utf8())?
            }
            Part::Pattern(shape) => return self.step_within(shape.machine.get_nfa(), place),
        };
        Some(Place { part: place.part + 1, state: None, at: place.at + length as u32 })
    }

    fn step_within(&mut self, pattern: &NFA, place: Place) -> Option<Place> {
        let bytes = self.line.as_bytes();
        let at = place.at as usize;
        let (state, taken) = match pattern.state(place.state.unwrap_or(pattern.start_anchored())) {
            State::ByteRange { trans } => (trans.matches(bytes, at).then_some(trans.next)?, 1),
            State::Sparse(ranges) => (ranges.matches(bytes, at)?, 1),
            State::Dense(ranges) => (ranges.matches(bytes, at)?, 1),
            State::Look { look, next } => {
                (pattern.look_matcher().matches(*look, bytes, at).then_some(*next)?, 0)
            }
            State::Capture { next, .. } => (*next, 0),
            State::BinaryUnion { alt1, alt2 } => (self.choose(&[*alt1, *alt2], place)?, 0),
            State::Union { alternates } => (self.choose(alternates, place)?, 0),
            State::Fail => return None,
            State::Match { .. } => {
                return Some(Place { part: place.part + 1, state: None, ..place });
            }
        };
        Some(Place { state: Some(state), at: place.at + taken, ..place })
    }

    /// Takes the first of `states`, and keeps the others for later.
    fn choose(&mut self, states: &[StateID], place: Place) -> Option<StateID> {
        let (&best, others) = states.split_first()?;
        self.untried
            .extend(others.iter().rev().map(|&state| Place { state: Some(state), ..place }));
        Some(best)
    }
}

fn is_same_letter(first: char, second: char) -> bool {
    first == second
        || first.to_lowercase().eq(second.to_lowercase())
        || first.to_uppercase().eq(second.to_uppercase())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use regex::Regex;

    use super::*;

    const PATTERNS: &[&str] = &[".*?", "[0-9]+(?:a[0-9]+)?", r"\s*", "a|ab", r"\b\w+", "é?", "b*$"];

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn it_finds_what_one_regular_expression_would(
            chosen in prop::collection::vec((select(PATTERNS), "[ab ]?"), 0..4),
            line in "[ab1é ]{0,6}",
        ) {
            let shapes: Vec<_> = chosen.iter().map(|(pattern, _)| Shape::of(pattern).unwrap()).collect();
            let pairs = shapes.iter().zip(&chosen);
            let parts: Vec<_> = pairs.flat_map(|(shape, (_, text))| [Part::Pattern(shape), Part::Text(text)]).collect();
            let whole: String = chosen.iter().map(|(pattern, text)| format!("({pattern})({text})")).collect();
            let found = Regex::new(&format!("^{whole}$")).unwrap().captures(&line);
            let groups = found.map(|found| found.iter().skip(1).flatten().map(|it| it.range()).collect());
            prop_assert_eq!(split(&parts, &line), groups);
        }
    }

    #[test]
    fn a_search_that_could_go_on_for_ever_ends() {
        let shape = Shape::of("(?:a*)*").unwrap();
        assert_eq!(split(&[Part::Pattern(&shape); 20], &("a".repeat(200) + "b")), None);
    }
}
