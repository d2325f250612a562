//! Times the harness against baselines that it runs itself, so that each figure is a ratio within
//! one run.
//!
//!     cargo bench --bench speed -- [case] [submission] [explore] [class] [rejudge] [placeholders] [learn] [scale] [desk] [strengthen] [hints] [languages] [suites] [hang]

mod baselines;
mod desk;
mod games;
mod languages;
mod learning;
mod searches;
mod suites;
#[path = "../support/mod.rs"]
mod support;

use std::process::Stdio;
use std::time::Instant;
use std::{env, fs};

use baselines::{bare_class, check50, gcc, has_check50, seconds, shell_loop};
use games::{BUILT, Game, ONE};
use support::{cost, exerciser};

/// Between them, these make Lab 6's every move.
const EXPLORED_GAMES: usize = 4920;

fn main() {
    let parts: Vec<String> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let wants = |part: &str| parts.is_empty() || parts.iter().any(|wanted| wanted == part);
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    env::set_current_dir(&folder).expect("it can be entered");
    let games = games::twenty();
    games::write_suites(&games, 20);
    games::write_suites(&games, 200);
    games::write_class(1);
    gcc(BUILT);

    if wants("case") {
        further_cases(&games);
    }
    if wants("submission") {
        one_submission(&games);
    }
    if wants("explore") {
        println!("explore lab6, against the floor for as many games (aim: at most 1.25)");
        let explore = || seconds(exerciser("explore lab6").arg(ONE));
        compare("exerciser", 3, explore, || baselines::floor(BUILT, &games, EXPLORED_GAMES));
    }
    if wants("class") {
        class(&games);
    }
    if wants("rejudge") {
        rejudge();
    }
    if wants("placeholders") {
        placeholders();
    }
    if wants("learn") {
        learning::many_cases();
        learning::long_output();
    }
    if wants("scale") {
        scale();
    }
    if wants("desk") {
        desk::marking();
        desk::answering();
    }
    if wants("strengthen") {
        searches::from_one_case();
    }
    if wants("hints") {
        searches::line_to_blame();
    }
    if wants("languages") {
        languages::classes();
    }
    if wants("suites") {
        suites::against_frameworks();
    }
    if wants("hang") {
        hang();
    }
}

fn further_cases(games: &[Game]) {
    println!("180 further cases, against the floor (aim: at most 1.25)");
    let floor = || baselines::floor(BUILT, games, 180);
    compare("exerciser", 15, || check("hw200") - check("hw20"), floor);
    compare("the shell loop", 3, || shell_loop(1, 200) - shell_loop(1, 20), floor);
    if has_check50() {
        compare("check50", 1, || check50(200) - check50(20), floor);
    } else {
        println!("  check50 is not installed");
    }
}

fn one_submission(games: &[Game]) {
    println!("One submission, against gcc and the floor (aim: at most 1.25)");
    let baseline = |cases| move || gcc(BUILT) + baselines::floor(BUILT, games, cases);
    let lab6_cases = games::transcripts("cases").len();
    compare("exerciser, all of lab6", 15, || check("lab6"), baseline(lab6_cases));
    compare("exerciser, 20 cases", 15, || check("hw20"), baseline(20));
    compare("exerciser, 200 cases", 15, || check("hw200"), baseline(200));
    compare("the shell loop, 20 cases", 15, || shell_loop(1, 20), baseline(20));
    if has_check50() {
        compare("check50, 20 cases", 3, || check50(20), baseline(20));
    }
}

fn class(games: &[Game]) {
    games::write_class(500);
    let grade = || seconds(&mut exerciser("grade hw20 class500 --out marks"));
    let first = grade();
    let again = grade();
    let looped = shell_loop(500, 20);
    println!("The shell loop on 500 submissions, against (aim: at least 3)");
    report("exerciser", looped, first);
    report("gcc and the floor on every core", looped, bare_class(500, games));
    println!("The same class again, against its first run (aim: at most 0.05)");
    report("exerciser", again, first);
}

