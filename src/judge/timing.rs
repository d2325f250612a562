//! Right text on the wrong side of a read, such as a prompt that was not flushed.

use super::flaw::Differences;
use super::passage::{Basis, Passage};
use super::verdict::{Difference, Nature, Place, Slip};
use super::{Policy, SlipDetail, SlipKind};
use crate::dialogue::{Ending, Exchange, Line, Recording, Template, Transcript};

/// What differs in a run whose output is right once the reads are left out of it. `passages` are its
/// exchanges' stdout, and `differences` is what was found in each.
///
/// `Age? `, a read and `Hi` against a read and `Age? Hi` gives one slip of timing.
pub fn forgive(
    expected: &Transcript,
    actual: &Recording,
    passages: &[Passage<'_>],
    differences: &[Differences],
    policy: &Policy,
) -> Option<Differences> {
    // Text that has moved is missing from one exchange and extra in another.
    let mut moved = differences.iter().filter(|found| found.differs_in_words());
    let first = moved.next()?;
    moved.next()?;
    let printed = actual.printed();
    let stops = expected.ending == Ending::Stop && passages.len() == expected.exchanges.len();
    let reached = &expected.exchanges[..passages.len()];
    let place = Place::Stdout { exchange: passages.len() - 1 };
    let whole = |template, basis| Passage::new(place.clone(), template, &printed, basis, stops);

    let templates = whole_outputs(reached, expected.ending);
    let Basis { facts, learnt } = passages[passages.len() - 1].basis;
    let had_fault = differences.iter().any(|found| !found.flaws.is_empty());
    let as_it_stands = templates.iter().find_map(|template| {
        // A lesson knows lines, and here a prompt runs into the next.
        let facts = if learnt.is_some() { &[] } else { facts };
        let whole = whole(template, Basis { facts, learnt: None });
        let slips = is_right_as_a_whole(&whole, passages, policy).then(|| whole.slips(&[], policy));
        let found = Differences { slips: slips?, ..Differences::default() };
        Some(found).filter(|found| had_fault || !found.differs_in_words())
    });
    let mut found = as_it_stands.or_else(|| by_meaning(passages, differences, policy))?;
    found.slips.insert(0, timing_slip(first, policy)?);
    Some(found)
}

/// What a lesson makes of all the output but its prompts, if that saves the run from failing for sure.
fn by_meaning(
    passages: &[Passage<'_>],
    differences: &[Differences],
    policy: &Policy,
) -> Option<Differences> {
    let (last, before) = passages.split_last()?;
    last.basis.learnt.filter(|_| differences.iter().any(Differences::fails_for_sure))?;
    let mut texts = [String::new(), String::new()];
    for passage in before {
        // With no prompt expected, all that is printed counts.
        let has_prompt = !passage.ends_its_line();
        for (all, text) in texts.iter_mut().zip([&passage.expected, &passage.actual]) {
            let end = text.rfind('\n').map_or(0, |newline| newline + 1);
            *all += if has_prompt { &text[..end] } else { text };
        }
    }
    let [expected, actual] = texts;
    let [expected, actual] = [expected + &last.expected, actual + &last.actual].map(Into::into);
    Some(Passage { expected, actual, ..last.clone() }.compare(policy))
        .filter(|found| !found.fails_for_sure())
}

/// Whether `whole`, which joins the `passages`, has no fault: `Age? Hi` against `age? hi` has none.
fn is_right_as_a_whole(whole: &Passage<'_>, passages: &[Passage<'_>], policy: &Policy) -> bool {
    let keeps_text = |passage: &Passage<'_>| {
        let learnt = passage.basis.learnt;
        learnt.is_none_or(|judge| judge.finds_exact_text(&passage.expected, &whole.actual))
    };
    if whole.expected == whole.actual {
        true
    } else if whole.basis.facts.is_empty() {
        whole.is_without_fault(policy) && passages.iter().all(keeps_text)
    } else {
        facts_only_lag(passages)
    }
}

/// The slip for text that has moved, as the first exchange that differs shows it.
///
/// If that exchange lacks `Age? `, the text was late. If it has an extra `Hi`, that was early.
fn timing_slip(first: &Differences, policy: &Policy) -> Option<Slip> {
    let kind = SlipKind::Timing;
    let difference = match first.worst() {
        Some(flaw) => flaw.fault.difference()?,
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
