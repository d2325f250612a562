//! A collection: a folder for each student, and `collected.json`, which `grade` takes its times from.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::course::find_zone;
use super::ledger::Ledger;
use super::published::{Published, files_in};
use super::replace::replace_folder;
use super::{FORMAT, HandIn, check_format};
use crate::class::{Flag, Intake, Moment, Student, StudentWork, Table, Unpacked, Work};
use crate::error::{Cannot, Error, Result};
use crate::files::{self, entries, read_all, read_limited};
use crate::sys::set_mode;
use crate::text::count;

const INDEX: &str = "collected.json";

#[derive(Serialize, Deserialize)]
struct CollectionV1 {
    format: u32,
    assignment: String,
    /// The course's, in which days late are counted.
    #[serde(default)]
    zone: Option<String>,
    /// The assignment's folder within the course's.
    #[serde(default)]
    published: Option<PathBuf>,
    students: Vec<StudentV1>,
    /// What seemed wrong in the course file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct StudentV1 {
    id: String,
    name: String,
    section: String,
    due: Timestamp,
    /// The one that counts.
    submission: Option<HandIn>,
}

/// Collecting into the same folder again brings it up to date.
pub(super) fn write(
    published: &Published,
    roster: &Path,
    kept: &Path,
    out: &Path,
) -> Result<usize> {
    check_overwritable(out, &published.name)?;
    fs::create_dir_all(out)
        .and_then(|()| set_mode(out, 0o700))
        .cannot(format_args!("make {}", out.display()))?;
    let students = students(published, roster)?;
    let collection = CollectionV1 {
        format: FORMAT,
        assignment: published.name.clone(),
        zone: published.course.zone.iana_name().map(str::to_owned),
        published: published.folder.canonicalize().ok(),
        students,
        warnings: published.course.oddities(),
    };
    // The index goes first, so that a collection which is cut short can be made again.
    files::replace(
        &out.join(INDEX),
        &serde_json::to_vec_pretty(&collection).cannot("write the index")?,
    )?;
    for StudentV1 { id, submission, .. } in &collection.students {
        match submission {
            Some(it) => replace_folder(&out.join(id), &files_in(kept, it)?)?,
            None => drop(fs::remove_dir_all(out.join(id))),
        }
    }
    Ok(collection.students.iter().filter(|student| student.submission.is_some()).count())
}

/// `out` must be new, empty, or an earlier collection of this assignment with nothing added.
fn check_overwritable(out: &Path, assignment: &str) -> Result<()> {
    let is_empty = out.read_dir().map_or(!out.exists(), |mut entries| entries.next().is_none());
    let earlier = read(out)?.filter(|earlier| earlier.assignment == assignment);
    if let Some(added) = earlier.as_ref().and_then(|earlier| additions(out, earlier).pop()) {
        return Err(Error::input(format!(
            "{} was not collected, and could be overwritten",
            out.join(added).display()
        ))
        .help("hand it in with `exerciser course submit`, and move it away"));
    }
    if !is_empty && earlier.is_none() {
        return Err(Error::input(format!(
            "{} holds something else, and nothing was written",
            out.display()
        ))
        .help("give --out a new folder"));
    }
    Ok(())
}

/// Everyone who is enrolled. Their names come from `roster`, since the course file is public.
fn students(published: &Published, roster: &Path) -> Result<Vec<StudentV1>> {
    let roster = Table::read(roster, "id and name", |_| true)?;
    let names: BTreeMap<_, _> = roster
        .body()
        .map(|(_, cells)| (Table::cell(cells, Some(0)), Table::cell(cells, Some(1))))
        .collect();
    let mut students = Vec::new();
    for (id, section) in &published.course.students {
        let all = published.frozen(id);
        students.push(StudentV1 {
            id: id.clone(),
            name: names.get(id.as_str()).copied().unwrap_or_default().to_owned(),
            section: section.clone(),
            due: published.due(id),
            submission: published.counting(&all).map(|index| all[index].clone()),
        });
    }
    Ok(students)
}

