//! What a build comes to.

use std::ffi::{OsStr, OsString};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::shortcuts::Hosted;
use crate::assignment::TestCommand;
use crate::files::Files;
use crate::language::Language;
use crate::submission::Missing;
use crate::sys::{ReadAccess, Scratch};

/// A failure here is the student's. One of the machine's is an `Error`.
pub type Built = Result<Executable, NotBuilt>;

#[derive(Clone)]
pub struct Executable {
    pub command: Vec<OsString>,
    /// What it is told that it is called, since its path differs in every run.
    pub name: Option<String>,
    pub language: Option<&'static dyn Language>,
    /// What its build left, which each run finds in its working folder.
    pub build_outputs: Files,
    /// The course's files, which each run finds there too.
    pub given: Files,
    pub access: ReadAccess,
    /// Processor time for its runtime to start, which is not the student's to answer for.
    pub start_up: Duration,
    pub is_sanitized: bool,
    pub summary: BuildSummary,
    /// If its runs can share a runtime.
    pub hosted: Option<Hosted>,
    /// If it runs a course's own tests.
    pub tests: Option<TestRig>,
    /// What it needs in its environment.
    pub(super) variables: Vec<(String, OsString)>,
    /// What keeps its interpreter from printing warnings.
    pub quiet_variables: Vec<(String, OsString)>,
    /// These are deleted when its last copy is dropped.
    pub(super) folders: Vec<Arc<Scratch>>,
}

#[derive(Clone)]
pub enum TestRig {
    /// Our driver for the suite's framework.
    Driver {
        /// What only a run of hidden tests finds in its folder.
        hidden_files: Files,
        /// Whether a test that fails after others is sure to fail alone too.
        keeps_tests_apart: bool,
    },
    Command(TestCommand),
}

/// All that marking needs to know of a build, once its runs have been recorded.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct BuildSummary {
    /// What the compiler said.
    pub warnings: String,
    /// Whether its random numbers follow the seed that it is given.
    pub is_pinned: bool,
    /// Whether its language writes prompts to stderr, as Python and the shells do.
    pub prompts_on_stderr: bool,
    pub driver: Option<DriverKind>,
    /// The standard headers that it forgot, and was built with.
    #[serde(default)]
    pub supplied_headers: Vec<String>,
}

/// Which driver of ours a program starts in.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum DriverKind {
    Calls,
    Tests,
}

#[derive(Debug, Clone, Hash, Serialize, Deserialize)]
pub enum NotBuilt {
    Missing(Missing),
    /// What the compiler said.
    Rejected(String),
    /// It has no `main`, or never calls it, and no compiler was there to say so. With our own message.
    CannotStart(String),
    /// A binary or a command stands only for the first program.
    NotGiven,
}

impl Executable {
    pub(super) fn new(
        command: Vec<OsString>,
        mut access: ReadAccess,
        folder: Option<Scratch>,
    ) -> Self {
        // Programs get this and compilers do not, since `#include` would read it for ever.
        access.readable.push("/dev/zero".into());
        access.readable.extend(folder.as_ref().map(|folder| folder.path().to_owned()));
        Self {
            command,
            name: None,
            language: None,
            build_outputs: Vec::new(),
            given: Vec::new(),
            access,
            start_up: Duration::ZERO,
            is_sanitized: false,
            summary: BuildSummary::default(),
            hosted: None,
            tests: None,
            variables: Vec::new(),
            quiet_variables: Vec::new(),
            folders: folder.into_iter().map(Arc::new).collect(),
        }
    }

    /// Lets it read a folder of ours for as long as it lasts.
    pub(super) fn keep(&mut self, folder: Scratch) {
        self.access.readable.push(folder.path().to_owned());
        self.folders.push(folder.into());
    }

    /// Puts `paths` at the front of a variable that lists some.
    pub(super) fn add_to_path(&mut self, variable: &str, paths: &OsStr) {
        match self.variables.iter_mut().find(|(name, _)| name == variable) {
            Some((_, others)) => *others = [paths, others].join(OsStr::new(":")),
            None => self.variables.push((variable.to_owned(), paths.to_owned())),
        }
    }

    /// Its environment, with the seed that the pin starts from.
    pub fn variables(&self, seed: u32) -> Vec<(String, OsString)> {
        let seed = ("EXERCISER_SEED".to_owned(), seed_as_text(seed).into());
        self.variables.iter().cloned().chain([seed]).collect()
    }
}

/// A fixed width keeps the stack at the same address for every seed.
pub fn seed_as_text(seed: u32) -> String {
    format!("{seed:010}")
}

impl NotBuilt {
    /// What was said of a program that was found, and refused.
    pub fn messages(&self) -> Option<&str> {
        match self {
            Self::Rejected(messages) | Self::CannotStart(messages) => Some(messages),
            Self::Missing(_) | Self::NotGiven => None,
        }
    }

    /// Whether nothing was handed in that could be the program.
    pub fn has_no_candidate(&self) -> bool {
        matches!(self, Self::Missing(missing) if missing.candidates.is_empty())
    }
}
