//! Filling the marks into Canvas's gradebook or Moodle's worksheet.

use std::collections::HashMap;

use super::canvas::{self, Target};
use super::lookup::Lookup;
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
    /// A sentence that says where in it the marks are.
    pub description: String,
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
    pub fn filled(&self, assignment: &Assignment, totals: &[StudentTotal]) -> Option<Filled> {
        let draft = Draft::new(self, assignment, totals);
        match &self.kind {
            Kind::Plain => None,
            Kind::Canvas(target) => Some(draft.for_canvas(target)),
            Kind::Moodle(sheet) => Some(draft.for_moodle(sheet)),
        }
    }
}

/// A student whose marking is finished.
#[derive(Clone, Copy)]
struct FinalTotal<'a> {
    /// The index of their row in the table.
    row: usize,
    of: &'a StudentTotal,
    marks: Marks,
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
struct Draft<'a> {
    table: &'a Table,
    assignment: &'a Assignment,
    /// The table's rows, each at least as wide as its header.
    rows: Vec<Vec<String>>,
    totals: Vec<FinalTotal<'a>>,
    students: usize,
    warnings: Vec<String>,
}

impl<'a> Draft<'a> {
    fn new(roster: &'a Roster, assignment: &'a Assignment, totals: &'a [StudentTotal]) -> Self {
        let table = &roster.table;
        let mut rows: Vec<_> = table.rows.iter().map(|(_, cells)| cells.clone()).collect();
        for row in &mut rows {
            row.resize(row.len().max(table.headings().len()), String::new());
        }
        let totals = final_totals(roster, totals);
        let students = roster.students().len();
        Self { table, assignment, rows, totals, students, warnings: Vec::new() }
    }

