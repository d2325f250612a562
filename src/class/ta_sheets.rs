//! The folder of sheets in which TAs keep their decisions.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::Student;
use super::basis::{Bases, Basis};
use super::decisions::{DAYS_LATE, NumberColumn, OVERRIDE, PATCH_PENALTY, TaDecisions};
use super::ids::{Ids, nobody_has};
use super::line_comments;
use super::marks_folder::{MarksFolder, SHEETS};
use super::rubric::Rubric;
use super::shared_decisions::SharedDecisions;
use super::sheet::{COMMENT, Sheet, SheetRow};
use super::sheet_files::{Kind, SheetFiles};
use super::table::{Table, as_text, to_csv};
use crate::assignment::{Assignment, Marks, Total};
use crate::error::{Error, Result};
use crate::files::write_all_new;
use crate::text::quote;

#[derive(Default)]
pub struct TaSheets {
    by_id: BTreeMap<String, TaDecisions>,
    /// For someone who is not in the class.
    nothing: TaDecisions,
    pub shared: SharedDecisions,
    pub rubric: Rubric,
    /// Of each file, column or row that counts for nothing, or may count for the wrong student.
    pub warnings: Vec<String>,
    /// Of each that could not be read. While there is any, no total can be trusted.
    pub faults: Vec<Error>,
}

impl TaSheets {
    /// It reads past a fault, so that a desk can go on saving. The caller holds the lock on the sheets.
    pub fn read(
        folder: &MarksFolder,
        files: &SheetFiles,
        assignment: &Assignment,
        students: &[&Student],
    ) -> Result<Self> {
        let by_id = students.iter().map(|student| (student.id.clone(), TaDecisions::default()));
        let mut all =
            Self { by_id: by_id.collect(), warnings: files.warnings(), ..Self::default() };
        let columns = number_columns(assignment);
        let ids = Ids::new(students);
        let mut tables = Vec::new();
        for file in files.tables() {
            if let Some(file) = all.note(file) {
                tables.extend(file.tables);
                all.warnings.extend(file.unread);
            }
        }
        for table in &tables {
            match Kind::of(table) {
                Kind::Students => {
                    if let Some(sheet) = all.note(Sheet::read(table, &columns)) {
                        all.read_students(&sheet, students, &ids);
                    }
                }
                Kind::Decisions => all.faults.extend(all.shared.read(table)),
                Kind::Rubric => all.warnings.extend(all.rubric.read(table, &ids, &mut all.faults)),
                Kind::LineComments => all.read_line_comments(table, &ids),
            }
        }
        for (item, students) in all.rubric.iter() {
            for id in students {
                all.by_id.entry(id.clone()).or_default().items.push(item.clone());
            }
        }
        all.warnings.extend(all.shared.warnings());
        let mut bases = Bases::read(folder);
        all.by_id.iter_mut().for_each(|(id, decisions)| decisions.find_bases(id, &mut bases));
        bases.save().map(|()| all)
    }

    /// Refuses sheets that have a fault.
    pub fn check(&self) -> Result<()> {
        self.faults.first().cloned().map_or(Ok(()), Err)
    }

    fn note<T>(&mut self, read: Result<T>) -> Option<T> {
        read.map_err(|fault| self.faults.push(fault)).ok()
    }

    fn read_students(&mut self, sheet: &Sheet<'_>, students: &[&Student], ids: &Ids<'_>) {
        let mut ids_by_name = BTreeMap::<&str, Vec<&str>>::new();
        for student in students.iter().filter(|student| !student.name.is_empty()) {
            ids_by_name.entry(&student.name).or_default().push(&student.id);
        }
        self.warnings.extend(sheet.unread_columns());
        for row in sheet.rows(|id| ids.find(id).is_some()) {
            let Some(row) = self.note(row) else { continue };
            let student = ids.find(row.id);
            if let (Some(id), Some(named)) = (student, ids_by_name.get(row.name))
                && !named.contains(&id)
            {
                self.warnings.push(format!(
                    "{}: the id is {id}, and the name {} is another student's. The id counts.",
                    row.place,
                    quote(row.name)
                ));
            }
            self.add(&row, student);
        }
    }

    fn read_line_comments(&mut self, table: &Table, ids: &Ids<'_>) {
        for (line, cells) in table.body() {
            let read = line_comments::read_row(table, cells);
            let Some(Some(comment)) = self.note(read.map_err(|error| error.at(&table.file, *line)))
            else {
                continue;
            };
            let id = Table::cell(cells, table.column("id"));
            match ids.find(id) {
                Some(id) => self.by_id.entry(id.to_owned()).or_default().add_line_comment(comment),
                None => self.warnings.push(nobody_has(id, &format!("{}:{line}", table.file))),
            }
        }
    }

    fn add(&mut self, row: &SheetRow<'_>, student: Option<&str>) {
        let SheetRow { place, id, comment, confirmed, numbers, .. } = row;
        let Some(student) = student else {
            if !numbers.is_empty() || !comment.is_empty() {
                self.warnings.push(nobody_has(id, place));
            }
            return;
        };
        let decisions = self.by_id.entry(student.to_owned()).or_default();
        decisions.add_comment(comment);
        decisions.confirmed.extend(Basis::from_cell(confirmed));
        for (column, text) in numbers {
            self.faults.extend(decisions.add_number(column, text, place).err());
        }
    }

    pub fn is_in_class(&self, id: &str) -> bool {
        self.by_id.contains_key(id)
    }

    pub fn of(&self, id: &str) -> &TaDecisions {
        self.by_id.get(id).unwrap_or(&self.nothing)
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

/// Writes a sheet for each section, unless there are some already, and gives the paths of all.
pub fn start_sheets<'a>(
    marks: &MarksFolder,
    assignment: &Assignment,
    students: impl Iterator<Item = &'a Student>,
) -> Result<Vec<PathBuf>> {
    if SheetFiles::read(marks)?.listing_students().is_empty() {
        let mut header = vec!["id".to_owned(), "name".to_owned()];
        header.extend(number_columns(assignment).into_iter().map(|column| column.heading));
        header.push(COMMENT.to_owned());
        let mut sheets: BTreeMap<String, Vec<Vec<String>>> = BTreeMap::new();
        for Student { id, name, section, .. } in students {
            let mut row = vec![as_text(id).into_owned(), as_text(name).into_owned()];
            row.resize(header.len(), String::new());
            sheets.entry(file_for(section)).or_insert_with(|| vec![header.clone()]).push(row);
        }
        let files: Vec<_> = sheets.into_iter().map(|(file, rows)| (file, to_csv(&rows))).collect();
        write_all_new(&marks.path(SHEETS), &files)?;
    }
    Ok(SheetFiles::read(marks)?.listing_students())
}

pub(super) fn file_for(section: &str) -> String {
    let stem: String =
        section.chars().take(60).map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
    format!("{}.csv", if stem.is_empty() { "all" } else { &stem })
}
