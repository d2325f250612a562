//! Which forms are wording, and which are answers.
//!
//! A form is an answer unless there is a reason to think otherwise, since a wrong answer that is taken
//! for wording would pass.

use std::collections::{BTreeSet, HashMap};

use super::corpus::Position;
use super::lesson::Role;
use super::lexicon::Class;
use super::reading::{Digest, Reading};
use super::survey::{Survey, Trend};
use crate::judge::board::{is_picture, is_row};

/// For each form.
pub fn assign(survey: &Survey<'_>) -> Vec<Role> {
    let mut roles = vec![Role::Answer; survey.forms.len()];
    for form in wording(survey) {
        roles[form] = Role::Wording;
    }
    let answers: Vec<usize> =
        (0..roles.len()).filter(|&form| roles[form] == Role::Answer).collect();
    let constants: Vec<usize> =
        answers.iter().copied().filter(|&it| is_same_in_every_case(survey, it)).collect();
    // If no answer differs, these are all that the program is for.
    if answers.iter().any(|&form| !survey.is_constant(form) || !survey.is_in_every_case(form)) {
        constants.into_iter().for_each(|form| roles[form] = Role::Constant);
    }
    roles
}

fn wording(survey: &Survey<'_>) -> Vec<usize> {
    let is_thin = !survey.corpus.has_different_outputs();
    let drawn = symbols_of_drawings(survey);
    let verdict_prompts = verdicts_among_prompts(survey);
    let mut forms: Vec<usize> = (0..survey.forms.len()).collect();
    forms.retain(|&form| match survey.example(form) {
        line if is_picture(line) => {
            let may_be_a_frame =
                !is_thin || survey.sightings(form).all(|it| it.position.is_opening);
            may_be_a_frame && is_rule(line) && !line.contains(|c| drawn.contains(&c))
        }
        line if is_row(line) || verdict_prompts.contains(&form) => false,
        _ if is_thin => is_wording_in_one_case(survey, form),
        _ => is_wording(survey, form),
    });
    forms
}

/// For a line that no case has, such as one that a referee expects.
pub fn guess(line: &str, reading: &Reading, position: Position) -> Role {
    let is_wording = !is_row(line)
        && (position.is_before_read && is_prompt(line, reading, position.has_newline)
            || position.is_opening && reading.values.is_empty());
    if is_wording && !reading.has_verdict() { Role::Wording } else { Role::Answer }
}

pub fn is_prompt(line: &str, reading: &Reading, has_newline: bool) -> bool {
    !has_newline
        || line.ends_with([':', '?', '>'])
        || reading.has_any(Class::Request) && !reading.is_complaint()
}

/// Such as `=== Results ===`.
pub fn is_decorated(line: &str) -> bool {
    ["==", "--", "**", "##"]
        .iter()
        .any(|mark| line.trim().starts_with(mark) && line.ends_with(mark))
}

/// Such as `-----` or `+---+`.
pub fn is_rule(line: &str) -> bool {
    let symbols: BTreeSet<char> = line.trim().chars().collect();
    line.trim().chars().count() >= 3
        && (symbols.len() == 1 || symbols.iter().all(|&c| "-=_+|~ ─┼".contains(c)))
}

/// Those that are in pictures which differ from case to case.
fn symbols_of_drawings(survey: &Survey<'_>) -> BTreeSet<char> {
    let mut pictures: HashMap<char, Vec<usize>> = HashMap::new();
    for form in (0..survey.forms.len()).filter(|&form| is_picture(survey.example(form))) {
        for symbol in survey.example(form).replace(' ', "").chars().collect::<BTreeSet<_>>() {
            pictures.entry(symbol).or_default().push(form);
        }
    }
    pictures.retain(|_, forms| forms.iter().any(|&form| is_part_of_a_drawing(survey, form)));
    pictures.into_keys().collect()
}

