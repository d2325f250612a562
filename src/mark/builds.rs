//! A submission's programs, built, and what a report says about that.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use crate::assignment::{Assignment, Credit, Rule, Total};
use crate::build::{BuildSummary, NotBuilt, Plan, warnings_of_unset};
use crate::diagnose::{Listing, diagnose};
use crate::error::Result;
use crate::language::Parsed;
use crate::results::{Blocked, Finding, Judged, Note, Row, Skipped};
use crate::run::{Recordings, Runner};
use crate::submission::{SourceFile, Sources, Submission, left_out, other_versions};
use crate::sys::{Protections, Worker, share_out};

const TRIAL_TIME: Duration = Duration::from_millis(300);

pub struct Builds<'a> {
    pub assignment: &'a Assignment,
    /// By the program's index.
    programs: BTreeMap<usize, BuiltProgram<'a>>,
}

pub struct BuiltProgram<'a> {
    pub runner: Runner<'a>,
    pub outcome: std::result::Result<BuildSummary, NotBuilt>,
    pub listing: Listing,
}

impl<'a> Builds<'a> {
    /// Builds the programs with these indexes, or finds how their builds went in `recordings`.
    pub fn make(
        assignment: &'a Assignment,
        programs: BTreeSet<usize>,
        submission: &'a Submission,
        recordings: Option<&'a Recordings>,
        workers: &mut [Worker],
    ) -> Result<Self> {
        let built = share_out(workers, &Vec::from_iter(programs), |worker, &index| {
            let runner = Runner::new(Plan::new(assignment, index, submission)?, recordings);
            let outcome = runner.build(worker)?;
            let listing =
                Listing::new(runner.plan.sources()).with_suite(runner.plan.program().suite());
            Ok((index, BuiltProgram { runner, outcome, listing }))
        })?;
        Ok(Self { assignment, programs: built.into_iter().collect() })
    }

    /// One program, built with other text in the student's files of these names. `None` if it does not build.
    pub fn edited(
        &self,
        program: usize,
        texts: &[(&str, String)],
        worker: &Worker,
    ) -> Option<Self> {
        self.edited_with_time(program, texts, self.trial_time(), worker)
    }

    /// The same, with no warnings and no optimising. If it does not build, it gives what the compiler said.
    pub fn roughly_edited(
        &self,
        program: usize,
        texts: &[(&str, String)],
        worker: &Worker,
    ) -> Option<std::result::Result<Self, String>> {
        let plan = self.get(program).runner.plan.edited(texts)?.rough();
        let runner = Runner::for_trial(plan, self.trial_time());
        Some(match runner.build(worker).ok()? {
            Ok(summary) => Ok(self.only(program, runner, summary, Listing::default())),
            Err(why) => Err(why.messages()?.to_owned()),
        })
    }

    /// One program as it was built, which finds this file in its folder in each run.
    pub fn with_file(
        &self,
        program: usize,
        name: &str,
        bytes: Vec<u8>,
        worker: &Worker,
    ) -> Option<Self> {
        let built = self.get(program);
        let mut executable = built.runner.executable(None, worker).ok()?.clone();
        executable.build_outputs.retain(|(other, _)| other != name);
        executable.build_outputs.push((name.to_owned(), bytes));
        let summary = executable.summary.clone();
        let runner = built.runner.for_trial_of(executable, self.trial_time());
        Some(self.only(program, runner, summary, Listing::default()))
    }

    fn trial_time(&self) -> Duration {
        self.assignment.hang_time.map_or(TRIAL_TIME, |time| time.min(TRIAL_TIME))
    }

    fn only(
        &self,
        program: usize,
        runner: Runner<'a>,
        summary: BuildSummary,
        listing: Listing,
    ) -> Self {
        let built = BuiltProgram { runner, outcome: Ok(summary), listing };
        Self { assignment: self.assignment, programs: [(program, built)].into() }
    }

    /// The same, with this much processor time for each run.
    pub fn edited_with_time(
        &self,
        program: usize,
        texts: &[(&str, String)],
        time: Duration,
        worker: &Worker,
    ) -> Option<Self> {
        let runner = Runner::for_trial(self.get(program).runner.plan.edited(texts)?, time);
        let summary = runner.build(worker).ok()?.ok()?;
        let listing = Listing::new(runner.plan.sources());
        Some(self.only(program, runner, summary, listing))
    }

