//! A TA decides once, for everyone.

use predicates::str::contains;

use crate::support::*;

/// Two students say "Nope", one does so and has a bug, and one waits for a key at the end.
fn class() -> Desk {
    let cases = ["> 9\n| Too high\n| Left: 4\n= exit", "> 1\n| Too low\n| Left: 6\n= exit"];
    let desk = Desk::with_assignment("judge = 'learnt'\ncharge = 'once'", &cases);
    for (id, high, left, last) in [
        ("ann", "Nope", 4, ""),
        ("bo", "NOPE!", 4, ""),
        ("cy", "Nope", 3, ""),
        ("di", "Too high", 4, "getchar(); getchar();"),
    ] {
        let body = format!(
            r#"int n; scanf("%d", &n); printf("%s\nLeft: %d\n", n > 5 ? "{high}" : "Too low", n > 5 ? {left} : 6); {last}"#
        );
        desk.write_main(&format!("class/{id}/main.c"), &body);
    }
    desk
}

const GRADE: &str = "grade hw class --out marks";

fn totals(desk: &Desk) -> Vec<f64> {
    let total = |id| {
        let json = desk.read(&format!("marks/students/{id}.json"));
        serde_json::from_str::<serde_json::Value>(&json).unwrap()["earned"].as_f64().unwrap()
    };
    ["ann", "bo", "cy", "di"].map(total).into()
}

#[test]
fn each_unsure_wording_is_listed_once_and_a_decision_settles_it_with_nothing_run() {
    if !has_sandbox() {
        return;
    }
    let desk = class();
    desk.exerciser(GRADE)
        .assert()
        .success()
        .stdout(contains("\"Nope\" for \"Too high\": ann, bo\n"));
    assert!(desk.read("marks/students/ann.json").contains("\"unsure\": true"));
    assert!(desk.read("marks/feedback/ann.txt").contains("use the handout's words"));
    assert_eq!(totals(&desk), [5.0, 5.0, 5.0, 0.0]);

    let undecided = desk.read("marks/undecided.csv");
    let decided = undecided.replace(",Too high,", "1,Too high,").replace(",,,wants", "50%,,,wants");
    desk.write("marks/ta/decisions.csv", decided);
    desk.exerciser(GRADE)
        .assert()
        .success()
        .stdout(contains("ran 0 cases"))
        .stdout(contains("ann: 5 to 10"));
    assert_eq!(totals(&desk), [10.0, 10.0, 5.0, 5.0]);
    assert_eq!(desk.read("marks/undecided.csv").lines().count(), 2);

    desk.write("marks/ta/decisions.csv", "\u{feff}Expected;Printed;Share\r\nToo high;Nope;0,4\r\n");
    desk.exerciser(GRADE).assert().success().stdout(contains("ran 0 cases"));
    assert_eq!(totals(&desk), [7.0, 7.0, 5.0, 0.0]);
    desk.write("marks/ta/more.csv", "share,expected,printed\n1,Too low,Nope\n");
    desk.exerciser(GRADE).assert().success().stdout(contains("cannot tell the two apart"));
}

#[test]
fn a_failed_build_and_a_broken_rule_can_be_given_a_share() {
    let settings = "rules = [{ name = 'jumps', deduction = 4, banned_constructs = ['goto'] }]\n\
        decisions = [{ cause = 'build', share = 0.2 }, { cause = 'rule: jumps', share = 0.75 }]";
    let desk = Desk::with_assignment(settings, &["= exit"]);
    assert_eq!(desk.write_main("main.c", "oops;").check("hw").number("earned"), 2.0);
    assert_eq!(desk.write_main("main.c", "goto on; on:;").check("hw").number("earned"), 9.0);
}

#[test]
fn a_decision_that_makes_no_sense_is_refused_with_its_line() {
    let desk = class();
    for (rows, words) in [
        ("2,a,b,", "decisions.csv:2: the share is \"2\""),
        ("1,,,crsh", "did you mean `crash`?"),
        ("1,a,b,crash", "both a quotation and a cause"),
        ("1,a,b,\n0,a,b,", "decisions.csv:2 gives the same thing another share"),
    ] {
        desk.write("marks/ta/decisions.csv", format!("share,expected,printed,cause\n{rows}\n"));
        desk.exerciser(GRADE).assert().code(2).stderr(contains(words));
    }
}
