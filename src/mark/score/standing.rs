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
        Self { judged, verdict, share, is_decided: decided.is_some(), blocked }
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
    }

    pub fn possible(&self) -> Marks {
        match (self.judged.credit, self.verdict) {
            (_, Verdict::Skipped) | (Credit::Deducts(_) | Credit::Advice, _) => Marks::ZERO,
            (Credit::Earns(_), _) => self.judged.worth,
        }
    }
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
