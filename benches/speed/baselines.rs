//! What the harness is timed against. Each gives its time in seconds.

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{fs, thread};

use crate::games::{GCC, Game, ONE};
use crate::support::cost;

pub fn seconds(command: &mut Command) -> f64 {
    let cost = cost(command);
    assert!(cost.status.success(), "{command:?} failed");
    cost.seconds
}

/// Only starts the program, with each game's input in a pipe.
pub fn floor(program: &str, games: &[Game], runs: usize) -> f64 {
    let start = Instant::now();
    for game in games.iter().cycle().take(runs) {
        let mut command = Command::new(program);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().expect("it starts");
        let typed = child.stdin.take().expect("it is piped").write_all(game.input.as_bytes());
        assert!(typed.is_ok() && child.wait().expect("it ends").success());
    }
    start.elapsed().as_secs_f64()
}

pub fn gcc(program: &str) -> f64 {
    let start = Instant::now();
    let call = format!("{GCC} {ONE}/Lab6.c -lm -o {program}");
    let status = Command::new("gcc").args(call.split(' ').skip(1)).status();
    assert!(status.expect("gcc is installed").success());
    start.elapsed().as_secs_f64()
}

/// `gcc` and the floor for each student, on every core. No grader that starts the program anew for
/// each case can be faster.
pub fn bare_class(students: usize, games: &[Game]) -> f64 {
    let (start, cores) = (Instant::now(), thread::available_parallelism().map_or(1, usize::from));
    thread::scope(|scope| {
        for core in 0..cores {
            let program = format!("./built{core}");
            scope.spawn(move || {
                for _ in (core..students).step_by(cores) {
                    gcc(&program);
                    floor(&program, games, games.len());
                }
            });
        }
    });
    start.elapsed().as_secs_f64()
}

pub fn shell_loop(students: usize, cases: usize) -> f64 {
    const LOOP: &str = r#"for student in "$0"/*; do
        $2 "$student/Lab6.c" -lm -o looped || exit
        for input in "$1"/*.in; do timeout 2 ./looped < "$input" | diff - "${input%in}out" || exit; done
    done"#;
    let folders = [format!("class{students}"), format!("pairs{cases}")];
    seconds(Command::new("bash").args(["-c", LOOP]).args(folders).arg(GCC))
}

pub fn has_check50() -> bool {
    Command::new("check50").arg("--version").output().is_ok()
}

/// It exits 0 only if every check passes.
pub fn check50(cases: usize) -> f64 {
    // It turns the YAML into this file, and would ask before doing so again.
    let _ = fs::remove_file(format!("checks{cases}/__init__.py"));
    let checks = format!("../../checks{cases}");
    seconds(Command::new("check50").args(["--dev", &checks, "--output", "json"]).current_dir(ONE))
}
