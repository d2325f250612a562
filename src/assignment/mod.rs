//! A manifest and its transcripts in, a validated [`Assignment`] out.
//!
//! docs/manifest.md describes every key.

mod cases;
mod folder;
mod manifest;
mod marks;
mod source;
mod validate;

pub use folder::{EmbeddedFiles, Folder};
pub use manifest::{Build, TaMarks};
pub use marks::Marks;

use crate::error::Result;
use crate::judge::Policy;
use crate::sys::{Limits, Stderr};
use crate::transcript::Transcript;

pub const MANIFEST: &str = "assignment.toml";

pub struct Assignment {
    pub name: String,
    pub title: String,
    pub folder: Folder,
    /// The subfolder that holds a model submission.
    pub reference: Option<String>,
    pub build: Build,
    /// Never empty.
    pub programs: Vec<Program>,
    /// `output` is the allowance beyond what a case expects.
    pub limits: Limits,
    /// `None` leaves the choice to the program's language.
    pub stderr: Option<Stderr>,
    pub policy: Policy,
    pub groups: Vec<Group>,
    pub ta_marks: Vec<TaMarks>,
}

pub struct Program {
    pub name: String,
    /// The files that a student is told to hand in. Never empty.
    pub sources: Vec<String>,
}

pub struct Group {
    pub name: String,
    /// An index into [`Assignment::programs`].
    pub program: usize,
    pub credit: Credit,
    pub cases: Vec<Case>,
}

/// How a row counts towards the total.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Credit {
    Marks,
    /// Findings are shown, and cost nothing.
    Advice,
}

pub struct Case {
    pub name: String,
    pub marks: Marks,
    pub public: bool,
    pub hint: Option<String>,
    pub transcript: Transcript,
}

impl Assignment {
    pub fn load(folder: Folder) -> Result<Self> {
        let source = source::Source::read(&folder)?;
        validate::validate(source.parse()?, &source, folder)
    }

    /// Every case, in order, with its group.
    pub fn cases(&self) -> impl Iterator<Item = (&Group, &Case)> {
        self.groups.iter().flat_map(|group| group.cases.iter().map(move |case| (group, case)))
    }
}

/// The path, within its assignment, of the transcript of the case with this name.
pub fn transcript_file(case: &str) -> String {
    format!("{}/{case}{}", cases::FOLDER, cases::EXTENSION)
}
