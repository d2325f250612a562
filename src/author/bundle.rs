//! The part of an assignment that students may have.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use toml::{Table, Value};

use super::hidden_tests::without_hidden_tests;
use crate::assignment::{
    Assignment, CASES, Case, Credit, Group, Hidden, LESSON_FILE, Lessons, MANIFEST, Marks, NO_RUN,
    REJECTED, Rule, Script, TestList, list_file, teaching, transcript_file,
};
use crate::dialogue::{Input, Transcript};
use crate::error::{Error, Result};
use crate::files::{Files, tidied};
use crate::judge::{Cause, CauseKind, Subject, examples};
use crate::text::{decode, with_numbers_masked};

/// Only what a public case needs is taken, so nothing secret gets in by being overlooked. The
/// manifest and the cases are written anew, since a comment could quote a hidden case or the reference.
pub fn student_bundle(assignment: &Assignment, with_hidden: bool) -> Result<Files> {
    let public = Public::of(assignment, with_hidden);
    if public.cases.is_empty() {
        return Err(Error::input("every case of this assignment is hidden")
            .help("name some in a group's `public`"));
    }

    let mut manifest = assignment.manifest()?;
    for key in ["reference", "samples", "total", "inputs", "handout"] {
        manifest.remove(key);
    }
    keep_tables(&mut manifest, "referees", |index, _| {
        public.uses_referee(&assignment.referees[index].name)
    });
    keep_tables(&mut manifest, "programs", |index, program| {
        program.retain(|key, _| {
            public.uses_program(index) || !["provided", "given", "driver"].contains(&key)
        });
        // It may have needed no `run` only because of a suite that is now left out.
        if assignment.programs[index].takes_calls() && !program.contains_key("run") {
            program.insert("calls".to_owned(), true.into());
        } else if assignment.programs[index].recipe.is_some() {
            program.entry("run").or_insert(NO_RUN.into());
        }
        if let Some(mut functions) = assignment.programs[index].functions.clone() {
            functions.retain(|name| public.types(name));
            program.insert("functions".to_owned(), functions.into());
        }
        true
    });
    keep_tables(&mut manifest, "groups", |index, group| {
        public.narrow(group, &assignment.groups[index])
    });
    keep_tables(&mut manifest, "rules", |index, _| public.uses_rule(&assignment.rules[index]));
    let cases: Table = public
        .cases
        .iter()
        .map(|(_, case)| (case.name.clone(), settings(case, &manifest).into()))
        .collect();
    manifest.insert("cases".to_owned(), cases.into());
    let left_out = assignment.cases().map(|(_, case)| case).filter(|case| !public.includes(case));
    let Hidden { cases, marks } = Hidden::of(left_out).and(assignment.withheld);
    if cases > 0 {
        let marks = marks.to_f64();
        manifest.insert("withheld".to_owned(), toml::toml! { cases = cases marks = marks }.into());
    }

    let programs =
        assignment.programs.iter().enumerate().filter(|(index, _)| public.uses_program(*index));
    let of_programs = programs.flat_map(|(_, program)| program.course_files());
    let of_referees = assignment
        .referees
        .iter()
        .filter(|it| public.uses_referee(&it.name))
        .flat_map(|it| &it.files);
    let of_rules = assignment.rules.iter().flat_map(Rule::course_files);
    let mut files: BTreeMap<_, _> = of_programs
        .chain(of_referees)
        .chain(of_rules)
        .chain(&assignment.packages.own_jars)
        .chain(&assignment.handout)
        .map(|file| (&file.path, file))
        .collect::<BTreeMap<_, _>>()
        .into_values()
        .filter_map(|file| {
            Some((file.path.clone(), without_hidden_tests(file, assignment, &public.cases)?))
        })
        .collect();
    keep_tables(&mut manifest, "programs", |_, program| {
        keep_paths_of(program, &files);
        true
    });
    for group in assignment.groups.iter().filter(|group| group.listing.is_some()) {
        let shown = group.cases.iter().filter(|case| public.includes(case));
        let tests: Vec<_> = shown.filter_map(|case| case.script.test()).cloned().collect();
        if !tests.is_empty() {
            files.insert(
                list_file(&group.name),
                TestList { tests, ..TestList::default() }.to_string().into(),
            );
        }
    }
    for (_, case) in &public.cases {
        if let Script::Snapshot(transcript) = &case.script {
            let bare = Transcript { comments: Vec::new(), ..transcript.clone() };
            files.insert(transcript_file(case.stored_name()), bare.to_string().into());
        }
    }
    if cases > 0 {
        public.keep_decisions(&mut manifest);
    }
    if assignment.lessons.is_on {
        manifest.remove("lines");
        manifest.insert("lesson".to_owned(), LESSON_FILE.into());
        files.insert(LESSON_FILE.to_owned(), public.lessons()?);
    }
    files.insert(MANIFEST.to_owned(), manifest.to_string().into());
    Ok(files.into_iter().collect())
}

