//! Pairing each expected line with the printed text that has its words or its values.
//!
//! A student may put two answers on one line, or spread one over several. What is left unpaired lies in
//! the gaps between the pairs.

use std::collections::HashMap;
use std::ops::Range;

use super::harmless::has_same_words;
use super::item::{Item, Kind, words};
use super::printed::Printed;
use super::values::{are_shuffled, place};
use super::wanted::{Need, Wanted};

/// The best pairing takes time by the product of the two lengths. Longer outputs are paired line by line.
const MOST_CELLS: usize = 40_000;
const MOST_LINES: usize = 600;

#[derive(Clone)]
pub struct Pairing {
    /// An index into the expected lines.
    pub wanted: usize,
    /// Indexes into the printed items. It is never empty.
    pub span: Range<usize>,
}

/// How sure a pairing is. Values and words together are surer than either.
const SURE: u32 = 12;
const BY_VALUES: u32 = 7;
const BY_WORDS: u32 = 6;
const BY_PLACE: u32 = 1;

/// `is_routine` says of each printed line whether it comes whatever the answers are, and so holds none.
pub fn align(wanted: &[Wanted<'_>], printed: &Printed<'_>, is_routine: &[bool]) -> Vec<Pairing> {
    let mut aligner = Aligner { wanted, printed, is_routine, best: HashMap::new() };
    let lines = printed.lines.len();
    if wanted.len() * lines > MOST_CELLS || wanted.len() + lines > MOST_LINES {
        return in_turn(wanted, printed);
    }
    aligner.score(0, 0);
    let mut pairs = Vec::new();
    let mut state = (0, 0);
    while let Some(&Some(Step { next, is_pair, .. })) = aligner.best.get(&state) {
        pairs.extend(is_pair.then_some(Pairing { wanted: state.0, span: state.1..next.1 }));
        state = next;
    }
    pairs
}

/// Line by line, passing over a few lines that only one side has.
fn in_turn(wanted: &[Wanted<'_>], printed: &Printed<'_>) -> Vec<Pairing> {
    const MOST_PASSED_OVER: usize = 8;
    let mut pairs = Vec::new();
    let (mut old, mut new) = (0, 0);
    let belong = |&(old, new): &(usize, usize)| {
        old < wanted.len()
            && new < printed.lines.len()
            && score(&wanted[old], printed, &printed.items_of(new)) >= BY_VALUES
    };
    while old < wanted.len() && new < printed.lines.len() {
        let mut near =
            (0..=MOST_PASSED_OVER).flat_map(|skipped| [(old + skipped, new), (old, new + skipped)]);
        match near.find(belong) {
            Some(found) => {
                (old, new) = found;
                pairs.push(Pairing { wanted: old, span: printed.items_of(new) });
            }
            None if old > pairs.last().map_or(0, |last| last.wanted) + MOST_PASSED_OVER => break,
            None => {}
        }
        (old, new) = (old + 1, new + 1);
    }
    pairs
}

/// Each line that shows a result or an outcome with a printed line that has all of it, in any order.
pub fn in_any_order(wanted: &[Wanted<'_>], printed: &Printed<'_>) -> Option<Vec<Pairing>> {
    if wanted.len() * printed.lines.len() > MOST_CELLS {
        return None;
    }
    let mut left: Vec<_> = (0..printed.lines.len()).map(|line| printed.items_of(line)).collect();
    let mut pairs = Vec::new();
    for (index, line) in wanted.iter().enumerate().filter(|(_, line)| !line.is_wording()) {
        let scores = left.iter().map(|span| score(line, printed, span)).enumerate();
        let (at, best) = scores.rev().max_by_key(|(_, score)| *score)?;
        let is_whole = place(line, &printed.items[left[at].clone()]).lacks.is_none();
        if best >= BY_VALUES && is_whole && !line.layout.is_drawn() {
            pairs.push(Pairing { wanted: index, span: left.remove(at) });
        } else if line.has_values() {
            return None;
        }
    }
    Some(pairs)
}

/// An index into the expected lines, and one into the printed items.
type State = (usize, usize);

#[derive(Clone, Copy)]
struct Step {
    score: u32,
    next: State,
    is_pair: bool,
}

struct Aligner<'a> {
    wanted: &'a [Wanted<'a>],
    printed: &'a Printed<'a>,
    is_routine: &'a [bool],
    /// `None` where nothing is left to pair, or the rest of a line that was cut pairs with nothing.
    best: HashMap<State, Option<Step>>,
}

impl Aligner<'_> {
    /// `None` if there is no way on from here.
    fn score(&mut self, index: usize, at: usize) -> Option<u32> {
        let is_line_start = self.printed.is_line_start(at);
        if index == self.wanted.len() || at == self.printed.items.len() {
            return is_line_start.then_some(0);
        }
        if let Some(known) = self.best.get(&(index, at)) {
            return known.map(|step| step.score);
        }
        let line_end = self.printed.items_of(self.printed.line_of(at)).end;
        let mut moves: Vec<_> = self
            .spans(index, at, line_end)
            .into_iter()
            .map(|(end, gain)| ((index + 1, end), gain))
            .collect();
        if !moves.contains(&((index + 1, line_end), SURE)) {
            moves.extend(
                (is_line_start || self.wanted[index].is_wording()).then_some(((index + 1, at), 0)),
            );
            moves.extend(is_line_start.then_some(((index, line_end), 0)));
        }
        let mut best: Option<Step> = None;
        for (next, gain) in moves {
            let Some(score) = self.score(next.0, next.1).map(|rest| rest + gain) else { continue };
            if best.is_none_or(|best| score > best.score) {
                best = Some(Step { score, next, is_pair: gain > 0 });
            }
        }
        self.best.insert((index, at), best);
        best.map(|step| step.score)
    }

    /// Where the text for an expected line could end, if it starts `at`, and how sure each such pairing is.
    fn spans(&self, index: usize, at: usize, line_end: usize) -> Vec<(usize, u32)> {
        let (wanted, printed) = (&self.wanted[index], self.printed);
        let mut ends = vec![line_end];
        if !wanted.layout.is_drawn() {
            ends.extend(cut(wanted, &printed.items[at..line_end]).map(|length| at + length));
            ends.extend(self.spill(wanted, at, line_end));
        }
        let is_routine = self.is_routine[printed.line_of(at)];
        let scored = ends.into_iter().map(|end| (end, score(wanted, printed, &(at..end))));
        let needs_words = is_routine || wanted.is_wording();
        let has_words = |end: usize| has_its_words(wanted, &printed.items[at..end], printed, at);
        scored
            .filter(|&(end, score)| score > 0 && (!needs_words || has_words(end)))
            .filter(|&(end, score)| {
                score >= BY_VALUES || (end == line_end && printed.is_line_start(at))
            })
            .collect()
    }

    /// The end of the later line that completes its values, if each line on the way has some. The first may
    /// only introduce them.
    fn spill(&self, wanted: &Wanted<'_>, at: usize, mut end: usize) -> Option<usize> {
        let printed = self.printed;
        let mut found = place(wanted, &printed.items[at..end]);
        let has_begun = !found.anchors.is_empty() || printed.items[end - 1].text == ":";
        while has_begun && found.lacks.is_some() && end < printed.items.len() {
            end = printed.items_of(printed.line_of(end)).end;
            let more = place(wanted, &printed.items[at..end]);
            if more.anchors.len() == found.anchors.len()
                || self.is_routine[printed.line_of(end - 1)]
            {
                return None;
            }
            found = more;
            if found.lacks.is_none() {
                return Some(end);
            }
        }
        None
    }
}

