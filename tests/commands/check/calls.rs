//! Function calls as dialogues, in each language.

use predicates::str::contains;

use crate::support::{Desk, have, stdout};

/// An assignment made from `reference`, with a case for each text of calls, named `1`, `2`, ...
pub fn recorded(file: &str, reference: &str, cases: &[&str]) -> Desk {
    let desk = Desk::new();
    desk.write(file, reference).exerciser(&format!("new hw --reference {file}")).assert().success();
    for (index, calls) in cases.iter().enumerate() {
        desk.exerciser(&format!("record hw {}", index + 1)).write_stdin(*calls).assert().success();
    }
    desk
}

/// What follows each `=>` in a case, with `|` between.
pub fn replies(desk: &Desk, case: usize) -> String {
    let text = desk.read(&format!("hw/cases/{case}.snap"));
    text.lines().filter_map(|line| line.strip_prefix("| => ")).collect::<Vec<_>>().join("|")
}

const PYTHON: &str = "\
def area(w, h):
    if w < 0:
        raise ValueError('negative')
    return w * h
def flip(items): items.reverse()
def twice(): return 2 * int(input('N? '))
class Jar:
    def __init__(self): self.size = 0
    def add(self, n): self.size += n
";

#[test]
fn python_calls_hold_values_changes_exceptions_and_objects() {
    if !have("python3") {
        return;
    }
    let cases =
        ["area(2, 3)\narea(-1, 1)", "flip([1, 'a'])", "twice()\n4", "j = Jar()\nj.add(2)\nj.size"];
    let desk = recorded("shapes.py", PYTHON, &cases);
    let all: Vec<_> = (1..=4).map(|case| replies(&desk, case)).collect();
    assert_eq!(
        all,
        [
            "6|raises ValueError: negative",
            r#"None; argument 1 is now ["a", 1]"#,
            "8",
            "nothing|None|2"
        ]
    );
    for (old, new, outcomes, said) in [
        ("'negative'", "'no'", "pass pass pass pass", ""),
        ("w * h", "str(w * h)", "wrong-output pass pass pass", "The value is of the wrong type."),
        (
            "w * h",
            "w * h * 1.0",
            "wrong-output pass pass pass",
            "returned 6.0, and should return 6",
        ),
        (
            "w * h",
            "w // (h - 3)",
            "wrong-output pass pass pass",
            "where: shapes.py:4, in area: it divides by zero",
        ),
        ("def flip", "def flop", "pass wrong-output pass pass", "there is nothing called flip"),
        (
            "items.reverse()",
            "items = items[::-1]",
            "pass wrong-output pass pass",
            "changed no argument",
        ),
        ("class Jar:", "print(area(1, 1))\nclass Jar:", "pass pass pass pass", ""),
        ("class Jar:", "exit()\nprint(1 / 0)\nclass Jar:", "pass pass pass pass", ""),
        (
            "def twice(): return 2",
            "n = input()\nm = n * 2\nTWO = int(4 / 2)\ndef twice(): return TWO",
            "pass pass pass pass",
            "",
        ),
        (
            "class Jar:",
            "while twice(): pass\nclass Jar:",
            "pass pass pass pass",
            "shapes.py:7 was set aside",
        ),
    ] {
        desk.write("work/shapes.py", PYTHON.replace(old, new));
        assert_eq!(desk.check("hw work").outcomes(), outcomes, "{new}");
        assert!(stdout(&desk.exerciser("check hw work").assert()).contains(said), "{new}");
    }
    let typo = desk.exerciser("record hw 5").write_stdin("aera(1, 2)").assert();
    typo.code(1).stdout(contains("could not carry out \"aera(1, 2)\""));
}

const JAVA: &str = "\
import java.util.*;
public class Shapes {
    static double area(double w, int h) { return w * h; }
    static void flip(int[] a) { int t = a[0]; a[0] = a[1]; a[1] = t; }
    static List<String> tail(List<String> a) { return a.subList(1, a.size()); }
}
class Jar { private int size; void add(int n) { size += n; } int size() { return size; } }
";

