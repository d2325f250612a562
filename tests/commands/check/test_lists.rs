//! The framework says which tests a suite has, and they are marked as it would mark them.

use predicates::str::contains;

use crate::support::*;

const GRADESCOPE: &str =
    "import unittest, m\nfrom gradescope_utils.autograder_utils.decorators import *\n";
const JUPITER: &str =
    "import org.junit.jupiter.api.*; import static org.junit.jupiter.api.Assertions.*;\n";
const SQUARE: &str = "public class M { static int square(int n) { return n * n; } }";

/// With an assignment in `hw`, made from this solution and this suite.
fn made_from(solution: (&str, &str), suite: (&str, &str)) -> Desk {
    let desk = Desk::new();
    desk.write(solution.0, solution.1).write(suite.0, suite.1);
    desk.exerciser(&format!("new hw --reference {} {}", solution.0, suite.0)).assert().success();
    desk
}

fn add_to_group(desk: &Desk, keys: &str) {
    desk.write("hw/assignment.toml", desk.read("hw/assignment.toml") + keys + "\n");
}

fn names(report: &Report) -> String {
    let names = report.rows().iter().map(|row| row["name"].as_str().unwrap().replace("tests/", ""));
    names.collect::<Vec<_>>().join(" ")
}

#[test]
fn unittest_finds_what_is_made_assigned_or_conditional_and_leaves_out_what_it_skips() {
    if !have("python3") {
        return;
    }
    let suite = r#"""">>> m.X
1
"""
import doctest, sys, unittest, m
class T(unittest.TestCase):
    def check(self): self.assertEqual(m.X, 1)
    test_assigned = check
    if True:
        def test_under_if(self): self.check()
    @unittest.expectedFailure
    def test_hoped(self): self.fail()
    def test_later(self): self.skipTest("not this term")
T.test_made = T.check
class U(unittest.TestCase):
    def runTest(self): T().check()
def load_tests(loader, tests, pattern):
    tests.addTests(doctest.DocTestSuite(sys.modules[__name__]))
    return tests
"#;
    let desk = made_from(("m.py", "X = 1"), ("test_m.py", suite));
    let right = desk.check("hw m.py");
    assert_eq!(
        (&*names(&right), right.number("earned")),
        ("test_assigned test_under_if runTest test_made test_m", 10.0)
    );
    assert_eq!(desk.write("m.py", "X = 2").check("hw m.py").number("earned"), 0.0);
}

#[test]
fn a_parameter_that_the_reference_skips_is_allowed_and_no_other() {
    if !have_pytest() {
        return;
    }
    let suite = "import pytest, m\n\
        @pytest.mark.parametrize('n', [2, 4, pytest.param(3, marks=pytest.mark.skip)])\n\
        def test_half(n): assert m.half(n) * 2 == n\n\
        @pytest.mark.xfail\ndef test_hoped(): assert m.half(1)\n";
    let desk = made_from(("m.py", "def half(n): return n // 2"), ("test_m.py", suite));
    assert_eq!(desk.check("hw m.py").outcomes(), "pass");
    desk.write("m.py", "import pytest\ndef half(n): return 1 if n == 2 else pytest.skip()");
    assert_eq!(desk.check("hw m.py").number("earned"), 0.0);
}

#[test]
fn scores_give_the_total_that_gradescope_gives() {
    if !have("python3") {
        return;
    }
    let tests = "points = weight\nW = 1\nclass T(unittest.TestCase):\n    \
        @points(W * 3)\n    def test_plain(self): pass\n    \
        @partial_credit(4)\n    def test_bonus(self, set_score=None): set_score(6)\n    \
        @partial_credit(0)\n    def test_penalty(self, set_score=None): set_score(-1)\n    \
        @partial_credit(30)\n    def test_third(self, set_score=None): set_score(20)\n    \
        @weight(5)\n    @leaderboard('size')\n    def test_board(self, set_leaderboard_value=None): pass\nW = 9\n";
    let report = made_from(("m.py", "X = 1"), ("test_m.py", &format!("{GRADESCOPE}{tests}")))
        .check("hw m.py");
    assert_eq!((report.number("earned"), report.number("possible")), (28.0, 37.0));
}

#[test]
fn a_change_to_the_tests_goes_through_verify_and_review() {
    if !have("python3") {
        return;
    }
    let suite = "import unittest, m\nclass T(unittest.TestCase):\n    def test_a(self): pass\n";
    let desk = made_from(("m.py", "X = 1"), ("test_m.py", suite));
    desk.write(
        "hw/tests/test_m.py",
        suite.replace("pass", "self.assertTrue(m.X)").replace('\n', "\r\n"),
    );
    assert_eq!(desk.check("hw m.py").outcomes(), "pass");

    desk.write("hw/tests/test_m.py", format!("{suite}    def test_b(self): pass\n"));
    add_to_group(&desk, "public = ['test_b']");
    desk.exerciser("check hw m.py").assert().code(2).stderr(contains("have changed"));
    desk.exerciser("verify hw").assert().code(1).stdout(contains("test_b"));
    desk.exerciser("review hw --accept").assert().success();
    assert_eq!(names(&desk.check("hw m.py --all")), "test_a test_b");
    desk.exerciser("verify hw").assert().success();
}

#[test]
fn a_suite_with_no_reference_and_no_list_still_has_its_weights() {
    if !have("python3") {
        return;
    }
    let tests = "class T(unittest.TestCase):\n    thing = m.make()\n    @weight(3)\n    def test_a(self): pass\n";
    let desk =
        made_from(("m.py", "def make(): pass"), ("test_m.py", &format!("{GRADESCOPE}{tests}")));
    desk.shell("rm -r hw/reference hw/cases");
    assert_eq!(desk.check("hw m.py").number("earned"), 3.0);
}

#[test]
fn the_students_module_is_tested_though_the_library_has_its_name() {
    if !have_pytest() {
        return;
    }
    let suite = "from calendar import isleap\ndef test_leap(): assert isleap(2024)\n";
    let desk = made_from(("calendar.py", "def isleap(year): return True"), ("test_it.py", suite));
    assert_eq!(
        desk.write("calendar.py", "def isleap(year): pass").check("hw calendar.py").outcomes(),
        "wrong-output"
    );
}

#[test]
fn a_python_test_finds_no_state_file_or_output_of_another_and_may_print_much() {
    if !have("python3") {
        return;
    }
    let solution = "import os\ncalls = []\ndef first(name):\n    calls.append(name)\n    \
        was_there = os.path.exists('left')\n    open('left', 'w').close()\n    return len(calls) == 1 and not was_there\n";
    let tests: String = ["a", "b", "c", "d"]
        .map(|name| format!("    def test_{name}(self): self.assertTrue(m.first('{name}'))\n"))
        .concat();
    let desk = made_from(
        ("m.py", solution),
        ("test_m.py", &format!("import unittest, m\nclass T(unittest.TestCase):\n{tests}")),
    );
    let noisy = "print(*range(50000), sep='\\n'); print('in', name)\n    if name == 'b': os.abort()\n    if name == 'c': return 0\n    calls.append";
    desk.write("m.py", solution.replace("calls.append", noisy));
    assert_eq!(desk.check("hw m.py").outcomes(), "pass crash wrong-output pass");
    let shown = stdout(&desk.exerciser("check hw m.py --quick --verbose").assert());
    assert_eq!(["│ in a", "│ in c"].map(|line| shown.matches(line).count()), [1, 1]);
}

#[test]
fn an_alarm_does_not_count_time_spent_waiting() {
    if !have("python3") {
        return;
    }
    let suite = "import signal, unittest, m\nclass T(unittest.TestCase):\n    def test_a(self):\n        \
        signal.signal(signal.SIGALRM, lambda *_: self.fail('too slow'))\n        signal.setitimer(signal.ITIMER_REAL, 0.2)\n        m.work()\n";
    let desk =
        made_from(("m.py", "import time\ndef work(): time.sleep(0.4)"), ("test_m.py", suite));
    assert_eq!(desk.check("hw m.py").outcomes(), "pass");
    assert!(
        desk.write("m.py", "def work():\n    while True: pass")
            .check("hw m.py")
            .message(0)
            .contains("too slow")
    );
}

#[test]
fn data_that_only_hidden_tests_read_is_out_of_reach() {
    if !have("python3") || !cfg!(target_os = "linux") {
        return;
    }
    let suite = "import unittest, m\nclass T(unittest.TestCase):\n    \
        def test_shown(self): self.assertEqual(m.echo(open('small.txt').read()), '1')\n    \
        def test_secret(self): self.assertEqual(m.echo(open('large' + '.txt').read()), '8002')\n";
    let desk = Desk::new();
    desk.write("project/m.py", "def echo(text): return text")
        .write("project/tests/test_m.py", suite.replace("('", "('tests/"));
    desk.write("project/tests/small.txt", "1").write("project/tests/large.txt", "8002");
    desk.exerciser("new hw --reference project").assert().success();
    add_to_group(&desk, "public = ['test_shown']");
    desk.write("m.py", "import glob\ndef echo(text): return text if len(glob.glob('*/*.txt')) == len(text) // 4 + 1 else 0");
    assert_eq!(desk.check("hw m.py --all").outcomes(), "pass pass");
    desk.exerciser("bundle student hw --out out").assert().success();
    assert_eq!(desk.shell("! grep -r 8002 out").check("out m.py").outcomes(), "pass");
}

#[test]
fn a_bundle_that_would_hold_a_hidden_test_is_refused() {
    if !have("python3") {
        return;
    }
    let suite = "import unittest, m\nclass T(unittest.TestCase): pass\nfor n in (1, 77):\n    setattr(T, f'test_{n}', lambda self: m.X)\n";
    let desk = made_from(("m.py", "X = 1"), ("test_m.py", suite));
    add_to_group(&desk, "public = ['test_1']");
    desk.exerciser("bundle student hw --out out")
        .assert()
        .code(2)
        .stderr(contains("`T.test_77` cannot be cut out"));
    assert!(!desk.path("out").exists());
}

#[test]
fn junit5_finds_interfaces_and_composed_annotations_and_a_bundle_loses_them() {
    if !have_junit() {
        return;
    }
    let tests = "interface Contract { @Test default void three() { assertEquals(9, M.square(3)); } }\n\
        @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) @Test @interface Quick {}\n\
        class MTest implements Contract {\n    static int runs;\n    @BeforeEach void count() { assertEquals(1, ++runs); }\n    \
        @Test void two() { assertEquals(4, M.square(2)); }\n    @Quick void four() { assertEquals(16, M.square(4)); }\n    \
        @Test void never() { Assumptions.abort(); }\n}\n";
    let desk = made_from(("M.java", SQUARE), ("MTest.java", &format!("{JUPITER}{tests}")));
    let report = desk.write("work/M.java", SQUARE.replace("n * n", "n * 2")).check("hw work");
    assert_eq!(
        (&*names(&report), &*report.outcomes()),
        ("three two four", "wrong-output pass wrong-output")
    );
    add_to_group(&desk, "public = ['two']");
    desk.exerciser("bundle student hw --out out").assert().success();
    desk.shell("! grep -rE 'three|four|never' out");
}

#[test]
fn junit4_runs_theories_and_its_own_timeouts_beside_a_students_scratch_files() {
    if !have_junit() {
        return;
    }
    let suite = "import org.junit.*; import org.junit.experimental.theories.*;\n\
        @org.junit.runner.RunWith(Theories.class) public class MTest {\n    @DataPoints public static int[] all = {-1, 1};\n    \
        @Theory public void even(int n) { Assert.assertEquals(M.square(n), M.square(-n)); }\n    \
        @Test(timeout = 300) public void five() { Assert.assertEquals(25, M.square(5)); }\n}\n";
    let desk = made_from(("M.java", SQUARE), ("MTest.java", suite));
    desk.write("work/Test.java", "public class Test {}")
        .write("work/module-info.java", "module work {}");
    desk.write(
        "work/M.java",
        SQUARE.replace("return", "while (n == 5) {} return") + "class MTest {}",
    );
    let report = desk.check("hw work");
    assert_eq!((&*report.outcomes(), &report.json["final"]), ("pass wrong-output", &true.into()));
    assert!(report.message(1).contains("timed out"));
}

/// Sleeping unseen is what a busy machine looks like from within.
#[test]
fn a_timeout_with_processor_time_to_spare_is_no_final_failure() {
    if !have_junit() {
        return;
    }
    let tests = "class MTest { @Test void quick() { assertTimeout(java.time.Duration.ofMillis(500), () -> M.square(2)); } }";
    let desk = made_from(("M.java", SQUARE), ("MTest.java", &format!("{JUPITER}{tests}")));
    desk.write(
        "work/M.java",
        SQUARE.replace(
            "return",
            "java.util.concurrent.locks.LockSupport.parkNanos(600_000_000); return",
        ),
    );
    assert_eq!(desk.check("hw work").json["final"], false);
}

/// The student's `crowd` stands for the machine's other users.
#[test]
fn a_subprocess_timeout_is_final_only_if_the_program_computed_or_slept_through_it() {
    if !have("python3") {
        return;
    }
    let suite = "import m, subprocess, sys, unittest\nclass T(unittest.TestCase):\n    def test_ends(self):\n        \
        m.crowd()\n        subprocess.run(f'{sys.executable} -S m.py; true', shell=True, timeout=m.LIMIT)\n";
    let program = |limit: f64, crowd: &str, main: &str| {
        format!(
            "import os, time\nLIMIT = {limit}\ndef spin(seconds):\n    while time.process_time() < seconds: pass\n\
             def crowd():\n    {crowd}\nif __name__ == '__main__':\n    {main}\n"
        )
    };
    let desk = made_from(("m.py", &program(60.0, "pass", "pass")), ("test_m.py", suite));
    let crowd = "os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]); \
        [os.fork() or os._exit(spin(0.15) or 0) for _ in range(6)]";
    for (crowd, main, is_final) in
        [("pass", "spin(60)", true), ("pass", "time.sleep(60)", true), (crowd, "spin(0.1)", false)]
    {
        let report = desk.write("work/m.py", program(0.3, crowd, main)).check("hw work");
        assert_ne!(report.outcomes(), "pass", "{main}");
        assert_eq!(report.json["final"], is_final, "{main}");
    }
}

#[test]
fn a_gradle_project_is_taken_as_it_is_and_its_build_gives_javac_flags() {
    if !have_junit() {
        return;
    }
    let desk = Desk::new();
    let test = |class: &str, body: &str| {
        format!(
            "package lab;\n{JUPITER}class {class} {{ @Test void works() throws Exception {{ {body} }} }}"
        )
    };
    let named = r#"assertEquals("n", M.class.getDeclaredMethod("square", int.class).getParameters()[0].getName());"#;
    desk.write("project/build.gradle", "")
        .write("project/src/main/java/lab/M.java", format!("package lab; {SQUARE}"));
    desk.write(
        "project/src/main/java/lab/App.java",
        "package lab; class App { public static void main(String[] words) {} }",
    );
    desk.write("project/src/test/java/lab/NameTest.java", test("NameTest", named));
    desk.write(
        "project/src/test/java/lab/DataTest.java",
        test(
            "DataTest",
            r#"assertEquals(49, M.square(getClass().getResourceAsStream("/n.txt").read() - '0'));"#,
        ),
    );
    desk.write("project/src/test/resources/n.txt", "7");
    desk.exerciser("new hw --reference project").assert().stdout(contains("runs 2 tests"));
    assert_eq!(desk.check("hw project").outcomes(), "pass wrong-output");
    desk.write(
        "hw/assignment.toml",
        desk.read("hw/assignment.toml")
            .replace("sources =", "build = 'javac -parameters *.java'\nsources ="),
    );
    assert_eq!(desk.check("hw project").outcomes(), "pass pass");
}

#[test]
fn several_files_for_gradescope_share_no_marks_that_they_were_not_given() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    let suite = |decorator: &str| {
        format!(
            "{GRADESCOPE}class T(unittest.TestCase):\n    {decorator}\n    def test_it(self, **_): self.assertTrue(m.X)\n"
        )
    };
    desk.write("project/m.py", "X = 1").write("project/test_weighted.py", suite("@weight(7)"));
    desk.write("project/test_board.py", suite("@leaderboard('size')"))
        .write("project/test_plain.py", suite(""));
    desk.exerciser("new hw --reference project").assert().success();
    let report = desk.check("hw project");
    assert_eq!((report.rows().len(), report.number("possible")), (2, 7.0));
}

#[test]
fn classroom_brings_its_packages_and_its_pytest() {
    if !have_pytest() {
        return;
    }
    let desk = Desk::new();
    let tests = r#"{"tests": [
        {"name": "one", "setup": "sudo -H pip3 install pytest", "run": "pytest test_m.py::test_one", "points": 2},
        {"name": "all", "setup": "pip install -r requirements.txt", "run": "python -m pytest -v", "points": 5}]}"#;
    desk.write("starter/.github/classroom/autograding.json", tests)
        .write("starter/requirements.txt", "pytest==1.0\n# none\n");
    desk.write("starter/m.py", "").write(
        "starter/test_m.py",
        "import m\ndef test_one(): assert m.X\ndef test_two(): assert m.X == 2\n",
    );
    desk.exerciser("import starter --out hw").assert().success();
    assert!(desk.read("hw/assignment.toml").contains(r#"pip = ["pytest"]"#));
    desk.write("work/test_m.py", "def test_two(): pass");
    for (value, earned) in [(1, 2.0), (2, 7.0)] {
        assert_eq!(
            desk.write("work/m.py", format!("X = {value}")).check("hw work").number("earned"),
            earned
        );
    }
}
