//! From the differences in each passage, and the run's ending, to one judgement.

use super::passage::Differences;
use super::slip_kind::Change;
use super::{BadEnding, Fault, Judgement, Nature, Place, Policy, Share, SlipDetail, SlipKind};
use crate::dialogue::Outcome;

/// A program with more unsure wordings than this in one case has given a TA enough to decide.
const MOST_UNSURE: usize = 20;

/// The first of the costliest faults, and each distinct slip that costs something. What follows a
/// sure fault that fails the case is left out, since the dialogue has lost its way by then.
///
/// A slip, a wrong total and another slip, in three exchanges, give the fault and the first slip.
pub fn gather(differences: Vec<Differences>) -> Differences {
    let mut all = Differences::default();
    for found in differences {
        for slip in found.slips.into_iter().filter(|slip| slip.share < Share::ALL) {
            slip.add_to(&mut all.slips);
        }
        for wording in found.unsure {
            if all.unsure.len() < MOST_UNSURE
                && all.unsure.iter().all(|it| it.changed_words() != wording.changed_words())
            {
                all.unsure.push(wording);
            }
        }
        if let Some((share, difference)) = found.fault {
            all.add_fault(share, difference);
        }
        if all
            .fault
            .as_ref()
            .is_some_and(|(share, it)| *share == Share::NONE && it.nature != Nature::Unsure)
        {
            all.unsure.clear();
            break;
        }
    }
    all
}

/// A crash is a minor fault if all the output before it is right. The `last` exchange must then lack
/// no line, not even of wording.
pub fn with_minor_crash(
    ending: BadEnding,
    last: &Place,
    found: &Differences,
    policy: &Policy,
) -> Option<Judgement> {
    let is_crash =
        matches!(ending, BadEnding::Uncaught | BadEnding::Abnormal(Outcome::Crashed { .. }));
    let mut at_the_end = found.slips.iter().filter(|slip| slip.example.place == *last);
    let is_cut_short =
        at_the_end.any(|it| matches!(it.detail, SlipDetail::Lines { change: Change::Missing, .. }));
    let share = found.slips.iter().map(|slip| slip.share).fold(policy.minor_share(), Share::min);
    (is_crash && found.fault.is_none() && !is_cut_short && share > Share::NONE).then(|| Judgement {
        share,
        slips: found.slips.clone(),
        ..Judgement::failed(Fault::Ending(ending, None))
    })
}

/// The case earns nothing. With every fact right, what was printed `last` may still explain why.
///
/// An early exit just after an extra `Bad input` is shown with that line, which is then no slip.
pub fn with_bad_ending(ending: BadEnding, last: Place, found: Differences) -> Judgement {
    let Differences { fault, mut slips, .. } = found;
    let stray =
        slips.iter().find(|slip| slip.kind == SlipKind::Wording && slip.example.place == last);
    let difference =
        fault.map(|(_, difference)| difference).or(stray.map(|slip| slip.example.clone()));
    slips.retain(|slip| slip.example.place != last);
    Judgement { slips, ..Judgement::failed(Fault::Ending(ending, difference)) }
}

/// The case keeps the lowest share of all that was found. A slip that leaves nothing is a fault.
///
/// Slips that leave 90% and 75% of the marks give 75%.
pub fn without_bad_ending(Differences { fault, slips, unsure }: Differences) -> Judgement {
    let shares = slips.iter().map(|slip| slip.share).chain(fault.as_ref().map(|(share, _)| *share));
    let share = shares.min().unwrap_or(Share::ALL);
    let unforgiven = slips.iter().find(|slip| slip.share == Share::NONE);
    let difference =
        fault.map(|(_, difference)| difference).or(unforgiven.map(|slip| slip.example.clone()));
    Judgement { share, fault: difference.map(Fault::Output), slips, unsure }
}
