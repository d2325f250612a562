//! Project 6's referee and rubric, against right, nearly right and wrong programs.

use std::collections::BTreeMap;

use super::games::marked;
use crate::support::*;

const MODEL: &str = "submissions/project6/correct/tictactoe.c";
const OVERRUNS: &str = "submissions/project6/bug-computer-moves-after-the-end/tictactoe.c";
const CHALLENGE: &str = "submissions/project6/correct/tictactoe_c.c";

fn mark(name: &str) -> &'static Report {
    marked("project6", name)
}

fn totals(report: &Report) -> (f64, f64, f64, i32) {
    (report.number("earned"), report.number("possible"), report.number("extra"), report.status)
}

/// Each fixture's marks, and how many rows fail in each group.
fn losses(prefixes: &[&str]) -> String {
    let line = |name: String| {
        let report = mark(&name);
        let mut groups = BTreeMap::new();
        for row in report.named("fail") {
            let group =
                if row.starts_with("rules/") { row } else { row.split('/').next().unwrap() };
            *groups.entry(group).or_insert(0) += 1;
        }
        let (earned, _, extra, status) = totals(report);
        format!("{name}: {earned} + {extra}, exit {status}\n    {groups:?}\n")
    };
    prefixes.iter().flat_map(|prefix| fixtures("submissions/project6", prefix)).map(line).collect()
}

#[test]
fn the_model_gets_everything_and_meets_every_goal() {
    let report = mark("correct");
    assert_eq!(totals(report), (100.0, 100.0, 10.0, 0));
    assert!(report.rows().iter().all(|row| row["verdict"] == "pass" && row["message"] == ""));
}

#[test]
fn right_programs_get_a_hundred_however_they_draw_their_moves() {
    for name in fixtures("submissions/project6", "right-") {
        assert_eq!(totals(mark(&name)), (100.0, 100.0, 0.0, 0), "{name}");
    }
}

#[test]
fn what_the_handout_leaves_open_is_no_loss_even_when_strict() {
    assert_eq!(totals(mark("right-in-its-own-words --strict")), (100.0, 100.0, 0.0, 0));
}

#[test]
fn programs_with_only_slips_never_fail_and_beat_one_that_validates_nothing() {
    let careless = mark("bug-no-validation").number("earned");
    for name in fixtures("submissions/project6", "slip-") {
        let report = mark(&name);
        assert!(report.named("fail").is_empty(), "{name}");
        assert!(careless < report.number("earned") && report.number("earned") < 100.0, "{name}");
    }
}

#[test]
fn each_bug_is_caught() {
    insta::assert_snapshot!(losses(&["bug-"]));
}

#[test]
fn each_rule_and_the_challenge_cost_what_the_rubric_says() {
    insta::assert_snapshot!(losses(&["rule-", "challenge-"]));
}

#[test]
fn a_minor_fault_keeps_three_quarters_of_the_cases_that_it_touches() {
    let desk = Desk::new();
    let right = std::fs::read_to_string(fixture(MODEL)).unwrap();
    for (old, new, words, earned) in [
        ("'O'", "'0'", "\"0\" for \"O\"", 78.0),
        (
            "int winner = check",
            "display_table(board); int winner = check",
            "the same board or table twice",
            86.0,
        ),
    ] {
        let report = desk.write("tictactoe.c", right.replace(old, new)).check("project6");
        let failed = report.rows().iter().find(|row| row["verdict"] == "fail").unwrap();
        assert!(failed["message"].as_str().unwrap().contains(words), "{failed}");
        assert_eq!(report.number("earned").round(), earned);
    }
}

#[test]
fn marks_and_messages_repeat_whatever_the_jobs() {
    let [one, many] = ["1", "8"].map(|jobs| {
        let mut command = exerciser(&format!("check project6 --format json --jobs {jobs}"));
        Report::of(command.arg(fixture("submissions/project6/bug-computer-moves-twice"))).json
    });
    assert_eq!(one, many);
}

#[test]
fn failures_are_explained_in_the_games_terms() {
    let gallery = [
        ("bug-computer-overwrites", "wins"),
        ("bug-computer-moves-after-the-end", "wins"),
        ("bug-wraps-onto-the-board", "refusals/left"),
        ("bug-computer-not-random", "computer"),
        ("challenge-keeps-the-board", "replay"),
        ("rule-goto", "no-goto"),
        ("right-puzzles-the-parser", "rules/no-g*"),
    ];
    let reports = gallery.map(|(name, case)| {
        let mut command = exerciser(&format!("check project6 {name} --case {case}"));
        let report = stdout(&command.current_dir(fixture("submissions/project6")).assert());
        // Each compiler words its warnings in its own way.
        let kept =
            report.split("\n\n").filter(|paragraph| !paragraph.starts_with("Compiler warnings"));
        format!("$ {name}\n{}", kept.collect::<Vec<_>>().join("\n\n"))
    });
    insta::assert_snapshot!(reports.join("\n"));
}

