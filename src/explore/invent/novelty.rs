//! The kinds of value that each place takes in the cases, and so what is new in another dialogue. A
//! handout may rule a new kind out, and nothing else shows that it does.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use super::bounds::{Bounds, bounds_of, is_within};
use super::kinds::{Novelty, Slot};
use super::values::numbers_in;
use crate::language::Literals;
use crate::text::pattern;

/// A line of up to this length is nothing new, however short the cases' are.
const USUAL_LENGTH: usize = 20;

/// What the cases give at each slot.
#[derive(Default)]
pub struct Familiar(BTreeMap<Slot, Seen>);

#[derive(Default, Clone)]
struct Seen {
    kinds: BTreeSet<Novelty>,
    /// The range that its prompt asks for.
    asked: Option<Bounds>,
    /// Whether that range is a menu's.
    is_menu: bool,
    /// Whether its prompt asks for numbers in order.
    is_sorted: bool,
    values: BTreeSet<String>,
    largest: f64,
    /// The length of the longest value.
    longest: usize,
    /// The shape of each value, by its first word if that is a command.
    shapes: BTreeMap<String, BTreeSet<String>>,
    /// Whether some value is a list or a sentence, which may have any length.
    is_any_length: bool,
}

impl Familiar {
    /// It must come before the slot's values are added. A prompt whose range moves is given all of it.
    pub fn ask(&mut self, slot: Slot, bounds: Bounds) {
        let asked = self.0.entry(slot).or_default().asked.get_or_insert(bounds.clone());
        *asked = *asked.start().min(bounds.start())..=*asked.end().max(bounds.end());
    }

    pub fn offer(&mut self, slot: Slot, choices: Bounds) {
        self.ask(slot.clone(), choices);
        self.0.entry(slot).or_default().is_menu = true;
    }

    pub fn ask_in_order(&mut self, slot: Slot) {
        self.0.entry(slot).or_default().is_sorted = true;
    }

    pub fn is_menu(&self, slot: &Slot) -> bool {
        self.0.get(slot).is_some_and(|seen| {
            seen.is_menu || seen.shapes.keys().any(|command| !command.is_empty())
        })
    }

    /// The values that the cases give here, if they are codes such as `Bcd` or `e2e4`.
    pub fn codes_at(&self, slot: &Slot) -> Vec<String> {
        let codes = self.0.get(slot).filter(|seen| seen.has_codes());
        codes.map(|seen| seen.values.iter().cloned().collect()).unwrap_or_default()
    }

    pub fn asked_at(&self, slot: &Slot) -> Option<&Bounds> {
        self.0.get(slot)?.asked.as_ref()
    }

    pub fn add(&mut self, slot: Slot, value: &str, literals: &Literals) {
        let may_be_list = slot != Slot::Arguments && command_in(value, literals).is_empty();
        let seen = self.0.entry(slot.clone()).or_default();
        seen.kinds.extend(kinds_in(value, seen.asked.as_ref(), literals));
        seen.values.insert(value.to_owned());
        if is_free_text(&slot, literals) {
            seen.kinds.extend([
                Novelty::Word,
                Novelty::SmallLetter,
                Novelty::UnknownWord,
                Novelty::SeveralLetters,
            ]);
            seen.is_any_length = true;
        }
        seen.largest = seen.largest.max(largest_in(value));
        seen.longest = seen.longest.max(value.len());
        let shapes = seen.shapes.entry(command_in(value, literals)).or_default();
        shapes.insert(shape_of(value));
        let rows_of_numbers =
            shapes.iter().filter(|shape| shape.len() > 1 && !shape.contains('w')).count();
        seen.is_any_length |= may_be_list && (is_list(value, literals) || rows_of_numbers > 1);
    }