/// The files and folders at the top of the assignment that its manifest makes no use of.
pub fn unnamed_entries(assignment: &Assignment) -> Result<Vec<String>> {
    let manifest = assignment.manifest()?.to_string();
    let mut entries = BTreeSet::new();
    for path in assignment.folder.list("")? {
        let top = path.split('/').next().unwrap_or_default();
        let is_named = ["/", "\""].iter().any(|end| manifest.contains(&format!("{top}{end}")));
        if !is_named && !top.starts_with('.') && ![MANIFEST, CASES, REJECTED].contains(&top) {
            entries.insert(top.to_owned());
        }
    }
    Ok(entries.into_iter().collect())
}

/// The cases that go into a bundle, and what they need.
struct Public<'a> {
    assignment: &'a Assignment,
    with_hidden: bool,
    cases: Vec<(&'a Group, &'a Case)>,
}

impl<'a> Public<'a> {
    fn of(assignment: &'a Assignment, with_hidden: bool) -> Self {
        let mut public = Self { assignment, with_hidden, cases: Vec::new() };
        public.cases = assignment.cases().filter(|(_, case)| public.includes(case)).collect();
        public
    }

    fn includes(&self, case: &Case) -> bool {
        case.public || self.with_hidden
    }

    /// What all of the cases teach about these.
    fn lessons(&self) -> Result<Vec<u8>> {
        let mut lessons = BTreeMap::new();
        for (index, program) in self.assignment.programs.iter().enumerate() {
            let own = self.cases.iter().filter(|(group, _)| group.program == index);
            let transcripts = own.filter_map(|(group, case)| teaching(group, case));
            if let Some(lesson) = self
                .assignment
                .lesson(index)
                .filter(|_| self.uses_program(index) && program.tested.is_none())
            {
                lessons.insert(program.name.clone(), lesson.for_cases(transcripts));
            }
        }
        Lessons::to_file(lessons)
    }

    /// A decision may quote a hidden case, so it keeps only what bears on a public one.
    fn keep_decisions(&self, manifest: &mut Table) {
        if self.cases.iter().any(|(_, case)| matches!(case.script, Script::Refereed(_))) {
            return;
        }
        let transcripts = self.cases.iter().filter_map(|(group, case)| teaching(group, case));
        let shown: String = transcripts.flat_map(examples).collect::<Vec<_>>().join("\n");
        keep_tables(manifest, "decisions", |index, stored| {
            match &self.assignment.policy.decisions()[index].subject {
                Subject::Cause(Cause { kind: CauseKind::WrongOutput, detail })
                    if !detail.is_empty() =>
                {
                    !self.is_hidden_line(detail)
                        || shown.lines().any(|line| with_numbers_masked(line) == *detail)
                }
                Subject::Cause(_) | Subject::Slip(_) => true,
                Subject::Difference(wording) => {
                    wording.as_it_bears_on(&shown).is_some_and(|kept| {
                        stored.insert("expected".to_owned(), kept.expected.into());
                        stored.insert("printed".to_owned(), kept.printed.into());
                        true
                    })
                }
            }
        });
    }

