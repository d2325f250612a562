//! Comparing one stretch of output with what was expected there.

use std::ops::Range;
use std::sync::Arc;

use super::decisions::{self, Decided};
use super::facts::{self, Fact, Statement};
use super::learnt::{Facts, LearntJudge, Moment, Pair, Pairing, ProblemKind};
use super::offsets::Offsets;
use super::placeholders::fill;
use super::skeleton::rewordings;
use super::verdict::{Difference, Nature, Place, Side, Slip};
use super::wording::Wording;
use super::{Policy, Share, SlipDetail, SlipKind, minor, slips, stop, without_facts};
use crate::dialogue::Template;
use crate::text::decode;

/// One exchange's stdout or stderr, or one file.
#[derive(Clone)]
pub struct Passage<'a> {
    pub place: Place,
    pub expected: Arc<str>,
    pub actual: Arc<str>,
    pub basis: Basis<'a>,
}

/// What tells an answer from wording. With neither facts nor a lesson, every word counts.
#[derive(Clone, Copy, Default)]
pub struct Basis<'a> {
    pub facts: &'a [Fact],
    /// For the lines that no fact matches.
    pub learnt: Option<(&'a LearntJudge<'a>, Moment)>,
}

#[derive(Default)]
pub struct Differences {
    /// With the share of the marks that it leaves.
    pub fault: Option<(Share, Difference)>,
    pub slips: Vec<Slip>,
    pub unsure: Vec<Wording>,
}

impl Differences {
    /// Whether more differs than spacing, punctuation and letter case.
    pub fn differs_in_words(&self) -> bool {
        self.fault.is_some() || self.slips.iter().any(|slip| slip.kind == SlipKind::Wording)
    }

    pub fn fails_outright(&self) -> bool {
        matches!(self.fault, Some((Share::NONE, _)))
    }

    /// The costlier fault stays, or the surer, or else the earlier.
    pub fn add_fault(&mut self, share: Share, difference: Difference) {
        let rank = (share, difference.nature == Nature::Unsure);
        if self.fault.as_ref().is_none_or(|(kept, it)| rank < (*kept, it.nature == Nature::Unsure))
        {
            self.fault = Some((share, difference));
        }
    }
}

impl<'a> Passage<'a> {
    /// With `stops`, the case ends here, and whatever follows the expected text is left out.
    ///
    /// With `stops`, `Move: ` against `Move: Bye` leaves `Move: ` on both sides.
    pub fn new(
        place: Place,
        template: &Template,
        actual: &[u8],
        basis: Basis<'a>,
        stops: bool,
    ) -> Self {
        let actual = decode(actual);
        let expected = fill(template, &actual, stops).into();
        let mut passage = Self { place, expected, actual: actual.into(), basis };
        if stops && passage.expected != passage.actual {
            passage.actual = passage.actual[..passage.reach()].into();
        }
        passage
    }

    fn reach(&self) -> usize {
        let Self { expected, actual, .. } = self;
        let (wanted, printed) = self.statements();
        match self.basis.learnt {
            Some((learnt, moment)) if wanted.is_empty() && !stop::is_start_of(expected, actual) => {
                learnt.reach(expected, actual, moment)
            }
            _ => stop::reach(expected, actual, &wanted, &printed),
        }
    }

    /// The facts that were expected, and those that were printed.
    ///
    /// `A wins` against `A draw` might give the fact `winner` on one side, and `draw` on the other.
    pub fn statements(&self) -> (Vec<Statement<'a>>, Vec<Statement<'a>>) {
        let opening =
            matches!(self.place, Place::Stdout { exchange: 0 } | Place::Stderr { exchange: 0 });
        let wanted = facts::statements(self.basis.facts, &self.expected, !opening);
        let printed = facts::statements(self.basis.facts, &self.actual, !opening);
        (wanted, printed)
    }

    /// The fault, if any, and the slips unless that fault fails the case.
    ///
    /// `Total: 5` against `total: 5` gives one slip, and against `total: 6` only a fault.
    pub fn compare(&self, policy: &Policy) -> Differences {
        if self.expected == self.actual {
            return Differences::default();
        }
        match decisions::apply(policy.decisions(), &self.expected, &self.actual) {
            Some(decided) => self.compare_as_decided(decided, policy),
            None => self.compare_as_it_stands(policy),
        }
    }

    /// A decided difference that leaves less than all is still the fault or the slip that it was.
    fn compare_as_decided(
        &self,
        Decided { expected, share, at }: Decided,
        policy: &Policy,
    ) -> Differences {
        let mut found =
            Self { expected: expected.into(), ..self.clone() }.compare_as_it_stands(policy);
        let example = self.difference(at, Nature::Decided);
        if share == Share::ALL {
            return found;
        }
        if share == Share::NONE || self.compare_as_it_stands(policy).fault.is_some() {
            found.add_fault(share, example);
        } else {
            let Wording { expected, printed } = wording_of(&example);
            let detail = SlipDetail::replaced(&expected, &printed);
            found.slips.push(Slip {
                kind: SlipKind::Wording,
                detail,
                share,
                example,
                is_decided: true,
            });
        }
        found
    }

    fn compare_as_it_stands(&self, policy: &Policy) -> Differences {
        if self.expected == self.actual {
            return Differences::default();
        }
        let (mut found, answers) = self.faults(policy);
        if found.fails_outright() {
            return self.as_board_twice(&found, policy).unwrap_or(found);
        }
        found.slips = self.slips(&answers, policy);
        // An absent minor fact is also an absent line, and is reported once.
        if found.fault.is_some() {
            found.slips.retain(|slip| slip.kind != SlipKind::Wording);
        }
        found
    }

