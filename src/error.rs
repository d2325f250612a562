//! What stops a command. A student's fault is never one of these: it is a verdict.

use std::fmt::{self, Display};
use std::path::Path;

use serde::{Deserialize, Serialize};

pub type Result<T> = std::result::Result<T, Error>;

/// Who has to act. It decides the exit status.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Blame {
    /// The call, the assignment or an input file is wrong.
    Input,
    /// The harness or its machine failed.
    Harness,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Error {
    pub blame: Blame,
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
}

impl Error {
    pub fn input(message: impl Into<String>) -> Self {
        Self { blame: Blame::Input, message: message.into(), help: None }
    }

    pub fn harness(message: impl Into<String>) -> Self {
        Self { blame: Blame::Harness, ..Self::input(message) }
    }

    pub fn unreadable(file: impl AsRef<Path>, why: impl Display) -> Self {
        Self::input(format!("cannot read {}: {why}", file.as_ref().display()))
    }

    pub fn panicked() -> Self {
        Self::harness("exerciser has a bug: a job panicked")
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Puts `file:line:` in front of the message.
    pub fn at(self, file: impl Display, line: usize) -> Self {
        Self { message: format!("{file}:{line}: {}", self.message), ..self }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Turns a failed system call into a fault of the harness.
pub trait Cannot<T> {
    /// `action` completes the sentence "cannot ...".
    fn cannot(self, action: impl Display) -> Result<T>;
}

impl<T, E: Display> Cannot<T> for std::result::Result<T, E> {
    fn cannot(self, action: impl Display) -> Result<T> {
        self.map_err(|cause| Error::harness(format!("cannot {action}: {cause}")))
    }
}

/// Advice for a name that is none of `valid`: the nearest one, or else the whole list.
pub fn suggest<'a>(name: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    const LONGEST_LIST: usize = 16;
    let valid: Vec<&str> = valid.into_iter().collect();
    let likeness = |other: &str| strsim::jaro_winkler(&name.to_lowercase(), &other.to_lowercase());
    match valid.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        None => "there are none to choose from".to_owned(),
        Some(nearest) if likeness(nearest) > 0.75 || valid.len() > LONGEST_LIST => {
            format!("did you mean `{nearest}`?")
        }
        Some(_) => format!("choose from `{}`", valid.join("`, `")),
    }
}
