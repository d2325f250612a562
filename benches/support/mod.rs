//! What a command costs to run.

use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{fs, iter, thread};

pub struct Cost {
    pub status: ExitStatus,
    pub seconds: f64,
    /// The most that the process itself was seen to hold, on Linux.
    pub megabytes: u64,
}

pub fn exerciser(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_exerciser"));
    command.args(arguments.split(' ')).env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    command
}

pub fn cost(command: &mut Command) -> Cost {
    let start = Instant::now();
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("it starts");
    let file = format!("/proc/{}/status", child.id());
    let peak = move || {
        let text = fs::read_to_string(&file).ok()?;
        text.split("VmHWM:").nth(1)?.split_whitespace().next()?.parse::<u64>().ok()
    };
    let pause = |_: &u64| thread::sleep(Duration::from_millis(25));
    let watch = thread::spawn(move || iter::from_fn(peak).inspect(pause).max().unwrap_or(0));
    let status = child.wait().expect("it ends");
    let seconds = start.elapsed().as_secs_f64();
    Cost { status, seconds, megabytes: watch.join().expect("it does not panic") / 1024 }
}
