//! What a run comes to.

use serde::{Deserialize, Serialize};

use super::flaw::{Differences, Flaw};
use super::{Fault, Policy, Share, Slip, Subject, Wording};
use crate::dialogue::Recording;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Judgement {
    /// The lowest share of all that was found.
    pub share: Share,
    pub fault: Option<Fault>,
    /// Each distinct slip that costs something, once.
    pub slips: Vec<Slip>,
    /// The open questions, if nothing else fails the case.
    pub unsure: Vec<Wording>,
    /// What the decision is about that has given the fault its share.
    pub decided: Option<Subject>,
    /// What each decision is about that bears on it, and each kind of slip that it has.
    pub used: Vec<Subject>,
    /// All the rest follows from this and the policy.
    pub(super) found: Differences,
}

impl Judgement {
    pub fn failed(fault: Fault) -> Self {
        Self::of(Some(Flaw::fatal(fault)))
    }

    /// With no slips, and before any decision.
    pub(super) fn of(flaw: Option<Flaw>) -> Self {
        Self {
            share: flaw.as_ref().map_or(Share::ALL, |flaw| flaw.share),
            fault: flaw.as_ref().map(|flaw| flaw.fault.clone()),
            slips: Vec::new(),
            unsure: Vec::new(),
            decided: None,
            used: Vec::new(),
            found: flaw.map(Differences::from).unwrap_or_default(),
        }
    }

    /// Makes a question of its first flaw.
    #[cfg(test)]
    pub fn ask(&mut self, wording: Wording) {
        self.found.flaws[0].certainty = super::flaw::Certainty::Open(wording.into());
    }

    /// As it stands under `policy`, whatever was decided before.
    pub fn settle(&mut self, policy: &Policy, run: &Recording) {
        *self = std::mem::take(&mut self.found).settled(policy, run);
    }

    /// Whatever else was found, the case now earns nothing.
    pub fn fail(&mut self, fault: Fault) {
        self.found.flaws.insert(0, Flaw::fatal(fault.clone()));
        self.share = Share::NONE;
        self.fault = Some(fault);
        self.unsure.clear();
    }

    /// They count only if staff accept the fault that it has.
    pub fn add_hidden_flaws(&mut self, behind: Self, policy: &Policy, run: &Recording) {
        self.found.flaws.extend(behind.found.flaws);
        self.settle(policy, run);
    }

    pub fn add_slip(&mut self, slip: Slip, policy: &Policy, run: &Recording) {
        self.found.slips.insert(0, slip);
        self.settle(policy, run);
    }

    /// The first that would leave nothing and is no question, if nothing were decided.
    pub fn sure_fault(&self) -> Option<&Fault> {
        self.found.flaws.iter().find(|flaw| flaw.fails_for_sure()).map(|flaw| &flaw.fault)
    }

    /// Each wording that is or was a question, be it answered or not.
    pub fn habits(&self) -> impl Iterator<Item = &Wording> {
        self.found.flaws.iter().filter_map(Flaw::question).map(|question| &question.wording)
    }

    pub fn fault_that_asks(&self, wording: &Wording) -> Option<&Fault> {
        let asks =
            |flaw: &&Flaw| flaw.question().is_some_and(|asked| asked.wording.is_like(wording));
        self.found.flaws.iter().find(asks).map(|flaw| &flaw.fault)
    }

    /// Whether it ended badly, be that only a minor fault.
    pub fn has_bad_ending(&self) -> bool {
        self.found.flaws.iter().any(|flaw| matches!(flaw.fault, Fault::Ending(..)))
    }

    /// Those of another run of its case.
    pub fn add_slips_of(&mut self, other: Self) {
        for slip in other.slips {
            slip.clone().add_to(&mut self.slips);
            slip.add_to(&mut self.found.slips);
        }
    }

    /// Leaves out what lies too far from each difference for any report to show.
    pub fn abridge(&mut self) {
        let flaws = self.found.flaws.iter_mut().map(|flaw| &mut flaw.fault);
        for fault in flaws.chain(&mut self.fault) {
            if let Fault::Output(difference) | Fault::Ending(_, Some(difference)) = fault {
                difference.abridge();
            }
        }
        self.slips.iter_mut().chain(&mut self.found.slips).for_each(|slip| slip.example.abridge());
    }

    /// Whether more differs than spacing, punctuation and letter case, whatever has been decided.
    pub fn differs_in_words(&self) -> bool {
        self.found.differs_in_words()
    }

    /// Whether it would have a fault if nothing were decided.
    pub fn has_flaws(&self) -> bool {
        self.fault.is_some() || !self.found.flaws.is_empty()
    }

    /// Of two with one share, that with a fault is the worse.
    pub fn is_worse_than(&self, other: &Self) -> bool {
        (self.share, self.fault.is_none()) < (other.share, other.fault.is_none())
    }

    /// Whether it is worse, or has a slip that the other lacks.
    pub fn adds_to(&self, other: &Self) -> bool {
        self.is_worse_than(other) || self.slips.iter().any(|slip| !slip.is_among(&other.slips))
    }
}
