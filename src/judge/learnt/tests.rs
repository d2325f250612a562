//! Dialogues are written as they look on a screen, with what is typed between `<` and `>`.

use proptest::prelude::*;

use super::*;
use crate::dialogue::{Ending, Exchange, Input, Outcome, Recording, Stderr, Template, Transcript};
use crate::judge::{Charges, Decision, Judge, Policy, Share, Subject, Wording};
use crate::testing::{recording, seeded};

/// Each exchange's typed line and output.
fn exchanges(dialogue: &str) -> Vec<(Option<Input>, &str)> {
    let mut parts = dialogue.split('<');
    let opening = (None, parts.next().unwrap());
    let later = parts.map(|part| part.split_once('>').unwrap());
    [opening]
        .into_iter()
        .chain(later.map(|(typed, text)| (Some(Input::Line(typed.into())), text)))
        .collect()
}

fn case(dialogue: &str) -> Transcript {
    let exchanges = exchanges(dialogue).into_iter().map(|(typed, text)| Exchange {
        typed,
        stdout: Template::literal(text.as_bytes()),
        stderr: Template::default(),
    });
    Transcript::new(exchanges.collect(), Ending::Exit(None))
}

fn run(case: &Transcript, dialogue: &str, outcome: Outcome) -> Recording {
    let printed: Vec<&str> = exchanges(dialogue).into_iter().map(|(_, text)| text).collect();
    recording(case, &printed, outcome)
}

struct Course {
    dialogues: Vec<String>,
    cases: Vec<Transcript>,
    lesson: Lesson,
    policy: Policy,
}

impl Course {
    fn new(dialogues: &[impl AsRef<str>]) -> Self {
        Self::overruled(dialogues, &[])
    }

    fn overruled(dialogues: &[impl AsRef<str>], quotes: &[(&str, Role)]) -> Self {
        let cases: Vec<_> = dialogues.iter().map(|it| case(it.as_ref())).collect();
        let quotes: Vec<_> =
            quotes.iter().map(|&(line, role)| Overruling { line: line.into(), role }).collect();
        let lesson = learn(&cases.iter().collect::<Vec<_>>(), &quotes, &[]).lesson;
        let mut policy = Policy::default();
        policy.charges = Some(Charges::default());
        Self {
            dialogues: dialogues.iter().map(|it| it.as_ref().to_owned()).collect(),
            cases,
            lesson,
            policy,
        }
    }

    /// The verdict on this run of the first case. A student's bundle of that case must agree.
    fn verdict_on(&self, run: &Recording, habits: &Habits) -> &'static str {
        let [staff, bundle] =
            [&self.lesson, &self.lesson.for_cases(self.cases[..1].iter())].map(|lesson| {
                let judge = Judge {
                    lesson: Some(lesson),
                    habits,
                    ..Judge::new(&self.policy, Stderr::Shown)
                };
                let judgement = judge.judge(&self.cases[0], run);
                match (&judgement.fault, judgement.share) {
                    (None, Share::ALL) => "pass",
                    (None, _) => "slip",
                    _ if !judgement.unsure.is_empty() => "unsure",
                    (_, Share::NONE) => "fault",
                    _ => "minor",
                }
            });
        assert_eq!(staff, bundle);
        staff
    }

    fn verdict(&self, dialogue: &str) -> &'static str {
        self.verdict_on(&run(&self.cases[0], dialogue, Outcome::Exited(0)), &Habits::NONE)
    }

    /// Each row says what the first case comes to with one text in place of another.
    #[track_caller]
    fn check(&self, table: &[(&str, &str, &str)]) {
        let mut wrong = Vec::new();
        for (right, instead, wanted) in table {
            assert!(self.dialogues[0].contains(right), "{right:?}");
            let verdict = self.verdict(&self.dialogues[0].replace(right, instead));
            wrong.extend(
                (verdict != *wanted).then(|| format!("{instead:?} for {right:?}: {verdict}")),
            );
        }
        assert!(wrong.is_empty(), "{wrong:#?}");
    }
}

