//! Judging a run exchange by exchange, for faults and slips.

use std::borrow::Cow;

use super::ending::{Progress, bad_ending};
use super::passage::{Findings, Passage};
use super::verdict::Offsets;
use super::{
    Difference, Fact, Fault, Judgement, Nature, Place, Policy, Share, Slip, SlipKind, placeholders,
    statements, timing,
};
use crate::dialogue::Stderr;
use crate::dialogue::{Ending, Exchange, Input, Recording, Template, Transcript};

pub fn judge(
    expected: &Transcript,
    actual: &Recording,
    policy: &Policy,
    stderr: Stderr,
) -> Judgement {
    let expected = &without_unread_end(expected, actual);
    let stdout = passages(expected, actual, policy, Stream::Stdout);
    let mut findings: Vec<Findings> = stdout.iter().map(|p| p.compare(policy)).collect();
    if let Some(slips) = timing::forgive(expected, actual, &stdout, &findings, policy) {
        findings = vec![Findings { fault: None, slips }];
    }
    if stderr == Stderr::Compared {
        let stderr = passages(expected, actual, policy, Stream::Stderr);
        findings.extend(stderr.iter().map(|passage| passage.compare(policy)));
    }
    findings
        .extend(expected.files.iter().map(|(name, file)| compare_file(name, file, actual, policy)));

    let (fault, slips) = gather(findings);
    let progress = Progress {
        took_all_input: actual.exchanges.len() >= expected.exchanges.len(),
        lacks_output: fault.as_ref().is_some_and(|(_, difference)| difference.actual.at.is_none()),
    };
    let Some(ending) = bad_ending(expected, actual, progress) else {
        return without_bad_ending(fault, slips);
    };
    // With every fact right, what it printed last may still explain the ending.
    let last = Place::Stdout { exchange: stdout.len() - 1 };
    let stray =
        slips.iter().find(|slip| slip.kind == SlipKind::Wording && slip.example.place == last);
    let difference = fault.map(|(_, difference)| difference).or(stray.map(|s| s.example.clone()));
    let slips = slips.into_iter().filter(|slip| slip.example.place != last).collect();
    Judgement { share: Share::NONE, fault: Some(Fault::Ending(ending, difference)), slips }
}

/// Whether one exchange's output would fail its case outright. A referee asks this before it
/// plays on.
pub fn fails_outright(expected: &[u8], actual: &[u8], exchange: usize, facts: &[Fact]) -> bool {
    let passage = Passage::new(
        Place::Stdout { exchange },
        &Template::literal(expected),
        actual,
        facts,
        false,
    );
    expected != actual && matches!(passage.fault(), Some((Share::NONE, _)))
}

/// A program that has all it needs may finish without reading the end of its input.
fn without_unread_end<'a>(expected: &'a Transcript, actual: &Recording) -> Cow<'a, Transcript> {
    let mut expected = Cow::Borrowed(expected);
    if expected.exchanges.len() == actual.exchanges.len() + 1
        && let exchanges = &mut expected.to_mut().exchanges
        && let Some(end) = exchanges.pop_if(|last| last.typed == Some(Input::End))
        && let Some(before) = exchanges.last_mut()
    {
        end.stdout.pieces().iter().for_each(|piece| before.stdout.push(piece));
        end.stderr.pieces().iter().for_each(|piece| before.stderr.push(piece));
    }
    expected
}

#[derive(Clone, Copy)]
enum Stream {
    Stdout,
    Stderr,
}

impl Stream {
    fn of<Text>(self, exchange: &Exchange<Text>) -> &Text {
        match self {
            Self::Stdout => &exchange.stdout,
            Self::Stderr => &exchange.stderr,
        }
    }

    fn place(self, exchange: usize) -> Place {
        match self {
            Self::Stdout => Place::Stdout { exchange },
            Self::Stderr => Place::Stderr { exchange },
        }
    }
}

/// One stream of each exchange that the run reached.
fn passages<'a>(
    expected: &Transcript,
    actual: &Recording,
    policy: &'a Policy,
    stream: Stream,
) -> Vec<Passage<'a>> {
    let templates = expected.exchanges.iter().map(|exchange| stream.of(exchange));
    let is_verbatim = (templates.clone().zip(&actual.exchanges))
        .all(|(template, printed)| template.as_literal() == Some(&stream.of(printed)[..]));
    let facts = if is_verbatim { &[] } else { facts_for(templates.clone(), policy) };
    let stops_at = (expected.ending == Ending::Stop).then(|| expected.exchanges.len() - 1);
    let passage = |(index, (template, printed))| {
        let printed: &Vec<u8> = stream.of(printed);
        Passage::new(stream.place(index), template, printed, facts, stops_at == Some(index))
    };
    templates.zip(&actual.exchanges).enumerate().map(passage).collect()
}

/// Where no fact is expected at all, facts would let any output through as a wording slip. Such
/// output is judged as if there were none.
fn facts_for<'a, 't>(
    mut templates: impl Iterator<Item = &'t Template>,
    policy: &'a Policy,
) -> &'a [Fact] {
    let states_facts = |template: &Template| {
        !statements(&policy.facts, &placeholders::fill(template, "", false), true).is_empty()
    };
    if !policy.facts.is_empty() && templates.any(states_facts) { &policy.facts } else { &[] }
}

fn compare_file(name: &str, template: &Template, actual: &Recording, policy: &Policy) -> Findings {
    let place = Place::File(name.to_owned());
    let written = actual.file(name);
    let facts = facts_for([template].into_iter(), policy);
    let passage = Passage::new(place, template, written.unwrap_or_default(), facts, false);
    if written.is_some() {
        return passage.compare(policy);
    }
    let absent = passage.difference(Offsets { expected: Some(0), actual: None }, Nature::NoFile);
    Findings { fault: Some((Share::NONE, absent)), slips: Vec::new() }
}

/// The first of the costliest faults, and each distinct slip that costs something. What follows
/// a fault that fails the case is left out, since the dialogue has lost its way by then.
fn gather(findings: Vec<Findings>) -> (Option<(Share, Difference)>, Vec<Slip>) {
    let mut faults = Vec::new();
    let mut slips = Vec::<Slip>::new();
    for found in findings {
        for slip in found.slips.into_iter().filter(|slip| slip.share < Share::ALL) {
            slip.add_to(&mut slips);
        }
        faults.extend(found.fault);
        if matches!(faults.last(), Some((Share::NONE, _))) {
            break;
        }
    }
    (faults.into_iter().min_by_key(|(share, _)| *share), slips)
}

fn without_bad_ending(fault: Option<(Share, Difference)>, slips: Vec<Slip>) -> Judgement {
    let shares = slips.iter().map(|slip| slip.share).chain(fault.as_ref().map(|(share, _)| *share));
    let share = shares.min().unwrap_or(Share::ALL);
    let unforgiven = slips.iter().find(|slip| slip.share == Share::NONE);
    let difference =
        fault.map(|(_, difference)| difference).or(unforgiven.map(|s| s.example.clone()));
    Judgement { share, fault: difference.map(Fault::Output), slips }
}
