//! The ways in which other tools compare: the output as one text, which is right or wrong.

use regex::Regex;

use super::ending::{Progress, bad_ending};
use super::verdict::{Difference, Nature, Offsets, Place, Side};
use super::{Fault, Judgement, Share};
use crate::dialogue::{Recording, Template, Transcript};
use crate::text::decode;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Comparison {
    Exact,
    /// Exact, but for CRLF and for space at either end.
    Trimmed,
    Contains,
    /// The expected text is a regular expression, which must match somewhere.
    Pattern,
    Words(Words),
}

/// What matters when the texts are split at spaces.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Words {
    pub match_case: bool,
    pub match_spaces: bool,
    /// Numbers agree if they are within either tolerance.
    pub absolute: Option<f64>,
    pub relative: Option<f64>,
}

impl Comparison {
    /// Whether a right program prints the expected text and little else.
    pub fn expects_all(self) -> bool {
        !matches!(self, Self::Contains | Self::Pattern)
    }

    /// What is wrong with `expected`, if it cannot be compared in this way.
    pub fn objection(self, expected: &Transcript) -> Option<String> {
        let outputs = expected.exchanges.iter().map(|exchange| &exchange.stdout);
        let mut templates = outputs.clone().chain(expected.files.iter().map(|(_, file)| file));
        if templates.any(|template| template.as_literal().is_none()) {
            return Some("it has a placeholder or a ... line".to_owned());
        }
        let error =
            (self == Self::Pattern).then(|| Regex::new(&joined(outputs)).err())??.to_string();
        Some(format!("it is not a valid pattern ({})", error.lines().last().unwrap_or_default()))
    }

    /// The program may leave input unread.
    pub fn judge(self, expected: &Transcript, actual: &Recording) -> Judgement {
        let wanted = joined(expected.exchanges.iter().map(|exchange| &exchange.stdout));
        let wrong_file = |(name, file): &(String, Template)| {
            self.difference(Place::File(name.clone()), &joined([file]), actual.file(name))
        };
        let difference = self
            .difference(Place::Output, &wanted, Some(&actual.printed()))
            .or_else(|| expected.files.iter().find_map(wrong_file));
        let progress = Progress { took_all_input: true, lacks_output: difference.is_some() };
        let fault = match bad_ending(expected, actual, progress) {
            Some(ending) => Some(Fault::Ending(ending, difference)),
            None => difference.map(Fault::Output),
        };
        let share = if fault.is_some() { Share::NONE } else { Share::ALL };
        Judgement { share, fault, slips: Vec::new() }
    }

    fn difference(self, place: Place, expected: &str, actual: Option<&[u8]>) -> Option<Difference> {
        let text = decode(actual.unwrap_or_default());
        let tidy = |text: &str| text.replace("\r\n", "\n").trim().to_owned();
        let (expected, text) = match self {
            Self::Trimmed => (tidy(expected), tidy(&text)),
            Self::Contains => (expected.to_owned(), text.replace("\r\n", "\n")),
            Self::Pattern => (expected.to_owned(), tidy(&text)),
            Self::Exact | Self::Words(_) => (expected.to_owned(), text.into_owned()),
        };
        let absent = Offsets { expected: Some(0), actual: None };
        let (at, nature) = match self {
            _ if actual.is_none() => (absent, Nature::NoFile),
            Self::Exact | Self::Trimmed => (first_change(&expected, &text)?, Nature::Text),
            Self::Words(words) => (words.first_change(&expected, &text)?, Nature::Text),
            Self::Contains if text.contains(&expected) => return None,
            Self::Pattern if Regex::new(&expected).is_ok_and(|it| it.is_match(&text)) => {
                return None;
            }
            Self::Contains | Self::Pattern => {
                (absent, Nature::Absent { is_pattern: self == Self::Pattern })
            }
        };
        let (expected, actual) = (
            Side { text: expected.into(), at: at.expected },
            Side { text: text.into(), at: at.actual },
        );
        Some(Difference { place, expected, actual, nature })
    }
}

fn joined<'a>(templates: impl IntoIterator<Item = &'a Template>) -> String {
    let parts: Vec<_> = templates.into_iter().filter_map(Template::as_literal).collect();
    decode(&parts.concat()).into_owned()
}

fn first_change(expected: &str, actual: &str) -> Option<Offsets> {
    let same = expected.chars().zip(actual.chars()).take_while(|(e, a)| e == a);
    let at: usize = same.map(|(c, _)| c.len_utf8()).sum();
    // A text that only lacks its last newline still has a line to show.
    let within = |text: &str| (at < text.len() || at > 0 && !text.ends_with('\n')).then_some(at);
    (expected != actual).then(|| Offsets { expected: within(expected), actual: within(actual) })
}

impl Words {
    fn first_change(self, expected: &str, actual: &str) -> Option<Offsets> {
        let (mut wanted, mut printed) = (self.split(expected), self.split(actual));
        loop {
            match (wanted.next(), printed.next()) {
                (None, None) => return None,
                (Some((_, wanted)), Some((_, printed))) if self.agree(wanted, printed) => {}
                (e, a) => {
                    return Some(Offsets { expected: e.map(|e| e.0), actual: a.map(|a| a.0) });
                }
            }
        }
    }

    /// Each word and where it starts. Where spaces matter, each run of them is a word too.
    fn split(self, text: &str) -> impl Iterator<Item = (usize, &str)> {
        let runs =
            text.as_bytes().chunk_by(|a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace());
        let words = runs.scan(0, move |next, run| {
            *next += run.len();
            Some((*next - run.len(), &text[*next - run.len()..*next]))
        });
        words.filter(move |(_, word)| self.match_spaces || !word.trim_ascii().is_empty())
    }

    fn agree(self, wanted: &str, printed: &str) -> bool {
        let number = |word: &str| word.parse::<f64>().ok().filter(|number| number.is_finite());
        let is_near = |(wanted, printed): (f64, f64)| {
            let margins = [self.absolute, self.relative.map(|part| part * wanted.abs())];
            let rounding = 4.0 * f64::EPSILON * wanted.abs();
            margins
                .into_iter()
                .flatten()
                .any(|margin| (wanted - printed).abs() <= margin + rounding)
        };
        wanted == printed
            || !self.match_case && wanted.eq_ignore_ascii_case(printed)
            || number(wanted).zip(number(printed)).is_some_and(is_near)
    }
}
