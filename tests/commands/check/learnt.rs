//! The learnt judge.

use crate::support::*;

const CASES: [&str; 3] = [
    "> Ann 9\n| Ann\n| Too high\n= exit",
    "> Bo 8\n| Bo\n| Too high\n= exit",
    "> Zebedee 47111\n| Zebedee\n| Jackpot 1234\n= exit",
];

fn guess(high: &str, last: &str) -> String {
    format!(
        r#"char s[9]; int n; scanf("%8s %d", s, &n); puts(s); puts(n > 9 ? "Jackpot 1234" : "{high}"); {last}"#
    )
}

#[test]
fn a_bundle_gives_the_staffs_verdicts_and_no_hidden_input_or_value() {
    let settings = "charge = 'per-case'\nlines = { answer = ['Jackpot 1234'] }\n\
        decisions = [{ expected = 'Jackpot 1234', printed = 'Bingo 1234', share = 1 }]";
    let desk = Desk::with_assignment(settings, &CASES);
    desk.write("hw/assignment.toml", desk.read("hw/assignment.toml") + "public = ['1', '2']");
    desk.exerciser("bundle student hw --out public").assert().success();
    desk.shell("! grep -riE 'zebedee|4711|jackpot|bingo' public");
    for (high, last, outcomes) in [
        ("Too hihg", "", "slip slip"),
        ("Nope", "", "wrong-output wrong-output"),
        ("Too high", r#"puts("Jackpot 5");"#, "wrong-output wrong-output"),
        ("Too high", r#"if (n < 10) puts("Hwyl fawr");"#, "wrong-output wrong-output"),
        ("Too high", r#"if (n == 9) puts("Hwyl fawr");"#, "wrong-output pass"),
    ] {
        desk.write_main("main.c", &guess(high, last));
        let copy = desk.check("public");
        assert_eq!(copy.outcomes(), outcomes, "{high} {last}");
        assert_eq!(copy.rows(), &desk.check("hw --all").rows()[..2]);
        assert_eq!(copy.rows()[0], desk.check("public --case 1").rows()[0]);
    }
    desk.write("public/lesson.json", "{").exerciser("check public").assert().code(2);
}

#[test]
fn a_crash_after_wholly_right_output_is_minor_only_where_mistakes_are_charged_once() {
    for (settings, flag, earned) in [
        ("", "", 7.5),
        ("charges = { minor_fault_keeps = 0.5 }", "", 5.0),
        ("", "--strict", 0.0),
        ("charge = 'per-case'", "", 0.0),
    ] {
        let desk = Desk::with_assignment(settings, &CASES[..1]);
        let report =
            desk.write_main("main.c", &guess("Too high", "abort();")).check(&format!("hw {flag}"));
        assert_eq!((report.outcomes().as_str(), report.number("earned")), ("crash", earned));
    }
}

#[test]
fn a_total_is_shown_to_two_decimals_and_never_as_full_marks_that_it_lacks() {
    for (cases, total) in [(7, "Total: 8.57 of 10 "), (2, "Total: 9.99 of 10 ")] {
        let bodies: Vec<&str> =
            ["| b\n= exit"].into_iter().chain(["| a\n= exit"; 6]).take(cases).collect();
        let desk =
            Desk::with_assignment(if cases == 2 { "cases.1.marks = 0.001" } else { "" }, &bodies);
        let report =
            stdout(&desk.write_main("main.c", r#"puts("a");"#).exerciser("check hw").assert());
        assert!(report.contains(total), "{report}");
    }
}
