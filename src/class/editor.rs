//! Putting a value into the right cell of the right sheet, and leaving every other cell as it was.

use std::path::PathBuf;

use super::Student;
use super::basis::CONFIRMED;
use super::edit::{Edit, Field};
use super::ids::Ids;
use super::line_comments::{self, LINE_COMMENT, LINE_COMMENT_HEADINGS, SourceLine};
use super::marks_folder::{MarksFolder, SHEETS};
use super::open_sheet::OpenSheet;
use super::rubric::{RUBRIC_HEADINGS, Worth, ids_in};
use super::shared_decisions::{ABOUT, DECISION_HEADINGS};
use super::sheet::{COMMENT, comment_column};
use super::sheet_files::{Kind, SheetFiles};
use super::ta_sheets::file_for;
use super::table::Table;
use crate::assignment::{Marks, subject_of};
use crate::error::{Error, Result};
use crate::files;
use crate::text::quote;

/// It changes only copies in memory, and checks no value: the reader is the judge of what it made.
pub struct Editor<'a> {
    folder: PathBuf,
    sheets: Vec<OpenSheet>,
    students: &'a [&'a Student],
    ids: Ids<'a>,
}

/// A sheet's index, and a row's within it.
type Place = (usize, usize);

impl<'a> Editor<'a> {
    /// A file that cannot be read is left as it is.
    pub fn new(marks: &MarksFolder, files: &SheetFiles, students: &'a [&Student]) -> Self {
        let readable = files.sheets.iter().flat_map(|(path, bytes)| OpenSheet::all_in(path, bytes));
        let sheets = readable.flatten().collect();
        Self { folder: marks.path(SHEETS), sheets, students, ids: Ids::new(students) }
    }

    pub fn make(&mut self, Edit { field, to, context, .. }: &Edit) -> Result<()> {
        let value = to.trim();
        if let Some(id) = field.student() {
            self.student(id)?;
        }
        match field {
            Field::Number { student, column } => self.set_number(student, column, value),
            Field::Comment { student } => self.set_comment(student, value),
            Field::Confirmation { student } => {
                for (sheet, row) in self.student_rows(student, |table| table.column(CONFIRMED))? {
                    self.sheets[sheet].set_text(row, CONFIRMED, value);
                }
                Ok(())
            }
            Field::LineComment { student, line } => {
                self.set_line_comment(student, line, context, value)
            }
            Field::Given { student, key } => self.give(student, key, !value.is_empty()),
            Field::ItemName { key } => {
                let (sheet, row) = self.item_row(key)?;
                self.sheets[sheet].set_text(row, "item", value);
                Ok(())
            }
            Field::ItemWorth { key } => {
                let (sheet, row) = self.item_row(key)?;
                let number = Worth::from_cell(value).map(Worth::to_f64);
                self.sheets[sheet].set_number(row, "worth", value, number);
                Ok(())
            }
            Field::Share { expected, printed, cause } => {
                self.set_share([expected, printed, cause], context, value)
            }
        }
    }

    /// `files`, with the changes made.
    pub fn finish(self, files: &SheetFiles) -> Result<SheetFiles> {
        self.sheets.iter().try_for_each(OpenSheet::check_writable)?;
        let mut files = files.clone();
        files.sheets.extend(self.sheets.into_iter().filter_map(OpenSheet::into_changed));
        Ok(files)
    }

    fn set_number(&mut self, id: &str, heading: &str, value: &str) -> Result<()> {
        let number = Marks::from_cell(value).map(Marks::to_f64);
        for (sheet, row) in self.student_rows(id, |table| table.column(heading))? {
            self.sheets[sheet].set_number(row, heading, value, number);
        }
        Ok(())
    }

    /// The first of the student's comments takes the place of them all.
    fn set_comment(&mut self, id: &str, mut value: &str) -> Result<()> {
        for (sheet, row) in self.student_rows(id, comment_column)? {
            let sheet = &mut self.sheets[sheet];
            let heading = comment_column(&sheet.table).map(|at| sheet.table.headings()[at].clone());
            sheet.set_text(row, heading.as_deref().unwrap_or(COMMENT), value);
            value = "";
        }
        Ok(())
    }

    /// The student's rows that have something in the column, or else the best one to put it in.
    fn student_rows(
        &mut self,
        id: &str,
        column_in: impl Fn(&Table) -> Option<usize>,
    ) -> Result<Vec<Place>> {
        let mut own = self.rows_about(id, Kind::Students);
        let mut filled = own.clone();
        filled.retain(|&(sheet, row)| {
            let table = &self.sheets[sheet].table;
            !Table::cell(&table.rows[row].1, column_in(table)).is_empty()
        });
        if !filled.is_empty() {
            return Ok(filled);
        }
        own.retain(|&(sheet, _)| !self.sheets[sheet].is_in_workbook);
        own.sort_by_key(|&(sheet, _)| column_in(&self.sheets[sheet].table).is_none());
        if let Some(&best) = own.first() {
            return Ok(vec![best]);
        }
        let student = self.student(id)?;
        let sheet = self.sheet_for(Kind::Students, &file_for(&student.section), &["id", "name"])?;
        let row = self.sheets[sheet].add_row(&[("id", id), ("name", &student.name)]);
        Ok(vec![(sheet, row)])
    }

