//! Giving stored findings their marks anew after a decision, with nothing run or judged.

use std::collections::btree_map::{BTreeMap, Entry};

use super::explain::course_hints;
use super::score::{score, stakes};
use crate::assignment::{Assignment, Script};
use crate::diagnose::{Listing, diagnose};
use crate::error::Result;
use crate::judge::{Policy, SlipKind, Subject};
use crate::results::{Diagnosis, Finding, Results, Row};

pub enum Rescored {
    Same,
    Changed(Box<Results>),
    /// What was stored is not enough to say.
    NeedsRuns,
}

/// Whether a decision about this bears only on the score, and not on what is played or found.
pub fn bears_only_on_score(subject: &Subject, assignment: &Assignment) -> bool {
    match subject {
        Subject::Difference(_) => assignment.lessons.is_on && assignment.policy.facts.is_empty(),
        Subject::Slip(kind) => *kind != SlipKind::Reads,
        Subject::Cause(_) => true,
    }
}

/// `listing` gives a program's source, by its index.
pub fn rescore(
    mut results: Results,
    assignment: &Assignment,
    policy: &Policy,
    listing: impl Fn(usize) -> Result<Listing>,
) -> Result<Rescored> {
    let before = std::mem::take(&mut results.rows);
    let findings = before.iter().map(|row| (**row).clone()).collect();
    results.rows = score(findings, policy, &assignment.groups);
    let mut has_changed = false;
    let mut listings = BTreeMap::new();
    for (old, new) in before.into_iter().zip(&mut results.rows) {
        has_changed |= old.mark() != new.mark() || shown(&old) != shown(new);
        if needs_runs(&old, new, assignment) {
            return Ok(Rescored::NeedsRuns);
        }
        let is_same = shown(&old) == shown(new);
        let (_, diagnosis) = old.into_parts();
        new.diagnosis = match &new.finding {
            _ if is_same => diagnosis,
            Finding::Played(played)
                if played.judgement.fault.is_none() && played.judgement.slips.is_empty() =>
            {
                Diagnosis::default()
            }
            finding => match listings.entry(new.program) {
                Entry::Occupied(known) => diagnose(finding, known.get()),
                Entry::Vacant(place) => diagnose(finding, place.insert(listing(new.program)?)),
            },
        };
    }
    if !has_changed {
        return Ok(Rescored::Same);
    }
    results.is_investigated = false;
    course_hints::choose(&mut results.rows);
    results.stakes = stakes(&results.rows, policy, &assignment.groups);
    Ok(Rescored::Changed(results.into()))
}

/// What a report says of a case.
fn shown(row: &Row) -> Option<impl PartialEq + use<>> {
    let judgement = &row.finding.played()?.judgement;
    let difference = judgement.fault.as_ref().and_then(|fault| fault.difference());
    let fault = difference.map(|found| {
        (found.place.clone(), found.expected.at, found.actual.at, found.nature.clone())
    });
    let slips: Vec<_> =
        judgement.slips.iter().map(|slip| (slip.detail.clone(), slip.share)).collect();
    Some((row.finding.cause(), fault, slips, judgement.unsure.clone(), judgement.used.clone()))
}

fn needs_runs(old: &Row, new: &Row, assignment: &Assignment) -> bool {
    let (Some(before), Some(after)) = (old.finding.played(), new.finding.played()) else {
        return false;
    };
    // A referee stops at a failure, and goes on after one that is accepted.
    let is_refereed = || {
        assignment
            .cases()
            .any(|(_, case)| case.name == old.name && matches!(case.script, Script::Refereed(_)))
    };
    let has_new_share = before.judgement.share != after.judgement.share;
    // The dialogue of a case with only slips is not kept, and nor is the doubt of a blocked one.
    let lacks_dialogue = !before.judgement.has_flaws() && after.judgement.has_flaws();
    let lacks_doubt = old.mark().blocked.is_some() && new.mark().blocked.is_none();
    lacks_dialogue || lacks_doubt || (has_new_share && is_refereed())
}
