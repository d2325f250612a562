//! Another value in place of a number, a word or a line of text.

use std::ops::Range;

use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::bounds::{Bounds, bounds_of, is_within, parts_in, with_later_time};
use crate::language::Literals;
use crate::text::pattern;

const WORDS: [&str; 16] = [
    "a",
    "z",
    "to",
    "cat",
    "zoo",
    "noon",
    "level",
    "apple",
    "quiz",
    "banana",
    "rhythm",
    "yellow",
    "maximum",
    "education",
    "mississippi",
    "xyz",
];
/// The last four lie next to the letters in ASCII.
const MARKS: [&str; 9] = [",", ".", "!", "-", "'", "@", "[", "_", "{"];
/// No text is made longer than this, since a program's arrays may be no larger than its handout says.
const LONGEST: usize = 70;

/// A number of so many digits is a row of them, and no quantity. The longest fits 64 bits.
const LONG_NUMBER: usize = 10;
const LONGEST_NUMBER: f64 = 18.0;

/// A comparison in the reference that saw one value, and would go another way with the other.
#[derive(Clone, Copy)]
pub struct Aim {
    pub from: f64,
    pub to: f64,
}

/// The chances and the materials for one change.
pub struct Dice<'a> {
    random: ChaCha8Rng,
    pub(super) literals: &'a Literals,
    pub(super) aim: Option<Aim>,
    /// Every value in the dialogue, since bugs gather where two are equal.
    pub(super) nearby: String,
    /// The range that the prompt asks for, while a typed line is being changed.
    pub(super) asked: Option<Bounds>,
}

impl<'a> Dice<'a> {
    pub(super) fn new(seed: u64, literals: &'a Literals) -> Self {
        let random = ChaCha8Rng::seed_from_u64(seed);
        Self { random, literals, aim: None, nearby: String::new(), asked: None }
    }

    pub fn aim_at(&mut self, aim: Option<Aim>) {
        self.aim = aim;
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.random.random_range(0..bound.max(1))
    }

    pub fn one_in(&mut self, tries: usize) -> bool {
        self.below(tries) == 0
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        items.choose(&mut self.random).cloned()
    }

    /// `text` with one thing changed.
    pub(super) fn line(&mut self, text: &str) -> String {
        let is_text = is_digits(text, self.literals) && !self.literals.reads_numbers;
        let numbers = if is_text { Vec::new() } else { numbers_in(text) };
        let has_words = text.contains(char::is_alphabetic);
        if let Some(aimed) = self.aimed_line(text, &numbers) {
            return aimed;
        }
        if is_digits(text, self.literals) && !self.one_in(if is_text { 2 } else { 8 }) {
            return self.digits(text);
        }
        let is_sign = !has_words && numbers.is_empty() && self.literals.words.contains(text);
        let changed = match (self.below(20), self.pick(&numbers)) {
            (0, _) => self.keyword(),
            (..18, _) if is_sign => self.keyword(),
            (1, Some(_)) if !has_words => self.pick(&["abc", ""]).map(str::to_owned),
            (2..=4, _) if text.contains(' ') => {
                Some(self.items(text.split(' ').map(str::to_owned).collect()).join(" "))
            }
            (roll, Some(at)) if !has_words || roll < 14 => Some(self.with_number(text, at)),
            _ => Some(self.text(text)),
        };
        changed.filter(|it| it.len() <= LONGEST.max(text.len())).unwrap_or_else(|| text.to_owned())
    }

    /// A long row of digits, such as a card's number, changes by a digit and not by its value.
    fn digits(&mut self, text: &str) -> String {
        let mut digits = text.to_owned();
        let at = self.below(digits.len());
        let new = (usize::from(at == 0) + self.below(9)).to_string();
        match self.below(6) {
            0 => drop(digits.pop()),
            1 if (digits.len() as f64) < LONGEST_NUMBER => digits += &new,
            _ => digits.replace_range(at..=at, &new),
        }
        digits
    }

    /// One character becomes what another of `codes` has in its place, or a neighbour of that.
    pub(super) fn code(&mut self, old: &str, codes: &[String]) -> String {
        let model = self.pick(codes).unwrap_or_default().into_bytes();
        let mut code =
            if old.len() == model.len() { old.as_bytes().to_vec() } else { model.clone() };
        let at = self.below(code.len());
        let near = model[at].wrapping_add_signed(self.pick(&[0, 0, 1, -1]).unwrap_or_default());
        code[at] = if near.is_ascii_alphanumeric() { near } else { model[at] };
        String::from_utf8_lossy(&code).into_owned()
    }

