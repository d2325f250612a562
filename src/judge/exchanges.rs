//! Judging a run exchange by exchange, for faults and slips.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::ending::{Progress, bad_ending};
use super::flaw::{Differences, Flaw};
use super::learnt::{Habits, Lesson, Script};
use super::minor::Renaming;
use super::passage::{Basis, Passage};
use super::reader::{Reader, Stream, is_verbatim};
use super::sum_up::{gather, minor_crash, with_bad_ending};
use super::{Functions, Judgement, Nature, Place, Policy, Share, placeholders, replies, timing};
use crate::dialogue::{Input, Recording, Stderr, Transcript};
use crate::text::{decode, encode};

/// All that a run is judged by, but its case.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub policy: &'a Policy,
    pub stderr: Stderr,
    pub lesson: Option<&'a Lesson>,
    /// Of the submission that the run is from.
    pub habits: &'a Habits,
    /// If each typed line is a call, whose output ends in a reply.
    pub functions: Option<&'a Functions>,
}

impl<'a> Judge<'a> {
    /// One that has learnt nothing.
    pub fn new(policy: &'a Policy, stderr: Stderr) -> Self {
        Self { policy, stderr, lesson: None, habits: Habits::none(), functions: None }
    }

    /// Compares each exchange's output, then the files, then the ending.
    ///
    /// `Total: 5` against `total: 5` is a slip, against `Total: 6` a fault, and so is a crash after it.
    pub fn judge(self, expected: &Transcript, actual: &Recording) -> Judgement {
        self.differences(expected, actual).settled(self.policy, actual)
    }

    fn differences(self, expected: &Transcript, actual: &Recording) -> Differences {
        let expected = &without_unread_end(expected, actual);
        let (agreed, wrong_replies) =
            self.functions.map(|functions| replies::agree(expected, actual, functions)).unzip();
        let agreed = agreed.as_ref().unwrap_or(actual);
        let mut found = self.as_printed(expected, agreed);
        let costs_more =
            |flaw: &Flaw| flaw.share < self.policy.minor_share() && flaw.question().is_none();
        if found.worst().is_some_and(costs_more) {
            found = self.with_other_marks(expected, agreed, &found).unwrap_or(found);
        }
        found.flaws.splice(..0, wrong_replies.unwrap_or_default());
        found
    }

    fn as_printed(self, expected: &Transcript, actual: &Recording) -> Differences {
        let policy = self.policy;
        let lesson = self.lesson.filter(|_| !is_verbatim(expected, actual));
        let script = lesson.map(|lesson| (lesson, Script::of(expected, lesson)));
        let reader = Reader { policy, habits: self.habits, learnt: script.as_ref() };
        let stdout = reader.passages(expected, actual, Stream::Stdout);
        let mut differences: Vec<Differences> =
            stdout.iter().map(|passage| passage.compare(policy)).collect();
        if let Some(found) = timing::forgive(expected, actual, &stdout, &differences, policy) {
            differences = vec![found];
        }
        if self.stderr == Stderr::Compared {
            let stderr = reader.passages(expected, actual, Stream::Stderr);
            differences.extend(stderr.iter().map(|passage| passage.compare(policy)));
        }
        let files = expected.files.iter();
        differences.extend(files.map(|(name, file)| reader.compare_file(name, file, actual)));

        let mut found = gather(differences, actual);
        let worst = found.worst().and_then(|flaw| flaw.fault.difference());
        let progress = Progress {
            took_all_input: actual.exchanges.len() >= expected.exchanges.len(),
            lacks_output: worst.is_some_and(|difference| difference.actual.at.is_none()),
        };
        let Some(ending) = bad_ending(expected, actual, progress) else { return found };
        let last = Place::Stdout { exchange: stdout.len() - 1 };
        let has_shown_all =
            || progress.took_all_input && placeholders::examples(expected).any(|it| !it.is_empty());
        match minor_crash(ending, &last, &found, policy).filter(|_| has_shown_all()) {
            Some(crash) => found.flaws.push(crash),
            None => found = with_bad_ending(ending, &last, found, actual),
        }
        found
    }

    /// The minor fault, if the run in which this was `found` is right once its marks are the reference's.
    fn with_other_marks(
        self,
        expected: &Transcript,
        actual: &Recording,
        found: &Differences,
    ) -> Option<Differences> {
        let mut difference = found.worst()?.fault.difference()?.clone();
        let wanted: Vec<_> =
            expected.exchanges.iter().map(|it| placeholders::example(&it.stdout)).collect();
        let printed: Vec<_> = actual.exchanges.iter().map(|it| decode(&it.stdout)).collect();
        let texts: Vec<(&str, &str)> =
            wanted.iter().zip(&printed).map(|(a, b)| (&**a, &**b)).collect();
        let known = self.lesson.map(|lesson| lesson.marks.clone()).unwrap_or_default();
        let renaming = Renaming::find(&texts, &known)?;
        let mut undone = actual.clone();
        for (exchange, text) in undone.exchanges.iter_mut().zip(&printed) {
            exchange.stdout = encode(&renaming.undo(text));
        }
        let mut rest = self.as_printed(expected, &undone);
        difference.nature = Nature::OtherMarks(renaming.pairs());
        rest.flaws.insert(0, Flaw::new(self.policy.minor_share(), difference));
        (!rest.fails_for_sure()).then_some(rest)
    }
}

/// Whether one exchange's output would fail its case outright. A referee asks this before it
/// plays on.
///
/// With no facts, `Total: 5` against `Total: 6` would, and against `total: 5` would not.
pub fn fails_outright(expected: &str, actual: &str, exchange: usize, policy: &Policy) -> bool {
    let basis = Basis { facts: &policy.facts, learnt: None };
    let fails = |actual: &str| {
        let place = Place::Stdout { exchange };
        Passage { place, expected: expected.into(), actual: actual.into(), basis }
            .compare(policy)
            .fails_for_sure()
    };
    if expected == actual || !fails(actual) {
        return false;
    }
    if policy.minor_share() == Share::NONE {
        return true;
    }
    let renaming = Renaming::find(&[(expected, actual)], &BTreeSet::new());
    renaming.is_none_or(|it| fails(&it.undo(actual)))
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
