//! Files of tests for GoogleTest, Catch2 and doctest.

use crate::language::source::Source;
use crate::language::testing::TestProgram;
use crate::text::pattern;

/// A part of a test is reported as `test/part`, and only a whole test can be chosen.
macro_rules! escaped_test {
    ($special:literal) => {
        concat!(r#""$(printf %s "${TEST%%/*}" | sed 's/"#, $special, r#"/\\&/g')""#)
    };
}

pub fn test_program(tests: &[&Source]) -> Option<TestProgram> {
    let code: String = tests.iter().map(|source| source.without_comments()).collect();
    let include = pattern!(
        r#"#\s*include\s*[<"][\w./]*\b(gtest|gmock|catch|catch_\w+|doctest)\.h(?:pp)?[>"]"#
    )
    .captures(&code)?;
    let main_with = |setting: &str| {
        let has_main =
            pattern!(r"#\s*define\s+(?:CATCH_CONFIG_(?:MAIN|RUNNER)|DOCTEST_CONFIG_IMPLEMENT)")
                .is_match(&code);
        (!has_main).then(|| ("tests_main.cpp", format!("#define {setting}\n{}\n", &include[0])))
    };
    let catch = TestProgram {
        compiler: "c++ -std=gnu++17",
        libraries: "-lCatch2Main -lCatch2",
        main: None,
        to_report: "--reporter junit --out report.xml",
        to_choose: escaped_test!("[][,*~]"),
    };
    Some(match &include[1] {
        "gtest" | "gmock" => TestProgram {
            libraries: if code.contains("gmock") {
                "-lgmock_main -lgmock -lgtest -pthread"
            } else {
                "-lgtest_main -lgtest -pthread"
            },
            to_report: "--gtest_output=xml:report.xml",
            to_choose: r#"--gtest_filter="$CLASS.$TEST""#,
            ..catch
        },
        "doctest" => TestProgram {
            libraries: "-idirafter /usr/include/doctest",
            main: main_with("DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN"),
            to_report: "--reporters=junit --out=report.xml",
            to_choose: concat!("--test-case=", escaped_test!(",")),
            ..catch
        },
        "catch" => TestProgram {
            libraries: "-idirafter /usr/include/catch2",
            main: main_with("CATCH_CONFIG_MAIN"),
            ..catch
        },
        _ => catch,
    })
}

/// Each test is a macro and then a block. `None` if nothing is left out.
pub fn without_tests(source: &Source, is_left_out: &dyn Fn(&str, &str) -> bool) -> Option<String> {
    let heading = pattern!(
        r#"(?m)^(?:[ \t]*//.*\n)*[ \t]*(?:(?:TYPED_)?TEST(?:_[FP])?\s*\(\s*(\w+)\s*,\s*(\w+)|(?:TEST_CASE\w*|SCENARIO)\s*\([^"]*"((?:[^"\\]|\\.)*)")"#
    );
    let tokens = source.tokens();
    let mut edits = Vec::new();
    for found in heading.captures_iter(&source.text) {
        let part = |index| found.get(index).map(|part| part.as_str());
        if !is_left_out(part(1).unwrap_or_default(), part(2).or(part(3))?) {
            continue;
        }
        let after = &tokens[tokens.partition_point(|token| token.at < found.get_match().end())..];
        let mut depth = 0;
        let end = after.iter().find(|token| {
            depth += i32::from(token.text == "{") - i32::from(token.text == "}");
            token.text == "}" && depth == 0
        })?;
        edits.push((found.get_match().start()..end.at + 1, String::new()));
    }
    (!edits.is_empty()).then(|| source.edited(edits))
}
