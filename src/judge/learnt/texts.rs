//! Finding the text in each line that was typed, or was made from what was typed.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::bars;
use super::corpus::Corpus;
use super::reading::Reading;
use super::typed::{Strictness, Text, alphanumeric};
use crate::judge::board::is_picture;
use crate::judge::tokens::{Kind, tokens};

/// For each of the corpus's lines.
pub fn find(corpus: &Corpus) -> Vec<Vec<Text>> {
    let own = own_words(corpus);
    let first = corpus.first_sightings().into_iter().zip(&corpus.lines);
    let mut texts: Vec<_> =
        first.map(|(sighting, line)| corpus.typed_before(sighting).echoed_in(line, &own)).collect();
    drop_commands(corpus, &mut texts);
    mark_transformations(corpus, &mut texts);
    bars::mark(corpus, &mut texts);
    texts
}

/// The words, in lower case, that some run prints though they were not typed.
fn own_words(corpus: &Corpus) -> HashSet<String> {
    let mut doubtful: Vec<Vec<String>> = corpus.lines.iter().map(|line| words_of(line)).collect();
    let mut own = HashSet::new();
    for sighting in &corpus.sightings {
        let typed = corpus.typed_before(sighting);
        own.extend(doubtful[sighting.line].extract_if(.., |word| !typed.has_word(word)));
    }
    own
}

fn words_of(line: &str) -> Vec<String> {
    let words = tokens(line).filter(|token| token.kind == Kind::Word);
    words.map(|word| word.text.to_lowercase()).collect()
}

/// If `deposit` is typed in several cases, and is all that ever stands in `Deposit of 5 made`, it is
/// a command, and the line has the word as its own.
fn drop_commands(corpus: &Corpus, texts: &mut [Vec<Text>]) {
    let mut by_outline: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, line) in corpus.lines.iter().enumerate().filter(|(at, _)| !texts[*at].is_empty()) {
        let reading = Reading::new(line, texts[index].iter().map(|it| it.range.clone()).collect());
        if !reading.words.is_empty() || !reading.values.is_empty() {
            by_outline.entry(reading.outline).or_default().push(index);
        }
    }
    for lines in by_outline.into_values() {
        let mut fillers = BTreeSet::new();
        for &line in &lines {
            let pieces = texts[line].iter().map(|text| &corpus.lines[line][text.range.clone()]);
            fillers.extend(pieces.map(str::to_lowercase));
        }
        if fillers.len() == 1 && fillers.iter().all(|word| is_command(word, corpus)) {
            lines.iter().for_each(|&line| texts[line].clear());
        }
    }
}

fn is_command(word: &str, corpus: &Corpus) -> bool {
    let cases = corpus.typed.iter().map(|typed| typed.at(usize::MAX).lines);
    let typing = cases.filter(|lines| lines.iter().any(|it| it.split(' ').next() == Some(word)));
    typing.count() > 1
}

/// How the text after a line's label stands to what was typed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    Unrelated,
    Verbatim,
    Transformed,
}

/// Where most of the lines with one label are made from typed text, and some are not just that text,
/// making them is the task. All that follows the label must then be exact.
///
/// After `HELLO` and `Hi There`, the lines `Quiet: hello` and `Quiet: hi there` are such.
fn mark_transformations(corpus: &Corpus, texts: &mut [Vec<Text>]) {
    let mut families: BTreeMap<_, Vec<(usize, Origin)>> = BTreeMap::new();
    let mut answered = HashSet::new();
    let first_sightings = corpus.first_sightings();
    for sighting in &first_sightings {
        let line = &corpus.lines[sighting.line];
        let typed = corpus.typed_before(sighting).recent_lines();
        let is_prompt = sighting.position.is_before_read && !sighting.position.has_newline;
        if !is_prompt
            && !is_picture(line)
            && typed.iter().any(|it| it.contains(char::is_alphabetic))
        {
            let (label, origin) = label_and_origin(line, typed);
            answered.extend((origin > Origin::Unrelated).then_some((label, sighting.passage)));
            // With no label, only its place tells it from the program's own messages.
            let place = label.is_empty().then(|| place_of(corpus, sighting.line, sighting.after));
            families.entry((label, place)).or_default().push((sighting.line, origin));
        }
    }
    for ((label, _), mut lines) in families {
        lines.retain(|&(line, origin)| {
            let stands_beside_one = answered.contains(&(label, first_sightings[line].passage));
            origin > Origin::Unrelated || !stands_beside_one && !is_own_message(corpus, line)
        });
        if label.is_empty() && !is_transformation(&lines) {
            lines.retain(|&(line, _)| is_all_text(&corpus.lines[line], &texts[line]));
        }
        if is_transformation(&lines) {
            for (line, _) in lines {
                let range = label.len()..corpus.lines[line].len();
                let edges = texts[line].iter().map(|text| &*text.edges).collect();
                texts[line] = vec![Text { range, strictness: Strictness::ToLineEnd, edges }];
            }
        }
    }
}

