//! Every report tells of a problem in the same way.

use serde_json::Value;

use super::{column, grade};
use crate::support::*;

const SUMS: &str = r#"int a, b; printf("First: "); scanf("%d", &a); printf("Second: "); scanf("%d", &b);
printf("Sum: %d\n", a + b);"#;

fn sums(more: &str) -> Desk {
    let case = |a: i32, b: i32| {
        format!(": First:\\s\n> {a}\n: Second:\\s\n> {b}\n| Sum: {}\n= exit", a + b)
    };
    let desk = Desk::with_assignment("", &[&case(1, 2), &case(30, 41)]);
    desk.write("hw/assignment.toml", desk.read("hw/assignment.toml") + more);
    desk
}

#[test]
fn a_decision_covers_just_those_whose_report_has_its_cause() {
    let desk = sums("");
    desk.write_main("class/early/main.c", &SUMS.replace("printf(\"Sum", "abort(); printf(\"Sum"));
    desk.write_main("class/wrong/main.c", &(SUMS.replace("a + b", "a - b") + "abort();"));
    desk.write("marks/ta/decisions.csv", "share,cause\n0.5,crash\n");
    grade(&desk).success();
    assert_eq!(column(&desk, "total"), "5 0");
    let rows = ["early", "wrong"].map(|id| {
        let report: Value =
            serde_json::from_str(&desk.read(&format!("marks/students/{id}.json"))).unwrap();
        format!("{} {}", report["cases"][0]["cause"], report["cases"][0]["ending"])
    });
    assert_eq!(rows, [r#""crash" "crash""#, r#""wrong-output" "crash""#]);
    assert!(
        desk.read("marks/undecided.csv").ends_with("students\n,,,wrong-output: Sum: N,wrong\n")
    );
}

#[test]
fn text_and_page_have_the_same_hint_line_and_input() {
    let desk = sums("hint = 'Add them.'");
    desk.write_main("class/wrong/main.c", &SUMS.replace("a + b", "a * b"));
    desk.write_main("class/waits/main.c", &SUMS.replace("\"%d\", &b", "\"%d \", &b"));
    grade(&desk).success();
    for (id, said, unsaid) in
        [("wrong", "Add them.", "Remove it."), ("waits", "Remove it.", "Add them.")]
    {
        for form in ["txt", "html"] {
            let feedback = desk.read(&format!("marks/feedback/{id}.{form}"));
            assert!(feedback.contains(said), "{feedback}");
            assert_eq!(feedback.contains("1  2"), id == "wrong", "{feedback}");
            assert!(!feedback.contains(unsaid), "{feedback}");
        }
    }
}

#[test]
fn a_bug_is_shown_with_the_values_of_its_own_case() {
    let cases = ["> 5\n| 1\n= exit", "> 0\n> 6\n| 1\n= exit"];
    let desk = Desk::with_assignment("", &cases);
    let body = r#"int at = 0, table[4] = {0}; while (!at) scanf("%d", &at); printf("%d\n", table[at] == 12345);"#;
    let report =
        Report::of(&mut desk.write_main("main.c", body).exerciser("check hw --format json"));
    for (row, index) in report.rows().iter().zip(["index 5", "index 6"]) {
        assert!(row["diagnoses"].to_string().contains(index), "{row}");
    }
}
