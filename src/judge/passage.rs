//! Comparing one stretch of output with what was expected there.

use std::sync::Arc;

use super::facts::{self, Fact, Statement};
use super::placeholders::fill;
use super::skeleton::rewordings;
use super::verdict::{Difference, Nature, Offsets, Place, Side, Slip};
use super::{Policy, Share, SlipKind, slips, stop, without_facts};
use crate::dialogue::Template;
use crate::text::decode;

/// One exchange's stdout or stderr, or one file.
pub struct Passage<'a> {
    pub place: Place,
    pub expected: Arc<str>,
    pub actual: Arc<str>,
    /// With none, every word counts.
    pub facts: &'a [Fact],
}

#[derive(Default)]
pub struct Differences {
    pub fault: Option<(Share, Difference)>,
    pub slips: Vec<Slip>,
}

impl Differences {
    /// Whether more differs than spacing, punctuation and letter case.
    pub fn differs_in_words(&self) -> bool {
        self.fault.is_some() || self.slips.iter().any(|slip| slip.kind == SlipKind::Wording)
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
        facts: &'a [Fact],
        stops: bool,
    ) -> Self {
        let actual = decode(actual);
        let expected = fill(template, &actual, stops).into();
        let mut passage = Self { place, expected, actual: actual.into(), facts };
        if stops && passage.expected != passage.actual {
            let (wanted, printed) = passage.statements();
            let reach = stop::reach(&passage.expected, &passage.actual, &wanted, &printed);
            passage.actual = passage.actual[..reach].into();
        }
        passage
    }

    /// The facts that were expected, and those that were printed.
    ///
    /// `A wins` against `A draw` might give the fact `winner` on one side, and `draw` on the other.
    pub fn statements(&self) -> (Vec<Statement<'a>>, Vec<Statement<'a>>) {
        let opening =
            matches!(self.place, Place::Stdout { exchange: 0 } | Place::Stderr { exchange: 0 });
        let wanted = facts::statements(self.facts, &self.expected, !opening);
        let printed = facts::statements(self.facts, &self.actual, !opening);
        (wanted, printed)
    }

    /// The fault, if any, and the slips unless that fault fails the case.
    ///
    /// `Total: 5` against `total: 5` gives one slip, and against `total: 6` only a fault.
    pub fn compare(&self, policy: &Policy) -> Differences {
        if self.expected == self.actual {
            return Differences::default();
        }
        let fault = self.fault();
        let mut slips = match &fault {
            Some((Share::NONE, _)) => Vec::new(),
            _ => self.slips(policy),
        };
        // An absent minor fact is also an absent line, and is reported once.
        if fault.is_some() {
            slips.retain(|slip| slip.kind != SlipKind::Wording);
        }
        Differences { fault, slips }
    }

    /// A difference that is more than a slip, with the share of the marks that it leaves.
    ///
    /// `Hi! A wins` against `Hello! A wins` is one, unless a fact says that only the winner matters.
    pub fn fault(&self) -> Option<(Share, Difference)> {
        if self.facts.is_empty() {
            return Some((Share::NONE, self.difference(self.fault_without_facts()?, Nature::Text)));
        }
        let (wanted, printed) = self.statements();
        let mut wrong = facts::first_wrong(&wanted, &printed)?;
        // A fact is not absent merely because a small slip hides it from its pattern.
        if facts::only_omits(&wanted, &printed) {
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
    pub fn slips(&self, policy: &Policy) -> Vec<Slip> {
        let found = slips::find_slips(&self.expected, &self.actual).into_iter();
        found
            .map(|slips::FoundSlip { kind, detail, at }| Slip {
                kind,
                detail,
                share: policy.share(kind),
                example: self.difference(at, Nature::Slip(kind)),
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

fn is_one_line(text: &str) -> bool {
    text.trim().lines().count() == 1
}
