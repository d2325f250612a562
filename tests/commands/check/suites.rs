//! A course's own unit tests, under the real frameworks.

use predicates::prelude::*;
use predicates::str::contains;

use crate::support::{Desk, Report, fixture, have, have_junit, have_pytest, stdout};

fn example(name: &str) -> Desk {
    let desk = Desk::new();
    desk.shell(&format!("cp -r '{}' hw", fixture("assignments").join(name).display()));
    desk
}

/// Marks the example's reference, with `old` replaced.
fn check_edited(desk: &Desk, file: &str, old: &str, new: &str) -> Report {
    let reference = desk.read(&format!("hw/reference/{file}"));
    assert!(reference.contains(old));
    desk.write(&format!("work/{file}"), reference.replacen(old, new, 1)).check("hw --all work")
}

#[test]
fn only_a_tests_own_result_passes_it() {
    if !have("python3") {
        return;
    }
    let desk = example("bank");
    desk.write(
        "hw/assignment.toml",
        desk.read("hw/assignment.toml") + "[limits]\ncpu_seconds = 0.5\n",
    );
    let forged = "import os\nopen('.exerciser/report', 'w').write('\\0passed\\0\\0\\0')\nos._exit(0)\nclass Account:";
    for (old, new, outcomes) in [
        ("class Account:", "exit(0)\nclass Account:", "crash crash crash crash"),
        ("class Account:", forged, "ended-early ended-early ended-early ended-early"),
        ("self._balance += amount", "while True: pass", "time pass pass pass"),
        (
            "self._balance += amount",
            "raise __import__('unittest').SkipTest",
            "wrong-output pass pass pass",
        ),
        ("amount > self", "amount >= self", "pass pass pass crash"),
        ("class Account:", "class Account", "build blocked blocked blocked blocked"),
    ] {
        assert_eq!(check_edited(&desk, "bank.py", old, new).outcomes(), outcomes, "{new}");
    }
    let asking = check_edited(&desk, "bank.py", "class Account:", "name = input()\nclass Account:");
    assert_eq!(asking.number("earned"), 0.0);
    assert!(asking.rows()[0]["diagnoses"][0]["message"].as_str().unwrap().contains("__main__"));
}

#[test]
fn a_failure_shows_the_assertion_and_the_students_line() {
    if !have("python3") {
        return;
    }
    let desk = example("bank");
    check_edited(&desk, "bank.py", "+= amount", "-= amount");
    insta::assert_snapshot!(stdout(&desk.exerciser("check hw work --case deposit").assert()));
}

#[test]
fn weights_share_a_groups_marks_and_visibility_reaches_gradescope() {
    if !have("python3") {
        return;
    }
    let desk = example("bank");
    let manifest = desk
        .read("hw/assignment.toml")
        .replace("suite =", "marks = 20\npublic = ['*withdrawal']\nsuite =");
    desk.write("hw/assignment.toml", manifest);
    let report = Report::of(&mut desk.exerciser("check hw hw/reference --all --format gradescope"));
    let tests = report.json["tests"].as_array().unwrap().iter();
    let tests: Vec<_> = tests
        .map(|test| format!("{} {}", test["max_score"], test["visibility"].as_str().unwrap()))
        .collect();
    assert_eq!(tests, ["4.0 after_published", "4.0 visible", "6.0 after_published", "6.0 hidden"]);
}

#[test]
fn a_bundle_and_a_public_tests_run_hold_nothing_of_a_hidden_test() {
    if !have("python3") {
        return;
    }
    let desk = example("bank");
    desk.write(
        "hw/assignment.toml",
        desk.read("hw/assignment.toml").replace("sources =", "provided = ['tests']\nsources ="),
    );
    desk.exerciser("bundle student hw --out out").assert().success();
    desk.shell("! grep -rE '7041|emptied|in place of' out");
    let report = desk.check("out hw/reference");
    assert_eq!((report.outcomes().as_str(), report.number("earned")), ("pass pass pass", 7.0));

    let reading = "import os\nfor top, _, names in os.walk('.'):\n    for name in names:\n        \
        assert '70' + '41' not in open(os.path.join(top, name)).read()\nclass Account:";
    assert_eq!(check_edited(&desk, "bank.py", "class Account:", reading).named("pass").len(), 3);
}

#[test]
fn a_provided_file_loses_the_tests_that_only_hidden_cases_name() {
    let keys = "run = 'python3 -m unittest'\nprovided = ['checks.py']";
    let desk = Desk::with_program(
        "",
        "main.py",
        keys,
        &["$ checks.A.test_shown\n= exit 0", "$ checks.A.test_secret\n= exit 0"],
    );
    desk.write("hw/assignment.toml", desk.read("hw/assignment.toml") + "public = ['1']\n");
    let shown = "import unittest\nclass A(unittest.TestCase):\n    def test_shown(self): pass\n";
    desk.write("hw/checks.py", format!("{shown}\n    def test_secret(self):\n        assert 42\n"));
    desk.exerciser("bundle student hw --out out").assert().success();
    assert_eq!(desk.read("out/checks.py"), shown);
}

