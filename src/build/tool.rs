//! Running one step of a build.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use crate::dialogue::{Outcome, Stderr};
use crate::error::{Cannot, Error, Result};
use crate::files::{Files, read_limited};
use crate::sys::{Job, Launcher, Limits, MEGABYTE, ReadAccess, Scratch, Session};
use crate::text::{decode, pattern};

/// What a student's `main` is called beside a driver's.
pub const STUDENTS_MAIN: &str = "exerciser_student_main";

pub const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(20),
    idle: Duration::from_secs(10),
    output: 2_000_000,
    memory: 1024 * MEGABYTE,
    stack: None,
    disk: 256 * MEGABYTE,
    processes: 512,
};

/// How a step of a build ended, and what it said.
pub fn run_tool(
    command: &[OsString],
    access: &ReadAccess,
    folder: &Path,
    launcher: &Launcher,
) -> Result<(Outcome, String)> {
    let job = Job {
        command,
        name: None,
        piped: None,
        folder,
        access,
        variables: Vec::new(),
        stderr: Stderr::Merged,
        limits: LIMITS,
    };
    finish(launcher.run(&job)?, launcher)
}

/// The same, for one that has begun.
pub fn finish(session: Session<'_>, launcher: &Launcher) -> Result<(Outcome, String)> {
    let (outcome, output) = session.finish()?;
    let excess = match outcome {
        Outcome::Crashed { signal } => {
            return Err(Error::harness(format!("the compiler was killed by signal {signal}"))
                .help("check that the machine has memory to spare, and try again"));
        }
        Outcome::Exited(_) | Outcome::TooMuchOutput(_) => None,
        Outcome::TooMuchMemory(_) => Some("needed too much memory"),
        Outcome::TooMuchDisk(_) => Some("wrote too much"),
        _ => Some("did not finish"),
    };
    let excess = excess.map(|excess| format!("error: the compiler {excess}, and was stopped\n"));
    Ok((outcome, excess.unwrap_or_default() + &tidy(output.stdout, launcher)))
}

/// Takes out the names of scratch files, which differ in every run and mean nothing to a student.
fn tidy(messages: Vec<u8>, launcher: &Launcher) -> String {
    let object = pattern!(r"(?-u:\b)(?:cc[0-9A-Za-z]{6}|[!-~]+-[0-9a-f]{6})\.o: ");
    let messages = launcher.without_scratch_paths(messages, "");
    object.replace_all(&decode(&messages), "").replace(STUDENTS_MAIN, "main")
}

/// What a build has left in its folder.
pub fn contents(folder: &Scratch) -> Result<Files> {
    let mut files = Files::new();
    for name in folder.files() {
        let bytes = read_limited(&folder.path().join(&name), LIMITS.disk as usize);
        files.push((name, bytes.cannot("read what the build made")?));
    }
    Ok(files)
}