/// How many of `rest` are enough for the expected line, if more follow.
fn cut(wanted: &Wanted<'_>, rest: &[Item]) -> Option<usize> {
    let placing = place(wanted, rest);
    let (after, mut end) =
        placing.anchors.last().map_or((0, 0), |last| (last.wanted + 1, last.printed + 1));
    let tail = words(&wanted.items[after..]).concat();
    let mut letters = String::new();
    while letters.len() < tail.len() {
        letters += &words([rest.get(end)?]).concat();
        end += 1;
    }
    end +=
        rest[end..].iter().take_while(|item| item.kind == Kind::Mark && item.text != "$").count();
    (placing.lacks.is_none() && letters == tail && (1..rest.len()).contains(&end)).then_some(end)
}

fn has_its_words(wanted: &Wanted<'_>, items: &[Item], printed: &Printed<'_>, at: usize) -> bool {
    let placing = place(wanted, items);
    let others = (0..items.len()).filter(|&index| !placing.holds(index));
    has_same_words(wanted, &words(others.clone().map(|index| &items[index])))
        || has_same_words(wanted, &printed.own_words(others.map(|index| at + index)))
}

/// 0 if the two have nothing to do with each other.
fn score(wanted: &Wanted<'_>, printed: &Printed<'_>, span: &Range<usize>) -> u32 {
    let items = &printed.items[span.clone()];
    if wanted.layout.is_drawn() {
        let line = &printed.lines[printed.line_of(span.start)];
        let is_whole = printed.is_line_start(span.start);
        return if is_whole && wanted.layout.agrees(&wanted.line.text, &line.text) {
            SURE
        } else {
            0
        };
    }
    let placing = place(wanted, items);
    let has_words = has_its_words(wanted, items, printed, span.start);
    let numbers = |items: &[Item]| items.iter().filter(|item| item.kind == Kind::Number).count();
    let has_values = placing.lacks != Some(Need::Computed)
        && placing.anchors.iter().any(|anchor| items[anchor.printed].kind != Kind::Mark);
    let shared =
        words(items).iter().filter(|word| wanted.words.contains(word)).count().min(2) as u32;
    let is_usual = || {
        let others = span.clone().filter(|item| !placing.holds(item - span.start));
        wanted.usual.as_ref().is_some_and(|usual| *usual == printed.own_words(others).concat())
    };
    match (has_words, placing.lacks) {
        (true, None) if numbers(items) == numbers(&wanted.items) => SURE,
        (true, None) if wanted.is_wording() => BY_WORDS,
        (true, None) => SURE - 1,
        (_, Some(_)) if wanted.has_result() && are_shuffled(wanted, items) => BY_VALUES + 2,
        (true, Some(_)) if wanted.letters.is_empty() => BY_PLACE,
        (true, Some(_)) => BY_WORDS,
        (false, None) if has_values && is_usual() => SURE - 1,
        (false, None) if has_values => BY_VALUES + 1 + shared,
        (false, Some(_)) if has_values && wanted.has_result() => BY_VALUES,
        (false, _) => 0,
    }
}
