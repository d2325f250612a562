//! One of the TAs' sheets, and the slips in it that would misplace or lose a mark.

use super::basis::CONFIRMED;
use super::decisions::{DAYS_LATE, NumberColumn, OVERRIDE, PATCH_PENALTY};
use super::table::{Table, open_quote};
use crate::error::{Error, Result, suggest};
use crate::text::{pattern, quote};

pub const COMMENT: &str = "comment";

/// Headings, as keys, of columns that only say who a student is.
const DETAILS: [&str; 7] =
    ["name", "fullname", "firstname", "lastname", "student", "section", "email"];

/// Words in a heading that show which column was meant.
const CLUES: [(&str, &[&str]); 4] = [
    (DAYS_LATE, &["late", "days"]),
    (PATCH_PENALTY, &["patch", "penalty"]),
    (OVERRIDE, &["total", "final"]),
    (COMMENT, &["comment", "feedback", "note", "remark"]),
];

pub struct Sheet<'a> {
    table: &'a Table,
    id: Option<usize>,
    comment: Option<usize>,
    confirmed: Option<usize>,
    /// Those that it has, each with its index.
    numbers: Vec<(&'a NumberColumn, usize)>,
}

pub struct SheetRow<'a> {
    /// The file and the line.
    pub place: String,
    pub id: &'a str,
    pub name: &'a str,
    pub comment: &'a str,
    pub confirmed: &'a str,
    /// Those that are filled in.
    pub numbers: Vec<(&'a NumberColumn, &'a str)>,
}

impl<'a> Sheet<'a> {
    pub fn read(table: &'a Table, columns: &'a [NumberColumn]) -> Result<Self> {
        for column in columns {
            check_heading(table, &column.heading, columns)?;
        }
        let numbers = columns.iter().filter_map(|it| Some((it, table.column(&it.heading)?)));
        Ok(Self {
            numbers: numbers.collect(),
            id: table.column("id"),
            comment: comment_column(table),
            confirmed: table.column(CONFIRMED),
            table,
        })
    }

    /// `is_student` says whether some text is the id of anyone in the class.
    pub fn rows(&self, is_student: impl Fn(&str) -> bool) -> Vec<Result<SheetRow<'_>>> {
        let name = self.table.column("name");
        let rows = self.table.body().map(|(line, cells)| {
            if cells.iter().any(|cell| self.holds_a_row(cell, &is_student)) {
                return Err(open_quote(&self.table.file, *line));
            }
            self.check_commas(cells).map_err(|error| error.at(&self.table.file, *line))?;
            let numbers = self.numbers.iter().map(|&(it, at)| (it, Table::cell(cells, Some(at))));
            Ok(SheetRow {
                place: format!("{}:{line}", self.table.file),
                id: Table::cell(cells, self.id),
                name: Table::cell(cells, name),
                comment: Table::cell(cells, self.comment),
                confirmed: Table::cell(cells, self.confirmed),
                numbers: numbers.filter(|(_, text)| !text.is_empty()).collect(),
            })
        });
        rows.collect()
    }

    /// A stray quote in a later row closes one that was left open, and the file is then valid CSV.
    fn holds_a_row(&self, cell: &str, is_student: impl Fn(&str) -> bool) -> bool {
        cell.lines().skip(1).any(|line| {
            let cells: Vec<_> = line.split(char::from(self.table.delimiter)).collect();
            cells.len() >= self.table.headings().len()
                && self.id.is_some_and(|id| is_student(cells[id].trim()))
        })
    }

    fn check_commas(&self, cells: &[String]) -> Result<()> {
        if let Some((whole, fraction)) = self.split_number(cells) {
            let size = if cells.len() > self.table.headings().len() { "more" } else { "fewer" };
            return Err(Error::input(format!(
                "this row has {size} cells than the header, so {whole},{fraction} could be one number or two"
            ))
            .help(format!("for one, write {whole}.{fraction}; for two, mend the row's commas")));
        }
        self.table.check_width(cells)
    }

    /// The two halves of what may be a number with a decimal comma. That makes a row too long,
    /// unless it was typed without its last commas.
    fn split_number<'c>(&self, cells: &'c [String]) -> Option<(&'c str, &'c str)> {
        let width = self.table.headings().len();
        if self.table.delimiter != b',' || cells.len() == width {
            return None;
        }
        let digits = pattern!("^[0-9]+$");
        self.numbers.iter().find_map(|&(_, at)| {
            let whole = cells.get(at)?.trim_start();
            let fraction = cells.get(at + 1)?.trim_end();
            let is_usual = ["5", "25", "50", "75"].contains(&fraction);
            let is_likely = if cells.len() > width {
                is_usual || fraction.len() != 2 || ["33", "67"].contains(&fraction)
            } else {
                is_usual && self.table.column(OVERRIDE) == Some(at + 1)
            };
            (is_likely && digits.is_match(whole) && digits.is_match(fraction))
                .then_some((whole, fraction))
        })
    }

    /// A sentence for each column that holds something and is not read.
    pub fn unread_columns(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for (index, heading) in self.table.headings().iter().enumerate() {
            let key = Table::key(heading);
            let is_read = [self.id, self.comment, self.confirmed].contains(&Some(index))
                || self.numbers.iter().any(|&(_, at)| at == index);
            let mut cells = self.table.body().map(|(_, cells)| Table::cell(cells, Some(index)));
            if is_read || DETAILS.contains(&&*key) || cells.all(str::is_empty) {
                continue;
            }
            let meant = CLUES.iter().find(|(_, words)| words.iter().any(|word| key.contains(word)));
            let advice = meant.map(|(meant, _)| format!(" If it is meant as `{meant}`, use that."));
            warnings.push(format!(
                "{}: column {}, {}, is not read.{}",
                self.table.file,
                index + 1,
                quote(heading),
                advice.unwrap_or_default()
            ));
        }
        warnings
    }
}

pub fn comment_column(table: &Table) -> Option<usize> {
    table.column(COMMENT).or(table.column("comments"))
}

/// A mistyped or a repeated heading would lose its marks.
fn check_heading(table: &Table, wanted: &str, columns: &[NumberColumn]) -> Result<()> {
    let key = Table::key(wanted);
    let mut headings = table.headings().iter();
    let error = match headings.clone().filter(|heading| Table::key(heading) == key).count() {
        0 => match headings.find(|heading| is_mistyped(&Table::key(heading), &key, columns)) {
            Some(heading) => Error::input(format!("unknown column {}", quote(heading)))
                .help(suggest(heading, [wanted])),
            None => return Ok(()),
        },
        1 => return Ok(()),
        _ => Error::input(format!("there are two columns called `{wanted}`")).help("keep one"),
    };
    Err(error.at(&table.file, table.rows[table.header].0))
}

fn is_mistyped(key: &str, wanted: &str, columns: &[NumberColumn]) -> bool {
    (key.starts_with(wanted) || strsim::jaro_winkler(key, wanted) > 0.9)
        && columns.iter().all(|known| Table::key(&known.heading) != key)
}
