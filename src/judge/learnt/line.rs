//! One printed line against one expected answer.

use super::lesson::{Lesson, Need, Role};
use super::number::Likeness;
use super::reading::Reading;
use super::typed::{Strictness, TypedSoFar};
use super::wanted::{Layout, Wanted};
use super::{values, words};
use crate::judge::board::{cells, is_picture};
use crate::judge::without_facts;

#[derive(Clone, Copy)]
pub struct Comparer<'a> {
    pub lesson: &'a Lesson,
    pub typed: TypedSoFar<'a>,
}

impl Comparer<'_> {
    pub fn likeness(self, wanted: &Wanted<'_>, printed: &str) -> Likeness {
        match wanted.layout {
            _ if wanted.text() == printed => Likeness::Same,
            _ if wanted.form.role == Role::Exact => Likeness::Wrong,
            Layout::Drawing => same_if(has_same_bordered_cells(wanted.text(), printed)),
            Layout::Board => same_if(cells(wanted.text()).eq_ignore_ascii_case(&cells(printed))),
            Layout::Table | Layout::Prose => {
                compare_prose(self.lesson, wanted, printed, self.typed)
            }
        }
    }

    pub fn is_same(self, wanted: &Wanted<'_>, printed: &str) -> bool {
        self.likeness(wanted, printed) == Likeness::Same
    }
}

fn same_if(holds: bool) -> Likeness {
    if holds { Likeness::Same } else { Likeness::Wrong }
}

/// Between bars, a blank cell shows however it is padded: `X |   | O` is `X| |O`.
fn has_same_bordered_cells(wanted: &str, printed: &str) -> bool {
    let has_cells = wanted.contains('|') && !is_picture(wanted);
    has_cells && wanted.replace(' ', "") == printed.replace(' ', "")
}

fn compare_prose(
    lesson: &Lesson,
    wanted: &Wanted<'_>,
    printed: &str,
    typed: TypedSoFar<'_>,
) -> Likeness {
    let Some(reading) = read_with_texts(wanted, printed) else {
        let reading = Reading::plain(printed);
        let is_other_complaint = wanted.is_plain_complaint() && !has_its_frame(wanted, &reading);
        return if is_other_complaint && reading.may_complain() {
            words::compare(lesson, wanted, &reading)
        } else {
            Likeness::Wrong
        };
    };
    let lead = reading.texts.first().map_or("", |text| &printed[..text.start]);
    if wanted.has_made_text() && !lead.is_empty() && lead.trim().is_empty() {
        return Likeness::Wrong;
    }
    if differ_only_in_form(wanted.text(), printed) {
        return Likeness::Same;
    }
    match values::compare(wanted, &reading, typed) {
        Likeness::Wrong => Likeness::Wrong,
        _ if leads_bare_text(wanted, printed, &reading) => Likeness::Unsure,
        values => values.max(words::compare(lesson, wanted, &reading)),
    }
}

/// In spacing, letter case and punctuation, which the `!` of `!=` is not.
pub fn differ_only_in_form(expected: &str, printed: &str) -> bool {
    without_facts::first_fault(expected, printed).is_none()
        && expected.matches("!=").count() == printed.matches("!=").count()
}

/// `None` if it lacks one of the texts.
fn read_with_texts(wanted: &Wanted<'_>, printed: &str) -> Option<Reading> {
    let mut found = Vec::new();
    let mut from = 0;
    for text in wanted.texts.iter() {
        let range = text.find(wanted.text(), printed, from)?;
        from = range.end;
        found.push(range);
    }
    Some(Reading::new(printed, found))
}

/// Before a text that was worked out, only the expected words or a label may stand.
fn leads_bare_text(wanted: &Wanted<'_>, printed: &str, reading: &Reading) -> bool {
    let Some((text, found)) = wanted.texts.first().zip(reading.texts.first()) else { return false };
    let lead = printed[..found.start].trim_end();
    let last = reading.words.iter().rfind(|word| word.range.end <= found.start);
    let is_new = last.is_some_and(|word| !word.is_minor && !wanted.reading.has(word.id));
    let is_bare = wanted.reading.words.is_empty() || text.strictness != Strictness::Exact;
    is_bare && is_new && !lead.ends_with([':', '=', '>', '"', '\''])
}

/// Whether it has all of the expected words, so that only what stands among them can differ.
fn has_its_frame(wanted: &Wanted<'_>, printed: &Reading) -> bool {
    !wanted.reading.words.is_empty() && wanted.reading.words.iter().all(|word| printed.has(word.id))
}

/// Wording that keeps its words must keep what it repeats: `Age of Bob:` will not do for `Age of Ann:`.
pub fn misquotes(wanted: &Wanted<'_>, printed: &str) -> bool {
    let has_echo = wanted.form.needs.contains(&Need::Echo);
    if wanted.texts.is_empty() && !has_echo {
        return false;
    }
    let Some(reading) = read_with_texts(wanted, printed) else {
        let reading = Reading::plain(printed);
        let has_no_more = reading.words.len() <= wanted.reading.words.len() + wanted.texts.len();
        return has_its_frame(wanted, &reading) && has_no_more;
    };
    let echoes = wanted.reading.values.iter().zip(&reading.values).zip(&wanted.form.needs);
    let mut echoes = echoes.filter(|(_, need)| **need == Need::Echo);
    reading.outline == wanted.reading.outline
        && echoes.any(|((wanted, printed), _)| {
            values::in_order(&[wanted], &[printed]) != Some(Likeness::Same)
        })
}