fn fees() -> Course {
    Course::new(&[
        "Parking\nHours --> <5>Plate --> <7>Fee: 12.5\nYou paid $4.\nHalf: 0.33\nOwed: 0.0\n",
        "Parking\nHours --> <2>Plate --> <8>Fee: 5.0\nYou paid $9.\nHalf: 0.67\nOwed: 1.5\n",
        "Parking\nHours --> <-1>Hours --> <0>No charge\n",
    ])
}

#[test]
fn banners_prompts_and_labels_are_wording() {
    fees().check(&[
        ("Parking\n", "", "slip"),
        ("Parking\n", "*****\nWelcome to car park 2!\n*****\n", "slip"),
        ("Plate --> ", "Plate: ", "slip"),
        ("Plate --> ", "Type a plate\n", "slip"),
        ("Plate --> ", "Matricula\n", "slip"),
        ("Plate --> ", "", "slip"),
        ("You paid $4.", "You have paid 4", "slip"),
        ("Fee: 12.5", "Charge = 12.5", "slip"),
        ("Fee: 12.5", "12.5", "slip"),
        ("Fee: 12.5", "The fee is:\n12.5", "slip"),
        ("Fee: 12.5", "The fee for 5 hours is 12.5 dollars", "slip"),
        ("12.5\nYou paid", "12.5, and you paid", "slip"),
        ("Owed: 0.0\n", "Owed: 0.0\nGoodbye!\n", "slip"),
        ("Fee: 12.5", "Half: 12.5", "fault"),
        ("Fee: 12.5", "Fee: 5 12.5", "fault"),
        ("Fee: 12.5\n", "", "fault"),
        ("Fee: 12.5\n", "Fee: 12.5\nFee: 12.5\n", "fault"),
        ("Fee: 12.5\n", "No charge\nFee: 12.5\n", "fault"),
        ("You paid $4.", "You paid 4 euros", "fault"),
        ("You paid $4.", "You have not paid $4.", "fault"),
        ("Fee: 12.5\n", "Fee: 12.5\ni = 99\n", "unsure"),
    ]);
}

#[test]
fn a_complaint_that_is_not_due_fails_though_its_numbers_never_vary() {
    let passwords = Course::new(&[
        "Password: <sunshine>- needs a digit\nPassword: <moonlight>- needs a digit\nPassword: <sunshine4>Accepted\n",
        "Password: <a1>- must be 8 to 16 characters\nPassword: <moonlight7>Accepted\n",
        "Password: <b>- must be 8 to 16 characters\n- needs a digit\nPassword: <starlight7>Accepted\n",
    ]);
    passwords.check(&[("<moonlight>", "<moonlight>- must be 8 to 16 characters\n", "fault")]);
}

#[test]
fn numbers_are_compared_by_value() {
    fees().check(&[
        ("12.5", "12.50", "slip"),
        ("0.0", "-0.0", "slip"),
        ("0.33", "0.333333", "slip"),
        ("0.33", "0.3", "fault"),
        ("0.33", "0.34", "fault"),
        ("12.5", "-12.5", "fault"),
        ("12.5", "125", "fault"),
        ("$4", "-$4", "fault"),
    ]);
}

#[test]
fn a_complaint_before_asking_again_is_a_slip_and_a_read_too_many_or_few_is_not() {
    let course = Course::new(&["N: <-1>N: <4>16\n", "N: <3>9\n"]);
    course.check(&[
        ("<-1>", "<-1>That is not positive.\n", "slip"),
        ("<-1>", "<-1>Negativo, otra vez\n", "slip"),
        ("<-1>", "<-1>1\n", "fault"),
        ("<-1>N: <4>16\n", "<-1>16\n", "fault"),
    ]);
    let waiting = run(&course.cases[0], "N: <-1>N: <4>16\nAgain? ", Outcome::StillAsking);
    assert_eq!(course.verdict_on(&waiting, &Habits::NONE), "fault");
}

#[test]
fn a_line_that_ends_every_run_is_a_goodbye_in_any_language() {
    let course = Course::new(&["N: <4>16\n", "N: <3>9\n"]);
    let [first, second, silent] = ["N: <4>16\nHwyl fawr\n", "N: <3>9\nHwyl fawr\n", "N: <3>9\n"]
        .map(|it| run(&course.cases[0], it, Outcome::Exited(0)));
    assert_eq!(course.verdict_on(&first, &Habits::of(&[&first, &second])), "slip");
    assert_eq!(course.verdict_on(&first, &Habits::of(&[&first, &silent])), "unsure");
}

