//! What holds whatever the words are.

use proptest::prelude::*;

use super::course::{Course, Verdict};
use crate::testing::seeded;

/// One program's messages. No two are alike.
#[derive(Debug, Clone)]
struct Words {
    banner: String,
    prompt: String,
    label: String,
    outcomes: [String; 3],
    goodbye: String,
}

/// Each word starts with its own `initial`, so none is within another or a typo of it.
fn words(initials: &'static str) -> impl Strategy<Value = Words> {
    let phrase = move |initial: char| {
        let word =
            "[aeiou][lmnr][aeiou]{1,2}".prop_map(move |rest| format!("{initial}{rest}{initial}"));
        prop::collection::vec(word, 1..4).prop_map(|words| words.join(" "))
    };
    let phrases: Vec<_> = initials.chars().map(phrase).collect();
    phrases.prop_map(|all| {
        let [banner, prompt, label, first, second, third, goodbye] = all.try_into().unwrap();
        Words { banner, prompt, label, outcomes: [first, second, third], goodbye }
    })
}

fn references() -> impl Strategy<Value = Words> {
    words("bcdfghj")
}

fn students() -> impl Strategy<Value = Words> {
    words("kpqsжvw")
}

fn values() -> impl Strategy<Value = Vec<u32>> {
    prop::collection::vec(10..1000_u32, 6)
}

/// Two cases for each outcome.
fn dialogues(words: &Words, values: &[u32]) -> Vec<String> {
    let Words { banner, prompt, label, outcomes, goodbye } = words;
    let dialogue = |(case, value): (usize, &u32)| {
        format!(
            "{banner}\n{prompt}: <{case}>{label}: {{{value}}}\n{}\n{goodbye}\n",
            outcomes[case % 3]
        )
    };
    values.iter().enumerate().map(dialogue).collect()
}

/// The reference's own, or a student's.
fn either(reference: &Words, student: Words, is_reworded: bool) -> Words {
    if is_reworded { student } else { reference.clone() }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..seeded() })]

    #[test]
    fn no_change_of_a_value_is_a_slip(
        reference in references(), student in students(), is_reworded: bool,
        values in values(), case in 0..6_usize, by in 1..500_u32,
    ) {
        let course = Course::new(&dialogues(&reference, &values));
        let mut wrong = values.clone();
        wrong[case] += by;
        let student = dialogues(&either(&reference, student, is_reworded), &wrong);
        prop_assert_eq!(course.verdicts(&student)[case], Verdict::Fault);
    }

    #[test]
    fn no_swap_of_outcomes_is_a_slip(
        reference in references(), student in students(), is_reworded: bool, values in values(), other in 1..3_usize,
    ) {
        let course = Course::new(&dialogues(&reference, &values));
        let mut words = either(&reference, student, is_reworded);
        words.outcomes.swap(0, other);
        let student = dialogues(&words, &values);
        let least = if is_reworded { Verdict::Question } else { Verdict::Fault };
        prop_assert!([0, other].iter().all(|&case| course.verdicts(&student)[case] >= least));
        prop_assert!(course.verdict_of_bundle(&student) >= least);
    }

    #[test]
    fn merging_two_outcomes_is_a_fault(
        reference in references(), student in students(), is_reworded: bool, values in values(), other in 1..3_usize,
    ) {
        let course = Course::new(&dialogues(&reference, &values));
        let mut words = either(&reference, student, is_reworded);
        words.outcomes[0] = words.outcomes[other].clone();
        let student = dialogues(&words, &values);
        prop_assert_eq!(course.worst(&student), Verdict::Fault);
        prop_assert!(course.verdicts(&student)[0] >= Verdict::Question);
        prop_assert!(course.verdict_of_bundle(&student) >= Verdict::Question);
    }

    #[test]
    fn no_consistent_rewording_is_a_sure_failure(
        reference in references(), student in students(), kept: [bool; 7], values in values(),
    ) {
        let course = Course::new(&dialogues(&reference, &values));
        let choose = |index: usize, own: &String, other: &String| if kept[index] { own } else { other }.clone();
        let words = Words {
            banner: choose(3, &reference.banner, &student.banner),
            prompt: choose(4, &reference.prompt, &student.prompt),
            label: choose(5, &reference.label, &student.label),
            goodbye: choose(6, &reference.goodbye, &student.goodbye),
            outcomes: [0, 1, 2].map(|at| choose(at, &reference.outcomes[at], &student.outcomes[at])),
        };
        let student = dialogues(&words, &values);
        prop_assert!(course.worst(&student) < Verdict::Fault);
        prop_assert_eq!(course.questions(&student).len(), kept[..3].iter().filter(|&&is_kept| !is_kept).count());
    }

    #[test]
    fn any_output_can_be_judged(reference in references(), values in values(), printed in "[^<{}]{0,60}") {
        let course = Course::new(&dialogues(&reference, &values));
        let student: Vec<_> = (0..6).map(|case| format!("{printed}<{case}>{}", printed.replace(char::is_numeric, "\n"))).collect();
        prop_assert_eq!(course.worst(&student), Verdict::Fault);
    }
}
