//! Marks each fixture again and again on a busy machine, with one job and with sixteen, and fails
//! if any verdict or mark differs. Then it times the programs that misbehave.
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

    println!("{:28}{:>12}{:>12}{:>12}", "misbehaving", "one case", "all cases", "harness");
    for path in fixtures("misbehaving").iter().filter(|path| is_wanted(path)) {
        let one = cost(&mut check("lab6 --case handout-game", path));
        let all = cost(&mut check("lab6 --all", path));
        assert!([&one, &all].iter().all(|cost| matches!(cost.status.code(), Some(0 | 1))));
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        println!("{name:28}{:>10.2} s{:>10.2} s{:>9} MB", one.seconds, all.seconds, all.megabytes);
    }

    keep_every_core_busy();
    let (mut steady, mut unsteady) = (0, 0);
    for (suite, call) in SUITES {
        for path in fixtures(suite).iter().filter(|path| is_wanted(path)) {
            let results: BTreeSet<_> =
                (0..runs).map(|run| marks(call, path, [1, 16][run % 2])).collect();
            if results.len() == 1 {
                steady += 1;
            } else {
                unsteady += 1;
                println!(
                    "{} got {} different results: {results:#?}",
                    path.display(),
                    results.len()
                );
            }
        }
    }
    println!("\n{steady} fixtures got the same marks in all {runs} runs, and {unsteady} did not.");
    if unsteady == 0 && steady > 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn fixtures(suite: &str) -> BTreeSet<PathBuf> {
    let entries =
        fs::read_dir(Path::new("fixtures/submissions").join(suite)).expect("the suite exists");
    entries.flatten().map(|entry| entry.path()).collect()
}

fn check(call: &str, submission: &Path) -> Command {
    let mut command = exerciser(&format!("check {call}"));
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
