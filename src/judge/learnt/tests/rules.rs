//! What each kind of difference comes to.

use super::course::Course;
use super::course::Verdict::{Fault, Minor, Pass, Question, Slip};
use crate::judge::Role;

fn fees() -> Course {
    Course::new(&[
        "Parking\nHours (1-9): <5>Fee: {12.5}\nShare: {0.33}\nRange: {89.600000} km\nGoodbye\n",
        "Parking\nHours (1-9): <2>Fee: {5.0}\nShare: {0.67}\nRange: {17.000000} km\nGoodbye\n",
        "Parking\nHours (1-9): <-1>Hours (1-9): <8>Fee: {20.0}\nShare: {0.25}\nRange: {3.500000} km\nGoodbye\n",
    ])
}

pub fn guessing() -> Course {
    Course::new(&[
        "Guess: <9>Too high\nGuess: <2>Too low\nGuess: <5>Correct\n",
        "Guess: <8>Too high\nGuess: <5>Correct\n",
        "Guess: <1>Too low\nGuess: <5>Correct\n",
    ])
}

fn passwords() -> Course {
    Course::new(&[
        "<abc>Not Valid\n",
        "<Abcdefg1>Valid\n",
        "<12345>Not Valid\n",
        "<Zyxwvut9>Valid\n",
    ])
}

fn shopping() -> Course {
    let menu = "1) Add\n2) List\n3) Quit\nChoice: ";
    let dialogues = [
        "#<1>Item: <milk>'{milk}' was added\n#<1>Item: <tea>'{tea}' was added\n#<2>Your list:\n{milk} {2}\n{tea} {7}\n#<3>Bye\n",
        "#<2>The list is empty\n#<3>Bye\n",
        "#<1>Item: <jam>'{jam}' was added\n#<2>Your list:\n{jam} {4}\n#<7>No such choice\n#<3>Bye\n",
    ];
    Course::new(&dialogues.map(|dialogue| dialogue.replace('#', menu)))
}

#[test]
fn text_with_no_rival_may_be_in_other_words_or_left_out() {
    fees().check(&[
        ("Parking\n", "*** Welcome to the car park ***\n", Slip),
        ("Parking\n", "", Slip),
        ("Hours (1-9): ", "How long, from 1 to 12? ", Slip),
        ("Goodbye\n", "Hwyl fawr\n", Slip),
        ("Goodbye\n", "", Slip),
        ("Fee: ", "Charge = ", Slip),
        ("Fee: ", "", Slip),
        ("<-1>", "<-1>That is too few.\n", Slip),
        ("\nShare", ", share", Slip),
    ]);
    shopping().check(&[
        ("1) Add\n2) List\n3) Quit\n", "MENU\n1. New item\n2. Show\n3. Leave\n", Slip),
        ("Your list:\n", "You have:\n", Slip),
        ("Bye\n", "See you\n", Slip),
    ]);
}

#[test]
fn numbers_go_by_value() {
    fees().check(&[
        ("{12.5}", "{12.50}", Slip),
        ("{0.33}", "{0.333333}", Slip),
        ("{89.600000}", "{89.599998}", Slip),
        ("{0.33}", "{0.3}", Fault),
        ("{0.33}", "{0.34}", Fault),
        ("{12.5}", "{-12.5}", Fault),
        ("Fee: {12.5}\n", "", Fault),
    ]);
}

#[test]
fn what_follows_a_value_may_be_part_of_it() {
    fees().check(&[(" km", " m", Question), (" km", "", Question)]);
    let clock = Course::new(&["<0>{12} AM\n", "<15>{3} PM\n", "<12>{12} PM\n"]);
    clock.check(&[("{12} AM", "{12} PM", Fault)]);
}

#[test]
fn a_label_that_could_be_another_values_is_no_slip() {
    let course = Course::new(&["<2 3>Sum: {5}\nProduct: {6}\n", "<4 3>Sum: {7}\nProduct: {12}\n"]);
    course.check(&[("Product: ", "Sum: ", Fault), ("Product: ", "Multiplied: ", Slip)]);
    assert_eq!(course.worst(&course.reworded(&[("Sum", "Product"), ("Product", "Sum")])), Fault);
    assert_eq!(course.worst(&course.reworded(&[("Sum", "Times"), ("Product", "Plus")])), Question);
}

