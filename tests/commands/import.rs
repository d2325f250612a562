use predicates::str::contains;
use serde_json::{Value, json};

use crate::support::*;

const ADD: &str = r#"int a, b; scanf("%d %d", &a, &b); printf("Sum: %d\n", a + b);"#;

/// Imports `suite` into `hw`, and gives the summary.
fn import(desk: &Desk, status: i32) -> String {
    stdout(&desk.exerciser("import suite --out hw").assert().code(status))
}

/// What a `main.c` with this body earns, hidden cases and all.
fn earned(desk: &Desk, body: &str) -> f64 {
    desk.write_main("student/main.c", body).check("hw student --all").number("earned")
}

fn classroom(tests: Value) -> Desk {
    let desk = Desk::new();
    let text = format!("\u{feff}{:#}", json!({ "tests": tests })).replace('\n', "\r\n");
    desk.write("suite/.github/classroom/autograding.json", text);
    desk
}

#[test]
fn out_files_are_compared_exactly_however_they_were_saved_or_sorted() {
    let desk = Desk::new();
    desk.write("suite/1.in", "1 2\n").write("suite/1.out", "Sum: 3\n");
    desk.write("suite/rules/a*.in", "\u{feff}2 2\r\n").write("suite/rules/a*.out", "Sum: 4\r\n");
    desk.write("suite/input/2.in", "3 4").write("suite/output/2.out", "Sum: 7\n");
    assert!(import(&desk, 0).contains("converted in 2 files"));
    assert_eq!(earned(&desk, ADD), 3.0);
    assert_eq!(desk.check("hw student").named("pass"), ["tests/1", "tests/2", "rules-2/a"]);
    assert_eq!(earned(&desk, &ADD.replace(r"\n", r" \n")), 0.0);
    desk.write("add.sh", "read a b; echo Sum: $((a + b))");
    assert_eq!(desk.check("hw -- sh add.sh").number("earned"), 3.0);
    desk.exerciser("import suite --out hw").assert().code(2).stderr(contains("already exists"));
}

#[test]
fn what_has_no_partner_is_listed_in_the_summary_and_the_manifest() {
    let desk = Desk::new();
    desk.write("suite/1.in", "").write("suite/1.out", "").write("elsewhere", "");
    desk.write("suite/\x1b[2J\n.in", "").write("suite/3.out", "").write("suite/4.out", "");
    desk.shell("ln -s ../elsewhere suite/4.in");
    let summary = import(&desk, 1);
    for line in [r"\e[2J\n.in: it has no .out", "3.out: no .in", "4.in is a link"] {
        assert!(summary.contains(line) && desk.read("hw/assignment.toml").contains(line), "{line}");
    }
}

#[test]
fn a_kattis_problem_keeps_its_flags_its_files_and_its_secrets() {
    let desk = Desk::new();
    desk.write("suite/problem.yaml", "validator_flags: float_tolerance 1e-2");
    desk.write("suite/data/sample/1.in", "1 2").write("suite/data/sample/1.ans", "sum:\n3.001");
    desk.write("suite/data/secret/test_group.yaml", "output_validator_args: [case_sensitive]");
    desk.write("suite/data/secret/1.in", "").write("suite/data/secret/1.ans", "Sum: 11");
    desk.write("suite/data/secret/1.yaml", "args: [my numbers.in]\nhint: Open the file.");
    desk.write("suite/data/secret/1.files/my numbers.in", "5 6");
    import(&desk, 0);
    let opening = r#"int main(int n, char **v) { if (n > 1) freopen(v[1], "r", stdin);"#;
    let source = format!("#include <stdio.h>\n{opening} {ADD} }}");
    desk.write("student/main.c", &source);
    assert_eq!(desk.check("hw student").number("possible"), 1.0);
    assert_eq!(desk.check("hw student --all").outcomes(), "pass pass");
    desk.write("student/main.c", source.replace("Sum", "SUM"));
    assert_eq!(desk.check("hw student --all").outcomes(), "pass wrong-output");
    assert_eq!(earned(&desk, &format!("{ADD} return 1;")), 0.0);
}

