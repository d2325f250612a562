//! A sheet whose cells are being changed.

use std::path::{Path, PathBuf};

use super::sheet_files::{self, Kind};
use super::table::{Table, as_text};
use super::workbook::is_workbook;
use crate::error::{Error, Result};

pub struct OpenSheet {
    pub path: PathBuf,
    pub table: Table,
    /// Writing one would lose its formulas and formats, so it is only looked in.
    pub is_in_workbook: bool,
    is_changed: bool,
}

impl OpenSheet {
    /// A workbook gives one for each of its tabs.
    pub fn all_in(path: &Path, bytes: &[u8]) -> Result<Vec<Self>> {
        let is_in_workbook = is_workbook(bytes);
        let mut sheets = Vec::new();
        for mut table in sheet_files::parse(path, bytes)?.tables {
            // It will be saved as UTF-8, which Excel would not know without the mark.
            table.has_bom |= str::from_utf8(bytes).is_err();
            sheets.push(Self { path: path.to_owned(), table, is_in_workbook, is_changed: false });
        }
        Ok(sheets)
    }

    pub fn check_writable(&self) -> Result<()> {
        if self.is_in_workbook && self.is_changed {
            return Err(Error::input(format!(
                "this is kept in {}, and the desk writes only CSV files",
                self.table.file
            ))
            .help("change it there, or replace that file with a copy saved as CSV"));
        }
        Ok(())
    }

    pub fn text(&self, row: usize, heading: &str) -> &str {
        Table::cell(&self.table.rows[row].1, self.table.column(heading))
    }

    pub fn set_text(&mut self, row: usize, heading: &str, text: &str) {
        self.put(row, heading, as_text(text).into_owned());
    }

    /// If what was `typed` is no `number`, it is put as text, for the reader to refuse.
    pub fn set_number(&mut self, row: usize, heading: &str, typed: &str, number: Option<f64>) {
        let Some(number) = number else { return self.set_text(row, heading, typed) };
        let column = self.table.column(heading);
        let others = self.table.body().map(|(_, cells)| Table::cell(cells, column));
        let decimal_mark = self.table.decimal_mark(others);
        self.put(row, heading, number.to_string().replace('.', decimal_mark));
    }

    /// Takes each cell with its heading, and gives the row's index.
    pub fn add_row(&mut self, cells: &[(&str, &str)]) -> usize {
        let row = self.table.rows.len();
        self.table.rows.push((0, Vec::new()));
        cells.iter().for_each(|(heading, text)| self.set_text(row, heading, text));
        row
    }

    /// The other rows keep their indices.
    pub fn remove_row(&mut self, row: usize) {
        self.table.rows[row].1.clear();
        self.is_changed = true;
    }

    fn put(&mut self, row: usize, heading: &str, cell: String) {
        if cell.is_empty() && self.text(row, heading).is_empty() {
            return;
        }
        let column = self.table.column(heading).unwrap_or_else(|| self.add_column(heading));
        self.widen(row);
        self.table.rows[row].1[column] = cell;
        self.is_changed = true;
    }

    fn add_column(&mut self, heading: &str) -> usize {
        let header = self.table.headings().to_vec();
        for row in self.table.header..self.table.rows.len() {
            if self.table.rows[row].1 == header {
                self.table.rows[row].1.push(as_text(heading).into_owned());
            } else if !self.table.rows[row].1.is_empty() {
                self.widen(row);
            }
        }
        header.len()
    }

    fn widen(&mut self, row: usize) {
        let width = self.table.headings().len();
        let cells = &mut self.table.rows[row].1;
        cells.resize(cells.len().max(width), String::new());
    }

    /// Its path and what it now holds. An item of the rubric with no words and no worth is removed.
    pub fn into_changed(mut self) -> Option<(PathBuf, Vec<u8>)> {
        if !self.is_changed {
            return None;
        }
        if Kind::of(&self.table) == Kind::Rubric {
            for row in self.table.header + 1..self.table.rows.len() {
                if ["item", "worth"].iter().all(|it| self.text(row, it).is_empty()) {
                    self.remove_row(row);
                }
            }
        }
        let rows = self.table.rows.iter().map(|(_, cells)| cells).filter(|cells| !cells.is_empty());
        Some((self.path, self.table.write(rows)))
    }
}
