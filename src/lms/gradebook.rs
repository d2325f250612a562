//! Filling the marks into Canvas's gradebook or Moodle's worksheet.

use std::collections::HashMap;

use super::canvas::{self, Target};
use super::directory::Directory;
use super::moodle::Worksheet;
use super::roster::{Kind, Roster};
use crate::assignment::{Assignment, Marks};
use crate::class::{StudentTotal, Table};
use crate::error::{Error, Result};
use crate::text::{count, quote};

/// An LMS's own file with the marks filled in.
pub struct Gradebook {
    /// What to call it.
    pub file: &'static str,
    pub bytes: Vec<u8>,
    pub warnings: Vec<String>,
}

/// The error is a warning that says why no gradebook can be written.
type Filled = std::result::Result<Gradebook, String>;

impl Roster {
    /// Refuses, before anything is marked, a `--column` that is not there.
    pub fn choose_column(&mut self, assignment: &Assignment, named: Option<&str>) -> Result<()> {
        if let Kind::Canvas(target) = &mut self.kind {
            *target = canvas::choose_column(&self.table, assignment, named)?;
        } else if named.is_some() {
            return Err(Error::input(format!("{} is not Canvas's gradebook", self.table.file))
                .help("leave out --column, or export the gradebook from Canvas"));
        }
        Ok(())
    }

    /// `None` if the roster is no LMS's gradebook.
    pub fn filled(&self, assignment: &Assignment, standings: &[StudentTotal]) -> Option<Filled> {
        let draft = Draft::new(self, assignment, standings);
        match &self.kind {
            Kind::Plain => None,
            Kind::Canvas(target) => Some(draft.for_canvas(target)),
            Kind::Moodle(sheet) => Some(draft.for_moodle(sheet)),
        }
    }
}

struct Draft<'a> {
    table: &'a Table,
    assignment: &'a Assignment,
    /// The table's rows, each at least as wide as its header.
    rows: Vec<Vec<String>>,
    /// Each student that has a final total, with the index of their row.
    totals: Vec<(usize, &'a StudentTotal, Marks)>,
    students: usize,
    warnings: Vec<String>,
}

impl<'a> Draft<'a> {
    fn new(roster: &'a Roster, assignment: &'a Assignment, standings: &'a [StudentTotal]) -> Self {
        let table = &roster.table;
        // A course's collection knows students by their logins, which the roster may have beside its ids.
        let directory = Directory::new(Some(roster));
        let by_login = standings
            .iter()
            .filter(|it| it.is_matched)
            .filter_map(|it| Some((&roster.students()[directory.only(&it.student.id)?].id, it)));
        let by_id: HashMap<_, _> =
            by_login.chain(standings.iter().map(|it| (&it.student.id, it))).collect();
        let students = roster.students().iter().zip(&roster.details);
        let totals = students.filter_map(|(student, details)| {
            let standing = *by_id.get(&student.id)?;
            Some((details.row, standing, standing.final_total()?))
        });
        let mut rows: Vec<_> = table.rows.iter().map(|(_, cells)| cells.clone()).collect();
        for row in &mut rows {
            row.resize(row.len().max(table.headings().len()), String::new());
        }
        let (totals, students) = (totals.collect(), roster.students().len());
        Self { table, assignment, rows, totals, students, warnings: Vec::new() }
    }

    fn for_canvas(mut self, target: &Target) -> Filled {
        let (points, headings) = (canvas::points_row(self.table), self.table.headings());
        let column = match *target {
            Target::None(ref why) => return Err(why.clone()),
            Target::Column(column) => column,
            Target::OnlyColumn(column) => {
                let title = quote(&headings[column]);
                self.warnings.push(format!(
                    "The marks are under {title}, the gradebook's only assignment. \
                     Check that it is this one."
                ));
                column
            }
            Target::NewColumn => self.add_column(points),
        };
        self.check_maximum(
            "Canvas",
            points.and_then(|row| Marks::from_cell(&self.rows[row][column])),
        );
        let is_excused = |row: usize| self.rows[row][column].trim().eq_ignore_ascii_case("EX");
        let (excused, others): (Vec<_>, Vec<_>) =
            self.totals.iter().copied().partition(|&(row, ..)| is_excused(row));
        self.warn_of("Excused in Canvas, and left so", &excused);
        let decimal = self.decimal_mark(column..headings.len());
        for (row, _, total) in others {
            self.rows[row][column] = total.to_string().replace('.', decimal);
        }
        Ok(self.finish("canvas.csv"))
    }

