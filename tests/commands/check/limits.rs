//! Programs that misbehave.

use crate::support::*;

/// Lab 6's opening and one move, under limits that are quick to reach.
fn short_lab6() -> Desk {
    let limits = "limits = { cpu_seconds = 1, idle_seconds = 0.3, memory_megabytes = 64, disk_megabytes = 8 }";
    let desk = Desk::with_assignment(limits, &["...\n> 1\n| Done\n= exit"]);
    desk.write("hw/assignment.toml", desk.read("hw/assignment.toml").replace("main.c", "Lab6.c"));
    desk
}

#[test]
fn each_way_to_misbehave_has_its_cause_and_its_sentence() {
    let sentence = |name: String| {
        let desk = short_lab6();
        desk.copy(&format!("submissions/misbehaving/{name}/Lab6.c"), "Lab6.c");
        let report = desk.check_both_ways("hw");
        format!("{name}\n    {}: {}\n", report.outcomes(), report.message(0))
    };
    let sentences: String =
        fixtures("submissions/misbehaving", "").into_iter().map(sentence).collect();
    insta::assert_snapshot!(sentences);
}

#[test]
fn the_output_so_far_is_kept_and_no_other_case_is_touched() {
    let endings = [
        "abort();",
        "for (;;) memset(malloc(1 << 20), 1, 1 << 20);",
        "for (int i = 0; i < 99; i++) if (!fork()) pause();",
    ];
    for ending in endings {
        let desk = Desk::with_assignment(
            "",
            &["> 1\n| Got 1\n= exit", "> 2\n| Got 2\n= exit", "> 3\n| Got 3\n= exit"],
        );
        desk.write_main(
            "main.c",
            &format!(
                r#"int n; scanf("%d", &n); printf("Got %d\n", n); if (n == 2) {{ {ending} }}"#
            ),
        );
        let report = stdout(&desk.exerciser("check hw --jobs 1").assert().code(1));
        assert!(report.contains("│ Got 2") && report.contains("(2 pass, 1 fail)"), "{report}");
    }
}

#[test]
fn runtimes_start_within_the_default_memory_and_are_stopped_past_it() {
    let hogs = [
        ("python3", "hog.py", "kept = []\nwhile True: kept.append(b'x' * 2**20)"),
        ("node", "hog.js", "const kept = []; for (;;) kept.push(Buffer.alloc(2 ** 20, 1));"),
        (
            "java",
            "Hog.java",
            "class Hog { public static void main(String[] a) {
               var kept = new java.util.ArrayList<byte[]>(); for (;;) kept.add(new byte[1 << 20]); } }",
        ),
    ];
    for (language, file, source) in hogs.into_iter().filter(|(language, ..)| have(language)) {
        let desk = Desk::with_assignment("limits.cpu_seconds = 30", &["= exit"]);
        assert_eq!(
            desk.write(file, source).check(&format!("hw -- {language} {file}")).outcomes(),
            "memory"
        );
    }
}

/// dash's handler for SIGCHLD interrupts any call that the kernel is holding for the harness.
#[test]
fn counting_processes_never_makes_a_fork_fail() {
    let desk = Desk::with_assignment("limits.cpu_seconds = 20", &["= exit 0"]);
    desk.write("pipes.sh", "for i in $(seq 150); do true | true | true | true || exit 1; done");
    assert_eq!(desk.outcomes("hw -- sh pipes.sh"), "pass");
}

#[test]
fn memory_that_forked_processes_share_is_counted_once() {
    let desk = Desk::with_assignment("limits.memory_megabytes = 64", &["= exit"]);
    let body = "memset(malloc(20 << 20), 1, 20 << 20); for (int i = 0; i < 8; i++) if (!fork()) pause(); usleep(100000);";
    assert_eq!(desk.write_main("main.c", body).check("hw").outcomes(), "pass");
}

#[test]
fn a_program_that_always_hangs_is_given_up_on_in_case_order() {
    let desk = Desk::with_assignment("limits.idle_seconds = 0.1", &["> 1\n= exit"; 9]);
    desk.write_main("main.c", "pause();");
    for jobs in [1, 16] {
        let report = desk.check(&format!("hw --jobs {jobs}"));
        assert_eq!(report.outcomes(), format!("time time time{}", " blocked".repeat(6)));
        assert_eq!((report.number("earned"), report.number("possible")), (0.0, 10.0));
    }
}

#[test]
fn a_program_that_hangs_only_in_its_first_cases_keeps_the_rest() {
    let cases: Vec<_> = (1..=9).map(|n| format!("> {n}\n= exit")).collect();
    let desk = Desk::with_assignment(
        "limits.idle_seconds = 0.1",
        &cases.iter().map(String::as_str).collect::<Vec<_>>(),
    );
    let report = desk.write_main("main.c", "if (getchar() < '8') pause();").check("hw");
    assert_eq!(report.outcomes(), format!("{}pass pass", "time ".repeat(7)));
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
