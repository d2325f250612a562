use predicates::str::{contains, starts_with};

use crate::support::*;

const GREET: &str = r#"char name[9]; printf("Time %d\nName? ", getpid()); scanf("%8s", name); printf("Hi %s\nBye\n", name);"#;

fn assignment() -> Desk {
    let opening = "| Time {{/\\d+/}}\n: Name?\\s\n# A short name.\n> Jo\n| Hi Jo";
    let desk = Desk::with_assignment(
        "reference = 'model'",
        &[&format!("{opening}\n| Bye\n= exit"), &format!("{opening}\n= stop")],
    );
    desk.write_main("hw/model/main.c", GREET);
    desk
}

#[test]
fn the_built_in_assignments_match_their_references() {
    for name in ["lab6", "project6"] {
        exerciser("verify")
            .arg(name)
            .assert()
            .success()
            .stdout(starts_with("The reference matches all"));
    }
}

#[test]
fn a_change_is_left_pending_with_the_placeholders_and_comments_kept() {
    let desk = assignment();
    desk.exerciser("verify hw").assert().success();
    desk.write_main("hw/model/main.c", &GREET.replace("Hi", "hi"));
    insta::assert_snapshot!(stdout(&desk.exerciser("verify hw").assert().code(1)));
    for case in ["hw/cases/1.snap", "hw/cases/2.snap"] {
        assert_eq!(desk.read(&format!("{case}.new")), desk.read(case).replace("Hi", "hi"));
    }
    desk.shell("cd hw/cases; mv 1.snap.new 1.snap; cp 2.snap.new 2.snap");
    desk.exerciser("verify hw").assert().success();
    assert!(!desk.path("hw/cases/2.snap.new").exists());
}

#[test]
fn a_case_of_only_input_is_filled_in() {
    let desk = Desk::with_assignment("reference = 'model'", &["> 21\n= exit", "> 21\n= stop"]);
    desk.write_main(
        "hw/model/main.c",
        r#"int n; printf("n? "); scanf("%d", &n); printf("%d\n", 2 * n);"#,
    );
    desk.exerciser("verify hw").assert().code(1);
    for case in ["hw/cases/1.snap.new", "hw/cases/2.snap.new"] {
        assert!(desk.read(case).contains("---\n: n?\\s\n> 21\n| 42\n= "));
    }
}

#[test]
fn a_mistyped_fact_or_file_name_is_pointed_out() {
    let settings = "reference = 'model'\nfacts = [{ name = 'mean', patterns = ['maen (\\d+)'] }]";
    let desk = Desk::with_assignment(settings, &["| mean 5\n@ outt.txt\n= exit"]);
    let report = desk
        .write_main("hw/model/main.c", r#"puts("mean 5");"#)
        .exerciser("verify hw")
        .assert()
        .code(1);
    report
        .stdout(contains("never states the fact \"mean\""))
        .stdout(contains("did not write the file \"outt.txt\""));
    assert!(!desk.path("hw/cases/1.snap.new").exists());
}

#[test]
fn a_reference_that_crashes_leaves_nothing_to_accept() {
    let desk = assignment();
    desk.write_main("hw/model/main.c", "abort();");
    desk.exerciser("verify hw").assert().code(1).stdout(contains("the reference crashed"));
    assert!(!desk.path("hw/cases/1.snap.new").exists());
}

#[test]
fn a_reference_that_is_absent_or_does_not_compile_is_the_assignments_fault() {
    let desk = assignment();
    desk.write_main("hw/model/main.c", "oops")
        .exerciser("verify hw")
        .assert()
        .code(2)
        .stderr(contains("does not compile"));
    desk.exerciser("verify hw --format github")
        .assert()
        .code(2)
        .stdout(contains("::error title=assignment::the reference does not compile"));
    desk.shell("rm -r hw/model")
        .exerciser("verify hw")
        .assert()
        .code(2)
        .stderr(contains("no reference"));
}

#[test]
fn the_example_assignments_give_their_samples_the_marks_that_they_state() {
    for name in ["scores", "circle", "dice", "guess"].into_iter().filter(|_| have("python3")) {
        exerciser("verify")
            .arg(fixture("assignments").join(name))
            .assert()
            .success()
            .stdout(contains("other checks passed"));
    }
}

#[test]
fn an_orphan_a_wrong_total_and_a_sample_with_other_marks_are_each_named() {
    let settings = "reference = 'model'\ntotal = 12\nsamples = [{ path = 'model', marks = 9 }, { path = 'gone', marks = 0 }]";
    let desk = Desk::with_assignment(settings, &["= exit", "= exit"]);
    desk.write("hw/assignment.toml", desk.read("hw/assignment.toml").replace("\"*\"", "'1'"));
    insta::assert_snapshot!(stdout(
        &desk.write_main("hw/model/main.c", "").exerciser("verify hw").assert().code(1)
    ));
}

#[test]
fn the_facts_that_it_proposes_forgive_a_banner_and_no_wrong_result() {
    let calculator = r#"char op[9]; int a, b; puts("Calculator 2.0"); printf("Sum? "); scanf("%8s %d %d", op, &a, &b);
        if (*op == 'd' && !b) puts("Cannot divide by zero!");
        else printf("Result of %s: %d\nIt is %s.\n%d, %d\n", op, *op == 'd' ? a / b : a + b, a % 2 ? "odd" : "not odd", a, b);
        puts("Goodbye");"#;
    let desk = Desk::new();
    desk.write_main("main.c", calculator).exerciser("new hw --reference main.c").assert().success();
    desk.write("in/1", "add 1 2").write("in/2", "div -8 2").write("in/3", "div 1 0");
    desk.exerciser("record hw --inputs in").assert().success();
    let report = stdout(&desk.exerciser("verify hw").assert().success());
    desk.write(
        "hw/assignment.toml",
        desk.read("hw/assignment.toml") + &report[report.find("[[facts]]").unwrap()..],
    );
    assert!(!stdout(&desk.exerciser("verify hw").assert().success()).contains("fact"));
    for (right, instead, outcomes) in [
        (r#"puts("Calculator 2.0");"#, "", "slip slip slip"),
        ("Sum? ", "Enter a sum: ", "slip slip slip"),
        ("a + b", "a - b", "wrong-output pass pass"),
        ("a / b", "-a / b", "pass wrong-output pass"),
        (r#""odd" :"#, r#""not odd" :"#, "wrong-output pass pass"),
        ("%d, %d", "%d%d", "wrong-output wrong-output pass"),
        ("Cannot divide by zero!", "Fine", "pass pass wrong-output"),
    ] {
        assert_eq!(
            desk.write_main("main.c", &calculator.replace(right, instead)).check("hw").outcomes(),
            outcomes,
            "{instead}"
        );
    }
}

#[test]
fn a_prompt_gets_a_fact_only_if_its_number_does_more_than_count() {
    for (shown, has_fact) in [("i", false), ("sum", true)] {
        let body = format!(
            r#"int sum = 1; puts("Sums"); for (int i = 1, n; i < 4; i++) {{ printf("Next %d: ", {shown}); scanf("%d", &n); sum += n; }} printf("%d\n", sum);"#
        );
        let desk = Desk::new();
        desk.write_main("main.c", &body).exerciser("new hw --reference main.c").assert().success();
        desk.write("in/1", "1\n2\n3").write("in/2", "4\n5\n6");
        desk.exerciser("record hw --inputs in").assert().success();
        let report = stdout(&desk.exerciser("verify hw").assert().success());
        assert!(report.contains("[[facts]]"));
        assert_eq!(report.contains("^next"), has_fact, "{report}");
    }
}
