//! The same work gets the same marks, or is flagged.

use crate::support::*;

/// What the program prints when it is asked for something else, on each of several checks.
fn messages(desk: &Desk) -> Vec<String> {
    let mut messages: Vec<_> = (0..4).map(|_| desk.check("hw").message(0).to_owned()).collect();
    messages.dedup();
    messages
}

#[test]
fn a_python_set_has_the_same_order_in_every_run() {
    if have("python3") {
        let desk = Desk::with_python("", &["| none\n= exit"]);
        assert_eq!(messages(desk.write("main.py", "print(*set('abcdefghijkl'))")).len(), 1);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn addresses_are_the_same_in_every_run() {
    let desk = Desk::with_assignment("", &["| none\n= exit"]);
    let body = r#"int local; printf("%p %p\n", (void *)&local, malloc(1));"#;
    let is_fixed = stdout(&exerciser("doctor").assert()).contains("ok  addresses");
    if is_fixed || skip("this machine randomises addresses") {
        assert_eq!(messages(desk.write_main("main.c", body)).len(), 1);
    }
}

#[test]
fn marks_that_depend_on_chance_are_not_final() {
    // Each case is repeated, so a coin goes unseen once in a thousand million times.
    let desk = Desk::with_assignment("", &["| 0\n= exit"; 30]);
    for (folder, sides) in [("fair", 2), ("steady", 1)] {
        let toss = format!(r#"printf("%d\n", fgetc(fopen("/dev/urandom", "r")) % {sides});"#);
        desk.write_main(&format!("{folder}/main.c"), &toss);
    }
    let fair = desk.check("hw fair");
    assert!(fair.json["final"] == false && fair.notes().contains("does not repeat itself"));
    assert_eq!(desk.check("hw steady").json["final"], true);
}

#[test]
fn a_program_that_looks_for_a_key_and_never_waits_is_typed_to() {
    let cases = [": a?\n> 1\n: b?\n> 2\n| 3\n= exit", ": a?\n> 1\n: b?\n= stop"];
    for pause in ["usleep(10000)", ""] {
        let desk =
            Desk::with_assignment("limits = { idle_seconds = 0.5, cpu_seconds = 0.5 }", &cases);
        desk.write_main(
            "main.c",
            &format!(
                r#"int sum = 0, n; struct pollfd key = {{0, POLLIN}};
                for (char *name = "ab"; *name; name++) {{
                    printf("%c?", *name); fflush(stdout);
                    while (!poll(&key, 1, 0)) {pause};
                    scanf("%d", &n); sum += n;
                }}
                printf("%d\n", sum);"#
            ),
        );
        assert_eq!(desk.outcomes("hw"), "pass pass", "{pause}");
    }
}

#[test]
fn a_seed_from_the_clock_is_seen_within_one_second_and_a_fixed_one_is_left_alone() {
    let desk = Desk::with_assignment("", &["| 0\n= exit"]);
    for (seed, is_final) in [("time(0)", false), ("42", true)] {
        desk.write_main(
            "main.c",
            &format!(r#"long time(long *); srand({seed}); printf("%d\n", rand() % 2);"#),
        );
        assert_eq!(desk.check("hw").json["final"], is_final, "{seed}");
    }
}
