//! Each way of comparing. All but check50's take the output as one text.

use regex::Regex;

use super::autotest::Autotest;
use super::check50;
use crate::dialogue::{Recording, Template, Transcript};
use crate::judge::ending::{Progress, bad_ending};
use crate::judge::flaw::Flaw;
use crate::judge::offsets::Offsets;
use crate::judge::verdict::{Difference, Nature, Place, Side};
use crate::judge::{Fault, Judgement};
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
    Autotest(Autotest),
    /// The transcript's steps say what is expected.
    Check50,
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
        !matches!(self, Self::Contains | Self::Pattern | Self::Check50)
    }

    /// What is wrong with `expected`, if it cannot be compared in this way.
    ///
    /// `Total: (5` cannot be a pattern, since its bracket is never closed.
    pub fn objection(self, expected: &Transcript) -> Option<String> {
        if self == Self::Check50 {
            return check50::objection(expected);
        }
        let outputs = expected.exchanges.iter().map(|exchange| &exchange.stdout);
        let mut templates = outputs.clone().chain(expected.files.iter().map(|(_, file)| file));
        if templates.any(|template| template.as_literal().is_none()) {
            return Some("it has a placeholder or a ... line".to_owned());
        }
        if self != Self::Pattern {
            return None;
        }
        let error = Regex::new(&joined(outputs)).err()?.to_string();
        Some(format!("it is not a valid pattern ({})", error.lines().last().unwrap_or_default()))
    }

    /// Gives all of the marks or none. The program may leave input unread.
    ///
    /// `5\n` against `5` passes as `Trimmed`, and fails as `Exact`.
    pub fn judge(self, expected: &Transcript, actual: &Recording) -> Judgement {
        let fault = match self {
            Self::Check50 => check50::first_fault(expected, actual),
            _ => self.first_fault(expected, actual),
        };
        Judgement::of(fault.map(Flaw::fatal))
    }

    fn first_fault(self, expected: &Transcript, actual: &Recording) -> Option<Fault> {
        let wanted = joined(expected.exchanges.iter().map(|exchange| &exchange.stdout));
        let difference = self
            .difference(Place::Output, &wanted, Some(&actual.printed()))
            .or_else(|| self.wrong_stderr(expected, actual))
            .or_else(|| self.first_wrong_file(expected, actual));
        let progress = Progress { took_all_input: true, lacks_output: difference.is_some() };
        match bad_ending(expected, actual, progress) {
            Some(ending) => Some(Fault::Ending(ending, difference)),
            None => difference.map(Fault::Output),
        }
    }

    /// Only autotest looks at stderr.
    fn wrong_stderr(self, expected: &Transcript, actual: &Recording) -> Option<Difference> {
        if !matches!(self, Self::Autotest(it) if !it.allow_unexpected_stderr) {
            return None;
        }
        let wanted = joined(expected.exchanges.iter().map(|exchange| &exchange.stderr));
        let printed: Vec<u8> = actual.exchanges.iter().flat_map(|it| &it.stderr).copied().collect();
        let place = Place::Stderr { exchange: actual.exchanges.len() - 1 };
        self.difference(place, &wanted, Some(&printed))
    }

    /// The first expected file that differs, such as an `out.txt` that was never written.
    fn first_wrong_file(self, expected: &Transcript, actual: &Recording) -> Option<Difference> {
        expected.files.iter().find_map(|(name, file)| {
            self.difference(Place::File(name.clone()), &joined([file]), actual.file(name))
        })
    }

    /// How one output fails this comparison, if it does. A file that is absent has no `actual`.
    ///
    /// `5` against `Total: 5` differs at the start as `Exact`, and not at all as `Contains`.
    fn difference(self, place: Place, expected: &str, actual: Option<&[u8]>) -> Option<Difference> {
        let expected = if self == Self::Trimmed { trimmed(expected) } else { expected.to_owned() };
        let text = decode(actual.unwrap_or_default());
        let text = match self {
            Self::Trimmed | Self::Pattern => trimmed(&text),
            Self::Contains => text.replace("\r\n", "\n"),
            _ => text.into_owned(),
        };
        let absent = Offsets { expected: Some(0), actual: None };
        let (at, nature) = match self {
            _ if actual.is_none() => (absent, Nature::NoFile),
            Self::Exact | Self::Trimmed => (first_change(&expected, &text)?, Nature::Text),
            Self::Words(words) => (words.first_change(&expected, &text)?, Nature::Text),
            Self::Autotest(autotest) => (autotest.first_change(&expected, &text)?, Nature::Text),
            Self::Contains if text.contains(&expected) => return None,
            Self::Pattern if Regex::new(&expected).is_ok_and(|pattern| pattern.is_match(&text)) => {
                return None;
            }
            Self::Contains | Self::Pattern | Self::Check50 => {
                (absent, Nature::Absent { is_pattern: self == Self::Pattern })
            }
        };
        let expected = Side { text: expected.into(), at: at.expected };
        let actual = Side { text: text.into(), at: at.actual };
        Some(Difference { place, expected, actual, nature })
    }
}

