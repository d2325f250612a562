//! Pairing a passage's expected answers with its printed lines, in order, and setting the rest aside.

use std::collections::VecDeque;
use std::ops::Range;

use super::breaks;
use super::corpus::Moment;
use super::extras::{Extras, Slot};
use super::lesson::Role;
use super::line::{self, Comparer};
use super::number::Likeness;
use super::reading::Reading;
use super::roles::is_prompt;
use super::wanted::{Layout, Wanted, next_answer};
use crate::judge::board::{Line, cells, is_row};
use crate::judge::skeleton::skeleton;

/// How far ahead an answer is looked for, past lines that are not plainly wording.
const LOOK_AHEAD: usize = 30;
/// Of those, how many may be lines that would fail the case themselves.
const MOST_STRAYS: usize = 3;
/// The case fails by then, and a search past each further one is slow.
const MOST_PROBLEMS: usize = 20;

#[derive(Default)]
pub struct Pairing {
    /// The text on each side that says the same, in order.
    pub pairs: Vec<Pair>,
    /// In order. Nothing is looked at after one that is wrong.
    pub problems: Vec<Problem>,
}

pub struct Pair {
    pub expected: Range<usize>,
    pub actual: Range<usize>,
}

pub struct Problem {
    pub kind: ProblemKind,
    pub expected: Option<Range<usize>>,
    pub actual: Option<Range<usize>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ProblemKind {
    /// A line that is the same in every case is left out.
    LacksConstant,
    Unsure,
    Wrong,
}

impl Pairing {
    fn unsure(&self) -> usize {
        self.problems.iter().filter(|problem| problem.kind == ProblemKind::Unsure).count()
    }

    fn is_wrong(&self) -> bool {
        self.problems.last().is_some_and(|problem| problem.kind == ProblemKind::Wrong)
    }
}

pub struct Pairer<'a> {
    pub comparer: Comparer<'a>,
    pub wanted: &'a [Wanted<'a>],
    pub moment: Moment,
    pub extras: Extras<'a>,
    pub actual: &'a str,
    /// Its lines that are not yet accounted for.
    pub printed: VecDeque<Line<'a>>,
    pub found: Pairing,
}

impl<'a> Pairer<'a> {
    /// With `open_end`, what follows the last answer is not looked at.
    pub fn finish(mut self, open_end: bool) -> Pairing {
        let mut wording_starts = 0;
        for (index, wanted) in self.wanted.iter().enumerate().filter(|(_, it)| it.is_answer()) {
            self.take_answer(
                wanted,
                &self.wanted[wording_starts..index],
                &self.wanted[index + 1..],
            );
            wording_starts = index + 1;
            if self.found.is_wrong() || self.found.unsure() >= MOST_PROBLEMS {
                return self.found;
            }
        }
        if !open_end {
            self.set_aside(self.printed.len(), &self.wanted[wording_starts..]);
        }
        self.found
    }

    /// `wording` is the expected lines since the last answer, and `later` all those after this one.
    fn take_answer(&mut self, wanted: &Wanted<'_>, wording: &[Wanted<'_>], later: &[Wanted<'_>]) {
        let mut candidates = Vec::new();
        let mut strays = 0;
        let mut at = 0;
        while at < self.printed.len() && candidates.len() < LOOK_AHEAD {
            if let Some(end) = breaks::after_heading(wording, wanted, self.raw(at)) {
                self.split(at, end);
            }
            if self.printed[at].text == wanted.text() {
                return self.accept(wanted, at..at + 1, wording);
            }
            if !self.extras.is_plain_wording(&self.printed[at]) && !self.is_title_of(wanted, at) {
                if let Some(count) = self.lines_that_match(wanted, later, at) {
                    return self.accept(wanted, at..at + count, wording);
                }
                candidates.push(at);
                if !self.is_excusable(at) {
                    strays += 1;
                    if strays == MOST_STRAYS || !self.has_lines_to_spare(later, at) {
                        break;
                    }
                }
            }
            at += 1;
        }
        self.miss(wanted, &candidates, wording, later);
    }

