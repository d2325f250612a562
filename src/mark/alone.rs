//! Single cases, for trying out an assignment. No mark is given here.

use super::case::Conditions;
use super::{Builds, Examiner, Standard, case, causes, charges, conditions};
use crate::assignment::{Case, Group, Script};
use crate::dialogue::{Recording, Stderr};
use crate::error::Result;
use crate::results::{Finding, Row};
use crate::run::Scripted;
use crate::sys::Worker;

/// How a case goes, whatever rules and other cases come to.
pub fn play_alone(
    examiner: &Examiner<'_>,
    group: &Group,
    case: &Case,
    builds: &Builds<'_>,
    worker: &Worker,
) -> Result<Row> {
    let finding = case::assess(examiner, group, case, builds, Conditions::default(), worker)?;
    let mut row = Row::of_case(group, case, finding);
    causes::decide(examiner.policy.decisions(), std::slice::from_mut(&mut row));
    Ok(row)
}

/// What a program would earn whose runs of these transcripts went so.
pub fn mark_recordings<'a>(
    examiner: &Examiner<'_>,
    runs: impl Iterator<Item = (&'a Group, &'a Case, Recording)>,
) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for (group, case, run) in runs {
        let Script::Snapshot(transcript) = &case.script else { continue };
        let stderr = examiner.assignment.stderr.unwrap_or(Stderr::Shown);
        let played =
            examiner.judge(run, &Scripted::from(transcript), Standard::of(group), stderr)?;
        rows.push(Row::of_case(group, case, Finding::Played(played.into())));
    }
    causes::decide(examiner.policy.decisions(), &mut rows);
    conditions::apply(&examiner.assignment.groups, &mut rows);
    if let Some(prices) = examiner.policy.charges {
        charges::apply(prices, &mut rows);
    }
    Ok(rows)
}
