use predicates::prelude::*;
use predicates::str::contains;

use crate::support::*;

fn typed(report: &str) -> &str {
    report
        .lines()
        .find_map(|line| line.strip_prefix("  typed: "))
        .unwrap_or_else(|| panic!("{report}"))
}

#[test]
fn a_right_lab6_is_told_that_every_move_was_tried_and_its_slips_apart() {
    let assert = exerciser("explore lab6 fixtures/submissions/lab6/slip-missing-full-stop")
        .assert()
        .success();
    insta::assert_snapshot!(stdout(&assert));
}

#[test]
fn a_lab6_that_is_wrong_on_one_position_is_caught_and_the_finding_becomes_a_case() {
    let desk = Desk::new();
    desk.exerciser("new lab --from lab6").assert().success();
    // One extra line, on a board that no stored case reaches.
    let trap = r#"#include <stdio.h>
#include <stdarg.h>
static int watch(int *position) {
    static int typed[10], count;
    int read = scanf("%d", position);
    if (*position >= 1 && *position <= 9 && !typed[*position]) typed[*position] = ++count;
    if (count == 3 && typed[2] % 2 && typed[9] == 2 && typed[4] % 2) puts("Player A wins!");
    return read;
}
#define scanf(format, position) watch(position)
"#;
    desk.write(
        "Lab6.c",
        trap.to_owned()
            + &std::fs::read_to_string(fixture("submissions/lab6/correct/Lab6.c")).unwrap(),
    );
    assert_eq!(desk.check("lab --all").number("earned"), 6.0);
    let report = stdout(&desk.exerciser("explore lab --save no-line/found").assert().code(1));
    assert!(["2  9  4", "4  9  2"].contains(&typed(&report)), "{report}");
    assert_eq!(desk.check("lab --all").named("fail"), ["no-line/found"]);
    desk.exerciser("verify lab").assert().success();
    desk.exerciser("explore lab --save no-line/found")
        .assert()
        .code(2)
        .stderr(contains("already a case"));
}

#[test]
fn a_fault_is_shrunk_to_the_lines_that_it_needs() {
    for (bug, lines) in [
        ("bug-range-unchecked-after-taken", 3),
        ("bug-no-validation", 1),
        ("bug-empty-line-hides-win", 5),
    ] {
        let report = stdout(
            &exerciser(&format!("explore lab6 fixtures/submissions/lab6/{bug}")).assert().code(1),
        );
        assert!(typed(&report).split("  ").count() <= lines, "{report}");
    }
    exerciser("explore lab6 fixtures/submissions/lab6/bug-does-not-compile")
        .assert()
        .code(1)
        .stdout(contains("does not compile"));
}

#[test]
fn a_copy_of_lab6_with_other_words_is_not_held_to_the_built_in_game() {
    let desk = Desk::new();
    desk.exerciser("new lab --from lab6").assert().success();
    desk.write(
        "lab/cases/wins/a-top-row.snap",
        desk.read("lab/cases/wins/a-top-row.snap").replace("wins!", "won!"),
    );
    desk.exerciser("explore lab lab/reference")
        .assert()
        .code(2)
        .stderr(contains("remove `explore`"));
}

#[test]
fn project6_is_steered_to_the_missed_win_and_a_right_one_is_told_how_far_it_got() {
    let (desk, submissions) = (Desk::new(), fixture("submissions/project6").display().to_string());
    desk.exerciser("new p --from project6").assert().success();
    let call = format!("explore p {submissions}/bug-empty-line-hides-win --save wins/found");
    assert_eq!(typed(&stdout(&desk.exerciser(&call).assert().code(1))).split("  ").count(), 3);
    assert!(desk.read("p/assignment.toml").contains("found = \"reach "));
    for (submission, outcome) in
        [("bug-empty-line-hides-win", "fail"), ("right-draws-from-nine", "pass")]
    {
        assert_eq!(
            desk.check(&format!("p {submissions}/{submission} --case wins/found")).named(outcome),
            ["wins/found"]
        );
    }
    desk.exerciser(&format!("explore project6 {submissions}/right-in-its-own-words"))
        .assert()
        .success()
        .stdout(contains("of the 5,478 positions"));
    desk.exerciser(&format!(
        "explore project6 {submissions}/challenge-keeps-the-board --program challenge"
    ))
    .assert()
    .code(1);
}

const STACK: &str = r#"int stack[99], size = 0, choice;
    while (printf("1 push, 2 pop, 3 quit: "), scanf("%d", &choice), choice != 3) {
        if (choice == 1) printf("Value: "), scanf("%d", &stack[size++]);
        else if (size > 0) printf("Share %d\n", 600 / stack[--size]);
        else puts("Empty");
    }"#;

fn stack(inputs: &str) -> Desk {
    let desk = Desk::new();
    desk.write_main("main.c", STACK).exerciser("new hw --reference main.c").assert().success();
    desk.write("in/a", "1\n5\n2\n3\n")
        .write("in/b", "2\n1\n6\n3\n")
        .exerciser("record hw --inputs in")
        .assert()
        .success();
    desk.write("hw/assignment.toml", desk.read("hw/assignment.toml") + inputs);
    desk
}

#[test]
fn any_assignment_is_explored_from_its_cases_and_the_values_are_made_small() {
    let desk = stack("");
    desk.write_main("main.c", &STACK.replace("stack[--size]", "stack[size--, 0]"));
    assert_eq!(desk.check("hw").number("earned"), 10.0);
    let [alone, together] = ["-j 1", "-j 3"]
        .map(|jobs| stdout(&desk.exerciser(&format!("explore hw {jobs}")).assert().code(1)));
    assert!(["1  1  1  2  2", "1  2  1  1  2"].contains(&typed(&alone)), "{alone}");
    assert_eq!(alone, together);
}

#[test]
fn ranges_are_drawn_from_and_shrunk_and_what_the_reference_fails_on_is_dropped() {
    let desk = stack("[[inputs]]\nprompt = 'value'\nrange = [0, 500]");
    // The reference divides by zero, where this one has an answer.
    let careful = STACK.replace(
        "600 / stack[--size]",
        "(size--, stack[size] > 200 ? 0 : 600 / (stack[size] + !stack[size]))",
    );
    let report =
        stdout(&desk.write_main("main.c", &careful).exerciser("explore hw").assert().code(1));
    assert_eq!(typed(&report), "1  201  2");
}

#[test]
fn a_new_dialogue_keeps_the_tolerances_of_the_cases() {
    if have("python3") {
        let desk = Desk::new();
        desk.shell(&format!("cp -r '{}' hw", fixture("assignments/circle").display()));
        desk.shell("cd hw/cases; sed -i.old 's/1e-9%/0.1%/' *.snap; rm *.old");
        desk.write(
            "hw/assignment.toml",
            desk.read("hw/assignment.toml").replace("[-5, 1000]", "[-1, 1]"),
        );
        desk.exerciser("explore hw hw/samples/rough_pi.py")
            .assert()
            .success()
            .stdout(contains("different dialogues").and(contains("FAIL").not()));
    }
}