#[test]
fn one_answer_does_not_do_for_another() {
    let sums = ["<* 2 3>The product is 6\n", "<+ 1 4>The sum is 5\n", "<* 5 5>The product is 25\n"];
    Course::new(&sums).check(&[
        ("The product is", "Product:", "slip"),
        ("The product is", "2 * 3 =", "slip"),
        ("product", "sum", "fault"),
        ("The product is ", "", "unsure"),
    ]);
    let cards = ["N: <41>VISA\n", "N: <37>AMEX\n", "N: <1>INVALID\n", "N: <42>VISA\n"];
    Course::new(&cards).check(&[
        ("VISA", "Visa", "slip"),
        ("VISA", "This card is a Visa.", "slip"),
        ("VISA", "INVALID\nVISA", "fault"),
        ("VISA", "VISA\nINVALID", "fault"),
        ("VISA", "VISA AMEX", "fault"),
        ("VISA", "AMEX", "fault"),
        ("VISA", "Not VISA", "fault"),
    ]);
}

#[test]
fn a_verdict_must_be_given_and_not_turned() {
    let wins = ["Bet: <5>Rolled 7\nYou win!\nThanks\n", "Bet: <5>Rolled 11\nYou win!\nThanks\n"];
    let with_a_loss = [&wins[..], &["Bet: <5>Rolled 2\nYou lose!\nThanks\n"]].concat();
    for (cases, if_left_out) in [(&wins[..], "minor"), (&with_a_loss, "fault")] {
        Course::new(cases).check(&[
            ("You win!", "Congratulations, you won the game", "slip"),
            ("Thanks\n", "", "slip"),
            ("You win!", "You lose!", "fault"),
            ("You win!", "You win!\nYou lose!", "fault"),
            ("You win!", "You win! You lose!", "fault"),
            ("You win!", "You did not win", "fault"),
            ("You win!", "The computer wins", "fault"),
            ("You win!", "I win!", "fault"),
            ("You win!", "You win nothing", "fault"),
            ("You win!", "You almost win!", "unsure"),
            ("You win!", "You fail to win", "unsure"),
            ("You win!\n", "", if_left_out),
        ]);
    }
}

#[test]
fn in_another_language_an_opposite_that_no_case_has_is_unsure() {
    let course =
        Course::new(&["<5>Augen: 7\nDu hast gewonnen\n", "<5>Augen: 11\nDu hast gewonnen\n"]);
    course.check(&[
        ("Augen", "Wurf", "slip"),
        ("gewonnen", "verloren", "unsure"),
        ("gewonnen", "keineswegs gewonnen", "unsure"),
        ("gewonnen", "nicht gewonnen", "fault"),
    ]);
    let course = Course::new(&["<5>Ganaste en 3 tiros\n", "<5>Ganaste en 4 tiros\n"]);
    course.check(&[("Ganaste", "Perdiste", "unsure")]);
}

fn guesses(after_high: &str, after_low: &str) -> Course {
    Course::new(&[
        format!("Move (1-9): <8>{after_high}<2>{after_low}<5>Correct!\n"),
        format!("Move (1-9): <1>{after_low}<9>{after_high}<7>{after_high}<5>Correct!\n"),
    ])
}

#[test]
fn a_line_that_is_near_to_nothing_is_unsure() {
    guesses("Too high\nGuesses left: 3\nMove (1-9): ", "Too low\nGuesses left: 2\nMove (1-9): ")
        .check(&[
            ("(1-9)", "(1 to 9, or 0)", "slip"),
            ("Too high", "8 is too big", "slip"),
            ("Too high", "Nope", "unsure"),
            ("Too high", "Too low", "fault"),
            ("left: 3", "left: 4", "fault"),
            ("Correct!", "Incorrect!", "fault"),
        ]);
}