/// A rule stands next to words or numbers, and a line of a drawing only next to other such lines.
fn is_part_of_a_drawing(survey: &Survey<'_>, form: usize) -> bool {
    let corpus = survey.corpus;
    let is_worded = |line: usize| !is_picture(&corpus.lines[line]);
    let sightings = &survey.forms[form].sightings;
    let has_worded_neighbour = sightings.iter().all(|&at| {
        let before = at.checked_sub(1).filter(|&before| corpus.next_line(before).is_some());
        let before = before.map(|before| corpus.sightings[before].line);
        [before, corpus.next_line(at)].into_iter().flatten().any(is_worded)
    });
    let is_decoration = "-=_~─".contains(survey.example(form).trim().chars().nth(1).unwrap_or('?'));
    let is_fixed = survey.is_in_every_case(form) || is_decoration && has_worded_neighbour;
    !is_rule(survey.example(form)) || !is_fixed
}

/// One case cannot show what varies, so only its banner and its prompts are wording.
fn is_wording_in_one_case(survey: &Survey<'_>, form: usize) -> bool {
    let reading = survey.reading(form);
    let has_result = reading.values.iter().any(|value| value.is_labelled);
    let is_opening = survey.sightings(form).any(|it| it.position.is_opening);
    has_no_result(survey, form) && !has_result && (is_opening || is_always_a_prompt(survey, form))
        || is_farewell(reading)
}

fn is_wording(survey: &Survey<'_>, form: usize) -> bool {
    let reading = survey.reading(form);
    if survey.is_constant(form) && (opens_every_case(survey, form) || is_farewell(reading)) {
        return true;
    }
    has_no_result(survey, form) && (is_always_a_prompt(survey, form) || is_heading(survey, form))
        || is_menu_item(survey, form)
}

fn is_farewell(reading: &Reading) -> bool {
    reading.has_farewell()
        && reading.is_pleasantry()
        && reading.values.is_empty()
        && reading.texts.is_empty()
}

/// Its values are constant, or only count or repeat what was typed.
fn has_no_result(survey: &Survey<'_>, form: usize) -> bool {
    let mut values = survey.forms[form].trends.iter().zip(&survey.reading(form).values);
    values.all(|(trend, value)| match trend {
        Trend::Varies => false,
        Trend::Counts => {
            is_always_a_prompt(survey, form)
                && !value.is_labelled
                && !survey.reading(form).has_verdict()
        }
        Trend::Constant => !value.is_labelled || survey.forms[form].cases > 1,
        Trend::Echoes | Trend::MayEcho => !value.is_labelled,
    })
}

/// With arguments or piped input, even the first line could depend on them.
fn opens_every_case(survey: &Survey<'_>, form: usize) -> bool {
    let reading = survey.reading(form);
    let could_be_result = reading.has_verdict() || reading.values.iter().any(|it| it.is_labelled);
    let opening = survey.sightings(form).filter(|it| it.position.is_opening);
    let first = survey.sightings(form).filter(|it| it.position.is_first && !could_be_result);
    let cases: BTreeSet<_> = opening.chain(first).map(|it| it.case).collect();
    // A case may be refused at once, for its arguments, and never get as far as the banner.
    let sightings = survey.corpus.sightings.iter();
    let asking = sightings.filter(|it| it.position.is_opening).map(|it| it.case);
    let asking: BTreeSet<_> = asking.collect();
    cases.len() == survey.corpus.typed.len() || asking.len() > 1 && cases.is_superset(&asking)
}

fn is_always_a_prompt(survey: &Survey<'_>, form: usize) -> bool {
    let reading = survey.reading(form);
    let mut sightings = survey.sightings(form);
    let is_asked = |has_newline| is_prompt(survey.example(form), reading, has_newline);
    // In any language, a line that comes before a read in every case is not the result of one.
    let is_routine =
        survey.is_constant(form) && survey.is_in_every_case(form) && !reading.has_verdict();
    sightings
        .all(|it| it.position.is_before_read && (is_asked(it.position.has_newline) || is_routine))
}

