use proptest::prelude::*;

use super::*;
use crate::dialogue::{Ending, Outcome, Recording, Stderr, Template, Transcript};
use crate::testing::{recording, seeded, transcript};

fn judge(expected: &Transcript, actual: &Recording, policy: &Policy, stderr: Stderr) -> Judgement {
    Judge::new(policy, stderr).judge(expected, actual)
}

/// A judgement in brief: "pass", the slips, or the fault.
fn summary(judgement: &Judgement) -> String {
    let slips = judgement.slips.iter().map(|slip| format!("{}: {}", slip.kind, slip.detail));
    match &judgement.fault {
        None if judgement.slips.is_empty() => "pass".to_owned(),
        None => slips.collect::<Vec<_>>().join("; "),
        Some(Fault::Ending(ending, _)) => format!("{ending:?}"),
        Some(_) => format!("fault {}", judgement.share.percent()),
    }
}

fn verdict(policy: &Policy, body: &str, printed: &[&str], outcome: Outcome) -> String {
    let expected = transcript(body);
    summary(&judge(&expected, &recording(&expected, printed, outcome), policy, Stderr::Shown))
}

fn compare(policy: &Policy, expected: &str, actual: &str) -> Judgement {
    let mut case = transcript("= exit");
    case.exchanges[0].stdout = Template::literal(expected.as_bytes());
    judge(&case, &recording(&case, &[actual], Outcome::Exited(0)), policy, Stderr::Shown)
}

#[track_caller]
fn check(policy: &Policy, table: &[(&str, &str, &str)]) {
    for (expected, actual, verdict) in table {
        assert_eq!(
            summary(&compare(policy, expected, actual)),
            *verdict,
            "{expected:?} / {actual:?}"
        );
    }
}

#[track_caller]
fn check_dialogues(policy: &Policy, body: &str, outcome: Outcome, table: &[(&[&str], &str)]) {
    for (printed, wanted) in table {
        assert_eq!(verdict(policy, body, printed, outcome), *wanted, "{printed:?}");
    }
}

fn with_facts() -> Policy {
    let mut policy = Policy::default();
    let half = Share::try_from(0.5).unwrap();
    for (name, pattern, share, after_input) in [
        ("row", r"^([1-9ab]) ([1-9ab]) ([1-9ab])$", Share::NONE, false),
        ("winner", r"player (\w) wins", Share::NONE, false),
        ("draw", r"\bdraw\b", Share::NONE, true),
        ("scores", r"scores: ([-\d ]+)", Share::NONE, false),
        ("turn", r"turn of (\w)", half, false),
    ] {
        let mut fact = Fact::new(name, share, after_input);
        fact.add_pattern(pattern).unwrap();
        policy.facts.push(fact);
    }
    policy
}

const LATE: &str =
    "timing: text that appears only after the next input, such as an unflushed prompt";

