//! Two more builds for a program that may use a variable before it is set.

use super::compiler::compile;
use super::executable::{Executable, NotBuilt};
use super::plan::Plan;
use crate::assignment::Build;
use crate::error::Result;
use crate::language::is_unit;
use crate::submission::Sources;
use crate::sys::Launcher;
use crate::text::pattern;

/// With each such variable zero. `None` if it has none, or its compiler cannot do that.
pub(super) fn zeroed(
    plan: &Plan<'_>,
    sources: &Sources,
    launcher: &Launcher,
) -> Option<Executable> {
    let may_need_it = sources.linked().any(|(linking, source)| linking.may_leave_unset(source));
    if !may_need_it || plan.program().recipe.is_some() {
        return None;
    }
    let mut build = plan.assignment.build.clone();
    build.flags.push("-ftrivial-auto-var-init=zero".to_owned());
    // An older compiler refuses the flag, and so seems to be broken.
    plan.finish(plan.link(sources, build, launcher).ok()?).ok()
}

/// The messages about such variables, which a compiler gives only when it optimises. The program that is marked is still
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
