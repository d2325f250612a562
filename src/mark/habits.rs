//! Weighing one submission's cases together. A line that the judge is unsure of in one case is only
//! wording if the program prints it in them all.

use super::case::Conditions;
use super::{Builds, Examiner, case};
use crate::assignment::{Case, Group, teaching};
use crate::dialogue::{Ending, Outcome, Recording};
use crate::error::Result;
use crate::judge::Habits;
use crate::results::{Finding, Row};
use crate::sys::Worker;

/// So many runs show a habit well enough, and one case that is picked out need not wait for more.
const MOST_RUNS: usize = 30;

/// `rows` are those of `cases`. A public case is weighed with the public ones alone, and a case that
/// was picked out with all the others, so that its verdict is the same wherever it is run.
pub fn forgive(
    examiner: &Examiner<'_>,
    cases: &[(&Group, &Case)],
    rows: &mut [Row],
    builds: &Builds<'_>,
    worker: &Worker,
) -> Result<()> {
    for program in 0..examiner.assignment.programs.len() {
        for is_public in [true, false] {
            let is_due = |row: &Row| {
                (row.program, row.public) == (program, is_public) && !row.unsure().is_empty()
            };
            if !rows.iter().any(is_due) {
                continue;
            }
            let runs = whole_runs(examiner, program, is_public, rows, builds, worker)?;
            let habits = Habits::of(&runs.iter().collect::<Vec<_>>());
            for (&(group, case), row) in cases.iter().zip(&mut *rows).filter(|(_, row)| is_due(row))
            {
                if let Finding::Played(played) = &mut row.finding {
                    case::judge_again(examiner, group, case, builds, &habits, played);
                }
            }
        }
    }
    Ok(())
}

/// The program's run in each case that goes to the end, where it got there.
fn whole_runs(
    examiner: &Examiner<'_>,
    program: usize,
    only_public: bool,
    rows: &[Row],
    builds: &Builds<'_>,
    worker: &Worker,
) -> Result<Vec<Recording>> {
    let mut runs = Vec::new();
    for (group, case) in examiner.assignment.cases() {
        let is_whole = teaching(group, case).is_some_and(|it| it.ending != Ending::Stop);
        if runs.len() == MOST_RUNS {
            break;
        }
        if group.program != program || only_public && !case.public || !is_whole {
            continue;
        }
        let run = match rows.iter().find(|row| row.name == case.name) {
            Some(row) => row.played().map(|played| played.run.clone()),
            None => {
                match case::assess(examiner, group, case, builds, Conditions::default(), worker)? {
                    Finding::Played(played) => Some(played.run),
                    _ => None,
                }
            }
        };
        runs.extend(
            run.filter(|it| matches!(it.outcome, Outcome::Exited(_)) && it.exception.is_none()),
        );
    }
    Ok(runs)
}
