//! Replaying every case on the reference.

use std::path::PathBuf;

use super::pending;
use crate::assignment::{Assignment, Case, MANIFEST};
use crate::compile::{NotBuilt, Submission};
use crate::error::{Error, Result};
use crate::judge::Policy;
use crate::mark::{Finding, Progress, Row, Selection, Sheet, mark};
use crate::sys::{Pool, Stderr};

pub struct Checked {
    pub case: String,
    pub drift: Option<Drift>,
}

/// How the reference has parted from a case.
pub enum Drift {
    /// The stored snapshot, what it would now be, and where that was written.
    Changed { old: String, new: String, pending: Option<PathBuf> },
    /// The reference failed in a way that no snapshot should record.
    Broken(String),
}

pub fn verify(
    mut assignment: Assignment,
    pool: &mut Pool,
    progress: Progress<'_>,
) -> Result<Vec<Checked>> {
    // The cases are the reference's own words, so any difference at all is a change.
    assignment.policy = Policy::exact();
    let sheet = mark_reference(&assignment, pool, progress)?;
    let check = |((_, case), row)| check(&assignment, case, row);
    assignment.cases().zip(&sheet.rows).map(check).collect()
}

fn mark_reference(
    assignment: &Assignment,
    pool: &mut Pool,
    progress: Progress<'_>,
) -> Result<Sheet> {
    let manifest = assignment.folder.show(MANIFEST);
    let spare = pool.launcher()?.new_folder()?;
    let home = assignment.folder.on_disk(spare.path())?;
    let reference =
        assignment.reference.as_ref().map(|name| home.join(name)).filter(|path| path.is_dir());
    let reference = reference.ok_or_else(|| {
        Error::input(format!("{manifest}: there is no reference to replay the cases on"))
            .help("put a model solution in a subfolder, and name that: reference = \"reference\"")
    })?;
    let sheet = mark(
        assignment,
        &Submission::folder(&reference)?,
        &Selection::everything(),
        pool,
        progress,
    )?;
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

fn check(assignment: &Assignment, case: &Case, row: &Row) -> Result<Checked> {
    let changed = row.played().filter(|played| played.judgement.fault.is_some());
    let with_stderr = assignment.stderr == Some(Stderr::Compared);
    let updated =
        changed.and_then(|p| pending::updated(&case.transcript, &p.run, &p.judgement, with_stderr));
    let pending = pending::store(&assignment.folder, &case.name, updated.as_ref())?;
    let drift = changed.map(|_| match updated {
        Some(new) => {
            Drift::Changed { old: case.transcript.to_string(), new: new.to_string(), pending }
        }
        None => Drift::Broken(row.message()),
    });
    Ok(Checked { case: case.name.clone(), drift })
}
