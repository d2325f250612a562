//! Marks each fixture again and again on a busy machine, with one job and with sixteen, and fails
//! if any verdict or mark differs. Then it times the programs that misbehave.
//!
//!     cargo bench --bench soak -- [RUNS [PART OF A FIXTURE'S PATH...]]

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use serde_json::Value;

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
        let (one, _) = measure(check("lab6 --case handout-game", path));
        let (all, megabytes) = measure(check("lab6 --all", path));
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        println!(
            "{name:28}{:>10.2} s{:>10.2} s{megabytes:>9} MB",
            one.as_secs_f64(),
            all.as_secs_f64()
        );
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
    let mut command = Command::new(env!("CARGO_BIN_EXE_exerciser"));
    command.arg("check").args(call.split(' ')).arg(submission);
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

/// How long it takes, and on Linux the most memory that the harness itself is seen to hold.
fn measure(mut command: Command) -> (Duration, u64) {
    let started = Instant::now();
    let mut harness = command.stdout(Stdio::null()).spawn().expect("it starts");
    let mut kilobytes = 0;
    while harness.try_wait().expect("it can be waited for").is_none() {
        let status =
            fs::read_to_string(format!("/proc/{}/status", harness.id())).unwrap_or_default();
        let peak = status.lines().find_map(|line| {
            line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse().ok()
        });
        kilobytes = peak.unwrap_or(kilobytes);
        thread::sleep(Duration::from_millis(1));
    }
    (started.elapsed(), kilobytes / 1024)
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
