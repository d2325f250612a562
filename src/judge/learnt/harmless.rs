//! Rule 5: a difference is a slip if it cannot change the meaning.
//!
//! That is so of spacing, letter case, punctuation, an evident typo, and text with no rival. `Charge = 12.5`
//! will do for `Fee: 12.5`, since the value is the answer. `5 m` will not do for `5 km`, since what follows
//! a value may be a part of it. [`super::routine`] tells a student's own prompts, banners and goodbyes.

use super::item::{Item, Kind, operators, words};
use super::lesson::Role;
use super::values::Anchor;
use super::wanted::Wanted;
use crate::judge::skeleton::is_punctuation;
use crate::judge::tokens::CURRENCIES;

/// What may close a value, or stand between two.
const SEPARATORS: &str = ")]}(|=-+*/<>";

/// In a shorter word, one letter often makes another word: `no` and `so`, `not` and `now`.
const SHORTEST_WITH_TYPO: usize = 4;

/// Whether `printed` are the line's own words, but for spacing and any evident typo.
pub fn has_same_words(wanted: &Wanted<'_>, printed: &[String]) -> bool {
    let has_only_typos = || {
        printed.len() == wanted.words.len()
            && wanted
                .words
                .iter()
                .zip(printed)
                .all(|(word, other)| word == other || is_typo(word, other))
    };
    printed.concat() == wanted.letters || (wanted.form.allows_typos && has_only_typos())
}

/// One letter is wrong, missing, extra or swapped. It is not the first, which may negate, as in `atypical`.
/// Where a script has no capitals, one character can be a whole word.
fn is_typo(word: &str, printed: &str) -> bool {
    word.chars().count() >= SHORTEST_WITH_TYPO
        && word.chars().chain(printed.chars()).all(char::is_lowercase)
        && word.chars().next() == printed.chars().next()
        && strsim::osa_distance(word, printed) == 1
}

/// How the text around the values differs. The mildest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Around {
    Same,
    /// Only in what names a value.
    Label,
    Words,
}

/// `anchors` are all of the line's values, in `printed`.
pub fn around(
    wanted: &Wanted<'_>,
    printed: &[Item],
    anchors: &[Anchor],
    has_words: bool,
) -> Around {
    let mut worst = Around::Same;
    let (mut old, mut new) = (0, 0);
    for anchor in anchors.iter().map(Some).chain([None]) {
        let (old_end, new_end) =
            anchor.map_or((wanted.items.len(), printed.len()), |at| (at.wanted, at.printed));
        let [before, now] = [&wanted.items[old..old_end], &printed[new..new_end]];
        let value_before = old.checked_sub(1).map(|index| &wanted.items[index]);
        let is_between = value_before.is_some() && anchor.is_some();
        let keeps_words = (has_words && words(before).is_empty() == words(now).is_empty())
            || words(before) == words(now);
        let change = match keeps_words {
            _ if changes_a_sign(wanted, before, now, is_between) => Around::Words,
            _ if value_before.is_some()
                && changes_what_touches(&wanted.items[old - 1..], &printed[new - 1..]) =>
            {
                Around::Words
            }
            true => Around::Same,
            false if anchor.is_some() && is_label(wanted, before, now, value_before) => {
                Around::Label
            }
            false => Around::Words,
        };
        worst = worst.max(change);
        (old, new) = (old_end + 1, new_end + 1);
    }
    worst
}

/// Whether what stands before a value only names it.
fn is_label(
    wanted: &Wanted<'_>,
    before: &[Item],
    now: &[Item],
    value_before: Option<&Item>,
) -> bool {
    let names = |text: &[Item]| {
        let mut marks = text.iter().rev().take_while(|item| item.kind == Kind::Mark);
        words(text).is_empty() || marks.any(|mark| mark.text.starts_with([':', '=', '>']))
    };
    let starts_with_unit = |text: &[Item]| text.first().is_some_and(|item| item.kind == Kind::Word);
    match value_before {
        // Bare text has no end but the line's.
        None if wanted.letters.is_empty() && wanted.items[0].kind == Kind::Word => names(now),
        None => true,
        Some(value) if value.kind == Kind::Number && starts_with_unit(before) => {
            names(before) && names(now) && words(before).first() == words(now).first()
        }
        Some(_) => names(before) && names(now),
    }
}

/// As `3 <= 4` does for `3 < 4`, `!= 7` for `= 7`, and `€5` for `$5`.
fn changes_a_sign(
    wanted: &Wanted<'_>,
    before: &[Item],
    now: &[Item],
    is_between_values: bool,
) -> bool {
    let currency = |text: &[Item]| {
        text.iter().find_map(|item| item.text.chars().find(|&c| CURRENCIES.contains(c)))
    };
    let is_other_currency =
        currency(now).is_some() && currency(before).is_some() && currency(now) != currency(before);
    let [old, new] = [before, now].map(operators);
    let is_an_operator = is_between_values && !old.is_empty() && words(before).is_empty();
    let may_be_left_out =
        new.is_empty() && (wanted.form.role == Role::Label || !words(now).is_empty());
    is_other_currency
        || old.contains('≠') != new.contains('≠')
        || (is_an_operator && old != new && !may_be_left_out)
}

/// Whether a value, which each side starts with, gains or loses a symbol at its end. That may be a unit, as in
/// `5%`, or rubbish after a string.
fn changes_what_touches(wanted: &[Item], printed: &[Item]) -> bool {
    let symbol = |side: &[Item]| {
        let next = side.get(1).filter(|next| next.kind == Kind::Mark)?;
        let is_unit = next.text == "%"
            || (side[0].touches(next)
                && !next.text.starts_with(|c| is_punctuation(c) || SEPARATORS.contains(c)));
        is_unit.then(|| next.text.clone())
    };
    symbol(wanted) != symbol(printed)
}

/// Whether a new label could as well be meant for another value of the same output. `Minimum:` could not,
/// where `Min:` and `Max:` are expected, and `Lowest:` could, unless `Max:` has kept its own.
pub fn could_be_anothers(
    label: &[String],
    own: &[String],
    others: &[&[String]],
    are_others_kept: bool,
) -> bool {
    let nearness = |expected: &[String]| {
        let is_akin = |word: &String, other: &String| {
            word == other
                || (word.len().min(other.len()) >= 3
                    && (word.starts_with(other) || other.starts_with(word)))
        };
        label.iter().filter(|word| expected.iter().any(|other| is_akin(word, other))).count()
    };
    let nearest_other = others.iter().map(|other| nearness(other)).max();
    match nearest_other {
        _ if label.is_empty() => false,
        None => false,
        Some(nearest) if are_others_kept => nearest > nearness(own),
        Some(nearest) => nearest >= nearness(own),
    }
}
