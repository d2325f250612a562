//! JUnit XML, which GitLab, Jenkins and most other CI systems read.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::ci::{State, Suite, Test};

pub fn report(suite: &Suite) -> String {
    let mut tests = TestSuite::new(text(&suite.name));
    tests.add_test_cases(suite.tests.iter().map(|test| case(&suite.name, test)));
    tests.set_system_out(text(&suite.summary));
    let mut report = Report::new(text(&suite.name));
    report.add_test_suite(tests);
    report.to_string().expect("writing to memory cannot fail")
}

fn case(suite: &str, test: &Test) -> TestCase {
    let mut status = match test.state {
        State::Passed | State::Advised => TestCaseStatus::success(),
        State::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        State::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
        State::Skipped => TestCaseStatus::skipped(),
    };
    // GitLab shows only an element's text, and Jenkins its message too.
    let detail = if test.detail.is_empty() { &test.message } else { &test.detail };
    status.set_message(text(&test.message)).set_description(text(detail));
    let mut case = TestCase::new(text(&test.name), status);
    case.set_classname(text(&format!("{suite}.{}", test.group)));
    case.add_property(("result", text(&test.result).as_str()));
    if test.state == State::Advised {
        case.set_system_out(text(detail));
    }
    case
}

/// XML cannot hold these two, which are not control characters.
fn text(text: &str) -> String {
    text.replace('\u{fffe}', r"\u{fffe}").replace('\u{ffff}', r"\u{ffff}")
}
