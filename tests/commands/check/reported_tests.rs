//! Any other framework, through its report.

use std::fs;

use predicates::str::contains;

use crate::support::*;

const HALF: &str = "int half(int n) { return n / 2; }";
/// It is wrong for 4, crashes for -4, and is right for 0.
const WRONG: &str = "int half(int n) { if (n < 0) *(volatile int *) 0 = 1; return n / 3; }";

/// `tests` has three, in that order, and the second is hidden.
fn a_crash_costs_only_its_own_test(tests: &str, message: &str) {
    let desk = Desk::new();
    desk.write("project/CMakeLists.txt", "").write("project/include/half.h", "int half(int);");
    desk.write("project/src/half.cpp", HALF).write("project/src/main.cpp", "int main() {}");
    desk.write("project/test/tests.cpp", format!("#include \"half.h\"\n{tests}"));
    desk.exerciser("new hw --reference project").assert().stdout(contains("runs 3 tests"));
    desk.write("project/src/half.cpp", WRONG).write("project/test/tests.cpp", "int main() {}");
    let report = desk.check("hw project");
    assert_eq!((report.named("fail").len(), report.named("pass").len()), (2, 1), "{}", report.json);
    assert!(report.message(0).contains(message), "{}", report.message(0));

    desk.write(
        "hw/assignment.toml",
        desk.read("hw/assignment.toml") + "public = ['even*', 'zero*']\n",
    );
    desk.exerciser("bundle student hw --out out").assert().success();
    desk.shell("grep -r zero out/course && ! grep -r negative out");
}

#[test]
fn googletest() {
    let tests = "#include <gtest/gtest.h>\nTEST(Half, even) { EXPECT_EQ(half(4), 2); }\n\
        TEST(Half, negative) { EXPECT_EQ(half(-4), -2); }\nTEST(Half, zero) { EXPECT_EQ(half(0), 0); }\n\
        TEST(Half, DISABLED_later) {}\n";
    if have("c++") && have_header("gtest") {
        a_crash_costs_only_its_own_test(tests, "half(4) Which is: 1");
    }
}

const CASES: &str = "TEST_CASE(\"even\") { CHECK(half(4) == 2); }\n\
    TEST_CASE(\"negative\") { CHECK(half(-4) == -2); }\nTEST_CASE(\"zero, of all [things]\") { CHECK(half(0) == 0); }\n";

#[test]
fn catch2() {
    if have("c++") && have_header("catch2/catch.hpp") {
        a_crash_costs_only_its_own_test(&format!("#include <catch2/catch.hpp>\n{CASES}"), "1 == 2");
    }
}

#[test]
fn doctest() {
    if have("c++") && have_header("doctest") {
        a_crash_costs_only_its_own_test(
            &format!("#include <doctest/doctest.h>\n{CASES}"),
            "1 == 2",
        );
    }
}

/// With the manual's own keys, which follow the words `heading`.
fn by_recipe(heading: &str, extension: &str, [solution, tests, wrong]: [&str; 3]) -> Report {
    let manual = fs::read_to_string(format!("{ROOT}/docs/unit-tests.md")).unwrap();
    let keys = manual
        .split_once(heading)
        .unwrap()
        .1
        .split("```")
        .nth(1)
        .unwrap()
        .trim_start_matches("toml");
    let (program, group) = keys.split_at(keys.find("command =").unwrap());
    let desk = Desk::new();
    let top = "format = 1\nname = 'hw'\nreference = 'reference'\nlimits.cpu_seconds = 1";
    let tables = format!(
        "[[programs]]\nname = 'main'\nprovided = ['course']{program}[[groups]]\nname = 'tests'\nmarks = 3\n{group}"
    );
    desk.write("hw/assignment.toml", format!("{top}\n{tables}"));
    desk.write(&format!("hw/reference/half.{extension}"), solution)
        .write(&format!("hw/course/tests.{extension}"), tests);
    desk.exerciser("verify hw").assert().success();
    desk.write(&format!("work/half.{extension}"), wrong).check("hw work")
}

