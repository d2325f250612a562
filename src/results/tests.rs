use super::*;
use crate::assignment::{Credit, Total};
use crate::testing::{broken_rule, judged, marks, played_case, scored};

fn results(findings: Vec<Judged>) -> Results {
    Results { rows: scored(findings), ..Results::default() }
}

fn names(failure: &Failure<'_>) -> String {
    failure.rows.iter().map(|row| row.name.as_str()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_total_counts_shares_and_deductions_and_stops_at_zero() {
    let mut results = results(vec![
        played_case("right", "Sum: 3\n", "Sum: 3\n"),
        played_case("slip", "Sum: 3\n", "sum: 3\n"),
        played_case("wrong", "Sum: 3\n", "Sum: 4\n"),
        judged("blocked", Finding::Blocked(Blocked::AlwaysHangs)),
        broken_rule(Credit::Deducts(Total::Main), 0.5),
    ]);
    assert_eq!(results.earned(Total::Main), marks(1.4));
    assert_eq!(results.possible(Total::Main), marks(4.0));
    assert_eq!(results.unassessed(), None);
    results.rows.extend(scored([broken_rule(Credit::Deducts(Total::Main), 5.0)]));
    assert_eq!(results.earned(Total::Main), marks(0.0));
}

#[test]
fn a_total_is_not_final_if_a_skipped_row_might_have_added_to_it() {
    for (credit, why, is_final) in [
        (Credit::Earns(Total::Main), Skipped::Unpinned, false),
        (Credit::Earns(Total::Main), Skipped::NoSource, false),
        (Credit::Earns(Total::Extra), Skipped::Unpinned, false),
        (Credit::Earns(Total::Extra), Skipped::NotAttempted("extra.c".into()), true),
        (Credit::Deducts(Total::Main), Skipped::CannotBeParsed, true),
        (Credit::Advice, Skipped::NoSource, true),
    ] {
        let results =
            results(vec![Judged { credit, ..judged("a", Finding::Skipped(why.clone())) }]);
        let lacking = (!is_final).then_some(Unassessed { rows: 1, marks: marks(1.0) });
        assert_eq!(results.unassessed(), lacking, "{credit:?} {why:?}");
        assert_eq!(results.possible(Total::Main), marks(0.0));
    }
}

#[test]
fn failures_that_differ_only_in_their_numbers_are_one() {
    let rows = scored([
        Judged { credit: Credit::Advice, ..played_case("advice", "Mean: 2\n", "") },
        played_case("a", "Sum: 3\n", "Sum: 4\n"),
        played_case("b", "Bye\n", "Hello\n"),
        played_case("c", "Sum: -1.5\n", "Sum: 7\n"),
        played_case("right", "Sum: 3\n", "Sum: 3\n"),
    ]);
    let failures = failures(&rows);
    assert_eq!(failures.iter().map(names).collect::<Vec<_>>(), ["a c", "b", "advice"]);
    assert_eq!(
        failures[0].likeness,
        Likeness::Cause(crate::judge::CauseKind::WrongOutput.with("Sum: N"))
    );
}

#[test]
fn bugs_at_two_lines_are_of_one_kind_and_are_explained_apart() {
    let rows = [("a", 3), ("b", 9), ("c", 3)].map(|(name, line)| {
        let mut row = scored([played_case(name, "3\n", "")]).remove(0);
        let place = Some((Spot { file: "a.c".into(), line, text: String::new() }, "main".into()));
        row.diagnosis.bug =
            Some(Bug { place, problem: name.into(), is_leak: false, is_stack_full: false });
        row
    });
    let failures = failures(&rows);
    assert_eq!(failures.iter().map(names).collect::<Vec<_>>(), ["a c", "b"]);
    assert_eq!(failures[0].likeness, failures[1].likeness);
}

#[test]
fn each_slip_is_tallied_once_and_the_commonest_comes_first() {
    let rows = scored([
        played_case("a", "Sum: 1.\n", "Sum: 1\n"),
        played_case("b", "A1\n", "a1\n"),
        played_case("c", "A2\n", "a2\n"),
        Judged { credit: Credit::Advice, ..played_case("advice", "A3\n", "a3\n") },
    ]);
    let tallies = tally_slips(&rows);
    let found: Vec<_> =
        tallies.iter().map(|it| format!("{} x{}", it.slip.detail, it.rows)).collect();
    assert_eq!(found, [r#""a1" for "A1" x2"#, r#"a missing "." x1"#]);
}

#[test]
fn abridging_keeps_the_lines_that_differ() {
    let before = "é line\n".repeat(100_000);
    let mut row = played_case(
        "a",
        &format!("{before}Sum: 3\n{before}"),
        &format!("{before}Sum: 4\n{before}"),
    );
    let Finding::Played(played) = &mut row.finding else { unreachable!() };
    played.abridge();
    let difference = played.wrong_output().unwrap();
    assert_eq!(
        [difference.expected.line(), difference.actual.line()],
        [Some("Sum: 3"), Some("Sum: 4")]
    );
    assert!(difference.actual.text.len() < 250_000);
}
