//! Replaying every case on the reference.

use std::path::PathBuf;

use super::pending;
use crate::assignment::{Assignment, Credit, MANIFEST, Script};
use crate::compile::{NotBuilt, Submission};
use crate::error::{Error, Result};
use crate::judge::{Fact, statements};
use crate::mark::{Finding, Marker, Row, Selection, Sheet, Verdict};
use crate::sys::Stderr;
use crate::text::decode;

pub struct Verification {
    pub cases: Vec<Checked>,
    /// The names of the facts that the reference never stated. A mistyped pattern is one, and it
    /// lets wrong answers through as slips.
    pub unseen_facts: Vec<String>,
}

pub struct Checked {
    pub case: String,
    pub drift: Option<Drift>,
}

/// How the reference has parted from a case.
pub enum Drift {
    /// The stored snapshot, what it would now be, and where that was written.
    Changed { old: String, new: String, pending: Option<PathBuf> },
    /// The reference failed in a way that no snapshot can or should record.
    Broken(String),
}

/// The assignment's policy should forgive nothing: the cases are the reference's own words.
pub fn verify(marker: &mut Marker<'_>) -> Result<Verification> {
    let sheet = mark_reference(marker)?;
    let counted =
        sheet.rows.iter().filter(|row| row.played().is_some() || row.credit != Credit::Advice);
    let cases = counted.map(|row| check(marker.examiner.assignment, row)).collect::<Result<_>>()?;
    Ok(Verification {
        cases,
        unseen_facts: unseen_facts(&marker.examiner.assignment.policy.facts, &sheet),
    })
}

fn unseen_facts(facts: &[Fact], sheet: &Sheet) -> Vec<String> {
    let mut unseen: Vec<String> = facts.iter().map(|fact| fact.name.clone()).collect();
    for run in sheet.rows.iter().filter_map(Row::played).map(|played| &played.run) {
        let streams =
            run.exchanges.iter().flat_map(|exchange| [&exchange.stdout, &exchange.stderr]);
        for output in streams.chain(run.files.iter().map(|(_, content)| content)) {
            let stated = statements(facts, &decode(output), true);
            unseen.retain(|name| stated.iter().all(|statement| statement.fact.name != *name));
        }
    }
    unseen
}

fn mark_reference(marker: &mut Marker<'_>) -> Result<Sheet> {
    let assignment = marker.examiner.assignment;
    let manifest = assignment.folder.show(MANIFEST);
    let spare = marker.pool.launcher()?.new_folder()?;
    let home = assignment.folder.on_disk(spare.path())?;
    let reference =
        assignment.reference.as_ref().map(|name| home.join(name)).filter(|path| path.is_dir());
    let reference = reference.ok_or_else(|| {
        Error::input(format!("{manifest}: there is no reference to replay the cases on"))
            .help("put a model solution in a subfolder, and name that: reference = \"reference\"")
    })?;
    let sheet = marker.mark(&Submission::folder(&reference)?, &Selection::everything())?;
    let not_built = sheet.rows.iter().find_map(|row| match &row.finding {
        Finding::NotBuilt(NotBuilt::Rejected(errors)) => {
            Some(format!("does not compile:\n{}", errors.trim_end()))
        }
        Finding::NotBuilt(NotBuilt::Missing { file, .. }) => Some(format!("has no {file}")),
        _ => None,
    });
    match not_built {
        Some(why) => Err(Error::input(format!("the reference {why}"))
            .help(format!("mend it in {}", reference.display()))),
        None => Ok(sheet),
    }
}

fn check(assignment: &Assignment, row: &Row) -> Result<Checked> {
    let differs = row
        .played()
        .map_or(row.verdict() != Verdict::Pass, |played| played.judgement.fault.is_some());
    let mut drift = differs.then(|| Drift::Broken(row.message()));
    let script =
        assignment.cases().find(|(_, case)| case.name == row.name).map(|(_, case)| &case.script);
    if let Some(Script::Snapshot(transcript)) = script {
        let with_stderr = assignment.stderr == Some(Stderr::Compared);
        let changed = row.played().filter(|_| differs);
        let updated =
            changed.and_then(|p| pending::updated(transcript, &p.run, &p.judgement, with_stderr));
        let pending = pending::store(&assignment.folder, &row.name, updated.as_ref())?;
        if let Some(new) = updated {
            drift =
                Some(Drift::Changed { old: transcript.to_string(), new: new.to_string(), pending });
        }
    }
    Ok(Checked { case: row.name.clone(), drift })
}
