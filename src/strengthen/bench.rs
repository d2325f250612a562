//! The mutants of a reference, and playing cases on them.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use crate::assignment::{Case, Credit, Group};
use crate::error::{Error, Result};
use crate::explore::Meter;
use crate::language::{Edit, Parsed, mutations};
use crate::mark::{Builds, Examiner, play_alone};
use crate::results::{Row, Verdict};
use crate::submission::SourceFile;
use crate::sys::Worker;
use crate::text::shorten;

/// The least processor time that the reference is tried with. A mutant gets a few times what it needs.
const LEAST_TIME: Duration = Duration::from_millis(50);
const MUTANTS_TIME: u32 = 3;

pub type GroupAndCase<'a> = (&'a Group, &'a Case);

pub struct Bench<'a> {
    pub reference: &'a Builds<'a>,
    /// Those that carry marks.
    pub cases: Vec<GroupAndCase<'a>>,
    /// Enough for any run of the reference on those.
    pub time: Duration,
    pub mutants: Vec<Mutant<'a>>,
    /// How many mutants were not made.
    pub left_out: usize,
}

pub struct Mutant<'a> {
    pub file: &'a SourceFile,
    pub parsed: &'a Parsed,
    pub mutation: Edit,
    /// For each program that has its file, by index. `None` if it does not build.
    builds: BTreeMap<usize, OnceLock<Option<Builds<'a>>>>,
}

/// How a mutant did in some cases.
#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    DoesNotBuild,
    /// With the index of the first case that it failed.
    Caught(usize),
    Slipped,
    Passed,
}

impl<'a> Bench<'a> {
    pub fn new(
        examiner: &Examiner<'a>,
        reference: &'a Builds<'a>,
        seed: u64,
        meter: &mut Meter<'_>,
    ) -> Result<Self> {
        let cases = examiner.assignment.cases().filter(|(group, _)| group.credit != Credit::Advice);
        let mut bench = Self {
            reference,
            cases: cases.collect(),
            time: LEAST_TIME,
            mutants: Vec::new(),
            left_out: 0,
        };
        bench.make_mutants(seed)?;
        while let Some(row) = bench.first_failure_of_reference(examiner, meter)? {
            if bench.time > examiner.assignment.limits.cpu.max(examiner.assignment.limits.idle)
                || !row.played().is_some_and(|played| played.run.outcome.is_hang())
            {
                return Err(Error::input(format!(
                    "the reference itself fails the case `{}`",
                    row.name
                ))
                .help("run `exerciser verify` on the assignment, and mend what it shows"));
            }
            bench.time *= 4;
        }
        Ok(bench)
    }

    pub fn programs(&self) -> Vec<usize> {
        let mut programs: Vec<_> = self.cases.iter().map(|(group, _)| group.program).collect();
        programs.sort_unstable();
        programs.dedup();
        programs
    }

    /// The reference's own files that a program is made of.
    pub fn files_of(&self, program: usize) -> Vec<(&'a SourceFile, &'a Parsed)> {
        self.reference.get(program).editable_files()
    }

    /// Where there are too many, a sample is taken.
    fn make_mutants(&mut self, seed: u64) -> Result<()> {
        let mut files = BTreeMap::<Option<&Path>, (_, Vec<usize>)>::new();
        for program in self.programs() {
            for (file, parsed) in self.files_of(program) {
                files
                    .entry(file.path.as_deref())
                    .or_insert(((file, parsed), Vec::new()))
                    .1
                    .push(program);
            }
        }
        let mut most = 0;
        for ((file, parsed), programs) in files.into_values() {
            let Some(dialect) = parsed.language.dialect() else { continue };
            most = most.max(dialect.most_mutants);
            self.mutants.extend(mutations(&parsed.source, dialect).into_iter().map(|mutation| {
                let builds = programs.iter().map(|&program| (program, OnceLock::new())).collect();
                Mutant { file, parsed, mutation, builds }
            }));
        }
        if self.mutants.is_empty() {
            return Err(Error::input("the reference has no code that a mistake could be put in")
                .help("`strengthen` needs a reference in C, C++, Python or Java that works something out"));
        }
        self.left_out = self.mutants.len().saturating_sub(most);
        self.mutants.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        self.mutants.truncate(most);
        self.mutants.sort_by_key(|it| {
            (&it.file.name, it.span().start, it.mutation.classic, it.mutation.changes[0].1.clone())
        });
        Ok(())
    }

