//! A suite as it will be written, whichever tool it came from.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use super::names::Names;
use crate::assignment::{Marks, NO_RUN};
use crate::dialogue::{Ending, Exchange, Start, Template, Transcript};
use crate::files::Files;
use crate::judge::Comparison;
use crate::text::shorten;

pub const MOST_CASES: usize = 5000;

/// A part of a suite as converted, or else the reason why it cannot be.
pub type Converted<T> = Result<T, String>;

#[derive(Default)]
pub struct Suite {
    pub format: &'static str,
    /// The manifest's `stderr`.
    pub stderr: Option<&'static str>,
    /// For the compiler, if the suite names no program.
    pub compiler_flags: Vec<&'static str>,
    /// By their keys in the manifest.
    pub limits: BTreeMap<&'static str, f64>,
    pub groups: Vec<Group>,
    /// The course's files for every build, by their paths in the build folder.
    pub provided: BTreeMap<String, Vec<u8>>,
    /// The manifest's tables for groups of unit tests, each with its marks, and for their programs.
    pub tested_groups: Vec<(String, Marks)>,
    pub tested_programs: String,
    /// Their files, by their paths in the assignment, and the manifest's line for any jars among those.
    pub files: Files,
    pub jars: String,
    pub pip: BTreeSet<String>,
    pub group_names: GroupNames,
    pub notes: Vec<String>,
    pub left_out: Vec<LeftOut>,
}

/// Those that have been taken.
pub struct GroupNames(pub Names);

impl Default for GroupNames {
    /// Reports have rows of their own with these names.
    fn default() -> Self {
        Self(Names::without(&["rules", "build"]))
    }
}

/// Something that was not converted.
pub struct LeftOut {
    pub what: String,
    pub why: String,
}

pub struct Group {
    pub name: String,
    pub marks: Marks,
    /// `None` if the suite names no program.
    pub program: Option<Program>,
    pub comparison: Comparison,
    pub all_or_nothing: bool,
    pub hidden: bool,
    /// The name of an earlier group that must pass.
    pub requires: Option<String>,
    pub cases: Vec<Case>,
}

#[derive(Clone, PartialEq)]
pub struct Program {
    pub build: Option<String>,
    pub run: String,
}

pub struct Case {
    pub name: String,
    pub hint: Option<String>,
    pub transcript: Transcript,
}

impl Suite {
    pub fn leave_out(&mut self, what: impl Display, why: impl Display) {
        let what = shorten(&what.to_string(), 0, 200);
        self.left_out.push(LeftOut { what, why: why.to_string() });
    }

    /// A limit holds for every case, so the highest that any test has is taken.
    pub fn raise_limit(&mut self, key: &'static str, limit: f64) {
        let highest = self.limits.entry(key).or_insert(limit);
        *highest = highest.max(limit);
    }

    pub fn allow_seconds(&mut self, seconds: f64) {
        for key in ["cpu_seconds", "idle_seconds"] {
            self.raise_limit(key, seconds.clamp(1.0, 3600.0).ceil());
        }
    }

    pub fn note_longest_timeout(&mut self) {
        self.notes.extend(self.limits.get("cpu_seconds").map(|seconds| {
            format!(
                "The longest timeout, {seconds} s, is every test's limit. Lower it under [limits], \
                 or a program that hangs will be slow to mark."
            )
        }));
    }

    pub fn note_provided_files(&mut self) {
        const MOST_NAMED: usize = 10;
        let mut names: Vec<_> = self.provided.keys().take(MOST_NAMED).map(String::as_str).collect();
        names.extend((self.provided.len() > MOST_NAMED).then_some("and more"));
        if !names.is_empty() {
            self.notes.push(format!(
                "These were copied to provided/, and replace a student's own: {}.",
                names.join(", ")
            ));
        }
    }

    /// Until this is done, groups and cases have the names that the suite gave them. A group
    /// requires the latest one before it that has the name.
    pub fn make_names_safe(&mut self) {
        let mut renamed = BTreeMap::new();
        for group in &mut self.groups {
            group.requires = group.requires.take().and_then(|name| renamed.get(&name).cloned());
            let safe = self.group_names.0.claim(&group.name);
            renamed.insert(std::mem::replace(&mut group.name, safe.clone()), safe);
            let mut case_names = Names::default();
            for case in &mut group.cases {
                case.name = case_names.claim(&case.name);
            }
        }
    }
}

impl Group {
    /// A group with no cases and no marks yet.
    pub fn new(name: &str, program: Option<Program>, comparison: Comparison) -> Self {
        Self {
            name: name.to_owned(),
            marks: Marks::ZERO,
            program,
            comparison,
            all_or_nothing: false,
            hidden: false,
            requires: None,
            cases: Vec::new(),
        }
    }

    pub fn full_name(&self, case: &Case) -> String {
        format!("{}/{}", self.name, case.name)
    }
}

impl Program {
    pub fn is_build_only(&self) -> bool {
        self.run == NO_RUN
    }
}

/// A case that types nothing, and expects `output` of the run as a whole.
pub fn transcript(start: Start, output: &[u8], ending: Ending) -> Transcript {
    let exchange = Exchange { stdout: Template::literal(output), ..Exchange::default() };
    Transcript { start: start.into(), ..Transcript::new(vec![exchange], ending) }
}

/// A case that passes whatever the program does, so long as it was built.
pub fn build_only() -> Transcript {
    let start = Start { piped: Some(Default::default()), ..Start::default() };
    let comments = vec![(0, " This passes if the program builds.".to_owned())];
    Transcript { comments, ..transcript(start, b"", Ending::Stop) }
}

pub fn whole_marks(marks: usize) -> Marks {
    Marks::try_from(marks as f64).unwrap_or_default()
}
