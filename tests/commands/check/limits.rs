//! Programs that misbehave.

use crate::support::*;

/// The outcome and the sentence for a program that prints a line, reads one, and then does this.
fn misbehave(body: &str) -> (String, String) {
    let limits = "limits = { cpu_seconds = 0.3, idle_seconds = 0.3 }";
    let desk = Desk::with_assignment(limits, &["| Go\n> 1\n| Done\n= exit"]);
    desk.write_main("main.c", &format!(r#"int n; puts("Go"); scanf("%d", &n); {body}"#));
    (desk.outcomes("hw"), desk.check("hw").message(0).to_owned())
}

#[test]
fn each_way_to_misbehave_has_its_cause_and_its_sentence() {
    let ways = [
        (r#"puts("Done"); scanf("%d", &n);"#, "wants-input"),
        (r#"for (;;) puts("Try again");"#, "too-much-output"),
        (r#"for (;;) fputs("Try again\n", stderr);"#, "too-much-output"),
        ("for (;;);", "time"),
        ("pause();", "time"),
        ("raise(SIGSTOP);", "time"),
        (r#"puts("Done"); close(0); close(1); close(2); sleep(99);"#, "time"),
        ("*(volatile int *)0 = 1;", "crash"),
        ("abort();", "crash"),
        (r#"puts("Done"); if (!fork()) sleep(99);"#, "pass"),
    ];
    let sentences = ways.map(|(body, cause)| {
        let (outcome, sentence) = misbehave(body);
        assert_eq!(outcome, cause, "{body}");
        format!("{body}\n    {cause}: {sentence}\n")
    });
    insta::assert_snapshot!(sentences.concat());
}

#[test]
fn ending_before_the_input_does_is_ended_early() {
    let desk = Desk::with_assignment("", &["| Go\n> 1\n= stop"]);
    assert_eq!(desk.write_main("main.c", r#"puts("Go");"#).outcomes("hw"), "ended-early");
}

#[test]
fn a_case_that_stops_ignores_what_follows() {
    let desk = Desk::with_assignment("", &["| Go\n= stop"]);
    assert_eq!(desk.write_main("main.c", r#"for (;;) puts("Go");"#).outcomes("hw"), "pass");
}
