//! `exerciser doctor`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::Args;

use super::finish::Finish;
use super::output::print_report;
use crate::assignment::{Build, MANIFEST};
use crate::build::{check_needs, describe_compiler, needs};
use crate::builtin;
use crate::error::Result;
use crate::report::doctor;
use crate::sys::{Pool, Sandbox};

/// Say what this machine offers: the compiler, each part of the sandbox, and an assignment's packages
#[derive(Args)]
#[command(after_help = "Examples:\n  exerciser doctor\n  exerciser doctor hw3")]
pub struct Doctor {
    /// An assignment whose packages to look for [default: this folder, if it is one]
    assignment: Option<PathBuf>,
}

impl Doctor {
    /// A missing protection is reported. A missing compiler or package is also a failure of the machine.
    pub(super) fn run(&self) -> Result<Finish> {
        let assignment = match &self.assignment {
            Some(named) => Some(builtin::load(named)?),
            None => {
                Path::new(MANIFEST).exists().then(|| builtin::load(".".as_ref()).ok()).flatten()
            }
        };
        let granted = assignment.as_ref().map(|it| it.granted.clone()).unwrap_or_default();
        let mut pool = Pool::new(NonZeroUsize::MIN, Some(Sandbox::new(granted)))?;
        let launcher = pool.workers()[0].launcher()?;
        let compiler = describe_compiler(&Build::default(), launcher);
        let needs =
            assignment.as_ref().map(|it| needs(it, launcher)).transpose()?.unwrap_or_default();
        print_report(&doctor::report(compiler.as_deref().ok(), &needs, &launcher.protections))?;
        check_needs(needs)?;
        compiler.map(|_| Finish::Clean)
    }
}
