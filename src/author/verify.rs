//! An assignment's own tests: its cases against its reference, and its marks against its samples.

use std::path::PathBuf;

use super::pending;
use crate::assignment::{
    Assignment, Credit, MANIFEST, Marks, Program, Sample, Script, Total, transcript_file,
};
use crate::build::Reference;
use crate::diagnose::{Reader, message};
use crate::dialogue::{Recording, Reply, Stderr};
use crate::error::Result;
use crate::judge::{Comparison, Fact, Learning, statements};
use crate::mark::{Marker, Selection};
use crate::results::{Finding, Results, Row, Skipped, Verdict};
use crate::submission::Submission;
use crate::text::decode;

pub struct Verification {
    pub assignment: String,
    /// The cases and the rules, then the orphans, the samples and the total.
    pub checks: Vec<Checked>,
    /// How many of those are cases and rules.
    pub replayed: usize,
    /// The marks that can be earned, the extra credit, and those that a TA gives.
    pub marks: [Marks; 3],
    /// The names of the facts that the reference never stated. A mistyped pattern is one, and it
    /// lets wrong answers through as slips.
    pub unseen_facts: Vec<String>,
    /// What each program's cases teach, with its name. It is left out while any of them is wrong, and
    /// where the judge is literal.
    pub learnings: Vec<(String, Learning)>,
}

pub struct Checked {
    pub name: String,
    /// The file to mend.
    pub file: String,
    pub drift: Option<Drift>,
}

/// What is wrong.
pub enum Drift {
    /// The stored snapshot, what it would now be, and where that was written.
    Changed { old: String, new: String, pending: Option<PathBuf> },
    /// Something that no snapshot can or should record.
    Broken(String),
}

impl Verification {
    pub fn is_clean(&self) -> bool {
        self.checks.iter().all(|checked| checked.drift.is_none())
    }
}

pub fn verify(marker: &mut Marker<'_>) -> Result<Verification> {
    let assignment = marker.examiner.assignment;
    let results = mark_reference(marker)?;
    // The reference need not follow advice, but a rule that cannot be checked is no advice at all.
    let counted = results.rows.iter().filter(|row| {
        row.played().is_some()
            || row.credit != Credit::Advice
            || matches!(row.finding, Finding::Skipped(Skipped::NotInLanguage(_)))
    });
    let mut checks: Vec<_> =
        counted.map(|row| check_row(assignment, row)).collect::<Result<_>>()?;
    let replayed = checks.len();
    let are_cases_true = checks.iter().all(|checked| checked.drift.is_none());
    checks.extend(assignment.orphans.iter().map(|case| orphan(assignment, case)));
    for sample in &assignment.samples {
        match check_sample(marker, sample) {
            // A sample cannot be marked where the reference crashes, which is what there is to mend.
            Err(_) if !are_cases_true => {}
            checked => checks.push(checked?),
        }
    }
    let ta_marks = assignment.ta_marks.iter().map(|ta| ta.marks).sum();
    let marks = [assignment.worth(Total::Main), assignment.worth(Total::Extra), ta_marks];
    checks.extend(assignment.total.map(|stated| {
        let sum = assignment.out_of();
        let problem = format!("The manifest says total = {stated}, and its groups, rules and TA marks add up to {sum}.");
        in_manifest(assignment, "total".to_owned(), (sum != stated).then_some(problem))
    }));

    let is_judged_by_facts = |row: &&Row| {
        assignment.cases().any(|(group, case)| case.name == row.name && group.comparison.is_none())
    };
    let runs = results.rows.iter().filter(is_judged_by_facts).filter_map(Row::played);
    let runs: Vec<&Recording> = runs.map(|played| &*played.run).collect();
    let facts = &assignment.policy.facts;
    let programs = assignment
        .programs
        .iter()
        .enumerate()
        .filter(|_| are_cases_true && assignment.lessons.is_on);
    let learnings = programs.map(|(index, program)| {
        (program.name.clone(), without_replies(assignment.learn(index), program))
    });
    Ok(Verification {
        assignment: assignment.name.clone(),
        unseen_facts: unseen_facts(facts, &runs),
        learnings: learnings.filter(|(_, learning)| !learning.forms.is_empty()).collect(),
        checks,
        replayed,
        marks,
    })
}

/// What a call comes to must be right, whatever is learnt of it.
fn without_replies(mut learning: Learning, program: &Program) -> Learning {
    learning.forms.retain(|form| !program.takes_calls() || Reply::of_line(&form.example).is_none());
    learning
}

