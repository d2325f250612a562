//! Cutting a run into passages, each with what tells its answers from its wording.

use super::flaw::{Differences, Flaw};
use super::learnt::{Habits, LearntJudge, Lesson, Scene, Script};
use super::offsets::Offsets;
use super::passage::{Basis, Passage};
use super::{Fact, Nature, Place, Policy, Share, placeholders, statements};
use crate::dialogue::{Ending, Exchange, Recording, Template, Transcript};

pub struct Reader<'a> {
    pub policy: &'a Policy,
    pub habits: &'a Habits,
    pub learnt: Option<&'a (&'a Lesson, Script)>,
}

/// Whether all that the run printed is just what was expected, so that no lesson is needed.
pub fn is_verbatim(expected: &Transcript, actual: &Recording) -> bool {
    let mut files = expected.files.iter();
    Stream::Stdout.is_verbatim(expected, actual)
        && Stream::Stderr.is_verbatim(expected, actual)
        && files
            .all(|(name, file)| file.as_literal().is_some_and(|it| Some(it) == actual.file(name)))
}

#[derive(Clone, Copy)]
pub enum Stream {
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
}

impl<'a> Reader<'a> {
    /// One stream of each exchange that the run reached.
    ///
    /// A case of five exchanges, and a run that crashed in the second, give two passages.
    pub fn passages(
        &self,
        expected: &Transcript,
        actual: &Recording,
        stream: Stream,
    ) -> Vec<Passage<'a>> {
        let templates = expected.exchanges.iter().map(|exchange| stream.of(exchange));
        let is_verbatim = stream.is_verbatim(expected, actual);
        let facts = if is_verbatim { &[] } else { self.facts_for(templates.clone()) };
        let stops_at = (expected.ending == Ending::Stop).then(|| expected.exchanges.len() - 1);
        let mut passages = Vec::with_capacity(actual.exchanges.len());
        for (exchange, (template, printed)) in templates.zip(&actual.exchanges).enumerate() {
            let (place, basis) = match stream {
                Stream::Stdout => (
                    Place::Stdout { exchange },
                    self.basis(facts, |script| script.on_screen(exchange)),
                ),
                Stream::Stderr => (
                    Place::Stderr { exchange },
                    self.basis(facts, |script| script.off_screen(exchange)),
                ),
            };
            let stops = stops_at == Some(exchange);
            passages.push(Passage::new(
                place,
                template,
                stream.of::<Vec<u8>>(printed),
                basis,
                stops,
            ));
        }
        passages
    }

    /// A file is compared as output is, but must exist.
    ///
    /// An `out.txt` that was never written is a fault, even if it is expected to be empty.
    pub fn compare_file(&self, name: &str, template: &Template, actual: &Recording) -> Differences {
        let place = Place::File(name.to_owned());
        let written = actual.file(name);
        let facts = self.facts_for([template].into_iter());
        let basis = self.basis(facts, |script| script.off_screen(actual.exchanges.len()));
        let passage = Passage::new(place, template, written.unwrap_or_default(), basis, false);
        if written.is_some() {
            return passage.compare(self.policy);
        }
        let absent =
            passage.difference(Offsets { expected: Some(0), actual: None }, Nature::NoFile);
        Flaw::new(Share::NONE, absent).into()
    }

    fn basis(&self, facts: &'a [Fact], scene: impl Fn(&'a Script) -> Scene<'a>) -> Basis<'a> {
        let learnt =
            self.learnt.filter(|(lesson, _)| facts.is_empty() || !lesson.is_covered_by_facts);
        let habits = self.habits;
        let learnt =
            learnt.map(|(lesson, script)| LearntJudge { lesson, habits, scene: scene(script) });
        Basis { facts, learnt }
    }

    /// Where no fact is expected at all, facts would let any output through as a wording slip. Such
    /// output is judged as if there were none.
    ///
    /// With only a fact for the winner, a case that expects just `Usage: game N` gets no facts.
    fn facts_for<'t>(&self, mut templates: impl Iterator<Item = &'t Template>) -> &'a [Fact] {
        let facts = &self.policy.facts;
        let states_any =
            |template| !statements(facts, &placeholders::example(template), true).is_empty();
        if !facts.is_empty() && templates.any(states_any) { facts } else { &[] }
    }
}