    fn add_column(&mut self, points: Option<usize>) -> usize {
        let (column, title) = (self.table.headings().len(), &self.assignment.title);
        self.rows.iter_mut().for_each(|row| row.insert(column, String::new()));
        self.rows[self.table.header][column].clone_from(title);
        if let Some(row) = points {
            self.rows[row][column] = self.assignment.out_of().to_string();
        }
        self.warnings.push(format!(
            "The marks are in a new column, {}, which Canvas will offer as a new assignment.",
            quote(title)
        ));
        column
    }

    fn for_moodle(mut self, sheet: &Worksheet) -> Filled {
        let found = self
            .table
            .body()
            .find_map(|(_, row)| Marks::from_cell(Table::cell(row, sheet.maximum)));
        let (Some(maximum), Some(column)) = (found, sheet.maximum) else {
            return Err(format!(
                "No gradebook was written, since {} gives no maximum grade. \
                 In Moodle, grade the assignment by points and not on a scale.",
                self.table.file
            ));
        };
        self.check_maximum("Moodle", Some(maximum));
        let decimal = self.decimal_mark([sheet.grade, column].into_iter());
        for &(row, _, total) in &self.totals {
            self.rows[row][sheet.grade] = total.min(maximum).to_string().replace('.', decimal);
        }
        let having = |test: &dyn Fn(&[String], &StudentTotal, Marks) -> bool| -> Vec<_> {
            let totals = self.totals.iter().copied();
            totals
                .filter(|&(row, standing, total)| test(&self.rows[row], standing, total))
                .collect()
        };
        let changeable = self.table.column("Grade can be changed");
        let has_deadline = self.assignment.late.as_ref().is_some_and(|late| late.due.is_some());
        let over = having(&|_, _, total| total > maximum);
        let locked = having(&|row, _, _| Table::cell(row, changeable) == "No");
        let untimed =
            having(&|_, it, _| has_deadline && it.automatic.is_some() && it.days_late.is_none());
        let capped =
            format!("Moodle skips a grade above its maximum, so {maximum} is written in place of");
        self.warn_of(&capped, &over);
        self.warn_of("Moodle will skip these grades, which are locked", &locked);
        self.warn_of("No late penalty was applied, for want of a time that can be read", &untimed);
        Ok(self.finish("moodle.csv"))
    }

    fn check_maximum(&mut self, lms: &str, theirs: Option<Marks>) {
        let ours = self.assignment.out_of();
        if let Some(theirs) = theirs.filter(|&theirs| theirs != ours) {
            self.warnings.push(format!(
                "{lms} has this assignment out of {theirs}, but it is marked out of {ours}. \
                 The marks are not scaled."
            ));
        }
    }

    fn warn_of(&mut self, what: &str, totals: &[(usize, &StudentTotal, Marks)]) {
        let each = totals.iter().map(|(_, it, total)| format!("{total} for {}", it.student));
        if !totals.is_empty() {
            self.warnings.push(format!("{what}: {}.", each.collect::<Vec<_>>().join("; ")));
        }
    }

    /// The one that the numbers in these columns have.
    fn decimal_mark(&self, columns: impl Iterator<Item = usize>) -> &'static str {
        let mut cells = columns.flat_map(|column| self.rows.iter().map(move |row| &row[column]));
        let example =
            cells.find(|cell| cell.contains(['.', ',']) && Marks::from_cell(cell).is_some());
        let has_comma = example.map_or(self.table.delimiter == b';', |cell| cell.contains(','));
        if has_comma { "," } else { "." }
    }

    /// Any title above the header is left out, since neither LMS would take the file with it.
    fn finish(mut self, file: &'static str) -> Gradebook {
        let left = self.students - self.totals.len();
        if left > 0 {
            let left = count(left, "student");
            self.warnings.push(format!("{file} is left as it was for {left} with no final total."));
        }
        let start = if self.table.has_bom { "\u{feff}" } else { "" };
        let mut writer = csv::WriterBuilder::new()
            .delimiter(self.table.delimiter)
            .flexible(true)
            .from_writer(Vec::from(start));
        let written =
            self.rows[self.table.header..].iter().try_for_each(|it| writer.write_record(it));
        let bytes = written.ok().and_then(|()| writer.into_inner().ok());
        Gradebook { file, bytes: bytes.expect("memory can be written"), warnings: self.warnings }
    }
}