    fn is_hidden_line(&self, masked: &str) -> bool {
        let hidden = self.assignment.cases().filter(|(_, case)| !self.includes(case));
        let mut outputs =
            hidden.filter_map(|(group, case)| teaching(group, case)).flat_map(examples);
        outputs.any(|output| output.lines().any(|line| with_numbers_masked(line) == masked))
    }

    /// Whether any of them types this text.
    fn types(&self, text: &str) -> bool {
        let transcripts = self.cases.iter().filter_map(|(group, case)| teaching(group, case));
        let mut exchanges = transcripts.flat_map(|transcript| &transcript.exchanges);
        exchanges.any(
            |exchange| matches!(&exchange.typed, Some(Input::Line(line)) if decode(line).contains(text)),
        )
    }

    fn uses_referee(&self, name: &str) -> bool {
        let mut scripts = self.cases.iter().map(|(_, case)| &case.script);
        scripts.any(|script| matches!(script, Script::Refereed(goal) if goal.referee == name))
    }

    fn uses_program(&self, index: usize) -> bool {
        let programs = &self.assignment.programs;
        let mut played = self.cases.iter().map(|(group, _)| group.program);
        played.any(|it| it == index || programs[it].tested == Some(index))
            || self.assignment.rules.iter().any(|rule| rule.program == index)
    }

    fn uses_rule(&self, rule: &Rule) -> bool {
        rule.worth > Marks::ZERO
            || rule.credit == Credit::Advice
            || self.cases.iter().any(|(group, _)| group.requires.contains(&rule.name))
    }

    /// Whether `name` is that of a group with no public case.
    fn leaves_out_group(&self, name: &Value) -> bool {
        self.assignment.groups.iter().any(|group| {
            name.as_str() == Some(&group.name)
                && !group.cases.iter().any(|case| self.includes(case))
        })
    }

    /// Leaves the group its public cases and their marks, and says whether it has any.
    fn narrow(&self, stored: &mut Table, group: &Group) -> bool {
        let cases: Vec<&Case> = group.cases.iter().filter(|case| self.includes(case)).collect();
        stored.remove("public");
        if let Some(Value::Table(goals)) = stored.get_mut("goals") {
            goals.retain(|goal, _| {
                cases.iter().any(|case| case.name == format!("{}/{goal}", group.name))
            });
        } else {
            let names: Vec<_> = cases.iter().map(|case| case.stored_name()).collect();
            stored.insert("cases".to_owned(), names.into());
        }
        if group.credit != Credit::Advice {
            let marks: Marks = cases.iter().map(|case| case.marks).sum();
            stored.insert("marks".to_owned(), marks.to_f64().into());
        }
        if let Some(Value::Array(conditions)) = stored.get_mut("requires") {
            conditions.retain(|name| !self.leaves_out_group(name));
        }
        !cases.is_empty()
    }
}

/// Lets `keep` edit each of the `[[key]]` tables, and drops those that it answers `false` for.
fn keep_tables(manifest: &mut Table, key: &str, mut keep: impl FnMut(usize, &mut Table) -> bool) {
    if let Some(Value::Array(tables)) = manifest.get_mut(key) {
        let mut indexes = 0..;
        tables.retain_mut(|table| {
            indexes
                .next()
                .zip(table.as_table_mut())
                .is_some_and(|(index, table)| keep(index, table))
        });
    }
}

/// Drops the program's paths that lead to none of the bundle's `files`.
fn keep_paths_of(program: &mut Table, files: &BTreeMap<String, Vec<u8>>) {
    for key in ["provided", "given"] {
        if let Some(Value::Array(paths)) = program.get_mut(key) {
            let is_bundled = |path: &str| {
                files.keys().any(|file| Path::new(file).starts_with(tidied(path.as_ref())))
            };
            paths.retain(|path| path.as_str().is_some_and(is_bundled));
        }
    }
}

/// A case keeps the marks that it has in the whole assignment.
fn settings(case: &Case, manifest: &Table) -> Table {
    let stored = manifest.get("cases").and_then(|cases| cases.get(&case.name)?.as_table());
    let mut settings = stored.cloned().unwrap_or_default();
    settings.insert("marks".to_owned(), case.marks.to_f64().into());
    settings
}
