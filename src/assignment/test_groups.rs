//! The groups whose cases are a course's own tests, and the program that each of them gets.

use std::collections::{BTreeMap, BTreeSet};

use super::manifest::{self, Manifest, TestFramework};
use super::manifest_text::ManifestText;
use super::test_list::{ListState, digest, list_file};
use super::{
    CASES, Case, Entry, Folder, Group, Program, Recipe, Suite, TestCommand, TestList, TestLists,
    UnitTest,
};
use crate::error::Result;
use crate::language::Framework;

/// A group's tests, before they are its cases.
pub(super) struct Tests {
    entry: Entry,
    pub listing: ListState,
}

pub(super) struct TestLoader<'a> {
    pub manifest: &'a Manifest,
    pub file: &'a ManifestText,
    pub folder: &'a Folder,
    /// The files under `cases/`.
    pub stored: &'a [String],
    /// These take the place of those that are stored.
    pub lists: &'a TestLists,
}

impl TestLoader<'_> {
    /// `None` for any other group. `index` is that of the `program` that it tests.
    pub fn tests(
        &self,
        group: &manifest::Group,
        program: &Program,
        index: usize,
    ) -> Result<Option<Tests>> {
        let Some(entry) = self.entry(group, program, &self.manifest.programs[index])? else {
            return Ok(None);
        };
        let name = group.name.get_ref();
        let is_stored = self.stored.iter().any(|file| format!("{CASES}/{file}") == list_file(name));
        let stored = is_stored.then(|| TestList::read(self.folder, name)).transpose()?;
        let made_from = made_from(group, program, &entry);
        let is_current = |list: &TestList| list.made_from == made_from || !self.has_reference();
        let in_force = self.lists.get(name).cloned().or_else(|| stored.clone().filter(is_current));
        Ok(Some(Tests { entry, listing: ListState { made_from, stored, in_force } }))
    }

    fn has_reference(&self) -> bool {
        let files = self.manifest.reference.as_ref().map(|name| self.folder.list(name.get_ref()));
        files.is_some_and(|files| files.is_ok_and(|files| !files.is_empty()))
    }

    fn entry(
        &self,
        group: &manifest::Group,
        program: &Program,
        stored: &manifest::Program,
    ) -> Result<Option<Entry>> {
        let is_judged_by_us = group.referee.is_some() || group.compare.is_some() || group.sanitize;
        let (message, help) = match (&group.suite, &group.command) {
            (_, None) if group.report.is_some() || group.alone.is_some() => {
                ("`report` and `alone` need a `command`", "give the command that runs the tests")
            }
            (None, _) if group.framework.is_some() => {
                ("`framework` needs a `suite`", "name the file of tests")
            }
            (None, None) => return Ok(None),
            (Some(_), Some(_)) => {
                ("a group has either a `suite` or a `command`", "remove one of the two")
            }
            _ if is_judged_by_us => {
                ("a course's tests judge themselves", "remove `referee`, `compare` and `sanitize`")
            }
            (Some(path), None) => {
                let suite = Suite::read(path, &program.provided, self.file, self.folder)?;
                return self
                    .suite_for(group, suite, program, stored)
                    .map(|suite| Some(Entry::Tests(suite.into())));
            }
            (None, Some(command)) => {
                return Ok(Some(Entry::Command(TestCommand {
                    whole: command.clone(),
                    alone: group.alone.clone(),
                    report: group
                        .report
                        .as_ref()
                        .map(|path| self.file.inner_path(path))
                        .transpose()?,
                    has_hidden_tests: false,
                })));
            }
        };
        Err(self.file.error(&group.name, message).help(help))
    }

    fn suite_for(
        &self,
        group: &manifest::Group,
        mut suite: Suite,
        program: &Program,
        stored: &manifest::Program,
    ) -> Result<Suite> {
        let language = suite.parsed.language;
        if program.language.map(|own| own.key()) != Some(language.key())
            || program.sources.is_empty()
        {
            let message =
                format!("this suite needs a program with `sources` in {}", language.title());
            return Err(self
                .file
                .error(&group.name, message)
                .help("name one in the group's `program`"));
        }
        suite.framework = match (group.framework, suite.framework) {
            (Some(TestFramework::Pytest), Framework::Unittest) => Framework::Pytest,
            (Some(TestFramework::Unittest), Framework::Pytest) => Framework::Unittest,
            (_, found) => found,
        };
        // Where other groups type to the program, a script that builds it for them is no concern of the suite's.
        let compiler = language.driver_tools().and_then(|(compiler, _)| compiler);
        let only_compiles = |build: &str| {
            compiler.is_some_and(|name| build.starts_with(name))
                && !build.contains(['&', ';', '|', '$', '\n'])
        };
        let build = stored.build.as_ref().map(|build| build.get_ref().clone());
        suite.build = build.filter(|build| stored.run.is_none() || only_compiles(build));
        Ok(suite)
    }

    /// Each test with its name in the group. It goes by its own, unless another shares that or the manifest
    /// names it with its class.
    pub fn named(&self, group: &str, tests: &[UnitTest]) -> Vec<(String, UnitTest)> {
        let mut sharing: BTreeMap<&str, usize> = BTreeMap::new();
        for test in tests {
            *sharing.entry(&test.name).or_default() += 1;
        }
        let mut taken = BTreeSet::new();
        let named = tests.iter().map(|test| {
            let needs_class = sharing[&*test.name] > 1
                || self.manifest.cases.contains_key(&*format!("{group}/{}", as_name(&test.id())));
            let mut name = as_name(&if needs_class { test.id() } else { test.name.clone() });
            while !taken.insert(name.clone()) {
                name.push('_');
            }
            (format!("{group}/{name}"), test.clone())
        });
        named.collect()
    }
}