    fn for_canvas(mut self, target: &Target) -> Filled {
        let points = canvas::points_row(self.table);
        let headings = self.table.headings();
        let column = match *target {
            Target::Unclear(ref why) => return Err(why.clone()),
            Target::Column(column) => column,
            Target::OnlyColumn(column) => {
                let title = quote(&headings[column]);
                self.warnings.push(format!(
                    "{title} was chosen as the gradebook's only assignment. \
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
        let (excused, others): (Vec<FinalTotal>, Vec<_>) =
            self.totals.iter().partition(|total| is_excused(&self.rows[total.row][column]));
        self.warn_of("Excused in Canvas, and left so", &excused);
        let decimal = self.decimal_mark(canvas::identity_columns(self.table)..headings.len());
        let replaced = others.iter().filter(|it| {
            Marks::from_cell(&self.rows[it.row][column]).is_some_and(|old| old != it.marks)
        });
        let description =
            describe("canvas.csv", &self.rows[self.table.header][column], replaced.count());
        for &FinalTotal { row, marks, .. } in &others {
            self.rows[row][column] = marks.to_string().replace('.', decimal);
        }
        let heading = &mut self.rows[self.table.header][column];
        *heading = canvas::importable(heading);

        // Canvas takes every cell for a new grade, so an old copy of any other would undo newer work.
        let kept =
            [self.table.header].into_iter().chain(points).chain(others.iter().map(|it| it.row));
        let columns = (0..canvas::identity_columns(self.table)).chain([column]);
        let rows: Vec<Vec<_>> = kept
            .map(|row| columns.clone().map(|at| self.rows[row][at].clone()).collect())
            .collect();
        self.warn_of_the_rest("canvas.csv leaves out");
        Ok(self.finish("canvas.csv", &rows, description))
    }

    fn add_column(&mut self, points: Option<usize>) -> usize {
        let column = self.table.headings().len();
        let title = &self.assignment.title;
        for row in &mut self.rows {
            row.insert(column, String::new());
        }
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
        let replaced = self.totals_where(|it| {
            Marks::from_cell(&self.rows[it.row][sheet.grade])
                .is_some_and(|old| old != it.marks.min(maximum))
        });
        let description =
            describe("moodle.csv", &self.table.headings()[sheet.grade], replaced.len());
        for &FinalTotal { row, marks, .. } in &self.totals {
            self.rows[row][sheet.grade] = marks.min(maximum).to_string().replace('.', decimal);
        }
        self.add_moodle_warnings(maximum);
        self.warn_of_the_rest("moodle.csv is left as it was for");
        // Moodle would not take the file with a title above its header.
        let rows = self.rows.split_off(self.table.header);
        Ok(self.finish("moodle.csv", &rows, description))
    }

    fn add_moodle_warnings(&mut self, maximum: Marks) {
        let changeable = self.table.column("Grade can be changed");
        let has_deadline = self.assignment.late.as_ref().is_some_and(|late| late.due.is_some());
        let over = self.totals_where(|it| it.marks > maximum);
        let locked = self.totals_where(|it| Table::cell(&self.rows[it.row], changeable) == "No");
        let untimed = self.totals_where(|it| {
            has_deadline && it.of.automatic.is_some() && it.of.days_late.is_none()
        });
        let capped =
            format!("Moodle skips a grade above its maximum, so {maximum} is written in place of");
        self.warn_of(&capped, &over);
        self.warn_of("Moodle will skip these grades, which are locked", &locked);
        self.warn_of("No late penalty was applied, for want of a time that can be read", &untimed);
    }

    fn totals_where(&self, test: impl Fn(&FinalTotal) -> bool) -> Vec<FinalTotal<'a>> {
        self.totals.iter().copied().filter(|total| test(total)).collect()
    }

    fn check_maximum(&mut self, lms: &str, theirs: Option<Marks>) {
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

    fn warn_of(&mut self, what: &str, totals: &[FinalTotal]) {
        let each = totals.iter().map(|it| format!("{} for {}", it.marks, it.of.student));
        if !totals.is_empty() {
            self.warnings.push(format!("{what}: {}.", each.collect::<Vec<_>>().join("; ")));
        }
    }

    /// The one that the numbers in these columns have.
    fn decimal_mark(&self, columns: impl Iterator<Item = usize>) -> &'static str {
        let cells = columns.flat_map(|column| self.rows.iter().map(move |row| &*row[column]));
        self.table.decimal_mark(cells)
    }

    fn warn_of_the_rest(&mut self, what: &str) {
        if let left @ 1.. = self.students - self.totals.len() {
            self.warnings.push(format!("{what} {} with no final total.", count(left, "student")));
        }
    }

    fn finish(self, file: &'static str, rows: &[Vec<String>], description: String) -> Gradebook {
        let bytes = self.table.write(rows);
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

fn is_excused(cell: &str) -> bool {
    cell.trim().eq_ignore_ascii_case("EX")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::class::{Status, Student};
    use crate::lms::testing::{lab6, roster};

    fn graded(id: &str, marks: &str) -> StudentTotal {
        StudentTotal {
            student: Student { id: id.into(), ..Student::default() },
            is_matched: true,
            status: Status::Graded,
            unmarked: None,
            unassessed: None,
            is_in_doubt: false,
            flags: Vec::new(),
            automatic: None,
            ta_marks: Vec::new(),
            patch_penalty: None,
            days_late: None,
            is_late: false,
            late_penalty: Marks::ZERO,
            total_override: None,
            comments: Vec::new(),
            items: Vec::new(),
            line_comments: Vec::new(),
            total: Marks::from_cell(marks),
        }
    }

    fn fill(csv: &str, column: Option<&str>, totals: &[StudentTotal]) -> Option<Filled> {
        let assignment = lab6();
        let mut roster = roster(csv);
        roster.choose_column(&assignment, column).unwrap();
        roster.filled(&assignment, totals)
    }

    fn text(gradebook: &Gradebook) -> &str {
        str::from_utf8(&gradebook.bytes).unwrap()
    }

    #[test]
    fn a_plain_roster_gets_no_gradebook() {
        assert!(fill("id\n5120\n", None, &[graded("5120", "7.25")]).is_none());
    }

    #[test]
    fn canvas_gets_one_column_and_only_the_final_totals_of_those_not_excused() {
        let csv = "\
Student,ID,Section,Lab 5 (4409),Lab 6 (4410)
Points Possible,,,10,10
Ana,5120,A,1,
Bo,5121,A,2,EX
Cy,5122,A,3,4
Di,5123,A,4,5
";
        let incomplete = StudentTotal { status: Status::Incomplete, ..graded("5122", "6") };
        let totals = [graded("5120", "7.25"), graded("5121", "8.75"), incomplete];
        let gradebook = fill(csv, None, &totals).unwrap().unwrap();
        assert_eq!(gradebook.file, "canvas.csv");
        assert_eq!(
            text(&gradebook),
            "Student,ID,Section,Lab 6 (4410)\nPoints Possible,,,10\nAna,5120,A,7.25\n"
        );
        assert_eq!(gradebook.description, "canvas.csv has the marks under \"Lab 6 (4410)\".");
        assert_eq!(
            gradebook.warnings,
            [
                "Excused in Canvas, and left so: 8.75 for 5121.",
                "canvas.csv leaves out 2 students with no final total."
            ]
        );
    }

    /// The heading that the marks go under, for an assignment with this name and title.
    fn chosen(name: &str, headings: &str, marks: &str, named: Option<&str>) -> Option<String> {
        let assignment = Assignment { name: name.into(), title: name.into(), ..lab6() };
        let mut roster = roster(&format!("Student,ID,Section,{headings}\nAna,5120,A,{marks}\n"));
        roster.choose_column(&assignment, named).unwrap();
        let gradebook = roster.filled(&assignment, &[graded("5120", "7")]).unwrap().ok()?;
        Some(text(&gradebook).lines().next()?.replace("Student,ID,Section,", ""))
    }

    #[test]
    fn the_column_is_the_named_one_or_the_titled_one_or_an_only_one_that_is_empty() {
        for (name, headings, marks, named, heading) in [
            ("lab6", "Quiz (9),Lab 6 (10)", "1,", Some("Quiz"), "Quiz (9)"),
            ("lab6", "Quiz (9),Lab 6 (10)", "1,", Some("9"), "Quiz (9)"),
            ("lab6", "Quiz (9),Quiz (10)", "1,", Some("quiz (10)"), "Quiz (10)"),
            ("lab6", "Quiz (9),Lab 6 (10)", "1,2", None, "Lab 6 (10)"),
            ("lab6", "Quiz (9),Current Score", ",50", None, "Quiz (9)"),
            ("lab11", "Lab 1.1 (9),Lab 11 (10)", "1,2", None, "Lab 11 (10)"),
            ("lab1-1", "Lab 1.1 (9),Lab 11 (10)", "1,2", None, "Lab 1.1 (9)"),
            (
                "Final Grade Sum",
                "Lab 1 (9),Final Grade Sum (10)",
                "1,",
                None,
                "Final-Grade Sum (10)",
            ),
        ] {
            assert_eq!(
                chosen(name, headings, marks, named).as_deref(),
                Some(heading),
                "{headings}"
            );
        }
    }

    #[test]
    fn another_assignments_column_is_never_guessed_at() {
        for (name, headings, marks) in [
            ("lab11", "Lab 1.1 (9)", "8"),
            ("lab11", "Lab 1.1 (9)", ""),
            ("lab1-9", "Lab 1 (9)", "8"),
            ("lab1", "Lab 1+ (9)", "8"),
            ("9", "Quiz (9)", "8"),
            ("sums", "Quiz (9)", "EX"),
            ("sums", "Quiz (8),Essay (9)", ","),
            ("sums", "Sums (8),Sums (9)", ","),
        ] {
            assert_eq!(chosen(name, headings, marks, None), None, "{name} {headings}");
        }
    }

    #[test]
    fn a_column_is_added_if_there_is_no_assignment() {
        let csv = "Student,ID,Section\nAna,5120,A\n";
        let gradebook = fill(csv, None, &[graded("5120", "7.25")]).unwrap().unwrap();
        assert_eq!(
            text(&gradebook),
            "Student,ID,Section,Lab 6: tic-tac-toe for two players\nAna,5120,A,7.25\n"
        );
    }

    #[test]
    fn marks_are_not_scaled_to_another_maximum() {
        let csv = "Student,ID,Section,Lab 6 (4410)\nPoints Possible,,,100\nAna,5120,A,\n";
        let gradebook = fill(csv, None, &[graded("5120", "7.25")]).unwrap().unwrap();
        assert_eq!(text(&gradebook).lines().last(), Some("Ana,5120,A,7.25"));
        assert_eq!(
            gradebook.warnings,
            ["Canvas has this assignment out of 100, but it is marked out of 10. \
                 The marks are not scaled."]
        );
    }

    #[test]
    fn moodle_gets_no_more_than_its_maximum() {
        let csv = "Identifier,Grade,Maximum grade\nParticipant 8804,,10.00\n";
        let gradebook = fill(csv, None, &[graded("8804", "11.25")]).unwrap().unwrap();
        assert_eq!(gradebook.file, "moodle.csv");
        assert_eq!(text(&gradebook).lines().last(), Some("Participant 8804,10,10.00"));
        assert_eq!(
            gradebook.warnings,
            ["Moodle skips a grade above its maximum, so 10 is written in place of: \
                 11.25 for 8804."]
        );
    }

    #[test]
    fn a_worksheet_keeps_its_language_delimiter_and_decimal_mark() {
        let csv = "\
Kennung;Name;Status;Bewertung;Bestwertung;Geändert (Abgabe);Geändert (Bewertung)
Teilnehmer/in8804;Ana Reyes;Abgegeben;;10,00;-;-
";
        let gradebook = fill(csv, None, &[graded("8804", "7.25")]).unwrap().unwrap();
        assert_eq!(text(&gradebook), csv.replace(";;", ";7,25;"));
    }

    #[test]
    fn a_scale_gets_no_gradebook() {
        let csv = "Identifier,Grade,Scale\nParticipant 8804,,Pass\n";
        let why = fill(csv, None, &[graded("8804", "7.25")]).unwrap().err().unwrap();
        assert!(why.contains("gives no maximum grade"), "{why}");
    }
}
