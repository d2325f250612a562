//! What an assignment forgives, and at what price.

use serde::Deserialize;

use super::decisions::{Decision, Subject};
use super::{Cause, CauseKind, Difference, Fact, Share, Slip, SlipDetail, SlipKind, Wording};

#[derive(Debug, Clone)]
pub struct Policy {
    pub facts: Vec<Fact>,
    /// Without these, each case pays for all that is wrong in it, and no fault is minor.
    pub charges: Option<Charges>,
    /// Where two are about the same, the later counts.
    decisions: Vec<Decision>,
    shares: [Share; SlipKind::NAMES.len()],
}

/// What a mistake costs when it is charged once. The first three are parts of all the automatic marks.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Charges {
    pub slip: Share,
    pub wording: Share,
    pub all_slips: Share,
    /// What a case keeps.
    pub minor_fault_keeps: Share,
}

impl Default for Charges {
    fn default() -> Self {
        Self {
            slip: Share::less(99),
            wording: Share::less(97),
            all_slips: Share::less(90),
            minor_fault_keeps: Share::less(25),
        }
    }
}

impl Charges {
    pub fn of(self, kind: SlipKind) -> Share {
        if kind == SlipKind::Wording { self.wording } else { self.slip }
    }
}

impl Default for Policy {
    fn default() -> Self {
        let shares = [Share::less(10); SlipKind::NAMES.len()];
        let mut policy = Self { facts: Vec::new(), charges: None, decisions: Vec::new(), shares };
        policy.set_share(SlipKind::Wording, Share::less(15));
        policy
    }
}

impl Policy {
    pub fn share(&self, kind: SlipKind) -> Share {
        self.shares[kind as usize]
    }

    pub fn set_share(&mut self, kind: SlipKind, share: Share) {
        self.shares[kind as usize] = share;
    }

    pub fn minor_share(&self) -> Share {
        self.charges.map_or(Share::NONE, |charges| charges.minor_fault_keeps)
    }

    pub fn decisions(&self) -> &[Decision] {
        &self.decisions
    }

    /// What staff have decided for a cause. A decision that names its detail comes before one that does not.
    pub fn on_cause(&self, cause: &Cause) -> Option<&Decision> {
        let subjects = [cause.clone(), cause.kind.into()].map(Subject::Cause);
        let latest =
            |subject| self.decisions.iter().rfind(|decision| decision.subject.is_like(&subject));
        subjects.into_iter().find_map(latest)
    }

    pub fn answer_to(&self, question: &Wording) -> Option<&Decision> {
        self.on_wording(|answer| answer.is_like(question))
    }

    /// One that quotes the line of a question, or a line of the same form with other values.
    pub(super) fn on_habit(
        &self,
        question: &Wording,
        difference: &Difference,
    ) -> Option<&Decision> {
        let [expected, printed] = difference.lines();
        let is_example = |quote: &Wording| {
            quote.is_example_of(question) && quote.adopted(expected, printed).is_some()
        };
        self.on_wording(is_example).or_else(|| self.quoting(difference))
    }

    /// One that quotes these very lines, or a part of them.
    pub(super) fn quoting(&self, difference: &Difference) -> Option<&Decision> {
        let [expected, printed] = difference.lines();
        self.on_wording(|quote| {
            quote.is_within(expected, printed) && quote.adopted(expected, printed).is_some()
        })
    }

    /// A line that is quoted in part may have smaller slips of its own. A read too many is also a case of
    /// wanting more input.
    pub(super) fn on_slip(&self, slip: &Slip) -> Option<&Decision> {
        if slip.kind == SlipKind::Reads {
            let is_extra = slip.detail == SlipDetail::ExtraRead;
            return self.on_cause(&CauseKind::WantsInput.into()).filter(|_| is_extra);
        }
        let [expected, printed] = slip.example.lines();
        self.on_wording(|quote| {
            let adopted = quote.adopted(expected, printed);
            adopted.is_some_and(|line| slip.kind == SlipKind::Wording || line == printed)
        })
    }

    fn on_wording(&self, is_meant: impl Fn(&Wording) -> bool) -> Option<&Decision> {
        self.decisions.iter().rfind(|decision| match &decision.subject {
            Subject::Difference(wording) => is_meant(wording),
            Subject::Cause(_) | Subject::Slip(_) => false,
        })
    }

    pub fn decide(&mut self, decision: Decision) {
        if let Subject::Slip(kind) = decision.subject {
            self.set_share(kind, decision.share);
        }
        self.decisions.push(decision);
    }

    /// Any difference at all now fails a case.
    pub fn forgive_nothing(&mut self) {
        self.shares.fill(Share::NONE);
        self.decisions.clear();
        self.make_strict();
    }

    /// Whatever costs anything now costs the whole case.
    pub fn make_strict(&mut self) {
        self.charges = None;
        self.shares = self.shares.map(Share::all_or_nothing);
        self.facts.iter_mut().for_each(|fact| fact.share = fact.share.all_or_nothing());
        self.decisions.iter_mut().for_each(|it| it.share = it.share.all_or_nothing());
    }
}
