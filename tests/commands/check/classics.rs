//! The hints that come from building and running a program again in other ways.

use crate::support::{Desk, have, stdout};

/// Each row has an edit of `reference`, and what the report on that must say.
#[track_caller]
fn check(file: &str, reference: &str, inputs: &[&str], table: &[(&str, &str, &str)]) {
    let desk = Desk::new();
    desk.write(file, reference).exerciser(&format!("new hw --reference {file}")).assert().success();
    desk.write(
        "hw/assignment.toml",
        desk.read("hw/assignment.toml") + "[limits]\ncpu_seconds = 1\n",
    );
    for (index, input) in inputs.iter().enumerate() {
        desk.exerciser(&format!("record hw {index}")).write_stdin(*input).assert().success();
    }
    for (old, new, said) in table {
        assert!(reference.contains(old));
        desk.write(&format!("work/{file}"), reference.replacen(old, new, 1));
        let report = stdout(&desk.exerciser("check hw work").assert().code(1));
        assert!(report.contains(said), "{new}\n{report}");
    }
}

#[test]
fn the_classics_of_c_are_named_at_their_lines() {
    let reference = r#"#include <stdio.h>
int main(void) {
    int n, marks[3] = {0};
    int total = 0;
    scanf("%d", &n);
    if (n == 0) puts("None");
    for (int i = 0; i < 3; i++) total += n + i * i + marks[i];
    printf("Mean: %.2f\n", total / 3.0);
}"#;
    check(
        "mean.c",
        reference,
        &["0", "4", "7"],
        &[
            ("total / 3.0", "0.0 + total / 3", "mean.c:8: Both sides of this /"),
            ("n == 0", "n = 0", "mean.c:6: A single = is an assignment"),
            ("0) puts", "0); puts", "mean.c:6: The semicolon"),
            ("i < 3", "i <= 3", "index 3 is outside marks"),
            ("int total = 0;", "int total; puts(\"7\");", "uninitialized"),
            ("Mean", "M\u{435}an", "mean.c:8: This has the Cyrillic letter"),
            ("puts(", "putss(", "did you mean"),
            (
                "scanf(\"%d\", &n);",
                "scanf(\"%d\", &n); for (;;) fputs(\"debug\\n\", stderr);",
                "too much to stderr",
            ),
        ],
    );
}

#[test]
fn the_classics_of_python_are_named_at_their_lines() {
    if !have("python3") {
        return;
    }
    let reference = "n = int(input('N? '))\nprint(f'Twice: {n * 2}')\nwhile n > 0:\n    n -= 1\n";
    check(
        "twice.py",
        reference,
        &["3", "5"],
        &[
            ("int(input('N? '))", "input('N? ')", "twice.py:1: input() gives a string"),
            ("(f'", "('", "twice.py:2: Without an f"),
            ("n > 0", "True", "twice.py:3: This loop was still going round"),
        ],
    );
}

#[test]
fn the_classics_of_java_are_named_at_their_lines() {
    if !have("javac") {
        return;
    }
    let reference = r#"public class Main { public static void main(String[] a) {
    java.util.Scanner in = new java.util.Scanner(System.in);
    int age = in.nextInt(); in.nextLine();
    String answer = in.nextLine();
    System.out.println("Price: " + (answer.equals("yes") ? age : 99));
} }"#;
    check(
        "Main.java",
        reference,
        &["7\nyes", "8\nno"],
        &[
            (r#"answer.equals("yes")"#, r#"answer == "yes""#, "Main.java:5: == and != ask whether"),
            (
                "nextInt(); in.nextLine();",
                "nextInt();",
                "Main.java:4: This nextLine() reads the newline",
            ),
        ],
    );
}

#[test]
fn getline_after_cin_is_named_at_its_line() {
    if !have("c++") {
        return;
    }
    let reference = r#"#include <iostream>
int main() {
    int age; std::string name;
    std::cin >> age; std::cin.ignore();
    std::getline(std::cin, name);
    std::cout << name << " is " << age << "\n";
}"#;
    let table = [(" std::cin.ignore();", "", "age.cpp:5: This getline reads the newline")];
    check("age.cpp", reference, &["7\nAnn Lee", "8\nBo"], &table);
}

