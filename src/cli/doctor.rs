//! `exerciser doctor`

use std::num::NonZeroUsize;

use super::finish::Finish;
use super::output::print_report;
use crate::assignment::Build;
use crate::build::describe_compiler;
use crate::error::Result;
use crate::report::doctor;
use crate::sys::{Pool, Sandbox};

/// A missing protection is reported. A missing compiler is also a failure of the machine.
pub(super) fn run() -> Result<Finish> {
    let mut pool = Pool::new(NonZeroUsize::MIN, Some(Sandbox::new(Vec::new())))?;
    let launcher = pool.workers()[0].launcher()?;
    let compiler = describe_compiler(&Build::default(), launcher);
    print_report(&doctor::report(compiler.as_deref().ok(), &launcher.protections))?;
    compiler.map(|_| Finish::Clean)
}
