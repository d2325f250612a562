use super::*;
use crate::assignment::Marks;
use crate::class::{Status, Student};
use crate::lms::testing::{lab6, roster};

fn graded(id: &str, marks: &str) -> StudentTotal {
    StudentTotal {
        unconfirmed: None,
        student: Student { id: id.into(), ..Student::default() },
        is_matched: true,
        status: Status::Graded,
        unmarked: None,
        unassessed: None,
        is_in_doubt: false,
        stakes: Default::default(),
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
        ("Final Grade Sum", "Lab 1 (9),Final Grade Sum (10)", "1,", None, "Final-Grade Sum (10)"),
    ] {
        assert_eq!(chosen(name, headings, marks, named).as_deref(), Some(heading), "{headings}");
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