    /// A line of a data file keeps its fields. A number changes, or a whole word does.
    pub(super) fn record(&mut self, text: &str) -> String {
        let numbers = numbers_in(text);
        let words: Vec<_> = pattern!(r"\p{L}+").find_iter(text).map(|word| word.range()).collect();
        if let Some(at) = self.pick(&numbers).filter(|_| words.is_empty() || !self.one_in(3)) {
            return self.aimed_line(text, &numbers).unwrap_or_else(|| self.with_number(text, at));
        }
        let Some(at) = self.pick(&words) else { return text.to_owned() };
        let mut word = self.word();
        if text[at.clone()].starts_with(char::is_uppercase)
            && let Some(first) = word.get_mut(..1)
        {
            first.make_ascii_uppercase();
        }
        replaced(text, at, &word)
    }

    /// The aim's value may be one of its numbers, one of its letters, or its length.
    fn aimed_line(&mut self, text: &str, numbers: &[Range<usize>]) -> Option<String> {
        let Aim { from, to } = self.aim?;
        let [old, new] =
            [from, to].map(|it| char::from_u32(it as u32).filter(char::is_ascii_graphic));
        let has_words = text.contains(char::is_alphabetic);
        if let Some(at) = numbers.iter().find(|at| text[(*at).clone()].parse() == Ok(from)) {
            Some(with_value(text, at.clone(), to))
        } else if let Some(later) = self.aimed_time(text, to - from) {
            Some(later)
        } else if is_digits(text, self.literals)
            && text.len() as f64 == from
            && (1.0..=LONGEST_NUMBER).contains(&to)
        {
            Some(text.chars().cycle().take(to as usize).collect())
        } else if is_digits(text, self.literals) && to >= 1.0 && text.starts_with(&from.to_string())
        {
            Some(text.replacen(&from.to_string(), &to.to_string(), 1))
        } else if !has_words && matches!(numbers, [_]) {
            None
        } else if let Some((old, new)) = old.zip(new).filter(|(old, _)| text.contains(*old)) {
            Some(text.replacen(old, &new.to_string(), 1))
        } else if has_words && text.len() as f64 == from && (1.0..=LONGEST as f64).contains(&to) {
            Some(text.chars().cycle().take(to as usize).collect())
        } else if text.split(' ').count() as f64 == from && (1.0..=12.0).contains(&to) {
            Some(text.split(' ').cycle().take(to as usize).collect::<Vec<_>>().join(" "))
        } else {
            None
        }
    }

    /// The aim may count minutes or hours, from this time or up to it.
    fn aimed_time(&mut self, text: &str, gap: f64) -> Option<String> {
        text.contains(':').then_some(())?;
        let minutes = gap * self.pick(&[1.0, -1.0, 60.0, -60.0])?;
        with_later_time(text, minutes as i64)
    }

    fn with_number(&mut self, text: &str, at: Range<usize>) -> String {
        let is_part = is_part(text, &at);
        let new = self.number(&text[at.clone()], self.literals.reads_reals && !is_part);
        let value = new.parse().unwrap_or_default();
        match bounds_of(text, &at, self.asked.as_ref()) {
            Some(bounds) if !is_within(value, &bounds) || self.aim.is_none() && self.one_in(2) => {
                with_value(text, at, self.number_for(&bounds).into())
            }
            _ if is_part => with_value(text, at, value),
            _ => replaced(text, at, &new),
        }
    }

    /// Bugs gather at the ends of a range, and just outside it.
    fn number_for(&mut self, bounds: &Bounds) -> i32 {
        let (&low, &high) = (bounds.start(), bounds.end());
        match self.below(12) {
            0 => low - 1,
            1 => high + 1,
            2 | 3 => low,
            4 | 5 => high,
            _ => self.random.random_range(low..=high),
        }
    }