#[test]
fn small_slips_are_named() {
    check(
        &Policy::default(),
        &[
            ("Total: 7\n", "Total: 7\n", "pass"),
            ("Total: 7\n", "Total: 7 \n", "line-end space: a space at the end of a line"),
            (
                "Total: 7\n",
                "Total: 7\r\n",
                r"line-end space: a carriage return (\r) at the end of a line",
            ),
            ("Total: 7\n", "Total:  7\n", "spacing: an extra space"),
            ("Total: 7\n", "Total :7\n", "spacing: different spacing"),
            ("Total: 7\n", "Total: 7", "spacing: a missing line break"),
            ("Total: 7\n", "Total:\n7\n", "spacing: an extra line break"),
            ("Name: ", "Name:", "spacing: a missing space"),
            (
                "a\n\n b\n",
                "a\nb\n",
                "spacing: a missing blank line; spacing: a missing space at the start of a line",
            ),
            ("a\n", "\na\n", "spacing: an extra blank line"),
            ("A wins!\n", "A Wins!\n", r#"letter case: "Wins" for "wins""#),
            ("Try again.\n", "Try again\n", r#"punctuation: a missing ".""#),
            ("It's over\n", "It’s over\n", r#"punctuation: "’" for "'""#),
            ("at 1,3\n", "at 1, 3\n", "spacing: an extra space"),
            ("3 - 5\n", "3-5\n", "spacing: a missing space"),
            ("  #\n ##\n", "  # \n ##\n", "line-end space: a space at the end of a line"),
        ],
    );
}

#[test]
fn without_facts_words_numbers_and_pictures_are_faults() {
    let pairs = [
        ("Total: 7\n", "Sum: 7\n"),
        ("Total: 7\n", "Hello\nTotal: 7\n"),
        ("-5", "5"),
        ("x -5", "x - 5"),
        ("3.14", "314"),
        ("3.14", "3,14"),
        ("x .5", "x 5"),
        ("1 23", "12 3"),
        ("1,234", "1, 234"),
        ("a < b", "a > b"),
        ("  #\n ##\n", "#\n##\n"),
        ("..#\n", ".#.\n"),
        ("...\n", ""),
    ];
    check(&Policy::default(), &pairs.map(|(expected, actual)| (expected, actual, "fault 0")));
}

#[test]
fn with_facts_only_they_decide_faults() {
    check(
        &with_facts(),
        &[
            (" 1 2 3\n", "Lab 6\n 1 2 3\n", r#"wording: an extra line, "Lab 6""#),
            (" 1 2 3\n", "We may draw\n 1 2 3\n", r#"wording: an extra line, "We may draw""#),
            ("1 2 3\n", "123\n", "spacing: a missing space"),
            ("A 2 3\n", "\x1b[31mA\x1b[0m 2 3\n", "wording: colours or other terminal codes"),
            ("The board:\n1 2 3\n", "Board:\n1 2 3\n", r#"wording: a missing "The""#),
            ("1 2 3\n", "1 2 3\n-+-+-\n", r#"wording: the extra symbols "+-""#),
            ("Go.\n1 2 3\n", "Go (1-9).\n1 2 3\n", r#"wording: an extra "(1-9)""#),
            ("1 2 3\nGo\n", "1 2 3Go\n", "spacing: a missing line break"),
            ("Scores: 1 23\n", "Scores 12 3\n", "fault 0"),
            ("1 2 3\n", "1 2 A\n", "fault 0"),
            ("Player A wins\n", "Player B wins\n", "fault 0"),
            ("Player A wins\n", "Player A wins\nPlayer A wins\n", "fault 0"),
            ("Player A wins\n1 2 3\n", "1 2 3\nPlayer A wins\n", "fault 0"),
            ("Scores: 1 23\n", "Scores: 12 3\n", "fault 0"),
            ("1 2 3\nTurn of A\n", "1 2 3\n", "fault 50"),
            ("1 2 3\nTurn of A\n", "1 2 3\nTurn of B\n", "fault 50"),
            ("1 2 3\nTurn of A\n", "1 2 B\n", "fault 0"),
            ("No fact stands here\n", "Anything at all\n", "fault 0"),
        ],
    );
}

#[test]
fn a_case_earns_its_lowest_share_and_strictness_makes_that_nothing() {
    let mut policy = with_facts();
    policy.set_share(SlipKind::LineEnd, Share::ALL);
    assert_eq!(compare(&policy, "1 2 3\n", "Hi\n123\n").share.percent(), 85);
    policy.make_strict();
    check(
        &policy,
        &[
            ("1 2 3\n", "1 2 3 \n", "pass"),
            ("1 2 3\n", "123\n", "fault 0"),
            ("1 2 3\nTurn of A\n", "1 2 3\n", "fault 0"),
        ],
    );
}

#[test]
fn placeholders_match_what_they_say_and_no_more() {
    let body = "| Hi {{any}}!\n...\n| Area {{3.14 +- 0.01}}, id {{/[a-f]{2}/}}\n= exit";
    check_dialogues(
        &Policy::default(),
        body,
        Outcome::Exited(0),
        &[
            (&["Hi Jo!\nArea 3.15, id ab\n"], "pass"),
            (&["Hi !\nArea 9, id ab\n\nArea 313e-2, id ff\n"], "pass"),
            (&["hi Jo!\nx\nArea 3.141, id ab\n"], r#"letter case: "hi" for "Hi""#),
            (&["Hi Jo!\nArea 3.141 id ab\n"], r#"punctuation: a missing ",""#),
            (&["Hi Jo!\nArea 3.16, id ab\n"], "fault 0"),
            (&["Hi Jo!\nArea -3.14, id ab\n"], "fault 0"),
            (&["Hi Jo!\nArea 3.14, id abc\n"], "fault 0"),
            (&["Hi Jo!\nArea 3.14, id {{/[a-f]{2}/}}\n"], "fault 0"),
            (&["Hi Jo!\nArea 3.14, id ab\nmore\n"], "fault 0"),
            (&["Hi Jo!\n"], "fault 0"),
        ],
    );
}

#[test]
fn a_fact_is_read_through_a_placeholder_in_a_reworded_line() {
    check_dialogues(
        &with_facts(),
        "| Final scores: {{100 +- 5%}}\n= exit",
        Outcome::Exited(0),
        &[(&["Scores: 104\n"], r#"wording: a missing "Final""#), (&["Scores: 106\n"], "fault 0")],
    );
}

#[test]
fn refreshing_keeps_the_placeholders_that_still_match() {
    let old = transcript("| At {{any}}\n...\n| Sum {{3 +- 0.5}}\n| Bye\n= exit");
    let new = transcript("| At {{any}}\n...\n| Sum 4\n| Bye\n| now\n= exit");
    let refreshed = refresh(&old.exchanges[0].stdout, b"At noon\nx\ny\nSum 4\nBye\nnow\n", false);
    assert_eq!(refreshed, new.exchanges[0].stdout);
}

#[test]
fn stop_ignores_what_follows_and_nothing_before() {
    let crash = Outcome::Crashed { signal: 11 };
    check_dialogues(
        &Policy::default(),
        "> 5\n: Total: 5\n= stop",
        crash,
        &[
            (&["", "Total: 5\nand more"], "pass"),
            (&["", "Total: 55\n"], "fault 0"),
            (&["", ""], "Abnormal(Crashed { signal: 11 })"),
            (&[""], "Abnormal(Crashed { signal: 11 })"),
        ],
    );
    let body = "> 1\n| Board\n| A 2 3\n| Turn of B\n| Go on.\n= stop";
    check_dialogues(
        &with_facts(),
        body,
        Outcome::StillAsking,
        &[
            (&["", "Board\nA23\nTurn of B\nGo on.\nA B 3\n"], "spacing: a missing space"),
            (
                &["", "Hi\nBoard\nA 2 3\nTurn of B\nGo on.\nDraw\n"],
                r#"wording: an extra line, "Hi""#,
            ),
            (&["", "Board\nA 2 3\nGo on.\n"], "fault 50"),
            (&["", "Board\nA 2 3\nPlayer A wins\n"], "fault 0"),
        ],
    );
}

#[test]
fn right_text_on_the_wrong_side_of_a_read_is_a_slip() {
    for policy in [Policy::default(), with_facts()] {
        let body = ": Move:\\s\n> 1\n| A 2 3\n: Move:\\s\n> 2\n| A B 3\n";
        check_dialogues(
            &policy,
            &format!("{body}= exit"),
            Outcome::Exited(0),
            &[
                (&["", "Move: A 2 3\n", "Move: A B 3\n"], LATE),
                (&["", "", "Move: A 2 3\nMove: A B 3\n"], LATE),
                (&["", "Move: A 2 3\n", "Move: A 2 B\n"], "fault 0"),
            ],
        );
        check_dialogues(
            &policy,
            &format!("{body}: Move:\\s\n= stop"),
            Outcome::StillAsking,
            &[(&["", "Move: A 2 3\n", "Move: A B 3\n"], LATE)],
        );
    }
}

#[test]
fn each_ending_is_judged() {
    let ends =
        |body: &str, printed: &[&str], outcome| verdict(&Policy::default(), body, printed, outcome);
    assert_eq!(ends("= exit", &[""], Outcome::Exited(7)), "pass");
    assert_eq!(ends("= exit 0", &[""], Outcome::Exited(7)), "Status { expected: 0, actual: 7 }");
    assert_eq!(ends("= exit", &[""], Outcome::StillAsking), "Abnormal(StillAsking)");
    assert_eq!(ends("> 1\n= stop", &[""], Outcome::Exited(0)), "Early");
    assert_eq!(ends("> 1\n^D\n| 1\n= exit", &["", "1\n"], Outcome::Exited(0)), "pass");
}

/// Text made of the characters that slips are made of, and of those that they must not touch.
fn messy() -> impl Strategy<Value = String> {
    "[ \n\t.,:!’éaAbB0-3#-]{0,16}"
}

/// `text` with spacing and punctuation put in and taken out at random, and its case changed.
fn garbled(text: String) -> impl Strategy<Value = String> {
    let noise =
        prop::collection::vec(("( |\\.|,|\n|!)?", any::<bool>(), 0..6), text.chars().count());
    noise.prop_map(move |noise| {
        let garble = |(c, (filler, upper, roll)): (char, (String, bool, i32))| match roll {
            0 if skeleton::is_filler(c) => filler,
            0 => format!("{filler}{c}"),
            _ if upper => c.to_uppercase().to_string(),
            _ => c.to_string(),
        };
        text.chars().zip(noise).map(garble).collect()
    })
}

/// The numbers in `text`, read in another way than the judge reads them.
fn values(text: &str) -> Vec<f64> {
    let words = text.split(|c: char| !c.is_ascii_digit() && c != '.' && c != '-');
    words.filter_map(|word| word.trim_end_matches('.').parse().ok()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, ..seeded() })]

    #[test]
    fn only_equal_texts_pass(expected in messy(), actual in messy()) {
        for policy in [Policy::default(), WITH_FACTS.clone()] {
            let (expected, actual) = (format!("1 2 3\n{expected}"), format!("1 2 3\n{actual}"));
            prop_assert_eq!(compare(&policy, &expected, &actual).share == Share::ALL, expected == actual);
        }
    }

    #[test]
    fn every_small_difference_is_noticed(
        (expected, actual) in messy().prop_flat_map(|text| (Just(text.clone()), garbled(text))),
    ) {
        let judgement = compare(&Policy::default(), &expected, &actual);
        prop_assert_eq!(judgement.share == Share::ALL, expected == actual);
    }

    #[test]
    fn no_slip_forgives_a_changed_number(
        (expected, actual) in "Sum (-?[0-9]{1,3}(\\.[0-9]{1,2})? ){1,3}"
            .prop_flat_map(|text| (Just(text.clone()), garbled(text))),
    ) {
        // A stop or a minus that runs on from other text has no one reading.
        prop_assume!(!regex::Regex::new(r"[0-9a-zA-Z.]-|[a-zA-Z.]\.[0-9]").unwrap().is_match(&actual));
        if compare(&Policy::default(), &expected, &actual).fault.is_none() {
            prop_assert_eq!(values(&expected), values(&actual));
        }
    }

    #[test]
    fn no_slip_forgives_a_changed_fact(
        (wanted, printed, actual) in ("[1-3AB]{3}[AB]", "[1-3AB]{3}[AB]").prop_flat_map(|(wanted, printed)| {
            (Just(wanted), Just(printed.clone()), garbled(game(&printed)))
        }),
        banner in messy(),
    ) {
        prop_assume!(wanted != printed);
        let judgement = compare(&WITH_FACTS, &game(&wanted), &format!("Hello{}\n{actual}", banner.replace('\n', "")));
        prop_assert_eq!(judgement.share, Share::NONE);
    }

    #[test]
    fn any_output_can_be_judged(printed in (messy(), messy()), expected in messy(), stops in any::<bool>()) {
        let mut case = transcript("| {{any}}a\n...\n> 1\n| 1 2 3\n: {{1 +- 1}}\n= exit");
        case.exchanges[1].stdout.push_bytes(expected.as_bytes());
        case.ending = if stops { Ending::Stop } else { Ending::Exit(None) };
        let actual = recording(&case, &[&printed.0, &printed.1], Outcome::Exited(0));
        for policy in [Policy::default(), WITH_FACTS.clone()] {
            let judgement = judge(&case, &actual, &policy, Stderr::Compared);
            prop_assert!(judgement.share > Share::NONE || judgement.fault.is_some());
            let examples = judgement.slips.iter().map(|slip| &slip.example);
            for found in examples.chain(judgement.fault.as_ref().and_then(Fault::difference)) {
                prop_assert!(found.expected.line().or(found.actual.line()).is_some());
            }
        }
    }
}

static WITH_FACTS: std::sync::LazyLock<Policy> = std::sync::LazyLock::new(with_facts);

/// A row and a winner, from their four letters.
fn game(letters: &str) -> String {
    let [a, b, c, winner] = [0, 1, 2, 3].map(|at| &letters[at..=at]);
    format!(" {a} {b} {c}\nPlayer {winner} wins!\n")
}