fn rejudge() {
    games::write_mixed_class(500);
    seconds(&mut exerciser("new lab6-copy --from lab6"));
    let (first, _) = grade_mixed_class();
    println!("500 Lab 6 submissions after a change, against their first run (aim: under 0.15)");
    for (what, from, to) in [
        ("a slip's share", "case = 0.9", "case = 0.8"),
        ("a fact's pattern", "|stalemate", "|stalemate|deadlock"),
        ("marks", "marks = 1.8", "marks = 2"),
        ("a hint", "Check every number", "Test every number"),
    ] {
        let manifest = fs::read_to_string("lab6-copy/assignment.toml").expect("it was copied");
        assert!(manifest.contains(from));
        fs::write("lab6-copy/assignment.toml", manifest.replace(from, to)).expect("it is ours");
        let (again, summary) = grade_mixed_class();
        assert!(summary.contains("ran 0 cases"), "{summary}");
        report(what, again, first);
    }
    let stored = walkdir::WalkDir::new("lab6-marks/.exerciser").into_iter().flatten();
    let bytes: u64 = stored.filter_map(|entry| entry.metadata().ok()).map(|file| file.len()).sum();
    println!("  the store holds {:.1} MB (aim: under 100)", bytes as f64 / 1e6);
}

/// How long it took, and what it printed.
fn grade_mixed_class() -> (f64, String) {
    let start = Instant::now();
    let output =
        exerciser("grade lab6-copy lab6-class --out lab6-marks").output().expect("it starts");
    assert!(output.status.success());
    (start.elapsed().as_secs_f64(), String::from_utf8_lossy(&output.stdout).into_owned())
}

fn hang() {
    let right = include_str!("../../fixtures/submissions/project6/correct/tictactoe.c");
    let hanging =
        right.replace("if (check_end_of_game(board))", "if (check_three_in_a_row(board))");
    assert_ne!(hanging, right);
    println!("check project6 (aim: at most 5 s for one that hangs in some cases)");
    for (what, source) in [("a right one", right), ("one that hangs on a full board", &hanging)] {
        fs::write("tictactoe.c", source).expect("the folder is ours");
        println!("  {what:32}{:9.3} s", cost(&mut exerciser("check project6 tictactoe.c")).seconds);
    }
}

fn placeholders() {
    write_table("table.c", "0");
    seconds(&mut exerciser("new table --reference table.c"));
    seconds(exerciser("record table all").stdin(Stdio::null()));
    println!("A case with 20,000 placeholders (aim: under 2 s and 200 MB)");
    for (what, error) in [("one line wrong", "(i == 10)"), ("every line wrong", "1")] {
        write_table("table.c", error);
        let check = cost(&mut exerciser("check table table.c"));
        assert_eq!(check.status.code(), Some(1));
        println!("  {what:32}{:9.3} s, in {} MB", check.seconds, check.megabytes);
    }
}

/// A program that prints 20,000 floats in full, each with `error` added.
fn write_table(file: &str, error: &str) {
    let line = format!(r#"printf("Row %d holds %.16g\n", i, i + 1 / 7.0 + {error});"#);
    let source =
        format!("#include <stdio.h>\nint main(void) {{ for (int i = 0; i < 20000; i++) {line} }}");
    fs::write(file, source).expect("the folder is ours");
}

fn scale() {
    let [small, large] = [500, 5000].map(|students| {
        games::write_class(students);
        cost(&mut exerciser(&format!("grade hw20 class{students} --out marks{students}")))
    });
    assert!(small.status.success() && large.status.success());
    println!("5,000 submissions, against 500 (aim: at most 11, and under 200 MB)");
    report(&format!("exerciser, in {} MB", large.megabytes), large.seconds, small.seconds);
}

fn check(assignment: &str) -> f64 {
    seconds(&mut exerciser(&format!("check {assignment} --all {ONE}")))
}

/// Times the two in turn, and reports the pair whose ratio is the median.
fn compare(what: &str, pairs: usize, measured: impl Fn() -> f64, baseline: impl Fn() -> f64) {
    let mut times: Vec<_> = (0..pairs).map(|_| (measured(), baseline())).collect();
    times.sort_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1)));
    let (measured, baseline) = times[pairs / 2];
    report(what, measured, baseline);
}

fn report(what: &str, measured: f64, baseline: f64) {
    println!("  {what:32}{measured:9.3} s /{baseline:9.3} s = {:7.3}", measured / baseline);
}