    /// With the time that it is now allowed.
    fn first_failure_of_reference(
        &self,
        examiner: &Examiner<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<Option<Row>> {
        for program in self.programs() {
            let hurried =
                self.reference.edited_with_time(program, &[], self.time, &meter.workers[0]);
            let builds = hurried.as_ref().unwrap_or(self.reference);
            let cases: Vec<_> =
                self.cases.iter().filter(|(group, _)| group.program == program).collect();
            let rows = meter.share(&cases, |worker, (group, case)| {
                play_alone(examiner, group, case, builds, worker)
            })?;
            if let Some(row) = rows.into_iter().flatten().find(|row| row.verdict() == Verdict::Fail)
            {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }

    /// It stops at the first failure.
    pub fn try_mutant(
        &self,
        examiner: &Examiner<'_>,
        mutant: &Mutant<'a>,
        cases: &[GroupAndCase<'_>],
        worker: &Worker,
    ) -> Result<Outcome> {
        let mut outcome = Outcome::Passed;
        for (index, (group, case)) in cases.iter().enumerate() {
            let Some(place) = mutant.builds.get(&group.program) else { continue };
            let Some(builds) = place.get_or_init(|| self.build(mutant, group.program, worker))
            else {
                return Ok(Outcome::DoesNotBuild);
            };
            match play_alone(examiner, group, case, builds, worker)?.verdict() {
                Verdict::Fail => return Ok(Outcome::Caught(index)),
                Verdict::Slip => outcome = Outcome::Slipped,
                _ => {}
            }
        }
        Ok(outcome)
    }

    fn build(&self, mutant: &Mutant<'_>, program: usize, worker: &Worker) -> Option<Builds<'a>> {
        let (own, _) =
            self.files_of(program).into_iter().find(|(file, _)| file.path == mutant.file.path)?;
        let text = mutant.parsed.source.edited(mutant.mutation.changes.clone());
        self.reference.edited_with_time(
            program,
            &[(&own.name, text)],
            MUTANTS_TIME * self.time,
            worker,
        )
    }
}

impl Mutant<'_> {
    pub fn span(&self) -> Range<usize> {
        self.mutation.span()
    }

    pub fn is_in(&self, program: usize) -> bool {
        self.builds.contains_key(&program)
    }

    pub fn line(&self) -> usize {
        self.parsed.source.line_number(self.mutation.at)
    }

    /// The code around the mistake, without it and with it.
    pub fn change(&self) -> [String; 2] {
        const AROUND: usize = 40;
        let (range, new) = &self.mutation.changes[0];
        let shown = self.mutation.as_mutant.as_ref().unwrap_or(range);
        let text = &self.parsed.source.text;
        let before = text[shown.start..range.start].rsplit('\n').next().unwrap_or_default();
        let before = shorten(before, before.len(), AROUND);
        let after =
            shorten(text[range.end..shown.end].lines().next().unwrap_or_default(), 0, AROUND);
        let is_lost = range == shown && [";", "pass"].contains(&new.as_str());
        [&text[range.clone()], if is_lost { "" } else { new }].map(|middle| {
            let code = format!("{before}{middle}{after}");
            code.split_whitespace()
                .collect::<Vec<_>>()
                .join(" ")
                .trim_end_matches([' ', '{'])
                .to_owned()
        })
    }
}
