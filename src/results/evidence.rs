//! What points at the student's source.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use crate::language::{Classic, Misread};

/// A line of a student's source.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    /// As the student named it.
    pub file: String,
    pub line: usize,
    pub text: String,
}

impl Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// What the source has to say about one row.
#[derive(Default, Serialize, Deserialize)]
pub struct Diagnosis {
    /// What its own run's trace shows, or that run again under the sanitizers.
    pub bug: Option<Bug>,
    /// What the sanitizers found in a run that did not crash. It may not be why the case failed.
    pub stray: Option<Bug>,
    pub hints: Vec<Hint>,
    /// The referee's remark or the manifest's hint, unless the evidence says more.
    pub course_hint: Option<String>,
    /// The lines that print the text of its fault.
    pub fault_origins: Vec<Spot>,
    /// The same for each of its slips, in order.
    pub slip_origins: Vec<Vec<Spot>>,
    /// The student's functions that its call or its test went through.
    pub called: Vec<Called>,
    /// The line of the course's suite at which its test failed.
    pub test_line: Option<Spot>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Called {
    pub name: String,
    /// Where it is defined.
    pub spot: Spot,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Hint {
    pub mistake: Mistake,
    pub spot: Option<Spot>,
}

/// A common mistake. docs/diagnosis.md says what evidence each needs.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Mistake {
    Misread(Misread),
    /// With the call that would flush it.
    UnflushedPrompt(String),
    WaitAtTheEnd,
    WrongOrder,
    CurlyQuoteInOutput,
    ZeroForO,
    SavedAsUtf16,
    EmptyFile,
    WindowsHeader(String),
    CurlyQuoteInCode,
    NotUtf8,
    NoMain,
    UnguardedInput,
    Lookalike {
        found: char,
        meant: char,
    },
    EndlessLoop,
    RestsOnUnset,
    /// Mending it was seen to pass the case.
    Classic(Classic),
    /// The same, but so was mending another line.
    Possibly(Classic),
    /// With the compiler's words.
    Warned(String),
}

/// What a sanitizer found, or where an exception came from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Bug {
    /// The innermost line of the student's own, and its function, which is empty outside any.
    pub place: Option<(Spot, String)>,
    /// A clause, such as "it divides by zero".
    pub problem: String,
    pub is_leak: bool,
    pub is_stack_full: bool,
}

impl Bug {
    pub fn spot(&self) -> Option<&Spot> {
        self.place.as_ref().map(|(spot, _)| spot)
    }

    /// Whether the two are one mistake, though perhaps with other numbers.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.place == other.place && self.is_leak == other.is_leak
    }
}

/// One place where a source rule is not kept.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Breach {
    pub file: String,
    pub line: usize,
    /// A clause, such as "`goto` is not allowed".
    pub problem: String,
    /// The source line, where it shows the problem.
    pub excerpt: Option<String>,
    /// A doubtful breach is for a person to judge, and never costs marks.
    pub doubtful: bool,
}

impl Breach {
    /// One that no line shows.
    pub fn of_file(file: String, problem: String) -> Self {
        Self { file, line: 1, problem, excerpt: None, doubtful: false }
    }
}
