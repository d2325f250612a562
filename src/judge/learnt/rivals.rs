//! Which answers come in each other's place, and which are too many to be the program's own words.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::corpus::Sighting;
use super::lesson::{Message, Need, Role};
use super::reading::{Digest, Reading, Word};
use super::survey::Survey;
use super::typed::{Strictness, Text};
use crate::judge::board::is_row;

/// More answers than this at one place are not a choice of messages.
const MOST_RIVALS: usize = 40;

/// How many values and texts a line of this form must have.
pub fn value_count(survey: &Survey<'_>, form: usize) -> usize {
    let required = survey.needs(form).into_iter().filter(|&need| need == Need::Required).count();
    (required + survey.reading(form).texts.len().min(1)).min(Message::MOST_VALUES)
}

/// The answers with words that follow one prompt, and have as many values as each other.
fn families(survey: &Survey<'_>, roles: &[Role]) -> Vec<BTreeSet<usize>> {
    let mut families: BTreeMap<_, BTreeSet<usize>> = BTreeMap::new();
    for form in (0..roles.len()).filter(|&form| roles[form] != Role::Wording) {
        let reading = survey.reading(form);
        if reading.words.is_empty() || is_row(survey.example(form)) {
            continue;
        }
        let shape = (value_count(survey, form), reading.texts.is_empty());
        for sighting in survey.sightings(form) {
            let prompt = sighting.after.map(|line| survey.form_of[line]);
            let place = prompt.filter(|&prompt| roles[prompt] == Role::Wording);
            families.entry((place, shape)).or_default().insert(form);
        }
    }
    families.into_values().collect()
}

/// For each form, the others of its family such that each is seen without the other.
pub fn find(survey: &Survey<'_>, roles: &[Role]) -> Vec<BTreeSet<usize>> {
    let mut rivals = vec![BTreeSet::new(); roles.len()];
    for family in families(survey, roles).iter().filter(|family| family.len() <= MOST_RIVALS) {
        for &form in family {
            let others = family.iter().filter(|&&other| are_rivals(survey, form, other));
            rivals[form].extend(others);
        }
    }
    rivals
}

fn are_rivals(survey: &Survey<'_>, first: usize, second: usize) -> bool {
    let both_ways = [(first, second), (second, first)];
    both_ways.iter().all(|&(form, other)| seen_without(survey, form, other).next().is_some())
        && !both_ways.iter().any(|&(form, other)| {
            is_same_value_on_demand(survey, form, other)
                || is_told_by_the_ending(survey, form, other)
        })
}

fn seen_without<'s>(
    survey: &'s Survey<'_>,
    form: usize,
    other: usize,
) -> impl Iterator<Item = &'s Sighting> {
    let others = &survey.forms[other].passages;
    survey.sightings(form).filter(|it| others.binary_search(&it.passage).is_err())
}

/// A value that always comes after the last read, as `Change: 5` does, is not taken for one that never does.
fn is_told_by_the_ending(survey: &Survey<'_>, form: usize, other: usize) -> bool {
    let corpus = survey.corpus;
    let ends_run = |&at: &usize| {
        let sighting = &corpus.sightings[at];
        corpus.last_exchanges[sighting.case] == Some(sighting.exchange)
    };
    value_count(survey, form) > 0
        && survey.forms[form].sightings.iter().all(ends_run)
        && !survey.forms[other].sightings.iter().any(ends_run)
}

/// `Final balance: 5` is no rival of `Balance: 5` if one choice from a menu always brings it. The user
/// has then asked for it, and the two name the same thing.
fn is_same_value_on_demand(survey: &Survey<'_>, form: usize, other: usize) -> bool {
    let typed = |sighting: &Sighting| survey.corpus.typed_before(sighting).lines.last();
    let choices: Vec<_> = seen_without(survey, form, other).map(typed).collect();
    let [own, its] = [form, other].map(|it| survey.reading(it));
    value_count(survey, form) > 0
        && own.major_words().any(|word| !word.is_minor && its.has(word.id))
        && !own.has_verdict()
        && !its.has_verdict()
        && choices.len() > 1
        && choices.iter().all(|choice| *choice == choices[0])
        && survey.sightings(other).all(|it| typed(it) != choices[0])
}

/// Where nearly every case has another line at one place, the words that differ are worked out, as
/// the day is in `It was a Monday`. They become texts. Gives whether there were any.
pub fn mark_worked_out_words(survey: &mut Survey<'_>, roles: &[Role]) -> bool {
    let mut has_marked = false;
    for mut family in families(survey, roles) {
        family
            .retain(|&form| roles[form] == Role::Answer && !is_stock_message(survey.reading(form)));
        let frame = frame_of(survey, &family);
        if !is_worked_out(survey, &family, &frame) {
            continue;
        }
        for line in family.iter().flat_map(|&form| survey.forms[form].lines.clone()) {
            let texts = &mut survey.texts[line];
            if texts.iter().all(|text| text.strictness != Strictness::Words) {
                texts.extend(runs_outside(
                    &frame,
                    &survey.corpus.lines[line],
                    &survey.readings[line],
                ));
                texts.sort_by_key(|text| text.range.start);
            }
        }
        has_marked = true;
    }
    has_marked
}

fn is_stock_message(reading: &Reading) -> bool {
    reading.is_complaint() || reading.has_verdict() && reading.words.len() <= 8
}

/// The words that most of the family has.
fn frame_of(survey: &Survey<'_>, family: &BTreeSet<usize>) -> BTreeSet<Digest> {
    let mut counts: HashMap<Digest, usize> = HashMap::new();
    for &form in family {
        for id in survey.reading(form).words.iter().map(|it| it.id).collect::<BTreeSet<_>>() {
            *counts.entry(id).or_default() += 1;
        }
    }
    counts
        .into_iter()
        .filter(|(_, count)| 3 * count >= 2 * family.len())
        .map(|(id, _)| id)
        .collect()
}

fn is_worked_out(survey: &Survey<'_>, family: &BTreeSet<usize>, frame: &BTreeSet<Digest>) -> bool {
    const FEWEST: usize = 5;
    const MANY: usize = 10;
    let once = family.iter().filter(|&&form| survey.forms[form].cases == 1);
    let cases: BTreeSet<_> =
        once.clone().filter_map(|&form| Some(survey.sightings(form).next()?.case)).collect();
    let is_short = |&form: &usize| {
        survey.reading(form).words.iter().filter(|word| !frame.contains(&word.id)).count() <= 2
    };
    3 * once.count() >= 2 * family.len()
        && (cases.len() >= MANY || cases.len() >= FEWEST && family.iter().all(is_short))
}

/// Each run of words that are not in the frame, and have no value or text between them.
fn runs_outside(frame: &BTreeSet<Digest>, line: &str, reading: &Reading) -> Vec<Text> {
    let mut runs: Vec<Text> = Vec::new();
    let is_outside =
        |word: &&Word| !frame.contains(&word.id) && word.spelling.starts_with(char::is_alphabetic);
    for word in reading.words.iter().filter(is_outside) {
        match runs.last_mut() {
            Some(run) if !line[run.range.end..word.range.start].contains(char::is_alphanumeric) => {
                run.range.end = word.range.end;
            }
            _ => runs.push(Text {
                range: word.range.clone(),
                strictness: Strictness::Words,
                edges: String::new(),
            }),
        }
    }
    runs
}