#[test]
fn a_prompt_can_hold_an_answer() {
    guesses("Too high, again: ", "Too low, again: ").check(&[
        ("Too high, again: ", "Too high!\nNext guess: ", "slip"),
        ("Too high", "Too low", "fault"),
        ("Too high, again: ", "Guess: ", "fault"),
    ]);
    guesses("Zu hoch, Tipp: ", "Zu tief, Tipp: ").check(&[("hoch", "tief", "fault")]);
    let scores = [
        "Name: <Ann>Score 1 for Ann: <4>Score 2 for Ann: <6>10\n",
        "Name: <Bo>Score 1 for Bo: <1>Score 2 for Bo: <2>3\n",
    ];
    Course::new(&scores)
        .check(&[("Score 2 for Ann", "Next", "slip"), ("2 for Ann", "2 for Bob", "fault")]);
}

#[test]
fn typed_text_must_come_back() {
    Course::new(&["Name: <Ann>Hello, Ann\n", "Name: <Bo Li>Hello, Bo Li\n"]).check(&[
        ("Hello, Ann", "Hi Ann!", "slip"),
        ("Hello, Ann", "Hello, Bob", "fault"),
        ("Hello, Ann", "Hello,", "fault"),
        ("Hello, Ann", "Hello, Anna", "fault"),
    ]);
    Course::new(&[
        "<Help>Add: <The Wall>Songs:\nHelp\nThe Wall\n",
        "<Yes>Add: <So What>Songs:\nYes\nSo What\n",
    ])
    .check(&[
        ("Songs:\nHelp\nThe Wall\n", "- Help\n- The Wall\n", "slip"),
        ("\nHelp\nThe Wall\n", "\nHelp (null)\nThe Wall (null)\n", "unsure"),
        ("\nHelp\nThe Wall\n", "\nHelp\n(null)\nThe Wall\n(null)\n", "unsure"),
        ("\nHelp\nThe Wall\n", "\nThe Wall\nHelp\n", "fault"),
    ]);
}

#[test]
fn letter_case_punctuation_and_spacing_can_be_the_task() {
    for (cases, unchanged) in [
        (&["<HELLO>hello\n"][..], "HELLO"),
        (&["<hello>hello\n", "<A Bc>a bc\n"], "Hello"),
        (&["<Hi, you!>Hi you\n", "<a.b>ab\n"], "Hi you!"),
        (&["<so slow>so...slow\n", "<a b c>a...b...c\n"], "so slow"),
        (&["<a   b>a b\n", "<c  d>c d\n"], "a   b"),
        (&["<  ab cd>ab cd\n", "< ef>ef\n"], "  ab cd"),
        (&["<Hi there>Code: Ij uifsf\n", "<abc>Code: bcd\n"], "Code: ij uifsf"),
    ] {
        let course = Course::new(cases);
        let (typed, right) = cases[0].split_once('>').unwrap();
        assert_eq!(course.verdict(&format!("{typed}>{unchanged}\n")), "fault", "{unchanged}");
        assert_eq!(course.verdict(&format!("Text? {typed}>Result: {right}")), "slip", "{right}");
    }
}

#[test]
fn words_that_are_worked_out_are_values() {
    let days = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"];
    Course::new(&days.map(|day| format!("<{}>It was a {day}\n", day.len()))).check(&[
        ("It was a Monday", "Day: MONDAY", "slip"),
        ("Monday", "Sunday", "fault"),
        ("Monday", "Monday Friday", "unsure"),
    ]);
}

#[test]
fn a_unit_or_a_sign_is_part_of_its_number() {
    Course::new(&[
        "<1>Far: 5 km at 12:05 AM, 3 < 4\n".replace(" < ", " + "),
        "<2>Far: 7 km at 9:30 AM, 1 + 2\n".into(),
    ])
    .check(&[
        ("5 km", "5 kilometres", "slip"),
        ("5 km", "5 m", "fault"),
        ("5 km", "5 leagues", "unsure"),
        ("AM", "PM", "fault"),
        (" AM", "", "fault"),
        ("5 km", "5 km/h", "fault"),
        ("5 km", "5 thousand km", "fault"),
        ("5 km", "minus 5 km", "fault"),
        ("5 km", "−5 km", "fault"),
        ("12:05", "12:5", "fault"),
        ("3 + 4", "3 - 4", "fault"),
    ]);
    Course::new(&["<1>Weight: 5 kg\nCost: 4\n", "<2>Weight: 7 kg\nCost: 6\n"]).check(&[
        (" kg\nCost:", " kg, which costs", "slip"),
        (" kg\nCost:", " lb, which costs", "fault"),
    ]);
    Course::new(&["<1>min 1 max 9\n", "<2>min 3 max 4\n"]).check(&[(
        "min 1 max 9",
        "max 1 min 9",
        "fault",
    )]);
}