#[test]
fn a_binary_is_pinned_if_it_can_be_and_refereed_either_way() {
    let desk = Desk::new();
    desk.copy(MODEL, "model.c")
        .copy("submissions/project6/right-reseeds-in-its-loop/tictactoe.c", "reseeds.c");
    desk.shell("cc -w reseeds.c -o dynamic");
    let pinned = desk.check("project6 dynamic");
    assert_eq!(totals(&pinned), (88.0, 88.0, 0.0, 0));
    assert_eq!(
        pinned.json["notes"],
        serde_json::json!([
            "The total is not final: it leaves out 4 skipped checks, worth 12, which a TA must mark by hand."
        ])
    );
    assert!(pinned.named("skipped").contains(&"rules/file-name"));

    let mut unpinned =
        vec![format!("-- {TICTACTOE} project6"), format!("-- {TICTACTOE} project6 --seed 1")];
    if cfg!(target_os = "linux") {
        desk.shell("cc -w -static model.c -o static");
        unpinned.push("static".into());
    }
    for submission in unpinned {
        let report = desk.check(&format!("project6 {submission}"));
        assert_eq!(totals(&report), (86.0, 86.0, 0.0, 0), "{submission}");
        assert!(report.named("skipped").contains(&"computer/random"));
        assert!(report.json["notes"][0].as_str().unwrap().contains("will not repeat"));
    }
}

#[test]
fn the_reference_games_challenge_plays_again_as_the_referee_wants() {
    let desk = Desk::new();
    let manifest =
        std::fs::read_to_string(fixture("assignments/project6/assignment.toml")).unwrap();
    desk.write("p6/assignment.toml", manifest.replace("program = \"challenge\"", ""));
    desk.copy("assignments/project6/given/main.c", "p6/given/main.c");
    let report = desk.check(&format!(
        "p6 --strict --case replay --case challenge -- {TICTACTOE} project6 --play-again"
    ));
    assert_eq!(report.number("extra"), 10.0);
}

#[test]
fn misnamed_files_are_told_apart_by_what_they_hold() {
    let desk = Desk::new();
    let report =
        desk.copy(MODEL, "b.c").copy(CHALLENGE, "a.c").check("project6 --case rules --case replay");
    assert_eq!((report.named("fail"), report.number("extra")), (vec!["rules/file-name"], 4.0));
}

#[test]
fn a_goal_or_a_referee_that_makes_no_sense_is_the_manifests_fault() {
    for (old, new, words) in [
        ("win on the top row", "win at the top", "does not understand `win at the top`"),
        ("referee = \"project6\"", "referee = \"project7\"", "did you mean `project6`?"),
        ("name = \"row\"", "name = \"line\"", "needs a fact called `row`"),
    ] {
        let desk = Desk::new();
        let manifest =
            std::fs::read_to_string(fixture("assignments/project6/assignment.toml")).unwrap();
        desk.write("p6/assignment.toml", manifest.replace(old, new));
        let refusal = desk
            .copy("assignments/project6/given/main.c", "p6/given/main.c")
            .exerciser("check p6")
            .assert()
            .code(2);
        assert!(
            stderr(&refusal).contains("p6/assignment.toml:") && stderr(&refusal).contains(words),
            "{}",
            stderr(&refusal)
        );
    }
}

#[test]
fn a_computer_that_moves_after_every_ending_is_one_problem_and_costs_a_quarter() {
    let desk = Desk::new();
    let source = std::fs::read_to_string(fixture(OVERRUNS)).unwrap();
    let careless = source.replace("if (check_table_full(board)) {\n        return;", "if (0) {");
    let overwriting = careless.replace(
        "(!check_legal_option(board, row, col));",
        "(!check_legal_option(board, row, col) && !check_end_of_game(board));",
    );
    for source in [&careless, &overwriting] {
        assert_eq!(
            desk.write("work/tictactoe.c", source).check("project6 work").number("earned"),
            75.0
        );
    }
    let report = stdout(&desk.exerciser("check project6 work --quick").assert());
    assert!(report.contains("it costs 25") && !report.contains("To fix afterwards"), "{report}");
}

#[test]
fn a_program_that_sees_no_win_is_not_taken_for_that() {
    let desk = Desk::new();
    let source = std::fs::read_to_string(fixture(MODEL)).unwrap();
    let heading = "int check_three_in_a_row(char board[SIZE][SIZE])\n{";
    desk.write("work/tictactoe.c", source.replace(heading, &format!("{heading} return 0;")));
    assert!(desk.check("project6 work").number("earned") < 60.0);
}

#[test]
fn the_size_under_another_name_costs_one_mark() {
    let desk = Desk::new();
    desk.write(
        "work/tictactoe.c",
        std::fs::read_to_string(fixture(MODEL)).unwrap().replace("SIZE", "size"),
    );
    assert_eq!(desk.check("project6 work").number("earned"), 99.0);
}
