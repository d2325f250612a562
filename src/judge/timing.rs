//! Right text on the wrong side of a read, such as a prompt that was not flushed.

use super::passage::{Differences, Passage};
use super::verdict::{Difference, Nature, Place, Slip};
use super::{Policy, SlipDetail, SlipKind};
use crate::dialogue::{Ending, Exchange, Line, Recording, Template, Transcript};

/// The slips of a run whose output is right once the reads are left out of it. `passages` are its
/// exchanges' stdout, and `differences` is what was found in each.
///
/// `Age? `, a read and `Hi` against a read and `Age? Hi` gives one slip of timing.
pub fn forgive(
    expected: &Transcript,
    actual: &Recording,
    passages: &[Passage<'_>],
    differences: &[Differences],
    policy: &Policy,
) -> Option<Vec<Slip>> {
    // Text that has moved is missing from one exchange and extra in another.
    let mut moved = differences.iter().filter(|found| found.differs_in_words());
    let first = moved.next()?;
    moved.next()?;
    let had_fault = differences.iter().any(|found| found.fault.is_some());
    let printed = actual.printed();
    let stops = expected.ending == Ending::Stop && passages.len() == expected.exchanges.len();
    let reached = &expected.exchanges[..passages.len()];

    let slips = whole_outputs(reached, expected.ending).iter().find_map(|template| {
        let place = Place::Stdout { exchange: passages.len() - 1 };
        // A lesson knows lines, and here they have run together.
        let basis = Some(passages[0].basis).filter(|it| it.learnt.is_none()).unwrap_or_default();
        let whole = Passage::new(place, template, &printed, basis, stops);
        if !is_right_as_a_whole(&whole, passages, policy) {
            return None;
        }
        let slips = whole.slips(&[], policy);
        let is_reworded = slips.iter().any(|slip| slip.kind == SlipKind::Wording);
        if is_reworded && !had_fault { None } else { Some(slips) }
    })?;
    Some([vec![timing_slip(first, policy)?], slips].concat())
}

/// Whether `whole`, which joins the `passages`, has no fault: `Age? Hi` against `age? hi` has none.
fn is_right_as_a_whole(whole: &Passage<'_>, passages: &[Passage<'_>], policy: &Policy) -> bool {
    if whole.expected == whole.actual {
        true
    } else if whole.basis.facts.is_empty() {
        whole.is_without_fault(policy) && passages.iter().all(|it| keeps_particulars(it, whole))
    } else {
        facts_only_lag(passages)
    }
}

fn keeps_particulars(passage: &Passage<'_>, whole: &Passage<'_>) -> bool {
    let learnt = passage.basis.learnt;
    learnt.is_none_or(|(it, moment)| it.keeps_particulars(&passage.expected, &whole.actual, moment))
}

/// The slip for text that has moved, as the first exchange that differs shows it.
///
/// If that exchange lacks `Age? `, the text was late. If it has an extra `Hi`, that was early.
fn timing_slip(first: &Differences, policy: &Policy) -> Option<Slip> {
    let kind = SlipKind::Timing;
    let difference = match &first.fault {
        Some((_, difference)) => difference,
        None => &first.slips.iter().find(|slip| slip.kind == SlipKind::Wording)?.example,
    };
    let example = Difference { nature: Nature::Slip(kind), ..difference.clone() };
    let detail = match example.expected.at {
        Some(_) => SlipDetail::PrintedLate,
        None => SlipDetail::PrintedEarly,
    };
    Some(Slip { kind, detail, share: policy.share(kind), example, is_decided: false })
}

/// All of the expected stdout. A case that stops at a prompt is also tried without it, since a
/// prompt that is always late is never seen there.
///
/// A case that stops after `Hi\nAge? ` gives that, and `Hi\n`.
fn whole_outputs(exchanges: &[Exchange<Template>], ending: Ending) -> Vec<Template> {
    let lines: Vec<Line> = exchanges.iter().flat_map(|exchange| exchange.stdout.lines()).collect();
    let mut outputs = vec![Template::of_lines(lines.iter().cloned())];
    if let (Ending::Stop, [before @ .., Line::Text { newline: false, .. }]) = (ending, &lines[..]) {
        outputs.push(Template::of_lines(before.iter().cloned()));
    }
    outputs
}

/// Whether all the right facts were stated in order, and none before the input that it answers.
///
/// A board that comes one read late passes, and one that comes before its move does not.
fn facts_only_lag(passages: &[Passage<'_>]) -> bool {
    let mut wanted = Vec::new();
    let mut printed = Vec::new();
    for passage in passages {
        let (more_wanted, more_printed) = passage.statements();
        wanted.extend(more_wanted);
        printed.extend(more_printed);
        if printed.len() > wanted.len() {
            return false;
        }
    }
    wanted == printed
}
