//! Crashes get a line, and a lab about memory gets its marks from the sanitizers.

use predicates::str::contains;

use crate::support::*;

/// The number that is typed chooses the bug.
const BUGS: &str = "submissions/misbehaving-in-memory/main.c";

fn assignment(choices: std::ops::RangeInclusive<u8>) -> Desk {
    let cases: Vec<String> = choices.map(|choice| format!("> {choice}\n| done\n= exit")).collect();
    let desk = Desk::with_assignment("", &cases.iter().map(String::as_str).collect::<Vec<_>>());
    desk.copy(BUGS, "main.c");
    desk
}

fn bugs(report: &Report) -> String {
    let diagnoses = report
        .rows()
        .iter()
        .flat_map(|row| row["diagnoses"].as_array().into_iter().flatten().map(move |it| (row, it)));
    let lines = diagnoses.map(|(row, it)| {
        format!(
            "{} at line {}: {}\n",
            row["verdict"].as_str().unwrap(),
            it["line"],
            it["message"].as_str().unwrap()
        )
    });
    lines.collect()
}

#[test]
fn each_kind_of_bug_is_named_with_its_line_and_changes_no_mark() {
    let desk = assignment(1..=15);
    let (plain, sanitized) = (desk.check("hw"), desk.check("hw --sanitize"));
    assert_eq!(plain.number("earned"), sanitized.number("earned"));
    assert_eq!(plain.rows(), &sanitized.rows()[..15]);
    insta::assert_snapshot!(bugs(&sanitized));
}

#[test]
fn one_bug_is_explained_once_with_its_source_line() {
    let desk = Desk::with_assignment("", &["> 1\n| done\n= exit", "> 01\n| done\n= exit"]);
    insta::assert_snapshot!(stdout(
        &desk.copy(BUGS, "main.c").exerciser("check hw").assert().code(1)
    ));
}

#[test]
fn a_makefile_and_cpp_get_a_line_too() {
    if have("make") && have("c++") {
        let desk = Desk::with_assignment("", &["= exit"]);
        desk.write(
            "hw/assignment.toml",
            desk.read("hw/assignment.toml")
                .replace(r#"["main.c"]"#, "['Makefile']\nbuild = 'make'\nrun = './list'"),
        );
        desk.write("Makefile", "list: src/list.o\n\tg++ $^ -o $@\n");
        desk.write("src/list.cpp", "#include <string>\nstruct Node { int size(const std::string &, int) { return n; } int n; };\nint main() { Node *head = nullptr; return head->size(\"\", 1); }\n");
        let report = desk.check("hw");
        assert!(
            report.message(0).ends_with(
                "src/list.cpp:3, in main: it follows a pointer that is NULL, or was never set."
            ),
            "{}",
            report.message(0)
        );
    }
}

#[test]
fn a_crash_that_looks_like_another_is_told_from_it() {
    let desk = Desk::with_assignment("", &["= exit"]);
    for (main, problem) in [
        (r#"int n; fscanf(fopen("none", "r"), "%d", &n);"#, "check that fopen worked"),
        (r#"char *word = "hello"; word[0] = 'H';"#, "which is read-only"),
        (r#"int n = 5; printf("n: %s.", n);"#, "for %s is not a string"),
    ] {
        let report = desk.write_main("main.c", main).check("hw");
        assert!(report.message(0).contains(problem), "{}", report.message(0));
    }
}

const MEMORY: &str = "[[groups]]\nname = 'memory'\nmarks = 2\nsanitize = true\ncases = ['*']";

#[test]
fn a_group_under_sanitizers_takes_marks_for_lost_memory_and_for_no_other() {
    let desk = Desk::with_assignment("", &["| ok\n= exit"]);
    desk.write("hw/assignment.toml", desk.read("hw/assignment.toml") + MEMORY);
    for (main, outcomes) in [
        ("free(malloc(9));", "pass pass"),
        ("static void **kept; kept = malloc(16); kept[1] = malloc(9);", "pass pass"),
        (r#"char *volatile held = malloc(9); puts("ok"); exit(0);"#, "pass pass"),
        (
            r#"fopen("a", "w"); for (int i = 0; i < 300000; i++) free(realloc(malloc(i % 99), 50));"#,
            "pass pass",
        ),
        ("void **lost = malloc(16); lost[0] = lost;", "pass leak"),
        (r#"strdup("lost");"#, "pass leak"),
        ("char *small = malloc(3); small[3] = 0; free(small);", "pass memory-error"),
        (r#"puts("wrong");"#, "wrong-output wrong-output"),
    ] {
        assert_eq!(
            desk.write_main("main.c", &format!("{main} puts(\"ok\");")).check("hw").outcomes(),
            outcomes,
            "{main}"
        );
    }
    assert_eq!(
        desk.write_main("main.c", r#"puts("ok");"#)
            .shell("cc main.c")
            .check("hw a.out")
            .named("skipped"),
        ["memory/1"]
    );
}

#[test]
fn without_sanitizers_a_crash_keeps_its_verdict_and_marks_for_memory_are_not_given() {
    let desk = assignment(1..=1);
    desk.write(
        "tools/cc",
        "#!/bin/sh\ncase \"$*\" in *sanitize*) exit 1;; esac\nexec /usr/bin/cc \"$@\"\n",
    )
    .shell("chmod +x tools/cc");
    desk.write(
        "hw/assignment.toml",
        desk.read("hw/assignment.toml")
            + &format!("[build]\ncompiler = '{}'\n", desk.path("tools/cc").display()),
    );
    let report = desk.check("hw --sanitize");
    assert_eq!((&*report.outcomes(), &*bugs(&report)), ("crash", ""));
    assert!(report.json["notes"].to_string().contains("no working sanitizers"));
    desk.write("hw/assignment.toml", desk.read("hw/assignment.toml") + MEMORY);
    desk.exerciser("check hw").assert().code(3).stderr(contains("`memory` cannot be marked"));
}