    /// The minor fault, if all is right without one copy of a board that was printed twice.
    fn as_board_twice(&self, found: &Differences, policy: &Policy) -> Option<Differences> {
        let share = Some(policy.minor_share()).filter(|&share| share > Share::NONE)?;
        let mut shorter = minor::without_repeated_board(&self.actual).into_iter();
        shorter.find(|text| {
            Self { actual: text.as_str().into(), ..self.clone() }.is_without_fault(policy)
        })?;
        let difference = Difference { nature: Nature::BoardTwice, ..found.fault.clone()?.1 };
        Some(Differences { fault: Some((share, difference)), ..Differences::default() })
    }

    pub fn is_without_fault(&self, policy: &Policy) -> bool {
        self.faults(policy).0.fault.is_none()
    }

    /// The differences that are more than slips, and the answers that a lesson has paired.
    ///
    /// `Hi! A wins` against `Hello! A wins` has one, unless it is known that only the winner matters.
    fn faults(&self, policy: &Policy) -> (Differences, Vec<Pair>) {
        let mut found = Differences::default();
        let (wanted, printed) = self.statements();
        if !self.basis.facts.is_empty() {
            found.fault = self.wrong_fact(&wanted, &printed);
        } else if self.basis.learnt.is_none() {
            found.fault = self
                .fault_without_facts()
                .map(|at| (Share::NONE, self.difference(at, Nature::Text)));
        }
        let Some((learnt, moment)) = self.basis.learnt else { return (found, Vec::new()) };
        let [expected, actual] =
            [wanted, printed].map(|side| side.into_iter().map(|it| it.range).collect());
        let Pairing { pairs, problems } =
            learnt.pair(&self.expected, &self.actual, &Facts { expected, actual }, moment);
        for problem in problems {
            let at = Offsets {
                expected: problem.expected.map(|line| first_in(&self.expected, line)),
                actual: problem.actual.map(|line| first_in(&self.actual, line)),
            };
            let (share, nature) = match problem.kind {
                ProblemKind::LacksConstant => (policy.minor_share(), Nature::Text),
                ProblemKind::Unsure => (Share::NONE, Nature::Unsure),
                ProblemKind::Wrong => (Share::NONE, Nature::Text),
            };
            let difference = self.difference(at, nature);
            found
                .unsure
                .extend((problem.kind == ProblemKind::Unsure).then(|| wording_of(&difference)));
            found.add_fault(share, difference);
        }
        (found, pairs)
    }

    fn wrong_fact(
        &self,
        wanted: &[Statement<'_>],
        printed: &[Statement<'_>],
    ) -> Option<(Share, Difference)> {
        let mut wrong = facts::first_wrong(wanted, printed)?;
        // A fact is not absent merely because a small slip hides it from its pattern.
        if facts::only_omits(wanted, printed) {
            self.fault_without_facts()?;
        }
        wrong.at.actual = wrong.at.actual.or_else(|| self.printed_in_place_of(wrong.at.expected?));
        Some((wrong.share, self.difference(wrong.at, wrong.nature)))
    }

    fn fault_without_facts(&self) -> Option<Offsets> {
        without_facts::first_fault(&self.expected, &self.actual)
    }

    /// The line that stands where the expected line at this offset should, if there is just one.
    ///
    /// For `A wins` in the lines `Done`, `A wins` against `Done`, `Oops`, it gives the offset of `Oops`.
    fn printed_in_place_of(&self, offset: usize) -> Option<usize> {
        let rewordings = rewordings(&self.expected, &self.actual);
        let rewording = rewordings.iter().find(|rewording| rewording.expected.contains(&offset))?;
        let both = is_one_line(&self.expected[rewording.expected.clone()])
            && is_one_line(&self.actual[rewording.actual.clone()]);
        if both { rewording.offsets(&self.expected, &self.actual).actual } else { None }
    }

    /// Every difference as a slip, with the share that the policy gives its kind.
    ///
    /// `Your move:` against `your move` gives a slip of letter case and one of punctuation.
    pub fn slips(&self, answers: &[Pair], policy: &Policy) -> Vec<Slip> {
        let found = slips::find_slips(&self.expected, &self.actual, answers).into_iter();
        found
            .map(|slips::FoundSlip { kind, detail, at }| Slip {
                kind,
                detail,
                share: policy.share(kind),
                example: self.difference(at, Nature::Slip(kind)),
                is_decided: false,
            })
            .collect()
    }

    pub fn difference(&self, at: Offsets, nature: Nature) -> Difference {
        Difference {
            place: self.place.clone(),
            expected: Side { text: self.expected.clone(), at: at.expected },
            actual: Side { text: self.actual.clone(), at: at.actual },
            nature,
        }
    }
}

fn wording_of(difference: &Difference) -> Wording {
    let sides = [&difference.expected, &difference.actual];
    let [expected, printed] = sides.map(|side| side.line().unwrap_or_default().trim().to_owned());
    Wording { expected, printed }
}

/// The offset of the line's first character that is not a space.
fn first_in(text: &str, line: Range<usize>) -> usize {
    line.end - text[line].trim_start().len()
}

fn is_one_line(text: &str) -> bool {
    text.trim().lines().count() == 1
}
