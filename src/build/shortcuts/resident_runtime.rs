//! What lets a program's runs share a runtime that is started once.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use super::host::host_folder;
use crate::files::file_name;
use crate::language::{Errand, Language};
use crate::submission::Sources;
use crate::sys::{Guest, Launcher, Residence};

pub struct Hosted {
    runtime: OsString,
    errand: Errand,
    host: PathBuf,
    /// The variable by which the runtime finds the host, if its arguments do not say.
    host_variable: Option<&'static str>,
    /// `None` if a resident that has run it may serve anyone.
    submission: Option<u64>,
    is_given_up: AtomicBool,
}

/// A copy is for another edit, so it starts with a clean record.
impl Clone for Hosted {
    fn clone(&self) -> Self {
        Self {
            runtime: self.runtime.clone(),
            errand: self.errand.clone(),
            host: self.host.clone(),
            is_given_up: AtomicBool::new(false),
            ..*self
        }
    }
}

impl Hosted {
    /// For a `command` that runs `sources`, which are all that its build had. `None` unless it is sure
    /// to do the same in a resident.
    pub fn of(
        command: &[OsString],
        language: &dyn Language,
        sources: &Sources,
        submission: u64,
        launcher: &Launcher,
    ) -> Option<Self> {
        let hosting = language.hosting()?;
        let runtime =
            command.first().filter(|path| language.is_run_by(&file_name(path.as_ref())))?;
        let mut own = sources.parsed().filter(|file| file.language.key() == language.key());
        own.all(|file| hosting.suits(&file.source)).then_some(())?;
        let words = command.iter().map(|word| Some(word.to_str()?.to_owned()));
        let host = host_folder(hosting, launcher)?;
        Some(Self {
            runtime: runtime.clone(),
            errand: hosting.for_run(&words.collect::<Option<Vec<_>>>()?, host.to_str()?)?,
            host,
            host_variable: language.search_path().filter(|_| language.is_script()),
            submission: hosting.runs_in_host().then_some(submission),
            is_given_up: AtomicBool::new(false),
        })
    }

    /// The resident for a run that would otherwise be started as `plain` says. `None` once it is given up.
    pub fn residence(&self, mut plain: Residence, is_hidden: bool) -> Option<Residence> {
        if self.is_given_up.load(Ordering::Relaxed) {
            return None;
        }
        let arguments = self.errand.start.iter().map(OsString::from);
        plain.command = [self.runtime.clone()].into_iter().chain(arguments).collect();
        plain.access.readable.push(self.host.clone());
        plain.guest = self.submission.map(|submission| Guest { submission, is_hidden });
        if let Some(variable) = self.host_variable {
            let others = plain.variables.iter().rfind(|(name, _)| name == variable);
            let paths =
                [self.host.as_os_str()].into_iter().chain(others.map(|(_, paths)| &**paths));
            let paths = paths.collect::<Vec<_>>().join(OsStr::new(":"));
            plain.variables.push((variable.to_owned(), paths));
        }
        Some(plain)
    }

    /// What a turn is told, before the case's own arguments.
    pub fn words(&self) -> &[String] {
        &self.errand.words
    }

    /// Its other runs go the plain way at once.
    pub fn give_up(&self) {
        self.is_given_up.store(true, Ordering::Relaxed);
    }
}
