//! What a language supplies, so that its runtime or its compiler can be started once.
//! `sys/resident.rs` has the mechanism, and `sys/turn.rs` what the host must say.

use super::source::Source;

pub trait Hosting: Sync {
    /// Our program, which stays in the runtime and takes the turns.
    fn host(&self) -> Host;

    /// Whether a student's code runs in the host's own process, and not in a copy of it.
    fn runs_in_host(&self) -> bool;

    /// Whether a file does just the same in a runtime that has been used as in a new one.
    fn suits(&self, source: &Source) -> bool;

    /// `None` if the host cannot do just what `command` would. `folder` is the host's.
    fn for_run(&self, command: &[String], folder: &str) -> Option<Errand>;

    /// The same for a compiler, which is given the names of all `files` in its folder.
    fn for_build(&self, _command: &[String], _files: &[&str], _folder: &str) -> Option<Errand> {
        None
    }
}

pub struct Host {
    /// Its name and its text.
    pub source: (&'static str, &'static str),
    /// The compiler that it needs, if any, with the files that this makes.
    pub build: Option<(&'static str, &'static [&'static str])>,
}

#[derive(Clone)]
pub struct Errand {
    /// The arguments that start the runtime as a resident.
    pub start: Vec<String>,
    /// What each turn is told. A case's own arguments follow.
    pub words: Vec<String>,
}
