use predicates::str::contains;

use crate::support::*;

#[test]
fn it_names_the_compiler_and_each_protection() {
    let report = stdout(&exerciser("doctor").assert().success());
    for item in
        ["ok  compiler", "files", "system calls", "signals", "processes", "user", "The sandbox is"]
    {
        assert!(report.contains(item), "{report}");
    }
}

#[test]
fn it_says_what_to_do_about_a_missing_protection() {
    let report = exerciser("doctor").env("EXERCISER_LANDLOCK_ABI", "0").assert().success();
    report
        .stdout(contains("missing  files"))
        .stdout(contains("help: use Linux 5.13"))
        .stdout(contains("not complete"));
}

#[test]
fn a_missing_compiler_is_a_failure_of_the_machine() {
    exerciser("doctor")
        .env("PATH", "")
        .assert()
        .code(3)
        .stdout(contains("missing  compiler"))
        .stderr(contains("apt install"));
}

/// The harness's own listener stands in for a container's.
#[test]
fn under_another_listener_programs_are_still_played() {
    let desk = Desk::with_assignment("", &["...\n| missing  processes{{any}}\n...\n= exit 0"]);
    assert_eq!(desk.check(&format!("hw --no-sandbox -- {EXERCISER} doctor")).outcomes(), "pass");
    let desk = Desk::with_assignment("limits.cpu_seconds = 60", &["...\n= exit 0"]);
    desk.copy("submissions/lab6/correct/Lab6.c", "Lab6.c");
    assert_eq!(
        desk.check(&format!("hw --no-sandbox -- {EXERCISER} check lab6 -j 1 Lab6.c")).outcomes(),
        "pass"
    );
}
