//! Choosing whether a failure shows the hint that the course wrote for it. That hint was a guess, made
//! beforehand, so it gives way to evidence.

use std::collections::BTreeSet;

use crate::judge::{Nature, skeleton};
use crate::results::{Finding, Played, Row, failures};

/// A failure that is the same under this many different hints has nothing to do with any of them.
const UNRELATED: usize = 3;
/// A failure in more cases than this, and in most of them, has nothing to do with what any one tests.
const FEW_CASES: usize = 6;

pub fn choose(rows: &mut [Row]) {
    let mut general = BTreeSet::new();
    for failure in failures(rows.iter().filter(|row| row.played().is_some())) {
        let hints: BTreeSet<_> = failure.rows.iter().flat_map(|row| &row.hint).collect();
        if hints.len() >= UNRELATED || failure.rows.len() > FEW_CASES.max(rows.len() / 2) {
            general.extend(failure.rows.iter().map(|row| row.name.clone()));
        }
    }
    for row in rows.iter_mut().filter(|row| row.went_wrong()) {
        row.diagnosis.course_hint = hint_for(row, general.contains(&row.name));
    }
}

fn hint_for(row: &Row, is_general: bool) -> Option<String> {
    let played = match &row.finding {
        Finding::Played(played) => played,
        // A breach that has cost nothing may be no breach.
        Finding::Rule { .. } if row.needs_a_look() => return None,
        _ => return row.hint.clone(),
    };
    let has_bug = row.bug().is_some() && !played.has_own_name();
    if has_bug || !row.diagnosis.hints.is_empty() || row.doubt_of_cause().is_some() {
        return None;
    }
    let is_apt = !is_general && !is_about_layout(played);
    played.remark.clone().or(row.hint.clone().filter(|_| is_apt))
}

fn is_about_layout(played: &Played) -> bool {
    let Some(difference) = played.wrong_output() else { return false };
    let [wanted, printed] = [&difference.expected, &difference.actual].map(|side| {
        side.text.lines().map(skeleton).filter(|line| !line.is_empty()).collect::<Vec<_>>()
    });
    let only_repeats = printed.len() > wanted.len()
        && BTreeSet::from_iter(&wanted) == BTreeSet::from_iter(&printed);
    only_repeats
        || matches!(difference.nature, Nature::BoardTwice | Nature::OtherMarks(_) | Nature::Slip(_))
}
