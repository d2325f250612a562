//! What TAs have decided for one student: their own marks, an override, penalties and comments.

use std::collections::BTreeMap;

use super::basis::{Bases, Basis, Change};
use super::line_comments::LineComment;
use super::rubric::Item;
use crate::assignment::Marks;
use crate::error::{Error, Result};
use crate::text::{pattern, quote};

pub const OVERRIDE: &str = "override";
pub const PATCH_PENALTY: &str = "patch penalty";
pub const DAYS_LATE: &str = "days late";

/// A column of a sheet that holds numbers.
pub struct NumberColumn {
    pub heading: String,
    pub most: Marks,
}

#[derive(Clone, Default)]
pub struct TaDecisions {
    /// Each number by its column's heading, and where it was written.
    numbers: BTreeMap<String, (Marks, String)>,
    pub comments: Vec<String>,
    pub items: Vec<Item>,
    pub line_comments: Vec<LineComment>,
    /// The work that a TA has since confirmed them for.
    pub confirmed: Vec<Basis>,
    /// What each was given for that bears on the total. With an override, that is the only one.
    bases: Vec<Basis>,
}

impl TaDecisions {
    #[cfg(test)]
    pub fn of(numbers: &[(&str, f64)]) -> Self {
        let numbers = numbers.iter().map(|&(heading, value)| {
            (heading.to_owned(), (crate::testing::marks(value), String::new()))
        });
        Self { numbers: numbers.collect(), ..Self::default() }
    }

    pub fn number(&self, heading: &str) -> Option<Marks> {
        self.numbers.get(heading).map(|(marks, _)| *marks)
    }

    pub fn total_override(&self) -> Option<Marks> {
        self.number(OVERRIDE)
    }

    pub fn days_late(&self) -> Option<u32> {
        self.number(DAYS_LATE).map(|days| days.to_f64().ceil() as u32)
    }

    /// Whether the two say the same, wherever each was written.
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.numbers().eq(other.numbers())
            && self.comments == other.comments
            && self.items == other.items
            && self.line_comments == other.line_comments
            && self.confirmed == other.confirmed
    }

    pub(super) fn find_bases(&mut self, id: &str, known: &mut Bases<'_>) {
        let has_override = self.total_override().is_some();
        let counts = |heading: &str| match heading {
            DAYS_LATE | PATCH_PENALTY => false,
            other => (other == OVERRIDE) == has_override,
        };
        let numbers = self.numbers().filter(|(heading, _)| counts(heading));
        let mut marks: Vec<_> =
            numbers.map(|(heading, value)| format!("{heading} {value}")).collect();
        let items = self.items.iter().filter(|_| !has_override);
        marks.extend(items.map(|item| format!("rubric item {}", item.key)));
        self.bases = marks.iter().filter_map(|mark| known.of(id, mark)).collect();
    }

    /// How the work `now` differs from that which some mark was given for. `sum` is what the total would
    /// be with no override.
    pub(super) fn change_since(&self, now: &Basis, sum: Option<Marks>) -> Option<Change> {
        let above_override = sum.filter(|&sum| self.total_override().is_some_and(|set| set < sum));
        let change_since = |then: &Basis| match then.files == now.files {
            true => above_override.filter(|_| now.earned > then.earned).map(Change::OverrideTooLow),
            false => Some(Change::OtherFiles),
        };
        let is_confirmed = self.confirmed.iter().any(|then| change_since(then).is_none());
        self.bases.iter().find_map(change_since).filter(|_| !is_confirmed)
    }

    /// Each by its column's heading.
    pub fn numbers(&self) -> impl Iterator<Item = (&str, Marks)> {
        self.numbers.iter().map(|(heading, (marks, _))| (heading.as_str(), *marks))
    }

    /// Comments on one line become one.
    pub(super) fn add_line_comment(&mut self, comment: LineComment) {
        match self.line_comments.binary_search_by(|other| other.line.cmp(&comment.line)) {
            Ok(at) if self.line_comments[at].text == comment.text => {}
            Ok(at) => self.line_comments[at].text += &format!("\n{}", comment.text),
            Err(at) => self.line_comments.insert(at, comment),
        }
    }

    pub(super) fn add_comment(&mut self, comment: &str) {
        if !comment.is_empty() && !self.comments.iter().any(|other| other == comment) {
            self.comments.push(comment.to_owned());
        }
    }

    /// `place` is the file and the line that `text` is from.
    pub(super) fn add_number(
        &mut self,
        NumberColumn { heading, most }: &NumberColumn,
        text: &str,
        place: &str,
    ) -> Result<()> {
        let said = format!("{place}: {heading} is {}", quote(text));
        let Some(value) = Marks::from_cell(text).filter(|value| value <= most) else {
            let is_number = pattern!(r"^[-+]?[0-9]*[.,]?[0-9]+$").is_match(text);
            let problem = if is_number { "out of range" } else { "not a number" };
            return Err(Error::input(format!("{said}, which is {problem}"))
                .help(format!("write a number from 0 to {most}, or leave it empty")));
        };
        let (other, there) =
            self.numbers.entry(heading.clone()).or_insert_with(|| (value, place.to_owned()));
        if *other != value {
            return Err(Error::input(format!("{said}, and {there} says {other}"))
                .help("keep one of the two"));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::marks;

    fn style(texts: &[&str]) -> String {
        let column = NumberColumn { heading: "style".into(), most: marks(4.0) };
        let mut decisions = TaDecisions::default();
        match texts.iter().try_for_each(|text| decisions.add_number(&column, text, "a:2")) {
            Ok(()) => decisions.number("style").unwrap().to_string(),
            Err(error) => error.message,
        }
    }

    #[test]
    fn a_number_is_read_as_a_spreadsheet_writes_it() {
        assert_eq!(style(&["3.333333333"]), "3.3333");
        assert_eq!(style(&["4.0000000000000004"]), "4");
        assert_eq!(style(&["3,5", "3.50"]), "3.5");
    }

    #[test]
    fn a_refusal_names_its_cause() {
        assert_eq!(style(&["5"]), "a:2: style is \"5\", which is out of range");
        assert_eq!(style(&["3/4"]), "a:2: style is \"3/4\", which is not a number");
        assert_eq!(style(&["3", "2"]), "a:2: style is \"2\", and a:2 says 3");
    }
}
