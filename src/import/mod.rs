//! Another tool's suite in, an assignment out.
//!
//! Each format is read into a [`Suite`], and that is written as a manifest and transcripts.
//! docs/import.md says what becomes of each format.

mod check50;
mod classroom;
mod command;
mod document;
mod kattis;
mod listing;
mod manifest;
mod names;
mod pairs;
mod programs;
mod run;
mod starter;
mod suite;

use std::path::{Path, PathBuf};

pub use suite::LeftOut;
use suite::Suite;

use crate::assignment::{Assignment, Folder, LARGEST_TRANSCRIPT, MANIFEST, Marks, transcript_file};
use crate::error::{Error, Result};
use crate::files::write_all_new;

/// Where a folder keeps a suite that is one file.
const SUITE_FILES: [&str; 5] = [
    ".cs50.yaml",
    ".cs50.yml",
    ".github/classroom/autograding.json",
    "classroom/autograding.json",
    "autograding.json",
];

/// What came of an import.
pub struct Imported {
    /// What the suite was taken for, in words.
    pub format: &'static str,
    pub folder: PathBuf,
    /// With none, nothing was written.
    pub cases: usize,
    pub marks: Marks,
    /// What the author should know about the cases that were converted.
    pub notes: Vec<String>,
    pub left_out: Vec<LeftOut>,
}

/// Converts the suite at `path`, and writes the assignment into `folder`.
pub fn import(path: &Path, folder: &Path) -> Result<Imported> {
    let mut suite = read(path)?;
    suite.make_names_safe();
    let cases = suite.groups.iter().map(|group| group.cases.len()).sum();
    if cases > 0 {
        write(&suite, folder)?;
    }
    Ok(Imported {
        format: suite.format,
        folder: folder.to_owned(),
        cases,
        marks: suite.groups.iter().map(|group| group.marks).sum(),
        notes: suite.notes,
        left_out: suite.left_out,
    })
}

fn read(path: &Path) -> Result<Suite> {
    let metadata = path.metadata().map_err(|why| Error::unreadable(path, why))?;
    if !metadata.is_dir() {
        return read_file(path);
    }
    let mut files = SUITE_FILES.iter().map(|name| path.join(name)).filter(|file| file.is_file());
    let Some(file) = files.next() else {
        return pairs::read(path)?.ok_or_else(|| unrecognised(path));
    };
    let mut suite = read_file(&file)?;
    for other in files {
        suite.leave_out(other.display(), "it is a second suite: import it by its own path");
    }
    Ok(suite)
}

fn read_file(file: &Path) -> Result<Suite> {
    match file.extension().map(|it| it.to_string_lossy().to_lowercase()).as_deref() {
        Some("yaml" | "yml") => check50::read(file),
        Some("json") => classroom::read(file),
        _ => Err(unrecognised(file)),
    }
}

fn unrecognised(path: &Path) -> Error {
    Error::input(format!("found no suite in {}", path.display())).help(
        "name a folder of NAME.in files with NAME.out or NAME.ans, check50's .cs50.yaml, \
         or GitHub Classroom's .github/classroom/autograding.json",
    )
}

fn write(suite: &Suite, folder: &Path) -> Result<()> {
    let name = folder.file_name().map_or("imported".into(), |name| name.to_string_lossy());
    let mut files = vec![(MANIFEST.to_owned(), manifest::text(suite, &name)?.into_bytes())];
    for group in &suite.groups {
        for case in &group.cases {
            let text = case.transcript.to_string();
            if text.len() > LARGEST_TRANSCRIPT {
                let message = format!("{} is too large for a case", case.transcript.description);
                return Err(Error::input(message).help("move it out of the suite"));
            }
            files.push((transcript_file(&group.full_name(case)), text.into_bytes()));
        }
    }
    for (name, bytes) in &suite.provided {
        files.push((format!("{}/{name}", manifest::PROVIDED), bytes.clone()));
    }
    write_all_new(folder, &files)?;
    drop(files);
    // Whatever `check` would refuse is better heard of now.
    Assignment::load(Folder::Disk(folder.to_owned())).map(drop)
}
