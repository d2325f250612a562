//! What TAs decide: their own marks, overrides, penalties and comments, kept in CSV sheets.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::Student;
use super::table::{Table, as_text, to_csv};
use crate::assignment::{Assignment, Marks, Total};
use crate::error::{Error, Result, suggest};
use crate::files::{entries, file_name, write_all_new};
use crate::text::quote;

pub const SHEETS: &str = "ta";
const OVERRIDE: &str = "override";
pub const PATCH_PENALTY: &str = "patch penalty";
const DAYS_LATE: &str = "days late";
const COMMENT: &str = "comment";

/// For one student.
#[derive(Clone, Default)]
pub struct TaDecisions {
    /// Each number by its column's heading, and where it was written.
    numbers: BTreeMap<String, (Marks, String)>,
    pub comments: Vec<String>,
}

impl TaDecisions {
    #[cfg(test)]
    pub fn of(numbers: &[(&str, f64)]) -> Self {
        let numbers = numbers.iter().map(|&(heading, value)| {
            (heading.to_owned(), (crate::testing::marks(value), String::new()))
        });
        Self { numbers: numbers.collect(), comments: Vec::new() }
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
}

#[derive(Default)]
pub struct TaSheets {
    by_id: BTreeMap<String, TaDecisions>,
    /// Rows that hold something for a student who is not in the class.
    pub strays: Vec<String>,
}

/// Each numeric column, and the most that it may hold.
fn columns(assignment: &Assignment) -> Vec<(String, Marks)> {
    let own = assignment.ta_marks.iter().map(|ta| (ta.name.clone(), ta.marks));
    let most = own
        .clone()
        .map(|(_, marks)| marks)
        .chain([Total::Main, Total::Extra].map(|total| assignment.worth(total)))
        .sum();
    let year = Marks::try_from(366.0).unwrap_or_default();
    own.chain(
        [(OVERRIDE, most), (PATCH_PENALTY, most), (DAYS_LATE, year)]
            .map(|(name, most)| (name.to_owned(), most)),
    )
    .collect()
}

fn sheets_in(folder: &Path) -> Vec<PathBuf> {
    let paths = entries(folder).map(|entry| entry.path());
    let is_sheet = |path: &PathBuf| {
        let name = file_name(path).to_lowercase();
        // Spreadsheets keep lock files beside one that is open.
        !name.starts_with(['.', '~'])
            && [".csv", ".tsv", ".txt", ".xls", ".xlsx", ".ods"]
                .iter()
                .any(|end| name.ends_with(end))
    };
    let mut sheets: Vec<_> = paths.filter(is_sheet).collect();
    sheets.sort();
    sheets
}

/// Writes a sheet for each section, unless `out` has some already, and gives the paths of all.
pub fn start_sheets<'a>(
    out: &Path,
    assignment: &Assignment,
    students: impl Iterator<Item = &'a Student>,
) -> Result<Vec<PathBuf>> {
    let folder = out.join(SHEETS);
    if sheets_in(&folder).is_empty() {
        let numbers = columns(assignment).into_iter().map(|(heading, _)| heading);
        let header: Vec<String> = ["id", "name"]
            .map(String::from)
            .into_iter()
            .chain(numbers)
            .chain([COMMENT.to_owned()])
            .collect();
        let mut sheets: BTreeMap<String, Vec<Vec<String>>> = BTreeMap::new();
        for Student { id, name, section } in students {
            let file: String = section
                .chars()
                .take(60)
                .map(|c| if c.is_alphanumeric() { c } else { '-' })
                .collect();
            let mut row = vec![as_text(id).into_owned(), as_text(name).into_owned()];
            row.resize(header.len(), String::new());
            sheets
                .entry(if file.is_empty() { "all".to_owned() } else { file })
                .or_insert_with(|| vec![header.clone()])
                .push(row);
        }
        write_all_new(
            &folder,
            &sheets
                .into_iter()
                .map(|(file, rows)| (file + ".csv", to_csv(&rows)))
                .collect::<Vec<_>>(),
        )?;
    }
    Ok(sheets_in(&folder))
}

