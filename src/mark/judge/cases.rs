//! Judging a submission's cases together, since only they all show what is a habit.

use std::collections::BTreeMap;

use crate::assignment::teaching;
use crate::judge::{Habits, Seen, Slip};
use crate::mark::play::Take;
use crate::mark::run::{Run, worse_of};
use crate::mark::{Builds, Examiner, Standard};
use crate::results::{Finding, Judged};

/// `company` are the cases that were played only so that `takes` can be weighed with them.
pub fn judge_cases(
    examiner: &Examiner<'_>,
    takes: &[Take<'_>],
    company: &[Take<'_>],
    builds: &Builds<'_>,
) -> Vec<Judged> {
    let mut habits = BTreeMap::new();
    let mut findings = Vec::new();
    for take @ Take { group, case, .. } in takes {
        let mut finding = take.at_a_glance.clone();
        if take.may_show_a_habit() {
            let habits = habits.entry((group.program, case.public)).or_insert_with(|| {
                habits_shown(examiner, take, takes.iter().chain(company), builds)
            });
            let runs = take.runs.iter().map(|run| examiner.judge(run, Standard::of(group), habits));
            finding =
                runs.reduce(worse_of).map_or(finding, |worst| take.close.finding(worst, case));
        }
        if let (Finding::Played(played), Ok(build)) =
            (&mut finding, &builds.get(group.program).outcome)
            && !build.supplied_headers.is_empty()
        {
            let slip = Slip::of_headers(&build.supplied_headers);
            played.judgement.add_slip(slip, &examiner.policy, &played.run);
        }
        findings
            .push(Judged { doubt: take.doubt.clone(), ..Judged::of_case(group, case, finding) });
    }
    findings
}

fn habits_shown<'a>(
    examiner: &Examiner<'_>,
    take: &Take<'_>,
    all: impl Iterator<Item = &'a Take<'a>>,
    builds: &Builds<'_>,
) -> Habits {
    let Some(lesson) = examiner.lesson(take.group.program) else { return Habits::default() };
    let mut runs = Vec::new();
    for other in all {
        if take.is_weighed_with(other.group, other.case)
            && teaching(other.group, other.case).is_some()
            && let Some(Run { recording, expectation, .. }) = other.runs.first().map(Run::telling)
        {
            let is_public = other.case.public;
            runs.push(Seen { case: &expectation.transcript, run: recording, is_public });
        }
    }
    Habits::of(&runs, builds.get(take.group.program).listing.literals(), lesson)
}
