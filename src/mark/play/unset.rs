//! Finding a program that is right once its unset variables are zero. It probably worked on its author's
//! machine, so it has a cause of its own, which a TA can decide about once.

use std::sync::Arc;
use std::time::Duration;

use super::Take;
use super::case::{Circumstances, play_case};
use crate::build::Variables;
use crate::error::Result;
use crate::mark::{Builds, Examiner};
use crate::results::Finding;
use crate::sys::Worker;

/// Most such programs have another fault, and a hang must not be waited out twice.
const TIME: Duration = Duration::from_millis(300);

pub fn find(
    examiner: &Examiner<'_>,
    takes: &mut [Take<'_>],
    builds: &Builds<'_>,
    worker: &Worker,
) -> Result<()> {
    let mut failed: Vec<_> =
        takes.iter_mut().filter(|take| has_failed(take) && !take.group.sanitize).collect();
    failed.sort_by_key(|take| take.group.program);
    for of_program in
        failed.chunk_by_mut(|first, second| first.group.program == second.group.program)
    {
        if passes_when_zeroed(examiner, of_program, builds, worker)? {
            of_program.iter_mut().for_each(|take| mark(take));
        }
    }
    Ok(())
}

fn has_failed(take: &Take<'_>) -> bool {
    take.glance().is_some_and(|glance| glance.judgement.sure_fault().is_some())
}

fn passes_when_zeroed(
    examiner: &Examiner<'_>,
    failed: &[&mut Take<'_>],
    builds: &Builds<'_>,
    worker: &Worker,
) -> Result<bool> {
    let program = builds.get(failed[0].group.program);
    if !program.is_linked() || program.runner.unsanitized(Variables::Zeroed, worker)?.is_some() {
        return Ok(false);
    }
    let zeroed = Circumstances { time: Some(TIME), is_zeroed: true, ..Circumstances::default() };
    for take in failed {
        if has_failed(&play_case(examiner, take.group, take.case, builds, zeroed, worker)?) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn mark(take: &mut Take<'_>) {
    let glance = if let Finding::Played(played) = &mut take.at_a_glance {
        Some(&mut played.run)
    } else {
        None
    };
    for recording in take.runs.iter_mut().map(|run| &mut run.recording).chain(glance) {
        Arc::make_mut(recording).rests_on_unset = true;
    }
}