/// Such as `Your songs:`, `=== Results ===` or the line above a table.
fn is_heading(survey: &Survey<'_>, form: usize) -> bool {
    const MOST_TRIED: usize = 20;
    let line = survey.example(form);
    let reading = survey.reading(form);
    let mut below = survey.forms[form].sightings.iter().map(|&at| survey.corpus.next_line(at));
    let is_its_own_row = |line: usize| {
        let mut passages = survey.forms[survey.form_of[line]].passages.iter();
        is_row(&survey.corpus.lines[line])
            && passages.all(|it| survey.forms[form].passages.binary_search(it).is_ok())
    };
    let mut first_rows = below.clone().take(MOST_TRIED);
    let heads_rows =
        reading.texts.is_empty() && first_rows.all(|next| next.is_some_and(is_its_own_row));
    let looks_like_one = line.ends_with(':')
        || is_decorated(line) && survey.is_in_every_case(form)
        || heads_rows && !line.ends_with(['!', '.']);
    looks_like_one
        && below.any(|next| next.is_some())
        && !reading.has_verdict()
        && !reading.is_complaint()
}

/// Such as `2) Remove a song`, in a menu that only some runs come to.
fn is_menu_item(survey: &Survey<'_>, form: usize) -> bool {
    let line = survey.example(form).trim_start().trim_start_matches(['(', '[']);
    let rest = line.strip_prefix(char::is_alphanumeric).unwrap_or_default().trim_start();
    let corpus = survey.corpus;
    let leads_to_a_read = survey.forms[form].sightings.iter().all(|&at| {
        let mut later = corpus.sightings[at..].iter().take(12);
        later.any(|it| it.passage == corpus.sightings[at].passage && it.position.is_before_read)
    });
    rest.starts_with(['.', ')', ']', '-'])
        && survey.is_constant(form)
        && survey.forms[form].cases > 1
        && leads_to_a_read
}

/// Prompts such as `Too high, guess again:` and `Too low, guess again:`. They differ in one word, come
/// after the same prompt, and are not just the next step of a menu.
fn verdicts_among_prompts(survey: &Survey<'_>) -> BTreeSet<usize> {
    let mut by_frame: HashMap<(usize, Vec<Option<Digest>>), BTreeSet<usize>> = HashMap::new();
    let mut verdicts = BTreeSet::new();
    for form in (0..survey.forms.len()).filter(|&form| is_always_a_prompt(survey, form)) {
        let places: BTreeSet<_> =
            survey.sightings(form).filter_map(|it| Some(survey.form_of[it.after?])).collect();
        let words = &survey.reading(form).words;
        if survey.sightings(form).any(|it| it.position.is_opening) || words.len() > 20 {
            continue;
        }
        if !survey.sightings(form).all(|it| {
            is_prompt(survey.example(form), survey.reading(form), it.position.has_newline)
        }) {
            // Lines that do not look like prompts need share no word.
            places.iter().for_each(|&place| {
                by_frame.entry((place, vec![None; 2])).or_default().extend([form])
            });
        }
        if leads_with_a_verdict(survey.example(form)) {
            verdicts.insert(form);
        }
        for (place, gap) in places.iter().flat_map(|&it| (0..words.len()).map(move |at| (it, at))) {
            let frame = words.iter().enumerate().map(|(at, word)| (at != gap).then_some(word.id));
            by_frame.entry((place, frame.collect())).or_default().insert(form);
        }
    }
    let alike =
        by_frame.into_iter().filter(|((_, frame), forms)| frame.len() > 1 && forms.len() > 1);
    for (_, forms) in alike {
        if forms.iter().any(|&form| follows_different_inputs(survey, form)) {
            verdicts.extend(forms);
        }
    }
    verdicts
}

/// Such as `You win! Play again?`
fn leads_with_a_verdict(prompt: &str) -> bool {
    prompt.split_once(['.', '!']).is_some_and(|(first, rest)| {
        let reading = Reading::plain(first);
        !is_picture(rest)
            && reading.has_verdict()
            && !reading.is_complaint()
            && !reading.is_negative
    })
}

fn follows_different_inputs(survey: &Survey<'_>, form: usize) -> bool {
    let typed = survey.sightings(form).filter_map(|it| survey.corpus.typed_before(it).lines.last());
    typed.map(|line| line.trim().to_lowercase()).collect::<BTreeSet<_>>().len() > 1
}

fn is_same_in_every_case(survey: &Survey<'_>, form: usize) -> bool {
    survey.is_constant(form)
        && !is_row(survey.example(form))
        && survey.forms[form].sightings.len() == survey.forms[form].cases
        && survey.is_in_every_case(form)
}
