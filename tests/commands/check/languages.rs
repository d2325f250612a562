//! What follows from a program's language being settled once, and its source being parsed.

use predicates::str::contains;

use crate::support::*;

const DOUBLES: &str = "> 2\n| 4\n= exit";
const JAVAC: &str = "build = 'javac -encoding UTF-8 -sourcepath . -d . Twice.java'";
const MAIN: &str = "public static void main(String[] a) { \
    System.out.println(2 * new java.util.Scanner(System.in).nextInt()); }";

/// An assignment of one case, whose program has these keys.
fn assignment(keys: &str, case: &str) -> Desk {
    let desk = Desk::with_assignment("", &[case]);
    let manifest = desk.read("hw/assignment.toml").replace(r#"sources = ["main.c"]"#, keys);
    desk.write("hw/assignment.toml", manifest);
    desk
}

fn java(run: &str, case: &str) -> Desk {
    assignment(&format!("sources = ['Twice.java']\n{JAVAC}\nrun = '{run}'"), case)
}

#[test]
fn a_comment_or_a_message_about_chance_unpins_nothing() {
    let desk = Desk::new();
    desk.copy("submissions/project6/correct/tictactoe.c", "tictactoe.c");
    let more = "// no need for /dev/urandom\n/* Is not called. */\nvoid f(void) { puts(\"getrandom()\"); }\n";
    let report = desk.write("tictactoe.c", desk.read("tictactoe.c") + more).check("project6");
    assert_eq!([report.number("earned"), report.number("possible")], [100.0, 100.0]);
    assert_eq!(report.json["notes"].to_string(), "[]");
}

#[test]
fn a_shell_around_the_command_does_not_make_stderr_count() {
    let build = "build = 'cc m.c -o m'";
    for keys in [
        format!("sources = ['m.c']\n{build}\nrun = 'LC_ALL=C ./m'"),
        format!("sources = ['m.c']\n{build}\nrun = 'sh -c ./m'"),
        format!("{build}\nrun = 'cd . && ./m'"),
        "sources = ['Makefile']\nbuild = 'make'\nrun = 'LC_ALL=C ./m'".to_owned(),
    ] {
        if keys.contains("'make'") && !have("make") {
            continue;
        }
        let desk = assignment(&keys, DOUBLES);
        desk.write("work/Makefile", "m: m.c\n\tcc m.c -o m\n");
        desk.write_main(
            "work/m.c",
            r#"int n; scanf("%d", &n); fputs("debug\n", stderr); printf("%d\n", 2 * n);"#,
        );
        assert_eq!(desk.check("hw work").outcomes(), "pass", "{keys}");
    }
}

#[test]
fn the_language_key_speaks_for_a_name_that_does_not() {
    let case = ": n?\n> 2\n| 4\n= exit";
    let desk = assignment("sources = ['twice']\nlanguage = 'shell'\nrun = 'A=1 ./twice'", case);
    desk.write("twice", "#!/bin/sh\nprintf 'n?' >&2; read n; echo $((2 * n))\n");
    assert_eq!(desk.check("hw .").outcomes(), "pass");

    let desk = assignment("sources = ['twice']\nlanguage = 'pyhton'\nrun = './twice'", case);
    desk.exerciser("check hw")
        .assert()
        .code(2)
        .stderr(contains("no language called `pyhton`"))
        .stderr(contains("choose from `c`, `cpp`, `python`"));
}

#[test]
fn java_keeps_its_options_and_its_stderr_behind_a_shell() {
    if !have("javac") {
        return;
    }
    let source = "package app; class Main { public static void main(String[] a) { System.err.println(\"debug\"); \
        System.out.println(Runtime.getRuntime().maxMemory() >> 20 <= 512); } }";
    for run in ["java Twice", "java -cp .:lib/* Twice", "exec env A=1 java Twice"] {
        let desk = java(run, "| true\n= exit");
        assert_eq!(
            desk.write("work/Twice.java", source).check("hw work").outcomes(),
            "pass",
            "{run}"
        );
    }
}

#[test]
fn java_behind_a_shell_may_choose_its_own_heap_or_collector() {
    for option in ["-Xmx8m", "-XX:+UseParallelGC"].into_iter().filter(|_| have("javac")) {
        let desk = java(&format!("cd . && java {option} Twice"), DOUBLES);
        desk.write("work/Twice.java", format!("class Twice {{ {MAIN} }}"));
        assert_eq!(desk.check("hw work").outcomes(), "pass", "{option}");
    }
}

#[test]
fn java_is_built_and_started_by_what_it_declares() {
    if !have("javac") {
        return;
    }
    let calls = MAIN.replace("2 * ", "Twice.of(1) * ");
    let twice = "public class Twice { static int of(int n) { return 2 * n; } }".to_owned();
    for (files, note) in [
        (
            vec![("Main-1.java", format!("public class Main {{ {MAIN} }}"))],
            r#""Main-1.java" was marked"#,
        ),
        (vec![("Twice.java", format!("class Main {{ {MAIN} }}"))], ""),
        (
            vec![("Twice.java", format!("/*\npackage old;\n*/\npublic class Twice {{ {MAIN} }}"))],
            "",
        ),
        (
            vec![("Twice.java", twice), ("Main.java", format!("public class Main {{ {calls} }}"))],
            "",
        ),
    ] {
        let desk = java("java Twice", DOUBLES);
        for (name, source) in &files {
            desk.write(&format!("work/{name}"), source);
        }
        let report = desk.check("hw work");
        assert_eq!(report.outcomes(), "pass", "{files:?}");
        let found = report.json["notes"][0].as_str().unwrap_or_default();
        assert!(found.contains(note) && found.is_empty() == note.is_empty(), "{found}");
    }
}

#[test]
fn java_saved_as_windows_1252_prints_what_its_author_typed() {
    if have("javac") {
        let desk = java("java Twice", "| It’s 5 €\n= exit");
        let source = b"class Twice { public static void main(String[] a) { System.out.println(\"It\x92s 5 \x80\"); } }";
        assert_eq!(desk.write("work/Twice.java", source).check("hw work").outcomes(), "pass");
    }
}

#[test]
fn what_a_shell_tries_as_it_starts_casts_no_doubt_on_a_wrong_answer() {
    if !have("bash") {
        return;
    }
    let desk = Desk::with_program("", "t.sh", "run = 'bash t.sh'", &["> 4\n| 8\n= exit"]);
    let report = desk.write("work/t.sh", "read n; echo $((3 * n))").check("hw work");
    assert_eq!((report.outcomes().as_str(), &report.json["final"]), ("wrong-output", &true.into()));
}