impl TaSheets {
    /// Reads every sheet in `out`. One bad value refuses them all, before anything is marked.
    pub fn read(out: &Path, assignment: &Assignment, students: &[&Student]) -> Result<Self> {
        let (mut all, columns) = (Self::default(), columns(assignment));
        let ids = Ids::new(students);
        for path in sheets_in(&out.join(SHEETS)) {
            let table = Table::read(&path, "a column called id", |keys| {
                keys.iter().any(|key| key == "id")
            })?;
            check_headings(&table, &columns)?;
            let (id_column, comment_column) =
                (table.column("id"), table.column(COMMENT).or(table.column("comments")));
            let places: Vec<_> = columns
                .iter()
                .map(|(heading, most)| (heading, *most, table.column(heading)))
                .collect();
            for (line, cells) in table.body() {
                let (id, comment) =
                    (Table::cell(cells, id_column), Table::cell(cells, comment_column));
                let given: Vec<_> = places
                    .iter()
                    .map(|&(heading, most, column)| (heading, most, Table::cell(cells, column)))
                    .filter(|(.., text)| !text.is_empty())
                    .collect();
                let place = format!("{}:{line}", table.file);
                if cells[table.headings().len().min(cells.len())..]
                    .iter()
                    .any(|cell| !cell.trim().is_empty())
                {
                    return Err(Error::input(format!(
                        "{place}: this row has more cells than the header"
                    ))
                    .help("put quotes around a value that holds a comma"));
                }
                let Some(student) = ids.find(id) else {
                    all.strays.extend(
                        (!given.is_empty() || !comment.is_empty()).then(|| {
                            format!("{place}: nobody in the class has the id {}", quote(id))
                        }),
                    );
                    continue;
                };
                let decisions = all.by_id.entry(student.to_owned()).or_default();
                if !comment.is_empty() && !decisions.comments.iter().any(|other| other == comment) {
                    decisions.comments.push(comment.to_owned());
                }
                given.into_iter().try_for_each(|(heading, most, text)| {
                    decisions.take(heading, most, text, &place)
                })?;
            }
        }
        Ok(all)
    }

    pub fn of(&self, id: &str) -> TaDecisions {
        self.by_id.get(id).cloned().unwrap_or_default()
    }
}

impl TaDecisions {
    fn take(&mut self, heading: &str, most: Marks, text: &str, place: &str) -> Result<()> {
        let refuse = |why: &dyn Display, help: String| {
            Err(Error::input(format!("{place}: {heading} is {}, {why}", quote(text))).help(help))
        };
        let Some(value) = Marks::from_cell(text).filter(|value| *value <= most) else {
            return refuse(
                &"which is out of range",
                format!("write a number from 0 to {most}, or leave it empty"),
            );
        };
        match self.numbers.insert(heading.to_owned(), (value, place.to_owned())) {
            Some((other, there)) if other != value => {
                refuse(&format_args!("and {there} says {other}"), "keep one of the two".to_owned())
            }
            _ => Ok(()),
        }
    }
}

/// A mistyped heading would silently lose its marks. Other columns are the TA's own.
fn check_headings(table: &Table, columns: &[(String, Marks)]) -> Result<()> {
    let line = table.rows[table.header].0;
    for (wanted, _) in columns {
        let mut keys = table.headings().iter().map(|heading| (heading, Table::key(heading)));
        let key = Table::key(wanted);
        let is_near =
            |other: &str| other.starts_with(&key) || strsim::jaro_winkler(other, &key) > 0.9;
        let is_known = |other: &str| columns.iter().any(|(known, _)| Table::key(known) == other);
        if keys.clone().filter(|(_, other)| *other == key).count() > 1 {
            return Err(Error::input(format!("there are two columns called `{wanted}`"))
                .help("keep one")
                .at(&table.file, line));
        }
        if let Some((heading, _)) = keys
            .find(|(_, other)| table.column(wanted).is_none() && !is_known(other) && is_near(other))
        {
            return Err(Error::input(format!("unknown column {}", quote(heading)))
                .help(suggest(heading, [wanted.as_str()]))
                .at(&table.file, line));
        }
    }
    Ok(())
}

/// A spreadsheet drops an id's leading zeros, so those are needed only to tell two ids apart.
struct Ids<'a>(BTreeMap<String, Vec<&'a str>>);

impl<'a> Ids<'a> {
    fn new(students: &[&'a Student]) -> Self {
        let mut ids: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        students
            .iter()
            .for_each(|student| ids.entry(Self::key(&student.id)).or_default().push(&student.id));
        Self(ids)
    }

    fn key(id: &str) -> String {
        id.trim_start_matches('0').to_lowercase()
    }

    fn find(&self, id: &str) -> Option<&'a str> {
        match self.0.get(&Self::key(id)).filter(|_| !id.is_empty())?[..] {
            [only] => Some(only),
            ref several => several.iter().copied().find(|other| *other == id),
        }
    }
}
