//! Cases that belong to no student, for trying out an assignment.

use std::sync::Arc;

use super::play::{Circumstances, play_case};
use super::run::Run;
use super::score::{score, score_alone};
use super::{Builds, Examiner, Standard};
use crate::assignment::{Case, Group, Script};
use crate::dialogue::{Recording, Stderr};
use crate::error::Result;
use crate::judge::Habits;
use crate::results::{Finding, Judged, Row};
use crate::sys::Worker;

/// How a case goes, whatever rules and other cases come to.
pub fn play_alone(
    examiner: &Examiner<'_>,
    group: &Group,
    case: &Case,
    builds: &Builds<'_>,
    worker: &Worker,
) -> Result<Row> {
    let take = play_case(examiner, group, case, builds, Circumstances::default(), worker)?;
    Ok(score_alone(Judged::of_case(group, case, take.at_a_glance), &examiner.policy))
}

/// What a program would earn whose runs of these transcripts went so.
pub fn mark_recordings<'a>(
    examiner: &Examiner<'_>,
    runs: impl Iterator<Item = (&'a Group, &'a Case, Recording)>,
) -> Vec<Row> {
    let mut findings = Vec::new();
    for (group, case, recording) in runs {
        let Script::Snapshot(transcript) = &case.script else { continue };
        let stderr = examiner.assignment.stderr.unwrap_or(Stderr::Shown);
        let run = Run::of_transcript(transcript, Arc::new(recording), stderr);
        let played = examiner.judge(&run, Standard::of(group), Habits::none());
        findings.push(Judged::of_case(group, case, Finding::Played(played.into())));
    }
    score(findings, &examiner.policy, &examiner.assignment.groups)
}
