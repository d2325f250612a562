use std::collections::BTreeMap;

use assert_cmd::Command;
use predicates::prelude::PredicateBooleanExt;
use predicates::str::contains;
use serde_json::Value;

use super::{ADD, earned, import};
use crate::support::*;

#[test]
fn a_check50_check_is_one_mark_for_all_of_its_runs() {
    let desk = Desk::new();
    let checks = r#"check50:
  checks:
    compiles:
      - {run: cc main.c -o add, exit: 0}
    ../adds:
      - &first {run: ./add, stdin: [1, 2], stdout: 'Sum: 3\n', exit: 0}
      - {<<: *first, stdin: -1 -2, stdout: "-3"}
    ignores arguments:
      - {run: cc main.c -o add && ./add 'a b', stdin: 2 2, stdout: 4}
    misspelt:
      - {run: ./add, stdot: 4}
"#;
    desk.write("suite/.cs50.yaml", format!("\u{feff}{}", checks.replace('\n', "\r\n")));
    assert!(import(&desk, 1).contains(r#"misspelt: check50 has no key "stdot""#));
    assert_eq!(earned(&desk, &ADD.replace("printf(", "fprintf(stderr, ")), 3.0);
    assert_eq!(earned(&desk, &ADD.replace("a + b", "abs(a + b)")), 2.0);
    assert_eq!(earned(&desk, "not C"), 0.0);
    desk.write_main("add.c", ADD).shell("cc add.c -o add");
    assert_eq!(desk.check("hw -- ./add").number("earned"), 3.0);
}

#[test]
fn a_check50_run_finds_the_files_that_earlier_runs_left() {
    let desk = Desk::new();
    let checks = "check50:
  checks:
    remembers:
      - run: cc main.c -o log
      - {run: ./log, stdin: a, stdout: 1 so far}
      - {run: ./log, stdin: b, stdout: 2 so far}
    saves:
      - run: cc main.c -o log
      - {run: ./log, stdin: z, exit: 0}
      - {run: cat saved, stdout: z}
";
    desk.write("suite/.cs50.yaml", checks);
    import(&desk, 0);
    let log =
        r#"FILE *f = fopen("saved", "a"); fputc(getchar(), f); printf("%ld so far", ftell(f));"#;
    assert_eq!(earned(&desk, log), 2.0);
    assert_eq!(earned(&desk, &log.replace(r#""a""#, r#""w""#)), 1.0);
    assert_eq!(earned(&desk, &format!("{log} return 1;")), 1.0);
}

/// A problem whose checks are this module.
fn python_checks(module: &str) -> Desk {
    let desk = Desk::new();
    desk.write("suite/.cs50.yaml", "check50: true").write("suite/__init__.py", module);
    desk
}

/// Whether each check passes for the work in `student`, by the real check50.
fn verdicts_of_check50(desk: &Desk) -> BTreeMap<String, bool> {
    let mut command = Command::new("check50");
    command.current_dir(desk.path("student")).env("CHECK50_PATH", desk.path("check50"));
    let output = command.env("CHECK50_WORKERS", "4").args(["--dev", "../suite", "-o", "json"]);
    let report: Value = serde_json::from_slice(&output.output().unwrap().stdout).unwrap();
    let results = report["results"].as_array().unwrap_or_else(|| panic!("{report}")).iter();
    results.map(|it| (it["name"].as_str().unwrap().to_owned(), it["passed"] == true)).collect()
}

/// The same by the imported assignment. A check's last group has its name, perhaps with a number.
fn our_verdicts(desk: &Desk) -> BTreeMap<String, bool> {
    let mut verdicts = BTreeMap::new();
    for row in desk.check("hw student --all").rows() {
        let check = row["name"].as_str().unwrap().split(['/', '-']).next().unwrap();
        *verdicts.entry(check.to_owned()).or_insert(true) &= row["verdict"] == "pass";
    }
    verdicts.remove("build");
    verdicts
}

/// Each program is `right` with one replacement, and fails that many checks.
fn agree_with_check50(desk: &Desk, file: &str, right: &str, changes: &[(&str, &str, usize)]) {
    for (from, to, failures) in changes {
        assert!(right.contains(from));
        desk.write(&format!("student/{file}"), right.replace(from, to));
        let ours = our_verdicts(desk);
        assert_eq!(ours.values().filter(|passed| !**passed).count(), *failures, "{to}: {ours:?}");
        if have("check50") {
            assert_eq!(ours, verdicts_of_check50(desk), "{to}");
        }
    }
}

const STAIRS: &str = r##"
import check50
import check50.c

@check50.check()
def exists():
    """stairs.c exists"""
    check50.exists("stairs.c")
    check50.include("two.txt", "step.h")

@check50.check(exists)
def compiles():
    check50.c.compile("stairs.c", cc="cc")
    return "./stairs"

@check50.check(compiles)
def refuses_zero(command):
    """refuses a height of 0, and then takes 2"""
    check50.run(command).stdin("0").reject().stdin("2").stdout(open("two.txt"), regex=False).exit(0)

@check50.check(compiles)
def counts():
    for height in (1, 3):
        check50.run("./stairs").stdin(str(height)).stdout(height * (height + 1) // 2).exit()

@check50.check(counts)
def in_order():
    run = check50.run("./stairs").stdin("2", prompt=False)
    run.stdout("(?<!#)#\n", "#\n").stdout(r"^#{2}\s+Blocks: \d+\s*$").stdout(check50.EOF)

@check50.check(compiles)
@check50.hidden("Try the end of input.")
def ends():
    check50.run("./stairs", env={"QUIET": "a b"}).stdin(check50.EOF).exit(1)
"##;

#[test]
fn python_checks_of_a_c_program_give_the_verdicts_of_check50() {
    if !have("python3") || !has_sandbox() {
        return;
    }
    let desk = python_checks(STAIRS);
    desk.write("suite/two.txt", "#\n##\n").write("suite/step.h", "#define STEP '#'");
    assert!(import(&desk, 0).contains("worth 6 marks"));
    let right = r#"#include <stdio.h>
#include <stdlib.h>
#include "step.h"
int main(void) {
    int n, all = 0;
    do { printf("Height: "); if (scanf("%d", &n) != 1) return 1; } while (n < 1);
    for (int i = 1; i <= n; i++, puts("")) for (int j = 0; j < i; j++, all++) putchar(STEP);
    printf("Blocks: %d\n", all);
    return 0;
}"#;
    let changes = [
        ("int n", "int n", 0),
        ("return 0", "abort()", 1),
        ("return 0", "return *(int *) 0", 3),
        ("printf(\"Height: \")", "", 4),
        ("all = 0", "all = 10", 2),
        ("int n", "not C", 5),
        ("n < 1", "n < 0", 1),
    ];
    agree_with_check50(&desk, "stairs.c", right, &changes);
    let report = stdout(&desk.exerciser("check hw student").assert());
    assert!(report.contains("After you typed 0, your program ended, where it should have refused"));
    assert!(!report.contains("ends/"), "{report}");

    desk.shell("mv student/stairs.c student/other.c");
    assert!(our_verdicts(&desk).values().all(|passed| !passed));
}

#[test]
fn python_checks_from_another_problem_give_the_verdicts_of_check50() {
    if !have("python3") || !has_sandbox() {
        return;
    }
    let desk =
        python_checks("import check50\ncheck50.import_checks('../base')\nfrom base import *");
    let base = r#"
import check50, check50.py
from pexpect import EOF
from re import escape

@check50.check()
def compiles():
    check50.py.compile("note.py")

@check50.check(compiles)
def saves():
    check50.run("python3 note.py").stdin("a <b>").stdout(f"^{escape('Saved: a <b>')}\\s").kill()

@check50.check(saves)
def remembers():
    with open("title", "w") as file:
        file.write("Notes")
    check50.run("python3 note.py").stdin("c").stdout("Notes").stdout(2).exit()
"#;
    desk.write("base/.cs50.yaml", "check50: true").write("base/__init__.py", base);
    import(&desk, 0);
    let right = "import os
note = input('Note: ')
with open('notes', 'a') as file: print(note, file=file)
print('Saved:', note)
if os.path.exists('title'): print(open('title').read(), len(open('notes').readlines()))
# end";
    let changes =
        [("# end", "", 0), ("# end", "1 / 0", 0), ("'a'", "'w'", 1), ("Saved", "So Saved", 2)];
    agree_with_check50(&desk, "note.py", right, &changes);
}

#[test]
fn a_simple_check_passes_right_output_before_an_abort_unless_it_names_a_status() {
    let desk = Desk::new();
    let checks = "check50:
  checks:
    any: [{run: cc main.c -o add && ./add, stdin: 1 2, stdout: 3}]
    zero: [{run: cc main.c -o add && ./add, stdin: 1 2, stdout: 3, exit: 0}]";
    desk.write("suite/.cs50.yaml", checks);
    import(&desk, 0);
    assert_eq!(earned(&desk, &format!("{ADD} abort();")), 1.0);
    assert_eq!(earned(&desk, &format!("{ADD} raise(SIGSEGV);")), 0.0);
    assert_eq!(earned(&desk, &format!("{ADD} putchar(255); puts(\"!\");")), 0.0);
}

#[test]
fn each_python_check_that_cannot_be_converted_is_named_with_its_reason() {
    if !have("python3") || !has_sandbox() {
        return;
    }
    let refused = [
        ("if 'x' in check50.run('./a').stdout(): pass", "it inspects the program's output"),
        ("re.search('x', check50.run('./a').stdout())", "it inspects the program's output"),
        ("if check50.run('./a').exit() == 0: pass", "it inspects the program's output or status"),
        ("open('a.c').read()", "it uses the student's file a.c"),
        ("os.path.exists('a.c')", "it uses the student's file a.c"),
        ("glob.glob('*.c')", "it lists the student's files"),
        ("os.system('true')", "it starts a program"),
        ("check50.c.valgrind('./a')", "it runs valgrind"),
        ("check50.hash('a.c')", "it uses check50.hash"),
        ("check50.run('./a').stdout('(?a)x')", "is not a pattern"),
        ("a = check50.run('./a'); check50.run('./b'); a.exit()", "it runs two programs at once"),
        ("with suppress(check50.Missing): check50.run('./a').stdout('x')", "it catches a failure"),
        ("while True: pass", "it does not end"),
        ("check50.include('../private')", "it stops with PermissionError"),
    ];
    let mut module =
        "import check50, check50.c, glob, os, re\nfrom contextlib import suppress\n".to_owned();
    for (number, (body, _)) in refused.iter().enumerate() {
        module += &format!("@check50.check()\ndef c{number}():\n    {body}\n");
    }
    module += "@check50.check(c0)\ndef later(): pass\n@check50.check()\ndef fine(): print('{')\n";
    let desk = python_checks(&format!("\u{feff}{}", module.replace('\n', "\r\n")));
    let summary = import(desk.write("private", "secret"), 1);
    for (number, (_, why)) in refused.iter().enumerate() {
        let line = summary.lines().find(|line| line.starts_with(&format!("  c{number}: ")));
        assert!(line.is_some_and(|line| line.contains(why)), "{why}: {summary}");
    }
    assert!(summary.contains("later: it depends on c0") && summary.contains("1 case"), "{summary}");

    desk.write("suite/__init__.py", "import check50_junit").shell("rm -r hw");
    assert!(import(&desk, 2).contains("No module named 'check50_junit'"));
}

#[test]
fn a_library_that_the_machine_lacks_is_no_students_zero() {
    let desk = Desk::new();
    desk.write("suite/.cs50.yaml", "check50:\n  checks:\n    a: [{run: cc main.c -lnot_here}]");
    import(&desk, 0);
    let mut check = desk.write_main("student/main.c", "").exerciser("check hw student");
    check
        .assert()
        .failure()
        .stderr(contains("cannot build even an empty program").and(contains("-lnot_here")));
}

#[test]
fn a_run_that_was_killed_does_not_spin_when_a_later_one_repeats_it() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    let checks = "import check50\n@check50.check()\ndef both():\n    'both'
    check50.run('python3 m.py').stdin('cat').stdout('Number:').kill()
    check50.run('python3 m.py').stdin('4').stdout('8').exit(0)\n";
    desk.write("suite/.cs50.yaml", "check50: true").write("suite/__init__.py", checks);
    import(&desk, 0);
    let retries = "while True:\n    try:\n        n = int(input('Number: '))\n        break
    except:\n        pass\nprint(2 * n)\n";
    assert_eq!(desk.write("work/m.py", retries).check("hw work").outcomes(), "pass pass");
}
