//! Marking the class again from its recordings, after a decision or a patch.

use std::path::PathBuf;

use crate::builtin;
use crate::class::last_run::{self, LastRun};
use crate::class::{ClassRun, GradedClass, Store};
use crate::error::{Error, Result};
use crate::mark::Examiner;
use crate::report::class::publish::StudentWriter;
use crate::sys::{Pool, share_out};

pub fn is_needed(class: &GradedClass) -> bool {
    class.run.judged_by != Some(last_run::judged_by(&class.folder, &class.sheets))
}

/// Writes each student's files, and records the new run.
pub fn rejudge(store: &Store, class: &GradedClass) -> Result<LastRun> {
    let GradedClass { folder, assignment, run: earlier, sheets, .. } = class;
    let private = earlier.call.private.iter().map(PathBuf::from).chain([folder.root().to_owned()]);
    let sandbox = (!earlier.call.no_sandbox).then(|| assignment.sandbox(private.collect()));
    let mut pool = Pool::new(Pool::usual_jobs(assignment.limits.memory), sandbox)?;
    let workers = pool.workers();
    let mut examiner = Examiner::new(assignment, builtin::referee, workers[0].launcher()?)?;
    sheets.shared.iter().for_each(|decision| examiner.policy.decide(decision.clone()));
    let run = ClassRun::new(store, &examiner, workers[0].launcher()?)?;
    // Everyone would be built and run afresh, and marks could move that the decision has no part in.
    if run.setting != earlier.setting {
        return Err(Error::harness(
            "the class was graded with other tools or another sandbox than are here",
        )
        .help(format!("to apply decisions and patches, run {}", earlier.call.command)));
    }

    let mut next = LastRun { judged_by: None, ..LastRun::clone(earlier) };
    next.save(folder)?;
    next.judged_by = Some(last_run::judged_by(folder, sheets));
    let writer = StudentWriter { store, assignment, sheets, tools: &run.setting.tools };
    next.assessments = share_out(workers, &earlier.assessments, |worker, assessment| {
        Ok(writer.write_or_fail(run.mark_again(&assessment.receipt, worker)))
    })?;
    next.save(folder).map(|()| next)
}