#[test]
fn other_words_for_an_outcome_are_a_question_and_a_typo_is_a_slip() {
    guessing().check(&[
        ("Too high", "Nope", Question),
        ("Correct", "Corect", Slip),
        ("Too high", "TOO HIGH!", Slip),
        ("Too high", "Not too high", Question),
    ]);
}

#[test]
fn no_message_stands_where_its_rival_belongs() {
    passwords().check(&[
        (">Valid", ">Not Valid", Fault),
        ("Not Valid", "Valid", Fault),
        (">Valid", ">Not ValidValid", Fault),
        (">Valid", ">Valid\nNot Valid", Fault),
        ("Not Valid", "Never valid", Question),
    ]);
    let framed = [(">Valid", ">Result: Not Valid"), (">Not Valid", ">Result: Valid")];
    assert_eq!(passwords().worst(&passwords().reworded(&framed)), Fault);
}

#[test]
fn one_wording_cannot_stand_for_two_outcomes() {
    let course = guessing();
    assert_eq!(course.worst(&course.reworded(&[("Too high", "Nope"), ("Too low", "Nope")])), Fault);
    assert_eq!(
        course.worst(&course.reworded(&[("Too high\n", ""), ("Too low\n", ""), ("Correct\n", "")])),
        Fault
    );
}

#[test]
fn a_bug_costs_only_the_cases_that_show_it() {
    let course = guessing();
    let mut student = course.reworded(&[("Guess: ", "Your number? ")]);
    student[1] = student[1].replace("Too high", "Oops");
    assert_eq!(course.verdicts(&student), [Slip, Fault, Slip]);
}

#[test]
fn an_earlier_answer_is_not_forgiven_for_a_later_one() {
    let course = Course::new(&["<5 80 3>Largest: {80}\n", "<9 1>Largest: {9}\n"]);
    course.check(&[
        ("Largest: {80}", "Largest: {5}\nLargest: {80}", Fault),
        ("Largest: {80}", "Largest: {80}Largest: {5}", Fault),
        ("{80}", "{5}", Fault),
    ]);
}

#[test]
fn text_that_was_typed_or_worked_out_is_a_value() {
    let greeting = Course::new(&["Name: <Ann>Hello, {Ann}\n", "Name: <Cy>Hello, {Cy}\n"]);
    greeting.check(&[("{Ann}", "{Bob}", Fault), ("{Ann}", "", Fault), ("Hello, ", "Hi ", Slip)]);
    let lower = Course::new(&["<HELLO>{hello}\n", "<Big Day>{big day}\n"]);
    lower.check(&[("{hello}", "{HELLO}", Fault), ("{big day}", "{bigday}", Fault)]);
    let cipher = Course::new(&["<secret>Code: {tfdsfu}\n", "<attack>Code: {buubdl}\n"]);
    cipher.check(&[("{tfdsfu}", "{tfdsfv}", Fault), ("Code: ", "Cipher: ", Slip)]);
}

#[test]
fn a_habit_that_only_the_handout_could_forbid_is_a_question() {
    let course = shopping();
    course.check(&[
        ("The list is empty\n", "", Question),
        ("No such choice", "Try again", Question),
        ("{milk} {2}\n{tea} {7}", "{tea} {7}\n{milk} {2}", Question),
        ("' was added\n", "' was added\nYou have {1} more\n", Question),
    ]);
    for changes in [
        &[("'{milk}'", "'{Milk}'"), ("'{tea}'", "'{Tea}'"), ("'{jam}'", "'{Jam}'")][..],
        &[
            ("'{milk}' was added", "Added."),
            ("'{tea}' was added", "Added."),
            ("'{jam}' was added", "Added."),
        ],
        &[("{milk} {2}", "{2} {milk}"), ("{tea} {7}", "{7} {tea}"), ("{jam} {4}", "{4} {jam}")],
    ] {
        assert_eq!(course.questions(&course.reworded(changes)).len(), 1, "{changes:?}");
    }
}

#[test]
fn an_outcome_may_share_a_line_with_a_value() {
    let course = Course::new(&["<1>You win\nScore: {9}\n", "<2>You lose\nScore: {3}\n"]);
    let changes =
        [("You win\nScore: ", "Well done, you have "), ("You lose\nScore: ", "Alas, just ")];
    assert_eq!(course.verdicts(&course.reworded(&changes)), [Question; 2]);
    let changes = [("You win\nScore: ", "Points: "), ("You lose\nScore: ", "Points: ")];
    assert_eq!(course.worst(&course.reworded(&changes)), Fault);
}

