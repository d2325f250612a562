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
    let (id, name, file) = (&parts["id"], &parts["name"], parts.name("file"));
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
    let is_points = |cells: &[String]| cells.iter().any(|it| Table::key(it) == "pointspossible");
    table.rows.iter().position(|(_, cells)| is_points(cells))
}

/// Where in Canvas's gradebook the marks go.
pub enum Target {
    Column(usize),
    /// Its title is not the assignment's, but there is no other.
    OnlyColumn(usize),
    NewColumn,
    /// Why there is no telling.
    None(String),
}

/// `named` is what `--column` says.
pub fn choose_column(
    table: &Table,
    assignment: &Assignment,
    named: Option<&str>,
) -> Result<Target> {
    let first = table.column("section").map_or(0, |section| section + 1);
    let is_total = |heading: &str| {
        pattern!(r"(Current|Final|Override) (Score|Points|Grade)").is_match(heading)
    };
    let columns = table.headings().iter().map(|heading| heading.trim()).enumerate().skip(first);
    let columns: Vec<_> = columns.filter(|(_, heading)| !is_total(heading)).collect();
    let having = |test: &dyn Fn(&str) -> bool| -> Vec<(usize, &str)> {
        columns.iter().copied().filter(|(_, heading)| test(heading)).collect()
    };
    let titled = |wanted: &str| {
        let exact = having(&|heading| heading == wanted || split(heading).1 == Some(wanted));
        let is_like = |text: &str| Table::key(text) == Table::key(wanted);
        let like = having(&|heading| is_like(heading) || is_like(split(heading).0));
        if exact.is_empty() { like } else { exact }
    };
    if let Some(named) = named {
        let (found, file) = (titled(named.trim()), &table.file);
        let (problem, choices) = match found[..] {
            [(column, _)] => return Ok(Target::Column(column)),
            [] => ("no column", &columns),
            _ => ("more than one column", &found),
        };
        return Err(Error::input(format!("{file} has {problem} called {}", quote(named)))
            .help(suggest(named, choices.iter().map(|(_, heading)| *heading))));
    }
    let mut matching = [titled(&assignment.name), titled(&assignment.title)].concat();
    matching.sort();
    matching.dedup();
    let assignments = having(&|heading| split(heading).1.is_some());
    Ok(match (&matching[..], &assignments[..]) {
        ([(column, _)], _) => Target::Column(*column),
        ([], [(column, _)]) => Target::OnlyColumn(*column),
        ([], []) => Target::NewColumn,
        ([], rivals) | (rivals, _) => {
            let example = rivals.first().map_or("TITLE", |(_, heading)| heading);
            Target::None(format!(
                "No gradebook was written, since {} columns of {} could be this assignment's. \
                 Choose one, as in --column {}, and run this again.",
                rivals.len(),
                table.file,
                quote(example)
            ))
        }
    })
}

/// The title and the id of `Lab 6 (7301)`.
fn split(heading: &str) -> (&str, Option<&str>) {
    let parts = pattern!(r"^(.*)\((\d+)\)$").captures(heading).map(|parts| parts.extract().1);
    parts.map_or((heading, None), |[title, id]| (title, Some(id)))
}