#[test]
fn a_suite_with_nothing_to_convert_says_why_and_writes_nothing() {
    let desk = Desk::new();
    desk.write("suite/notes.txt", "");
    desk.exerciser("import suite --out hw").assert().code(2).stderr(contains(".cs50.yaml"));
    desk.write("suite/problem.yaml", "validation: custom");
    desk.write("suite/data/secret/1.in", "").write("suite/data/secret/1.ans", "");
    assert!(import(&desk, 2).contains("custom validator"));
    desk.write("suite/.cs50.yml", "check50: true");
    assert!(import(&desk, 2).contains("Python"));
    assert!(!desk.path("hw").exists());
}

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

#[test]
fn classroom_tests_keep_their_points_and_comparisons() {
    let desk = classroom(json!([
        {"name": "exact", "setup": "cc main.c -o add", "run": "./add", "input": "1 2",
         "output": " Sum: 3\r\n", "comparison": "exact", "timeout": 0.1, "points": 1},
        {"name": "included", "run": "./add", "input": "2 2", "output": "4\n", "points": 2},
        {"name": "regex", "run": "./add", "input": "5 5", "output": r"^S\w+: 10$",
         "comparison": "regex", "points": "4"},
        {"name": "no points", "run": "./add", "input": "0 0", "output": "never", "points": null},
    ]));
    import(&desk, 0);
    assert!(desk.read("hw/assignment.toml").contains("cpu_seconds = 60"));
    assert_eq!(earned(&desk, ADD), 7.0);
    assert_eq!(earned(&desk, &ADD.replace("Sum", "Some")), 6.0);
    assert_eq!(earned(&desk, &format!("{ADD} return 1;")), 0.0);
    desk.write("add.sh", "read a b; echo Sum: $((a + b))");
    assert_eq!(desk.check("hw -- sh add.sh").number("earned"), 7.0);
}

#[test]
fn classroom_tests_get_their_files_or_are_listed() {
    let desk = classroom(json!([
        {"name": "writes", "setup": "cc main.c", "run": "./a.out < tests/1.txt > sum.txt"},
        {"name": "reads", "run": "cat sum.txt", "output": "Sum: 3"},
        {"name": "script", "run": "sh tests/run.sh", "output": "Sum: 2"},
        {"name": "installs", "setup": "pip3 install pytest", "run": "pytest a.py"},
        {"name": "later", "run": "pytest b.py"},
        {"name": "looks", "run": "./a.out", "output": "a(?=b)", "comparison": "regex"},
    ]));
    desk.write("suite/tests/1.txt", "1 2").write_main("suite/main.c", "");
    desk.write("suite/tests/run.sh", "echo 1 1 | ./a.out");
    let summary = import(&desk, 1);
    for line in ["installs: it uses `pip3`", "later: it needs \"pytest\"", "looks: its output"] {
        assert!(summary.contains(line), "{summary}");
    }
    assert_eq!(earned(&desk, ADD), 3.0);
    assert_eq!(earned(&desk, ""), 1.0);
}

#[test]
fn files_that_are_broken_too_deep_or_too_large_are_refused() {
    let level = |n: usize| format!("a{}: &a{0} [{}]\n", n + 1, format!("*a{n}, ").repeat(9));
    let bomb = format!("a0: &a0 x\n{}", (0..20).map(level).collect::<String>());
    let desk = Desk::new();
    for (name, text, message) in [
        ("bomb.yaml", bomb, "aliases"),
        ("deep.yaml", "- ".repeat(100_000), "nested"),
        ("broken.yaml", "check50:\n  checks: [".to_owned(), "broken.yaml:"),
        ("deep.json", "[".repeat(100_000), "not valid JSON"),
        ("large.json", " ".repeat(5_000_001), "over the limit"),
    ] {
        let mut command = desk.write(name, text).exerciser(&format!("import {name} --out hw"));
        command.assert().code(2).stderr(contains(message));
    }
}
