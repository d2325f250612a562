//! Rule 6: what the rules prove of each difference. Whatever they leave open is a question.
//!
//! From the cases alone, `Loss` for `Profit` looks just like `Gain` for `Profit`. So neither passes and
//! neither fails, until a TA says.

use std::ops::Range;

use super::crossing::{Crossing, Quotes};
use super::drawing::Layout;
use super::habits::Habits;
use super::item::{Kind, VALUE};
use super::lesson::{Lesson, Role};
use super::observation::{Change, OTHER_VALUE, Observation};
use super::observe::Observer;
use super::printed::Printed;
use super::scene::Scene;
use super::wanted::{self, Wanted};
use crate::judge::board::{Line, lines};
use crate::judge::flaw::Question;
use crate::judge::{Wording, without_facts};
use crate::text::thousands;

#[derive(Clone, Copy)]
pub struct LearntJudge<'a> {
    pub lesson: &'a Lesson,
    pub habits: &'a Habits,
    pub scene: Scene<'a>,
}

pub enum Proof {
    Wrong,
    /// The program's own other runs show it to be wrong.
    Inconsistent,
    /// It leaves out an opening line that is the same in every case.
    Minor,
    Question(Question),
}

/// Whole lines of each text that belong together, as byte ranges. Either may be empty.
pub struct Pair {
    pub expected: Range<usize>,
    pub actual: Range<usize>,
    /// `None` if they differ by slips at most.
    pub proof: Option<Proof>,
}

/// Of a long output, only so many right lines before the first difference and after the last are read.
const LINES_AROUND: usize = 100;
/// And only so many in all. What lies further is a question.
const MOST_LINES: usize = 20_000;

