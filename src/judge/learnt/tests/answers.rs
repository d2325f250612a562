//! One answer settles one habit, for everyone, and nothing more.

use super::course::Course;
use super::course::Verdict::{Fault, Pass, Question};
use super::rules::guessing;
use crate::judge::{CauseKind, Share, Subject, Wording};

fn wording(expected: &str, printed: &str) -> Wording {
    Wording { expected: expected.into(), printed: printed.into() }
}

fn answer(course: &mut Course, expected: &str, printed: &str, share: Share) {
    course.decide(Subject::Difference(wording(expected, printed)), share);
}

fn sums() -> Course {
    Course::new(&["<1 2>Sum: {3}\nSmall\n", "<70 717>Sum: {787}\nBig\n"])
}

fn trades() -> Course {
    Course::new(&["<5 9>Profit of {4}\n", "<1 3>Profit of {2}\n", "<8 2>Loss of {6}\n"])
}

#[test]
fn a_question_names_both_sides_with_their_values_made_general() {
    let mut course = trades();
    let student = course.reworded(&[("Profit of", "You gain")]);
    assert_eq!(course.questions(&student), [wording("Profit of …", "You gain …")]);
    answer(&mut course, "Profit of ...", "you gain ...", Share::ALL);
    assert_eq!(course.verdicts(&student), [Pass; 3]);
    let wrong = course.reworded(&[("Profit of {4}", "You gain {5}"), ("Profit of", "You gain")]);
    assert_eq!(course.verdicts(&wrong), [Fault, Pass, Pass]);
}

#[test]
fn a_decision_that_quotes_one_line_covers_its_form() {
    let mut course = trades();
    answer(&mut course, "Profit of 4", "You gain 4", Share::ALL);
    assert_eq!(course.verdicts(&course.reworded(&[("Profit of", "You gain")])), [Pass; 3]);
}

#[test]
fn an_answer_gives_nothing_to_a_program_that_has_its_words_elsewhere() {
    let mut course = guessing();
    answer(&mut course, "Too high", "Nope", Share::ALL);
    assert_eq!(course.worst(&course.reworded(&[("Too high", "Nope")])), Pass);
    assert_eq!(course.worst(&course.reworded(&[("Too low", "Nope")])), Question);
    let merged = course.reworded(&[("Too high", "Nope"), ("Too low", "Nope")]);
    assert_eq!(course.verdicts(&merged), [Fault, Pass, Fault]);
}

#[test]
fn an_accepted_cause_forgives_no_later_fault() {
    let mut course = sums();
    course.decide(Subject::Cause(CauseKind::WrongOutput.with("Sum:\u{a0}N")), Share::ALL);
    let wrong_sums = [("{3}", "{-1}"), ("{787}", "{-647}")];
    assert_eq!(course.worst(&course.reworded(&wrong_sums)), Pass);
    let swapped = [wrong_sums[0], wrong_sums[1], ("Big", "Small"), ("Small", "Big")];
    assert_eq!(course.verdicts(&course.reworded(&swapped)), [Fault; 2]);
}

#[test]
fn an_accepted_cause_does_not_override_a_rejected_wording() {
    let mut course = sums();
    answer(&mut course, "Big", "Huge", Share::NONE);
    course.decide(Subject::Cause(CauseKind::WrongOutput.into()), Share::ALL);
    assert_eq!(course.verdicts(&course.reworded(&[("Big", "Huge")])), [Pass, Fault]);
}

#[test]
fn a_case_that_fails_for_sure_asks_nothing() {
    let course = sums();
    assert_eq!(course.questions(&course.reworded(&[("Big", "Huge"), ("{787}", "{1}")])), []);
}
