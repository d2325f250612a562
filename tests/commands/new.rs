use predicates::str::contains;

use crate::support::*;

/// Each asks for two numbers and prints their sum.
const SOLUTIONS: [(&str, &str, &str); 7] = [
    (
        "cc",
        "sum.c",
        "#include <stdio.h>\nint main(void) { int a, b; printf(\"Numbers: \"); scanf(\"%d %d\", &a, &b); printf(\"Sum %d\\n\", a + b); }",
    ),
    (
        "c++",
        "sum.cpp",
        "#include <iostream>\nint main() { int a, b; std::cout << \"Numbers: \"; std::cin >> a >> b; std::cout << \"Sum \" << a + b << '\\n'; }",
    ),
    (
        "python3",
        "sum.py",
        "#!/no/such/python\na, b = map(int, input('Numbers: ').split())\nprint('Sum', a + b)",
    ),
    (
        "javac",
        "Sum.java",
        "public class Sum { public static void main(String[] x) { var in = new java.util.Scanner(System.in); System.out.print(\"Numbers: \"); int a = in.nextInt(), b = in.nextInt(); System.out.println(\"Sum \" + (a + b)); } }",
    ),
    (
        "rustc",
        "sum.rs",
        "fn main() { println!(\"Numbers:\"); let line = std::io::stdin().lines().next().unwrap().unwrap(); let (a, b) = line.split_once(' ').unwrap(); let [a, b] = [a, b].map(|n| n.parse::<i32>().unwrap()); println!(\"Sum {}\", a + b); }",
    ),
    (
        "node",
        "sum.js",
        "const io = require('readline').createInterface(process.stdin, process.stdout);\nio.question('Numbers: ', line => { const [a, b] = line.split(' ').map(Number); console.log('Sum', a + b); io.close(); });",
    ),
    ("bash", "sum.sh", "read -p 'Numbers: ' a b\necho \"Sum $((a + b))\"\n"),
];

#[test]
fn a_solution_in_each_language_becomes_an_assignment_that_tells_right_from_wrong() {
    for (_, name, source) in SOLUTIONS.into_iter().filter(|(tool, ..)| have(tool)) {
        let desk = Desk::new();
        desk.write(name, source).exerciser("new hw --reference").arg(name).assert().success();
        desk.exerciser("record hw small")
            .write_stdin("3 4\n")
            .assert()
            .success()
            .stdout(contains("| Sum 7"));
        // The right one has another name, and was saved on Windows.
        let own_name = format!("right/{}", name.replace("um.", "ummer."));
        desk.write(
            &own_name,
            format!(
                "\u{feff}{}",
                source.replace("class Sum", "class Summer").replace('\n', "\r\n")
            ),
        );
        desk.write(&format!("wrong/{name}"), source.replace("a + b", "a * b"));
        assert_eq!(desk.check("hw right").number("earned"), 10.0, "{name}");
        assert_eq!(desk.check(&format!("hw wrong/{name}")).outcomes(), "wrong-output", "{name}");
    }
}

#[test]
fn the_files_that_a_solution_includes_or_imports_come_with_it() {
    let desk = Desk::new();
    desk.write(
        "main.c",
        "#include <stdio.h>\n#include \"twice.h\"\nint main(void) { printf(\"%d\\n\", twice(4)); }",
    );
    desk.write("twice.h", "int twice(int);").write("twice.c", "int twice(int n) { return 2 * n; }");
    desk.write("main.py", "from tools.twice import twice\nprint(twice(4))");
    desk.write("tools/twice.py", "def twice(n): return 2 * n").write("private.py", "print(1)");
    for name in ["main.c", "main.py"].into_iter().filter(|_| have("python3")) {
        desk.exerciser(&format!("new hw-{name} --reference {name}")).assert().success();
        desk.exerciser(&format!("record hw-{name} only"))
            .write_stdin("")
            .assert()
            .success()
            .stdout(contains("| 8"));
        assert_eq!(desk.check(&format!("hw-{name} {name}")).outcomes(), "pass");
    }
    assert!(!desk.path("hw-main.py/reference/private.py").exists());
}

#[test]
fn java_builds_however_its_classes_are_laid_out() {
    let (tool, name, source) = SOLUTIONS[3];
    if have(tool) {
        let desk = Desk::new();
        desk.write(name, source).exerciser("new hw --reference Sum.java").assert().success();
        desk.exerciser("record hw small").write_stdin("3 4\n").assert().success();
        desk.write("work/src/hw/Sum.java", format!("package hw;\n{source}"));
        assert_eq!(desk.check("hw work").outcomes(), "pass");

        let main =
            source.replace("class Sum", "class Main").replace("(a + b)", "model.Sum.of(a, b)");
        desk.write("ide/src/app/Main.java", format!("package app;\n{main}"));
        desk.write("ide/src/model/Sum.java", b"package model; // Jos\xe9\npublic class Sum { public static int of(int a, int b) { return a + b; } }");
        desk.write("ide/src/model/Sum (1).java", "oops")
            .write("ide/test/SumTest.java", "import org.junit.Test;");
        assert_eq!(desk.check("hw ide").outcomes(), "pass");
    }
}

