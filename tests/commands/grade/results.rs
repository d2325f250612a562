//! What is written, and that nothing is lost or done twice.

use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use predicates::prelude::*;
use predicates::str::contains;

use super::{DOUBLE, class, column, grade};
use crate::support::*;

#[test]
fn each_student_gets_what_check_gives_and_one_students_trouble_stops_nobody() {
    let desk = class("");
    desk.write("class/cy/main.c", "oops").write("class/di/essay.docx", "");
    desk.write_main("class/ed/a.c", DOUBLE)
        .write_main("class/ed/b.c", DOUBLE)
        .write_main("class/flo/main.c", "for (;;) fork();");
    insta::assert_snapshot!(stdout(&grade(&desk).success()) + "\n" + &desk.read("marks/marks.csv"));
    let mut stored: serde_json::Value =
        serde_json::from_str(&desk.read("marks/students/bo.json")).unwrap();
    assert_eq!(stored.as_object_mut().unwrap().remove("student").unwrap()["total"], 5);
    assert_eq!(stored, desk.check("hw --all class/bo").json);
    assert_eq!(desk.read("marks/sources/bo/main.c"), desk.read("class/bo/main.c"));
    assert!(desk.read("marks/students/di.json").contains(r#""status": "ungraded""#));
}

#[test]
fn feedback_names_the_compiler_and_can_withhold_the_hidden_cases() {
    let desk = class("");
    desk.write(
        "hw/assignment.toml",
        desk.read("hw/assignment.toml") + "public = ['1']\nall_or_nothing = true",
    );
    desk.exerciser("grade hw class --out marks --show-hidden").assert().success();
    let version =
        String::from_utf8(Command::new("cc").arg("--version").output().unwrap().stdout).unwrap();
    assert!(desk.read("marks/feedback/bo.txt").contains(version.lines().next().unwrap()));
    assert!(desk.read("marks/feedback/bo.txt").contains("After you typed 3"));
    desk.exerciser("grade hw class --out marks --withhold-hidden").assert().success();
    grade(&desk).success();
    for file in ["marks/feedback/bo.txt", "marks/feedback/bo.html"] {
        let text = desk.read(file);
        assert!(text.contains("1 hidden case") && text.contains("a hidden case failed"), "{text}");
        assert!(!text.contains("typed 3") && !text.contains("ann"), "{text}");
    }
}

#[test]
fn a_rerun_does_only_what_changed_and_says_whose_marks_moved() {
    let desk = class("");
    desk.write(
        "tools/cc",
        "#!/bin/sh\n[ \"$1\" = --version ] && exec echo one\nexec /usr/bin/cc \"$@\"\n",
    )
    .shell("chmod +x tools/cc");
    desk.write(
        "hw/assignment.toml",
        desk.read("hw/assignment.toml")
            + &format!("[build]\ncompiler = '{}'\n", desk.path("tools/cc").display()),
    );
    let ran = |cases: &str, moved: &str| {
        let report = stdout(&grade(&desk).success());
        let lines: Vec<_> = report
            .lines()
            .skip_while(|line| !line.starts_with("Marks that moved"))
            .skip(1)
            .take_while(|line| !line.is_empty())
            .collect();
        assert!(report.contains(&format!("ran {cases}")) && lines.join(";") == moved, "{report}");
    };
    ran("4 cases", "");
    ran("0 cases", "");
    desk.write_main("class/ann/main.c", "");
    ran("2 cases", "  ann: 10 to 0");
    desk.write("hw/cases/3.snap", desk.read("hw/cases/1.snap"));
    ran("2 cases", "  bo: 5 to 6.67");
    desk.write(
        "hw/assignment.toml",
        desk.read("hw/assignment.toml").replace("marks = 10", "marks = 4"),
    )
    .shell("rm hw/cases/2.snap");
    ran("0 cases", "  bo: 6.67 to 4");
    desk.write("tools/cc", desk.read("tools/cc").replace("one", "two"));
    ran("4 cases", "");
}

fn slow_class() -> Desk {
    let desk = class("");
    for number in 0..8 {
        desk.write_main(
            &format!("class/s{number}/main.c"),
            &format!("usleep(100000); {DOUBLE} if ({number} % 2) puts(\"0\");"),
        );
    }
    desk
}

fn start(desk: &Desk) -> std::process::Child {
    let mut command = Command::new(EXERCISER);
    command.args(["grade", "hw", "class", "--out", "marks", "-j", "1"]).current_dir(desk.path(""));
    command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
}

const SLOW_TOTALS: &str = "10 5 10 0 10 0 10 0 10 0";

#[test]
fn a_run_that_is_killed_is_carried_on() {
    let desk = slow_class();
    let mut run = start(&desk);
    while !desk.path("marks/students/s1.json").exists() {
        assert!(run.try_wait().unwrap().is_none());
        thread::sleep(Duration::from_millis(5));
    }
    run.kill().and_then(|()| run.wait()).unwrap();
    grade(&desk).success().stdout(contains("ran 20 cases").not());
    assert_eq!(column(&desk, "total"), SLOW_TOTALS);
}

#[test]
fn two_runs_on_one_folder_take_turns() {
    let desk = slow_class();
    let reports = [start(&desk), start(&desk)]
        .map(|run| String::from_utf8(run.wait_with_output().unwrap().stdout).unwrap())
        .concat();
    assert!(reports.contains("ran 20 cases") && reports.contains("ran 0 cases"), "{reports}");
    assert_eq!(column(&desk, "total"), SLOW_TOTALS);
}

#[test]
fn a_fault_of_the_harness_is_nobodys_zero_and_loses_no_result() {
    let desk = class("");
    grade(&desk).success();
    desk.exerciser("grade hw class --out marks")
        .env("PATH", "/nowhere")
        .assert()
        .code(3)
        .stdout(contains("`cc` is not installed"));
    assert_eq!([column(&desk, "status"), column(&desk, "total")], ["ungraded ungraded", "- -"]);
    grade(&desk).success().stdout(contains("ran 0 cases"));
}

#[test]
fn it_refuses_a_folder_that_is_not_its_own_and_a_machine_with_no_sandbox() {
    let desk = class("");
    desk.write("marks/marks.csv", "mine");
    grade(&desk).code(2).stderr(contains("would be overwritten"));
    assert_eq!(desk.read("marks/marks.csv"), "mine");
    desk.shell("rm -r marks");
    desk.exerciser("grade hw class --out marks")
        .env("EXERCISER_LANDLOCK_ABI", "0")
        .assert()
        .code(3)
        .stderr(contains("--no-sandbox"));
    desk.exerciser("grade lab6 class --out marks")
        .assert()
        .code(2)
        .stderr(contains("the marks of `hw`"));
}
