//! A student who checks the same folder again and again.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use predicates::prelude::*;
use predicates::str::contains;

use crate::support::*;

#[test]
fn a_check_says_what_has_changed_and_writes_nothing_into_the_folder() {
    let desk = Desk::with_assignment("", &["| Go\n= exit"]);
    let check = |body: &str| {
        desk.write_main("work/main.c", body);
        stdout(&desk.exerciser("check hw work").env("XDG_STATE_HOME", desk.path("state")).assert())
    };
    assert!(!check("").contains("since your last check"));
    assert!(check(r#"puts("Go");"#).contains("Fixed since your last check: 1"));
    assert!(!check("does not compile").contains("since your last check"));
    assert!(check("").contains("Broken since your last check: 1"));
    desk.shell("test \"$(ls -A work)\" = main.c");
}

#[test]
fn watching_checks_again_after_a_save() {
    let desk = Desk::with_assignment("", &["| Go\n= exit"]);
    desk.write_main("work/main.c", "");
    let mut command = Command::new(EXERCISER);
    command.args(["check", "hw", "work", "--watch"]).current_dir(desk.path("."));
    let mut watcher =
        command.env("XDG_STATE_HOME", "/dev/null").stdout(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(watcher.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut totals = lines.filter(|line| line.starts_with("Total:"));
    let before = totals.next();
    desk.write_main("work/main.c", r#"puts("Go");"#);
    let after = totals.next();
    watcher.kill().unwrap();
    watcher.wait().unwrap();
    assert_eq!(
        [before.unwrap(), after.unwrap()],
        ["Total: 0 of 10 (1 fail)", "Total: 10 of 10 (1 pass)"]
    );
}

#[test]
fn with_no_arguments_the_assignment_is_found_or_listed() {
    let desk = Desk::with_assignment("", &["= exit"]);
    desk.write("work/notes.txt", "");
    let check = || desk.exerciser("check").current_dir(desk.path("work")).assert();
    check().code(2).stderr(contains("exerciser check ../hw").and(contains("exerciser check lab6")));
    desk.copy("submissions/lab6/correct/Lab6.c", "work/Lab6.c");
    check().success().stdout(contains("Lab 6").and(contains("not your mark")));
    desk.write_main("work/main.c", "");
    check().success().stdout(contains("Total: 10 of 10"));
}

#[test]
fn a_bundle_with_the_binary_checks_the_work_that_is_put_in_it() {
    let desk = Desk::new();
    desk.exerciser("bundle student lab6 --out lab --binary").arg(EXERCISER).assert().success();
    desk.copy("submissions/lab6/bug-ninth-move-draw/Lab6.c", "lab/Lab6.c");
    desk.shell("cd lab && XDG_STATE_HOME=/dev/null ./check --quick > ../report || test $? = 1");
    let report = desk.read("report");
    assert!(
        report.contains("Total: 1.18 of 1.33") && report.contains("replay: ./check --case"),
        "{report}"
    );
}

#[test]
fn a_binary_for_another_processor_is_refused() {
    const RISC_V: u8 = 243;
    let desk = Desk::new();
    let mut binary = std::fs::read("/bin/sh").unwrap();
    binary[18] = RISC_V;
    desk.write("foreign", binary);
    for audience in ["student", "gradescope"] {
        let mut bundle =
            desk.exerciser(&format!("bundle {audience} lab6 --out out --binary foreign"));
        bundle.assert().code(2).stderr(contains("another processor"));
        assert!(!desk.path("out").exists());
    }
}
