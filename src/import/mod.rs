//! Another tool's suite in, an assignment out.
//!
//! Each format is read into a [`Suite`], and that is written as a manifest and transcripts.
//! docs/import.md says what becomes of each format.

mod autotest;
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
mod python_string;
mod recognise;
mod run;
mod starter;
mod suite;
mod unit_tests;
mod workflow;

use std::path::{Path, PathBuf};

pub use suite::LeftOut;
use suite::Suite;

use crate::assignment::{Assignment, Folder, LARGEST_TRANSCRIPT, MANIFEST, Marks, transcript_file};
use crate::error::{Error, Result};
use crate::files::write_all_new;
use crate::mark::with_all_tests;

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
pub fn import(path: &Path, folder: &Path, wants_sandbox: bool) -> Result<Imported> {
    let mut suite = recognise::read(path, wants_sandbox)?;
    suite.make_names_safe();
    let mut cases = suite.groups.iter().map(|group| group.cases.len()).sum::<usize>()
        + suite.tested_groups.len();
    if cases > 0 {
        match with_all_tests(write(&suite, folder)?) {
            Ok(assignment) => cases = assignment.cases().count(),
            Err(error) => {
                suite.notes.push(format!("Its unit tests cannot be run yet: {}", error.message))
            }
        }
    }
    Ok(Imported {
        format: suite.format,
        folder: folder.to_owned(),
        cases,
        marks: suite
            .groups
            .iter()
            .map(|group| group.marks)
            .chain(suite.tested_groups.iter().map(|(_, marks)| *marks))
            .sum(),
        notes: suite.notes,
        left_out: suite.left_out,
    })
}

fn write(suite: &Suite, folder: &Path) -> Result<Assignment> {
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
    files.extend(suite.files.iter().cloned());
    write_all_new(folder, &files)?;
    drop(files);
    // Whatever `check` would refuse is better heard of now.
    Assignment::load(Folder::Disk(folder.to_owned()))
}