    pub(super) fn number(&mut self, old: &str, may_be_real: bool) -> String {
        let value: f64 = old.parse().unwrap_or(0.0);
        let decimals = decimals_in(old);
        let is_real = decimals > 0 || may_be_real && self.one_in(5);
        let step = if is_real { 0.1_f64.powi(decimals.max(1 + self.below(2)) as i32) } else { 1.0 };
        let nudge = step * self.pick(&[0.0, 0.0, -1.0, 1.0]).unwrap_or_default();
        let constant = self.constant();
        let new = match (self.aim, self.below(16)) {
            (Some(Aim { from, to }), 0..=1) if from == value => to,
            (Some(Aim { from, to }), 0..=6) => value + to - from,
            (Some(Aim { from, to }), 7..=10) => value - to + from,
            (Some(Aim { from, to }), 11..=13) if from != 0.0 => value * to / from,
            (_, 0..=5) => constant + nudge,
            (_, 6) => self.below(4) as f64,
            (_, 7) => value + step * self.pick(&[-1.0, 1.0]).unwrap_or_default(),
            (_, 8 | 9) => self.nearby_number().unwrap_or(value) + nudge,
            (_, 10) if constant > 1.0 => {
                constant * ((value / constant).round() + self.below(3) as f64 - 1.0)
            }
            (_, 12) => constant + self.constant(),
            (_, 11) => -(self.below(3) as f64 * value.abs()).max(step),
            _ => step * self.below((2.0 * value.abs().max(5.0) / step) as usize) as f64,
        };
        match new.abs() < 1e9 {
            true if is_real && decimals == 0 => plain(&format!("{new:.2}")),
            true => written_like(new, old),
            false => old.to_owned(),
        }
    }

    pub(super) fn constant(&mut self) -> f64 {
        let all: Vec<_> = self.literals.numbers.iter().collect();
        self.pick(&all).and_then(|it| it.parse().ok()).unwrap_or(1.0)
    }

    fn nearby_number(&mut self) -> Option<f64> {
        let at = self.pick(&numbers_in(&self.nearby))?;
        self.nearby[at].parse().ok()
    }

    pub(super) fn keyword(&mut self) -> Option<String> {
        let all: Vec<_> = self.literals.words.iter().cloned().collect();
        self.pick(&all)
    }

    pub(super) fn word(&mut self) -> String {
        let nearby: Vec<_> =
            pattern!(r"\p{L}+").find_iter(&self.nearby).map(|it| it.as_str().to_owned()).collect();
        let word = match self.below(3) {
            0 => self.pick(&nearby),
            1 => self.keyword(),
            _ => None,
        };
        word.or_else(|| self.pick(&WORDS).map(str::to_owned)).unwrap_or_default()
    }

    /// Text whose letters matter, and not its numbers.
    pub(super) fn text(&mut self, text: &str) -> String {
        let words: Vec<_> = pattern!(r"[\p{L}0-9]+").find_iter(text).map(|it| it.range()).collect();
        let Some(at) = self.pick(&words) else { return self.word() };
        let word = &text[at.clone()];
        let is_keyword = self.literals.words.contains(&word.to_lowercase())
            || self.literals.words.contains(word);
        let mut letters: Vec<char> = word.chars().collect();
        let place = self.below(letters.len());
        let new = match self.below(22) {
            0..=7 if is_keyword => self.keyword().unwrap_or_default(),
            8 | 9 if is_keyword => word.to_uppercase(),
            0..=3 => self.word(),
            4 => return self.word(),
            5 => format!("{word} {}", self.word()),
            6 => word.chars().chain(word.chars().rev().skip(self.below(2))).collect(),
            7 => return text.chars().filter(|&c| c != letters[place]).collect(),
            8 | 9 => word
                .chars()
                .cycle()
                .take(self.constant().clamp(1.0, 30.0) as usize + self.below(2))
                .collect(),
            10 => word.to_uppercase(),
            11 => return text.to_lowercase(),
            12 => format!("{word}{}", self.pick(&MARKS).unwrap_or_default()),
            13 => format!("{word}{}", self.below(10)),
            14 => {
                return self
                    .pick(&[String::new(), format!(" {text}"), text.replacen(' ', "  ", 1)])
                    .unwrap_or_default();
            }
            15 => format!("{word}{}", self.keyword().unwrap_or_default()),
            16 => letters[..place].iter().chain(&letters[place + 1..]).collect(),
            17 => format!("{}{word}", self.pick(&MARKS).unwrap_or_default()),
            18 => {
                letters.splice(place..place, vec![letters[place]; 1 + self.below(2)]);
                letters.into_iter().collect()
            }
            _ => {
                letters[place] = self.letter();
                letters.into_iter().collect()
            }
        };
        replaced(text, at, &new)
    }

    /// From the source's own strings, or else from the ends of the alphabet.
    fn letter(&mut self) -> char {
        let own = self.keyword().filter(|_| self.one_in(2));
        let letters: Vec<char> = own.as_deref().unwrap_or("azAZazmy09").chars().collect();
        self.pick(&letters).unwrap_or('a')
    }