#[test]
fn a_drawing_keeps_its_shape() {
    Course::new(&["<3>  #\n ##\n###\n", "<2> #\n##\n", "<1>#\n"]).check(&[
        ("<3>", "Height: <3>Here it is:\n", "slip"),
        (" ##\n", " ## \n", "slip"),
        ("  #\n ##\n", "#\n##\n", "fault"),
        ("###\n", "###\n####\n", "fault"),
        (" ##\n", " #*\n", "fault"),
        ("#", "*", "minor"),
    ]);
    Course::new(&["<2>1 2 3\n2 4 6\n", "<1>1 2 3\n"]).check(&[
        ("1 2 3\n2 4 6", "  1   2   3\n  2   4   6", "slip"),
        ("1 2 3\n2 4 6", "1 2\n3 2\n4 6", "fault"),
        ("1 2 3\n2 4 6", "123\n246", "fault"),
    ]);
}

#[test]
fn a_drawing_after_a_label_counts_too() {
    Course::new(&["<3>Mon: ***\nWord: p _ p _\n", "<2>Mon: **\nWord: _ e _ _\n"]).check(&[
        ("Mon: ", "Monday: ", "slip"),
        ("Word: p _ p _", "p_p_", "slip"),
        ("***", "****", "fault"),
        ("***", "**", "fault"),
        ("p _ p _", "p p _ _", "fault"),
    ]);
}

#[test]
fn some_faults_are_minor() {
    let course = Course::new(&[
        "1 2\n3 4\n<1>A 2\n3 4\n<4>A 2\n3 B\nPlayer B wins\nGame 1 saved\n",
        "1 2\n3 4\n<2>1 A\n3 4\n<3>1 A\nB 4\nPlayer A wins\nGame 1 saved\n",
    ]);
    course.check(&[
        ("A 2\n3 4", "A|2\n-+-\n3|4", "slip"),
        ("3 B", "B 4", "fault"),
        ("A 2\n3 B\n", "A 2\n3 B\nA 2\n3 B\n", "minor"),
        ("wins\n", "wins\nA 2\n3 B\n", "minor"),
        ("wins\n", "wins\nA 2\n3 4\n", "fault"),
        ("Game 1 saved\n", "", "minor"),
        ("B wins\nGame 1 saved\n", "A wins\n", "fault"),
        ("A 2\n3 4", "X 2\n3 4", "fault"),
    ]);
    let right = &course.dialogues[0];
    assert_eq!(course.verdict(&right.replace('A', "X").replace('B', "O")), "minor");
    assert_eq!(
        course.verdict(&right.replace('A', "X").replace('B', "A").replace('X', "B")),
        "fault"
    );
    for (dialogue, verdict) in
        [(&**right, "minor"), (&right.replace("Player B wins\n", ""), "fault")]
    {
        let crash = run(&course.cases[0], dialogue, Outcome::Crashed { signal: 11 });
        assert_eq!(course.verdict_on(&crash, &Habits::NONE), verdict);
    }
}

