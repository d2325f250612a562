//! Times the programs that misbehave. Then it fails if a fixture's dialogues differ between the
//! quick path and the plain one, or if any verdict or mark differs when it is marked again and
//! again on a busy machine, with one job and with sixteen.
//!
//!     cargo bench --bench soak -- [RUNS [PART OF A FIXTURE'S PATH...]]

mod support;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs, thread};

use serde_json::Value;
use support::{cost, exerciser};

/// Each folder of fixtures, with the arguments that mark one.
const SUITES: [(&str, &str); 3] =
    [("lab6", "lab6 --all"), ("project6", "project6"), ("misbehaving", "lab6 --case handout-game")];

fn main() -> ExitCode {
    let mut arguments = env::args().skip(1).filter(|argument| !argument.starts_with('-'));
    let runs = arguments.next().map_or(100, |runs| runs.parse().expect("RUNS is a number"));
    let parts: Vec<String> = arguments.collect();
    let is_wanted = |path: &PathBuf| {
        parts.is_empty() || parts.iter().any(|part| path.to_string_lossy().contains(part))
    };
    let wanted = |suite| fixtures(suite).into_iter().filter(is_wanted);
    let all: Vec<_> =
        SUITES.iter().flat_map(|&(suite, call)| wanted(suite).map(move |it| (call, it))).collect();

    println!("{:28}{:>12}{:>12}{:>12}", "misbehaving", "one case", "all cases", "harness");
    wanted("misbehaving").for_each(|path| time(&path));

    let alike = all.iter().filter(|(call, path)| is_alike_on_both_paths(call, path)).count();
    println!("\n{alike} of {} fixtures had the same dialogues on both paths.", all.len());

    keep_every_core_busy();
    let steady = all.iter().filter(|(call, path)| is_steady(call, path, runs)).count();
    println!("{steady} of {} fixtures got the same marks in all {runs} runs.", all.len());
    let is_sound = !all.is_empty() && [alike, steady] == [all.len(); 2];
    if is_sound { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn time(submission: &Path) {
    let [one, all] =
        ["lab6 --case handout-game", "lab6 --all"].map(|call| cost(&mut check(call, submission)));
    assert!([&one, &all].iter().all(|cost| matches!(cost.status.code(), Some(0 | 1))));
    let name = submission.file_name().unwrap_or_default().to_string_lossy();
    println!("{name:28}{:>10.2} s{:>10.2} s{:>9} MB", one.seconds, all.seconds, all.megabytes);
}

/// On the plain path the kernel reports no read. Without all of the sandbox nothing is reused either.
fn is_alike_on_both_paths(call: &str, submission: &Path) -> bool {
    let plain = [("EXERCISER_DETECTION", "portable"), ("EXERCISER_LANDLOCK_ABI", "0")];
    let [quick, plain] = [&[][..], &plain].map(|variables| {
        let mut command = check(&format!("{call} --verbose"), submission);
        let report = command.envs(variables.iter().copied()).output().expect("it starts").stdout;
        let report = String::from_utf8_lossy(&report);
        let is_compared = |line: &&str| !line.is_empty() && !line.contains("the whole sandbox");
        report.lines().filter(is_compared).map(String::from).collect::<Vec<_>>()
    });
    let is_alike = quick == plain && !quick.is_empty();
    if !is_alike {
        let first = quick.iter().zip(&plain).find(|(quick, plain)| quick != plain);
        println!("{} differs between the paths: {first:#?}", submission.display());
    }
    is_alike
}

fn is_steady(call: &str, submission: &Path, runs: usize) -> bool {
    let results: BTreeSet<_> =
        (0..runs).map(|run| marks(call, submission, [1, 16][run % 2])).collect();
    if results.len() > 1 {
        println!("{} got different results: {results:#?}", submission.display());
    }
    results.len() <= 1
}

fn fixtures(suite: &str) -> BTreeSet<PathBuf> {
    let entries =
        fs::read_dir(Path::new("fixtures/submissions").join(suite)).expect("the suite exists");
    entries.flatten().map(|entry| entry.path()).collect()
}

fn check(call: &str, submission: &Path) -> Command {
    let mut command = exerciser(&format!("check --quick {call}"));
    // So that a note is one line.
    command.env("COLUMNS", "1000");
    command.arg(submission);
    command
}

fn marks(call: &str, submission: &Path, jobs: usize) -> String {
    let output = check(&format!("{call} --format json --jobs {jobs}"), submission)
        .output()
        .expect("it starts");
    let report: Value = serde_json::from_slice(&output.stdout).expect("it prints JSON");
    assert_eq!(report["status"], "graded", "{report}");
    let rows = report["cases"].as_array().into_iter().flatten();
    rows.map(|row| format!("{} {} {}; ", row["verdict"], row["cause"], row["earned"])).collect()
}

fn keep_every_core_busy() {
    for _ in 0..thread::available_parallelism().map_or(2, usize::from) {
        thread::spawn(|| {
            loop {
                std::hint::spin_loop();
            }
        });
    }
}