/// The folders that someone has put in a collection by hand.
fn additions(folder: &Path, collection: &CollectionV1) -> Vec<String> {
    let folders = entries(folder).filter(|entry| entry.path().is_dir());
    let mut added = Vec::new();
    for name in folders.map(|entry| entry.file_name().to_string_lossy().into_owned()) {
        let is_collected =
            collection.students.iter().any(|it| it.id == name && it.submission.is_some());
        let is_results = folder.join(&name).join(".exerciser").exists();
        if !name.starts_with('.') && !is_collected && !is_results {
            added.push(name);
        }
    }
    added
}

fn read(folder: &Path) -> Result<Option<CollectionV1>> {
    let path = folder.join(INDEX);
    let Ok(bytes) = read_limited(&path, 100_000_000) else { return Ok(None) };
    let collection: CollectionV1 = serde_json::from_slice(&bytes)
        .map_err(|why| Error::unreadable(&path, why).help("collect it again"))?;
    check_format(collection.format, &path)?;
    Ok(Some(collection))
}

/// `None` if `folder` is no collection.
pub fn intake(folder: &Path) -> Result<Option<Intake>> {
    let Some(collection) = read(folder)? else { return Ok(None) };
    let mut ignored = Vec::new();
    for name in additions(folder, &collection) {
        ignored.push(format!(
            "{name}, which was not collected: hand it in with `exerciser course submit`"
        ));
    }
    let zone = collection.zone.as_deref().map(find_zone).transpose()?;
    let changed = changed_since(&collection);
    let mut warnings = collection.warnings;
    if !changed.is_empty() {
        warnings.push(format!(
            "The course folder has changed for {} since this was collected. \
             Run `exerciser course collect` again, and then this.",
            count(changed.len(), "student")
        ));
    }
    let students_work = collection.students.into_iter().map(|student| {
        let flags = Vec::from_iter(changed.contains(&student.id).then_some(Flag::NotCollected));
        StudentWork { flags, ..student_work(folder, student, zone.clone()) }
    });
    let students_work = students_work.collect();
    Ok(Some(Intake { kind: "a course's collection", students_work, ignored, warnings }))
}

/// The students for whom collecting again would give something else. There are none if the course folder
/// is out of reach, as it is from another machine.
fn changed_since(collection: &CollectionV1) -> BTreeSet<String> {
    let published = collection.published.as_deref().and_then(|folder| Published::at(folder).ok());
    let published = published.filter(|published| !Ledger::is_shut(&published.folder));
    let Some(published) = published else { return BTreeSet::new() };
    let mut all = published.ledger.submissions.clone();
    let _ = published.scan(
        |_| true,
        |new, _| {
            all.push(new);
            Ok(())
        },
    );
    all.sort_by_key(|submission| submission.time);
    let collected: BTreeMap<_, _> =
        collection.students.iter().map(|then| (&then.id, then)).collect();
    let changed = published.course.students.keys().filter(|id| {
        let own: Vec<_> =
            all.iter().filter(|submission| submission.student == **id).cloned().collect();
        let now = published.counting(&own).map(|index| &own[index]);
        let then = collected.get(id).and_then(|then| Some((then.submission.as_ref()?, then.due)));
        match (then, now) {
            (Some((then, due)), Some(now)) => {
                let due_now = published.due(id);
                then.file != now.file || (due != due_now && then.time > due.min(due_now))
            }
            (then, now) => then.is_some() || now.is_some(),
        }
    });
    changed.cloned().collect()
}

fn student_work(folder: &Path, student: StudentV1, zone: Option<TimeZone>) -> StudentWork {
    let StudentV1 { id, name, section, due, submission } = student;
    let own = folder.join(&id);
    let work = match submission {
        Some(_) => Work::Files(Box::new(move || read_files(&own))),
        None => Work::Nothing,
    };
    StudentWork {
        student: Student { id, name, section, other_ids: Vec::new() },
        is_matched: true,
        work,
        // What staff hand in is never late.
        handed_in: submission
            .map(|it| Moment::Exact(if it.by.is_some() { it.time.min(due) } else { it.time })),
        due: Some(Moment::Exact(due)),
        zone,
        ..StudentWork::default()
    }
}

fn read_files(folder: &Path) -> std::result::Result<Unpacked, String> {
    match read_all(folder) {
        Ok(files) if folder.is_dir() => Ok(Unpacked { files, archives: Vec::new() }),
        _ => Err("The collected files cannot be read, and must be collected again.".to_owned()),
    }
}
