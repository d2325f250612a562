//! Rule 5: a difference is a slip if it cannot change the meaning.
//!
//! That is so of spacing, letter case, punctuation, an evident typo, and text with no rival. `Charge = 12.5`
//! will do for `Fee: 12.5`, since the value is the answer. `5 m` will not do for `5 km`, since what follows
//! a value may be a part of it. [`super::routine`] tells a student's own prompts, banners and goodbyes.

use super::item::{Item, Kind, words};
use super::values::Anchor;
use super::wanted::{Need, Wanted};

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
        let change = if changes_a_sign(before, now, value_before.is_some())
            || (has_words
                && value_before.is_some_and(|value| value.kind == Kind::Word)
                && is_soiled(wanted, old, printed, new))
        {
            Around::Words
        } else if has_words && words(before).is_empty() == words(now).is_empty()
            || words(before) == words(now)
        {
            Around::Same
        } else if anchor.is_some() && is_label(wanted, before, now, value_before) {
            Around::Label
        } else {
            Around::Words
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

/// As `3 - 4` does for `3 + 4`, `!= 7` for `= 7`, and `5` for `5%`.
fn changes_a_sign(before: &[Item], now: &[Item], follows_a_value: bool) -> bool {
    let marks = |text: &[Item]| -> String {
        text.iter().filter(|item| item.kind == Kind::Mark).map(|mark| mark.text.as_str()).collect()
    };
    let [before, now] = [before, now].map(marks);
    let [old, new] = [&before, &now]
        .map(|marks| marks.replace("->", "").replace(|c| !"+-*/<>^".contains(c), ""));
    let gains_or_loses = |sign: &str| before.contains(sign) != now.contains(sign);
    let is_other_operator = old.len() == 1 && new.len() == 1 && old != new;
    gains_or_loses("!=") || (follows_a_value && (gains_or_loses("%") || is_other_operator))
}

/// Whether a symbol is stuck to the end of text that was worked out, as rubbish after a string is.
fn is_soiled(wanted: &Wanted<'_>, old: usize, printed: &[Item], new: usize) -> bool {
    let Some(mark) = printed.get(new).filter(|mark| printed[new - 1].touches(mark)) else {
        return false;
    };
    wanted.needs[old - 1] == Need::Computed
        && !mark.text.starts_with(crate::judge::skeleton::is_punctuation)
        && wanted.items.get(old).is_none_or(|expected| expected.text != mark.text)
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