/// Nothing is forgiven: the cases are the reference's own words.
fn mark_reference(marker: &mut Marker<'_>) -> Result<Results> {
    let assignment = marker.examiner.assignment;
    let reference = Reference::require(assignment, marker.workers[0].launcher()?)?;
    marker.examiner.policy.forgive_nothing();
    let results = marker.mark(
        &reference.submission,
        &Selection { is_reference: true, ..Selection::everything() },
    )?;
    marker.examiner.policy = assignment.policy.clone();
    let not_built = results.rows.iter().find_map(|row| match &row.finding {
        Finding::NotBuilt(why) => Some(reference.refusal(why)),
        _ => None,
    });
    not_built.map_or(Ok(results), Err)
}

fn unseen_facts(facts: &[Fact], runs: &[&Recording]) -> Vec<String> {
    let mut unseen: Vec<String> = facts.iter().map(|fact| fact.name.clone()).collect();
    for run in runs.iter().filter(|_| !facts.is_empty()) {
        let streams =
            run.exchanges.iter().flat_map(|exchange| [&exchange.stdout, &exchange.stderr]);
        for output in streams.chain(run.files.iter().map(|(_, content)| content)) {
            let stated = statements(facts, &decode(output), true);
            unseen.retain(|name| stated.iter().all(|statement| statement.fact.name != *name));
        }
    }
    unseen
}

fn check_row(assignment: &Assignment, row: &Row) -> Result<Checked> {
    let differs = row
        .played()
        .map_or(row.verdict() != Verdict::Pass, |played| played.judgement.fault.is_some());
    let mut checked =
        in_manifest(assignment, row.name.clone(), differs.then(|| message(row, Reader::Author)));
    let has_bug = row.bug().is_some() && row.played().is_some_and(|it| it.run.exception.is_none());
    let place = assignment
        .cases()
        .find(|(_, case)| case.name == row.name && case.repeats.is_none() && !has_bug);
    let Some((group, Script::Snapshot(transcript))) =
        place.map(|(group, case)| (group, &case.script))
    else {
        return Ok(checked);
    };
    checked.file = assignment.folder.show(&transcript_file(&row.name));
    // A pending snapshot that `record` made has other input, and is still waiting for its review.
    if !differs && pending::is_another_take(&assignment.folder, &row.name, transcript) {
        return Ok(checked);
    }
    let with_stderr = assignment.stderr == Some(Stderr::Compared);
    let changed =
        row.played().filter(|_| differs && group.comparison.is_none_or(Comparison::expects_all));
    let updated = changed.and_then(|played| pending::updated(transcript, &played.run, with_stderr));
    let pending = pending::store(&assignment.folder, &row.name, updated.as_ref())?;
    if let Some(new) = updated {
        checked.drift =
            Some(Drift::Changed { old: transcript.to_string(), new: new.to_string(), pending });
    }
    Ok(checked)
}

fn orphan(assignment: &Assignment, case: &str) -> Checked {
    let problem =
        "No group has this case, so it is never run. Add it to a group's `cases`, or delete it.";
    Checked {
        name: case.to_owned(),
        file: assignment.folder.show(&transcript_file(case)),
        drift: Some(Drift::Broken(problem.to_owned())),
    }
}

fn check_sample(marker: &mut Marker<'_>, sample: &Sample) -> Result<Checked> {
    let assignment = marker.examiner.assignment;
    let spare = marker.workers[0].launcher()?.new_folder()?;
    let path = assignment.folder.on_disk(spare.path())?.join(&sample.path);
    if !path.exists() {
        return Ok(in_manifest(
            assignment,
            sample.path.clone(),
            Some("There is no such sample. Mend its `path`.".to_owned()),
        ));
    }
    let results = marker.mark(&Submission::files(&[path])?, &Selection::everything())?;
    let stated =
        [(Total::Main, Some(sample.marks), "marks"), (Total::Extra, sample.extra, "extra")];
    let problem =
        stated.into_iter().find_map(|(total, stated, key)| mismatch(&results, total, stated?, key));
    Ok(in_manifest(assignment, sample.path.clone(), problem))
}

/// The marks may be stated exactly, or as a report shows them.
fn mismatch(results: &Results, total: Total, stated: Marks, key: &str) -> Option<String> {
    let earned = results.earned(total);
    (earned != stated && earned.rounded(results.possible(total)) != stated).then(|| {
        format!(
            "This sample earns {earned}, and the manifest says {key} = {stated}. \
             `exerciser check --all` on it shows why."
        )
    })
}

fn in_manifest(assignment: &Assignment, name: String, problem: Option<String>) -> Checked {
    Checked { name, file: assignment.folder.show(MANIFEST), drift: problem.map(Drift::Broken) }
}
