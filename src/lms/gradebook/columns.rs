//! Choosing the column of a gradebook that the marks go in.

use crate::assignment::Assignment;
use crate::class::Table;
use crate::error::{Error, Result, suggest};
use crate::lms::roster::{Roster, Target};
use crate::text::{pattern, quote};

/// One that could take marks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Column<'a> {
    pub index: usize,
    pub heading: &'a str,
    /// The heading, without what the LMS adds to it.
    pub title: &'a str,
    /// The LMS's number for it.
    pub id: Option<&'a str>,
    /// It may instead be a column of the course's own, such as notes.
    pub is_assignment: bool,
}

/// `named` is what `--column` says.
pub fn choose(
    roster: &Roster,
    columns: &[Column],
    assignment: &Assignment,
    named: Option<&str>,
) -> Result<Target> {
    match named {
        Some(named) => named_column(&roster.table, columns, named).map(Target::Column),
        None => Ok(likely_column(roster, columns, assignment)),
    }
}

fn named_column(table: &Table, columns: &[Column], named: &str) -> Result<usize> {
    let wanted = named.trim();
    let mut found: Vec<_> = columns.iter().copied().filter(|it| it.is_exactly(wanted)).collect();
    if found.is_empty() {
        found = titled(columns, wanted);
    }
    if let [only] = found[..] {
        return Ok(only.index);
    }
    let problem = if found.is_empty() { "no column" } else { "more than one column" };
    let choices = if found.is_empty() { columns } else { &found };
    Err(Error::input(format!("{} has {problem} called {}", table.file, quote(named)))
        .help(suggest(named, choices.iter().map(|column| column.heading))))
}

fn likely_column(roster: &Roster, columns: &[Column], assignment: &Assignment) -> Target {
    let table = &roster.table;
    let mut matching =
        [titled(columns, &assignment.name), titled(columns, &assignment.title)].concat();
    matching.sort();
    matching.dedup();
    let assignments: Vec<_> = columns.iter().copied().filter(|it| it.is_assignment).collect();
    let (why, example) = match (&matching[..], &assignments[..]) {
        ([only], _) => return Target::Column(only.index),
        ([], []) => return Target::NewColumn,
        ([], [only]) if !only.holds_marks(roster) && !only.has_other_number(assignment) => {
            return Target::OnlyColumn(only.index);
        }
        ([], all) => {
            (format!("no column of {} is titled like this assignment", table.file), all[0])
        }
        (several, _) => (
            format!("{} columns of {} could be this assignment's", several.len(), table.file),
            several[0],
        ),
    };
    Target::Unclear(format!(
        "No gradebook was written, since {why}. Choose one, as in --column {}, and run this again.",
        quote(example.heading)
    ))
}

/// The columns with exactly this title, or else those whose titles are like it.
fn titled<'a>(columns: &[Column<'a>], wanted: &str) -> Vec<Column<'a>> {
    let exact: Vec<_> = columns.iter().copied().filter(|it| it.title == wanted).collect();
    if !exact.is_empty() {
        return exact;
    }
    columns.iter().copied().filter(|it| title_key(it.title) == title_key(wanted)).collect()
}

/// `Lab 1+` is not `Lab 1`, and `C++ quiz` is not `C quiz`.
fn title_key(title: &str) -> String {
    Table::key(&title.replace('+', "plus").replace('*', "star"))
}

impl Column<'_> {
    fn is_exactly(&self, wanted: &str) -> bool {
        self.id == Some(wanted)
            || self.is_assignment && self.heading == wanted
            || self.id.is_some()
                && wanted.ends_with(')')
                && title_key(self.heading) == title_key(wanted)
    }

    fn holds_marks(&self, roster: &Roster) -> bool {
        let rows = roster.details.iter().map(|student| &roster.table.rows[student.row].1);
        let mut cells = rows.map(|cells| Table::cell(cells, Some(self.index)));
        cells.any(|cell| {
            !["", "N/A", "Needs Grading", "Needs Marking", "In Progress"].contains(&cell)
        })
    }

    /// Whether both are numbered, and not alike: `Lab 7` is not `lab6`, even while it is empty.
    fn has_other_number(&self, assignment: &Assignment) -> bool {
        let own = numbers_in(self.title);
        let wanted = [numbers_in(&assignment.name), numbers_in(&assignment.title)];
        !own.is_empty() && wanted.iter().any(|it| !it.is_empty()) && !wanted.contains(&own)
    }
}

fn numbers_in(title: &str) -> Vec<&str> {
    pattern!("[0-9]+").find_iter(title).map(|it| it.as_str().trim_start_matches('0')).collect()
}
