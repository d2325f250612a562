//! What each open question is worth to a student, found by scoring as if it were answered.

use super::score;
use crate::assignment::{Credit, Group, Marks, Total};
use crate::judge::{Decision, Policy, Share, Subject, Wording};
use crate::results::{Results, Row, Stakes};

pub fn stakes(rows: &[Row], policy: &Policy, groups: &[Group]) -> Stakes {
    let mut questions: Vec<&Wording> = Vec::new();
    for wording in rows.iter().filter(|row| row.credit != Credit::Advice).flat_map(Row::unsure) {
        if !questions.iter().any(|known| known.is_like(wording)) {
            questions.push(wording);
        }
    }
    if questions.is_empty() {
        return Stakes::default();
    }
    let earned_with = |accepted: &[&Wording]| -> Marks {
        let mut policy = policy.clone();
        for &wording in accepted {
            policy.decide(Decision {
                subject: Subject::Difference(wording.clone()),
                share: Share::ALL,
            });
        }
        let findings = rows.iter().map(|row| (**row).clone()).collect();
        let results = Results { rows: score(findings, &policy, groups), ..Results::default() };
        results.earned(Total::Main) + results.earned(Total::Extra)
    };
    let now = earned_with(&[]);
    let all = earned_with(&questions).saturating_sub(now);
    let alone = |wording| {
        if questions.len() == 1 { all } else { earned_with(&[wording]).saturating_sub(now) }
    };
    Stakes {
        all,
        each: questions.iter().map(|&wording| (wording.clone(), alone(wording))).collect(),
    }
}