#[test]
fn an_uncaught_exception_is_a_crash_even_after_all_the_right_output() {
    for (index, last_words, throws, error) in [
        (2, "a + b)", "\n1 / 0", "ZeroDivisionError: division by zero"),
        (3, "(a + b));", "a /= 0;", "java.lang.ArithmeticException: / by zero"),
        (4, "a + b);", "panic!(\"oh dear\");", "oh dear"),
        (5, "a + b);", "null.x;", "TypeError: Cannot read"),
    ] {
        let (tool, name, source) = SOLUTIONS[index];
        if have(tool) {
            let desk = Desk::new();
            desk.write(name, source).exerciser("new hw --reference").arg(name).assert().success();
            desk.exerciser("record hw small").write_stdin("3 4\n").assert().success();
            let report = desk
                .write(name, source.replace(last_words, &format!("{last_words}{throws}")))
                .check("hw");
            assert_eq!(report.outcomes(), "crash", "{name}");
            assert!(
                !stdout(&desk.exerciser("check hw").assert()).contains("/exerciser-"),
                "{name}"
            );
            assert!(
                report.message(0).contains(&format!("uncaught error, \"{error}")),
                "{}",
                report.message(0)
            );
        }
    }
}

#[test]
fn a_built_in_assignment_is_copied_whole_under_its_new_name() {
    let desk = Desk::new();
    desk.exerciser("new lab7 --from lab6").assert().success();
    desk.exerciser("verify lab7").assert().success();
    assert_eq!(desk.check("lab7 --all lab7/reference").json["assignment"], "lab7");
}

#[test]
fn nothing_is_ever_overwritten() {
    let desk = Desk::new();
    desk.write("a.py", "print(1)").write("hw/assignment.toml", "mine").write("file", "mine");
    for call in ["new hw --reference a.py", "new hw --from lab6", "new file --from lab6"] {
        desk.exerciser(call).assert().code(2).stderr(contains("already exists"));
    }
    assert_eq!([desk.read("hw/assignment.toml"), desk.read("file")], ["mine", "mine"]);
    assert!(!desk.path("hw/reference").exists());
}

#[test]
fn an_unknown_language_or_two_programs_are_refused() {
    let desk = Desk::new();
    desk.write("a.hs", "main = pure ()")
        .write("two/a.py", "print(1)")
        .write("two/b.py", "print(2)");
    desk.exerciser("new hw --reference a.hs").assert().code(2).stderr(contains(".py, .java"));
    desk.exerciser("new hw --reference two")
        .assert()
        .code(2)
        .stderr(contains("name that file alone"));
    assert!(!desk.path("hw").exists());
}

#[test]
fn a_copy_keeps_the_late_policy_and_not_the_deadline() {
    let late = "[late]\ndue = 2020-03-04T17:00:00-05:00\npenalty_per_day = 0.1";
    let desk = Desk::with_assignment(late, &["| 1\n= exit"]);
    desk.exerciser("new next --from hw").assert().success().stdout(contains("old deadline"));
    let manifest = desk.read("next/assignment.toml");
    assert!(manifest.contains("penalty_per_day") && !manifest.contains("2020"), "{manifest}");
}

#[test]
fn a_header_in_angle_brackets_is_the_courses_and_comes_with_its_code() {
    let desk = Desk::new();
    let main =
        "#include <stdio.h>\n#include <kit.h>\nint main(void) { printf(\"%d\\n\", twice(2)); }";
    desk.write("solution/main.c", main).write("student/main.c", main);
    desk.write("solution/kit.h", "int twice(int n);");
    desk.write("solution/kit.c", "#include \"kit.h\"\nint twice(int n) { return 2 * n; }");
    let ways = ["solution", "solution/main.c", "solution/main.c solution/kit.c solution/kit.h"];
    for (number, named) in ways.iter().enumerate() {
        let made =
            desk.exerciser(&format!("new hw{number} --reference {named}")).assert().success();
        made.stdout(contains("Students are given kit.c, kit.h")).stderr("");
        desk.exerciser(&format!("record hw{number} four")).write_stdin("").assert().success();
        assert_eq!(desk.check(&format!("hw{number} student")).number("earned"), 10.0);
    }
}

#[test]
fn a_library_is_found_by_its_header_and_a_reference_that_cannot_build_is_warned_of() {
    if !have_header("cmocka.h") {
        return;
    }
    let desk = Desk::new();
    let headers = ["stdarg", "stddef", "setjmp", "stdint", "cmocka"];
    let headers = headers.map(|name| format!("#include <{name}.h>\n")).concat();
    desk.write("main.c", headers + "int main(void) { print_message(\"hi\\n\"); }");
    desk.exerciser("new hw --reference main.c")
        .assert()
        .success()
        .stdout(contains("with -lcmocka,"));
    desk.exerciser("record hw hi").write_stdin("").assert().success().stdout(contains("| hi"));

    desk.write("main.c", "#include <absent.h>\nint main(void) {}");
    desk.exerciser("new other --reference main.c").assert().success().stderr(contains("absent.h"));
}
