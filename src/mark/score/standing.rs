//! The verdict and the share that a finding has by itself.

use crate::assignment::{Credit, Marks};
use crate::judge::{Policy, Share, Subject};
use crate::results::{Blocked, Finding, Judged, Verdict};

pub struct Standing {
    pub judged: Judged,
    pub verdict: Verdict,
    pub share: Share,
    pub is_decided: bool,
    pub blocked: Option<Blocked>,
    /// The marks that a test gave itself. They are exact, and may be more than it is worth, or below 0.
    pub own_marks: Option<f64>,
}

impl Standing {
    /// A failure keeps what staff have decided for its cause, if they have.
    pub fn of(mut judged: Judged, policy: &Policy) -> Self {
        let is_advice = judged.credit == Credit::Advice;
        let decided = match &mut judged.finding {
            Finding::Played(played) => {
                played.judgement.settle(policy, &played.run);
                let is_by_cause = matches!(played.judgement.decided, Some(Subject::Cause(_)));
                is_by_cause.then_some(played.judgement.share)
            }
            _ if is_advice => None,
            other => other.cause().and_then(|cause| Some(policy.on_cause(&cause)?.share)),
        };
        let (found, share) = as_found(&judged.finding);
        let verdict = match found {
            _ if decided == Some(Share::ALL) => Verdict::Pass,
            Verdict::Fail if is_advice => Verdict::Advice,
            Verdict::Slip if is_advice => Verdict::Pass,
            verdict => verdict,
        };
        let blocked = match &judged.finding {
            Finding::Blocked(why) => Some(why.clone()),
            _ => None,
        };
        let share = decided.unwrap_or(share);
        let own_marks = own_marks(&judged).filter(|_| decided.is_none() && !is_advice);
        Self { judged, verdict, share, is_decided: decided.is_some(), blocked, own_marks }
    }

    /// It earns nothing, so no doubt of its run matters any more.
    pub fn block(&mut self, why: Blocked) {
        self.verdict = Verdict::Blocked;
        self.blocked = Some(why);
        self.judged.doubt = None;
        self.keep_nothing();
    }

    pub fn keep_nothing(&mut self) {
        self.share = Share::NONE;
        self.is_decided = false;
        self.own_marks = None;
    }

    pub fn possible(&self) -> Marks {
        match (self.judged.credit, self.verdict) {
            (_, Verdict::Skipped) | (Credit::Deducts(_) | Credit::Advice, _) => Marks::ZERO,
            (Credit::Earns(_), _) => self.judged.worth,
        }
    }
}

/// Its points, at the rate of its weight to its worth.
fn own_marks(judged: &Judged) -> Option<f64> {
    let test = judged.finding.played()?.run.test.as_ref()?;
    let weight = test.weight.filter(|&weight| weight > 0.0);
    Some(test.score? * weight.map_or(1.0, |weight| judged.worth.to_f64() / weight))
}

fn as_found(finding: &Finding) -> (Verdict, Share) {
    match finding {
        Finding::Played(played) => match (&played.judgement.fault, played.judgement.share) {
            (Some(_), share) => (Verdict::Fail, share),
            (None, Share::ALL) => (Verdict::Pass, Share::ALL),
            (None, share) => (Verdict::Slip, share),
        },
        Finding::Rule { breaches, .. } if breaches.is_empty() => (Verdict::Pass, Share::ALL),
        Finding::Rule { breaches, .. } if breaches.iter().all(|breach| breach.doubtful) => {
            (Verdict::Advice, Share::ALL)
        }
        Finding::Rule { .. } | Finding::NotBuilt(_) => (Verdict::Fail, Share::NONE),
        Finding::Blocked(_) => (Verdict::Blocked, Share::NONE),
        Finding::Skipped(_) => (Verdict::Skipped, Share::NONE),
    }
}
