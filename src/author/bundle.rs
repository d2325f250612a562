//! The part of an assignment that students may have.

use std::collections::BTreeMap;

use toml::{Table, Value};

use crate::assignment::{
    Assignment, Case, Credit, Group, Hidden, LARGEST_TRANSCRIPT, MANIFEST, Marks, Rule, Script,
    transcript_file,
};
use crate::error::{Error, Result};
use crate::files::Files;

/// Only what a public case needs is taken, so nothing secret gets in by being overlooked. The
/// manifest is written anew, since a comment could give a hidden case away.
pub fn student_bundle(assignment: &Assignment, with_hidden: bool) -> Result<Files> {
    let is_public = &|case: &Case| case.public || with_hidden;
    let public: Vec<(&Group, &Case)> =
        assignment.cases().filter(|(_, case)| is_public(case)).collect();
    if public.is_empty() {
        return Err(Error::input("every case of this assignment is hidden")
            .help("name some in a group's `public`"));
    }
    let is_used = |referee: &str| {
        public.iter().any(
            |(_, case)| matches!(&case.script, Script::Refereed(brief) if brief.referee == referee),
        )
    };
    let is_run = |program: usize| {
        public.iter().any(|(group, _)| group.program == program)
            || assignment.rules.iter().any(|rule| rule.program == program)
    };

    let mut manifest = assignment.manifest()?;
    for key in ["reference", "samples", "total", "inputs"] {
        manifest.remove(key);
    }
    keep_tables(&mut manifest, "referees", |index, _| is_used(&assignment.referees[index].name));
    keep_tables(&mut manifest, "programs", |index, program| {
        program.retain(|key, _| is_run(index) || !["provided", "given", "driver"].contains(&key));
        true
    });
    keep_tables(&mut manifest, "groups", |index, group| {
        narrow(group, &assignment.groups[index], assignment, is_public)
    });
    keep_tables(&mut manifest, "rules", |index, _| {
        let rule = &assignment.rules[index];
        let is_condition = |(group, _): &(&Group, &Case)| group.requires.contains(&rule.name);
        rule.worth > Marks::ZERO || rule.credit == Credit::Advice || public.iter().any(is_condition)
    });
    let cases: Table = public
        .iter()
        .map(|(_, case)| (case.name.clone(), settings(case, &manifest).into()))
        .collect();
    manifest.insert("cases".to_owned(), cases.into());
    let left_out = assignment.cases().map(|(_, case)| case).filter(|case| !is_public(case));
    let Hidden { cases, marks } = Hidden::of(left_out).and(assignment.withheld);
    if cases > 0 {
        let marks = marks.to_f64();
        manifest.insert("withheld".to_owned(), toml::toml! { cases = cases marks = marks }.into());
    }

    let programs = assignment.programs.iter().enumerate().filter(|(index, _)| is_run(*index));
    let of_programs = programs.flat_map(|(_, program)| program.course_files());
    let of_referees =
        assignment.referees.iter().filter(|it| is_used(&it.name)).flat_map(|it| &it.files);
    let of_rules = assignment.rules.iter().flat_map(Rule::course_files);
    let mut files: BTreeMap<_, _> = of_programs
        .chain(of_referees)
        .chain(of_rules)
        .map(|file| (file.path.clone(), file.bytes.clone()))
        .collect();
    for (_, case) in public.iter().filter(|(_, case)| matches!(case.script, Script::Snapshot(_))) {
        let file = transcript_file(case.stored_name());
        files.insert(file.clone(), assignment.folder.read(&file, LARGEST_TRANSCRIPT)?.into_owned());
    }
    files.insert(MANIFEST.to_owned(), manifest.to_string().into());
    Ok(files.into_iter().collect())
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

/// Leaves the group its public cases and their marks, and says whether it has any.
fn narrow(
    stored: &mut Table,
    group: &Group,
    assignment: &Assignment,
    is_public: &dyn Fn(&Case) -> bool,
) -> bool {
    let public = || group.cases.iter().filter(|case| is_public(case));
    stored.remove("public");
    if let Some(Value::Table(goals)) = stored.get_mut("goals") {
        goals.retain(|goal, _| public().any(|case| case.name == format!("{}/{goal}", group.name)));
    } else {
        stored
            .insert("cases".to_owned(), public().map(Case::stored_name).collect::<Vec<_>>().into());
    }
    if let Some(marks) = stored.get_mut("marks") {
        *marks = public().map(|case| case.marks).sum::<Marks>().to_f64().into();
    }
    if let Some(Value::Array(conditions)) = stored.get_mut("requires") {
        let is_gone = |name: &Value| {
            assignment.groups.iter().any(|other| {
                name.as_str() == Some(&other.name) && !other.cases.iter().any(is_public)
            })
        };
        conditions.retain(|name| !is_gone(name));
    }
    public().next().is_some()
}

/// A case keeps the marks that it has in the whole assignment.
fn settings(case: &Case, manifest: &Table) -> Table {
    let stored = manifest.get("cases").and_then(|cases| cases.get(&case.name)?.as_table());
    let mut settings = stored.cloned().unwrap_or_default();
    settings.insert("marks".to_owned(), case.marks.to_f64().into());
    settings
}
