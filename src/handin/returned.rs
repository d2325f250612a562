//! The feedback that staff return: a file in each student's own folder.

use std::path::Path;
use std::{fs, io};

use serde::Deserialize;

use super::published::Published;
use crate::class::Status;
use crate::error::{Error, Result};
use crate::files::{self, read_limited};

const FEEDBACK: &str = "feedback.txt";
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
        if !published.is_private() {
            return Err(Error::input(
                "this disk has no access lists, so marks cannot be kept private",
            )
            .help("send each student their file from feedback/ yourself"));
        }
        for (id, feedback) in &self.0 {
            let own = published.own_folders().of(id);
            match feedback {
                Some(feedback) if own.is_dir() => files::replace(&own.join(FEEDBACK), feedback)?,
                _ => drop(fs::remove_file(own.join(FEEDBACK))),
            }
        }
        Ok(())
    }
}

impl Published {
    /// `None` until staff return it.
    pub fn feedback_for(&self, student: &str) -> Result<Option<String>> {
        let path = self.own_folders().of(student).join(FEEDBACK);
        match read_limited(&path, LARGEST) {
            Ok(bytes) => Ok(Some(String::from_utf8_lossy(&bytes).into_owned())),
            Err(why) if why.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(why) => Err(Error::unreadable(&path, why).help("tell your TA")),
        }
    }
}
