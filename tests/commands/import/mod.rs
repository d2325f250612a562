mod autotest;
mod check50;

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
fn a_legacy_kattis_problem_keeps_its_time_limit_and_a_deep_stack() {
    let desk = Desk::new();
    desk.write("suite/problem.yaml", "name: Deep").write("suite/.timelimit", "\u{feff}6\r\n");
    desk.write("suite/data/sample/1.in", "").write("suite/data/sample/1.ans", "1000000");
    import(&desk, 0);
    let manifest = desk.read("hw/assignment.toml");
    assert!(manifest.contains("cpu_seconds = 6\n") && manifest.contains("-O2"), "{manifest}");
    let deep = "#include <stdio.h>
int depth(int n) {
    volatile int own = 1;
    if (n == 0) return 0; int below = depth(n - 1); return below + own;
}
int main(void) { printf(\"%d\\n\", depth(1000000)); }";
    assert_eq!(desk.write("student/main.c", deep).check("hw student").outcomes(), "pass");

    let limited = format!("ulimit -s 8192; {EXERCISER} check hw student 2>said || test $? -ge 2");
    assert!(desk.shell(&limited).read("said").contains("this account allows 8 MB"));

    let usual = manifest.replace("stack_megabytes", "# stack_megabytes").replace("-O2", "-O0");
    desk.write("hw/assignment.toml", usual);
    let report = stdout(&desk.exerciser("check hw student").assert());
    assert!(report.contains("it ran out of stack"), "{report}");
    assert!(!report.contains("index") && !report.contains("braces"), "{report}");
}

#[test]
fn java_gets_the_stack_that_the_manifest_names() {
    if !have("javac") {
        return;
    }
    let keys = "build = 'javac Main.java'\nrun = 'java Main'";
    let limits = "limits.stack_megabytes = 200";
    let desk = Desk::with_program(limits, "Main.java", keys, &["| 500000\n= exit"]);
    desk.write(
        "student/Main.java",
        "public class Main { static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }
         public static void main(String[] a) { System.out.println(depth(500000)); } }",
    );
    assert_eq!(desk.check("hw student").outcomes(), "pass");
}

#[test]
fn a_classroom_workflow_gives_its_steps_as_tests() {
    let workflow = r#"name: Autograding Tests
on: [push]
jobs:
  run-autograding-tests:
    steps:
    - uses: actions/checkout@v4
    - run: cc main.c -o add
    - uses: classroom-resources/autograding-io-grader@v1
      with:
        test-name: exact
        setup-command: ''
        command: "./add"
        input: |
          1
          2
        expected-output: 'Sum: 3'
        comparison-method: exact
        timeout: 1
        max-score: 1
    - uses: classroom-resources/autograding-io-grader@v1
      with: {test-name: holds, command: ./add, input: 2 2, expected-output: 4,
             comparison-method: contains, timeout: 1, max-score: 2}
    - uses: classroom-resources/autograding-command-grader@v1
      with: {test-name: script, command: sh tests/run.sh, timeout: 1, max-score: 4}
    - uses: classroom-resources/autograding-python-grader@v1
      with: {max-score: 8}
      name: units
    - uses: classroom-resources/autograding-command-grader@v1
      with: {test-name: secret, command: './add ${{ secrets.KEY }}'}
    - uses: classroom-resources/autograding-grading-reporter@v1
"#;
    let desk = Desk::new();
    desk.write("suite/.github/workflows/classroom.yml", workflow.replace('\n', "\r\n"));
    desk.write("suite/tests/run.sh", "echo 1 1 | ./add | grep -q 2");
    let summary = import(&desk, 1);
    for line in
        ["units: it runs unit tests", "secret: it holds a ${{", "3 cases, worth 7 marks in all"]
    {
        assert!(summary.contains(line), "{summary}");
    }
    assert_eq!(earned(&desk, ADD), 7.0);
    assert_eq!(earned(&desk, &ADD.replace("Sum", "Total")), 6.0);
}

#[test]
fn a_workflow_that_leaves_its_tests_to_the_json_file_is_no_second_suite() {
    let desk = classroom(json!([{"name": "runs", "run": "true"}]));
    let workflow = "jobs:\n  build:\n    steps:\n      - uses: education/autograding@v1";
    desk.write("suite/.github/workflows/classroom.yml", workflow);
    assert!(import(&desk, 0).contains("1 case"));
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
        {"name": "fetches", "setup": "npm install jest", "run": "true"},
        {"name": "later", "run": "jest b.js"},
        {"name": "looks", "run": "./a.out", "output": "a(?=b)", "comparison": "regex"},
    ]));
    desk.write("suite/tests/1.txt", "1 2").write_main("suite/main.c", "");
    desk.write("suite/tests/run.sh", "echo 1 1 | ./a.out");
    let summary = import(&desk, 1);
    for line in ["installs: it runs unit tests", "later: it needs \"jest\"", "looks: its output"] {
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

#[test]
fn no_total_is_final_until_staff_remove_what_was_left_out() {
    let desk = Desk::new();
    desk.write("suite/1.in", "1 2").write("suite/1.out", "Sum: 3\n").write("suite/2.in", "");
    import(&desk, 1);
    desk.write_main("class/ann/main.c", ADD)
        .exerciser("grade hw class --out marks")
        .assert()
        .success();
    assert!(desk.read("marks/marks.csv").contains("1,incomplete,"));
    desk.shell("grep -v 2.in: hw/assignment.toml > new; mv new hw/assignment.toml");
    assert_eq!(desk.check("hw class/ann").json["final"], true);
}

#[test]
fn pairs_that_are_called_hidden_or_private_stay_out_of_a_bundle() {
    let desk = Desk::new();
    for name in ["public/a", "Hidden/a", "private_tests/a", "hidden-1"] {
        desk.write(&format!("suite/{name}.in"), "1 2")
            .write(&format!("suite/{name}.out"), "Sum: 3\n");
    }
    import(&desk, 0);
    let mut bundle = desk.exerciser("bundle student hw --out public");
    bundle.assert().success().stdout(contains("1 public case, leaving out 3 hidden"));
    assert!(desk.read("hw/assignment.toml").contains("-std=gnu17"));
}
