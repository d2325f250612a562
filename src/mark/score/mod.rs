//! The third stage, and the only one that gives marks. It runs nothing.
//!
//! Each finding gets a standing, which staff's decisions and then the groups' conditions may change.
//! Slips are priced last.

mod charges;
mod conditions;
mod stakes;
mod standing;

pub use self::stakes::stakes;
use self::standing::Standing;
use crate::assignment::{Credit, Group, Marks, Total};
use crate::judge::Policy;
use crate::results::{Judged, Mark, Row, Verdict};

/// `groups` are those whose conditions hold.
pub fn score(findings: Vec<Judged>, policy: &Policy, groups: &[Group]) -> Vec<Row> {
    let standings = findings.into_iter().map(|judged| Standing::of(judged, policy));
    let standings = conditions::applied(standings.collect(), groups);
    let charges = charges::of(&standings, policy.charges, groups);
    let marks = standings.iter().zip(charges).map(|(standing, charge)| mark(standing, charge));
    let marks = with_deductions_bounded(marks.collect(), &standings);
    standings
        .into_iter()
        .zip(marks)
        .map(|(standing, mark)| Row::new(standing.judged, mark))
        .collect()
}

/// As if it were all that there is to mark.
pub fn score_alone(judged: Judged, policy: &Policy) -> Row {
    score(vec![judged], policy, &[]).remove(0)
}

fn mark(standing: &Standing, charge: Option<Marks>) -> Mark {
    let Standing { judged, verdict, share, .. } = standing;
    let possible = standing.possible();
    let earned = charge.map_or(possible.share(*share), |charge| possible.saturating_sub(charge));
    let earned = standing.own_marks.map_or(earned, Marks::nearest);
    let deducted = match (judged.credit, verdict) {
        (Credit::Deducts(_), Verdict::Fail) => {
            judged.worth.saturating_sub(judged.worth.share(*share))
        }
        _ => standing.own_marks.map_or(Marks::ZERO, |own| Marks::nearest(-own)),
    };
    Mark {
        verdict: *verdict,
        share: *share,
        possible,
        earned,
        deducted,
        lost: possible.saturating_sub(earned),
        is_decided: standing.is_decided,
        is_charged_once: charge.is_some(),
        blocked: standing.blocked.clone(),
    }
}

/// A total stops at zero, so the deductions together lose no more than was earned.
fn with_deductions_bounded(mut marks: Vec<Mark>, standings: &[Standing]) -> Vec<Mark> {
    for total in [Total::Main, Total::Extra] {
        let counted = marks.iter_mut().zip(standings);
        let counted = counted.filter(|(_, standing)| standing.judged.credit.total() == Some(total));
        let counted: Vec<&mut Mark> = counted.map(|(mark, _)| mark).collect();
        // Where only rules were checked, there is no total for them to exceed.
        let has_total = counted.iter().any(|mark| mark.possible > Marks::ZERO);
        let mut left: Marks = counted.iter().map(|mark| mark.earned).sum();
        for mark in counted {
            mark.lost = mark.lost + if has_total { mark.deducted.min(left) } else { mark.deducted };
            left = left.saturating_sub(mark.deducted);
        }
    }
    marks
}
