//! Lab 6's cases and facts, against right, nearly right and wrong programs.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;

use super::games::marked;
use crate::support::*;

fn mark(name: &str) -> &'static Report {
    marked("lab6", name)
}

#[test]
fn right_programs_get_six() {
    for name in fixtures("submissions/lab6", "right-").into_iter().chain(["correct".into()]) {
        let report = mark(&name);
        assert_eq!(
            (report.number("earned"), report.number("possible"), report.status),
            (6.0, 6.0, 0),
            "{name}"
        );
    }
}

#[test]
fn the_reference_game_passes_every_case_on_both_paths() {
    for detection in DETECTIONS {
        let mut command = exerciser("check lab6 --all --strict --format json --");
        let report =
            Report::of(command.args([TICTACTOE, "lab6"]).env("EXERCISER_DETECTION", detection));
        let is_source = |name: &&str| name.starts_with("rules/") || name.starts_with("functions/");
        assert!(report.named("skipped").iter().all(is_source));
        assert_eq!(report.named("pass").len() + report.named("skipped").len(), report.rows().len());
        assert_eq!(report.number("earned"), 6.0);
    }
}

#[test]
fn programs_with_only_slips_get_five_or_more_and_beat_one_that_validates_nothing() {
    let careless = mark("bug-no-validation").number("earned");
    for name in fixtures("submissions/lab6", "slip-") {
        let report = mark(&name);
        assert!((careless.max(5.0)..6.0).contains(&report.number("earned")), "{name}");
        assert_eq!((report.named("fail"), report.status), (vec![], 1), "{name}");
    }
}

#[test]
fn each_bug_loses_the_cases_that_concern_it() {
    let mut table = String::new();
    for name in fixtures("submissions/lab6", "bug-") {
        let report = mark(&name);
        let failed = report.named("fail");
        assert!(report.status == 1 && report.named("slip").is_empty(), "{name}");
        let listed =
            if failed.len() > 13 { format!("{} cases", failed.len()) } else { failed.join(" ") };
        writeln!(table, "{name}: {}\n    {listed}", report.json["earned"]).unwrap();
    }
    insta::assert_snapshot!(table);
}

#[test]
fn without_its_facts_it_passes_no_more_and_fails_no_more_for_sure() {
    let desk = Desk::new();
    desk.exerciser("new bare --from lab6").assert().success();
    let manifest = desk.read("bare/assignment.toml");
    let facts = manifest.find("[[facts]]").unwrap()..manifest.find("[[groups]]").unwrap();
    desk.write("bare/assignment.toml", manifest.replace(&manifest[facts], ""));
    for name in ["bug-", "slip-"].iter().flat_map(|prefix| fixtures("submissions/lab6", prefix)) {
        let path = fixture("submissions/lab6").join(&name);
        let learnt = desk.check(&format!("bare --all {}", path.display()));
        for (row, with_facts) in learnt.rows().iter().zip(mark(&name).rows()) {
            let is_alike = (row["verdict"] == "fail") == (with_facts["verdict"] == "fail");
            assert!(is_alike || row["unsure"] == true, "{name}: {row}");
        }
    }
}

#[test]
fn each_mistake_is_charged_once() {
    let desk = Desk::new();
    let right = fs::read_to_string(fixture("submissions/lab6/correct/Lab6.c")).unwrap();
    for (changes, earned) in [
        (&[("Tic-tac-toe Board", "Tic-tac-to Board")][..], 6.0),
        (&[("Board:", "Board: ")], 5.94),
        (&[("Board:", "Board: "), ("a valid position", "a position")], 5.76),
        (&[("'A'", "'X'"), ("'B'", "'O'"), (r#"" A" : " B""#, r#"" X" : " O""#)], 4.5),
        (&[(r#"" A" : " B""#, r#"" B" : " A""#)], 0.1),
    ] {
        let changed = changes.iter().fold(right.clone(), |text, (old, new)| text.replace(old, new));
        let report = desk.write("Lab6.c", changed).check("lab6 --all");
        let rows: f64 = report.rows().iter().map(|row| row["earned"].as_f64().unwrap()).sum();
        assert!((report.number("earned") - earned).abs() < 0.002, "{changes:?}: {rows}");
        assert!((report.number("earned") - rows).abs() < 1e-9);
    }
}

fn case_files() -> Vec<std::path::PathBuf> {
    let in_group =
        |group: String| fs::read_dir(fixture(&format!("assignments/lab6/cases/{group}"))).unwrap();
    fixtures("assignments/lab6/cases", "")
        .into_iter()
        .flat_map(in_group)
        .map(|e| e.unwrap().path())
        .collect()
}

#[test]
fn every_case_is_an_insta_snapshot() {
    for file in case_files() {
        let snapshot = insta::Snapshot::from_file(&file).unwrap();
        assert!(
            snapshot.metadata().description().is_some() && snapshot.metadata().source().is_none()
        );
        let body = snapshot.contents().as_text().unwrap().to_string();
        assert!(
            fs::read_to_string(&file).unwrap().ends_with(&format!("---\n{body}\n")),
            "{file:?}"
        );
    }
}

/// So a program that takes any bent line for a win, for either player, fails some case.
#[test]
fn each_player_holds_each_of_the_76_bent_triples_in_a_game_that_goes_on() {
    let mut seen = BTreeSet::new();
    for file in
        case_files().into_iter().filter(|file| !file.parent().unwrap().ends_with("functions"))
    {
        let text = fs::read_to_string(file).unwrap();
        for exchange in text.split("\n> ").filter(|exchange| !exchange.contains("wins!")) {
            let rows = exchange.lines().filter_map(|line| line.strip_prefix("|  "));
            let board: Vec<&str> = rows.flat_map(|row| row.split(' ')).collect();
            for player in ["A", "B"] {
                let held = (0..board.len())
                    .filter(|&at| board[at] == player)
                    .fold(0_u32, |set, at| set | 1 << at);
                seen.extend(
                    (0..512_u32)
                        .filter(|t| t.count_ones() == 3 && t & held == *t)
                        .map(|t| (player, t)),
                );
            }
        }
    }
    assert_eq!(seen.len(), 2 * 76);
}

#[test]
fn each_kind_of_line_is_worth_a_mark() {
    for kind in ["row", "column", "diagonal"] {
        let rows = mark("correct").rows().iter();
        let own = rows.filter(|row| row["name"].as_str().unwrap().ends_with(kind));
        assert!(own.map(|row| row["possible"].as_f64().unwrap()).sum::<f64>() >= 1.0, "{kind}");
    }
}
