//! The failure that a search is for, and what counts as mending it.

use std::cmp::Reverse;

use super::Search;
use crate::dialogue::Outcome;
use crate::judge::{Judgement, SlipKind};
use crate::mark::Builds;
use crate::mark::judge::judge_cases;
use crate::mark::play::{Circumstances, Take, batches, play_case};
use crate::results::{Mistake, Played, Row, Verdict, failures};
use crate::sys::Worker;

/// An edit is screened on up to this many failing cases, and as many others.
const MOST_SAMPLED: usize = 8;
/// A run that must be stopped takes about as long as this many others.
const COST_OF_A_HANG: usize = 40;
/// So does starting a runtime again, after a run that had to be ended in the middle.
const COST_OF_A_RESTART: usize = 8;

pub struct Target<'a> {
    search: Search<'a>,
    /// The shortest of `rows`.
    pub example: &'a Row,
    /// Those of one problem, which must all be mended.
    rows: Vec<&'a Row>,
    /// All that its program played, the shortest first.
    pub all: Vec<&'a Row>,
}

pub struct Mended {
    pub cases: Vec<String>,
    /// Whether no failure is left.
    pub is_whole: bool,
}

impl<'a> Target<'a> {
    /// The commonest failure that has no sure hint. With no failure, cases whose output came at the
    /// wrong time or in other words will do.
    pub fn next(search: Search<'a>, rows: &'a [Row]) -> Option<Self> {
        let mut played: Vec<_> = rows.iter().filter(|row| row.played().is_some()).collect();
        played.retain(|row| row.verdict() != Verdict::Advice);
        played.sort_by_key(|row| (row.is_extra(), length(row)));
        let open = played.iter().copied().filter(|row| {
            let is_editable = !search.builds.get(row.program).editable_files().is_empty();
            is_editable && row.doubt_of_cause().is_none() && !is_explained(row)
        });
        let failed = failures(open.clone().filter(|row| row.verdict() == Verdict::Fail));
        let commonest = failed.into_iter().min_by_key(|failure| {
            (
                failure.rows[0].is_extra(),
                !failure.rows[0].unsure().is_empty(),
                Reverse(failure.rows.len()),
            )
        });
        let mut alike = match commonest {
            Some(failure) => failure.rows,
            None => open.filter(|row| has_telling_slip(row)).collect(),
        };
        let example = *alike.first()?;
        for rows in [&mut alike, &mut played] {
            rows.retain(|row| row.program == example.program);
        }
        Some(Self { search, example, rows: alike, all: played })
    }

    pub fn program(&self) -> usize {
        self.example.program
    }

    pub fn names(&self) -> Vec<String> {
        self.rows.iter().map(|row| row.name.clone()).collect()
    }

