//! A TA's marks count only for the work that they were given for.

use predicates::str::contains;

use super::{DOUBLE, class, column, grade};
use crate::support::Desk;

const STYLE: &str = "ta_marks = [{ name = 'style', marks = 4 }]";

/// What marks.csv says to put under `confirmed`.
fn token(desk: &Desk) -> String {
    let notes = column(desk, "note");
    notes.split(" put ").nth(1).unwrap().split(' ').next().unwrap().to_owned()
}

#[test]
fn after_a_resubmission_each_kind_of_mark_waits_to_be_confirmed() {
    for sheet in ["id,style\nann,4\nbo,1\n", "id,style,override\nann,4,\nbo,,12\n"] {
        let desk = class(STYLE);
        grade(&desk).success();
        desk.write("marks/ta/mine.csv", sheet).write_main("class/bo/main.c", DOUBLE);
        for _ in 0..2 {
            grade(&desk).success().stdout(contains("given for other files"));
            assert_eq!(column(&desk, "status"), "graded incomplete");
        }
        desk.write("marks/ta/seen.csv", format!("id,confirmed\nbo,{}\n", token(&desk)));
        grade(&desk).success();
        assert_eq!(column(&desk, "status"), "graded graded");

        desk.write_main("class/bo/main.c", &format!("{DOUBLE} // Again"));
        grade(&desk).success();
        assert_eq!(column(&desk, "status"), "graded incomplete");
    }
}

#[test]
fn a_mark_that_is_given_anew_or_before_any_grading_needs_no_confirming() {
    let desk = class(STYLE);
    desk.write("marks/ta/lab.csv", "id,style\nann,4\nbo,1\n");
    grade(&desk).success();
    assert_eq!(column(&desk, "status"), "graded graded");
    grade(desk.write_main("class/bo/main.c", DOUBLE)).success();
    assert_eq!(column(&desk, "status"), "graded incomplete");
    grade(desk.write("marks/ta/lab.csv", "id,style\nann,4\nbo,2\n")).success();
    assert_eq!(
        (column(&desk, "status"), column(&desk, "total")),
        ("graded graded".into(), "14 12".into())
    );
}

#[test]
fn an_override_waits_once_the_student_earns_more_and_not_if_it_was_meant_to_be_less() {
    let desk = class("");
    grade(&desk).success();
    grade(desk.write("marks/ta/mine.csv", "id,override\nann,0\nbo,7\n")).success();
    assert_eq!(column(&desk, "status"), "graded graded");
    desk.write("marks/ta/decided.csv", "share,cause\n1,wrong-output\n");
    grade(&desk).success().stdout(contains("fallen below the 10 now earned"));
    assert_eq!(column(&desk, "status"), "graded incomplete");
    grade(desk.write("marks/ta/seen.csv", format!("id,confirmed\nbo,{}\n", token(&desk))))
        .success();
    assert_eq!(
        (column(&desk, "status"), column(&desk, "total")),
        ("graded graded".into(), "0 7".into())
    );
}

#[test]
fn cases_that_wait_for_a_review_are_named() {
    let desk = class("");
    desk.write("hw/cases/3.snap.new", desk.read("hw/cases/1.snap"));
    grade(&desk).success().stdout(contains("leave out 1 pending case"));
}
