//! Judging a run exchange by exchange, for faults and slips.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::ending::{Progress, bad_ending};
use super::learnt::{Habits, LearntJudge, Lesson, Moment};
use super::minor::Renaming;
use super::offsets::Offsets;
use super::passage::{Basis, Differences, Passage};
use super::sum_up::{gather, with_bad_ending, with_minor_crash, without_bad_ending};
use super::{
    Fact, Fault, Judgement, Nature, Place, Policy, Share, placeholders, replies, statements, timing,
};
use crate::dialogue::{Ending, Exchange, Input, Recording, Stderr, Template, Transcript};
use crate::text::{decode, encode};

/// All that a run is judged by, but its case.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub policy: &'a Policy,
    pub stderr: Stderr,
    pub lesson: Option<&'a Lesson>,
    /// Of the submission that the run is from.
    pub habits: &'a Habits,
    /// Whether each typed line is a call, whose output ends in a reply.
    pub has_replies: bool,
}

impl<'a> Judge<'a> {
    /// One that has learnt nothing.
    pub fn new(policy: &'a Policy, stderr: Stderr) -> Self {
        static NO_HABITS: Habits = Habits::NONE;
        Self { policy, stderr, lesson: None, habits: &NO_HABITS, has_replies: false }
    }

    /// Compares each exchange's output, then the files, then the ending.
    ///
    /// `Total: 5` against `total: 5` is a slip, against `Total: 6` a fault, and so is a crash after it.
    pub fn judge(self, expected: &Transcript, actual: &Recording) -> Judgement {
        let expected = &without_unread_end(expected, actual);
        let actual = &match self.has_replies.then(|| replies::agree(expected, actual)) {
            None => Cow::Borrowed(actual),
            Some(Ok(agreed)) => Cow::Owned(agreed),
            Some(Err(difference)) => return replies::failed(*difference, expected, actual),
        };
        let judgement = self.judge_as_printed(expected, actual);
        if judgement.share < self.policy.minor_share() {
            return self.with_other_marks(expected, actual, &judgement).unwrap_or(judgement);
        }
        judgement
    }

    fn judge_as_printed(self, expected: &Transcript, actual: &Recording) -> Judgement {
        let policy = self.policy;
        let lesson = self.lesson.filter(|_| !is_verbatim(expected, actual));
        let learnt = lesson.map(|lesson| LearntJudge::new(lesson, self.habits, expected, actual));
        let learnt = learnt.as_ref();
        let stdout = passages(expected, actual, policy, learnt, Stream::Stdout);
        let mut differences: Vec<Differences> =
            stdout.iter().map(|passage| passage.compare(policy)).collect();
        if let Some(slips) = timing::forgive(expected, actual, &stdout, &differences, policy) {
            differences = vec![Differences { slips, ..Differences::default() }];
        }
        if self.stderr == Stderr::Compared {
            let stderr = passages(expected, actual, policy, learnt, Stream::Stderr);
            differences.extend(stderr.iter().map(|passage| passage.compare(policy)));
        }
        let files = expected.files.iter();
        differences
            .extend(files.map(|(name, file)| compare_file(name, file, actual, policy, learnt)));

        let found = gather(differences);
        let progress = Progress {
            took_all_input: actual.exchanges.len() >= expected.exchanges.len(),
            lacks_output: found.fault.as_ref().is_some_and(|(_, it)| it.actual.at.is_none()),
        };
        let last = Place::Stdout { exchange: stdout.len() - 1 };
        let has_shown_all =
            || progress.took_all_input && placeholders::examples(expected).any(|it| !it.is_empty());
        match bad_ending(expected, actual, progress) {
            Some(ending) => with_minor_crash(ending, &last, &found, policy)
                .filter(|_| has_shown_all())
                .unwrap_or_else(|| with_bad_ending(ending, last, found)),
            None => without_bad_ending(found),
        }
    }

    /// The minor fault, if the run that got `judgement` is right once its marks are the reference's.
    fn with_other_marks(
        self,
        expected: &Transcript,
        actual: &Recording,
        judgement: &Judgement,
    ) -> Option<Judgement> {
        let mut difference = judgement.fault.as_ref()?.difference()?.clone();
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
        let share = self.judge_as_printed(expected, &undone).share.min(self.policy.minor_share());
        difference.nature = Nature::OtherMarks(renaming.pairs());
        (share > judgement.share)
            .then(|| Judgement { share, ..Judgement::failed(Fault::Output(difference)) })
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
            .fails_outright()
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

fn is_verbatim(expected: &Transcript, actual: &Recording) -> bool {
    let mut files = expected.files.iter();
    Stream::Stdout.is_verbatim(expected, actual)
        && Stream::Stderr.is_verbatim(expected, actual)
        && files
            .all(|(name, file)| file.as_literal().is_some_and(|it| Some(it) == actual.file(name)))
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

    fn is_verbatim(self, expected: &Transcript, actual: &Recording) -> bool {
        let mut pairs = expected.exchanges.iter().zip(&actual.exchanges);
        pairs.all(|(wanted, printed)| {
            self.of(wanted).as_literal() == Some(self.of(printed).as_slice())
        })
    }

    fn place(self, case: &Transcript, exchange: usize) -> (Place, Moment) {
        match self {
            Self::Stdout => (Place::Stdout { exchange }, Moment::of_stdout(case, exchange)),
            Self::Stderr => (Place::Stderr { exchange }, Moment::off_screen(exchange)),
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
    learnt: Option<&'a LearntJudge<'a>>,
    stream: Stream,
) -> Vec<Passage<'a>> {
    let templates = expected.exchanges.iter().map(|exchange| stream.of(exchange));
    let is_verbatim = stream.is_verbatim(expected, actual);
    let facts = if is_verbatim { &[] } else { facts_for(templates.clone(), policy) };
    let stops_at = (expected.ending == Ending::Stop).then(|| expected.exchanges.len() - 1);
    let mut passages = Vec::with_capacity(actual.exchanges.len());
    for (index, (template, exchange)) in templates.zip(&actual.exchanges).enumerate() {
        let (place, moment) = stream.place(expected, index);
        let stops = stops_at == Some(index);
        let basis = basis(facts, learnt, moment);
        let printed = stream.of(exchange);
        passages.push(Passage::new(place, template, printed, basis, stops));
    }
    passages
}

fn basis<'a>(facts: &'a [Fact], learnt: Option<&'a LearntJudge<'a>>, moment: Moment) -> Basis<'a> {
    let learnt = learnt.filter(|it| facts.is_empty() || !it.leaves_all_to_facts());
    Basis { facts, learnt: learnt.map(|it| (it, moment)) }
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
    !statements(facts, &placeholders::example(template), true).is_empty()
}

/// A file is compared as output is, but must exist.
///
/// An `out.txt` that was never written is a fault, even if it is expected to be empty.
fn compare_file(
    name: &str,
    template: &Template,
    actual: &Recording,
    policy: &Policy,
    learnt: Option<&LearntJudge<'_>>,
) -> Differences {
    let place = Place::File(name.to_owned());
    let written = actual.file(name);
    let facts = facts_for([template].into_iter(), policy);
    let basis = basis(facts, learnt, Moment::off_screen(actual.exchanges.len()));
    let passage = Passage::new(place, template, written.unwrap_or_default(), basis, false);
    if written.is_some() {
        return passage.compare(policy);
    }
    let absent = passage.difference(Offsets { expected: Some(0), actual: None }, Nature::NoFile);
    Differences { fault: Some((Share::NONE, absent)), ..Differences::default() }
}
