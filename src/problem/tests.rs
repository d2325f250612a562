use super::*;
use crate::assignment::{Credit, Marks, Total};
use crate::diagnose::Reader;
use crate::judge::Wording;
use crate::results::{Finding, Judged, Row};
use crate::testing::{broken_rule, marks, played_case, scored};

/// A case that is worth this much, and in which `expected` is not printed.
fn wrong(name: &str, worth: f64, expected: &str) -> Judged {
    Judged { worth: marks(worth), ..played_case(name, expected, "Other\n") }
}

fn unsure(mut judged: Judged) -> Judged {
    let Finding::Played(played) = &mut judged.finding else { unreachable!() };
    played.judgement.ask(Wording { expected: "Hi".into(), printed: "Other".into() });
    judged
}

fn outline(rows: &[Row], reader: Reader) -> Vec<String> {
    let all = problems(rows, reader);
    all.iter().map(|problem| format!("{} {}", problem.cases.join(" "), problem.cost)).collect()
}

#[test]
fn a_sure_loss_comes_before_wording_and_that_before_extra_credit_and_advice() {
    let rows = scored([
        Judged { credit: Credit::Advice, ..wrong("advice", 0.0, "A\n") },
        Judged { credit: Credit::Earns(Total::Extra), ..wrong("extra", 50.0, "B\n") },
        played_case("slip", "Sum: 1\n", "sum: 1\n"),
        unsure(wrong("words", 9.0, "Hi\n")),
        wrong("small", 1.0, "C\n"),
        wrong("large", 2.0, "D\n"),
    ]);
    let order = ["large 2", "small 1", "words 9", "slip 0.1", "extra 50", "advice 0"];
    assert_eq!(outline(&rows, Reader::Student), order);
}

#[test]
fn costs_add_up_to_what_the_total_lacks_even_where_it_stops_at_zero() {
    let deduction = |worth| broken_rule(Credit::Deducts(Total::Main), worth);
    let right = played_case("right", "A\n", "A\n");
    let rows = scored([deduction(4.0), deduction(2.0), wrong("a", 9.0, "B\n"), right]);
    let costs = problems(&rows, Reader::Student).into_iter().map(|problem| problem.cost);
    assert_eq!(costs.sum::<Marks>(), marks(10.0));
}

#[test]
fn withheld_cases_are_one_problem_in_the_place_that_their_cost_gives_it() {
    let hidden = |name| Judged { public: false, ..wrong(name, 3.0, "Secret\n") };
    let rows = scored([wrong("shown", 1.0, "A\n"), hidden("first"), hidden("second")]);
    assert_eq!(outline(&rows, Reader::StudentWithoutHidden), [" 6", "shown 1"]);
    let all = serde_json::to_string(&problems(&rows, Reader::StudentWithoutHidden)).unwrap();
    assert!(all.contains("2 hidden cases") && !all.contains("Secret") && !all.contains("first"));
}

#[test]
fn a_wrong_number_late_in_a_long_line_is_in_view() {
    let line = |last| format!("{}{last} and so on\n", "Élan 1234, ".repeat(40));
    let rows = scored([played_case("a", &line("77"), &line("78"))]);
    let account = Account::of(&rows[0], Reader::Student);
    assert!(account.message.contains("78 and so on\" where"), "{}", account.message);
    let sides = picture(&rows[0], USUAL_CONTEXT).into_iter().filter(|line| line.is_focus);
    let sides: Vec<_> = sides.map(|line| line.pieces).collect();
    assert_eq!([&sides[0][1], &sides[1][1]], ["77", "78"]);
    assert!(sides.iter().all(|pieces| pieces.concat().chars().count() <= 102));
}