    pub fn novelties(&self, slot: &Slot, value: &str, literals: &Literals) -> Vec<Novelty> {
        let asked = self.asked_at(slot);
        let mut kinds = kinds_in(value, asked, literals);
        let seen = self.0.get(slot).filter(|seen| !seen.shapes.is_empty());
        let Some(seen) = seen else { return self.at_new_slot(slot, kinds) };
        let has_other_shape = match seen.shapes.get(&command_in(value, literals)) {
            Some(shapes) => !shapes.contains(&shape_of(value)),
            None => seen.longest == 1 && shape_of(value).len() > 1,
        };
        if has_other_shape && !seen.is_any_length {
            kinds.insert(Novelty::OtherShape);
        }
        let most = self.largest_usual(seen, literals);
        let is_large = unexpected_numbers(value, asked).iter().any(|(it, _)| it.abs() > most);
        let longest = (2 * seen.longest)
            .max(USUAL_LENGTH)
            .min(literals.buffer.map_or(usize::MAX, |size| size.saturating_sub(2)));
        let has_new_letters = [Novelty::Capital, Novelty::SmallLetter]
            .iter()
            .any(|kind| kinds.contains(kind) && !seen.kinds.contains(kind));
        let is_name =
            !seen.is_any_length && !has_new_letters && command_in(value, literals).is_empty();
        let cases: BTreeSet<_> = seen.values.iter().flat_map(|known| letter_cases(known)).collect();
        let is_choice = seen.values.iter().all(|known| literals.listed.contains(known));
        let tests = [
            (
                Novelty::OtherCase,
                is_name && !cases.is_empty() && !letter_cases(value).is_subset(&cases),
            ),
            (
                Novelty::UnknownChoice,
                is_choice && seen.values.len() > 1 && !literals.listed.contains(value),
            ),
            (Novelty::Large, is_large && literals.reads_numbers && seen.largest < 1e9),
            (Novelty::Long, value.len() > longest.max(seen.longest)),
            (
                Novelty::OtherOrder,
                seen.is_sorted
                    && seen.values.iter().all(|known| order_of(known) != order_of(value)),
            ),
            (Novelty::OtherPattern, seen.has_codes() && !seen.fits_codes(value, literals)),
        ];
        kinds.extend(tests.into_iter().filter(|(_, holds)| *holds).map(|(kind, _)| kind));
        if seen.is_menu
            && !seen.kinds.contains(&Novelty::OutOfBounds)
            && kinds.contains(&Novelty::OutOfBounds)
        {
            return vec![Novelty::UnknownChoice];
        }
        plainest(&kinds - &seen.kinds)
    }

    /// The source's constants show how large a value may be. One that is far larger than this slot's
    /// values is taken to be about another slot, if there is one with larger values.
    fn largest_usual(&self, seen: &Seen, literals: &Literals) -> f64 {
        let own = seen.largest.max(6.0);
        let has_rival = self.0.values().any(|other| other.largest > 5.0 * own);
        let constants = literals.numbers.iter().filter_map(|it| it.parse().ok());
        constants.filter(|&it| !has_rival || it <= 10.0 * own).fold(2.0 * own, f64::max) + 1.0
    }

    /// No case reaches this prompt, so its words must say what it takes.
    fn at_new_slot(&self, slot: &Slot, mut kinds: BTreeSet<Novelty>) -> Vec<Novelty> {
        use Novelty::*;
        let Slot::Typed(prompt) = slot else { return Vec::new() };
        let takes_text = prompt.asks_for_text();
        let is_command = !kinds.contains(&UnknownWord);
        let has_reals = self.0.values().any(|seen| seen.kinds.contains(&Decimal));
        kinds.retain(|kind| match kind {
            Word | SmallLetter | Capital => !takes_text && !is_command,
            SeveralLetters => false,
            UnknownWord => !takes_text,
            Number => takes_text,
            Decimal => !has_reals,
            _ => true,
        });
        plainest(kinds)
    }
}

impl Seen {
    /// Several values, of one short length, that are no plain words or numbers.
    fn has_codes(&self) -> bool {
        let patterns: BTreeSet<_> = self.values.iter().map(|value| pattern_of(value)).collect();
        let is_code = |pattern: &String| {
            pattern!(r"^[Aa9]{2,5}$").is_match(pattern)
                && !pattern!(r"^(?:a+|9+)$").is_match(pattern)
        };
        // Two names may well be as long as each other, but do not share their letters as codes do.
        let shares_letters = self.values.first().is_some_and(|first| {
            (0..first.len()).any(|at| self.letters_at(at).len() < self.values.len())
        });
        self.values.len() > 1
            && patterns.len() == 1
            && patterns.iter().all(is_code)
            && shares_letters
    }

    fn letters_at(&self, at: usize) -> BTreeSet<u8> {
        self.values.iter().filter_map(|value| value.as_bytes().get(at).copied()).collect()
    }

