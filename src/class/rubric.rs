//! The remarks that TAs give to many students, each with what it adds to a total or takes from it.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use super::ids::{Ids, nobody_has};
use super::table::Table;
use crate::assignment::Marks;
use crate::error::{Error, Result};
use crate::text::quote;

pub const RUBRIC_HEADINGS: [&str; 4] = ["key", "item", "worth", "students"];

/// Each item, with the ids of those who have it.
#[derive(Default)]
pub struct Rubric(Vec<(Item, BTreeSet<String>)>);

#[derive(Debug, Clone, PartialEq)]
pub struct Item {
    /// What a TA presses to give it. No other item has the same.
    pub key: String,
    pub name: String,
    pub worth: Worth,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Worth {
    Adds(Marks),
    Takes(Marks),
}

impl Rubric {
    /// Gives a warning for each id that is nobody's.
    pub(super) fn read(
        &mut self,
        table: &Table,
        ids: &Ids<'_>,
        faults: &mut Vec<Error>,
    ) -> Vec<String> {
        let columns = RUBRIC_HEADINGS.map(|heading| table.column(heading));
        let mut warnings = Vec::new();
        for (line, cells) in table.body() {
            let [key, name, worth, listed] = columns.map(|column| Table::cell(cells, column));
            let item = check_row(table, cells).and_then(|()| self.new_item(key, name, worth));
            let Ok(item) = item.map_err(|fault| faults.push(fault.at(&table.file, *line))) else {
                continue;
            };
            let mut students = BTreeSet::new();
            for id in ids_in(listed, ids) {
                match ids.find(id) {
                    Some(id) => drop(students.insert(id.to_owned())),
                    None => warnings.push(nobody_has(id, &format!("{}:{line}", table.file))),
                }
            }
            self.0.push((item, students));
        }
        warnings
    }

    fn new_item(&self, key: &str, name: &str, worth: &str) -> Result<Item> {
        if key.is_empty() || name.is_empty() {
            return Err(Error::input("this item of the rubric lacks its `key` or its `item`")
                .help("give it a key such as 1, and a few words for the student"));
        }
        if self.find(key).is_some() {
            return Err(Error::input(format!(
                "two items of the rubric have the key {}",
                quote(key)
            ))
            .help("give each a key of its own"));
        }
        let worth = Worth::from_cell(worth).ok_or_else(|| {
            Error::input(format!("the worth of {} is {}", quote(name), quote(worth)))
                .help("write a number, such as -0.5 to take half a mark away")
        })?;
        Ok(Item { key: key.to_owned(), name: name.to_owned(), worth })
    }

    pub fn iter(&self) -> impl Iterator<Item = &(Item, BTreeSet<String>)> {
        self.0.iter()
    }

    pub fn find(&self, key: &str) -> Option<&(Item, BTreeSet<String>)> {
        self.iter().find(|(item, _)| item.key == key)
    }
}

/// `-0,5` with no quotes would be a worth of 0 and a student called 5, and leaves a cell too many.
fn check_row(table: &Table, cells: &[String]) -> Result<()> {
    if table.delimiter == b',' && cells.len() > table.headings().len() {
        return Err(Error::input("this row has more cells than the header")
            .help("write a worth as -0.5, and put quotes around a value that holds a comma"));
    }
    table.check_width(cells)
}

/// No id holds a bar or a line break. Spaces, commas and semicolons part only what is not one id.
pub(super) fn ids_in<'c>(cell: &'c str, ids: &Ids<'_>) -> Vec<&'c str> {
    let mut found = Vec::new();
    for part in cell.split(['|', '\n']).map(str::trim) {
        match ids.find(part) {
            Some(_) => found.push(part),
            None => found.extend(part.split([' ', ',', ';']).filter(|id| !id.is_empty())),
        }
    }
    found
}

impl Worth {
    /// A word processor turns a hyphen into a dash or a minus sign.
    pub(super) fn from_cell(cell: &str) -> Option<Self> {
        match cell.strip_prefix(['-', '−', '–']) {
            Some(marks) => Marks::from_cell(marks).map(Self::Takes),
            None => Marks::from_cell(cell).map(Self::Adds),
        }
    }

    pub fn sum(worths: impl Iterator<Item = Self>) -> Self {
        let mut added = Marks::ZERO;
        let mut taken = Marks::ZERO;
        for worth in worths {
            match worth {
                Self::Adds(marks) => added = added + marks,
                Self::Takes(marks) => taken = taken + marks,
            }
        }
        added.checked_sub(taken).map_or(Self::Takes(taken.saturating_sub(added)), Self::Adds)
    }

    /// Never below zero.
    pub(super) fn applied_to(self, total: Marks) -> Marks {
        match self {
            Self::Adds(marks) => total + marks,
            Self::Takes(marks) => total.saturating_sub(marks),
        }
    }

    pub fn to_f64(self) -> f64 {
        match self {
            Self::Adds(marks) => marks.to_f64(),
            Self::Takes(marks) => 0.0 - marks.to_f64(),
        }
    }
}

impl Display for Worth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Adds(Marks::ZERO) | Self::Takes(Marks::ZERO) => f.write_str("0"),
            Self::Adds(marks) => write!(f, "+{marks}"),
            Self::Takes(marks) => write!(f, "-{marks}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::class::Student;
    use crate::testing::marks;

    #[test]
    fn a_worth_is_read_however_its_sign_was_typed() {
        let read = ["-0.5", "−0,5", "– 0.50", "0.5", "+0.5", "-0", "--1", "half", ""]
            .map(|cell| Worth::from_cell(cell).map_or("?".to_owned(), |it| it.to_string()));
        assert_eq!(read, ["-0.5", "-0.5", "-0.5", "+0.5", "+0.5", "0", "?", "?", "?"]);
    }

    #[test]
    fn items_take_a_total_no_lower_than_zero() {
        let net = Worth::sum([Worth::Takes(marks(3.0)), Worth::Adds(marks(1.0))].into_iter());
        assert_eq!(net.applied_to(marks(2.5)), marks(0.5));
        assert_eq!(net.applied_to(marks(1.0)), Marks::ZERO);
    }

    #[test]
    fn an_id_with_a_space_or_a_comma_stays_whole() {
        let student = Student { id: "Lee, Bo".into(), ..Student::default() };
        assert_eq!(ids_in("Lee, Bo | a, b\nc", &Ids::new(&[&student])), ["Lee, Bo", "a", "b", "c"]);
    }
}