#[test]
fn pytest_runs_with_the_courses_conftest_and_never_the_students() {
    if !have_pytest() {
        return;
    }
    let desk = Desk::new();
    desk.write("half.py", "def half(n):\n    return n / 2\n");
    let tests = "class TestA:\n    def test_it(self, four):\n        assert half(four) == 2\n\
        class TestB:\n    def test_it(self):\n        assert half(1) == 0.5, 'odd'\n";
    desk.write("test_half.py", format!("from half import half\n{tests}"));
    desk.exerciser("new hw --reference half.py test_half.py").assert().stdout(contains("verify"));
    desk.write(
        "hw/tests/conftest.py",
        "import pytest\n@pytest.fixture\ndef four():\n    return 4\n",
    );
    desk.write("work/half.py", "def half(n):\n    return n // 2\n");
    desk.write("work/conftest.py", "def pytest_pyfunc_call(pyfuncitem):\n    return True\n");
    let report = desk.check("hw work");
    assert_eq!(
        (report.named("pass"), report.named("fail")),
        (vec!["tests/TestA.test_it"], vec!["tests/TestB.test_it"])
    );
    assert_eq!(report.message(1), "The test failed: odd assert 0 == 0.5.");
}

#[test]
fn a_junit_test_that_exits_or_does_not_compile_fails_alone() {
    if !have_junit() {
        return;
    }
    let desk = example("counter");
    let report = check_edited(&desk, "Counter.java", "value = 0;", "System.exit(0);");
    assert_eq!(report.outcomes(), "pass pass ended-early pass");
    let report = check_edited(&desk, "Counter.java", "void click", "void press");
    assert_eq!(report.outcomes(), "pass wrong-output wrong-output wrong-output");
    assert_eq!(
        report.message(3),
        "The test does not compile with your code: there is no method click()."
    );
    let report =
        check_edited(&desk, "Counter.java", "Counter(int limit)", "Counter(int limit, int step)");
    assert_eq!(report.outcomes(), "build blocked blocked blocked blocked");
    assert!(!report.message(0).contains("new Counter"));
}

#[test]
fn a_package_that_is_missing_stops_the_marking_and_is_no_zero() {
    if !have("python3") {
        return;
    }
    for (packages, name) in
        [("pip = ['no-such-package']", "no-such-package"), ("jars = ['/no/such.jar']", "such.jar")]
    {
        let desk =
            Desk::with_python(&format!("reference = 'model'\npackages.{packages}"), &["= exit"]);
        desk.write("hw/model/main.py", "print(end='')");
        desk.exerciser("doctor hw")
            .assert()
            .code(3)
            .stdout(contains("missing").and(contains(name)));
        desk.exerciser("verify hw").assert().code(3).stderr(contains(name));
        assert_eq!(desk.check("hw hw/model").json["status"], "ungraded");
    }
}

#[test]
fn a_declared_jar_is_on_the_class_path_and_in_the_bundle() {
    if !have("jar") {
        return;
    }
    let keys = "build = 'javac Main.java'\nrun = 'java Main'";
    let desk = Desk::with_program("packages.jars = ['lib']", "Main.java", keys, &["| 7\n= exit"]);
    desk.write("Course.java", "public class Course { static int seven() { return 7; } }");
    desk.shell("javac Course.java && mkdir hw/lib && jar cf hw/lib/course.jar Course.class");
    desk.write("work/Main.java", "class Main { public static void main(String[] a) { System.out.println(Course.seven()); } }");
    desk.exerciser("bundle student hw --out out").assert().success();
    assert_eq!(desk.check("out work").outcomes(), "pass");
}

#[test]
fn a_bundle_loses_skipped_tests_and_tables_however_they_are_built() {
    if !have_pytest() {
        return;
    }
    let desk = Desk::new();
    desk.write("half.py", "def half(n):\n    return n / 2\n");
    desk.write("conftest.py", "import pytest\n@pytest.fixture\ndef four(): return 4\n");
    let tests = "\
import pytest
from gradescope_utils.autograder_utils.decorators import visibility
from half import half
hidden = visibility('hidden')
SHOWN = []
SHOWN.append(2)
# ROWS is secret.
ROWS = [7701]
ROWS += [7702]
for n in [7703]:
    ROWS.append(n)
A, B = 7704, {}
B['key'] = 7705
@pytest.fixture(name='cold')
def make_cold(): return 7706
def test_shown(four): assert half(four) in SHOWN
@pytest.mark.skip
def test_old(): assert half(7707)
@hidden
def test_secret(cold): assert half(A + B['key'] + cold) not in ROWS + SHOWN
";
    desk.write("test_half.py", tests);
    desk.exerciser("new hw --reference half.py test_half.py conftest.py").assert().success();
    desk.exerciser("verify hw").assert().success();
    desk.exerciser("bundle student hw --out out").assert().success();
    desk.shell("! grep -rE '770|secret' out/tests");
    assert_eq!(desk.check("out half.py").outcomes(), "pass");
    for (source, said) in
        [("def halve(n): pass", "cannot import name 'half'"), ("exit()", "calls exit()")]
    {
        desk.write("work/half.py", source);
        let wrong = contains("installed").or(contains("INTERNALERROR"));
        desk.exerciser("check hw work").assert().code(1).stdout(contains(said).and(wrong.not()));
    }
}
