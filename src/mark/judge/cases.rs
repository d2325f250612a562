//! Judging a submission's cases together. A line that the judge is unsure of in one case is only wording
//! if the program prints it in them all.

use std::collections::BTreeMap;

use crate::assignment::teaching;
use crate::dialogue::{Ending, Outcome, Recording};
use crate::judge::Habits;
use crate::mark::play::Take;
use crate::mark::run::worse_of;
use crate::mark::{Examiner, Standard};
use crate::results::Judged;

/// So many runs show a habit well enough.
const MOST_RUNS: usize = 30;

/// A public case is weighed with the public ones alone, so that a student's own check agrees with staff's.
pub fn judge(examiner: &Examiner<'_>, takes: &[Take<'_>], company: &[Take<'_>]) -> Vec<Judged> {
    let mut habits = BTreeMap::new();
    let mut findings = Vec::new();
    for take @ Take { group, case, .. } in takes {
        let habits = habits.entry((group.program, case.public)).or_insert_with(|| {
            let fellows = takes.iter().chain(company).filter(|other| {
                other.group.program == group.program && (other.case.public || !case.public)
            });
            Habits::of(&fellows.filter_map(whole_run).take(MOST_RUNS).collect::<Vec<_>>())
        });
        let runs = take.runs.iter().map(|run| examiner.judge(run, Standard::of(group), habits));
        let finding = match runs.reduce(worse_of) {
            Some(worst) => take.close.finding(worst, case),
            None => take.at_a_glance.clone(),
        };
        findings
            .push(Judged { doubt: take.doubt.clone(), ..Judged::of_case(group, case, finding) });
    }
    findings
}

/// Its run, if the case goes to the end and the program got there.
fn whole_run<'a>(take: &'a Take<'_>) -> Option<&'a Recording> {
    teaching(take.group, take.case).filter(|case| case.ending != Ending::Stop)?;
    let run = &*take.runs.first()?.recording;
    (matches!(run.outcome, Outcome::Exited(_)) && run.exception.is_none()).then_some(run)
}
