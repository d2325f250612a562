//! Right text on the wrong side of a read, such as a prompt that was not flushed.

use super::passage::{Findings, Passage};
use super::verdict::{Nature, Place, Slip};
use super::{Policy, SlipDetail, SlipKind};
use crate::dialogue::{Ending, Exchange, Line, Recording, Template, Transcript};

/// The slips of a run whose output is right once the reads are left out of it. `passages` are its
/// exchanges' stdout, and `findings` is what was found in each.
pub fn forgive(
    expected: &Transcript,
    actual: &Recording,
    passages: &[Passage<'_>],
    findings: &[Findings],
    policy: &Policy,
) -> Option<Vec<Slip>> {
    // Text that has moved is missing from one exchange and extra in another.
    let mut moved = findings.iter().filter(|found| found.differs_in_words());
    let (first, _) = (moved.next()?, moved.next()?);
    let had_fault = findings.iter().any(|found| found.fault.is_some());
    let printed = actual.printed();
    let stops = expected.ending == Ending::Stop && passages.len() == expected.exchanges.len();
    let reached = &expected.exchanges[..passages.len()];

    let slips = whole_outputs(reached, expected.ending).iter().find_map(|template| {
        let place = Place::Stdout { exchange: passages.len() - 1 };
        let whole = Passage::new(place, template, &printed, passages[0].facts, stops);
        let is_right = whole.expected == whole.actual
            || if whole.facts.is_empty() {
                whole.fault().is_none()
            } else {
                facts_only_lag(passages)
            };
        let slips = is_right.then(|| whole.slips(policy))?;
        (had_fault || slips.iter().all(|slip| slip.kind != SlipKind::Wording)).then_some(slips)
    })?;

    let reworded = first.slips.iter().find(|slip| slip.kind == SlipKind::Wording);
    let mut example =
        first.fault.as_ref().map(|(_, d)| d).or(reworded.map(|s| &s.example))?.clone();
    example.nature = Nature::Slip(SlipKind::Timing);
    let detail = match example.expected.at {
        Some(_) => SlipDetail::PrintedLate,
        None => SlipDetail::PrintedEarly,
    };
    let kind = SlipKind::Timing;
    let timing = Slip { kind, detail, share: policy.share(kind), example };
    Some([vec![timing], slips].concat())
}

/// All of the expected stdout. A case that stops at a prompt is also tried without it, since a
/// prompt that is always late is never seen there.
fn whole_outputs(exchanges: &[Exchange<Template>], ending: Ending) -> Vec<Template> {
    let join = |lines: &[Line]| Template::of_lines(lines.iter().cloned());
    let lines: Vec<Line> = exchanges.iter().flat_map(|e| e.stdout.lines()).collect();
    let mut outputs = vec![join(&lines)];
    if let (Ending::Stop, [before @ .., Line::Text { newline: false, .. }]) = (ending, &lines[..]) {
        outputs.push(join(before));
    }
    outputs
}

/// Whether all the right facts were stated in order, and none before the input that it answers.
fn facts_only_lag(passages: &[Passage<'_>]) -> bool {
    let (mut wanted, mut printed) = (Vec::new(), Vec::new());
    let never_early =
        passages.iter().map(Passage::statements).all(|(more_wanted, more_printed)| {
            wanted.extend(more_wanted);
            printed.extend(more_printed);
            printed.len() <= wanted.len()
        });
    never_early && wanted == printed
}