#[test]
fn an_outcome_above_a_board_is_no_heading() {
    let course = Course::new(&["<1>A draw\n{X O}\n{O X}\n", "<2>{X} wins\n{X X}\n{O .}\n"]);
    course.check(&[("A draw\n", "", Question), ("A draw", "You lose", Question)]);
}

#[test]
fn one_habit_is_one_question_whatever_letter_it_has_or_prompt_it_runs_on_from() {
    let course = Course::new(&[
        "Of: <50>Got: <45>You get an A\n",
        "Of: <50 30>Got: {}You get an C\n",
        "Of: <50>Got: <2>You fail\n",
        "Of: <50 3>Got: {}You fail\n",
    ]);
    course.check(&[("an C", "an B", Fault), ("get an", "get a", Slip)]);
    let student = course.reworded(&[("You fail", "Not enough"), ("Got: ", "Score? ")]);
    assert_eq!(course.questions(&student).len(), 1);
}

#[test]
fn words_that_come_in_every_case_stand_for_no_outcome() {
    let course = Course::new(&["<1>Found at {4}\n", "<2>Not found\n", "<3>Found at {0}\n"]);
    let always = [
        ("{4}\n", "{4}\nNo such word\n"),
        ("{0}\n", "{0}\nNo such word\n"),
        ("Not found", "No such word"),
    ];
    let questions = course.questions(&course.reworded(&always));
    assert_eq!(
        Vec::from_iter(questions.iter().map(ToString::to_string)),
        ["nothing for \"Not found\""]
    );
}

#[test]
fn a_symbol_that_carries_the_answer_is_no_slip() {
    let course = Course::new(&["<5 5>{5} = {5}\n", "<7 2>{7} ≥ {2}\n", "<3 3>{3} = {3}\n"]);
    course.check(&[
        (" = ", " != ", Question),
        (" ≥ ", " = ", Fault),
        (" ≥ ", " is over ", Question),
    ]);
    let course = Course::new(&["<3>Change: ${2.00}\n", "<4>Change: ${1.00}\n"]);
    course.check(&[("$", "€", Question), ("$", "", Slip), ("}\n", "}¢\n", Question)]);
    let course = Course::new(&["<hello!>Reversed: {!olleh}\n", "<abc>Reversed: {cba}\n"]);
    course.check(&[("!olleh", "olleh", Fault)]);
}

#[test]
fn an_item_of_a_menu_is_not_the_label_that_has_its_words() {
    let menu = "1. Balance\n2. Quit\nChoice: ";
    let dialogues =
        ["#<1>Balance: {100}\n#<2>", "#<2>", "#<1>Balance: {100}\n#<1>Balance: {90}\n#<2>"];
    let course = Course::new(&dialogues.map(|dialogue| dialogue.replace('#', menu)));
    course.check(&[
        ("Balance: ", "Funds: ", Slip),
        ("1. Balance\n2. Quit", "1. Quit\n2. Balance", Question),
    ]);
}

#[test]
fn rows_of_numbers_may_be_given_words_or_another_order() {
    let table =
        Course::new(&["<2>Number Square\n{1} {1}\n{2} {4}\n", "<1>Number Square\n{1} {1}\n"]);
    let labelled = [
        ("Number Square\n", ""),
        ("{1} {1}", "Number: {1}, square: {1}"),
        ("{2} {4}", "Number: {2}, square: {4}"),
    ];
    assert_eq!(table.questions(&table.reworded(&labelled)), []);
    assert_eq!(table.worst(&table.reworded(&labelled)), Slip);
    let sums = Course::new(&[
        "<7 2>{7} + {2} = {9}\n{7} - {2} = {5}\n",
        "<4 1>{4} + {1} = {5}\n{4} - {1} = {3}\n",
    ]);
    sums.check(&[
        (" + ", " plus ", Question),
        (" - ", " + ", Fault),
        ("{7} + {2}", "{2} + {7}", Question),
    ]);
}

