//! The corpus's lines gathered into forms, with what the cases show about each.

use std::collections::{BTreeSet, HashMap};

use super::corpus::{Corpus, Sighting};
use super::lesson::{Need, form_key};
use super::number::by_value;
use super::reading::{Digest, Reading, Value, ValueKind};
use super::typed::Text;

pub struct Survey<'a> {
    pub corpus: &'a Corpus,
    /// For each of the corpus's lines.
    pub texts: Vec<Vec<Text>>,
    pub readings: Vec<Reading>,
    /// For each line, an index into `forms`.
    pub form_of: Vec<usize>,
    pub forms: Vec<Seen>,
}

/// One form.
pub struct Seen {
    pub key: Digest,
    /// Its different lines. The first is its example.
    pub lines: Vec<usize>,
    /// Indexes into the corpus's sightings.
    pub sightings: Vec<usize>,
    /// The passages that have it, in order.
    pub passages: Vec<usize>,
    pub cases: usize,
    /// For each of its values.
    pub trends: Vec<Trend>,
}

/// How one value of a form goes from one sighting to the next.
#[derive(Clone, Copy, PartialEq)]
pub enum Trend {
    /// It is always the number that was typed at one place, and has been two different ones.
    Echoes,
    /// It is one number, and that was typed.
    MayEcho,
    Constant,
    /// In each run it goes 1, 2, 3, or 0, 1, 2, or A, B, C.
    Counts,
    Varies,
}

impl<'a> Survey<'a> {
    pub fn new(corpus: &'a Corpus, texts: Vec<Vec<Text>>) -> Self {
        let mut survey =
            Self { corpus, texts, readings: Vec::new(), form_of: Vec::new(), forms: Vec::new() };
        let mut indexes = HashMap::new();
        for (index, line) in corpus.lines.iter().enumerate() {
            let spans = survey.texts[index].iter().map(|text| text.range.clone());
            let reading = Reading::new(line, spans.collect());
            let key = form_key(line, &reading);
            let form = *indexes.entry(key).or_insert(survey.forms.len());
            if form == survey.forms.len() {
                survey.forms.push(Seen::new(key));
            }
            survey.forms[form].lines.push(index);
            survey.form_of.push(form);
            survey.readings.push(reading);
        }
        for (index, sighting) in corpus.sightings.iter().enumerate() {
            survey.forms[survey.form_of[sighting.line]].add(index, corpus);
        }
        for form in 0..survey.forms.len() {
            let values = 0..survey.reading(form).values.len();
            survey.forms[form].trends = values.map(|value| survey.trend(form, value)).collect();
        }
        survey
    }

    pub fn example(&self, form: usize) -> &'a str {
        &self.corpus.lines[self.forms[form].lines[0]]
    }

    /// Of its example.
    pub fn reading(&self, form: usize) -> &Reading {
        &self.readings[self.forms[form].lines[0]]
    }

    pub fn sightings(&self, form: usize) -> impl Iterator<Item = &'a Sighting> + Clone {
        let all = &self.corpus.sightings;
        self.forms[form].sightings.iter().map(move |&index| &all[index])
    }

    /// Whether every case that runs to its end has it.
    pub fn is_in_every_case(&self, form: usize) -> bool {
        let endings = &self.corpus.last_exchanges;
        let cases: BTreeSet<_> = self.sightings(form).map(|it| it.case).collect();
        let mut whole = (0..endings.len()).filter(|&case| endings[case].is_some()).peekable();
        cases.len() == endings.len()
            || whole.peek().is_some() && whole.all(|it| cases.contains(&it))
    }

    /// Whether all of its lines are the same.
    pub fn is_constant(&self, form: usize) -> bool {
        self.forms[form].lines.len() == 1 && self.reading(form).texts.is_empty()
    }

    fn trend(&self, form: usize, index: usize) -> Trend {
        let value_in = |sighting: &Sighting| &self.readings[sighting.line].values[index];
        let first = &self.reading(form).values[index];
        let mut lines = self.forms[form].lines.iter();
        let is_constant = lines.all(|&line| self.readings[line].values[index].text == first.text);
        let mut places = if first.kind == ValueKind::Number { u32::MAX } else { 0 };
        for sighting in self.sightings(form) {
            if places == 0 {
                break;
            }
            places &= self.corpus.typed_before(sighting).places_of(&value_in(sighting).text);
        }
        match (places != 0, is_constant) {
            (true, false) => Trend::Echoes,
            (true, true) => Trend::MayEcho,
            (false, true) => Trend::Constant,
            _ if counts(self.sightings(form).map(|it| (it.case, value_in(it)))) => Trend::Counts,
            _ => Trend::Varies,
        }
    }

    /// What a printed line must do about each of an answer's values.
    pub fn needs(&self, form: usize) -> Vec<Need> {
        const ENOUGH_LINES: usize = 3;
        let reading = self.reading(form);
        let has_shown_constancy = self.forms[form].lines.len() >= ENOUGH_LINES;
        let pairs = self.forms[form].trends.iter().zip(&reading.values);
        let needs = pairs.map(|(trend, value)| match trend {
            _ if reading.words.is_empty() => Need::Required,
            Trend::Echoes => Need::Echo,
            Trend::MayEcho if !value.is_labelled => Need::Echo,
            Trend::Constant if reading.is_complaint() => Need::Fixed,
            Trend::Constant if has_shown_constancy && !value.is_labelled => Need::Fixed,
            _ => Need::Required,
        });
        needs.collect()
    }
}

impl Seen {
    fn new(key: Digest) -> Self {
        Self {
            key,
            lines: Vec::new(),
            sightings: Vec::new(),
            passages: Vec::new(),
            cases: 0,
            trends: Vec::new(),
        }
    }

    fn add(&mut self, index: usize, corpus: &Corpus) {
        let sighting = &corpus.sightings[index];
        let last = self.sightings.last().map(|&last| &corpus.sightings[last]);
        self.cases += usize::from(last.is_none_or(|last| last.case != sighting.case));
        if self.passages.last() != Some(&sighting.passage) {
            self.passages.push(sighting.passage);
        }
        self.sightings.push(index);
    }
}

/// Each value comes with its case. A value may be asked for again, so it may stay as it is.
fn counts<'v>(values: impl Iterator<Item = (usize, &'v Value)>) -> bool {
    let mut last: Option<(usize, u32)> = None;
    for (case, value) in values {
        let Some(count) = as_count(value) else { return false };
        let allowed = match last {
            Some((same, before)) if same == case => before..=before + 1,
            _ => 0..=1,
        };
        if !allowed.contains(&count) {
            return false;
        }
        last = Some((case, count));
    }
    true
}

fn as_count(value: &Value) -> Option<u32> {
    match value.kind {
        ValueKind::Letter => u32::from(value.text.chars().next()?).checked_sub(u32::from('@')),
        _ => format!("0{}", by_value(&value.text).strip_suffix('.')?).parse().ok(),
    }
}
