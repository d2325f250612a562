//! Failures of Python, Java and C++ programs, in plain words and at the student's line.

use crate::support::{Desk, have, stdout};

const JAVA_KEYS: &str = "build = 'javac Main.java'\nrun = 'java Main'";

#[test]
fn python_that_cannot_start_does_not_build() {
    if !have("python3") {
        return;
    }
    let desk = Desk::with_python("", &["| Hi\n= exit"]);
    desk.write("work/broken.py", "def f(:\n");
    for (source, outcomes, said) in [
        (&b"print('Hi')"[..], "pass", ""),
        (b"def f():\n    import broken\nprint('Hi')", "pass", ""),
        (b"import broken\nprint('Hi')", "build blocked", "broken.py:1: error: SyntaxError"),
        (b"if True:\nprint('Hi')", "build blocked", "main.py:2: error: IndentationError"),
        (
            b"print('Hi')\nprint('caf\xe9')",
            "build blocked",
            "main.py:2: error: this file is not saved as UTF-8",
        ),
        (b"\xff\xfep\0r\0", "build blocked", "Save it as UTF-8"),
        (b"def main():\n    print('Hi')\n", "build blocked", "nowhere to start"),
    ] {
        desk.write("work/main.py", source);
        assert_eq!(desk.check("hw work").outcomes(), outcomes, "{said}");
        assert!(stdout(&desk.exerciser("check hw work").assert()).contains(said), "{said}");
    }
}

#[test]
fn a_file_of_definitions_may_be_run_with_pythons_own_prompt() {
    if have("python3") {
        let desk = Desk::with_program(
            "stderr = 'shown'",
            "main.py",
            "run = 'python3 -i main.py'",
            &[">> f()\n| 3\n= exit"],
        );
        assert_eq!(desk.write("main.py", "def f(): return 3").check("hw").outcomes(), "pass");
    }
}

#[test]
fn a_python_exception_is_placed_at_the_students_line_and_not_in_the_library() {
    if have("python3") {
        let desk = Desk::with_python("", &["| Hi\n= exit"]);
        desk.write(
            "main.py",
            "import os\ndef home():\n    return os.environ['NOWHERE']\nprint(home())\n",
        );
        let text = stdout(&desk.exerciser("check hw").assert());
        assert!(
            text.contains("where: main.py:3, in home: the dictionary has no key 'NOWHERE'"),
            "{text}"
        );
        assert!(!text.contains("__getitem__"), "{text}");
    }
}

#[test]
fn java_is_told_of_its_line_and_of_a_main_that_will_not_do() {
    if !have("javac") {
        return;
    }
    let desk = Desk::with_program("", "Main.java", JAVA_KEYS, &["> four\n| Hi\n= exit"]);
    let body = "void main(String[] a) {\nnew java.util.Scanner(System.in).nextInt(); } }";
    desk.write("Main.java", format!("class Main {{ public static {body}"));
    let text = stdout(&desk.exerciser("check hw").assert());
    assert!(
        text.contains("where: Main.java:2, in main: the next input is not of the kind"),
        "{text}"
    );
    assert!(!text.contains("\\t") && !text.contains("Scanner.java"), "{text}");

    let report =
        desk.write("Main.java", format!("class Main {{ private static {body}")).check("hw");
    assert_eq!(report.outcomes(), "build blocked");
    assert!(report.message(0).contains("public static void main"));
}

#[test]
fn an_uncaught_cpp_exception_is_named() {
    if have("c++") {
        let desk = Desk::with_program("build.compiler = 'c++'", "main.cpp", "", &["| Hi\n= exit"]);
        let report = desk
            .write("main.cpp", "#include <string>\nint main() {\nreturn std::stoi(\"x\"); }")
            .check("hw");
        assert_eq!(report.outcomes(), "crash");
        assert!(report.message(0).contains("uncaught error, \"std::invalid_argument: stoi\""));
        assert!(
            report.message(0).contains("main.cpp:3, in main: it turns text that is not a number"),
            "{}",
            report.message(0)
        );
    }
}

#[test]
fn a_python_main_that_can_never_be_called_is_a_failure_to_build() {
    if !have("python3") {
        return;
    }
    let desk = Desk::with_program("", "main.py", "run = 'python3 main.py'", &["| 1\n= exit"]);
    for (ending, outcomes) in [
        ("main", "build blocked"),
        ("if __name__ == 'main':\n    main()", "build blocked"),
        ("if __name__ == '__main__':\n    main", "build blocked"),
        ("if __name__ == 'main':\n    pass\nelse:\n    main()", "pass"),
    ] {
        desk.write("work/main.py", format!("def main():\n    print(1)\n{ending}\n"));
        assert_eq!(desk.check("hw work").outcomes(), outcomes, "{ending}");
    }
}
