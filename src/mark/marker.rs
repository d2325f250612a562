//! The steps of marking, in order.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::case::Conditions;
use super::play::{Play, Progress, Watcher};
use super::trials::Trials;
use super::{
    Builds, Examiner, Selection, causes, charges, conditions, doubts, habits, loops,
    manifest_hints, replays, rules,
};
use crate::assignment::{Case, Group, Hidden, Rule};
use crate::build::Variables;
use crate::error::Result;
use crate::results::{Note, Results, Row};
use crate::run::Recordings;
use crate::submission::Submission;
use crate::sys::Worker;

pub struct Marker<'a> {
    pub examiner: Examiner<'a>,
    /// Never empty.
    pub workers: &'a mut [Worker],
    pub progress: Progress<'a>,
    /// With these, only what they lack is built and run.
    pub recordings: Option<&'a Recordings>,
}

impl Marker<'_> {
    pub fn mark(&mut self, submission: &Submission, selection: &Selection) -> Result<Results> {
        self.mark_watched(submission, selection, &|_| {})
    }

    pub fn mark_watched(
        &mut self,
        submission: &Submission,
        selection: &Selection,
        watcher: Watcher<'_>,
    ) -> Result<Results> {
        let assignment = self.examiner.assignment;
        let (cases, hidden): (Vec<_>, Vec<_>) =
            selection.wanted(assignment)?.into_iter().partition(|(_, case)| selection.runs(case));
        let rules: Vec<&Rule> =
            assignment.rules.iter().filter(|rule| is_wanted(rule, selection, &cases)).collect();
        let of_cases = cases.iter().map(|(group, _)| group.program);
        let programs: BTreeSet<_> = of_cases.chain(rules.iter().map(|rule| rule.program)).collect();

        let builds = Builds::make(assignment, programs, submission, self.recordings, self.workers)?;
        // The reference cannot be a witness in its own case.
        let witness = (!selection.is_reference).then(|| Arc::clone(&self.examiner.witness));
        if let Some(witness) = &witness {
            for program in builds.newly_rejected() {
                witness.check_build(assignment, program, self.workers[0].launcher()?)?;
            }
        }
        let decisions = &self.examiner.policy.decisions().to_vec();
        let mut rule_rows = rules::check(&rules, &builds)?;
        causes::decide(decisions, &mut rule_rows);
        let play = Play {
            examiner: &self.examiner,
            cases: &cases,
            builds: &builds,
            conditions: Conditions { rules: &rule_rows, witness: witness.as_deref(), time: None },
            progress: self.progress,
            watcher,
        };
        let mut case_rows = play.all(self.workers)?;
        if !selection.is_reference {
            doubts::find(&self.examiner, &cases, &mut case_rows, &builds, self.workers)?;
            habits::forgive(&self.examiner, &cases, &mut case_rows, &builds, &self.workers[0])?;
            causes::decide(decisions, &mut case_rows);
            conditions::apply(&assignment.groups, &mut case_rows);
        }
        replays::explain_crashes(&mut case_rows, &builds, self.workers)?;

        let mut notes = builds.notes();
        if selection.sanitize {
            case_rows.extend(replays::advise(&case_rows, &builds, self.workers)?);
            notes.extend(self.note_on_sanitizers(&case_rows, &builds)?);
        }
        let protections = self.workers[0].launcher()?.protections;
        if !protections.is_complete() {
            notes.push(Note::NoSandbox);
        }
        let mut rows = builds.failures(&rules);
        causes::decide(decisions, &mut rows);
        rows.extend(rule_rows.into_iter().chain(case_rows));
        for row in &mut rows {
            builds.diagnose(row);
            doubts::find_in_build(row, protections);
        }
        let mut warnings = builds.warnings();
        if selection.investigates {
            warnings.extend(builds.warnings_of_unset(&self.workers[0]));
            let is_partial = !selection.patterns.is_empty();
            let trials =
                Trials { examiner: &self.examiner, cases: &cases, builds: &builds, is_partial };
            investigate(&trials, &mut rows, self.workers)?;
        }
        manifest_hints::drop_misleading(&mut rows);
        if let Some(prices) = self.examiner.policy.charges {
            charges::apply(prices, &mut rows);
        }
        Ok(Results {
            assignment: assignment.name.clone(),
            title: assignment.title.clone(),
            has_source: builds.has_source(),
            notes,
            warnings,
            hidden: Hidden::of(hidden.into_iter().map(|(_, case)| case)),
            withheld: assignment.withheld,
            ta_marks: assignment.ta_marks.clone(),
            rows,
        })
    }

    fn note_on_sanitizers(&self, rows: &[Row], builds: &Builds<'_>) -> Result<Option<Note>> {
        let Some(row) = rows.iter().find(|row| row.played().is_some()) else { return Ok(None) };
        let runner = &builds.get(row.program).runner;
        Ok(match runner.unsanitized(Variables::AsFound, &self.workers[0])? {
            Some(why) => Some(Note::NotSanitized(why)),
            None if rows.iter().any(|row| row.bug().is_some()) => None,
            None => Some(Note::SanitizersFoundNothing),
        })
    }
}

/// Builds and runs the program in other ways, to find the lines that are to blame.
fn investigate(trials: &Trials<'_>, rows: &mut [Row], workers: &mut [Worker]) -> Result<()> {
    replays::explain_wrong_output(rows, trials.builds, &workers[0]);
    trials.find_causes(rows, workers)?;
    loops::find(rows, trials.builds, &workers[0]);
    Ok(())
}

/// A rule that one of the cases requires is checked even if it was not asked for.
fn is_wanted(rule: &Rule, selection: &Selection, cases: &[(&Group, &Case)]) -> bool {
    selection.wants_rule(&rules::row_name(&rule.name))
        || cases.iter().any(|(group, _)| group.requires.contains(&rule.name))
}
