//! From the differences in each passage, and the run's ending, to all that is wrong with the run.

use std::collections::BTreeSet;

use super::flaw::{Certainty, Differences, Flaw};
use super::slip_kind::Change;
use super::{
    BadEnding, Cause, CauseKind, Fault, Nature, Place, Policy, Share, SlipDetail, SlipKind,
};
use crate::dialogue::{Outcome, Recording};
use crate::text::without_digits;

/// Each keeps a copy of its output, and staff decide about no more in one case.
const MOST_FAULTS: usize = 6;
const MOST_QUESTIONS: usize = 40;
const MOST_SLIPS: usize = 200;

/// Each flaw that a decision could tell from the others, and each slip of each distinct line.
pub fn gather(differences: Vec<Differences>, run: &Recording) -> Differences {
    let mut all = Differences::default();
    let mut flaws = Vec::new();
    let mut slips = BTreeSet::new();
    for found in differences {
        flaws.extend(found.flaws);
        all.taken_in.extend(found.taken_in);
        for slip in found.slips {
            let line = without_digits(slip.example.expected.line().unwrap_or_default());
            if slips.len() < MOST_SLIPS && slips.insert((slip.identity(), line)) {
                all.slips.push(slip);
            }
        }
    }
    Differences { flaws: distinct(flaws, run), ..all }
}

fn distinct(flaws: Vec<Flaw>, run: &Recording) -> Vec<Flaw> {
    let mut questions = BTreeSet::new();
    let mut faults = BTreeSet::new();
    let mut kept = Vec::new();
    for flaw in flaws {
        let is_new = match (flaw.question(), flaw.fault.difference()) {
            (Some(question), _) => questions.insert(question.wording.identity()),
            (None, difference) => {
                let lines = difference.map(|difference| difference.lines().map(str::to_owned));
                faults.insert((Cause::of_fault(&flaw.fault, run), lines))
            }
        };
        let is_too_many = faults.len() > MOST_FAULTS || questions.len() > MOST_QUESTIONS;
        if is_too_many && flaw.share == Share::NONE {
            kept.push(Flaw { certainty: Certainty::OneOfMany, ..flaw });
            break;
        }
        kept.extend(is_new.then_some(flaw));
    }
    kept
}

/// A crash is a minor fault if all the output before it is right. The `last` exchange must then lack
/// no line, not even of wording.
pub fn minor_crash(
    ending: BadEnding,
    last: &Place,
    found: &Differences,
    policy: &Policy,
) -> Option<Flaw> {
    let is_crash =
        matches!(ending, BadEnding::Uncaught | BadEnding::Abnormal(Outcome::Crashed { .. }));
    let mut at_the_end = found.slips.iter().filter(|slip| slip.example.place == *last);
    let lacks_wording = at_the_end
        .any(|slip| matches!(slip.detail, SlipDetail::Lines { change: Change::Missing, .. }));
    let is_right =
        found.flaws.iter().all(|flaw| flaw.question().is_some() && !is_absence(flaw, last));
    let share = policy.minor_share();
    (is_crash && is_right && !lacks_wording && share > Share::NONE)
        .then(|| Flaw { share, ..Flaw::fatal(Fault::Ending(ending, None)) })
}

/// The case earns nothing. With every fact right, what was printed `last` may still explain why.
///
/// An early exit just after an extra `Bad input` is shown with that line, which is then no slip.
pub fn with_bad_ending(
    ending: BadEnding,
    last: &Place,
    mut found: Differences,
    run: &Recording,
) -> Differences {
    let mut at_the_end = found.slips.iter().filter(|slip| slip.example.place == *last);
    let stray = at_the_end.find(|slip| slip.kind == SlipKind::Wording);
    let mut telling =
        found.flaws.iter().filter(|flaw| flaw.question().is_none() || is_in(flaw, last));
    let worst = telling.clone().find(|flaw| flaw.fails_for_sure()).or_else(|| telling.next());
    let difference = worst.and_then(|flaw| flaw.fault.difference());
    let mut difference = difference.or(stray.map(|slip| &slip.example)).cloned();
    if let Some(difference) = difference.as_mut().filter(|found| found.nature == Nature::Unsure) {
        difference.nature = Nature::Text;
    }
    let fault = Fault::Ending(ending, difference);

    // What it had no chance to print is part of its ending.
    found.flaws.retain(|flaw| !is_absence(flaw, last));
    found.slips.retain(|slip| slip.example.place != *last);
    if Cause::of_fault(&fault, run).is_some_and(|cause| cause.kind == CauseKind::WrongOutput) {
        found.flaws.push(Flaw::fatal(Fault::Ending(ending, None)));
    }
    found.flaws.insert(0, Flaw::fatal(fault));
    found
}

fn is_in(flaw: &Flaw, place: &Place) -> bool {
    flaw.fault.difference().is_some_and(|difference| difference.place == *place)
}

fn is_absence(flaw: &Flaw, place: &Place) -> bool {
    is_in(flaw, place) && flaw.fault.difference().is_some_and(|found| found.actual.at.is_none())
}