#[test]
fn a_mend_that_may_pass_by_luck_needs_other_cases_to_confirm_it() {
    let reference = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n);\nprintf(\"%d\\n\", n >= 5); }";
    check(
        "pass.c",
        reference,
        &["5", "4", "6", "0"],
        &[(">= 5", "> 5", "pass.c:3: This is off by one")],
    );
    let desk = Desk::with_assignment("", &["| 1\n= exit"]);
    desk.write_main("main.c", r#"int n = 5; printf("%d\n", n > 5);"#);
    assert!(!stdout(&desk.exerciser("check hw").assert().code(1)).contains("hint:"));
}

const SQUARES: &[&str] = &["3 1", "4 2", "6 5", "2 0", "9 3"];

#[test]
fn one_wrong_line_is_found_in_c_by_general_edits() {
    let reference = r#"#include <stdio.h>
int main(void) {
    int n, from, sum = 0;
    scanf("%d %d", &n, &from);
    for (int i = from; i <= n; i++)
        sum += i * i * (i + from);
    printf("%d\n", sum);
}"#;
    let table = [
        ("(i + from)", "(i + n)", "sum.c:6: A variable in this line"),
        ("i = from", "i = 1", "sum.c:5: A number in this line is fixed"),
        ("&n, &from", "&from, &n", "sum.c:4: The values in this line are in the wrong order"),
        ("%d %d", "%d,%d", "sum.c:4: The format in this line"),
        ("i <= n;", "i <= n + 2;", "sum.c:5: "),
        ("&n, &from", "&n, from", "sum.c:4: scanf needs to be told"),
        ("i++)", "i++) /* a\ncomment */ if (i > 9 || i < 2 || n) continue; else", "sum.c:6: "),
    ];
    check("sum.c", reference, SQUARES, &table);
}

#[test]
fn one_wrong_line_is_found_in_the_other_languages() {
    let cpp = "#include <iostream>\nint main() { int n, from, sum = 0; std::cin >> n >> from;\n\
        for (int i = from; i <= n; i++)\nsum += i * i * (i + from);\nstd::cout << sum << '\\n'; }";
    let java = "public class Main { static int sum(int n, int from) { int sum; sum = 0;\n\
        for (int i = from; i <= n; i++)\n\nsum += i * i * (i + from);\nif (n > 0) return sum; else return 0; }\n\
        public static void main(String[] a) { var in = new java.util.Scanner(System.in);\n\
        System.out.println(sum(in.nextInt(), in.nextInt())); } }";
    let python = "n, start = map(int, input().split())\ntotal = 0\nfor i in range(start, n + 1):\n    \
        total += i * i * (i + start)\nprint(total)";
    for (tool, file, reference, right) in [
        ("c++", "sum.cpp", cpp, "(i + from)"),
        ("javac", "Main.java", java, "(i + from)"),
        ("python3", "sum.py", python, "(i + start)"),
    ] {
        if have(tool) {
            let said = format!("{file}:4: A variable in this line");
            check(file, reference, SQUARES, &[(right, "(i + n)", &said)]);
        }
    }
}

fn sums() -> Desk {
    Desk::with_assignment(
        "",
        &["> 1\n| 1\n= exit", "> 2\n| 3\n= exit", "> 4\n| 10\n= exit", "> 7\n| 28\n= exit"],
    )
}

#[test]
fn where_edits_of_two_lines_each_work_both_are_named_and_neither_edit_is_shown() {
    let desk = sums();
    let body = "int n; scanf(\"%d\", &n);\nint sum = n * (n + 1) / 2 + 1;\nprintf(\"%d\\n\", sum);";
    desk.write_main("main.c", body);
    let report = stdout(&desk.exerciser("check hw -v").assert().code(1));
    assert_eq!(report.matches("any one of the lines").count(), 2, "{report}");
    assert!(!report.contains("- 1") && !report.contains("+ 0"), "{report}");
}

#[test]
fn an_edit_that_passes_the_failing_case_and_fails_another_is_no_hint() {
    let desk = sums();
    desk.write_main(
        "main.c",
        "int n; scanf(\"%d\", &n);\nputs(n < 2 ? \"1\" : n < 3 ? \"3\" : \"10\");",
    );
    assert!(!stdout(&desk.exerciser("check hw").assert().code(1)).contains("hint:"));
}

#[test]
fn a_crash_after_the_dialogue_went_astray_is_not_explained() {
    if !have("python3") {
        return;
    }
    let desk = Desk::with_python("", &["| Guess?\n> 3\n| Found\n| Name?\n> Ann\n= exit"]);
    desk.write(
        "student/main.py",
        "print('Guess?')\nwhile int(input()) != 5:\n    print('Lower\\nGuess?')",
    );
    let report = stdout(&desk.exerciser("check hw student").assert().code(1));
    assert!(report.contains("ValueError") && !report.contains("where:"), "{report}");
}

#[test]
fn a_stray_read_behind_wrong_output_is_told_of_and_not_blamed() {
    let desk = sums();
    desk.write_main("main.c", "int n, a[1] = {0}; scanf(\"%d\", &n);\nvolatile int idle = a[n]; (void) idle;\nputs(\"77\");");
    let report = stdout(&desk.exerciser("check hw").assert().code(1));
    assert!(report.contains("also: main.c") && !report.contains("where:"), "{report}");
}

#[test]
fn a_program_that_is_right_once_its_unset_variables_are_zero_has_a_cause_of_its_own() {
    let desk = sums();
    let program = r#"#include <stdio.h>
static void spoil(void) { volatile int junk[64]; for (int k = 0; k < 64; k++) junk[k] = 7; }
static void add(int n) {
    int sum;
    for (int i = 1; i <= n; i++) sum += i;
    printf("%d\n", sum);
}
int main(void) { int n; scanf("%d", &n); spoil(); add(n); }"#;
    desk.write("main.c", program);
    let report = stdout(&desk.exerciser("check hw").assert().code(1));
    assert!(report.contains("main.c:4: This variable is uninitialised"), "{report}");
    let json = stdout(&desk.exerciser("check hw --quick --format json").assert().code(1));
    assert_eq!(json.matches("\"unset-variable\"").count(), 4, "{json}");
    let decision = "\n[[decisions]]\ncause = \"unset-variable\"\nshare = 0.5\n";
    desk.write("hw/assignment.toml", desk.read("hw/assignment.toml") + decision);
    let report = stdout(&desk.exerciser("check hw --quick").assert().code(1));
    assert!(report.contains("such a failure keeps 50%"), "{report}");
}

#[test]
fn grade_searches_only_when_it_is_asked_to_and_then_keeps_what_it_found() {
    let desk = sums();
    desk.write_main(
        "class/ann/main.c",
        "int n; scanf(\"%d\", &n); printf(\"%d\\n\", n * (n - 1) / 2);",
    );
    for (flag, has_hint) in [("", false), (" --hints", true), ("", true)] {
        desk.exerciser(&format!("grade hw class --out marks{flag}")).assert().success();
        assert_eq!(
            desk.read("marks/feedback/ann.txt").contains("hint: main.c:"),
            has_hint,
            "{flag}"
        );
    }
}

#[test]
fn a_mend_that_passes_the_one_case_that_was_asked_for_is_no_hint() {
    if !have("python3") {
        return;
    }
    let desk = Desk::with_python("", &["> 1\n| E\n= exit", "> 75\n| 75\n= exit"]);
    desk.write(
        "student/main.py",
        "p = round(int(input()) / 100 * 100)\nprint('E' if p < 1 else p)",
    );
    let report = stdout(&desk.exerciser("check hw student --case 1").assert().code(1));
    assert!(!report.contains("hint:"), "{report}");
}
