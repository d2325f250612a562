//! A manifest and its transcripts in, a validated [`Assignment`] out.
//!
//! docs/manifest.md describes every key.

mod cases;
mod folder;
mod late;
mod manifest;
mod marks;
mod programs;
mod rules;
mod source;
mod validate;

pub use cases::{FOLDER as CASES, LARGEST_TRANSCRIPT};
pub use folder::{EmbeddedFiles, Folder};
pub use late::{LatePolicy, parse_time, parse_toml_time};
pub use manifest::{Build, Construct, Hidden, Inputs, Returns, Signature, SimpleCheck, TaMarks};
pub use marks::Marks;
pub use programs::{CourseFile, OwnReferee, Program, Recipe, names_a_program};
pub use rules::{Check, Rule};

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::dialogue::Stderr;
use crate::dialogue::Transcript;
use crate::error::{Error, Result};
use crate::judge::{Comparison, Policy};
use crate::sys::Limits;
use crate::text::quote;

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
    /// Whether its author has chosen its facts, even if as none.
    pub mentions_facts: bool,
    pub groups: Vec<Group>,
    pub rules: Vec<Rule>,
    pub ta_marks: Vec<TaMarks>,
    pub referees: Vec<OwnReferee>,
    /// What the author says that the marks add up to, a TA's included.
    pub total: Option<Marks>,
    pub samples: Vec<Sample>,
    pub inputs: Vec<Inputs>,
    pub late: Option<LatePolicy>,
    /// The folder that is handed in whole, in place of the programs' sources.
    pub submit_folder: Option<String>,
    /// What a student's bundle has left out.
    pub withheld: Hidden,
    /// The transcripts that are in no group.
    pub orphans: Vec<String>,
}

/// A submission whose marks the author has stated.
pub struct Sample {
    /// A file or a folder within the assignment.
    pub path: String,
    pub marks: Marks,
    pub extra: Option<Marks>,
}

pub struct Group {
    pub name: String,
    /// An index into [`Assignment::programs`].
    pub program: usize,
    pub credit: Credit,
    /// The rules that must hold, and the earlier groups that must pass, for its cases to count.
    pub requires: Vec<String>,
    pub all_or_nothing: bool,
    /// Whether its cases run under sanitizers, and fail on what those find.
    pub sanitize: bool,
    /// Another tool's way of comparing, in place of faults and slips.
    pub comparison: Option<Comparison>,
    pub cases: Vec<Case>,
}

/// How a row counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Credit {
    Earns(Total),
    /// Its worth is taken off if it fails.
    Deducts(Total),
    /// Findings are shown, and cost nothing.
    Advice,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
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
    /// The case of an earlier group that this one runs again, under sanitizers.
    pub repeats: Option<String>,
    pub marks: Marks,
    pub public: bool,
    pub hint: Option<String>,
    /// For a pinned `rand()`, and for a referee of the course's own.
    pub seed: u32,
    pub script: Script,
}

pub enum Script {
    Snapshot(Transcript),
    Refereed(RefereeGoal),
}

impl Hidden {
    pub fn of<'a>(cases: impl Iterator<Item = &'a Case>) -> Self {
        cases.fold(Self::default(), |sum, case| sum.and(Self { cases: 1, marks: case.marks }))
    }

    pub fn and(self, more: Self) -> Self {
        Self { cases: self.cases.saturating_add(more.cases), marks: self.marks + more.marks }
    }
}

impl Case {
    /// The name under which its transcript is stored.
    pub fn stored_name(&self) -> &str {
        self.repeats.as_ref().unwrap_or(&self.name)
    }
}

/// What a case asks of a referee. Only the referee can tell whether it makes sense.
pub struct RefereeGoal {
    pub referee: String,
    pub goal: String,
    /// The manifest's path and line, for errors.
    pub written_at: (String, usize),
}

impl Assignment {
    pub fn load(folder: Folder) -> Result<Self> {
        let source = source::Source::read(&folder)?;
        validate::validate(source.parse()?, &source, folder, None)
    }

    /// The assignment as it will be once the `upcoming` cases are recorded. Its groups may still be
    /// empty, and its transcripts are not read.
    pub fn draft(folder: Folder, upcoming: &[String]) -> Result<Self> {
        let source = source::Source::read(&folder)?;
        validate::validate(source.parse()?, &source, folder, Some(upcoming))
    }

    /// The manifest as plain data.
    pub fn manifest(&self) -> Result<toml::Table> {
        source::Source::read(&self.folder)?.table()
    }

    /// Every file of the course's that marking needs.
    pub fn course_files(&self) -> impl Iterator<Item = &CourseFile> {
        let of_programs = self.programs.iter().flat_map(Program::course_files);
        let of_referees = self.referees.iter().flat_map(|referee| &referee.files);
        of_programs.chain(of_referees).chain(self.rules.iter().flat_map(Rule::course_files))
    }

    /// What a total is out of: extra credit aside, and a TA's marks included.
    pub fn out_of(&self) -> Marks {
        self.worth(Total::Main) + self.ta_marks.iter().map(|ta| ta.marks).sum()
    }

    /// The marks that its groups and rules can earn.
    pub fn worth(&self, total: Total) -> Marks {
        let cases = self.cases().map(|(group, case)| (group.credit, case.marks));
        let all = cases.chain(self.rules.iter().map(|rule| (rule.credit, rule.worth)));
        all.filter(|(credit, _)| *credit == Credit::Earns(total)).map(|(_, marks)| marks).sum()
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

/// Refuses a name that could not be stored, or that a pattern would misread.
pub fn check_case_name(name: &str) -> Result<()> {
    let is_plain = |part: &str| !part.is_empty() && !part.starts_with('.') && part.len() <= 200;
    if name.split('/').all(is_plain) && !name.contains(|c: char| c.is_control() || "*?".contains(c))
    {
        return Ok(());
    }
    Err(Error::input(format!("{} cannot be the name of a case", quote(name)))
        .help("choose one such as small-sum or errors/empty-file"))
}