#[test]
fn java_calls_take_arrays_lists_and_objects() {
    if !have("javac") {
        return;
    }
    let cases = [
        "Shapes.area(2, 3)",
        "flip(new int[] {1, 2})\nflip([1])",
        "tail([\"a\", \"b\"])\nJar j = new Jar();\nj.add(2)\nj.size()",
    ];
    let desk = recorded("Shapes.java", JAVA, &cases);
    assert_eq!(replies(&desk, 1), "6.0");
    assert!(
        replies(&desk, 2).starts_with("nothing; argument 1 is now [2, 1]|raises ArrayIndexOutOf")
    );
    assert_eq!(replies(&desk, 3), r#"["b"]|nothing|nothing|2"#);

    let own_main =
        "public class MyShapes { public static void main(String[] a) { System.exit(1); }";
    let student =
        JAVA.replace("public class Shapes {", own_main).replace("static double", "double");
    let report =
        desk.write("work/MyShapes.java", format!("package lab;\n{student}")).check("hw work");
    assert_eq!(report.outcomes(), "wrong-output pass pass");
    assert!(report.message(0).contains("area is not static"));
}

const C: &str = r#"
#include <stdbool.h>
#include <stdio.h>
#define N 2
static bool odd(unsigned n) { return n % 2; }
int sum(const int a[], int n) { int s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }
void shout(char *s) { printf("Was %s", s); s[0] -= 32; }
void swap(double *a, double *b) { double t = *a; *a = *b; *b = t; }
char corner(char g[][N]) { return g[1][1]; }
"#;

#[test]
fn c_calls_take_arrays_strings_and_pointers() {
    let cases =
        ["odd(3)", "sum([1, -4], 2)", "shout(\"hi\")\nswap(&1, &2.5)", "corner([\"ab\", \"cd\"])"];
    let desk = recorded("shapes.c", C, &cases);
    let all: Vec<_> = (1..=4).map(|case| replies(&desk, case)).collect();
    let changes =
        r#"nothing; argument 1 is now "Hi"|nothing; argument 1 is now 2.5; argument 2 is now 1.0"#;
    assert_eq!(all, ["true", "-3", changes, "'d'"]);
    assert!(desk.read("hw/cases/3.snap").contains("| Was hi\n| => nothing"));
    for (old, new, outcomes) in [
        ("#define N 2", "#define N 2\nint main() { getchar(); }", "pass pass pass pass"),
        (
            "#define N 2",
            "#define N 2\n#ifdef TRIAL\nint trial(int a) { return a; }\n#endif",
            "pass pass pass pass",
        ),
        ("i < n", "i <= n", "pass wrong-output pass pass"),
        ("const int a[], int n) {", "const int a[]) { int n = 2;", "pass wrong-output pass pass"),
        ("bool odd", "bool is_odd", "wrong-output pass pass pass"),
        ("g[1][1]", "*(char *)0", "pass pass pass crash"),
        ("n % 2;", "n % 2", "build blocked blocked blocked blocked"),
    ] {
        let report = desk.write("work/shapes.c", C.replace(old, new)).check("hw work");
        assert_eq!(report.outcomes(), outcomes, "{new}");
        assert!(!report.json.to_string().contains("exerciser-"), "{new}");
    }
}

#[test]
fn cpp_calls_settle_overloads_defaults_and_templates() {
    if !have("c++") {
        return;
    }
    let reference = r#"
        #include <stdexcept>
        #include <string>
        #include <vector>
        using namespace std;
        struct Point { int x; };
        int area(int w, int h = 2) { if (w < 0) throw invalid_argument("negative"); return w * h; }
        double area(double w, double h) { return w * h; }
        void add(vector<string> &all, const string &one) { all.push_back(one); }
        template <typename T> T rest(T a, T b) { return a % b; }
        int x(Point p) { return p.x; }"#;
    let calls = "area(3)\narea(1.5, 2.0)\narea(-1)\nadd([\"a\"], \"b\")\nrest(7, 4)";
    let expected =
        r#"6|3.0|raises std::invalid_argument: negative|nothing; argument 1 is now ["a", "b"]|3"#;
    assert_eq!(replies(&recorded("shapes.cpp", reference, &[calls]), 1), expected);
}

#[test]
fn a_value_that_is_nearly_zero_gets_a_warning_and_a_global_hides_no_built_in() {
    if !have("python3") {
        return;
    }
    let reference = "def total(items): return items[0] + items[1] + items[2]\n";
    let desk = recorded("sums.py", reference, &["str(total([1, 2, 3]))"]);
    desk.write("work/sums.py", format!("{reference}str = 'demo'\n"));
    assert_eq!(desk.check("hw work").outcomes(), "pass");
    let tiny = desk.exerciser("record hw 2").write_stdin("total([0.1, 0.2, -0.3])").assert();
    let output = tiny.get_output();
    assert!(
        String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat())
            .contains("write 0.0")
    );
}

#[test]
fn a_java_variable_takes_only_its_own_class_and_a_void_constructor_is_named() {
    if !have("javac") {
        return;
    }
    let reference = "class Shape {}\npublic class Rect extends Shape { Rect(int w) {} }";
    let desk = recorded("Rect.java", reference, &["Shape s = new Rect(2)"]);
    for (old, new, said) in [
        (" extends Shape", "", "Rect does not extend or implement Shape"),
        ("Rect(", "void Rect(", "has a return type"),
    ] {
        desk.write("work/Rect.java", reference.replace(old, new));
        desk.exerciser("check hw work").assert().code(1).stdout(contains(said));
    }
}

#[test]
fn a_function_is_judged_on_its_result_and_a_procedure_on_what_it_changes() {
    if !have("python3") {
        return;
    }
    let reference = "def ranked(a):\n    a.sort()\n    return a\ndef least(a):\n    return min(a)\n\
        def order(a):\n    a.sort()\ndef middle(a):\n    a.sort()\n    return a[1]\n";
    let cases = ["ranked([2, 1])", "least([2, 1])", "order([2, 1])", "middle([3, 1, 2])"];
    let desk = recorded("lists.py", reference, &cases);
    let student = "def ranked(a):\n    return sorted(a)\ndef least(a):\n    a.sort()\n    return a[0]\n\
        def order(a):\n    a = sorted(a)\ndef middle(a):\n    return sorted(a)[1]\n";
    let report = desk.write("lists.py", student).check("hw --all");
    assert_eq!(report.outcomes(), "pass pass wrong-output wrong-output");
    assert_eq!([2, 3].map(|row| report.rows()[row]["unsure"] == true), [false, true]);

    let strict = desk
        .read("hw/assignment.toml")
        .replace("calls = true", "calls = true\nkeeps_arguments = ['least']\n#");
    let report = desk.write("hw/assignment.toml", strict).check("hw --all");
    assert!(report.message(1).contains("should leave its arguments as they are"));
}