#[test]
fn what_is_added_or_replaced_may_not_change_the_answer() {
    Course::new(&[
        "X: <3>Y: <9>The larger is 9\n3 + 9 = 12\n",
        "X: <8>Y: <5>The larger is 8\n8 + 5 = 13\n",
    ])
    .check(&[
        ("Y: ", "Second number: ", "slip"),
        ("is 9", "is 3 or 9", "fault"),
        ("= 12", "!= 12", "fault"),
    ]);
    let ages = [
        "<Ann><Bob>Ann is older than Bob\nInitials: AB\n1\n2\n",
        "<Cy><Di>Cy is older than Di\nInitials: CD\n1\n",
    ];
    Course::new(&ages).check(&[
        ("older", "younger", "unsure"),
        ("Ann is older than Bob\n", "", "fault"),
        ("AB", "ab", "fault"),
    ]);
    Course::new(&["<1>Ganancia: 5\n答案是正确的\n", "<2>Ganancia: 7\n答案是正确的\n"])
        .check(&[("Ganancia", "Pérdida", "unsure"), ("是", "不是", "unsure")]);
    let menu = "1) Pay 2) Quit\nChoice: ";
    let bank =
        ["<-4>Amount must be positive.\n", "<9>Paid\n"].map(|it| format!("{menu}{it}{menu}<2>"));
    Course::new(&bank).check(&[
        ("positive", "negative", "fault"),
        ("positive.\n", "positive.\nPlease take your cash.\n", "unsure"),
    ]);
    let moves = [
        "N: <0>Invalid input.\nN: <1>That position has already been played.\nN: <2>2\n",
        "N: <3>3\n",
    ];
    Course::new(&moves).check(&[
        ("Invalid input", "Invalid position", "slip"),
        ("That position has", "Invalid: it has", "slip"),
        ("Invalid input", "Position already taken", "fault"),
    ]);
}

#[test]
fn a_line_that_looks_like_wording_can_be_a_verdict() {
    Course::new(&["N: <4>OK\nTake care\n", "N: <0>Invalid\nTake care\n"])
        .check(&[("OK\n", "", "fault"), ("Take care", "Until next time", "slip")]);
    guesses("Kleiner\n", "Versuche mehr\n").check(&[("Kleiner", "Versuche mehr", "fault")]);
    Course::new(&["<1>Min:\n1\nMax:\n9\n", "<2>Min:\n3\nMax:\n4\n"])
        .check(&[("Min", "From", "slip"), ("Min:\n1\nMax", "Max:\n1\nMin", "fault")]);
    Course::new(&["<1>It is 26.6 F\n", "<2>It is 3.0 F\n"]).check(&[(
        "F",
        "degrees Fahrenheit",
        "slip",
    )]);
}

#[test]
fn one_case_teaches_little_so_its_labels_count() {
    Course::new(&["Adder\nA: <1>B: <2>Total: 3\n"]).check(&[
        ("Adder\nA: ", "First? ", "slip"),
        ("Total: 3", "The total is 3", "slip"),
        ("Total", "Debt", "unsure"),
    ]);
    Course::new(&["Hello, world!\n"])
        .check(&[("Hello, world!\n", "", "fault"), ("world", "there", "unsure")]);
}

#[test]
fn a_quoted_line_is_what_the_manifest_says() {
    let dialogues = ["Shop\n<1>Cost: 5\nPacked\n", "Shop\n<2>Cost: 9\nPacked\n"];
    let quotes = [("Shop", Role::Answer), ("cost: 7", Role::Exact), ("Packed", Role::Wording)];
    Course::overruled(&dialogues, &quotes).check(&[
        ("Shop", "Store", "unsure"),
        ("Cost: 5", "Cost:5", "fault"),
        ("Packed", "Boxed", "slip"),
    ]);
}

#[test]
fn a_decision_covers_its_difference_and_no_other() {
    let mut course = guesses("Too high by 3\n", "Too low by 3\n");
    for (expected, printed, share) in
        [("Too high by 1", "Nope 1", 100), ("", "Hmm", 50), ("Correct!", "correct", 100)]
    {
        let subject =
            Subject::Difference(Wording { expected: expected.into(), printed: printed.into() });
        course.policy.decide(Decision { subject, share: Share::less(100 - share) });
    }
    course.check(&[
        ("Too high by 3", "Nope 3", "pass"),
        ("Correct!", "correct", "pass"),
        ("Correct!", "Correct!\nHmm", "minor"),
        ("Too high by 3", "Nope 4", "fault"),
        ("Too low by 3", "Nope 3", "unsure"),
        ("Too high by 3\n<2>Too low", "Nope 3\n<2>Too high", "fault"),
    ]);
}

