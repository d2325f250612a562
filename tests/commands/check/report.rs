//! The report that a student reads.

use predicates::prelude::*;
use predicates::str::contains;

use crate::support::*;

fn report(submission: &str, options: &str) -> String {
    let mut command = exerciser(&format!("check lab6 {submission} {options}"));
    stdout(
        &command.env_remove("COLUMNS").current_dir(fixture("submissions/lab6")).assert().stderr(""),
    )
}

#[test]
fn a_wrong_program() {
    insta::assert_snapshot!(report("bug-ninth-move-draw", ""));
}

#[test]
fn a_report_is_short_and_its_last_screen_holds_what_to_fix() {
    for name in fixtures("submissions/lab6", "bug-") {
        let text = report(&name, "--all --quick");
        let lines: Vec<_> = text.lines().collect();
        let first = lines.iter().position(|line| line.starts_with("Fix this first"));
        assert!(lines.len() <= 60 && lines.len() - first.unwrap() < 24, "{text}");
    }
}

#[test]
fn a_gallery_of_verdicts() {
    let gallery = [
        ("slip-padded-cells", "--case start"),
        ("slip-letter-case", "--case a-top-row"),
        ("slip-curly-apostrophe", "--case opening --strict"),
        ("slip-word-dropped", "--case opening"),
        ("slip-banner", "--case opening --verbose"),
        ("bug-no-validation", "--case invalid"),
        ("bug-one-line-for-b", "--all --case b-up"),
        ("bug-no-turn-line", ""),
        ("right-indexes-first", "--case robustness"),
    ];
    let reports =
        gallery.map(|(name, options)| format!("$ {name} {options}\n{}", report(name, options)));
    insta::assert_snapshot!(reports.join("\n"));
}

#[test]
fn the_sentence_says_what_really_happened() {
    let table = [
        (
            r#"fputs("Go\n", stderr);"#,
            r#"your program printed "Go" to stderr, and only stdout is marked."#,
        ),
        ("", r#"your program printed nothing where "Go" was expected."#),
        (r#"puts("Go\nGo");"#, r#"your program printed "Go" more often than expected."#),
    ];
    for (body, sentence) in table {
        let desk = Desk::with_assignment("", &["| Go\n= exit"]);
        assert_eq!(
            desk.write_main("main.c", body).check("hw").message(0),
            format!("At the start, {sentence}")
        );
    }
}

#[test]
fn cases_that_fail_alike_are_explained_once() {
    let text = report("bug-draw-never-seen", "--all --verbose");
    assert_eq!((text.matches("FAIL  ").count(), text.matches("replay:").count()), (10, 1));
}

#[test]
fn the_replay_command_fails_the_same_case_again() {
    let desk = Desk::new();
    desk.copy("submissions/lab6/bug-one-line-for-b/Lab6.c", "Jo's work/Lab6.c");
    let first = stdout(&desk.exerciser("check lab6 --all").arg("Jo's work").assert().code(1));
    let replay = first.lines().find_map(|line| line.strip_prefix("  replay: exerciser")).unwrap();
    desk.shell(&format!("'{EXERCISER}' {replay} > again || test $? = 1"));
    assert!(
        desk.read("again").contains("FAIL  wins/b-up-diagonal")
            && desk.read("again").contains("(1 fail)")
    );
}

#[test]
fn a_failed_build_shows_its_first_errors_once() {
    let desk = Desk::with_assignment("", &["= exit"; 3]);
    desk.write_main("main.c", &(1..=9).map(|n| format!("unknown{n} = 0;\n")).collect::<String>());
    let text = stdout(&desk.exerciser("check hw").assert().code(1));
    assert_eq!(
        (text.matches("main.c:11:1: error").count(), text.matches(": error").count()),
        (1, 3)
    );
    assert!(text.contains("6 more errors") && text.contains("Total: 0 of 10 (1 fail, 3 blocked)"));
}

#[test]
fn warnings_show_even_on_a_pass() {
    let desk = Desk::with_assignment("build.flags = ['-Wall']", &["= exit"]);
    desk.write_main("main.c", "int spare;")
        .exerciser("check hw")
        .assert()
        .success()
        .stdout(contains("unused variable"));
}

#[test]
fn a_programs_escape_codes_never_reach_the_terminal() {
    let desk = Desk::with_assignment("", &["| Hello\n= exit"]);
    desk.write_main(
        "\x1b[2J.c",
        "#warning \x1b[2J\nputs(\"\\033[2J\\r\\a\\233 \\t \"); fputs(\"\\033[2J\", stderr);",
    );
    let text =
        stdout(&desk.exerciser("check hw --verbose").env("CLICOLOR_FORCE", "1").assert().code(1));
    let unstyled = regex::Regex::new("\x1b\\[[0-9;]*m").unwrap().replace_all(&text, "");
    assert!(unstyled.contains(r"\e[2J\r\x07\x9b \t·") && text.contains("stderr"), "{text}");
    assert!(!text.contains("\x1b[2J") && !text.contains(['\r', '\x07']));
}

#[test]
fn colour_follows_the_terminal_and_no_color() {
    let call = "check lab6 --case opening fixtures/submissions/lab6/correct";
    exerciser(call).assert().stdout(contains("\x1b").not());
    // The harness lends its own terminal: a report in colour is not the plain one expected.
    let desk = Desk::with_assignment(
        "slips.spacing = 0",
        &["...\n| Total: 0.1 of 0.1 (1 pass)\n...\n= exit 0"],
    );
    desk.copy("submissions/lab6/correct/Lab6.c", "Lab6.c");
    let on_terminal = |variable: &str| {
        desk.check(&format!(
            "hw --no-sandbox -- env TERM=xterm {variable} {EXERCISER} check lab6 --case opening Lab6.c"
        ))
    };
    assert_eq!(on_terminal("NO_COLOR=1").outcomes(), "pass");
    assert!(on_terminal("").message(0).contains(r"\e["));
}
