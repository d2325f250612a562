//! The folder of CSV sheets in which TAs keep their decisions.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Student;
use super::decisions::{DAYS_LATE, NumberColumn, OVERRIDE, PATCH_PENALTY, TaDecisions};
use super::shared_decisions::{SharedDecisions, table_of_decisions};
use super::sheet::{COMMENT, Sheet, SheetRow};
use super::table::{as_text, to_csv};
use crate::assignment::{Assignment, Marks, Total};
use crate::error::Result;
use crate::files::{entries, file_name, write_all_new};
use crate::text::quote;

pub const SHEETS: &str = "ta";

#[derive(Default)]
pub struct TaSheets {
    by_id: BTreeMap<String, TaDecisions>,
    pub shared: SharedDecisions,
    /// Of each file, column or row that counts for nothing, or may count for the wrong student.
    pub warnings: Vec<String>,
}

impl TaSheets {
    /// Reads every sheet in `out`. One bad value refuses them all, before anything is marked.
    pub fn read(out: &Path, assignment: &Assignment, students: &[&Student]) -> Result<Self> {
        let mut all = Self::default();
        let columns = number_columns(assignment);
        let ids = Ids::new(students);
        let mut ids_by_name = BTreeMap::<&str, Vec<&str>>::new();
        for student in students.iter().filter(|student| !student.name.is_empty()) {
            ids_by_name.entry(&student.name).or_default().push(&student.id);
        }
        for path in contents(&out.join(SHEETS)) {
            if !is_sheet(&path) {
                all.warnings
                    .push(format!("{} is not a CSV file, and is not read.", path.display()));
                continue;
            }
            if let Some(table) = table_of_decisions(&path)? {
                all.shared.read(&table)?;
                continue;
            }
            let sheet = Sheet::read(&path, &columns)?;
            all.warnings.extend(sheet.unread_columns());
            for row in sheet.rows(|id| ids.find(id).is_some())? {
                let student = ids.find(row.id);
                if let (Some(id), Some(named)) = (student, ids_by_name.get(row.name))
                    && !named.contains(&id)
                {
                    let name = quote(row.name);
                    all.warnings.push(format!("{}: the id is {id}, and the name {name} is another student's. The id counts.", row.place));
                }
                all.add(&row, student)?;
            }
        }
        all.warnings.extend(all.shared.warnings());
        Ok(all)
    }

    fn add(&mut self, row: &SheetRow<'_>, student: Option<&str>) -> Result<()> {
        let SheetRow { place, id, comment, numbers, .. } = row;
        let Some(student) = student else {
            if !numbers.is_empty() || !comment.is_empty() {
                self.warnings
                    .push(format!("{place}: nobody in the class has the id {}", quote(id)));
            }
            return Ok(());
        };
        let decisions = self.by_id.entry(student.to_owned()).or_default();
        decisions.add_comment(comment);
        numbers.iter().try_for_each(|(column, text)| decisions.add_number(column, text, place))
    }

    pub fn of(&self, id: &str) -> TaDecisions {
        self.by_id.get(id).cloned().unwrap_or_default()
    }
}

fn number_columns(assignment: &Assignment) -> Vec<NumberColumn> {
    let own = assignment.ta_marks.iter().map(|ta| (ta.name.as_str(), ta.marks));
    let automatic = assignment.worth(Total::Main) + assignment.worth(Total::Extra);
    let everything = automatic + own.clone().map(|(_, marks)| marks).sum();
    let year = Marks::try_from(366.0).unwrap_or_default();
    own.chain([(OVERRIDE, everything), (PATCH_PENALTY, everything), (DAYS_LATE, year)])
        .map(|(heading, most)| NumberColumn { heading: heading.to_owned(), most })
        .collect()
}

/// In order, and without the lock files that spreadsheets keep beside one that is open.
fn contents(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = entries(folder).map(|entry| entry.path()).collect();
    paths.retain(|path| !file_name(path).starts_with(['.', '~']));
    paths.sort();
    paths
}

fn is_sheet(path: &Path) -> bool {
    let name = file_name(path).to_lowercase();
    [".csv", ".tsv", ".txt", ".xls", ".xlsx", ".ods"].iter().any(|end| name.ends_with(end))
}

/// Those that list students.
fn sheets_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths = contents(folder);
    paths.retain(|path| is_sheet(path) && !matches!(table_of_decisions(path), Ok(Some(_))));
    paths
}

/// Writes a sheet for each section, unless `out` has some already, and gives the paths of all.
pub fn start_sheets<'a>(
    out: &Path,
    assignment: &Assignment,
    students: impl Iterator<Item = &'a Student>,
) -> Result<Vec<PathBuf>> {
    let folder = out.join(SHEETS);
    if sheets_in(&folder).is_empty() {
        let mut header = vec!["id".to_owned(), "name".to_owned()];
        header.extend(number_columns(assignment).into_iter().map(|column| column.heading));
        header.push(COMMENT.to_owned());
        let mut sheets: BTreeMap<String, Vec<Vec<String>>> = BTreeMap::new();
        for Student { id, name, section } in students {
            let mut row = vec![as_text(id).into_owned(), as_text(name).into_owned()];
            row.resize(header.len(), String::new());
            sheets.entry(file_for(section)).or_insert_with(|| vec![header.clone()]).push(row);
        }
        let files: Vec<_> = sheets.into_iter().map(|(file, rows)| (file, to_csv(&rows))).collect();
        write_all_new(&folder, &files)?;
    }
    Ok(sheets_in(&folder))
}

fn file_for(section: &str) -> String {
    let stem: String =
        section.chars().take(60).map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
    format!("{}.csv", if stem.is_empty() { "all" } else { &stem })
}

/// A spreadsheet drops an id's leading zeros, so those are needed only to tell two ids apart.
struct Ids<'a>(BTreeMap<String, Vec<&'a str>>);

impl<'a> Ids<'a> {
    fn new(students: &[&'a Student]) -> Self {
        let mut ids: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for student in students {
            ids.entry(Self::key(&student.id)).or_default().push(&student.id);
        }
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