    /// Those that the compiler gives only when it optimises.
    pub fn warnings_of_unset(&self, worker: &Worker) -> Vec<String> {
        let first_hand = self.programs.iter().filter(|(program, built)| {
            let is_warned =
                built.outcome.as_ref().map_or(true, |it| it.warnings.contains("uninitialized"));
            !is_warned && self.earlier_twins(**program).next().is_none()
        });
        let warnings = first_hand
            .filter_map(|(_, it)| warnings_of_unset(&it.runner.plan, worker.launcher().ok()?).ok());
        warnings.filter(|warnings| !warnings.is_empty()).collect()
    }

    /// The programs that have just failed to build, and not in an earlier marking.
    pub fn newly_rejected(&self) -> impl Iterator<Item = usize> {
        let rejected = self.programs.iter().filter(|(_, built)| {
            built.outcome.as_ref().is_err_and(|why| why.messages().is_some())
                && built.runner.has_built()
        });
        rejected.map(|(&index, _)| index)
    }

    /// The programs of which two runs may well differ.
    pub fn unsteady(&self, protections: Protections) -> Vec<usize> {
        let unsteady = self.programs.iter().filter(|(_, built)| built.is_unsteady(protections));
        unsteady.map(|(&index, _)| index).collect()
    }

    pub fn get(&self, program: usize) -> &BuiltProgram<'a> {
        &self.programs[&program]
    }

    pub fn has_source(&self) -> bool {
        self.programs.values().any(|built| built.sources().is_some())
    }

    /// Adds what the source has to say about `row`.
    pub fn diagnose(&self, row: &mut Row) {
        row.diagnosis = diagnose(&row.finding, &self.get(row.program).listing);
    }

    /// The finding for each row that needed `program`, which was not built.
    pub fn not_run(&self, program: usize, why: &NotBuilt) -> Finding {
        match why {
            NotBuilt::NotGiven => Finding::Skipped(Skipped::NoSource),
            NotBuilt::Rejected(_) | NotBuilt::CannotStart(_) => {
                Finding::Blocked(Blocked::DoesNotBuild)
            }
            NotBuilt::Missing(missing) if self.is_left_out(program) => {
                Finding::Skipped(Skipped::NotAttempted(missing.file.clone()))
            }
            NotBuilt::Missing(missing) => {
                Finding::Blocked(Blocked::MissingFile(missing.file.clone()))
            }
        }
    }

    /// The most that a program counts for.
    fn credit(&self, program: usize) -> Credit {
        let groups = self.assignment.groups.iter().map(|group| (group.program, group.credit));
        let rules = self.assignment.rules.iter().map(|rule| (rule.program, rule.credit));
        let totals: Vec<_> =
            groups.chain(rules).filter(|(p, _)| *p == program).map(|(_, c)| c.total()).collect();
        let most =
            [Total::Main, Total::Extra].into_iter().find(|&total| totals.contains(&Some(total)));
        most.map_or(Credit::Advice, Credit::Earns)
    }

    /// Whether this is extra credit that was not attempted.
    fn is_left_out(&self, program: usize) -> bool {
        self.credit(program) == Credit::Earns(Total::Extra)
            && self.get(program).outcome.as_ref().is_err_and(NotBuilt::has_no_candidate)
    }

    /// The earlier programs that are made from the same files. A driver's program would otherwise
    /// repeat all that is said of the student's own.
    fn earlier_twins(&self, program: usize) -> impl Iterator<Item = &BuiltProgram<'a>> {
        let earlier = self.programs.range(..program).map(|(_, built)| built);
        earlier.filter(move |other| other.is_twin_of(self.get(program)))
    }

    /// A row for each program that could not be built, unless one of `rules` already says so.
    pub fn failures(&self, rules: &[&Rule]) -> Vec<Judged> {
        let mut rows = Vec::new();
        for (&program, built) in &self.programs {
            let Err(
                why @ (NotBuilt::Missing(_) | NotBuilt::Rejected(_) | NotBuilt::CannotStart(_)),
            ) = &built.outcome
            else {
                continue;
            };
            let is_said = rules.iter().any(|rule| rule.program == program && rule.needs_build())
                || self.earlier_twins(program).any(|twin| twin.outcome.is_err());
            if !is_said && !self.is_left_out(program) {
                let name = &self.assignment.programs[program].name;
                rows.push(Judged::new(
                    "build",
                    name,
                    program,
                    self.credit(program),
                    Finding::NotBuilt(why.clone()),
                ));
            }
        }
        rows
    }

    pub fn warnings(&self) -> Vec<String> {
        let first_hand = self
            .programs
            .iter()
            .filter(|(program, _)| self.earlier_twins(**program).next().is_none());
        let warnings =
            first_hand.filter_map(|(_, built)| Some(built.outcome.as_ref().ok()?.warnings.clone()));
        warnings.filter(|warnings| !warnings.trim().is_empty()).collect()
    }

    pub fn notes(&self) -> Vec<Note> {
        let mut notes = Vec::new();
        for note in self.programs.values().flat_map(BuiltProgram::notes_on_files) {
            if !notes.contains(&note) {
                notes.push(note);
            }
        }
        let mut summaries = self.programs.values().flat_map(|built| &built.outcome);
        if self.assignment.pin_rand && summaries.any(|summary| !summary.is_pinned) {
            notes.push(Note::Unpinned);
        }
        notes
    }
}

