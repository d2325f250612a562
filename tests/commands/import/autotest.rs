use predicates::str::contains;

use super::import;
use crate::support::*;

const TESTS: &str = r#"
# Adding
files=add.c
compilers=[["no-such-compiler"], ["cc", "-Wall"]]
max_cpu_seconds=2
_word="Sum"

plain stdin="1 2\n" expected_stdout=f"{_word}: 3\n"
stored stdin=["numbers"] expected_stdout=["stored.out"]  # in files
older
loose stdin='2 2' ignore_case=True ignore_whitespace=1 ignore_blank_lines=yes
loose expected_stdout="""
SUM : 4
"""
writes arguments=out.txt stdin="0 0" expected_stdout="Sum: 0\n" expected_files={
    "out.txt": "0\n",
}
complains command="./add < words" expected_stdout="" expected_stderr="No numbers\n"
filtered expected_stdout="" postprocess_output_command=sort
computed expected_stdout=f"{6 * 7}"
unfinished stdin="1 1"
"#;

const ADD: &str = r#"#include <stdio.h>
int main(int count, char **words) {
    int a, b;
    if (scanf("%d %d", &a, &b) != 2) return fputs("No numbers\n", stderr);
    printf("Sum: %d\n", a + b);
    if (count > 1) fprintf(fopen(words[1], "w"), "%d\n", a + b);
    return 7;
}"#;

#[test]
fn tests_keep_their_files_and_what_they_ignore() {
    let desk = Desk::new();
    desk.write("suite/tests.txt", format!("\u{feff}{}", TESTS.replace('\n', "\r\n")));
    desk.write("suite/numbers", "3 4").write("suite/stored.out", "Sum: 7\r\n");
    desk.write("suite/older.stdin", "4 4").write("suite/older.expected_stdout", "Sum: 8\n");
    desk.write("suite/words", "no").write("suite/add.c", ADD);
    let summary = import(&desk, 1);
    for line in [
        "filtered: its `postprocess_output_command`",
        "computed: its `expected_stdout` has an f-string",
        "unfinished: it has no `expected_stdout`",
        "a student's own: words.",
    ] {
        assert!(summary.contains(line), "{summary}");
    }
    for (from, to, earned) in [
        ("7", "0", 6.0),
        (r#"%d\n", a"#, r#"%d \n", a"#, 6.0),
        ("Sum: ", r"\nsum:", 2.0),
        ("return 7", r#"fputs("debug", stderr)"#, 1.0),
        ("a + b", "a - b", 2.0),
    ] {
        desk.write("student/add.c", ADD.replace(from, to));
        assert_eq!(desk.check("hw student").number("earned"), earned, "{to}");
    }
}

#[test]
fn a_script_is_run_as_it_stands() {
    let desk = Desk::new();
    let tests = "files=greet.sh\na arguments=Ann Bo environment_set={'WORD': 'Hi'} \\\n expected_stdout='Hi Bo\\n'";
    import(desk.write("suite/tests.txt", tests), 0);
    desk.write("student/greet.sh", "#!/bin/sh\necho $WORD $2");
    assert_eq!(desk.check("hw student").outcomes(), "pass");
}

#[test]
fn a_file_that_cannot_be_read_is_refused_with_its_line() {
    let doubling = "_a='x'\n".to_owned() + &"_a=f'{_a}{_a}'\n".repeat(40);
    let desk = Desk::new();
    for (text, message) in [
        ("files=a.c\none stdin=\"1\n2\"".to_owned(), "tests.txt:2: this string is never closed"),
        ("one stdin=['a' 'b']".to_owned(), "expected a comma or ]"),
        ("Some notes on the tests".to_owned(), "expected name=value"),
        (format!("a={}", "[".repeat(100_000)), "nested over 32 deep"),
        (doubling, "the f-strings come to over"),
    ] {
        let mut command = desk.write("tests.txt", text).exerciser("import tests.txt --out hw");
        command.assert().code(2).stderr(contains(message));
    }
}

#[test]
fn it_has_autotests_path_stack_stored_outputs_and_supplied_files() {
    let desk = Desk::new();
    let tests = "files=deep.c main.c\nstack arguments=100000 expected_stdout='100000\\n'\n\
        bare command='deep 3' expected_stdout='3\\n'\nstored arguments=4\n";
    let main = "#include <stdio.h>\n#include <stdlib.h>\nint depth(int);\n\
        int main(int n, char **v) { printf(\"%d\\n\", depth(atoi(v[1]))); }";
    desk.write("suite/tests.txt", tests)
        .write("suite/stored.stdout", "4\n")
        .write("suite/main.c", main);
    import(&desk, 0);
    let deep =
        "int depth(int n) { volatile char pad[100] = {1}; return n ? depth(n - 1) + pad[0] : 0; }";
    desk.write("work/deep.c", deep).write("work/main.c", "int main(void) {}");
    assert_eq!(desk.check("hw work").outcomes(), "pass pass pass");
}

#[test]
fn comparing_only_digits_passes_over_a_degree_sign() {
    let desk = Desk::new();
    desk.write(
        "suite/tests.txt",
        "files=t.c\nt compare_only_characters=0123456789 expected_stdout='20\\n'",
    );
    import(&desk, 0);
    assert_eq!(desk.write_main("work/t.c", r#"puts("20°C");"#).check("hw work").outcomes(), "pass");
}

#[test]
fn a_solution_is_not_handed_out_under_any_name() {
    let desk = Desk::new();
    desk.write("suite/tests.txt", "files=add.c\nt1 stdin='1 2' expected_stdout='Sum: 3\\n'");
    desk.write("suite/solution.c", ADD).write("suite/v2.c", ADD).write("suite/util.c", "int one;");
    import(&desk, 0);
    assert!(!desk.path("hw/provided/solution.c").exists());
    let mut bundle = desk.exerciser("bundle student hw --out public");
    bundle.assert().code(2).stderr(contains("provided/v2.c passes every case as add.c"));
    assert!(!desk.path("public").exists());
    desk.shell("rm hw/provided/v2.c");
    bundle.assert().success();
}
