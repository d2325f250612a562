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
    assert!(desk.read("marks/feedback/ann.txt").contains("these marks wait for the answer"));
    assert_eq!(totals(&desk), [5.0, 5.0, 5.0, 9.9]);

    let undecided = desk.read("marks/undecided.csv");
    let decided = undecided.replace(",Too high,", "1,Too high,") + "50%,,,wants-input,\n";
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
    assert_eq!(totals(&desk), [7.0, 7.0, 5.0, 9.9]);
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

#[test]
fn a_total_is_not_final_until_its_questions_are_answered() {
    let desk = class();
    desk.exerciser(GRADE)
        .assert()
        .success()
        .stdout(contains("No final total is given to 2 students"));
    assert!(
        desk.read("marks/marks.csv")
            .contains("5,incomplete,The total is not final: it may rise by 5")
    );
    let report = desk.check("hw class/ann");
    assert_eq!(report.json["final"], false);
    assert!(report.message(0).contains("does just what the handout says"));

    desk.write("marks/ta/decisions.csv", "share,expected,printed\n0,Too high,Nope\n");
    desk.exerciser(GRADE).assert().success();
    assert!(!desk.read("marks/marks.csv").contains("incomplete"));
}

#[test]
fn saved_answers_reach_a_students_own_check() {
    let desk = class();
    desk.write(
        "hw/assignment.toml",
        format!("# Ours\n{}public = ['1']", desk.read("hw/assignment.toml")),
    );
    desk.write(
        "marks/ta/decisions.csv",
        "share,expected,printed,cause\n1,Too high,Nope,\n1,,,crash\n",
    );
    for said in ["Saved 1 new answer in", "Saved 0 new answers in"] {
        desk.exerciser(&format!("{GRADE} --save-answers"))
            .assert()
            .success()
            .stderr(contains(said));
    }
    let manifest = desk.read("hw/assignment.toml");
    assert!(manifest.starts_with("# Ours\n") && !manifest.contains("crash"), "{manifest}");
    desk.exerciser("bundle student hw --out public").assert().success();
    assert_eq!(desk.check("public class/bo").outcomes(), "pass");
    desk.exerciser("grade lab6 class --out other --save-answers")
        .assert()
        .code(2)
        .stderr(contains("--from lab6"));
}

#[test]
fn a_decision_that_matches_nothing_gets_a_warning() {
    let desk = class();
    let sheet = "share,expected,printed,cause\n1,Too high,Nope,\n1,Too high,Nopey,\n1,,,wrong-output: Left:\u{a0}N\n";
    desk.write("marks/ta/d.csv", sheet);
    let summary = stdout(&desk.exerciser(GRADE).assert().success());
    let warnings: Vec<_> =
        summary.lines().filter(|line| line.contains("matches nothing")).collect();
    assert!(matches!(&warnings[..], [warning] if warning.contains("d.csv:3")), "{summary}");
}

#[test]
fn an_accepted_cause_hides_no_later_fault_from_any_judge() {
    let facts = "facts = [{ name = 'sum', patterns = ['sum: (.+)'] }, { name = 'size', patterns = ['(big|small)'] }]";
    for (judge, cause) in [("", "Sum: N"), ("judge = 'literal'", "Sum: N"), (facts, "sum for sum")]
    {
        let settings =
            format!("{judge}\ndecisions = [{{ cause = 'wrong-output: {cause}', share = 1 }}]");
        let cases = ["> 1\n| Sum: 3\n| Small\n= exit", "> 70\n| Sum: 72\n| Big\n= exit"];
        let desk = Desk::with_assignment(&settings, &cases);
        for (test, outcomes) in [("n > 9", "pass pass"), ("n < 9", "wrong-output wrong-output")] {
            let body = format!(
                r#"int n; scanf("%d", &n); printf("Sum: %d\n%s\n", n, {test} ? "Big" : "Small");"#
            );
            assert_eq!(
                desk.write_main("main.c", &body).check("hw").outcomes(),
                outcomes,
                "{judge}"
            );
        }
    }
}

#[test]
fn a_case_that_most_of_a_right_class_fails_alike_is_pointed_out() {
    let cases = ["> 4\n| 2\n= exit", "> 8\n| 4\n= exit", "> -3\n| -2\n= exit"];
    let desk = Desk::with_assignment("", &cases);
    for (id, half) in [("ann", "n / 2"), ("bo", "n / 2"), ("cy", "n >> 1"), ("di", "n")] {
        desk.write_main(
            &format!("class/{id}/main.c"),
            &format!(r#"int n; scanf("%d", &n); printf("%d\n", {half});"#),
        );
    }
    assert!(!stdout(&desk.exerciser(GRADE).assert().success()).contains("otherwise right"));
    desk.write("class/ed/main.c", desk.read("class/ann/main.c"));
    let said = r#"3: 3 of the 4 programs that are otherwise right print "-1" for "-2""#;
    desk.exerciser(GRADE).assert().success().stdout(contains(said));
}
