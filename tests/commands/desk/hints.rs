//! Where the line of a student's mistake is shown, and when it is searched for.

use std::time::Duration;

use serde_json::json;

use super::RunningDesk;
use crate::keyboard::Keyboard;
use crate::support::Desk;

/// The line that the hint names.
const BLAMED: &str = "main.c:4";

/// Ann's loop stops one short.
fn class() -> Desk {
    let cases = [1, 2, 3, 4, 5].map(|n| format!("> {n}\n| Sum: {}\n= exit", n * (n + 1) / 2));
    let folder = Desk::with_assignment("", &cases.each_ref().map(String::as_str));
    let program = "#include <stdio.h>\nint main(void) {\nint n, sum = 0; scanf(\"%d\", &n);\n\
        for (int i = 1; i < n; i++) sum += i;\nprintf(\"Sum: %d\\n\", sum);\n}\n";
    folder.write("class/ann/main.c", program);
    folder
}

#[test]
fn grade_searches_only_when_asked_and_the_desk_when_a_student_is_opened() {
    let folder = class();
    let has_hint = |out: &str| folder.read(&format!("{out}/feedback/ann.txt")).contains(BLAMED);
    folder.exerciser("grade hw class --out asked --no-sandbox --hints").assert().success();
    assert!(has_hint("asked"), "{}", folder.read("asked/feedback/ann.txt"));
    folder.exerciser("grade hw class --out out --no-sandbox").assert().success();
    assert!(!has_hint("out"));

    let desk = RunningDesk::start(&folder.path("out"));
    let opened = || desk.ask(&json!({ "ask": "student", "id": "ann" })).to_string();
    let is_found = (0..600).any(|_| {
        std::thread::sleep(Duration::from_millis(100));
        opened().contains("off by one") && has_hint("out")
    });
    assert!(is_found, "{}", opened());
}

#[test]
fn a_terminal_gets_the_report_before_the_search_ends() {
    let folder = class();
    let mut check = Keyboard::start(&folder, "check hw class/ann");
    check.answer("Total:", "").answer("Looking for the line", "").answer(BLAMED, "");
    assert_eq!(check.finish(), Some(1));
}
