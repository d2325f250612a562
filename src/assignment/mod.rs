//! A manifest and its transcripts in, a validated [`Assignment`] out.
//!
//! docs/manifest.md describes every key.

mod cases;
mod folder;
mod manifest;
mod marks;
mod rules;
mod source;
mod validate;

pub use folder::{EmbeddedFiles, Folder};
pub use manifest::{Build, Construct, Habit, Returns, Signature, TaMarks};
pub use marks::Marks;
pub use rules::{Check, Rule};

use std::path::PathBuf;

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
    /// What its programs and its compiler may read beyond the system.
    pub granted: Vec<PathBuf>,
    /// `None` leaves the choice to the program's language.
    pub stderr: Option<Stderr>,
    pub pin_rand: bool,
    pub policy: Policy,
    pub groups: Vec<Group>,
    pub rules: Vec<Rule>,
    pub ta_marks: Vec<TaMarks>,
}

pub struct Program {
    pub name: String,
    /// The files that a student is told to hand in. Never empty.
    pub sources: Vec<String>,
    /// The course's own `main`, which is linked with the student's functions.
    pub driver: Option<CourseFile>,
    /// Text, in lower case, by which a misnamed file is known to be this program.
    pub clue: Option<String>,
    /// The program that is marked as this one too, if only that was handed in.
    pub stand_in: Option<usize>,
}

/// A source file from the assignment's own folder.
#[derive(Debug, Clone, PartialEq)]
pub struct CourseFile {
    pub name: String,
    pub bytes: Vec<u8>,
}

pub struct Group {
    pub name: String,
    /// An index into [`Assignment::programs`].
    pub program: usize,
    pub credit: Credit,
    /// The rules that must hold for its cases to be run.
    pub requires: Vec<String>,
    pub cases: Vec<Case>,
}

/// How a row counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Credit {
    Earns(Total),
    /// Its worth is taken off if it fails.
    Deducts(Total),
    /// Findings are shown, and cost nothing.
    Advice,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Total {
    Main,
    /// Extra credit, which is kept apart. Not earning it is no loss.
    Extra,
}

impl Credit {
    pub fn total(self) -> Option<Total> {
        match self {
            Self::Earns(total) | Self::Deducts(total) => Some(total),
            Self::Advice => None,
        }
    }
}

pub struct Case {
    pub name: String,
    pub marks: Marks,
    pub public: bool,
    pub hint: Option<String>,
    pub script: Script,
}

pub enum Script {
    Snapshot { transcript: Transcript, seed: u32 },
    Refereed(Brief),
}

/// What a case asks of a referee. Only the referee can tell whether it makes sense.
pub struct Brief {
    pub referee: String,
    pub goal: String,
    /// The manifest's path and line, for errors.
    pub written_at: (String, usize),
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
