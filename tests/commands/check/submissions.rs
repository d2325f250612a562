//! The forms that a submission takes, and building it.

use predicates::str::contains;

use crate::support::*;

const MODEL: &str = "submissions/lab6/correct/Lab6.c";

fn full_marks(desk: &Desk, arguments: &str) -> Report {
    let report = desk.check(&format!("lab6 --case start {arguments}"));
    assert_eq!(report.outcomes(), "pass pass", "{arguments}");
    report
}

#[test]
fn a_folder_a_file_a_binary_and_a_command_are_all_taken() {
    let desk = Desk::new();
    desk.copy(MODEL, "Lab6.c").copy(MODEL, "my work/deep/Lab6.c");
    desk.shell(
        "cc Lab6.c -o game; cp game download; chmod -x download; mv my* work; cp game work/built",
    );
    for arguments in [
        "",
        ".",
        "work",
        "Lab6.c",
        "game",
        "download",
        "-- ./game",
        "-- env ./game",
        "work -- ./built",
    ] {
        assert_eq!(full_marks(&desk, arguments).json["notes"], serde_json::json!([]));
    }
}

#[test]
fn a_folder_named_like_a_built_in_assignment_does_not_hide_it() {
    let desk = Desk::new();
    desk.copy(MODEL, "lab6/Lab6.c");
    full_marks(&desk, "lab6");
    full_marks(&desk, &format!("-- {TICTACTOE} lab6"));
}

#[test]
fn the_students_folder_is_left_as_it_was_and_no_scratch_remains() {
    let desk = Desk::with_assignment("", &["= exit"]);
    desk.write_main("work/main.c", r#"fopen("litter", "w");"#)
        .shell("mkdir tmp; ls -lR work > before");
    desk.exerciser("check hw work").env("TMPDIR", desk.path("tmp")).assert().success();
    desk.shell("ls -lR work | cmp - before; rmdir tmp");
}

#[test]
fn a_misnamed_file_is_marked_with_a_note() {
    for name in ["lab6.c", "LAB6.C", "tic tac toe.c", "-o.c", "Lab6.c.txt", "Lab6.cpp", "Lab6"] {
        let desk = Desk::new();
        desk.copy(MODEL, name)
            .write("notes.txt", "int main() {}")
            .write("helper.h", "")
            .write("__MACOSX/a.c", "");
        let note = full_marks(&desk, "").json["notes"][0].to_string();
        assert!(note.contains("no Lab6.c") && note.contains(name), "{note}");
    }
}

#[test]
fn with_two_candidates_or_none_the_file_is_missing() {
    let desk = Desk::new();
    desk.copy(MODEL, "two/a.c")
        .copy(MODEL, "two/b.c")
        .write("none/notes.txt", "")
        .write("game.py", "def main(): {}");
    for (path, words) in
        [("two", "\"two/a.c\", \"two/b.c\""), ("none", "no Lab6.c"), ("game.py", "is Python")]
    {
        let report = desk.check(&format!("lab6 --case start {path}"));
        assert_eq!(
            (report.outcomes().as_str(), report.status),
            ("missing-file blocked blocked", 1)
        );
        assert!(report.message(0).contains(words), "{}", report.message(0));
    }
}

#[test]
fn the_students_own_headers_and_named_helpers_are_built_too() {
    let desk = Desk::with_assignment("", &["= exit 7"]);
    desk.write("main.c", "#include \"lib/a.h\"\nint main(void) { return three() + FOUR; }");
    desk.write("lib/a.h", "#include \"b.h\"\nint three(void);").write("lib/b.h", "#define FOUR 4");
    desk.write("three.c", "int three(void) { return 3; }");
    assert_eq!(desk.check("hw main.c three.c").outcomes(), "pass");
    assert_eq!(desk.check("hw main.c").outcomes(), "build blocked");
}

#[test]
fn a_link_out_of_the_folder_is_not_followed() {
    let desk = Desk::new();
    desk.copy(MODEL, "answers/Lab6.c")
        .shell("mkdir work; ln -s ../answers/Lab6.c work/Lab6.c; mkfifo work/pipe.c");
    assert_eq!(desk.check("lab6 work --case opening").outcomes(), "missing-file blocked");
}

#[test]
fn a_failed_build_is_tried_again_with_the_retry_flags() {
    let desk = Desk::with_assignment("build.retry_flags = ['-DSTATUS=7']", &["= exit 7"]);
    assert_eq!(desk.write_main("main.c", "return STATUS;").check("hw").outcomes(), "pass");
}

#[test]
fn a_compiler_that_is_missing_or_broken_leaves_the_work_ungraded() {
    for (setting, words) in [
        ("build.compiler = 'no-such-cc'", "is not installed"),
        ("build.flags = ['--no-such-flag']", "cannot build even an empty program"),
        ("build.flags = ['-nostdinc']", "cannot build even an empty program"),
    ] {
        let desk = Desk::with_assignment(setting, &["= exit"]);
        let report = desk.write_main("main.c", "").check("hw");
        assert_eq!((report.json["status"].as_str(), report.status), (Some("ungraded"), 3));
        desk.exerciser("check hw").assert().code(3).stdout("").stderr(contains(words));
    }
}

#[test]
fn a_wrong_call_exits_with_two_and_says_what_to_do() {
    let desk = Desk::new();
    desk.write("windows.py", "#!/bin/sh\r\n");
    desk.write("game.py", "").write("big/Lab6.c", vec![b' '; 5_000_000]);
    let calls = [
        "lab7",
        "lab6 absent",
        "lab6 -- no-such-program",
        "lab6 -- game.py",
        "lab6 -- ./game.py",
        "lab6 game.py -- sh",
        "lab6 big",
        "lab6 windows.py",
        "lab6 --case wins/a-top-rwo",
        "lab6 --case no-line",
    ];
    let errors = calls.map(|call| {
        format!("{call}\n{}", stderr(&desk.exerciser(&format!("check {call}")).assert().code(2)))
    });
    insta::assert_snapshot!(errors.join("\n"));
}

#[test]
fn a_file_in_another_language_is_said_to_be_so() {
    let desk = Desk::with_assignment("", &["| hi\n= exit"]);
    let program = "#include <iostream>\nusing namespace std;\nint main() { cout << \"hi\\n\"; }";
    desk.write("hi.cpp", program).write("work/main.cpp", program);
    desk.write("hi.py", "def main():\n    print('hi')\nmain()\n");
    for (path, language) in [("hi.cpp", "C++"), ("work", "C++"), ("hi.py", "Python")] {
        let report = desk.check(&format!("hw {path}"));
        let said = format!("is {language}, and this assignment is in C. Write it in C, as main.c.");
        assert!(report.message(0).contains(&said), "{}", report.message(0));
    }
}