const LABELS: [&str; 6] = ["Total: ", "Your cost is $", "", "Gesamt = ", "It comes to ", "n "];
const VERDICTS: [[&str; 3]; 5] = [
    ["You win!", "You lose!", "A draw"],
    ["Too high", "Too low", "Got it"],
    ["Es primo", "No es primo", "Fuera de rango"],
    ["Grade: A", "Grade: B", "Grade: B+"],
    ["The triangle is scalene", "The triangle is isosceles", "Not a triangle"],
];

fn number() -> impl Strategy<Value = String> {
    "-?[1-9][0-9]{0,3}(\\.[0-9][1-9])?"
}

/// A line as it might be reworded.
fn dressed(line: String) -> impl Strategy<Value = String> {
    ("(Well, |Result: |>> )?", any::<bool>(), "[.!]?( Bye)?").prop_map(
        move |(before, is_loud, after)| {
            format!("{before}{}{after}", if is_loud { line.to_uppercase() } else { line.clone() })
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, ..seeded() })]

    #[test]
    fn no_change_to_a_value_is_a_slip(
        label in prop::sample::select(&LABELS[..]),
        rows in prop::collection::vec([number(), number(), number()], 1..5),
        (other_label, place, changed) in (prop::sample::select(&LABELS[..]), 1..3_usize, number()),
    ) {
        let dialogue = |label: &str, [typed, a, b]: &[String; 3]| format!("Go: <{typed}>{label}{a} and {b}\n");
        let course = Course::new(&rows.iter().map(|row| dialogue(label, row)).collect::<Vec<_>>());
        let mut row = rows[0].clone();
        prop_assume!(row[place] != changed);
        row[place] = changed;
        prop_assert!(["fault", "unsure"].contains(&course.verdict(&dialogue(other_label, &row))));
    }

    #[test]
    fn no_change_to_typed_text_is_a_slip(
        names in prop::collection::vec("[A-Z][a-z]{1,6}( [a-z]{2,4})?", 1..4),
        other in "[A-Za-z]{0,7}",
        frame in prop::sample::select(&["Hello, {}!", "{}", "1. {}", "{} was added", "Hola {}"][..]),
    ) {
        prop_assume!(other != names[0]);
        let dialogue = |typed: &str, shown: &str| format!("Name: <{typed}>{}\n", frame.replace("{}", shown));
        let course = Course::new(&names.iter().map(|name| dialogue(name, name)).collect::<Vec<_>>());
        prop_assert!(["fault", "unsure"].contains(&course.verdict(&dialogue(&names[0], &other))));
    }

    #[test]
    fn no_swap_of_one_answer_for_another_is_a_slip(
        (verdicts, wanted, printed) in (prop::sample::select(&VERDICTS[..]), 0..3_usize, 1..3_usize)
            .prop_flat_map(|(all, at, step)| (Just(all), Just(at), dressed(all[(at + step) % 3].to_owned()))),
        others in prop::collection::vec(0..3_usize, 0..6),
        ending in "(Goodbye\n|N: <0>)?",
    ) {
        let dialogue = |typed: usize, line: &str| format!("N: <{typed}>{line}\n{ending}");
        let cases = [wanted].into_iter().chain(others).enumerate().map(|(at, it)| dialogue(at + 1, verdicts[it]));
        let course = Course::new(&cases.collect::<Vec<_>>());
        prop_assert!(["fault", "unsure", "minor"].contains(&course.verdict(&dialogue(1, &printed))));
    }

    #[test]
    fn any_output_can_be_learnt_from_and_judged_and_only_the_same_passes(
        texts in prop::collection::vec("([ \n\t.,:!’'éAb01#|$+-]|no |win|\x1b\\[1m|٣){0,14}", 6),
    ) {
        let dialogue = |at: usize| format!("{}<Ab é>{}", texts[at], texts[at + 1]);
        let course = Course::new(&[dialogue(0), dialogue(2)]);
        prop_assert_eq!(course.verdict(&dialogue(0)), "pass");
        prop_assert_eq!(course.verdict(&dialogue(4)) == "pass", dialogue(4) == dialogue(0));
    }
}
