//! A read too many or too few, in a program that is otherwise right.

use crate::support::*;

const DOUBLES: [&str; 2] = ["> 4\n| 8\n= exit", "> 5\n| 10\n= exit"];

#[test]
fn a_program_that_is_right_once_its_input_ends_has_a_slip_and_the_hint() {
    let desk = Desk::with_assignment("", &DOUBLES);
    let report = desk
        .write_main("main.c", r#"int n; scanf("%d\n", &n); printf("%d\n", 2 * n);"#)
        .check("hw");
    assert_eq!((&*report.outcomes(), report.number("earned")), ("slip slip", 9.9));
    assert!(report.rows()[0]["diagnoses"].to_string().contains("at the end of a scanf format"));
    assert_eq!(desk.check("hw --strict").outcomes(), "wants-input wants-input");
}

#[test]
fn accepting_the_wait_does_not_forgive_a_wrong_answer_behind_it() {
    let wrong = r#"int n; scanf("%d\n", &n); printf("%d\n", n + 4);"#;
    let desk = Desk::with_assignment("", &DOUBLES);
    assert_eq!(desk.write_main("main.c", wrong).check("hw").outcomes(), "slip wants-input");
    let desk =
        Desk::with_assignment("decisions = [{ cause = 'wants-input', share = 1 }]", &DOUBLES);
    assert_eq!(desk.write_main("main.c", wrong).check("hw").outcomes(), "pass wrong-output");
}

fn doubler(after_each: &str) -> String {
    format!("while (n := int(input('Number: '))):\n    print(2 * n)\n    {after_each}\n")
}

#[test]
fn a_pause_that_only_one_side_makes_is_a_slip() {
    if !have("python3") {
        return;
    }
    let plain = ": Number:\\s\n> 4\n| 8\n: Number:\\s\n> 5\n| 10\n: Number:\\s\n> 0\n= exit";
    let desk = Desk::with_python("", &[plain]);
    for program in [doubler("input('Press Enter')"), doubler("") + "input('Done')"] {
        let report = desk.write("main.py", &program).check("hw");
        assert!(
            report.outcomes() == "slip" && report.message(0).contains("a wait for more input"),
            "{program}"
        );
    }
    let paused = ": Number:\\s\n> 4\n| 8\n: Press Enter\n>\n: Number:\\s\n> 0\n= exit";
    let report = Desk::with_python("", &[paused]).write("main.py", doubler("")).check("hw");
    assert!(report.outcomes() == "slip" && report.message(0).contains("no wait for Enter"));
}

#[test]
fn an_empty_line_that_tests_the_program_is_never_left_out() {
    let case = ": Number:\\s\n>\n: Number:\\s\n> 4\n| 8\n: Number:\\s\n> 0\n= exit";
    if have("python3") {
        assert_eq!(
            Desk::with_python("", &[case]).write("main.py", doubler("")).check("hw").outcomes(),
            "crash"
        );
    }
}

#[test]
fn an_answer_that_needs_only_the_first_lines_is_a_slip_if_it_is_right() {
    let products = ["> 0\n> 7\n| 0\n= exit", "> 1\n> 7\n| 7\n= exit", "> 2\n> 7\n| 14\n= exit"];
    let early =
        r#"int a, b = 1; scanf("%d", &a); if (a > 1) scanf("%d", &b); printf("%d\n", a * b);"#;
    let report = Desk::with_assignment("", &products).write_main("main.c", early).check("hw");
    assert_eq!(report.outcomes(), "slip ended-early pass");
    assert!(report.message(0).contains("before all of the input has been read"));
}
