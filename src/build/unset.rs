//! The warning of an uninitialised variable, which a compiler gives only when it optimises.

use super::compiler::compile;
use super::executable::NotBuilt;
use super::plan::Plan;
use crate::assignment::Build;
use crate::error::Result;
use crate::language::is_unit;
use crate::sys::Launcher;
use crate::text::pattern;

/// The compiler's messages about such variables, and no others. The program that is marked is still
/// the one built with the manifest's flags.
pub fn warnings_of_unset(plan: &Plan<'_>, launcher: &Launcher) -> Result<String> {
    let sources = plan.sources().filter(|sources| {
        sources.linked().any(|(linking, source)| linking.may_leave_unset(source))
    });
    let Some(sources) = sources else { return Ok(String::new()) };
    let mut build = Build { retry_flags: Vec::new(), ..plan.assignment.build.clone() };
    // A course may have turned the sure warning off, because the code that it gives earns one.
    let is_turned_off = build.flags.iter().any(|flag| flag == "-Wno-uninitialized");
    let sure = if is_turned_off { "-Wno-uninitialized" } else { "-Wuninitialized" };
    build.flags.extend(["-O1", sure, "-Wmaybe-uninitialized"].map(String::from));
    let mut all = plan.setting().with_provided_files(sources);
    all.files.iter_mut().for_each(|file| file.compiled &= is_unit(&file.name));
    let messages = match compile(&build, &all, launcher)? {
        Ok(executable) => executable.summary.warnings,
        // It need not link.
        Err(NotBuilt::Rejected(messages)) => messages,
        Err(_) => String::new(),
    };
    let warning =
        pattern!(r"(?m)^[^/\s].*: warning: .*uninitialized\]\n(?:(?: .*|.*: note: .*)\n)*");
    Ok(warning.find_iter(&messages).map(|found| found.as_str()).collect())
}
