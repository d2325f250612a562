//! Canvas: the names in its download, and the columns of its gradebook.

use super::entry::{Entry, Origin, Top};
use crate::assignment::Assignment;
use crate::class::Table;
use crate::error::{Error, Result, suggest};
use crate::text::{pattern, quote};

/// Reads a name such as `okoroteo_LATE_4102_88007_Lab6-2.c`, or `anon_k3Xq9_88011_Lab6.c`.
pub fn entry(top: &Top) -> Option<Entry> {
    let anonymous = pattern!(
        r"^(?<late>LATE_)?(?<name>anon)_(?<id>[[:alnum:]]+)_(?:\d+_(?<file>.+)|(?:text|link)\.html)$"
    );
    let named = pattern!(
        r"^(?<name>[^. ]*?)_(?<late>LATE_|late_)?(?<id>\d+)_(?:\d+_(?<file>.+)|(?:text|link)\.html)$"
    );
    let parts = anonymous.captures(&top.name).or_else(|| named.captures(&top.name))?;
    let id = &parts["id"];
    let name = &parts["name"];
    let file = parts.name("file");
    Some(Entry {
        items: file.map(|file| top.items_as(file.as_str())).unwrap_or_default(),
        has_text: file.is_none(),
        is_flagged_late: parts.name("late").is_some(),
        ..Entry::new(Origin::Canvas, &format!("{name}_{id}"), id, name)
    })
}

pub fn is_gradebook(table: &Table) -> bool {
    let keys: Vec<_> = table.headings().iter().map(|heading| Table::key(heading)).collect();
    let keys: Vec<_> = keys.iter().map(String::as_str).collect();
    match keys[..] {
        ["student", "id", ..] => keys.contains(&"section"),
        // A plain roster may well start like this, too.
        ["lastname", "firstname", "id", ..] => keys.contains(&"sisloginid"),
        _ => false,
    }
}

/// The rows of points and of posting have no id, and the last row is Student View's account.
pub fn is_student(table: &Table, cells: &[String]) -> bool {
    let id = table.column("id");
    let name: String = cells.iter().take(id.unwrap_or(1)).map(|cell| Table::key(cell)).collect();
    !Table::cell(cells, id).is_empty() && !["studenttest", "teststudent"].contains(&&*name)
}

/// The index of the row that gives each assignment's maximum.
pub fn points_row(table: &Table) -> Option<usize> {
    table
        .rows
        .iter()
        .position(|(_, cells)| cells.iter().any(|it| Table::key(it) == "pointspossible"))
}

/// Where in Canvas's gradebook the marks go.
pub enum Target {
    Column(usize),
    /// Its title is not the assignment's, but there is no other.
    OnlyColumn(usize),
    NewColumn,
    /// A warning that says why no column can be chosen.
    Unclear(String),
}

/// `named` is what `--column` says.
pub fn choose_column(
    table: &Table,
    assignment: &Assignment,
    named: Option<&str>,
) -> Result<Target> {
    let columns = mark_columns(table);
    match named {
        Some(named) => named_column(table, &columns, named).map(Target::Column),
        None => Ok(likely_column(table, &columns, assignment)),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Column<'a> {
    index: usize,
    heading: &'a str,
}

/// The columns that could take marks: those after the student's details, but for Canvas's totals.
fn mark_columns(table: &Table) -> Vec<Column<'_>> {
    let first = table.column("section").map_or(0, |section| section + 1);
    let total = pattern!(r"(Current|Final|Override) (Score|Points|Grade)");
    let headings = table.headings().iter().enumerate().skip(first);
    headings
        .map(|(index, heading)| Column { index, heading: heading.trim() })
        .filter(|column| !total.is_match(column.heading))
        .collect()
}

fn named_column(table: &Table, columns: &[Column], named: &str) -> Result<usize> {
    let found = titled(columns, named.trim());
    if let [only] = found[..] {
        return Ok(only.index);
    }
    let problem = if found.is_empty() { "no column" } else { "more than one column" };
    let choices = if found.is_empty() { columns } else { &found };
    Err(Error::input(format!("{} has {problem} called {}", table.file, quote(named)))
        .help(suggest(named, choices.iter().map(|column| column.heading))))
}

fn likely_column(table: &Table, columns: &[Column], assignment: &Assignment) -> Target {
    let mut matching =
        [titled(columns, &assignment.name), titled(columns, &assignment.title)].concat();
    matching.sort();
    matching.dedup();
    let assignments: Vec<_> = columns.iter().copied().filter(|it| it.id().is_some()).collect();
    match (&matching[..], &assignments[..]) {
        ([only], _) => Target::Column(only.index),
        ([], [only]) => Target::OnlyColumn(only.index),
        ([], []) => Target::NewColumn,
        ([], candidates) | (candidates, _) => Target::Unclear(format!(
            "No gradebook was written, since {} columns of {} could be this assignment's. \
             Choose one, as in --column {}, and run this again.",
            candidates.len(),
            table.file,
            quote(candidates[0].heading)
        )),
    }
}

/// The columns with exactly this heading or id, or else those whose titles are like it.
fn titled<'a>(columns: &[Column<'a>], wanted: &str) -> Vec<Column<'a>> {
    let exact: Vec<_> = columns.iter().copied().filter(|it| it.is_exactly(wanted)).collect();
    if !exact.is_empty() {
        return exact;
    }
    columns.iter().copied().filter(|it| it.is_like(wanted)).collect()
}

impl Column<'_> {
    /// Only an assignment's column has one.
    fn id(&self) -> Option<&str> {
        title_and_id(self.heading).1
    }

    fn is_exactly(&self, wanted: &str) -> bool {
        self.heading == wanted || self.id() == Some(wanted)
    }

    fn is_like(&self, wanted: &str) -> bool {
        let (title, _) = title_and_id(self.heading);
        [Table::key(self.heading), Table::key(title)].contains(&Table::key(wanted))
    }
}

/// `Lab 6 ` and `7301`, from `Lab 6 (7301)`.
fn title_and_id(heading: &str) -> (&str, Option<&str>) {
    let parts = pattern!(r"^(.*)\((\d+)\)$").captures(heading).map(|parts| parts.extract().1);
    parts.map_or((heading, None), |[title, id]| (title, Some(id)))
}
