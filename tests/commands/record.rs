use predicates::prelude::*;
use predicates::str::contains;

use crate::keyboard::Keyboard;
use crate::support::*;

fn assignment(main: &str) -> Desk {
    let desk = Desk::new();
    desk.write_main("main.c", main).exerciser("new hw --reference main.c").assert().success();
    desk
}

fn body(desk: &Desk, case: &str) -> String {
    desk.read(&format!("hw/cases/{case}.snap")).split("---\n").nth(2).unwrap().to_owned()
}

const ADD_UNTIL_ZERO: &str = r#"int n = 1, sum = 0; while (n) { printf("n? "); scanf("%d", &n); sum += n; } printf("%d\n", sum);"#;

#[test]
fn a_person_uses_the_program_and_the_dialogue_is_saved() {
    let desk = assignment(ADD_UNTIL_ZERO);
    let mut person = Keyboard::start(&desk, "record hw live");
    person.answer("n? ", "5\n").answer("n? ", "0\n");
    assert_eq!(person.finish(), Some(0));
    assert_eq!(body(&desk, "live"), ": n?\\s\n> 5\n: n?\\s\n> 0\n| 5\n= exit\n");
}

#[test]
fn input_that_runs_out_is_ended_only_for_a_reference_that_can_take_it() {
    let desk = assignment(ADD_UNTIL_ZERO);
    desk.exerciser("record hw short").write_stdin("5\n").assert().success();
    assert_eq!(body(&desk, "short"), ": n?\\s\n> 5\n: n?\\s\n= stop\n");

    let desk = assignment(
        r#"int n, sum = 0; while (scanf("%d", &n) == 1) sum += n; printf("%d\n", sum);"#,
    );
    desk.exerciser("record hw all --exit-status").write_stdin("\u{feff}5\r\n6").assert().success();
    assert_eq!(body(&desk, "all"), "> 5\n> 6\n^D\n| 11\n= exit 0\n");
    desk.exerciser("record hw part --stop").write_stdin("5\n").assert().success();
    assert_eq!(body(&desk, "part"), "> 5\n= stop\n");
}

#[test]
fn each_file_in_a_folder_becomes_a_case() {
    let desk = assignment(ADD_UNTIL_ZERO);
    desk.write("in/a.in", "1\n0\n").write("in/a.out", "1\n").write("in/more/b.txt", "0\n9\n");
    desk.exerciser("record hw sums --inputs in")
        .assert()
        .success()
        .stdout(contains("1 line of the input unread"));
    assert_eq!(desk.check("hw").named("pass"), ["sums/a", "sums/more/b"]);
}

#[test]
fn arguments_given_files_written_files_and_the_status_are_all_kept() {
    let desk = Desk::new();
    let copy = r#"#include <stdio.h>
        int main(int argc, char **argv) {
            if (argc < 3) return printf("Usage: %s FROM TO\n", argv[0]), 3;
            FILE *from = fopen(argv[1], "r"), *to = fopen(argv[2], "w");
            for (int c; (c = getc(from)) != EOF;) putc(c, to);
        }"#;
    desk.write("main.c", copy)
        .write("in.txt", "one \ntwo")
        .exerciser("new hw --reference main.c")
        .assert()
        .success();
    desk.exerciser("record hw copy --give in.txt -- in.txt")
        .arg("my copy")
        .write_stdin("")
        .assert()
        .success();
    assert_eq!(
        body(&desk, "copy"),
        "$ in.txt 'my copy'\n< in.txt\n<| one\\s\n<: two\n@ my copy\n| one\\s\n: two\n= exit\n"
    );
    desk.exerciser("record hw usage -- in.txt")
        .write_stdin("")
        .assert()
        .success()
        .stdout(contains("add --give in.txt"));
    assert_eq!(body(&desk, "usage"), "$ in.txt\n| Usage: ./main FROM TO\n= exit 3\n");
    assert_eq!(desk.check("hw").outcomes(), "pass pass");
    desk.write("main.c", copy.replace(", 3;", ", 0;").replace("putc(c", "putc(c + 1"));
    assert_eq!(desk.check("hw").outcomes(), "wrong-output exit-status");
}