impl BuiltProgram<'_> {
    pub fn sources(&self) -> Option<&Sources> {
        self.runner.plan.sources()
    }

    pub fn editable_files(&self) -> Vec<(&SourceFile, &Parsed)> {
        self.runner.plan.editable_files()
    }

    pub fn is_linked(&self) -> bool {
        self.sources().is_some_and(Sources::is_linked)
    }

    fn notes_on_files(&self) -> Vec<Note> {
        let Some(sources) = self.sources() else { return Vec::new() };
        let Plan { assignment, submission, .. } = self.runner.plan;
        let mut notes = Vec::new();
        for file in sources
            .files
            .iter()
            .filter(|file| file.wanted.is_some() || file.is_guess && file.compiled)
        {
            if let Some(wanted) = file.misses_name() {
                notes.push(Note::Misnamed {
                    own: file.own_name(),
                    wanted: wanted.to_owned(),
                    is_stand_in: sources.is_stand_in,
                });
            }
            let others = other_versions(file, sources, &assignment.programs, submission);
            if !others.is_empty() {
                notes.push(Note::OtherVersions { marked: file.own_name(), others });
            }
        }
        if self.runner.plan.program().takes_calls() {
            notes.extend(self.listing.unguarded_input().map(Note::InputSetAside));
        }
        if self.outcome.as_ref().is_err_and(NotBuilt::lacks_a_definition) {
            let files = left_out(sources, self.runner.plan.program(), submission);
            notes.extend((!files.is_empty()).then_some(Note::LeftOut(files)));
        }
        notes
    }

    fn is_unsteady(&self, protections: Protections) -> bool {
        let Ok(summary) = &self.outcome else { return false };
        let Some(sources) = self.sources() else { return !protections.repeats_memory() };
        sources.is_linked()
            && (!protections.repeats_memory() || summary.warnings.contains("uninitialized"))
            || sources.parsed().any(Parsed::is_unsteady)
    }

    fn is_twin_of(&self, other: &Self) -> bool {
        let has_same_files = match (self.sources(), other.sources()) {
            (Some(ours), Some(theirs)) => ours.files[0].bytes == theirs.files[0].bytes,
            (None, None) => {
                self.runner.plan.program().sources == other.runner.plan.program().sources
            }
            _ => false,
        };
        // A driver's own commands fail on the student's code as the manifest's do.
        let has_driver = [self, other].iter().any(|it| it.runner.plan.program().is_library());
        has_same_files && (has_driver || self.build_command() == other.build_command())
    }

    fn build_command(&self) -> Option<&Option<String>> {
        self.runner.plan.program().recipe.as_ref().map(|recipe| &recipe.build)
    }
}
