//! Referees of the course's own.

use predicates::str::contains;

use crate::support::*;

const DOUBLE: &str = r#"int n; printf("n? "); scanf("%d", &n); printf("%d\n", 2 * n);"#;

/// `hear` reads one message, and leaves its printed text in `$text` and its last line in `$line`.
fn with_referee(script: &str) -> Desk {
    let desk = Desk::with_assignment(
        "referees = [{ name = 'r', files = ['r.sh'], run = 'sh r.sh' }]",
        &[],
    );
    desk.write(
        "hw/assignment.toml",
        desk.read("hw/assignment.toml")
            .replace(r#"cases = ["*"]"#, "referee = 'r'\ngoals.one = '21'"),
    );
    let hear = r#"hear() { text=; while read -r line; do case $line in '|'*|:*) text=$text${line#??};; *) return;; esac; done; }"#;
    desk.write("hw/r.sh", format!("{hear}\n{script}\n")).write_main("main.c", DOUBLE);
    desk
}

const FAIR: &str = r#"hear; echo "> $1"; hear; echo "| $(($1 * 2))"; echo "= exit""#;

#[test]
fn its_expected_lines_go_to_the_usual_judge() {
    let desk = with_referee(FAIR);
    for (main, outcome) in [
        (DOUBLE.to_owned(), "pass"),
        (DOUBLE.replace(r"%d\n", r"%d \n"), "slip"),
        (DOUBLE.replace("2 *", "3 *"), "wrong-output"),
        (format!("{DOUBLE} getchar(); getchar();"), "wants-input"),
        (format!("{DOUBLE} abort();"), "crash"),
        (String::new(), "ended-early"),
    ] {
        assert_eq!(desk.write_main("main.c", &main).outcomes("hw"), outcome, "{main}");
    }
}

#[test]
fn the_verdict_is_the_same_whichever_side_exits_first() {
    for (referee_lingers, program_lingers) in
        [("", "usleep(200000);"), ("sleep 0.2", ""), ("cat", "")]
    {
        let desk = with_referee(&format!("{FAIR}; {referee_lingers}"));
        assert_eq!(
            desk.write_main("main.c", &format!("{DOUBLE} {program_lingers}")).outcomes("hw"),
            "pass"
        );
    }
}

#[test]
fn it_can_fail_a_run_in_its_own_words_and_hears_long_lines_whole() {
    let desk = with_referee(r#"hear; echo "= fail You printed ${#text} characters.""#);
    let report =
        desk.write_main("main.c", r#"for (int i = 0; i < 3000; i++) putchar('x');"#).check("hw");
    assert_eq!(
        (&*report.outcomes(), report.message(0)),
        ("wrong-output", "You printed 3000 characters.")
    );
}

#[test]
fn a_program_that_only_seemed_to_ask_is_heard_again_in_full() {
    let desk = with_referee(
        r#"hear; [ "$text" = 'aan?\s' ] && echo '> 1' || echo '> 2'; hear; echo '| 2'; echo '= exit'"#,
    );
    let waits = r#"int p[2]; pipe(p); printf("aa"); fflush(stdout); if (!fork()) { usleep(100000); write(p[1], "", 1); _exit(0); }
        struct pollfd wait = {p[0], POLLIN}; poll(&wait, 1, -1);"#;
    assert_eq!(desk.write_main("main.c", &format!("{waits} {DOUBLE}")).outcomes("hw"), "pass");
}

#[test]
fn a_broken_referee_leaves_the_work_ungraded() {
    for (script, why) in [
        ("hear; echo oh dear >&2; exit 7", "status 7 before the case was decided\n  oh dear"),
        ("hear; echo '> 1'", "status 0 before"),
        ("kill -SEGV $$", "crashed"),
        ("hear; hear", "waited for more"),
        ("hear; sleep 600", "did not answer in time"),
        ("hear; echo thinking; echo '> 1'; hear", "in the middle of an answer"),
        ("hear; echo '= maybe'", "is not an ending"),
    ] {
        let assert = with_referee(script).exerciser("check hw --format json").assert();
        assert.code(3).stdout(contains(r#""status": "ungraded""#)).stderr(contains(why));
    }
}
