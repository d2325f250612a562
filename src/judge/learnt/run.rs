//! A lesson, applied to the passages of one run.

use std::collections::BTreeSet;
use std::ops::Range;

use super::corpus::Moment;
use super::extras::Extras;
use super::lesson::Lesson;
use super::line::{Comparer, differ_only_in_form};
use super::number::Likeness;
use super::pairing::{Pairer, Pairing, ProblemKind};
use super::routine::{Habits, Routine, gist};
use super::typed::Typed;
use super::wanted::Wanted;
use crate::dialogue::{Recording, Transcript};
use crate::judge::board::{Line, lines};
use crate::judge::placeholders::fill;
use crate::text::decode;

pub struct LearntJudge<'a> {
    lesson: &'a Lesson,
    typed: Typed,
    routine: Routine<'a>,
}

/// Where the manifest's facts stand on each side, in order. Their lines are theirs to judge.
#[derive(Default)]
pub struct Facts {
    pub expected: Vec<Range<usize>>,
    pub actual: Vec<Range<usize>>,
}

impl<'a> LearntJudge<'a> {
    pub fn new(
        lesson: &'a Lesson,
        habits: &'a Habits,
        case: &'a Transcript,
        run: &Recording,
    ) -> Self {
        let routine = Routine { own: BTreeSet::new(), habits, case };
        let mut judge = Self { lesson, typed: Typed::of(case), routine };
        if run.exchanges.len() > 1 {
            judge.routine.own = judge.opening_wording(case, &decode(&run.exchanges[0].stdout));
        }
        judge
    }

    /// The gist of each line that the run opens with, unless it could stand for an answer.
    fn opening_wording(&self, case: &Transcript, opening: &str) -> BTreeSet<String> {
        const MOST_TRIED: usize = 50;
        let expected = fill(&case.exchanges[0].stdout, opening, false);
        let moment = Moment::of_stdout(case, 0);
        let wanted = self.wanted(lines(&expected), moment);
        let answers: Vec<_> = wanted.iter().filter(|it| it.is_answer()).take(MOST_TRIED).collect();
        let mut own = lines(opening);
        own.truncate(MOST_TRIED);
        let comparer = Comparer { lesson: self.lesson, typed: self.typed.at(0) };
        own.retain(|line| {
            answers.iter().all(|it| comparer.likeness(it, &line.text) == Likeness::Wrong)
        });
        own.iter().map(|line| gist(&line.text)).collect()
    }

    pub fn leaves_all_to_facts(&self) -> bool {
        self.lesson.is_covered_by_facts
    }

    /// Finds nothing to pair if only spacing, punctuation and letter case differ, and they do not count.
    pub fn pair(&self, expected: &str, actual: &str, facts: &Facts, moment: Moment) -> Pairing {
        let wanted = self.wanted(outside(lines(expected), &facts.expected), moment);
        if !wanted.iter().any(Wanted::is_particular) && differ_only_in_form(expected, actual) {
            return Pairing::default();
        }
        let printed = outside(lines(actual), &facts.actual);
        self.pairer(&wanted, moment, actual, printed).finish(false)
    }

    /// How much of `actual` answers to `expected`, in a case that stops there: its answers, and as many
    /// more lines as follow them in `expected`.
    pub fn reach(&self, expected: &str, actual: &str, moment: Moment) -> usize {
        let wanted = self.wanted(lines(expected), moment);
        let found = self.pairer(&wanted, moment, actual, lines(actual)).finish(true);
        if found.problems.iter().any(|problem| problem.kind == ProblemKind::Wrong) {
            return actual.len();
        }
        let unsure = found.problems.iter().filter_map(|problem| problem.actual.as_ref());
        let ends = found.pairs.iter().map(|pair| &pair.actual).chain(unsure);
        let answered = ends.map(|range| range.end).max().unwrap_or(0);
        let tail = wanted.iter().rev().take_while(|it| !it.is_answer()).count();
        let rest = lines(&actual[answered..]);
        let end = answered + rest[..tail.min(rest.len())].last().map_or(0, |line| line.range.end);
        let closing = wanted.last().map_or(expected, |last| &expected[last.line.range.end..]);
        end + if actual[end..].starts_with(closing) { closing.len() } else { 0 }
    }

    /// Whether `output` holds, just as they are, the lines of `expected` that a small slip could spoil.
    pub fn keeps_particulars(&self, expected: &str, output: &str, moment: Moment) -> bool {
        let wanted = self.wanted(lines(expected), moment);
        wanted.iter().filter(|it| it.is_particular()).all(|it| output.contains(it.text()))
    }

    fn wanted<'t>(&'t self, lines: Vec<Line<'t>>, moment: Moment) -> Vec<Wanted<'t>> {
        Wanted::all(lines, self.lesson, moment, self.typed.at(moment.exchange))
    }

    fn pairer<'t>(
        &'t self,
        wanted: &'t [Wanted<'t>],
        moment: Moment,
        actual: &'t str,
        printed: Vec<Line<'t>>,
    ) -> Pairer<'t> {
        let typed = self.typed.at(moment.exchange);
        Pairer {
            comparer: Comparer { lesson: self.lesson, typed },
            wanted,
            moment,
            extras: Extras::new(self.lesson, wanted, moment, typed, &self.routine),
            actual,
            printed: printed.into(),
            found: Pairing::default(),
        }
    }
}

fn outside<'t>(mut lines: Vec<Line<'t>>, facts: &[Range<usize>]) -> Vec<Line<'t>> {
    lines.retain(|line| {
        let next = facts.get(facts.partition_point(|fact| fact.end <= line.range.start));
        next.is_none_or(|fact| fact.start >= line.range.end)
    });
    lines
}
