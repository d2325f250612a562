//! One submission against the rubric: compile, play, judge.

mod selection;
mod sheet;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering};

pub use selection::Selection;
pub use sheet::{Cause, Finding, Played, Row, Sheet, Verdict};

use crate::assignment::{Assignment, Case, Credit, Group, Marks};
use crate::compile::{self, Built, Executable, NotBuilt, Submission};
use crate::diagnose::explain_not_built;
use crate::error::Result;
use crate::judge::judge;
use crate::play::{Player, Stage, play};
use crate::sys::{Launcher, Pool, Stderr};
use crate::text::quote;

/// Told how many cases are done, and how many there are.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

pub fn mark(
    assignment: &Assignment,
    submission: &Submission,
    selection: &Selection,
    pool: &mut Pool,
    progress: Progress<'_>,
) -> Result<Sheet> {
    let (cases, hidden): (Vec<_>, Vec<_>) =
        selection.wanted(assignment)?.into_iter().partition(|(_, case)| selection.runs(case));
    let needed = Vec::from_iter(BTreeSet::from_iter(cases.iter().map(|(group, _)| group.program)));
    let builds = pool.map(&needed, |launcher, &program| {
        Ok((program, compile::build(assignment, program, submission, launcher)?))
    })?;
    let builds = BTreeMap::from_iter(builds);

    let done = AtomicUsize::new(0);
    let case_rows = pool.map(&cases, |launcher, &(group, case)| {
        let finding = match &builds[&group.program].result {
            Ok(executable) => play_case(assignment, case, executable, launcher)?,
            Err(why @ NotBuilt::NotGiven) => Finding::Skipped(explain_not_built(why)),
            Err(NotBuilt::Rejected(_)) => {
                Finding::Blocked("Not run: the program does not compile.".into())
            }
            Err(NotBuilt::Missing { file, .. }) => {
                Finding::Blocked(format!("Not run: {file} was not found."))
            }
        };
        progress(done.fetch_add(1, Ordering::Relaxed) + 1, cases.len());
        Ok(case_row(group, case, finding))
    })?;

    let build_rows =
        builds.iter().filter_map(|(&program, built)| build_row(assignment, program, built));
    let warnings =
        builds.values().filter_map(|built| Some(built.result.as_ref().ok()?.warnings.clone()));
    Ok(Sheet {
        assignment: assignment.name.clone(),
        title: assignment.title.clone(),
        notes: builds.values().flat_map(naming_notes).collect(),
        warnings: warnings.filter(|warnings| !warnings.trim().is_empty()).collect(),
        rows: build_rows.chain(case_rows).collect(),
        hidden: hidden.iter().map(|(_, case)| case.marks).collect(),
        ta_marks: assignment.ta_marks.clone(),
    })
}

fn play_case(
    assignment: &Assignment,
    case: &Case,
    executable: &Executable,
    launcher: &mut Launcher,
) -> Result<Finding> {
    let by_language = if executable.prompts_on_stderr { Stderr::Merged } else { Stderr::Shown };
    let stderr = assignment.stderr.unwrap_or(by_language);
    let player: &dyn Player = &case.transcript;
    let run = play(Stage { executable, limits: assignment.limits, stderr }, player, launcher)?;
    let expected = player.expected(&run)?;
    let judgement = judge(&expected, &run, &assignment.policy, stderr);
    Ok(Finding::Played(Box::new(Played { description: expected.description, run, judgement })))
}

fn case_row(group: &Group, case: &Case, finding: Finding) -> Row {
    Row {
        name: case.name.clone(),
        group: group.name.clone(),
        credit: group.credit,
        worth: case.marks,
        public: case.public,
        hint: case.hint.clone(),
        finding,
    }
}

/// A program that could not be built gets a row, so that the reason is given once.
fn build_row(assignment: &Assignment, program: usize, built: &Built) -> Option<Row> {
    let why = built.result.as_ref().err().filter(|why| !matches!(why, NotBuilt::NotGiven))?;
    let counts = |group: &Group| group.program == program && group.credit == Credit::Marks;
    Some(Row {
        name: format!("build/{}", assignment.programs[program].name),
        group: "build".to_owned(),
        credit: if assignment.groups.iter().any(counts) { Credit::Marks } else { Credit::Advice },
        worth: Marks::ZERO,
        public: true,
        hint: None,
        finding: Finding::NotBuilt(why.clone()),
    })
}

fn naming_notes(built: &Built) -> impl Iterator<Item = String> {
    let files = built.sources.iter().flat_map(|sources| &sources.files);
    files.filter_map(|file| file.misnamed.as_ref()).map(|(own, wanted)| {
        format!(
            "There is no {wanted}, so {} was marked instead. Rename it before you hand in.",
            quote(own)
        )
    })
}
