//! Comparing one stretch of output with what was expected there.

use std::ops::Range;
use std::sync::Arc;

use super::decisions::{self, Decided};
use super::facts::{self, Fact, Statement, WrongFact};
use super::flaw::{Certainty, Differences, Flaw};
use super::learnt::{LearntJudge, Pair, Proof};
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
    pub learnt: Option<LearntJudge<'a>>,
}

impl Basis<'_> {
    fn pairs_every_line(&self) -> bool {
        self.learnt.is_some() && self.facts.is_empty()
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
            Some(learnt) if wanted.is_empty() && !stop::is_start_of(expected, actual) => {
                learnt.reach(expected, actual)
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

    /// `Total: 5` against `total: 5` gives one slip, and against `total: 6` only a flaw.
    ///
    /// Facts and the literal judge do not pair lines by their meaning, so they compare with an expected text
    /// that has taken in the decisions.
    pub fn compare(&self, policy: &Policy) -> Differences {
        if self.basis.pairs_every_line() || self.expected == self.actual {
            return self.compare_as_it_stands(policy);
        }
        match decisions::apply(policy.decisions(), &self.expected, &self.actual) {
            Some(decided) => self.compare_as_decided(decided, policy),
            None => self.compare_as_it_stands(policy),
        }
    }

    /// A decided difference that leaves less than all is still the fault or the slip that it was.
    fn compare_as_decided(&self, decided: Decided, policy: &Policy) -> Differences {
        let Decided { expected, share, at, subjects } = decided;
        let as_decided = Self { expected: expected.into(), ..self.clone() };
        let mut found =
            Differences { taken_in: subjects, ..as_decided.compare_as_it_stands(policy) };
        let example = self.difference(at, Nature::Decided);
        if share == Share::ALL {
            return found;
        }
        if share == Share::NONE || !self.flaws(policy).0.is_empty() {
            found.flaws.push(Flaw::new(share, example));
        } else {
            let Wording { expected, printed } = example.wording();
            let (kind, detail) = (SlipKind::Wording, SlipDetail::replaced(&expected, &printed));
            found.slips.push(Slip { kind, detail, share, example, is_decided: true });
        }
        found
    }

    fn compare_as_it_stands(&self, policy: &Policy) -> Differences {
        if self.expected == self.actual {
            return Differences::default();
        }
        let (flaws, pairs) = self.flaws(policy);
        let mut found = Differences { flaws, ..Differences::default() };
        let is_all_paired = self.basis.pairs_every_line();
        if found.fails_for_sure() {
            match self.as_board_twice(&found, policy) {
                Some(minor) => return minor.into(),
                None if !is_all_paired => return found,
                None => {}
            }
        }
        found.slips = self.slips(&pairs, policy);
        // An absent minor fact is also an absent line, and is reported once.
        if !found.flaws.is_empty() && !is_all_paired {
            found.slips.retain(|slip| slip.kind != SlipKind::Wording);
        }
        found
    }

    /// The minor fault, if all is right without one copy of a board that was printed twice.
    fn as_board_twice(&self, found: &Differences, policy: &Policy) -> Option<Flaw> {
        let share = Some(policy.minor_share()).filter(|&share| share > Share::NONE)?;
        let mut shorter = minor::without_repeated_board(&self.actual).into_iter();
        shorter.find(|text| {
            Self { actual: text.as_str().into(), ..self.clone() }.is_without_fault(policy)
        })?;
        let difference = found.worst()?.fault.difference()?.clone();
        Some(Flaw::new(share, Difference { nature: Nature::BoardTwice, ..difference }))
    }

    /// Whether it leaves the cursor at the start of a line.
    pub fn ends_its_line(&self) -> bool {
        self.expected.is_empty() || self.expected.ends_with('\n')
    }

    pub fn is_without_fault(&self, policy: &Policy) -> bool {
        self.flaws(policy).0.is_empty()
    }

    /// The differences that are more than slips, and the lines that a lesson has paired.
    ///
    /// `Hi! A wins` against `Hello! A wins` has one, unless it is known that only the winner matters.
    fn flaws(&self, policy: &Policy) -> (Vec<Flaw>, Vec<Pair>) {
        let mut flaws = Vec::new();
        let (wanted, printed) = self.statements();
        if !self.basis.facts.is_empty() {
            flaws.extend(self.wrong_facts(&wanted, &printed));
        } else if self.basis.learnt.is_none() {
            let faults = without_facts::faults(&self.expected, &self.actual).into_iter();
            flaws
                .extend(faults.map(|at| Flaw::new(Share::NONE, self.difference(at, Nature::Text))));
        }
        let Some(learnt) = self.basis.learnt else { return (flaws, Vec::new()) };
        let [wanted, printed] =
            [wanted, printed].map(|side| Vec::from_iter(side.iter().map(|fact| fact.range.start)));
        let pairs = learnt.compare(&self.expected, &self.actual, [&wanted, &printed]);
        flaws.extend(pairs.iter().filter_map(|pair| self.flaw_in(pair, policy)));
        (flaws, pairs)
    }

    fn flaw_in(&self, Pair { expected, actual, proof }: &Pair, policy: &Policy) -> Option<Flaw> {
        let (share, nature, certainty) = match proof.as_ref()? {
            Proof::Wrong => (Share::NONE, Nature::Text, Certainty::Proved),
            Proof::Inconsistent => (Share::NONE, Nature::Inconsistent, Certainty::Proved),
            Proof::Minor => (policy.minor_share(), Nature::Text, Certainty::Proved),
            Proof::Question(asked) => (Share::NONE, Nature::Unsure, Certainty::Open(asked.clone())),
        };
        let at = Offsets {
            expected: first_in(&self.expected, expected),
            actual: first_in(&self.actual, actual),
        };
        Some(Flaw { certainty, ..Flaw::new(share, self.difference(at, nature)) })
    }

    fn wrong_facts(&self, wanted: &[Statement<'_>], printed: &[Statement<'_>]) -> Vec<Flaw> {
        let all = facts::all_wrong(wanted, printed);
        // A fact is not absent merely because a small slip hides it from its pattern.
        if all.is_empty() || (facts::only_omits(wanted, printed) && self.has_only_small_slips()) {
            return Vec::new();
        }
        let flaws = all.into_iter().map(|WrongFact { mut at, nature, share }| {
            at.actual = at.actual.or_else(|| self.printed_in_place_of(at.expected?));
            Flaw::new(share, self.difference(at, nature))
        });
        flaws.collect()
    }

    fn has_only_small_slips(&self) -> bool {
        without_facts::faults(&self.expected, &self.actual).is_empty()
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
    pub fn slips(&self, pairs: &[Pair], policy: &Policy) -> Vec<Slip> {
        let found = slips::find_slips(&self.expected, &self.actual, pairs).into_iter();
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

/// The offset of the first character of these lines that is not a space. `None` if there are no lines.
fn first_in(text: &str, lines: &Range<usize>) -> Option<usize> {
    (!lines.is_empty()).then(|| lines.end - text[lines.clone()].trim_start().len())
}

fn is_one_line(text: &str) -> bool {
    text.trim().lines().count() == 1
}
