//! The steps in filling a gradebook that every LMS shares.

use std::collections::HashMap;

use crate::assignment::{Assignment, Marks};
use crate::class::{StudentTotal, Table};
use crate::lms::lookup::Lookup;
use crate::lms::roster::{Roster, Target};
use crate::text::{count, quote};

/// An LMS's own file with the marks filled in.
pub struct Gradebook {
    /// What to call it.
    pub file: &'static str,
    pub bytes: Vec<u8>,
    /// A sentence that says where in it the marks are.
    pub description: String,
    pub warnings: Vec<String>,
}

/// The error is a warning that says why no gradebook can be written.
pub type Filled = Result<Gradebook, String>;

/// A student whose marking is finished.
#[derive(Clone, Copy)]
pub struct FinalTotal<'a> {
    /// The index of their row in the table.
    pub row: usize,
    pub of: &'a StudentTotal,
    pub marks: Marks,
}

/// In the roster's order.
fn final_totals<'a>(roster: &Roster, totals: &'a [StudentTotal]) -> Vec<FinalTotal<'a>> {
    // A course's collection knows students by their logins, which the roster may have beside its ids.
    let lookup = Lookup::new(Some(roster));
    let mut by_id = HashMap::new();
    for total in totals.iter().filter(|total| total.is_matched) {
        if let Some(place) = lookup.only(&total.student.id) {
            by_id.insert(&roster.students()[place].id, total);
        }
    }
    by_id.extend(totals.iter().map(|total| (&total.student.id, total)));
    let mut finals = Vec::new();
    for (student, details) in roster.students().iter().zip(&roster.details) {
        if let Some(&total) = by_id.get(&student.id)
            && let Some(marks) = total.final_total()
        {
            finals.push(FinalTotal { row: details.row, of: total, marks });
        }
    }
    finals
}

/// A gradebook while its marks are being filled in.
pub struct Draft<'a> {
    pub table: &'a Table,
    pub assignment: &'a Assignment,
    /// The table's rows, each at least as wide as its header.
    pub rows: Vec<Vec<String>>,
    pub totals: Vec<FinalTotal<'a>>,
    students: usize,
    pub warnings: Vec<String>,
}

impl<'a> Draft<'a> {
    pub fn new(roster: &'a Roster, assignment: &'a Assignment, totals: &'a [StudentTotal]) -> Self {
        let table = &roster.table;
        let mut rows: Vec<_> = table.rows.iter().map(|(_, cells)| cells.clone()).collect();
        for row in &mut rows {
            row.resize(row.len().max(table.headings().len()), String::new());
        }
        let totals = final_totals(roster, totals);
        let students = roster.students().len();
        Self { table, assignment, rows, totals, students, warnings: Vec::new() }
    }

    /// `None` if the gradebook has no assignment. The error says why none can be chosen.
    pub fn column(&mut self, target: &Target) -> Result<Option<usize>, String> {
        match *target {
            Target::Unclear(ref why) => Err(why.clone()),
            Target::Column(column) => Ok(Some(column)),
            Target::OnlyColumn(column) => {
                let title = quote(self.heading(column));
                self.warnings.push(format!(
                    "{title} was chosen as the gradebook's only assignment. \
                     Check that it is this one."
                ));
                Ok(Some(column))
            }
            Target::NewColumn => Ok(None),
        }
    }

    pub fn add_column(&mut self, lms: &str, heading: &str) -> usize {
        let column = self.table.headings().len();
        for row in &mut self.rows {
            row.insert(column, String::new());
        }
        heading.clone_into(&mut self.rows[self.table.header][column]);
        self.warnings.push(format!(
            "The marks are in a new column, {}, which {lms} will offer as a new assignment.",
            quote(heading)
        ));
        column
    }

    pub fn heading(&self, column: usize) -> &str {
        &self.rows[self.table.header][column]
    }

    /// Puts each of `totals` in the column, and gives a sentence that says so.
    pub fn put(
        &mut self,
        file: &str,
        column: usize,
        totals: &[FinalTotal],
        decimal_mark: &str,
    ) -> String {
        let mut replaced = 0;
        for &FinalTotal { row, marks, .. } in totals {
            let cell = &mut self.rows[row][column];
            replaced += usize::from(Marks::from_cell(cell).is_some_and(|old| old != marks));
            *cell = marks.to_string().replace('.', decimal_mark);
        }
        describe(file, self.heading(column), replaced)
    }

    /// These columns of the header and of these rows. An LMS takes every cell for a new grade, so an
    /// old copy of any other would undo newer work.
    pub fn only(&self, rows: impl Iterator<Item = usize>, columns: &[usize]) -> Vec<Vec<String>> {
        let rows = [self.table.header].into_iter().chain(rows);
        rows.map(|row| columns.iter().map(|&at| self.rows[row][at].clone()).collect()).collect()
    }

    /// Takes off the spaces that a hand or a script left around cells, which no export has.
    pub fn trim(&mut self) {
        for cell in self.rows.iter_mut().flatten() {
            *cell = cell.trim().to_owned();
        }
    }

    pub fn totals_where(&self, test: impl Fn(&FinalTotal) -> bool) -> Vec<FinalTotal<'a>> {
        self.totals.iter().copied().filter(|total| test(total)).collect()
    }

    pub fn check_maximum(&mut self, lms: &str, theirs: Option<Marks>) {
        let ours = self.assignment.out_of();
        if let Some(theirs) = theirs
            && theirs != ours
        {
            self.warnings.push(format!(
                "{lms} has this assignment out of {theirs}, but it is marked out of {ours}. \
                 The marks are not scaled."
            ));
        }
    }

    pub fn warn_of(&mut self, what: &str, totals: &[FinalTotal]) {
        let each = totals.iter().map(|it| format!("{} for {}", it.marks, it.of.student));
        if !totals.is_empty() {
            self.warnings.push(format!("{what}: {}.", each.collect::<Vec<_>>().join("; ")));
        }
    }

    /// The one that the numbers in these columns have.
    pub fn decimal_mark(&self, columns: impl Iterator<Item = usize>) -> &'static str {
        let cells = columns.flat_map(|column| self.rows.iter().map(move |row| &*row[column]));
        self.table.decimal_mark(cells)
    }

    pub fn warn_of_the_rest(&mut self, what: &str) {
        if let left @ 1.. = self.students - self.totals.len() {
            self.warnings.push(format!("{what} {} with no final total.", count(left, "student")));
        }
    }

    /// For an LMS that exports no semicolons. A file that has them was saved by a spreadsheet, whose
    /// decimal commas the LMS may take for thousands.
    pub fn exported_decimal_mark(&self) -> &'static str {
        if self.table.delimiter == b';' {
            "."
        } else {
            self.decimal_mark(0..self.table.headings().len())
        }
    }

    pub fn finish(self, file: &'static str, bytes: Vec<u8>, description: String) -> Gradebook {
        Gradebook { file, bytes, description, warnings: self.warnings }
    }
}

fn describe(file: &str, heading: &str, replaced: usize) -> String {
    let heading = quote(heading);
    match replaced {
        0 => format!("{file} has the marks under {heading}."),
        _ => format!(
            "{file} has the marks under {heading}, and changes {} there.",
            count(replaced, "earlier mark")
        ),
    }
}
