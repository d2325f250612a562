//! What stands in for a program's `main`, when the course calls its functions or runs tests on them.

use super::source::Source;

/// One of the files that a student hands in.
pub struct Root<'a> {
    /// Its path in the build.
    pub name: &'a str,
    /// What the manifest calls it.
    pub wanted: &'a str,
    pub source: &'a Source,
}

/// A driver that is built and run by commands of its own.
pub struct Driver {
    /// Each with its path in the build.
    pub files: Vec<(&'static str, &'static str)>,
    /// A shell command.
    pub build: Option<String>,
    /// What the language's interpreter is given.
    pub arguments: Vec<String>,
}

/// A driver that is compiled with the student's files.
pub struct LinkedDriver {
    /// Each with its name. The first holds `main`, and the others are included.
    pub headers: Vec<(&'static str, &'static str)>,
    /// The name of the one that [`Caller`]s need.
    pub for_callers: &'static str,
}

/// Code that lets a linked driver call one function. It goes at the end of that function's file.
pub struct Caller {
    pub name: String,
    /// As a message shows it.
    pub signature: String,
    /// One line, so that a compiler's complaint shows which caller to do without. It is empty if
    /// the function cannot be called.
    pub definitions: String,
    /// A statement that makes it known to the driver.
    pub registration: String,
}

impl Caller {
    /// One with which the driver knows of the function, and says that it cannot be called.
    pub fn refusing(name: String, signature: String) -> Self {
        let registration = format!("exerciser_add({name:?}, {signature:?}, 0, 0, 0, 0);");
        Self { name, signature, definitions: String::new(), registration }
    }
}
