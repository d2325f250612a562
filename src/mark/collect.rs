//! Asking a framework which tests a group has, by running them on the reference.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use crate::assignment::{Assignment, Group, MOST_TESTS, Program, TestList, TestLists, UnitTest};
use crate::build::{Executable, Plan, Reference, check_needs, needs};
use crate::diagnose::what_happened;
use crate::dialogue::{Outcome, Recording, TestResult, TestRun};
use crate::error::{Error, Result};
use crate::files::file_name;
use crate::judge::BadEnding;
use crate::language::missing_package;
use crate::run::{Launch, RunConfig, start_of_test};
use crate::submission::Submission;
use crate::sys::{Launcher, Worker, share_out};
use crate::text::{decode, shorten};

pub struct Collector<'a> {
    pub assignment: &'a Assignment,
    /// With none, a suite is loaded with a stand-in for each of the student's files, and is not run.
    pub reference: Option<&'a Reference>,
}

/// The lists of those groups of tests that are `wanted`.
pub fn collect(
    assignment: &Assignment,
    wanted: fn(&Group) -> bool,
    workers: &mut [Worker],
) -> Result<TestLists> {
    let groups: Vec<_> =
        assignment.groups.iter().filter(|group| group.listing.is_some() && wanted(group)).collect();
    if groups.is_empty() {
        return Ok(TestLists::new());
    }
    let launcher = workers[0].launcher()?;
    check_needs(needs(assignment, launcher)?)?;
    let reference = Reference::find(assignment, launcher)?;
    let collector = Collector { assignment, reference: reference.as_ref() };
    let lists = share_out(workers, &groups, |worker, group| {
        let made_from =
            group.listing.as_ref().map(|listing| listing.made_from.clone()).unwrap_or_default();
        let tests = collector.tests_that_run(group, worker.launcher()?)?;
        Ok((group.name.clone(), TestList { made_from, tests, ..TestList::default() }))
    })?;
    let mut lists = TestLists::from_iter(lists);
    // What is wrong with the manifest is for whoever loads it with these to say.
    if let (Some(reference), Ok(listed)) = (&reference, assignment.with_lists(&lists)) {
        Collector { assignment: &listed, reference: Some(reference) }
            .note_reads(&mut lists, workers)?;
    }
    Ok(lists)
}