#[test]
fn a_numbered_list_in_another_order_is_a_question_if_each_row_keeps_its_values() {
    let ranking = Course::new(&[
        "<ann 9 bo 7 cy 7>{1}. {ann} {18}\n{2}. {bo} {14}\n{3}. {cy} {14}\n",
        "<di 5 ed 8>{1}. {ed} {16}\n{2}. {di} {10}\n",
    ]);
    ranking.check(&[
        ("{bo} {14}\n{3}. {cy}", "{cy} {14}\n{3}. {bo}", Question),
        ("{bo} {14}\n{3}. {cy}", "{cy} {14}\n{3}. {cy}", Fault),
        ("{2}. {bo} {14}\n{3}. {cy}", "{3}. {cy} {14}\n{4}. {bo}", Fault),
        ("{ann} {18}\n{2}. {bo}", "{bo} {18}\n{2}. {ann}", Fault),
    ]);
}

#[test]
fn a_long_output_is_judged_as_a_short_one_is() {
    for length in [9, 900] {
        let rows = |times: usize| -> String {
            (1..=length).map(|row| format!("Row {{{row}}}: {{{}}}\n", row * times)).collect()
        };
        let course = Course::new(&[3, 7].map(|times| format!("<{times}>Table\n{}", rows(times))));
        let last = format!(": {{{}}}", length * 3);
        let verdicts = |changes: &[(&str, &str)]| course.verdicts(&course.reworded(changes));
        assert_eq!(verdicts(&[("Row", "Line")]), [Slip, Slip], "{length}");
        assert_eq!(verdicts(&[("Table\n", "")]), [Question, Question], "{length}");
        let wrong = [("Row", "Line"), (last.as_str(), ": {1}")];
        assert_eq!(verdicts(&wrong), [Fault, Slip], "{length}");
    }
}

#[test]
fn a_zero_may_be_said_in_words() {
    let course = Course::new(&["<ab>{1} vowels\n", "<xy>{0} vowels\n"]);
    course.check(&[
        ("{0} vowels", "There are none", Question),
        ("{1} vowels", "There is one", Fault),
    ]);
}

#[test]
fn a_message_under_a_condition_has_a_rival_that_no_case_need_show() {
    let dialogues = ["<5 9>Profit: {4}\n", "<1 3>Profit: {2}\n", "<1>Give two prices\n"];
    Course::new(&dialogues).check(&[("Profit", "Gain", Slip)]);
    let course = Course::taught(&dialogues, &["Loss: "], &[]);
    course.check(&[("Profit", "Gain", Question), ("Profit", "Loss", Fault)]);
}

#[test]
fn an_opening_line_that_never_changes_is_a_minor_fault_to_leave_out() {
    let course =
        Course::new(&["Left: {20}\nWalk: <5>Left: {15}\n", "Left: {20}\nWalk: <8>Left: {12}\n"]);
    course.check(&[("Left: {20}\n", "", Minor), ("{15}", "{14}", Fault)]);
}

#[test]
fn a_drawings_cells_are_values() {
    let boards = Course::new(&["<1>{X . .}\n{. O .}\n{. . .}\n", "<3>{. . X}\n{. O .}\n{. . .}\n"]);
    boards.check(&[("{X . .}", "{. X .}", Fault), ("{. O .}", "{. | O | .}", Slip)]);
    let shapes = Course::new(&["<2>{ *}\n{***}\n", "<3>{  *}\n{ ***}\n{*****}\n"]);
    shapes.check(&[("{  *}", "{*}", Fault), ("{*****}", "{****}", Fault)]);
    let bars = Course::new(&["<3>Mon: {***}\n", "<5>Mon: {*****}\n"]);
    bars.check(&[("{***}\n", "{**}\n", Fault), ("Mon: ", "Mon:    ", Slip)]);
}

#[test]
fn the_manifest_can_overrule_a_line() {
    let dialogues = ["Turn: <1>Total:  {5}\nThinking\n", "Turn: <2>Total:  {7}\nDone\n"];
    let quotes = [("Total: 5", Role::Exact), ("Thinking", Role::Wording), ("Turn:", Role::Answer)];
    let course = Course::taught(&dialogues, &[], &quotes);
    course.check(&[
        ("Total:  ", "Total: ", Fault),
        ("Thinking\n", "", Slip),
        ("Turn: ", "Go: ", Question),
    ]);
    assert_eq!(course.worst(&course.dialogues), Pass);
}
