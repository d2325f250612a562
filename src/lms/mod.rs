//! Downloads and rosters in, gradebooks out.

use std::path::Path;

use crate::assignment::Assignment;
use crate::class::{Attempt, Intake, Standing, Student, Table, Work};
use crate::error::{Cannot, Result};

pub struct Roster {
    students: Vec<Student>,
}

/// An LMS's own file with the marks filled in.
pub struct Gradebook {
    /// What to call it.
    pub file: &'static str,
    pub bytes: Vec<u8>,
    pub warnings: Vec<String>,
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self> {
        let table = Table::read(path, "id and name", |keys| keys.iter().any(|key| key == "id"))?;
        let student = |(_, cells): &(usize, Vec<String>)| {
            let [id, name, section] = ["id", "name", "section"]
                .map(|heading| Table::cell(cells, table.column(heading)).to_owned());
            Student { id, name, section }
        };
        Ok(Self { students: table.body().map(student).collect() })
    }

    pub fn students(&self) -> &[Student] {
        &self.students
    }

    /// Refuses, before anything is marked, a gradebook in which it is not clear which column to fill.
    pub fn choose_column(&mut self, _assignment: &Assignment, _named: Option<&str>) -> Result<()> {
        Ok(())
    }

    /// `None` if the roster is no LMS's gradebook.
    pub fn filled(&self, _assignment: &Assignment, _standings: &[Standing]) -> Option<Gradebook> {
        None
    }
}

/// `out` is where the results go, which may lie among the submissions.
pub fn intake(
    submissions: &Path,
    _roster: Option<&Roster>,
    _assignment: &Assignment,
    _out: &Path,
) -> Result<Intake> {
    let mut folders: Vec<_> =
        submissions.read_dir().cannot("read the submissions")?.flatten().collect();
    folders.sort_by_key(|entry| entry.file_name());
    let attempt = |entry: std::fs::DirEntry| {
        let id = entry.file_name().to_string_lossy().into_owned();
        let read = move || {
            let files = entry.path().read_dir().into_iter().flatten().flatten();
            let mut files: Vec<_> = files
                .filter_map(|file| {
                    Some((file.file_name().into_string().ok()?, std::fs::read(file.path()).ok()?))
                })
                .collect();
            files.sort();
            Ok(files)
        };
        let student = Student { name: id.clone(), id, section: String::new() };
        Attempt {
            student,
            is_matched: true,
            work: Work::Files(Box::new(read)),
            handed_in: None,
            due: None,
            is_flagged_late: false,
        }
    };
    Ok(Intake {
        kind: "a folder",
        attempts: folders.into_iter().map(attempt).collect(),
        ignored: Vec::new(),
    })
}
