//! What to say about a unit test that did not pass.

use crate::dialogue::{TestResult, TestRun};
use crate::judge::Share;
use crate::text::{shorten, visible};

pub fn explain_test(test: &TestRun, share: Share) -> String {
    let gist: Vec<_> =
        test.message.lines().filter(|line| !is_detail(line)).map(str::trim).collect();
    let gist = visible(&shorten(gist.join(" ").trim().trim_end_matches('.'), 0, 300));
    let kept = match (test.score, test.weight) {
        (Some(score), Some(weight)) if score < 0.0 => format!("It scores {score} of {weight}."),
        _ => format!("It earns {}% of its marks.", share.percent()),
    };
    let sentence = match test.result {
        TestResult::Passed => return kept,
        TestResult::Skipped => format!("The test was skipped, which is no pass: {gist}."),
        TestResult::Absent => {
            "The test has no result: the program may have ended before the test did.".to_owned()
        }
        TestResult::Unbuilt => format!("The test does not compile with your code: {gist}."),
        _ if gist.is_empty() => "An assertion in the test is false.".to_owned(),
        _ => format!("The test failed: {gist}."),
    };
    if share == Share::NONE { sentence } else { format!("{sentence} {kept}") }
}

/// The lines of its message that a sentence leaves out.
pub fn details_of(test: &TestRun) -> impl Iterator<Item = &str> {
    test.message.lines().filter(|line| is_detail(line))
}

/// Such as a line of a framework's diff.
fn is_detail(line: &str) -> bool {
    ["- ", "+ ", "? ", "  ", " + "].iter().any(|start| line.starts_with(start))
}
