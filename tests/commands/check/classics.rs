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