impl Collector<'_> {
    /// Those that the framework finds, but for any that it knows it will skip.
    pub fn tests_found(&self, group: &Group, launcher: &Launcher) -> Result<Vec<UnitTest>> {
        match self.build(group, launcher)? {
            Some(executable) => self.find(group, &executable, launcher),
            None => Ok(self.declared_tests(group)),
        }
    }

    fn tests_that_run(&self, group: &Group, launcher: &Launcher) -> Result<Vec<UnitTest>> {
        let Some(executable) = self.build(group, launcher)? else {
            return Ok(self.declared_tests(group));
        };
        let mut tests = self.find(group, &executable, launcher)?;
        let Some(suite) = self.program(group).suite() else {
            // A framework with threads reports them in no steady order.
            let code: String =
                self.program(group).provided.iter().map(|file| decode(&file.bytes)).collect();
            let place =
                |test: &UnitTest| test.name.split('/').next().and_then(|name| code.find(name));
            tests.sort_by_cached_key(|test| (place(test), test.id()));
            return Ok(tests);
        };
        if self.reference.is_some() {
            let lenient: Vec<_> =
                tests.iter().map(|test| UnitTest { skips: usize::MAX, ..test.clone() }).collect();
            let runs = run_all(self.launch(&executable), &lenient, false, launcher)?;
            let ran =
                tests.into_iter().zip(runs).filter(|(_, run)| run.result != TestResult::Skipped);
            tests = ran.map(|(test, run)| UnitTest { skips: run.skips, ..test }).collect();
        }
        // A framework's own order may be by name, or by a hash.
        let definitions = suite.definitions();
        let place = |test: &UnitTest| {
            let own = definitions
                .iter()
                .position(|found| found.name == test.name && found.class == test.own_class());
            own.or_else(|| definitions.iter().position(|found| found.name == test.name))
                .unwrap_or(usize::MAX)
        };
        tests.sort_by_cached_key(|test| (place(test), test.id()));
        Ok(tests)
    }

    fn find(
        &self,
        group: &Group,
        executable: &Executable,
        launcher: &Launcher,
    ) -> Result<Vec<UnitTest>> {
        let found = self
            .launch(executable)
            .find_tests(launcher)?
            .map_err(|run| self.refusal(group, &run))?;
        if found.len() > MOST_TESTS {
            return Err(Error::input(format!(
                "the group `{}` has over {MOST_TESTS} tests",
                group.name
            ))
            .help("split it"));
        }
        let mut seen = BTreeSet::new();
        let running =
            found.into_iter().filter(|reported| reported.run.result != TestResult::Skipped);
        Ok(running
            .map(|reported| reported.test)
            .filter(|test| seen.insert((test.class.clone(), test.name.clone())))
            .collect())
    }

    fn declared_tests(&self, group: &Group) -> Vec<UnitTest> {
        let suite = self.program(group).suite();
        let declared = suite
            .map(|suite| suite.testing.declared_tests(&suite.parsed.source))
            .unwrap_or_default();
        let mut seen = BTreeSet::new();
        let distinct = declared.into_iter().filter(|test| seen.insert(test.clone()));
        distinct.map(|(class, name)| UnitTest { class, name, ..UnitTest::default() }).collect()
    }

    /// `None` if there is no reference, and nothing can stand for one.
    fn build(&self, group: &Group, launcher: &Launcher) -> Result<Option<Executable>> {
        let program = self.program(group);
        let stand_in = match (self.reference, program.suite()) {
            (Some(reference), _) => {
                return reference.build(self.assignment, group.program, launcher).map(Some);
            }
            (None, Some(suite)) => suite.testing.stand_in(),
            (None, None) => return Reference::require(self.assignment, launcher).map(|_| None),
        };
        let Some(text) = stand_in else { return Ok(None) };
        let folder = launcher.new_folder()?;
        program.sources.iter().try_for_each(|name| folder.put(name, text.as_bytes()))?;
        let submission = Submission::folder(folder.path())?;
        let built = Plan::new(self.assignment, group.program, &submission)?.build(launcher)?;
        built.map(Some).or_else(|_| Reference::require(self.assignment, launcher).map(|_| None))
    }

    /// A file that the reference itself names is its own to read, whenever a student's program may choose to.
    fn note_reads(&self, lists: &mut TestLists, workers: &mut [Worker]) -> Result<()> {
        let Self { assignment, reference } = *self;
        let has_hidden =
            assignment.cases().any(|(_, case)| case.script.test().is_some() && !case.public);
        let mut groups: Vec<_> =
            assignment.groups.iter().filter(|group| lists.contains_key(&group.name)).collect();
        groups.retain(|group| {
            let program = self.program(group);
            has_hidden
                && program.suite().is_some()
                && !(program.provided.is_empty() && program.given.is_empty())
        });
        let paths = reference.iter().flat_map(|reference| reference.submission.paths());
        let code: String = paths
            .filter_map(|path| std::fs::read(path).ok())
            .map(|bytes| decode(&bytes).into_owned())
            .collect();
        let reads = share_out(workers, &groups, |worker, group| {
            let launcher = worker.launcher()?;
            let Some(executable) = self.build(group, launcher)? else {
                return Ok(Default::default());
            };
            let [public, hidden] =
                [true, false].map(|is_public| self.reads(group, &executable, is_public, launcher));
            let mut hidden = hidden?;
            hidden.retain(|name| !code.contains(&file_name(name.as_ref())));
            Ok((public?, hidden))
        })?;
        for (group, reads) in groups.iter().zip(reads) {
            lists
                .entry(group.name.clone())
                .and_modify(|list| (list.public_reads, list.hidden_reads) = reads);
        }
        Ok(())
    }

    /// The course's files that the group's public tests open, or its hidden ones.
    fn reads(
        &self,
        group: &Group,
        executable: &Executable,
        is_public: bool,
        launcher: &Launcher,
    ) -> Result<Vec<String>> {
        let cases = group.cases.iter().filter(|case| case.public == is_public);
        let tests: Vec<_> = cases.filter_map(|case| case.script.test()).cloned().collect();
        let reads = Mutex::default();
        run_all(
            Launch { reads: Some(&reads), ..self.launch(executable) },
            &tests,
            is_public,
            launcher,
        )?;
        let Program { provided, given, .. } = self.program(group);
        let opened = reads.into_inner().unwrap_or_else(PoisonError::into_inner).into_iter();
        Ok(opened
            .filter(|name| provided.iter().chain(given).any(|file| file.name == *name))
            .collect())
    }

    fn program(&self, group: &Group) -> &Program {
        &self.assignment.programs[group.program]
    }

    fn launch<'e>(&self, executable: &'e Executable) -> Launch<'e> {
        let config = RunConfig::new(self.assignment, &executable.summary, &Default::default());
        Launch { executable, config, seed: 1, is_hidden: false, reads: None }
    }

    fn refusal(&self, group: &Group, run: &Recording) -> Error {
        let said = run.said();
        let message = run.test.as_ref().map_or("", |test| &test.message);
        let last_lines: Vec<_> = said.lines().chain(message.lines()).collect();
        let last_lines =
            shorten(&last_lines[last_lines.len().saturating_sub(10)..].join("\n"), 0, 2000);
        let why = match (&run.exception, matches!(run.outcome, Outcome::Exited(_))) {
            (Some(_), _) => "they cannot be loaded".to_owned(),
            (None, true) => "the framework reports none".to_owned(),
            (None, false) => format!("it {}", what_happened(BadEnding::Abnormal(run.outcome), run)),
        };
        let message = format!(
            "cannot tell which tests the group `{}` has, since {why}\n{last_lines}",
            group.name
        );
        match (missing_package(&said), self.reference) {
            (Some(name), _) => Error::harness(message.trim_end())
                .help(format!("install {name}, or list it in the program's `provided`")),
            (None, Some(_)) => Error::input(message.trim_end())
                .help("mend the tests or the reference, or the group's keys"),
            (None, None) => Error::input(message.trim_end()).help(
                "put a model solution in a subfolder, and name that: reference = \"reference\"",
            ),
        }
    }
}

fn run_all(
    launch: Launch<'_>,
    tests: &[UnitTest],
    is_public: bool,
    launcher: &Launcher,
) -> Result<Vec<TestRun>> {
    let starts: Vec<_> =
        tests.iter().map(|test| Arc::new(start_of_test(test, is_public))).collect();
    let runs =
        launch.play_together(&starts, launcher)?.into_iter().zip(&starts).map(|(run, start)| {
            let run = run.map_or_else(|| launch.play_test(start, launcher), Ok)?;
            Ok(run.test.unwrap_or_default())
        });
    runs.collect()
}