    /// Each character is one that the cases have in its place, lies between two of those, or is in the source.
    fn fits_codes(&self, value: &str, literals: &Literals) -> bool {
        let fits = |(at, letter): (usize, u8)| {
            let seen = self.letters_at(at);
            seen.contains(&letter)
                || (seen.contains(&letter.wrapping_sub(1))
                    && seen.contains(&letter.wrapping_add(1)))
                || literals.words.contains(&char::from(letter).to_string())
        };
        self.values.first().is_some_and(|known| pattern_of(known) == pattern_of(value))
            && value.bytes().enumerate().all(fits)
    }
}

/// `Bc4` is `Aa9`.
fn pattern_of(value: &str) -> String {
    let class = |letter| match letter {
        'A'..='Z' => 'A',
        'a'..='z' => 'a',
        '0'..='9' => '9',
        other => other,
    };
    value.chars().map(class).collect()
}

/// For each of its words, whether the first letter is a capital, and whether any other is.
fn letter_cases(value: &str) -> BTreeSet<[bool; 2]> {
    let words = pattern!(r"(\p{L})(\p{L}*)").captures_iter(value);
    words.map(|word| word.extract().1.map(|part| part.contains(char::is_uppercase))).collect()
}

/// How each of its numbers lies against the next.
fn order_of(value: &str) -> BTreeSet<Ordering> {
    let numbers: Vec<f64> =
        numbers_in(value).into_iter().filter_map(|at| value[at].parse().ok()).collect();
    numbers.windows(2).map(|pair| pair[0].total_cmp(&pair[1])).collect()
}

/// The reference reads only characters, and asks for text, so a case's digits were only an example.
fn is_free_text(slot: &Slot, literals: &Literals) -> bool {
    !literals.reads_numbers && matches!(slot, Slot::Typed(prompt) if prompt.asks_for_sentence())
}

/// A word where numbers belong has new letters too, which need no mention.
fn plainest(mut kinds: BTreeSet<Novelty>) -> Vec<Novelty> {
    use Novelty::*;
    if kinds.contains(&Word) {
        kinds.retain(|kind| ![Capital, SmallLetter, UnknownWord, SeveralLetters].contains(kind));
    }
    if kinds.contains(&OutOfBounds) {
        kinds.retain(|kind| ![Zero, Negative, Large].contains(kind));
    }
    if kinds.contains(&UnknownWord) {
        kinds.remove(&SeveralLetters);
    }
    if [Word, Number, Empty].iter().any(|kind| kinds.contains(kind)) {
        kinds.remove(&OtherShape);
    }
    kinds.into_iter().collect()
}

/// Its numbers, but for those that lie in a range that is expected of them. Each comes with whether
/// there is such a range.
fn unexpected_numbers(value: &str, asked: Option<&Bounds>) -> Vec<(f64, bool)> {
    let numbers = numbers_in(value).into_iter().filter_map(|at| {
        let number = value[at.clone()].parse().ok()?;
        match bounds_of(value, &at, asked) {
            Some(bounds) if is_within(number, &bounds) => None,
            bounds => Some((number, bounds.is_some())),
        }
    });
    numbers.collect()
}

fn kinds_in(value: &str, asked: Option<&Bounds>, literals: &Literals) -> BTreeSet<Novelty> {
    const PUNCTUATION: [char; 6] = ['.', ',', '!', '?', '-', '\''];
    let unexpected = unexpected_numbers(value, asked);
    let numbers: Vec<&str> = numbers_in(value).into_iter().map(|at| &value[at]).collect();
    let rest = numbers.iter().fold(value.to_owned(), |text, number| text.replacen(number, "", 1));
    // An operator that the source names is a command, and no new kind of character.
    let rest = if literals.words.contains(value) { String::new() } else { rest };
    let has_letters = value.contains(char::is_alphabetic);
    let tests = [
        (Novelty::Zero, unexpected.iter().any(|(it, _)| *it == 0.0)),
        (Novelty::Negative, unexpected.iter().any(|(it, _)| *it < 0.0)),
        (Novelty::OutOfBounds, unexpected.iter().any(|(_, has_bounds)| *has_bounds)),
        (Novelty::Decimal, numbers.iter().any(|it| it.contains('.'))),
        (Novelty::Number, value.contains(|c: char| c.is_ascii_digit())),
        (Novelty::Word, has_letters),
        (Novelty::Capital, value.contains(char::is_uppercase)),
        (Novelty::SmallLetter, value.contains(char::is_lowercase)),
        (Novelty::UnknownWord, has_letters && command_in(value, literals).is_empty()),
        (
            Novelty::SeveralLetters,
            pattern!(r"\p{L}{2}").is_match(value) && command_in(value, literals).is_empty(),
        ),
        (Novelty::Punctuation, rest.contains(PUNCTUATION)),
        (
            Novelty::Symbol,
            rest.contains(|c: char| c.is_ascii_punctuation() && !PUNCTUATION.contains(&c)),
        ),
        (Novelty::Empty, value.trim().is_empty()),
        (Novelty::Spacing, pattern!(r"^ | $|  ").is_match(value)),
    ];
    tests.into_iter().filter(|(_, holds)| *holds).map(|(kind, _)| kind).collect()
}

