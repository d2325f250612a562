use predicates::prelude::*;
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
    let names = ["scores", "circle", "dice", "guess", "shapes", "bank"]
        .into_iter()
        .filter(|_| have("python3"));
    let names = names.chain(have_pytest().then_some("words"));
    for name in names.chain(["counter", "stack"].into_iter().filter(|_| have_junit())) {
        exerciser("verify")
            .arg(fixture("assignments").join(name))
            .assert()
            .success()
            .stdout(contains("other check").and(contains(" passed.")));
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
fn it_says_what_was_learnt_and_where_the_cases_teach_too_little() {
    let game = r#"char name[9]; int n; puts("Dice 2.0"); printf("Name and bet? "); scanf("%8s %d", name, &n);
        printf("%s rolls %d\nStake: 5\nYou win!\nSaving\n", name, n + 6);"#;
    let desk = Desk::new();
    desk.write_main("main.c", game).exerciser("new hw --reference main.c").assert().success();
    desk.write("in/1", "Ann 1").exerciser("record hw --inputs in").assert().success();
    desk.exerciser("verify hw").assert().success().stdout(contains("no two cases differ"));
    desk.write("in/2", "Bo 2").exerciser("record hw --inputs in").assert().success();
    let lines = "[lines]\nwording = ['Saving', 'Loading']\nexact = ['Stake: 5']";
    desk.write("hw/assignment.toml", desk.read("hw/assignment.toml") + lines);
    insta::assert_snapshot!(stdout(&desk.exerciser("verify hw").assert().success()));
    assert_eq!(
        desk.write_main("main.c", &game.replace("Saving", "Stored")).check("hw").outcomes(),
        "slip slip"
    );
}

#[test]
fn letter_case_counts_where_it_is_the_task_unless_the_judge_is_literal() {
    for (judge, earned) in [("", 0.0), ("judge = 'literal'", 9.8)] {
        let cases = ["> A\n| a\n= exit", "> B\n| b\n= exit"];
        let desk = Desk::with_assignment(&format!("reference = 'model'\n{judge}"), &cases);
        desk.write_main("hw/model/main.c", r#"printf("%c\n", getchar() + 32);"#);
        let said = stdout(&desk.exerciser("verify hw").assert().success());
        assert_eq!(said.lines().count() == 2, !judge.is_empty(), "{said}");
        desk.write_main("main.c", r#"printf("%c\n", getchar());"#);
        assert_eq!(desk.check("hw").number("earned"), earned);
    }
}
