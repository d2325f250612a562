//! Nothing that a person wrote in a marks folder is lost, and no hidden case leaks from it.

use predicates::prelude::PredicateBooleanExt;
use predicates::str::contains;

use super::{class, column, grade};

#[test]
fn an_input_that_lies_where_the_results_go_is_refused() {
    let desk = class("");
    grade(&desk).success();
    desk.write("marks/canvas.csv", "id\nann\nbo\n");
    for inputs in [
        "class --roster marks/canvas.csv",
        "class --roster ./class/../marks/marks.csv",
        "marks/sources",
    ] {
        let mut grade = desk.exerciser(&format!("grade hw {inputs} --out marks"));
        grade.assert().code(2).stderr(contains("would be overwritten"));
    }
    assert_eq!(desk.read("marks/canvas.csv"), "id\nann\nbo\n");
}

#[test]
fn shares_that_are_typed_into_undecided_csv_are_read_and_kept() {
    let desk = class("");
    grade(&desk).success();
    let with_share =
        |share| desk.read("marks/undecided.csv").replace("\n,", &format!("\n{share},"));
    let [bad, good] = ["half", "50%"].map(with_share);
    grade(desk.write("marks/undecided.csv", bad)).code(2).stderr(contains("undecided.csv:2"));
    desk.write("marks/undecided.csv", format!("\u{feff}{}", good.replace('\n', "\r\n")));
    for _ in 0..2 {
        grade(&desk).success();
        assert_eq!(column(&desk, "total"), "10 7.5");
    }
}

#[test]
fn each_edit_of_a_file_that_is_written_anew_is_kept_aside() {
    let desk = class("");
    grade(&desk).success();
    let edited = ["marks.csv", "report.html", "feedback/bo.txt", "sources/bo/main.c"];
    for (kept, words) in [("kept", "See me"), ("kept/2", "See me again")] {
        for name in edited {
            desk.write(&format!("marks/{name}"), words);
        }
        grade(&desk).success().stdout(contains(format!("{kept}/feedback/bo.txt")));
        for name in edited {
            assert_eq!(desk.read(&format!("marks/{kept}/{name}")), words);
        }
    }
    assert_eq!(column(&desk, "total"), "10 5");
    grade(desk.shell("rm -r class/ann; echo // >> class/bo/main.c"))
        .success()
        .stdout(contains("kept/").not());
    grade(desk.shell("mv class/bo class/cy; echo Bye > marks/feedback/bo.html")).success();
    assert_eq!(desk.read("marks/kept/feedback/bo.html"), "Bye\n");
}

#[test]
fn hidden_cases_are_withheld_until_staff_ask_and_the_summary_says_which() {
    let desk = class("");
    desk.write("hw/assignment.toml", desk.read("hw/assignment.toml") + "public = ['1']");
    for (flag, said) in [("", "withholds"), ("--show-hidden", "shows"), ("", "shows")] {
        let mut grade = desk.exerciser(&format!("grade hw class --out marks {flag}"));
        grade.assert().success().stdout(contains(format!("Feedback {said} the hidden cases")));
        assert_eq!(desk.read("marks/feedback/bo.txt").contains("typed 3"), said == "shows");
    }
}

#[test]
fn a_sheet_may_name_a_student_by_any_id_that_the_roster_has() {
    let desk = class("");
    let export = "OrgDefinedId,Username,End-of-Line Indicator\n#00417,#ann,#\n#00418,#bo,#\n";
    desk.write("export.csv", export).write("marks/ta/mine.csv", "id,override\n#00417,3\n418,4\n");
    desk.exerciser("grade hw class --roster export.csv --out marks").assert().success();
    assert_eq!(column(&desk, "total"), "3 4");
}
