//! The feedback that staff return: a file for each student, which nobody else can read.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use serde::Deserialize;

use super::published::Published;
use crate::class::Status;
use crate::error::{Cannot, Error, Result};
use crate::files::read_limited;
use crate::sys::account::{share_with, user_called};
use crate::sys::set_mode;

const MARKS: &str = "marks";
const LARGEST: usize = 100_000_000;

/// What is needed of a student's JSON report.
#[derive(Deserialize)]
struct ReportV1 {
    assignment: String,
    student: StudentV1,
}

#[derive(Deserialize)]
struct StudentV1 {
    status: String,
    total: Option<f64>,
}

/// Each enrolled student, with their feedback if their total is final.
pub struct Returned(pub Vec<(String, Option<Vec<u8>>)>);

impl Returned {
    /// `marks` is a folder that `grade` wrote.
    pub fn read(published: &Published, marks: &Path) -> Result<Self> {
        let mut all = Vec::new();
        let mut is_for_this = false;
        for id in published.course.students.keys() {
            let report = read_limited(&marks.join(format!("students/{id}.json")), LARGEST).ok();
            let report = report.and_then(|bytes| serde_json::from_slice::<ReportV1>(&bytes).ok());
            let report = report.filter(|report| report.assignment == published.name);
            is_for_this |= report.is_some();
            let is_final = report.is_some_and(|ReportV1 { student, .. }| {
                student.total.is_some() && student.status != Status::Incomplete.to_string()
            });
            let path = marks.join(format!("feedback/{id}.txt"));
            let feedback = is_final.then(|| read_limited(&path, LARGEST)).transpose();
            let feedback = feedback.map_err(|why| Error::unreadable(&path, why))?;
            all.push((id.clone(), feedback));
        }
        if !is_for_this {
            let problem = format!("{} has no marks for `{}`", marks.display(), published.name);
            return Err(Error::input(problem).help("name the folder that was `grade`'s --out"));
        }
        Ok(Self(all))
    }

    /// Replaces whatever was returned before.
    pub fn write(&self, published: &Published) -> Result<()> {
        let folder = published.folder.join(MARKS);
        fs::create_dir_all(&folder)
            .and_then(|()| set_mode(&folder, 0o711))
            .cannot("make the folder of marks")?;
        for (id, feedback) in &self.0 {
            let path = folder.join(format!("{id}.txt"));
            let (Some(feedback), Some(reader)) = (feedback, user_called(id)) else {
                let _ = fs::remove_file(path);
                continue;
            };
            write_for(reader, &folder, &path, feedback)
                .cannot(format_args!("return {id}'s marks"))
                .map_err(|error| {
                    error.help("this needs a disk with access lists; else send feedback/ yourself")
                })?;
        }
        Ok(())
    }
}

/// The draft is its owner's alone until it is shared.
fn write_for(reader: u32, folder: &Path, path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(bytes)?;
    share_with(draft.as_file(), reader)?;
    draft.persist(path).map_err(io::Error::from).and_then(|file: File| file.sync_all())
}

impl Published {
    /// `None` until staff return it.
    pub fn feedback_for(&self, student: &str) -> Result<Option<String>> {
        let path = self.folder.join(MARKS).join(format!("{student}.txt"));
        match read_limited(&path, LARGEST) {
            Ok(bytes) => Ok(Some(String::from_utf8_lossy(&bytes).into_owned())),
            Err(why) if why.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(why) => Err(Error::unreadable(&path, why).help("tell your TA")),
        }
    }
}