/// Without what a pattern would misread.
fn as_name(text: &str) -> String {
    text.replace(|character: char| character.is_control() || "*?".contains(character), "_")
}

/// Which tests are public bears only on which of the course's files they read.
fn made_from(group: &manifest::Group, program: &Program, entry: &Entry) -> String {
    let files: Vec<_> = program.provided.iter().chain(&program.given).collect();
    let patterns = group.public.iter().chain(&group.cases).flatten().filter(|_| !files.is_empty());
    let mut settings: Vec<_> = patterns.map(|pattern| pattern.get_ref().as_str()).collect();
    settings.extend(group.command.as_deref());
    let suite = if let Entry::Tests(suite) = entry { Some(suite) } else { None };
    settings.extend(suite.filter(|suite| suite.framework == Framework::Pytest).map(|_| "pytest"));
    let own = suite.into_iter().flat_map(|suite| suite.companions.iter().chain([&suite.file]));
    digest(&settings, files.into_iter().chain(own))
}

impl Tests {
    /// `program`, as it is built for this group. `index` is its own.
    pub fn program(
        &self,
        group: &str,
        program: &Program,
        index: usize,
        build: Option<String>,
        cases: &[Case],
    ) -> Program {
        let mut entry = self.entry.clone();
        let own = match &mut entry {
            Entry::Tests(suite) => {
                let public = cases.iter().filter(|case| case.public);
                suite.public = public.filter_map(|case| case.script.test()).cloned().collect();
                suite.tests =
                    self.listing.in_force.iter().flat_map(|list| &list.tests).cloned().collect();
                program.started_in(entry)
            }
            Entry::Command(command) => {
                command.has_hidden_tests = cases.iter().any(|case| !case.public);
                let recipe = Recipe {
                    build,
                    run: command.words(),
                    needs_shell: true,
                    variables: Vec::new(),
                };
                Program { entry, recipe: Some(recipe), ..program.clone() }
            }
            Entry::Main | Entry::Calls => program.clone(),
        };
        Program { name: group.to_owned(), tested: Some(index), ..own }
    }
}

/// Tells each suite which of the course's files only hidden tests read, in any group.
pub(super) fn set_hidden_files(groups: &[Group], programs: &mut [Program]) {
    let lists = || groups.iter().filter_map(|group| group.listing.as_ref()?.in_force.as_ref());
    let public: BTreeSet<_> = lists().flat_map(|list| &list.public_reads).collect();
    let hidden: BTreeSet<_> = lists().flat_map(|list| &list.hidden_reads).collect();
    for program in programs {
        if let Entry::Tests(suite) = &mut program.entry {
            suite.hidden_files = hidden.difference(&public).map(|&name| name.clone()).collect();
        }
    }
}
