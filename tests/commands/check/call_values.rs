//! A call's whole value is compared, and the driver stays out of the way of right code.

use predicates::str::contains;

use super::calls::{recorded, replies};
use crate::support::{Desk, have, have_pandas};

fn outcomes(desk: &Desk, file: &str, source: &str) -> String {
    desk.write(&format!("work/{file}"), source).check("hw work").outcomes()
}

#[test]
fn a_large_python_value_is_compared_whole_or_not_recorded() {
    if !have("python3") {
        return;
    }
    let reference = "import itertools, math\ndef fact(n): return math.factorial(n)\n\
        def upto(n): yield from range(n)\ndef endless(): return itertools.count()\n";
    let desk = recorded("f.py", reference, &["fact(2000)", "upto(2000)"]);
    assert!(replies(&desk, 1).starts_with("331627509245"));
    let wrong = reference
        .replace("factorial(n)", "factorial(n - 1)")
        .replace("(n)\ndef e", "(n + 1)\ndef e");
    assert_eq!(outcomes(&desk, "f.py", &wrong), "wrong-output wrong-output");
    let mut record = desk.exerciser("record hw 3");
    record.write_stdin("endless()").assert().failure().stdout(contains("over 100,000 items"));
}

#[test]
fn tables_arrays_and_deques_are_compared_whole_and_so_are_changes_to_them() {
    if !have_pandas() {
        return;
    }
    let reference = "from collections import deque\nimport numpy as np, pandas as pd\n\
        def squares(n): return pd.Series([i * i for i in range(n)])\n\
        def double(a): a *= 2\ndef rotate(q): q.rotate(1)\n";
    let cases = ["squares(100)", "double(np.array([1, 2]))", "rotate(deque([1, 2]))"];
    let desk = recorded("m.py", reference, &cases);
    assert_eq!(replies(&desk, 2), "None; argument 1 is now [2, 4]");
    let wrong = reference.replace("i * i", "i * i * (i != 50)").replace("a *= 2", "pass");
    let wrong = wrong.replace("q.rotate(1)", "pass");
    assert_eq!(outcomes(&desk, "m.py", &wrong), "wrong-output wrong-output wrong-output");
}

#[test]
fn what_else_a_python_file_does_costs_nothing_in_a_bundle_either() {
    if !have("python3") {
        return;
    }
    let reference = "def evens(n): return list(range(0, n, 2))\n\
        def greet(name): print('Hello,', name)\ndef max(items): return 'mine'\n";
    let desk = recorded("f.py", reference, &["sum(evens(7))", "greet('Ann')", "max([1])"]);
    desk.exerciser("bundle student hw --out public").assert().success();
    for habit in [
        "def sum(a, b): return a + b",
        "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.detach(), encoding='utf-8')",
        "print(evens('x'))",
    ] {
        assert_eq!(outcomes(&desk, "f.py", &format!("{reference}{habit}")), "pass pass pass");
        assert_eq!(desk.check("public work").outcomes(), "pass pass pass", "{habit}");
    }
}

#[test]
fn java_may_close_its_scanner_and_fill_a_heap_or_add_reals_in_any_order() {
    if !have("javac") {
        return;
    }
    let reference = "import java.util.*;\npublic class Geo {
        static class Point { double x; public String toString() { return \"x=\" + x; } }
        static int ask() { Scanner in = new Scanner(System.in); int n = in.nextInt(); return n; }
        static Point mid(double a, double b) { Point p = new Point(); p.x = (a + b) / 2; return p; }
        static Queue<Integer> heap() { return new PriorityQueue<>(List.of(1, 3, 2)); } }";
    let desk = recorded("Geo.java", reference, &["ask()\n5\nask()\n6", "mid(0.1, 0.7)", "heap()"]);
    let right =
        reference.replace("return n;", "in.close(); return n;").replace("1, 3, 2", "1, 2, 3");
    let right = right.replace("(a + b) / 2", "a + (b - a) / 2");
    assert_eq!(outcomes(&desk, "Geo.java", &right), "pass pass pass");
    let wrong = right.replace("/ 2", "/ 2.001").replace("1, 2, 3", "1, 2, 4");
    assert_eq!(outcomes(&desk, "Geo.java", &wrong), "pass wrong-output wrong-output");
}

#[test]
fn c_may_define_the_librarys_names_and_leave_an_inline_function_unused() {
    let reference = "double add(double a, int b) { return a + b; }\n";
    let desk = recorded("f.c", reference, &["add(2.5f, 3)"]);
    for more in [
        "int strchr(char *s, char c) { return -1; }",
        "int isalnum(int c) { return 0; } void memcpy(void) {} int memcmp(void) { return 1; }",
        "inline int square(int a) { return a * a; }",
    ] {
        assert_eq!(outcomes(&desk, "f.c", &format!("{reference}{more}")), "pass", "{more}");
    }
}

#[test]
fn a_value_that_the_reference_no_longer_gives_is_no_students_zero() {
    let reference = "int add(int a, int b) { return a + b; }\n";
    let desk = recorded("f.c", reference, &["add(2, 3)"]);
    desk.write("hw/cases/1.snap", desk.read("hw/cases/1.snap").replace("=> 5", "=> 5.0"));
    let report = desk.write("work/f.c", reference).check("hw work");
    assert_eq!((report.json["status"].as_str(), report.status), (Some("ungraded"), 3));
}