fn trimmed(text: &str) -> String {
    text.replace("\r\n", "\n").trim().to_owned()
}

fn joined<'a>(templates: impl IntoIterator<Item = &'a Template>) -> String {
    let parts: Vec<_> = templates.into_iter().filter_map(Template::as_literal).collect();
    decode(&parts.concat()).into_owned()
}

/// The first character that differs: `Total: 5` against `Total: 6` gives 7 on both sides.
fn first_change(expected: &str, actual: &str) -> Option<Offsets> {
    if expected == actual {
        return None;
    }
    let pairs = expected.chars().zip(actual.chars());
    let same = pairs.take_while(|(wanted, printed)| wanted == printed);
    let at: usize = same.map(|(c, _)| c.len_utf8()).sum();
    Some(Offsets { expected: on_a_line(expected, at), actual: on_a_line(actual, at) })
}

/// `at`, if `text` has a line to show there. One that only lacks its last newline still has.
fn on_a_line(text: &str, at: usize) -> Option<usize> {
    (at < text.len() || at > 0 && !text.ends_with('\n')).then_some(at)
}

impl Words {
    /// The first words that do not agree: `1 2` against `1  3` gives the offsets of `2` and `3`.
    fn first_change(self, expected: &str, actual: &str) -> Option<Offsets> {
        Offsets::of_first_change(self.split(expected), self.split(actual), |&wanted, &printed| {
            self.agree(wanted, printed)
        })
    }

    /// Each word and where it starts. Where spaces matter, each run of them is a word too.
    ///
    /// `to  be` gives `to` at 0 and `be` at 4.
    fn split(self, text: &str) -> impl Iterator<Item = (usize, &str)> {
        let runs = text
            .as_bytes()
            .chunk_by(|left, right| left.is_ascii_whitespace() == right.is_ascii_whitespace());
        let words = runs.scan(0, move |next, run| {
            *next += run.len();
            Some((*next - run.len(), &text[*next - run.len()..*next]))
        });
        words.filter(move |(_, word)| self.match_spaces || !word.trim_ascii().is_empty())
    }

    /// Whether two words count as the same: `Yes` and `yes` do, unless letter case matters.
    fn agree(self, wanted: &str, printed: &str) -> bool {
        wanted == printed
            || !self.match_case && wanted.eq_ignore_ascii_case(printed)
            || self.are_near(wanted, printed)
    }

    /// Whether both are numbers, within a tolerance: `3.14` and `3.141` are within 0.01.
    fn are_near(self, wanted: &str, printed: &str) -> bool {
        let Some(wanted) = finite_number(wanted) else { return false };
        let Some(printed) = finite_number(printed) else { return false };
        let margins = [self.absolute, self.relative.map(|part| part * wanted.abs())];
        let rounding = 4.0 * f64::EPSILON * wanted.abs();
        margins.into_iter().flatten().any(|margin| (wanted - printed).abs() <= margin + rounding)
    }
}

fn finite_number(word: &str) -> Option<f64> {
    word.parse::<f64>().ok().filter(|number| number.is_finite())
}