#[test]
fn a_reference_that_does_not_repeat_gets_a_warning_and_its_remedy() {
    let desk = assignment(r#"long time(long *); srand(time(0)); printf("%d\n", rand());"#);
    desk.exerciser("record hw pinned")
        .write_stdin("")
        .assert()
        .success()
        .stdout(contains("warning").not());
    desk.write(
        "hw/assignment.toml",
        desk.read("hw/assignment.toml").replace("pin_rand = true", ""),
    );
    desk.exerciser("record hw loose")
        .write_stdin("")
        .assert()
        .success()
        .stdout(contains("A second run was different").and(contains("pin_rand = true")));
}

#[test]
fn a_case_that_exists_is_left_pending_and_verify_leaves_it_so() {
    let desk = assignment(ADD_UNTIL_ZERO);
    desk.exerciser("record hw a --description Zero").write_stdin("0\n").assert().success();
    desk.exerciser("record hw a").write_stdin("0\n").assert().success().stdout("unchanged a\n");
    desk.exerciser("record hw a")
        .write_stdin("1\n0\n")
        .assert()
        .success()
        .stdout(contains("exerciser review hw"));
    desk.exerciser("verify hw").assert().success();
    assert!(!body(&desk, "a").contains("> 1"));
    assert!(desk.read("hw/cases/a.snap.new").contains("\"Zero\"\n---\n: n?\\s\n> 1\n"));
}

#[test]
fn a_crash_a_bad_name_and_a_built_in_assignment_save_nothing() {
    let desk = assignment("abort();");
    desk.exerciser("record hw a")
        .write_stdin("")
        .assert()
        .code(1)
        .stdout(contains("the reference crashed"));
    for name in ["../a", "/a", "a*", ".a"] {
        desk.exerciser("record hw")
            .arg(name)
            .assert()
            .code(2)
            .stderr(contains("cannot be the name"));
    }
    desk.exerciser("record lab6 a").assert().code(2).stderr(contains("--from lab6"));
    assert!(!desk.path("hw/cases").exists());
    desk.exerciser("check hw").assert().code(2).stderr(contains("exerciser record hw NAME"));
}

#[test]
fn fifty_megabytes_go_in_and_out_through_pipes() {
    let cat = "for (int c; (c = getchar_unlocked()) != EOF;) putchar_unlocked(c);";
    let desk = assignment(&format!("if (isatty(0) || isatty(1)) return 1; {cat}"));
    let input: String = (0..500_000).map(|line| format!("{line:099}\n")).collect();
    desk.exerciser("record hw bulk")
        .write_stdin(input)
        .assert()
        .success()
        .stdout(contains("too long to type"));
    assert_eq!(desk.check("hw").outcomes(), "pass");
    let report =
        desk.write_main("main.c", &cat.replace("(c);", "(c == '9' ? '8' : c);")).check("hw");
    assert!(report.message(0).contains("0008\" where"), "{}", report.message(0));
}

#[test]
fn every_float_in_full_gets_a_tolerance_and_any_other_long_one_a_note() {
    let desk = Desk::new();
    let program = |first: &str, scale: &str| {
        format!(r#"{first} for (int i = 1; i <= 9000; i++) printf("%.16g\n", i / 7.0 * {scale});"#)
    };
    desk.write_main("model.c", &program(r#"puts("6.557438524302 0.1234567");"#, "1"));
    desk.exerciser("new hw --reference model.c").assert().success();
    let said = stdout(&desk.exerciser("record hw all").write_stdin("").assert().success());
    assert!(said.contains("1 long number must match exactly, such as 0.1234567"), "{said}");

    let nearly = "(i % 7 ? 1.0000000000001 : 1)";
    for (first, scale, outcome) in [
        (r#"puts("6.557438524302001 0.1234567");"#, nearly, "pass"),
        (r#"puts("\n\n\n\n\n\n\n\n6.557438524302 0.1234567");"#, nearly, "slip"),
        (r#"puts("6.557438524302 0.1234567");"#, "(i == 2000 ? 1.001 : 1)", "wrong-output"),
    ] {
        assert_eq!(
            desk.write_main("work/model.c", &program(first, scale)).check("hw work").outcomes(),
            outcome
        );
    }
}
