//! Judging a run exchange by exchange, for faults and slips.

use std::borrow::Cow;

use super::ending::{Progress, bad_ending};
use super::passage::{Differences, Passage};
use super::verdict::Offsets;
use super::{
    BadEnding, Difference, Fact, Fault, Judgement, Nature, Place, Policy, Share, Slip, SlipKind,
    placeholders, statements, timing,
};
use crate::dialogue::{Ending, Exchange, Input, Recording, Stderr, Template, Transcript};

/// Compares each exchange's output, then the files, then the ending.
///
/// `Total: 5` against `total: 5` is a slip, against `Total: 6` a fault, and so is a crash after it.
pub fn judge(
    expected: &Transcript,
    actual: &Recording,
    policy: &Policy,
    stderr: Stderr,
) -> Judgement {
    let expected = &without_unread_end(expected, actual);
    let stdout = passages(expected, actual, policy, Stream::Stdout);
    let mut differences: Vec<Differences> =
        stdout.iter().map(|passage| passage.compare(policy)).collect();
    if let Some(slips) = timing::forgive(expected, actual, &stdout, &differences, policy) {
        differences = vec![Differences { fault: None, slips }];
    }
    if stderr == Stderr::Compared {
        let stderr = passages(expected, actual, policy, Stream::Stderr);
        differences.extend(stderr.iter().map(|passage| passage.compare(policy)));
    }
    differences
        .extend(expected.files.iter().map(|(name, file)| compare_file(name, file, actual, policy)));

    let (fault, slips) = gather(differences);
    let progress = Progress {
        took_all_input: actual.exchanges.len() >= expected.exchanges.len(),
        lacks_output: fault.as_ref().is_some_and(|(_, difference)| difference.actual.at.is_none()),
    };
    match bad_ending(expected, actual, progress) {
        Some(ending) => {
            with_bad_ending(ending, Place::Stdout { exchange: stdout.len() - 1 }, fault, slips)
        }
        None => without_bad_ending(fault, slips),
    }
}

/// Whether one exchange's output would fail its case outright. A referee asks this before it
/// plays on.
///
/// With no facts, `Total: 5` against `Total: 6` would, and against `total: 5` would not.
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
///
/// If `5`, Ctrl-D and `Bye` are expected, and it exits without that last read, `Bye` must follow `5`.
fn without_unread_end<'a>(expected: &'a Transcript, actual: &Recording) -> Cow<'a, Transcript> {
    let mut expected = Cow::Borrowed(expected);
    if expected.exchanges.len() == actual.exchanges.len() + 1
        && let exchanges = &mut expected.to_mut().exchanges
        && let Some(end) = exchanges.pop_if(|last| last.typed == Some(Input::End))
        && let Some(before) = exchanges.last_mut()
    {
        for piece in end.stdout.pieces() {
            before.stdout.push(piece);
        }
        for piece in end.stderr.pieces() {
            before.stderr.push(piece);
        }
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
///
/// A case of five exchanges, and a run that crashed in the second, give two passages.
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
    let mut passages = Vec::with_capacity(actual.exchanges.len());
    for (index, (template, exchange)) in templates.zip(&actual.exchanges).enumerate() {
        let printed = stream.of(exchange);
        let stops = stops_at == Some(index);
        passages.push(Passage::new(stream.place(index), template, printed, facts, stops));
    }
    passages
}

/// Where no fact is expected at all, facts would let any output through as a wording slip. Such
/// output is judged as if there were none.
///
/// With only a fact for the winner, a case that expects just `Usage: game N` gets no facts.
fn facts_for<'a, 't>(
    mut templates: impl Iterator<Item = &'t Template>,
    policy: &'a Policy,
) -> &'a [Fact] {
    let facts = &policy.facts;
    if !facts.is_empty() && templates.any(|template| states_any(template, facts)) {
        facts
    } else {
        &[]
    }
}

fn states_any(template: &Template, facts: &[Fact]) -> bool {
    !statements(facts, &placeholders::fill(template, "", false), true).is_empty()
}

/// A file is compared as output is, but must exist.
///
/// An `out.txt` that was never written is a fault, even if it is expected to be empty.
fn compare_file(
    name: &str,
    template: &Template,
    actual: &Recording,
    policy: &Policy,
) -> Differences {
    let place = Place::File(name.to_owned());
    let written = actual.file(name);
    let facts = facts_for([template].into_iter(), policy);
    let passage = Passage::new(place, template, written.unwrap_or_default(), facts, false);
    if written.is_some() {
        return passage.compare(policy);
    }
    let absent = passage.difference(Offsets { expected: Some(0), actual: None }, Nature::NoFile);
    Differences { fault: Some((Share::NONE, absent)), slips: Vec::new() }
}

/// The first of the costliest faults, and each distinct slip that costs something. What follows
/// a fault that fails the case is left out, since the dialogue has lost its way by then.
///
/// A slip, a wrong total and another slip, in three exchanges, give the fault and the first slip.
fn gather(differences: Vec<Differences>) -> (Option<(Share, Difference)>, Vec<Slip>) {
    let mut faults = Vec::new();
    let mut slips = Vec::<Slip>::new();
    for found in differences {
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

/// The case earns nothing. With every fact right, what was printed `last` may still explain why.
///
/// An early exit just after an extra `Bad input` is shown with that line, which is then no slip.
fn with_bad_ending(
    ending: BadEnding,
    last: Place,
    fault: Option<(Share, Difference)>,
    mut slips: Vec<Slip>,
) -> Judgement {
    let stray =
        slips.iter().find(|slip| slip.kind == SlipKind::Wording && slip.example.place == last);
    let difference =
        fault.map(|(_, difference)| difference).or(stray.map(|slip| slip.example.clone()));
    slips.retain(|slip| slip.example.place != last);
    Judgement { share: Share::NONE, fault: Some(Fault::Ending(ending, difference)), slips }
}

/// The case keeps the lowest share of all that was found. A slip that leaves nothing is a fault.
///
/// Slips that leave 90% and 75% of the marks give 75%.
fn without_bad_ending(fault: Option<(Share, Difference)>, slips: Vec<Slip>) -> Judgement {
    let shares = slips.iter().map(|slip| slip.share).chain(fault.as_ref().map(|(share, _)| *share));
    let share = shares.min().unwrap_or(Share::ALL);
    let unforgiven = slips.iter().find(|slip| slip.share == Share::NONE);
    let difference =
        fault.map(|(_, difference)| difference).or(unforgiven.map(|slip| slip.example.clone()));
    Judgement { share, fault: difference.map(Fault::Output), slips }
}