fn place_of(corpus: &Corpus, line: usize, after: Option<usize>) -> String {
    let prompt = after.filter(|&prompt| prompt != line).map(|prompt| &corpus.lines[prompt]);
    let prompt = prompt.filter(|prompt| prompt.ends_with([':', '?', '>']));
    prompt.map(|prompt| Reading::plain(prompt).outline).unwrap_or_default()
}

fn is_own_message(corpus: &Corpus, line: usize) -> bool {
    let reading = Reading::plain(&corpus.lines[line]);
    corpus.recurs[line] || reading.is_complaint() || reading.is_pleasantry()
}

fn is_all_text(line: &str, texts: &[Text]) -> bool {
    let is_inside = |at| texts.iter().any(|text| text.range.contains(&at));
    alphanumeric(line).iter().all(|token| is_inside(token.at))
}

fn is_transformation(lines: &[(usize, Origin)]) -> bool {
    let related = lines.iter().filter(|(_, origin)| *origin > Origin::Unrelated).count();
    3 * related >= 2 * lines.len() && lines.iter().any(|(_, origin)| *origin == Origin::Transformed)
}

/// The label is what comes before the first colon or the last `is`, unless that was typed too.
fn label_and_origin<'a>(line: &'a str, typed: &[String]) -> (&'a str, Origin) {
    let end = line.find(": ").map(|at| at + 2).or_else(|| Some(line.rfind(" is ")? + 4));
    let end = end.map_or(0, |end| line.len() - line[end..].trim_start().len());
    let (label, rest) = line.split_at(end);
    match (origin(rest, typed), origin(line, typed)) {
        (Origin::Unrelated, whole) if whole > Origin::Unrelated => ("", whole),
        (labelled, _) => (label, labelled),
    }
}

fn origin(text: &str, typed: &[String]) -> Origin {
    if typed.iter().any(|line| text == line) {
        Origin::Verbatim
    } else if typed.iter().any(|line| is_made_from(text, line)) || are_initials(text, typed) {
        Origin::Transformed
    } else {
        Origin::Unrelated
    }
}

/// `olleh`, `hll`, `hello!!` and `uryyb` can each be made from `Hello`. `Hello, Ann` only quotes it.
fn is_made_from(text: &str, typed: &str) -> bool {
    const LONGEST: usize = 10_000;
    if text.len().max(typed.len()) > LONGEST || !typed.contains(char::is_alphabetic) {
        return false;
    }
    let mut made = letters(text);
    let mut given = letters(typed);
    if made == given {
        return !is_only_quoted(text, typed);
    }
    let is_shortened = 2 * made.len() >= given.len() && is_within(&made, &given);
    let has_shape = text.chars().map(kind_of).eq(typed.chars().map(kind_of));
    made.sort_unstable();
    given.sort_unstable();
    made.len() > 1 && (is_shortened || has_shape || made == given)
}

fn are_initials(text: &str, typed: &[String]) -> bool {
    let words = typed.iter().flat_map(|line| line.split_whitespace()).filter(|word| word.len() > 1);
    let initials: String =
        words.filter_map(|word| word.chars().next().filter(|c| c.is_alphabetic())).collect();
    letters(text).len() > 1 && letters(text) == letters(&initials)
}

/// As an item of a list, or as a sentence.
fn is_only_quoted(text: &str, typed: &str) -> bool {
    let text = text.trim_start_matches(['-', '*', '>', ' ', '\t']).trim_end_matches('.');
    text.trim_matches(['"', '\'']) == typed && typed == typed.trim()
}

fn letters(text: &str) -> Vec<char> {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn is_within(part: &[char], whole: &[char]) -> bool {
    let mut rest = whole.iter();
    part.iter().all(|c| rest.any(|other| other == c))
}

fn kind_of(c: char) -> char {
    if c.is_alphabetic() { 'a' } else { c }
}
