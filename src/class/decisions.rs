//! What TAs have decided for one student: their own marks, an override, penalties and comments.

use std::collections::BTreeMap;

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
        match self.numbers.insert(heading.clone(), (value, place.to_owned())) {
            Some((other, there)) if other != value => {
                Err(Error::input(format!("{said}, and {there} says {other}"))
                    .help("keep one of the two"))
            }
            _ => Ok(()),
        }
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