    /// The example, and then some that failed and some that did not, by turns.
    pub fn sample(&self) -> Vec<&'a Row> {
        let others = self.all.iter().copied().filter(|row| row.name != self.example.name);
        let (failed, passed): (Vec<_>, Vec<_>) = others.partition(|row| row.went_wrong());
        let mut sample = Vec::new();
        for rows in [passed, failed] {
            let step = rows.len().div_ceil(MOST_SAMPLED).max(1);
            sample.extend(rows.into_iter().step_by(step).enumerate());
        }
        sample.sort_by_key(|(place, _)| *place);
        [self.example].into_iter().chain(sample.into_iter().map(|(_, row)| row)).collect()
    }

    /// Goes by a glance at each of `rows`, and stops at the first that rules the edit out. Also gives
    /// the cost, in runs.
    pub fn screen(
        &self,
        rows: &[&Row],
        edited: &Builds<'_>,
        worker: &Worker,
    ) -> (Option<Mended>, usize) {
        let mut cost = 0;
        let is_hosted = edited.get(self.program()).runner.is_hosted();
        let glances = rows.iter().map(|&row| {
            let take = self.play(row, edited, worker)?;
            let played = take.at_a_glance.played()?.clone();
            cost += take.close.runs
                + match played.run.outcome {
                    Outcome::OutOfTime(_) | Outcome::Slept(_) => COST_OF_A_HANG,
                    Outcome::StillAsking | Outcome::TooMuchOutput(_) if is_hosted => {
                        COST_OF_A_RESTART
                    }
                    _ => 0,
                };
            Some((row, played))
        });
        // A glance knows no habits, so where most cases show one, a question may be no more than that.
        let with_habits = self.all.iter().filter(|row| row.habits().next().is_some());
        let has_habits =
            self.example.unsure().is_empty() && 2 * with_habits.count() > self.all.len();
        (self.weigh(glances, |judgement| has_habits && !judgement.unsure.is_empty()), cost)
    }

    /// Plays every case, and judges them together.
    pub fn confirm(&self, edited: &Builds<'_>, worker: &Worker) -> Option<Mended> {
        let Search { examiner, chosen, .. } = self.search;
        let cases =
            chosen.cases.iter().copied().filter(|(group, _)| group.program == self.program());
        for batch in batches(cases, edited) {
            batch.play(examiner, edited, Circumstances::default(), worker).ok()?;
        }
        let mut takes = Vec::new();
        for row in &self.all {
            let take = self.play(row, edited, worker)?;
            // Each would have to be waited for.
            take.at_a_glance.played().filter(|played| !played.run.outcome.is_hang())?;
            takes.push(take);
        }
        let findings = judge_cases(examiner, &takes, &[], edited);
        let judged = self.all.iter().zip(findings);
        let judged = judged.map(|(&row, judged)| Some((row, judged.finding.played()?.clone())));
        self.weigh(judged, |judgement| self.asks_nothing_new(judgement))
    }

    /// Whether the copy with no edit does in `row` as the program itself did.
    pub fn is_faithful(&self, row: &Row, copy: &Builds<'_>, worker: &Worker) -> bool {
        let take = self.play(row, copy, worker);
        let after = take.as_ref().and_then(|take| take.at_a_glance.played());
        let both = after.zip(row.played());
        both.is_some_and(|(after, before)| match row.went_wrong() {
            true => after.judgement.fault.is_some(),
            false => {
                after.judgement.sure_fault().is_none() || before.judgement.sure_fault().is_some()
            }
        })
    }

    fn play(&self, row: &Row, edited: &Builds<'_>, worker: &Worker) -> Option<Take<'a>> {
        let Search { examiner, chosen, .. } = self.search;
        let &(group, case) = chosen.cases.iter().find(|(_, case)| case.name == row.name)?;
        play_case(examiner, group, case, edited, Circumstances::default(), worker).ok()
    }

    fn asks_nothing_new(&self, judgement: &Judgement) -> bool {
        let is_own_question = !self.example.unsure().is_empty();
        let is_known =
            |asked| self.all.iter().flat_map(|row| row.habits()).any(|it| it.is_like(asked));
        !is_own_question && !judgement.unsure.is_empty() && judgement.unsure.iter().all(is_known)
    }

    /// `None` if any case is worse, a slip being a pass, or if any of the problem's own is no better.
    fn weigh<'r>(
        &self,
        outcomes: impl Iterator<Item = Option<(&'r Row, Played)>>,
        is_excused: impl Fn(&Judgement) -> bool,
    ) -> Option<Mended> {
        let mut mended = Mended { cases: Vec::new(), is_whole: true };
        for outcome in outcomes {
            let (row, Played { judgement: after, .. }) = outcome?;
            let before = &row.played()?.judgement;
            let passes = after.fault.is_none() || is_excused(&after);
            let is_better = match row.went_wrong() {
                true => passes && !self.has_new_timing(&after),
                false => passes && after.slips.len() < before.slips.len(),
            };
            let is_worse = !passes
                && (after.share < before.share
                    || before.fault.is_none()
                    || (after.unsure.is_empty() && !before.unsure.is_empty()));
            let is_own = self.rows.iter().any(|own| own.name == row.name);
            if is_worse || (is_own && !is_better) {
                return None;
            }
            mended.is_whole &= passes;
            mended
                .cases
                .extend((is_own || (is_better && row.went_wrong())).then(|| row.name.clone()));
        }
        Some(mended)
    }

    /// Text at the wrong time is what several of these mistakes cause, so it is no sign of a mend.
    fn has_new_timing(&self, after: &Judgement) -> bool {
        let passed = self.all.iter().filter(|row| !row.went_wrong());
        let is_usual =
            |kind| passed.clone().flat_map(|row| row.slips()).any(|slip| slip.kind == kind);
        after.slips.iter().any(|slip| slip.kind.is_of_time() && !is_usual(slip.kind))
    }
}

fn length(row: &Row) -> Option<(usize, usize)> {
    row.played().map(|played| (played.run.exchanges.len(), played.run.printed().len()))
}

fn is_explained(row: &Row) -> bool {
    let is_sure = |mistake: &Mistake| {
        !matches!(
            mistake,
            Mistake::UnflushedPrompt(_) | Mistake::WrongOrder | Mistake::RestsOnUnset
        )
    };
    row.diagnosis.hints.iter().any(|hint| is_sure(&hint.mistake))
}

fn has_telling_slip(row: &Row) -> bool {
    let is_telling = |kind: SlipKind| kind.is_of_time() || kind == SlipKind::Wording;
    row.verdict() == Verdict::Slip && row.slips().iter().any(|slip| is_telling(slip.kind))
}