    fn raw(&self, at: usize) -> &'a str {
        &self.actual[self.printed[at].range.clone()]
    }

    /// `offset` is within the line.
    fn split(&mut self, at: usize, offset: usize) {
        let start = self.printed[at].range.start;
        let (first, rest) = self.raw(at).split_at(offset);
        let rest = Line::new(rest, start + offset);
        if !rest.text.is_empty() {
            self.printed[at] = Line::new(first, start);
            self.printed.insert(at + 1, rest);
        }
    }

    fn is_excusable(&self, at: usize) -> bool {
        self.extras.judge(&self.printed[at], self.slot(at, true)) == Likeness::Same
    }

    /// `Table of size 1` could pass for the row `1`, but not if that row comes next.
    fn is_title_of(&self, wanted: &Wanted<'_>, at: usize) -> bool {
        let is_it = |line: &Line<'_>| skeleton(&line.text) == skeleton(wanted.text());
        self.found.pairs.is_empty()
            && !is_it(&self.printed[at])
            && self.printed.iter().skip(at + 1).take(2).any(is_it)
            && self.is_excusable(at)
    }

    /// Whether there would still be a line for each answer, without the one at `at`.
    fn has_lines_to_spare(&self, later: &[Wanted<'_>], at: usize) -> bool {
        let answers = later.iter().filter(|it| it.is_answer()).take(LOOK_AHEAD);
        let lines = self.printed.iter().skip(at + 1).take(2 * LOOK_AHEAD);
        lines.filter(|line| !self.extras.is_plain_wording(line)).count() > answers.count()
    }

    /// How many lines from `at` on say what `wanted` does. A line that goes on to the next expected one
    /// is split.
    fn lines_that_match(
        &mut self,
        wanted: &Wanted<'_>,
        later: &[Wanted<'_>],
        at: usize,
    ) -> Option<usize> {
        let comparer = self.comparer;
        let is_whole = comparer.is_same(wanted, &self.printed[at].text);
        let next_has_its_own = next_answer(later).is_none_or(|next| {
            self.printed.get(at + 1).is_some_and(|line| comparer.is_same(next, &line.text))
        });
        if is_whole && next_has_its_own {
            return Some(1);
        }
        let is_wording = |rest: &str| self.is_wording_after_answer(rest, at);
        if let Some(end) = breaks::after_answer(comparer, wanted, later, self.raw(at), is_wording) {
            self.split(at, end);
            return Some(1);
        }
        if is_whole { Some(1) } else { breaks::pieces(comparer, wanted, self.printed.range(at..)) }
    }

    /// Such as the `Next guess:` of `Too high! Next guess:`.
    fn is_wording_after_answer(&self, rest: &str, at: usize) -> bool {
        let rest = Line::new(rest, 0);
        let reading = Reading::plain(&rest.text);
        let asks = self.is_before_read(at)
            && rest.text.starts_with(char::is_uppercase)
            && !reading.has_verdict()
            && is_prompt(&rest.text, &reading, rest.has_newline);
        !rest.text.is_empty() && (asks || self.extras.is_plain_wording(&rest))
    }

    fn is_before_read(&self, at: usize) -> bool {
        self.moment.is_before_read && at + 1 == self.printed.len()
    }

    fn accept(&mut self, wanted: &Wanted<'_>, lines: Range<usize>, wording: &[Wanted<'_>]) {
        let actual = self.printed[lines.start].range.start..self.printed[lines.end - 1].range.end;
        self.set_aside(lines.start, wording);
        if !self.found.is_wrong() {
            self.found.pairs.push(Pair { expected: wanted.line.range.clone(), actual });
            self.printed.drain(..lines.len());
        }
    }

    /// No line says what this answer does. One of the `candidates` may have been meant to.
    fn miss(
        &mut self,
        wanted: &Wanted<'_>,
        candidates: &[usize],
        wording: &[Wanted<'_>],
        later: &[Wanted<'_>],
    ) {
        let likeness = |at: usize| self.comparer.likeness(wanted, &self.printed[at].text);
        let is_for_later = |at: usize| {
            next_answer(later)
                .is_some_and(|next| self.comparer.is_same(next, &self.printed[at].text))
        };
        let meant = candidates.iter().copied().take_while(|&at| !is_for_later(at));
        let meant = meant.filter(|&at| !self.is_aside(wanted, at));
        let best =
            meant.min_by_key(|&at| (!resembles(wanted, &self.printed[at].text), likeness(at)));
        let kind = match best.map(likeness) {
            None if wanted.form.role == Role::Constant => ProblemKind::LacksConstant,
            Some(Likeness::Unsure) => ProblemKind::Unsure,
            _ => ProblemKind::Wrong,
        };
        let actual = best.map(|at| self.printed[at].range.clone());
        if let Some(at) = best.filter(|_| kind == ProblemKind::Unsure) {
            self.set_aside(at, wording);
            self.printed.pop_front();
        }
        if !self.found.is_wrong() {
            self.found.problems.push(Problem {
                kind,
                expected: Some(wanted.line.range.clone()),
                actual,
            });
        }
    }

    /// Whether a line is clearly a prompt or a courtesy, and no attempt at this answer.
    fn is_aside(&self, wanted: &Wanted<'_>, at: usize) -> bool {
        let line = &self.printed[at].text;
        let reading = Reading::plain(line);
        let is_idle = reading.is_pleasantry() && wanted.texts.is_empty()
            || self.is_before_read(at) && line.ends_with([':', '?', '>']);
        is_idle && !resembles(wanted, line) && (reading.values.is_empty() || !wanted.has_result())
    }

    fn slot(&self, at: usize, replaces_wording: bool) -> Slot {
        let is_last = at + 1 == self.printed.len();
        Slot { is_last, is_leading: self.found.pairs.is_empty(), replaces_wording }
    }

    /// `Max:` where `Min:` belongs, if each heads its own lines in this passage.
    fn is_other_heading(&self, wanted: &Wanted<'_>, line: &Line<'_>) -> bool {
        let is_heading = |it: &Wanted<'_>| it.line.has_newline && it.text().ends_with(':');
        let says = |it: &Wanted<'_>| skeleton(it.text()) == skeleton(&line.text);
        let mut headings = self.wanted.windows(2).take(LOOK_AHEAD).filter(|it| it[1].is_answer());
        let heads_an_answer = headings.clone().any(|it| std::ptr::eq(&it[0], wanted));
        is_heading(wanted)
            && heads_an_answer
            && !says(wanted)
            && headings.any(|it| is_heading(&it[0]) && says(&it[0]))
    }

    /// Accounts for the next `count` lines as the expected `wording`, or else as problems.
    fn set_aside(&mut self, count: usize, wording: &[Wanted<'_>]) {
        let is_spoken_for = |&at: &usize| {
            let line = &self.printed[at];
            self.is_before_read(at) && !line.has_newline || self.extras.is_plain_wording(line)
        };
        let mut unclaimed = wording.len().saturating_sub((0..count).filter(is_spoken_for).count());
        for at in 0..count {
            let line = &self.printed[at];
            let misquoted = (wording.iter().take(LOOK_AHEAD))
                .find(|it| line::misquotes(it, &line.text) || self.is_other_heading(it, line));
            let mut likeness = self.extras.judge(line, self.slot(at, false));
            if likeness == Likeness::Unsure && unclaimed > 0 {
                likeness = self.extras.judge(line, self.slot(at, true));
                unclaimed -= 1;
            }
            let kind = match likeness {
                Likeness::Same if misquoted.is_none() => continue,
                Likeness::Unsure if misquoted.is_none() => ProblemKind::Unsure,
                _ => ProblemKind::Wrong,
            };
            let expected = misquoted.map(|it| it.line.range.clone());
            self.found.problems.push(Problem { kind, expected, actual: Some(line.range.clone()) });
            if self.found.is_wrong() || self.found.unsure() >= MOST_PROBLEMS {
                break;
            }
        }
        self.printed.drain(..count);
    }
}

fn resembles(wanted: &Wanted<'_>, line: &str) -> bool {
    if wanted.layout == Layout::Prose && !wanted.reading.words.is_empty() {
        Reading::plain(line).major_words().any(|word| wanted.reading.has(word.id))
    } else {
        is_row(line) && !cells(line).is_empty()
    }
}
