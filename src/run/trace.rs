//! Finding the trace of an uncaught exception at the end of a run.

use crate::dialogue::{Exception, Outcome, Recording, Stderr};
use crate::language::find_trace;
use crate::sys::Launcher;
use crate::text::{decode, encode};

/// Notes the exception in `run`, and tidies its trace.
pub fn find_exception(run: &mut Recording, stderr: Stderr, launcher: &Launcher) {
    let has_failed = matches!(run.outcome, Outcome::Exited(1 | 101));
    let Some(last) = run.exchanges.last_mut().filter(|_| has_failed) else { return };
    if stderr == Stderr::Merged {
        // A trace is no part of the dialogue.
        let merged = decode(&last.stdout).into_owned();
        if let Some(trace) = find_trace(&merged) {
            last.stdout = encode(&merged[..trace.start]);
            last.stderr.extend(encode(&merged[trace.start..]));
        }
    }
    if stderr != Stderr::Compared && find_trace(&decode(&last.stderr)).is_some() {
        // It names files by their whole paths, and the working folder's means nothing to a student.
        last.stderr = launcher.without_scratch_paths(std::mem::take(&mut last.stderr), "");
    }
    run.exception = find_trace(&decode(&last.stderr)).map(|trace| {
        let line = trace.headline.unwrap_or("see stderr");
        Exception {
            name: line.split(':').next().unwrap_or_default().to_owned(),
            line: line.to_owned(),
        }
    });
}