#[test]
fn the_recipe_for_c() {
    let tests = "#include <stdarg.h>\n#include <stddef.h>\n#include <setjmp.h>\n#include <cmocka.h>\nint half(int);\n\
        void even(void **_) { assert_int_equal(half(4), 2); }\nvoid negative(void **_) { assert_int_equal(half(-4), -2); }\n\
        void zero(void **_) { assert_int_equal(half(0), 0); }\n\
        int main(void) { struct CMUnitTest all[] = {cmocka_unit_test(even), cmocka_unit_test(negative), cmocka_unit_test(zero)};\n\
        return cmocka_run_group_tests(all, 0, 0); }";
    if have_header("cmocka.h") {
        assert_eq!(
            by_recipe("with cmocka", "c", [HALF, tests, WRONG]).named("pass"),
            ["tests/zero"]
        );
    }
}

#[test]
fn the_recipe_for_node() {
    let tests = "const { test } = require('node:test'), { equal } = require('node:assert'), { half } = require('./half.js');\n\
        test('even', () => equal(half(4), 2)); test('negative', () => equal(half(-4), -2)); test('zero (0)', () => equal(half(0), 0));";
    let wrong = "exports.half = n => n < 0 ? process.exit(0) : n / 4;";
    if have("node") {
        let report = by_recipe("**Node**", "js", ["exports.half = n => n / 2;", tests, wrong]);
        assert_eq!(
            (report.named("pass"), report.message(0)),
            (vec!["tests/zero (0)"], "The test failed: 1 == 2.")
        );
    }
}

#[test]
fn the_recipe_for_rust() {
    let tests = "mod half;\n#[test] fn even() { assert_eq!(half::half(4), 2); }\n\
        #[test] fn negative() { assert_eq!(half::half(-4), -2); }\n#[test] fn zero() { assert_eq!(half::half(0), 0); }";
    let [right, wrong] = ["n / 2", "while n < 0 {} n / 3"]
        .map(|body| format!("pub fn half(n: i32) -> i32 {{ {body} }}"));
    let report = by_recipe("**Rust,**", "rs", [&right, tests, &wrong]);
    assert_eq!(report.outcomes(), "wrong-output time pass");
    assert!(report.message(0).contains("left: 1 right: 2"), "{}", report.message(0));
}

#[test]
fn a_check_in_any_language_runs_the_program_and_a_stale_report_is_no_pass() {
    let desk = Desk::with_assignment("reference = 'model'", &[]);
    let keys = "command = './main || exit; (echo ok - starts; test $(./main) = 7 && echo ok - seven) > report.tap'\nreport = 'report.tap'";
    desk.write(
        "hw/assignment.toml",
        desk.read("hw/assignment.toml").replace(r#"cases = ["*"]"#, keys),
    );
    desk.write_main("hw/model/main.c", r#"puts("7");"#)
        .write("work/report.tap", "ok - starts\nok - seven\n");
    for (body, earned) in [(r#"puts("7");"#, 10.0), (r#"puts("8");"#, 5.0), ("return 1;", 0.0)] {
        assert_eq!(desk.write_main("work/main.c", body).check("hw work").number("earned"), earned);
    }
}

#[test]
fn a_makefile_that_runs_its_tests_is_judged_on_the_courses_copy_of_them() {
    if !have("make") {
        return;
    }
    let desk = Desk::new();
    desk.write("project/Makefile", "all: test\ntest: half.c test_half.c\n\tcc $^ -o $@\n\t./$@\n")
        .write("project/half.c", HALF);
    desk.write(
        "project/test_half.c",
        "#include <assert.h>\nint half(int);\nint main(void) { assert(half(4) == 2); }",
    );
    desk.exerciser("new hw --reference project").assert().success();
    assert_eq!(desk.check("hw project").outcomes(), "pass");
    desk.write("project/half.c", WRONG).write("project/test_half.c", "int main(void) {}");
    assert_eq!(desk.check("hw project").outcomes(), "crash");
}