/// Its first word, if the source has that. Otherwise it is empty.
pub fn command_in(value: &str, literals: &Literals) -> String {
    let first = value.split(' ').next().unwrap_or_default();
    let known = literals.words.iter().find(|word| word.eq_ignore_ascii_case(first));
    known.filter(|word| word.contains(char::is_alphabetic)).cloned().unwrap_or_default()
}

/// A letter for each word, so that `Ann 90` is `wn`.
fn shape_of(value: &str) -> String {
    value
        .split_whitespace()
        .map(|word| if pattern!(r"^-?[0-9.]+$").is_match(word) { 'n' } else { 'w' })
        .collect()
}

/// Three numbers may well be a date or a triangle.
fn is_list(value: &str, literals: &Literals) -> bool {
    let shape = shape_of(value);
    (shape.len() > 3 && (literals.reads_lists || !literals.reads_numbers))
        || (shape.len() > 1 && !shape.contains('n'))
}

fn largest_in(value: &str) -> f64 {
    numbers_in(value)
        .into_iter()
        .filter_map(|at| value[at].parse().ok())
        .map(f64::abs)
        .fold(0.0, f64::max)
}

#[cfg(test)]
mod tests {
    use super::Novelty::*;
    use super::*;

    fn new_in(value: &str, cases: &[&str]) -> Vec<Novelty> {
        let literals = Literals {
            words: ["add".into(), "list".into()].into(),
            reads_numbers: true,
            ..Literals::default()
        };
        let mut familiar = Familiar::default();
        cases.iter().for_each(|case| familiar.add(Slot::Argument(0), case, &literals));
        familiar.novelties(&Slot::Argument(0), value, &literals)
    }

    #[test]
    fn only_a_kind_that_no_case_has_is_new() {
        assert_eq!(new_in("9", &["5"]), []);
        assert_eq!(new_in("-9", &["5"]), [Negative]);
        assert_eq!(new_in("-9", &["5", "-1"]), []);
        assert_eq!(new_in("abc", &["5"]), [Word]);
        assert_eq!(new_in("500.5", &["5"]), [Large, Decimal]);
        assert_eq!(new_in("3", &["3 4"]), [OtherShape]);
        assert_eq!(new_in("3 4", &["3 4 5 6"]), [OtherShape]);
        assert_eq!(new_in("3 4", &["3 4 5 6", "1 2 3"]), []);
        assert_eq!(new_in("90 ann", &["ann 90"]), [OtherShape]);
        assert_eq!(new_in("mississippi", &["n"]), [SeveralLetters]);
        assert_eq!(new_in("list", &["n"]), []);
        assert_eq!(new_in("list", &["add pen 2"]), []);
        assert_eq!(new_in("drop pen 2", &["add pen 2"]), [UnknownWord]);
        assert_eq!(new_in("the_ end", &["the end."]), [Symbol]);
        assert_eq!(new_in("00:59", &["09:15"]), []);
        assert_eq!(new_in("26:15", &["09:15"]), [OutOfBounds]);
    }

    #[test]
    fn a_prompts_range_and_the_constants_near_a_value_say_what_is_usual() {
        let literals = Literals {
            numbers: ["31".into(), "1900".into()].into(),
            reads_numbers: true,
            ..Literals::default()
        };
        let [year, days] = [0, 1].map(Slot::Argument);
        let mut familiar = Familiar::default();
        familiar.ask(year.clone(), 1900..=2100);
        familiar.add(year.clone(), "2025", &literals);
        familiar.add(days.clone(), "14", &literals);
        let new_in = |slot, value| familiar.novelties(slot, value, &literals);
        assert_eq!([new_in(&year, "2100"), new_in(&days, "31")], [[], []]);
        assert_eq!([new_in(&year, "500"), new_in(&days, "765")], [[OutOfBounds], [Large]]);
    }
}