    /// A list in another order, or of another length.
    pub(super) fn items(&mut self, mut items: Vec<String>) -> Vec<String> {
        let at = self.below(items.len());
        let Some(item) = items.get(at).cloned() else { return items };
        match self.below(10) {
            0 | 1 => drop(items.remove(at)),
            2 | 3 => items.insert(self.below(items.len() + 1), item),
            4 => items = vec![item; 1 + self.below(3)],
            5 => items.sort_by(|a, b| {
                a.parse().unwrap_or(0.0_f64).total_cmp(&b.parse().unwrap_or(0.0)).then(a.cmp(b))
            }),
            6 => items.reverse(),
            7 => items.shuffle(&mut self.random),
            8 => items = items.iter().map(|it| negated(it)).collect(),
            _ => items.push(if item.parse::<f64>().is_ok() {
                self.number(&item, false)
            } else {
                self.text(&item)
            }),
        }
        items
    }
}

fn is_digits(text: &str, literals: &Literals) -> bool {
    let shortest = if literals.reads_numbers { LONG_NUMBER } else { LONG_NUMBER / 2 };
    text.len() >= shortest && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Where they are. The digits in `abc1` are no number, and the dashes in a date are no signs.
pub(super) fn numbers_in(text: &str) -> Vec<Range<usize>> {
    let found = pattern!(r"(?:(?:^|[\s,(\[=])(-[0-9]+(?:\.[0-9]+)?)|\b([0-9]+(?:\.[0-9]+)?))\b");
    found.captures_iter(text).filter_map(|it| Some(it.get(1).or(it.get(2))?.range())).collect()
}

pub(super) fn replaced(text: &str, at: Range<usize>, new: &str) -> String {
    format!("{}{new}{}", &text[..at.start], &text[at.end..])
}

fn is_part(text: &str, at: &Range<usize>) -> bool {
    parts_in(text).iter().any(|part| part.at == *at)
}

/// A part of a time or a date keeps its width, and takes no sign.
fn with_value(text: &str, at: Range<usize>, value: f64) -> String {
    let width = at.len();
    if !is_part(text, &at) {
        return replaced(text, at.clone(), &written_like(value, &text[at]));
    }
    let fits = (0.0..10_f64.powi(width.max(2) as i32)).contains(&value);
    if fits { replaced(text, at, &format!("{:0width$}", value as u32)) } else { text.to_owned() }
}

pub(super) fn negated(item: &str) -> String {
    if item.parse().is_ok_and(|it: f64| it > 0.0) { format!("-{item}") } else { item.to_owned() }
}

fn decimals_in(number: &str) -> usize {
    number.split_once('.').map_or(0, |(_, decimals)| decimals.len())
}

/// With as many decimals as `model`, and with its leading zeros.
fn written_like(number: f64, model: &str) -> String {
    let decimals = decimals_in(model);
    let width = if pattern!("^0[0-9]").is_match(model) { model.len() } else { 0 };
    let written = format!("{number:0width$.decimals$}");
    if written.parse() == Ok(0.0) { written.replace('-', "") } else { written }
}

fn plain(number: &str) -> String {
    let short = number.trim_end_matches('0').trim_end_matches('.');
    if short == "-0" { "0" } else { short }.to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_keeps_its_shape_when_one_of_its_numbers_changes() {
        let text = "2024-03-09 x1 -5 (-2.5)";
        let found: Vec<_> = numbers_in(text).into_iter().map(|at| &text[at]).collect();
        assert_eq!(found, ["2024", "03", "09", "-5", "-2.5"]);
        assert_eq!([written_like(2.0, "03"), written_like(-0.001, "1.50")], ["02", "0.00"]);
    }

    #[test]
    fn a_changed_time_is_still_written_as_a_time() {
        let literals = Literals { reads_reals: true, ..Literals::default() };
        for seed in 0..500 {
            let mut dice = Dice::new(seed, &literals);
            dice.aim_at((seed % 2 == 0).then_some(Aim { from: 205.0, to: 15.0 }));
            let line = dice.line("12:40");
            assert!(pattern!("^(?:[0-9]{2}:[0-9]{2}|abc|)$").is_match(&line), "{line}");
        }
    }

    #[test]
    fn an_aim_is_met_by_a_number_a_letter_or_a_length() {
        let literals = Literals::default();
        let aimed = |text, from, to| {
            let mut dice = Dice::new(1, &literals);
            dice.aim_at(Some(Aim { from, to }));
            dice.line(text)
        };
        assert_eq!(
            [aimed("pay 75", 75.0, 90.0), aimed("cat", 116.0, 122.0), aimed("cat", 3.0, 8.0)],
            ["pay 90", "caz", "catcatca"]
        );
        assert_ne!(aimed("12", 2.0, 7.0), "1212121");
    }
}
