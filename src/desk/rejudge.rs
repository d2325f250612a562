//! Marking the class again from its recordings, after a decision or a patch.

use std::path::PathBuf;

use crate::assignment::Assignment;
use crate::builtin;
use crate::class::last_run::{self, JudgedBy, LastRun};
use crate::class::{ClassRun, GradedClass, Store};
use crate::error::{Error, Result};
use crate::mark::{Examiner, bears_only_on_score};
use crate::report::class::publish::StudentWriter;
use crate::sys::{Pool, Worker, share_out};

pub fn is_needed(class: &GradedClass) -> bool {
    class.run.judged_by != Some(last_run::judged_by(&class.folder, &class.sheets))
}

/// Writes the files of each student whose results change, and records the new run.
pub fn rejudge(store: &Store, class: &GradedClass) -> Result<LastRun> {
    let GradedClass { folder, assignment, run: earlier, sheets, .. } = class;
    with_class_run(class, |run, workers| {
        let mut next = LastRun { judged_by: None, ..LastRun::clone(earlier) };
        next.save(folder)?;
        let now = last_run::judged_by(folder, sheets);
        let is_quick = earlier
            .judged_by
            .as_ref()
            .is_some_and(|then| only_scores_differ(then, &now, assignment));
        let writer = StudentWriter { store, assignment, sheets, tools: &run.setting.tools };
        next.assessments = share_out(workers, &earlier.assessments, |worker, assessment| {
            let marked = match is_quick {
                true => run.rescore(assessment, worker),
                false => Some(run.mark_again(&assessment.receipt, worker)),
            };
            Ok(marked.map_or_else(|| assessment.clone(), |marked| writer.write_or_fail(marked)))
        })?;
        next.judged_by = Some(now);
        next.save(folder).map(|()| next)
    })
}

/// With the tools, the sandbox and the decisions that the class was graded with.
pub fn with_class_run<T>(
    class: &GradedClass,
    work: impl FnOnce(ClassRun<'_>, &mut [Worker]) -> Result<T>,
) -> Result<T> {
    let GradedClass { folder, assignment, run: earlier, sheets, .. } = class;
    let private = earlier.call.private.iter().map(PathBuf::from).chain([folder.root().to_owned()]);
    let sandbox = (!earlier.call.no_sandbox).then(|| assignment.sandbox(private.collect()));
    let mut pool = Pool::new(Pool::usual_jobs(assignment.limits.memory), sandbox)?;
    let workers = pool.workers();
    let mut examiner = Examiner::new(assignment, builtin::referee, workers[0].launcher()?)?;
    sheets.shared.iter().for_each(|decision| examiner.policy.decide(decision.clone()));
    let run = ClassRun::new(folder, &examiner, workers[0].launcher()?)?;
    // Everyone would be built and run afresh, and marks could move that the decision has no part in.
    if run.setting != earlier.setting {
        return Err(Error::harness(
            "the class was graded with other tools or another sandbox than are here",
        )
        .help(format!("to apply decisions and patches, run {}", earlier.call.command)));
    }

    work(run, workers)
}

fn only_scores_differ(then: &JudgedBy, now: &JudgedBy, assignment: &Assignment) -> bool {
    let added = now.decisions.iter().filter(|decision| !then.decisions.contains(decision));
    let removed = then.decisions.iter().filter(|decision| !now.decisions.contains(decision));
    then.patches == now.patches
        && added.chain(removed).all(|decision| bears_only_on_score(&decision.subject, assignment))
}
