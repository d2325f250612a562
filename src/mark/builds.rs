//! A submission's programs, built, and what a report says about that.

use std::collections::{BTreeMap, BTreeSet};

use crate::assignment::{Assignment, Credit, Rule, Total};
use crate::build::{BuildSummary, NotBuilt, Plan};
use crate::diagnose::{Listing, diagnose};
use crate::error::Result;
use crate::results::{Blocked, Finding, Note, Row, Skipped};
use crate::run::{Recordings, Runner};
use crate::submission::{Sources, Submission};
use crate::sys::{Worker, share_out};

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
        is_reference: bool,
        workers: &mut [Worker],
    ) -> Result<Self> {
        let built = share_out(workers, &Vec::from_iter(programs), |worker, &index| {
            let runner = Runner::new(Plan::new(assignment, index, submission)?, recordings);
            let outcome = runner.build(is_reference, worker)?;
            let listing = Listing::new(runner.plan.sources());
            Ok((index, BuiltProgram { runner, outcome, listing }))
        })?;
        Ok(Self { assignment, programs: built.into_iter().collect() })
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
            NotBuilt::Rejected(_) => Finding::Blocked(Blocked::DoesNotBuild),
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
    pub fn failures(&self, rules: &[&Rule]) -> Vec<Row> {
        let mut rows = Vec::new();
        for (&program, built) in &self.programs {
            let Err(why @ (NotBuilt::Missing(_) | NotBuilt::Rejected(_))) = &built.outcome else {
                continue;
            };
            let is_said = rules.iter().any(|rule| rule.program == program && rule.needs_build())
                || self.earlier_twins(program).any(|twin| twin.outcome.is_err());
            if !is_said && !self.is_left_out(program) {
                let name = &self.assignment.programs[program].name;
                rows.push(Row::new(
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
        for Sources { files, is_stand_in } in
            self.programs.values().filter_map(BuiltProgram::sources)
        {
            for file in files {
                let Some(wanted) = file.misses_name() else { continue };
                notes.push(Note::Misnamed {
                    own: file.own_name(),
                    wanted: wanted.to_owned(),
                    is_stand_in: *is_stand_in,
                });
            }
        }
        let mut summaries = self.programs.values().flat_map(|built| &built.outcome);
        if self.assignment.pin_rand && summaries.any(|summary| !summary.is_pinned) {
            notes.push(Note::Unpinned);
        }
        notes.dedup();
        notes
    }
}

impl BuiltProgram<'_> {
    pub fn sources(&self) -> Option<&Sources> {
        self.runner.plan.sources()
    }

    fn is_twin_of(&self, other: &Self) -> bool {
        let has_same_files = match (self.sources(), other.sources()) {
            (Some(ours), Some(theirs)) => ours.files[0].bytes == theirs.files[0].bytes,
            (None, None) => {
                self.runner.plan.program().sources == other.runner.plan.program().sources
            }
            _ => false,
        };
        has_same_files && self.build_command() == other.build_command()
    }

    fn build_command(&self) -> Option<&Option<String>> {
        self.runner.plan.program().recipe.as_ref().map(|recipe| &recipe.build)
    }
}