impl LearntJudge<'_> {
    /// Each line that holds one of the offsets under `facts`, on its side, is left to the facts.
    pub fn compare(&self, expected: &str, actual: &str, facts: [&[usize]; 2]) -> Vec<Pair> {
        let [mut old, mut new] = near_differences(lines(expected), lines(actual));
        for (side, facts) in [&mut old, &mut new].into_iter().zip(facts) {
            side.retain(|line| !facts.iter().any(|at| line.range.contains(at)));
        }
        let beyond = [&mut old, &mut new].map(|side| side.split_off(side.len().min(MOST_LINES)));
        let (wanted, printed) = self.habits.read(old, new, self.lesson, &self.scene);
        let is_plain =
            wanted.iter().all(|line| line.exact_text().is_none() && line.layout != Layout::Table);
        if is_plain && beyond[0].is_empty() && without_facts::faults(expected, actual).is_empty() {
            return Vec::new();
        }
        let regularity = &self.habits.routine.of(&wanted, &printed, &self.scene);
        let observations = Observer { wanted: &wanted, printed: &printed, regularity }.observe();
        let pair = |seen: &Observation| Pair {
            expected: span(wanted[seen.wanted.clone()].iter().map(|line| &line.line)),
            actual: span(&printed.lines[seen.printed.clone()]),
            proof: self.proof(seen, &wanted, &printed),
        };
        let mut pairs: Vec<_> = observations.iter().map(pair).collect();
        let [old, new] = &beyond;
        if !old.iter().map(|line| &line.text).eq(new.iter().map(|line| &line.text)) {
            let printed =
                format!("(other lines, after the first {} that differ)", thousands(MOST_LINES));
            let proof =
                Some(Proof::Question(Wording { expected: VALUE.to_owned(), printed }.into()));
            pairs.push(Pair { expected: span(old), actual: span(new), proof });
        }
        pairs
    }

    /// The length of the part of `actual` that answers to `expected`, where the case stops there.
    pub fn reach(&self, expected: &str, actual: &str) -> usize {
        let (wanted, printed) =
            self.habits.read(lines(expected), lines(actual), self.lesson, &self.scene);
        let regularity = &self.habits.routine.of(&wanted, &printed, &self.scene);
        let pairs = Observer { wanted: &wanted, printed: &printed, regularity }.pairs();
        let (paired, used) =
            pairs.last().map_or((0, 0), |pair| (pair.wanted + 1, printed.lines_of(&pair.span).end));
        let last = (used + wanted.len() - paired).min(printed.lines.len());
        printed.lines[..last].last().map_or(0, |line| line.range.end)
    }

    /// Whether `whole` has all of `expected` in which letter case or spacing counts, just as it stands.
    pub fn finds_exact_text(&self, expected: &str, whole: &str) -> bool {
        let wanted = wanted::read(lines(expected), self.lesson, &self.scene);
        wanted.iter().filter_map(Wanted::exact_text).all(|text| whole.contains(text))
    }

    fn proof(
        &self,
        seen: &Observation,
        wanted: &[Wanted<'_>],
        printed: &Printed<'_>,
    ) -> Option<Proof> {
        let Habits { wordings, frames, .. } = self.habits;
        let ask = |wording: Wording| {
            Some(Proof::Question(Question { wording, contenders: wordings.contenders(seen) }))
        };
        let is_left_out = seen.printed.is_empty();
        match seen.change {
            Change::None => return None,
            Change::Arranged => return Some(Proof::Question(seen.wording.clone().into())),
            _ if is_left_out && self.scene.is_opening() && self.lesson.opens_alike => {
                return Some(Proof::Minor);
            }
            Change::Wrong => {
                return Some(self.zero_in_words(seen, wanted, printed).unwrap_or(Proof::Wrong));
            }
            _ => {}
        }
        let place = self.scene.place();
        let crossing = match self.scene.is_opening() {
            true => Crossing::None,
            false => Quotes::find(seen, self.lesson, place).crossing(seen, wanted, frames),
        };
        let expected_words: Vec<_> =
            wanted[seen.wanted.clone()].iter().flat_map(|line| line.words.clone()).collect();
        match seen.change {
            _ if crossing == Crossing::Proved => Some(Proof::Wrong),
            Change::Routine if crossing == Crossing::None => None,
            Change::Routine => Some(Proof::Question(seen.wording.clone().into())),
            Change::Extra => Some(self.of_extra_line(seen, wanted, printed)),
            // A program that never answers has not said it in other words.
            Change::Missing if printed.lines.is_empty() && !wordings.has_any_answer() => {
                Some(Proof::Wrong)
            }
            _ if wordings.is_lapse(seen, place, &expected_words) => Some(Proof::Inconsistent),
            Change::Label
                if seen.form.role == Role::Label
                    && crossing == Crossing::None
                    && wordings.is_only_way(seen, place) =>
            {
                None
            }
            _ => ask(seen.wording.clone()),
        }
    }

    /// `No items` may do for `0 items`, though it lacks the value.
    fn zero_in_words(
        &self,
        seen: &Observation,
        wanted: &[Wanted<'_>],
        printed: &Printed<'_>,
    ) -> Option<Proof> {
        let [line] = &wanted[seen.wanted.clone()] else { return None };
        let items = seen.printed.clone().flat_map(|line| &printed.items[printed.items_of(line)]);
        let has_number =
            items.clone().any(|item| item.kind == Kind::Number && !self.scene.has_typed(item));
        let quotes = Quotes::find(seen, self.lesson, self.scene.place());
        let has_own_words = !seen.words.is_empty() && quotes.is_empty();
        let expected = line.with_its_zero().filter(|_| has_own_words && !has_number)?;
        let printed = seen.wording.printed.replace(OTHER_VALUE, VALUE);
        Some(Proof::Question(Wording { expected, printed }.into()))
    }

    fn of_extra_line(
        &self,
        seen: &Observation,
        wanted: &[Wanted<'_>],
        printed: &Printed<'_>,
    ) -> Proof {
        let place = self.scene.place();
        if !seen.words.is_empty() {
            let is_undue = self.habits.wordings.is_an_outcome(&seen.words, place);
            return if is_undue {
                Proof::Inconsistent
            } else {
                Proof::Question(seen.wording.clone().into())
            };
        }
        // Bare values where bare values belong are more answers, unless they only repeat the input first.
        let items = &printed.items[printed.items_of(seen.printed.start)];
        let is_echo =
            seen.printed.start == 0 && items.iter().all(|item| self.scene.has_typed(item));
        let ends_in_values = self.scene.next_prompt().is_none()
            && self.lesson.form("").is_some_and(|form| form.places.contains(&place));
        if (ends_in_values || wanted.iter().any(|line| line.name.is_empty())) && !is_echo {
            return Proof::Wrong;
        }
        // They name no habit by themselves, so the question says what they come with.
        let company = wanted.iter().find(|line| !line.is_wording()).or(wanted.first());
        Proof::Question(Question::from(Wording {
            expected: company.map(Wanted::general).unwrap_or_default(),
            printed: format!("(that, and also a line) {}", seen.wording.printed),
        }))
    }
}

fn span<'a>(lines: impl IntoIterator<Item = &'a Line<'a>>) -> Range<usize> {
    let ranges = lines.into_iter().map(|line| line.range.clone());
    ranges.reduce(|first, last| first.start..last.end).unwrap_or_default()
}

fn near_differences<'a>(mut old: Vec<Line<'a>>, mut new: Vec<Line<'a>>) -> [Vec<Line<'a>>; 2] {
    let is_same = |(old, new): &(&Line<'_>, &Line<'_>)| old.text == new.text;
    let before = old.iter().zip(&new).take_while(is_same).count().saturating_sub(LINES_AROUND);
    let after =
        old[before..].iter().rev().zip(new[before..].iter().rev()).take_while(is_same).count();
    for side in [&mut old, &mut new] {
        side.truncate(side.len() - after.saturating_sub(LINES_AROUND));
        side.drain(..before);
    }
    [old, new]
}
