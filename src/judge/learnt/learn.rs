//! From cases to a [`Lesson`], and to an account of it that their author can check.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::corpus::Corpus;
use super::lesson::{Form, Lesson, Message, Need, Role};
use super::reading::Reading;
use super::survey::{Survey, Trend};
use super::typed::Strictness;
use super::{rivals, roles, texts};
use crate::dialogue::Transcript;
use crate::judge::board::{is_picture, is_row};
use crate::judge::facts::{Fact, statements};

/// Each printed line that differs is held against this many forms at most: the commonest.
const MOST_MESSAGES: usize = 200;

/// A line that the manifest quotes, and what it is to be.
#[derive(Debug, Clone)]
pub struct Overruling {
    pub line: String,
    pub role: Role,
}

/// What was learnt about one form.
pub struct Learnt {
    pub example: String,
    pub role: Role,
    pub is_overruled: bool,
    pub is_matched_by_a_fact: bool,
    /// A board, a drawing or a row of numbers.
    pub is_row: bool,
    /// Its text is made from what was typed, so its letter case, punctuation and spacing count.
    pub is_transformed: bool,
    pub gap: Option<Gap>,
}

/// Where the cases teach too little about an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    /// Every case has this very line, so none shows another outcome.
    NeverDiffers,
    /// Several cases have it, all with the same values.
    ValuesNeverVary,
}

pub struct Learning {
    pub lesson: Lesson,
    /// In the order of their first sight.
    pub forms: Vec<Learnt>,
    /// The overrulings' lines that no case has.
    pub unmatched: Vec<String>,
}

pub fn learn(cases: &[&Transcript], overrulings: &[Overruling], facts: &[Fact]) -> Learning {
    let corpus = Corpus::of(cases);
    let mut survey = Survey::new(&corpus, texts::find(&corpus));
    let mut roles = roles::assign(&survey);
    if rivals::mark_worked_out_words(&mut survey, &roles) {
        survey = Survey::new(&corpus, survey.texts);
        roles = roles::assign(&survey);
    }
    let mut overruled = BTreeSet::new();
    let mut unmatched = Vec::new();
    for Overruling { line, role } in overrulings {
        let forms = quoted_forms(&survey, line);
        unmatched.extend(forms.is_empty().then(|| line.clone()));
        forms.iter().for_each(|&form| roles[form] = *role);
        overruled.extend(forms);
    }
    let forms: Vec<Learnt> = (0..roles.len())
        .map(|form| account(&survey, form, roles[form], overruled.contains(&form), facts))
        .collect();
    let is_covered_by_facts = !facts.is_empty()
        && forms
            .iter()
            .all(|it| it.role == Role::Wording || it.is_matched_by_a_fact && !it.is_overruled);
    let lesson = Lesson { is_covered_by_facts, ..lesson(&survey, &roles, &overruled) };
    Learning { lesson, forms, unmatched }
}

/// A quote need not have the line's numbers, letter case or punctuation.
fn quoted_forms(survey: &Survey<'_>, quote: &str) -> BTreeSet<usize> {
    let outline = Reading::plain(quote).outline;
    let is_quoted = |line: &str| {
        if is_picture(quote) {
            line.trim() == quote.trim()
        } else {
            Reading::plain(line).outline == outline
        }
    };
    let lines = survey.corpus.lines.iter().zip(&survey.form_of);
    lines.filter(|(line, _)| is_quoted(line)).map(|(_, &form)| form).collect()
}

fn lesson(survey: &Survey<'_>, roles: &[Role], overruled: &BTreeSet<usize>) -> Lesson {
    let corpus = survey.corpus;
    let mut worded: Vec<usize> = (0..roles.len()).collect();
    worded.retain(|&form| !survey.reading(form).words.is_empty() && !is_row(survey.example(form)));
    worded.sort_by_key(|&form| Reverse(survey.forms[form].cases));
    worded.truncate(MOST_MESSAGES);
    let rivals = rivals::find(survey, roles);
    let forms = survey.forms.iter().enumerate().map(|(form, seen)| {
        let listed =
            rivals[form].iter().filter_map(|rival| worded.iter().position(|it| it == rival));
        let needs = match roles[form] {
            Role::Wording => needs_of_wording(&seen.trends, overruled.contains(&form)),
            _ if overruled.contains(&form) => vec![Need::Required; seen.trends.len()],
            _ => survey.needs(form),
        };
        let recurs = seen.cases > 1 || seen.lines.len() > 1;
        (seen.key, Form { role: roles[form], needs, rivals: listed.collect(), recurs })
    });
    let texts = corpus.lines.iter().cloned().zip(survey.texts.iter().cloned());
    // A mark that one case alone shows may be a hidden value.
    let marks = corpus.marks.iter().filter(|(_, cases)| cases.len() >= corpus.typed.len().min(2));
    Lesson {
        forms: forms.collect(),
        texts: texts.filter(|(_, texts)| !texts.is_empty()).collect(),
        messages: worded.iter().map(|&form| message(survey, form, roles[form])).collect(),
        marks: marks.map(|(&mark, _)| mark).collect(),
        is_thin: !corpus.has_different_outputs(),
        is_covered_by_facts: false,
    }
}

fn needs_of_wording(trends: &[Trend], is_overruled: bool) -> Vec<Need> {
    let is_echo = |trend: &Trend| *trend == Trend::Echoes && !is_overruled;
    trends.iter().map(|trend| if is_echo(trend) { Need::Echo } else { Need::Fixed }).collect()
}

fn message(survey: &Survey<'_>, form: usize, role: Role) -> Message {
    let reading = survey.reading(form);
    let words: BTreeSet<_> = reading.major_words().map(|word| word.id).collect();
    Message {
        words: words.into_iter().collect(),
        values: rivals::value_count(survey, form),
        is_answer: role != Role::Wording,
        is_complaint: reading.is_complaint(),
    }
}

fn account(
    survey: &Survey<'_>,
    form: usize,
    role: Role,
    is_overruled: bool,
    facts: &[Fact],
) -> Learnt {
    const ENOUGH_TO_TRY: usize = 3;
    let seen = &survey.forms[form];
    let example = survey.example(form);
    let mut lines = seen.lines.iter().take(ENOUGH_TO_TRY).map(|&line| &survey.corpus.lines[line]);
    let mut texts = seen.lines.iter().flat_map(|&line| &survey.texts[line]);
    let is_fixed = survey.is_constant(form) && seen.cases > 1 && !is_row(example) && !is_overruled;
    let gap = match role {
        Role::Constant => Some(Gap::NeverDiffers),
        Role::Answer if is_fixed && survey.needs(form).contains(&Need::Required) => {
            Some(Gap::ValuesNeverVary)
        }
        _ => None,
    };
    Learnt {
        example: example.to_owned(),
        role,
        is_overruled,
        is_matched_by_a_fact: lines.all(|line| !statements(facts, line, true).is_empty()),
        is_row: is_row(example) && survey.reading(form).texts.is_empty(),
        is_transformed: texts.any(|text| text.strictness == Strictness::ToLineEnd),
        gap,
    }
}
