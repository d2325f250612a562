//! A unit test's verdict, which is its framework's and never its exit status's.

use super::flaw::Flaw;
use super::{BadEnding, Fault, Judgement, Share};
use crate::dialogue::{Outcome, Recording, TestResult, TestRun};

pub fn judge_test(test: &TestRun, run: &Recording) -> Judgement {
    let usual = if test.result == TestResult::Passed { Share::ALL } else { Share::NONE };
    // The small addition keeps 0.29, which is stored as a little less, from becoming 28%.
    let share =
        test.own_share().map_or(usual, |own| Share::less(100 - (own * 100.0 + 1e-9) as u32));
    let fault = match (test.result, run.outcome) {
        _ if share == Share::ALL => None,
        (TestResult::Raised, _) => Some(Fault::Ending(BadEnding::Uncaught, None)),
        (TestResult::Unfinished, Outcome::Exited(_)) => Some(Fault::Ending(BadEnding::Early, None)),
        (TestResult::Unfinished, outcome) => {
            Some(Fault::Ending(BadEnding::Abnormal(outcome), None))
        }
        _ => Some(Fault::Test),
    };
    Judgement::of(fault.map(|fault| Flaw { share, ..Flaw::fatal(fault) }))
}