    fn set_line_comment(
        &mut self,
        id: &str,
        line: &SourceLine,
        code: &str,
        text: &str,
    ) -> Result<()> {
        let mut rows = self.rows_about(id, Kind::LineComments);
        rows.retain(|&(sheet, row)| {
            let table = &self.sheets[sheet].table;
            let comment = line_comments::read_row(table, &table.rows[row].1);
            matches!(comment, Ok(Some(comment)) if comment.line == *line)
        });
        let kept = (!text.is_empty() && !rows.is_empty()).then(|| rows.remove(0));
        rows.into_iter().for_each(|(sheet, row)| self.sheets[sheet].remove_row(row));
        if let Some((sheet, row)) = kept {
            self.sheets[sheet].set_text(row, LINE_COMMENT, text);
        } else if !text.is_empty() {
            let headings = LINE_COMMENT_HEADINGS;
            let sheet = self.sheet_for(Kind::LineComments, "line-comments.csv", &headings)?;
            let cells = [id, &line.file, &line.number.to_string(), text, code, &line.version];
            self.sheets[sheet].add_row(&Vec::from_iter(headings.into_iter().zip(cells)));
        }
        Ok(())
    }

    fn give(&mut self, id: &str, key: &str, is_given: bool) -> Result<()> {
        let (sheet, row) = self.item_row(key)?;
        let mut listed = ids_in(self.sheets[sheet].text(row, "students"), &self.ids);
        listed.retain(|other| self.ids.find(other) != Some(id));
        listed.extend(is_given.then_some(id));
        let listed = listed.join(" | ");
        self.sheets[sheet].set_text(row, "students", &listed);
        Ok(())
    }

    fn item_row(&mut self, key: &str) -> Result<Place> {
        let mut rows = self.rows_of(Kind::Rubric).into_iter();
        if let Some(place) = rows.find(|&(sheet, row)| self.sheets[sheet].text(row, "key") == key) {
            return Ok(place);
        }
        let sheet = self.sheet_for(Kind::Rubric, "rubric.csv", &RUBRIC_HEADINGS)?;
        Ok((sheet, self.sheets[sheet].add_row(&[("key", key)])))
    }

    fn set_share(
        &mut self,
        [expected, printed, cause]: [&str; 3],
        about: &str,
        value: &str,
    ) -> Result<()> {
        let subject = subject_of(expected, printed, cause)?;
        let mut rows = self.rows_of(Kind::Decisions);
        rows.retain(|&(sheet, row)| {
            let [_, expected, printed, cause] =
                DECISION_HEADINGS.map(|heading| self.sheets[sheet].text(row, heading));
            subject_of(expected, printed, cause).is_ok_and(|other| other.is_like(&subject))
        });
        rows.retain(|&(sheet, row)| {
            !self.sheets[sheet].is_in_workbook || !self.sheets[sheet].text(row, "share").is_empty()
        });
        if rows.is_empty() {
            let sheet = self.sheet_for(Kind::Decisions, "decisions.csv", &DECISION_HEADINGS)?;
            let cells = [("expected", expected), ("printed", printed), ("cause", cause)];
            rows.push((sheet, self.sheets[sheet].add_row(&cells)));
        }
        for (sheet, row) in rows {
            if !about.is_empty() {
                self.sheets[sheet].set_text(row, ABOUT, about);
            }
            self.sheets[sheet].set_number(
                row,
                "share",
                value,
                value.replace(',', ".").parse().ok(),
            );
        }
        Ok(())
    }

    fn student(&self, id: &str) -> Result<&'a Student> {
        let found = self.students.iter().find(|student| student.id == id).copied();
        found.ok_or_else(|| Error::input(format!("nobody in the class has the id {}", quote(id))))
    }

    fn rows_about(&self, id: &str, kind: Kind) -> Vec<Place> {
        let mut rows = self.rows_of(kind);
        rows.retain(|&(sheet, row)| self.ids.find(self.sheets[sheet].text(row, "id")) == Some(id));
        rows
    }

    fn rows_of(&self, kind: Kind) -> Vec<Place> {
        let mut places = Vec::new();
        for (index, OpenSheet { table, .. }) in self.sheets.iter().enumerate() {
            if Kind::of(table) == kind {
                places.extend(table.body_indices().map(|row| (index, row)));
            }
        }
        places
    }

    /// The CSV sheet of this kind with this name, or else any of this kind, or else a new one.
    fn sheet_for(&mut self, kind: Kind, name: &str, headings: &[&str]) -> Result<usize> {
        let mut path = self.folder.join(name);
        let fitting = self
            .sheets
            .iter()
            .enumerate()
            .filter(|(_, it)| !it.is_in_workbook && Kind::of(&it.table) == kind);
        if let Some((index, _)) = fitting.min_by_key(|(_, sheet)| sheet.path != path) {
            return Ok(index);
        }
        // A section may be called "rubric".
        while path.exists() {
            path.set_file_name(format!("desk-{}", files::file_name(&path)));
        }
        self.sheets.extend(OpenSheet::all_in(&path, (headings.join(",") + "\n").as_bytes())?);
        Ok(self.sheets.len() - 1)
    }
}
