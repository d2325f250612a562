//! One submission against the rubric: compile, check the source, play and judge.

mod builds;
mod case;
mod conditions;
mod hangs;
mod inspect;
mod reference;
mod rules;
pub mod score;
mod selection;
mod sheet;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

pub use builds::Builds;
pub use case::Examiner;
pub use inspect::{SANITIZE, explain_crashes};
pub use reference::Reference;
pub use rules::GROUP as RULES;
pub use score::{Score, Scored};
pub use selection::Selection;
pub use sheet::{Cause, Finding, Played, Row, Sheet, Verdict};

use crate::assignment::{Case, Group, Hidden};
use crate::build::{Submission, Unsanitized};
use crate::error::{Error, Result};
use crate::sys::{Launcher, Worker, share_out};

const NO_SANDBOX: &str = "The program ran without the whole sandbox, which is fine for your own \
    code. Before you check anyone else's, see `exerciser doctor`.";

const NOT_SUITED: &str = "Sanitizers need C or C++ source that builds with their flags.";
const NO_SANITIZERS: &str = "this machine's compiler has no working sanitizers";

/// Told how many cases are done, and how many there are.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

pub struct Marker<'a> {
    pub examiner: Examiner<'a>,
    pub workers: &'a mut [Worker],
    pub progress: Progress<'a>,
}

impl Marker<'_> {
    pub fn mark(&mut self, submission: &Submission, selection: &Selection) -> Result<Sheet> {
        let assignment = self.examiner.assignment;
        let (cases, hidden): (Vec<_>, Vec<_>) =
            selection.wanted(assignment)?.into_iter().partition(|(_, case)| selection.runs(case));
        let is_needed =
            |name: &String| cases.iter().any(|(group, _)| group.requires.contains(name));
        let wanted_rules: Vec<_> = (assignment.rules.iter())
            .filter(|rule| {
                selection.wants_rule(&rules::row_name(&rule.name)) || is_needed(&rule.name)
            })
            .collect();

        // A part of a regrading says the same about the builds as the whole would.
        let all = assignment.groups.iter().filter(|_| selection.only.is_some());
        let programs = cases.iter().map(|(group, _)| *group).chain(all).map(|group| group.program);
        let programs = programs.chain(wanted_rules.iter().map(|rule| rule.program));
        let builds = Builds::make(assignment, programs, submission, self.workers)?;
        if !selection.is_reference {
            builds.check_recipes(self.workers[0].launcher()?)?;
        }
        let rule_rows = rules::check(&wanted_rules, &builds)?;
        let mut case_rows = self.play(&cases, &builds, &rule_rows)?;
        if !selection.is_reference {
            conditions::apply(&assignment.groups, &mut case_rows);
        }

        inspect::explain_crashes(&mut case_rows, &builds, &self.examiner, self.workers)?;
        let mut notes = builds.notes();
        if selection.sanitize {
            case_rows.extend(inspect::advise(&case_rows, &builds, &self.examiner, self.workers)?);
            notes.extend(self.note_on_sanitizers(&case_rows, &builds)?);
        }
        if !self.workers[0].launcher()?.protections.is_complete() {
            notes.push(NO_SANDBOX.to_owned());
        }
        let mut rows = builds.failures(&wanted_rules);
        rows.extend(rule_rows.into_iter().chain(case_rows));
        Ok(Sheet {
            assignment: assignment.name.clone(),
            title: assignment.title.clone(),
            notes,
            warnings: builds.warnings(),
            hidden: Hidden::of(hidden.into_iter().map(|(_, case)| case)),
            withheld: assignment.withheld,
            ta_marks: assignment.ta_marks.clone(),
            rows,
        })
    }

    fn note_on_sanitizers(&mut self, rows: &[Row], builds: &Builds<'_>) -> Result<Option<String>> {
        let Some(row) = rows.iter().find(|row| row.played().is_some()) else { return Ok(None) };
        Ok(match builds.sanitized(row.program, false, self.workers[0].launcher()?)? {
            Ok(_)
                if rows
                    .iter()
                    .any(|row| row.played().is_some_and(|played| played.bug.is_some())) =>
            {
                None
            }
            Ok(_) => Some("The sanitizers found no memory error and no leak.".to_owned()),
            Err(Unsanitized::NotSuited) => Some(NOT_SUITED.to_owned()),
            Err(Unsanitized::NotAvailable) => {
                Some(format!("Nothing was sanitized: {NO_SANITIZERS}."))
            }
        })
    }

    fn play(
        &mut self,
        cases: &[(&Group, &Case)],
        builds: &Builds<'_>,
        rules: &[Row],
    ) -> Result<Vec<Row>> {
        let (examiner, progress) = (&self.examiner, self.progress);
        let done = AtomicUsize::new(0);
        let play = |worker: &mut Worker, &index: &usize| {
            let launcher = worker.launcher()?;
            let (group, case) = cases[index];
            let finding = run_case(examiner, (group, case), builds, rules, launcher)?;
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, cases.len());
            Ok((index, Row::of_case(group, case, builds, finding)))
        };
        let trials = hangs::trials(cases);
        let first: Vec<usize> = trials.iter().flat_map(hangs::Trial::cases).collect();
        let mut rows = BTreeMap::from_iter(share_out(self.workers, &first, play)?);
        for index in
            trials.iter().flat_map(|trial| trial.blocked(&rows)).copied().collect::<Vec<_>>()
        {
            let (group, case) = cases[index];
            rows.insert(
                index,
                Row::of_case(group, case, builds, Finding::Blocked(hangs::REASON.to_owned())),
            );
        }
        let rest: Vec<usize> = (0..cases.len()).filter(|index| !rows.contains_key(index)).collect();
        rows.extend(share_out(self.workers, &rest, play)?);
        Ok(rows.into_values().collect())
    }
}

/// Plays a case, unless its program or a rule that it requires stands in the way.
fn run_case(
    examiner: &Examiner<'_>,
    (group, case): (&Group, &Case),
    builds: &Builds<'_>,
    rules: &[Row],
    launcher: &Launcher,
) -> Result<Finding> {
    let plain = match (builds.executable(group.program), rules::unmet_condition(group, rules)) {
        (Err(not_run), _) => return Ok(not_run),
        (_, Some(rule)) => return Ok(Finding::Blocked(format!("Not run: it depends on {rule}."))),
        (Ok(plain), None) => plain,
    };
    let executable =
        if group.sanitize { builds.sanitized(group.program, false, launcher)? } else { Ok(plain) };
    match executable {
        Ok(executable) => {
            examiner.play_case(group, case, executable, builds.listing(group.program), launcher)
        }
        Err(Unsanitized::NotSuited) => Ok(Finding::Skipped(NOT_SUITED.to_owned())),
        Err(Unsanitized::NotAvailable) => {
            let message = format!("the group `{}` cannot be marked: {NO_SANITIZERS}", group.name);
            let help =
                "install them (Debian or Ubuntu: they come with gcc; Fedora: libasan and libubsan)";
            Err(Error::harness(message).help(help))
        }
    }
}
