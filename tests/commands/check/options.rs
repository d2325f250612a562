//! The options of `check`, and its JSON.

use crate::support::*;

fn check(arguments: &str, submission: &str) -> Report {
    Report::of(&mut exerciser(&format!(
        "check lab6 --format json {arguments} fixtures/submissions/lab6/{submission}"
    )))
}

#[test]
fn the_json_report_has_its_documented_shape() {
    let call = "check lab6 --format json --case ninth-move --case opening fixtures/submissions/lab6/bug-ninth-move-draw";
    insta::assert_snapshot!(stdout(&exerciser(call).assert().code(1).stderr("")));
}

#[test]
fn hidden_cases_are_stated_and_not_counted() {
    let report = check("", "correct");
    let hidden = report.json["hidden"]["marks"].as_f64().unwrap();
    assert_eq!((report.number("possible"), hidden, report.status), (1.325, 4.675, 0));
}

#[test]
fn cases_are_chosen_by_name_group_part_or_pattern() {
    let chosen = |pattern: &str| {
        check(&format!("--all --case {pattern}"), "correct").named("pass").join(" ")
    };
    assert_eq!(chosen("invalid/zero"), "invalid/zero");
    assert_eq!(chosen("start"), "start/opening start/handout-game");
    assert_eq!(chosen("top-row"), "wins/a-top-row wins/b-top-row");
    assert_eq!(chosen("wins/b-*-diagonal"), "wins/b-down-diagonal wins/b-up-diagonal");
}

#[test]
fn strict_makes_a_slip_a_fail() {
    let report = check("--strict --case opening", "slip-no-blank-lines");
    assert_eq!((report.outcomes().as_str(), report.number("earned")), ("wrong-output", 0.0));
    assert_eq!(
        report.message(0),
        "At the start, your output has a missing blank line, and here the spacing must be exact."
    );
}

#[test]
fn the_number_of_jobs_changes_nothing() {
    let [one, many] =
        ["1", "16"].map(|jobs| check(&format!("--all --jobs {jobs}"), "bug-one-line-wrong").json);
    assert_eq!(one, many);
}

#[test]
fn exercise_is_another_name_for_check() {
    exerciser("exercise lab6 fixtures/submissions/lab6/correct").assert().success();
}
