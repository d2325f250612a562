//! From all that is wrong with a run, and what staff have decided, to what the run keeps.
//!
//! One answer settles one flaw. The others still count, so accepting a wording or a cause forgives
//! nothing that follows it.

use super::flaw::{Certainty, Differences, Flaw, Question};
use super::{
    Cause, CauseKind, Decision, Difference, Fault, Judgement, Nature, Policy, Share, Slip, Subject,
    Wording,
};
use crate::dialogue::Recording;

#[derive(Clone, Copy)]
enum Standing<'a> {
    Proved,
    /// Its words stand for a rival outcome.
    Contested,
    Decided(&'a Decision),
    Open,
}

/// A flaw that costs something.
struct Loss<'a> {
    flaw: &'a Flaw,
    standing: Standing<'a>,
    share: Share,
}

impl Differences {
    pub fn settled(self, policy: &Policy, run: &Recording) -> Judgement {
        let mut used = self.taken_in.clone();
        let mut losses = Vec::new();
        for flaw in &self.flaws {
            let standing = flaw.standing(policy, run);
            let share = standing.decision().map_or(flaw.share, |decision| decision.share);
            used.extend(standing.decision().map(|decision| decision.subject.clone()));
            if share < Share::ALL {
                losses.push(Loss { flaw, standing, share });
            }
        }
        let worst = losses.iter().min_by_key(|loss| (loss.share, loss.question().is_some()));
        // No answer could save a case that has a sure failure, so that asks nothing.
        let is_open = worst.is_some_and(|loss| loss.question().is_some());
        let questions = losses.iter().filter_map(Loss::question).filter(|_| is_open);

        let mut slips = self.priced_slips(policy, &mut used);
        if let Some(lost_at) = worst.and_then(Loss::where_the_dialogue_is_lost) {
            slips.retain(|slip| slip.example.place < lost_at.place);
        }
        // A slip that leaves nothing is a fault.
        let unforgiven = slips.iter().find(|slip| slip.share == Share::NONE);
        let unforgiven = unforgiven.map(|slip| Fault::Output(slip.example.clone()));
        let shares = slips.iter().map(|slip| slip.share).chain(worst.map(|loss| loss.share));
        Judgement {
            share: shares.min().unwrap_or(Share::ALL),
            unsure: questions.filter(|_| unforgiven.is_none()).cloned().collect(),
            fault: match is_open {
                true => unforgiven.or(worst.map(Loss::fault)),
                false => worst.map(Loss::fault).or(unforgiven),
            },
            decided: worst.and_then(|loss| Some(loss.standing.decision()?.subject.clone())),
            slips,
            used,
            found: self,
        }
    }

    /// Each distinct one that costs something.
    fn priced_slips(&self, policy: &Policy, used: &mut Vec<Subject>) -> Vec<Slip> {
        let mut slips = Vec::new();
        for mut slip in self.slips.iter().cloned() {
            if let Some(decision) = policy.on_slip(&slip) {
                used.push(decision.subject.clone());
                slip.share = decision.share;
                slip.is_decided = true;
            } else if !slip.is_decided {
                used.push(Subject::Slip(slip.kind));
                slip.share = policy.share(slip.kind);
            }
            if slip.share < Share::ALL {
                slip.add_to(&mut slips);
            }
        }
        slips
    }
}

impl Flaw {
    fn standing<'a>(&self, policy: &'a Policy, run: &Recording) -> Standing<'a> {
        if let (true, Some(decision)) =
            (run.rests_on_unset, policy.on_cause(&CauseKind::UnsetVariable.into()))
        {
            return Standing::Decided(decision);
        }
        let by_cause = || policy.on_cause(&Cause::of_symptom(&self.fault, run)?);
        let (decision, otherwise) = match (&self.certainty, &self.fault) {
            (Certainty::OneOfMany, _) => {
                (policy.on_cause(&CauseKind::WrongOutput.into()), Standing::Proved)
            }
            (Certainty::Open(question), _) if question.is_contested(policy) => {
                (by_cause(), Standing::Contested)
            }
            (Certainty::Open(Question { wording, .. }), fault) => {
                let quoted = || policy.on_habit(wording, fault.difference()?);
                let as_a_whole = || policy.on_cause(&CauseKind::WrongOutput.with(Cause::UNSURE));
                (policy.answer_to(wording).or_else(quoted).or_else(as_a_whole), Standing::Open)
            }
            // A lapse is never quoted: its words may be another student's habit, and be allowed for that.
            (Certainty::Proved, Fault::Output(difference))
                if difference.nature != Nature::Inconsistent =>
            {
                (policy.quoting(difference).or_else(by_cause), Standing::Proved)
            }
            (Certainty::Proved, _) => (by_cause(), Standing::Proved),
        };
        decision.map_or(otherwise, Standing::Decided)
    }
}

impl Question {
    /// Whether the words stand for another outcome: one for which they are accepted, or else the likeliest
    /// for which they are not rejected.
    fn is_contested(&self, policy: &Policy) -> bool {
        let share = |wording: &Wording| policy.answer_to(wording).map(|answer| answer.share);
        let accepted = self.contenders.iter().find(|wording| share(wording) > Some(Share::NONE));
        let owner = accepted.or(self.contenders.iter().find(|wording| share(wording).is_none()));
        owner.is_some_and(|owner| !owner.is_like(&self.wording))
            && share(&self.wording) != Some(Share::NONE)
    }
}

impl<'a> Standing<'a> {
    fn decision(self) -> Option<&'a Decision> {
        if let Self::Decided(decision) = self { Some(decision) } else { None }
    }
}

impl Loss<'_> {
    fn question(&self) -> Option<&Wording> {
        let question = self.flaw.question().filter(|_| matches!(self.standing, Standing::Open));
        Some(&question?.wording)
    }

    /// After a sure failure, what differs is more likely its consequence than a slip.
    fn where_the_dialogue_is_lost(&self) -> Option<&Difference> {
        let is_sure = self.share == Share::NONE && self.question().is_none();
        self.flaw.fault.difference().filter(|_| is_sure)
    }

    fn fault(&self) -> Fault {
        let mut fault = self.flaw.fault.clone();
        if let Fault::Output(Difference { nature, .. }) = &mut fault {
            match self.standing {
                Standing::Contested => *nature = Nature::Inconsistent,
                Standing::Decided(Decision { subject: Subject::Difference(_), .. }) => {
                    *nature = Nature::Decided;
                }
                Standing::Open | Standing::Proved | Standing::Decided(_) => {}
            }
        }
        fault
    }
}
