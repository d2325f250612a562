//! Finding the trace of an uncaught exception at the end of a run.

use crate::dialogue::{Exception, Outcome, Recording, Stderr, TestResult};
use crate::language::find_trace;
use crate::sys::Launcher;
use crate::text::{decode, encode, pattern};

/// Notes the exception in `run`, and tidies its trace.
pub fn find_exception(run: &mut Recording, stderr: Stderr, launcher: &Launcher) {
    let has_failed = matches!(
        run.outcome,
        Outcome::Exited(1 | 101) | Outcome::Crashed { signal: libc::SIGABRT }
    );
    let has_failed = run.test.as_ref().map_or(has_failed, |test| test.result == TestResult::Raised);
    let Some(last) = run.exchanges.last_mut().filter(|_| has_failed) else { return };
    if stderr == Stderr::Merged {
        // A trace is no part of the dialogue.
        let merged = decode(&last.stdout).into_owned();
        if let Some(trace) = find_trace(&merged) {
            last.stdout = encode(&merged[..trace.start]);
            last.stderr.extend(encode(&merged[trace.start..]));
        }
    }
    if stderr != Stderr::Compared {
        tidy(&mut last.stderr, launcher);
    }
    let text = decode(&last.stderr);
    run.exception = find_trace(&text).map(|trace| {
        let headline = trace.headline.unwrap_or("see stderr");
        // C++ gives the exception's message on a line of its own.
        let message = pattern!(r"\n  what\(\): +(.+)").captures(&text[trace.start..]);
        Exception {
            name: headline.split(": ").next().unwrap_or_default().trim_end_matches(':').to_owned(),
            line: headline.to_owned()
                + &message.map(|it| format!(": {}", &it[1])).unwrap_or_default(),
        }
    });
}

/// Tidies the traces of the exceptions that a driver caught. One that ended a test is put where it
/// would have been had nothing caught it.
pub fn tidy_caught(run: &mut Recording, launcher: &Launcher) {
    if let (Some(test), Some(last)) = (&mut run.test, run.exchanges.last_mut()) {
        let mut trace = launcher.without_scratch_paths(encode(&test.trace), "");
        test.trace = decode(&trace).into_owned();
        test.message =
            decode(&launcher.without_scratch_paths(encode(&test.message), "")).into_owned();
        if test.result == TestResult::Raised {
            last.stderr.append(&mut trace);
        }
    }
    run.exchanges.iter_mut().for_each(|exchange| tidy(&mut exchange.stderr, launcher));
}

/// Leaves any trace in `stderr` with the student's own frames, and their files' own names.
fn tidy(stderr: &mut Vec<u8>, launcher: &Launcher) {
    let text = decode(stderr).into_owned();
    if let Some(trace) = find_trace(&text) {
        *stderr = launcher.without_scratch_paths(encode(&trace.tidy(&text)), "");
    }
}
