//! Building a C or C++ program again, with debug information and sanitizers.

use std::ffi::OsString;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::compiler::find_compiler;
use super::executable::Executable;
use super::plan::Plan;
use super::tool::run_tool;
use super::unset::zeroed;
use super::{pin, stand_ins};
use crate::assignment::Build;
use crate::dialogue::Outcome;
use crate::error::Result;
use crate::submission::is_elf;
use crate::sys::{Launcher, ReadAccess, Scratch};
use crate::text::for_shell;

/// The exit status after a sanitizer's report, as sanitizer.c sets it.
pub const REPORTED: Outcome = Outcome::Exited(86);

/// Only what can end in a crash is checked. A hash that overflows an `int` works as it was meant to.
const FLAGS: &str = "-g -O0 -fno-omit-frame-pointer -U_FORTIFY_SOURCE -fno-sanitize-recover=all \
    -D_GLIBCXX_ASSERTIONS \
    -fsanitize=address,bounds,null,integer-divide-by-zero,return";
/// A pointer that was never set then points nowhere, whatever the stack happened to hold.
const SPOIL: &str = "-ftrivial-auto-var-init=pattern";
const CHECK_ARITHMETIC: &str = "-fsanitize=signed-integer-overflow,shift,float-cast-overflow";
const LINK_FLAG: &str = "-Wl,--wrap=main";

/// Why there is no sanitized build.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Unsanitized {
    /// It was not handed in as C or C++, or its own build got round the compiler's flags.
    NotSuited,
    /// This machine's compiler has no sanitizers, or they do not start.
    NotAvailable,
}

/// What a local variable holds until it is set.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Variables {
    AsFound,
    /// Rubbish. That can break a program that works, so no mark may rest on it.
    Spoilt,
    /// The same, and arithmetic that overflows is reported too. It is for a reference.
    SpoiltAndChecked,
    /// Zero, as it often is on a student's own machine. This build has no sanitizers.
    Zeroed,
}

/// The plan's plain build must have succeeded.
pub fn sanitize(
    plan: &Plan<'_>,
    variables: Variables,
    launcher: &Launcher,
) -> Result<std::result::Result<Executable, Unsanitized>> {
    let assignment = plan.assignment;
    let has_recipe = plan.program().recipe.is_some();
    let Some(sources) =
        plan.sources().filter(|it| it.is_linked() && !(has_recipe && plan.program().is_library()))
    else {
        return Ok(Err(Unsanitized::NotSuited));
    };
    let flags = match variables {
        Variables::AsFound => FLAGS.to_owned(),
        Variables::Spoilt => format!("{FLAGS} {SPOIL}"),
        Variables::SpoiltAndChecked => format!("{FLAGS} {SPOIL} {CHECK_ARITHMETIC}"),
        Variables::Zeroed => {
            return Ok(zeroed(plan, sources, launcher).ok_or(Unsanitized::NotSuited));
        }
    };
    // Preloading the pin, as a recipe's plain build does, would abort the sanitizer.
    let Some(kit) = Kit::make(&assignment.build, assignment.pin_rand && has_recipe, launcher)?
    else {
        return Ok(Err(Unsanitized::NotAvailable));
    };
    let built = if has_recipe {
        plan.follow_recipe(sources, kit.stand_ins(&flags)?, launcher)?
    } else {
        plan.link(sources, kit.added_to(&assignment.build, &flags), launcher)?
    };
    let built = plan.finish(built).ok();
    let Some(mut executable) = built.filter(|built| !has_recipe || took_the_flags(built)) else {
        return Ok(Err(Unsanitized::NotSuited));
    };
    executable.access.own_process = true;
    executable.start_up += Duration::from_secs(2) + 4 * assignment.limits.cpu;
    executable.is_sanitized = true;
    Ok(Ok(executable))
}

/// A Makefile can get round the stand-ins, by naming its compiler's whole path.
fn took_the_flags(built: &Executable) -> bool {
    let mut binaries = built.build_outputs.iter().filter(|(_, bytes)| is_elf(bytes));
    binaries.any(|(_, bytes)| bytes.windows(11).any(|name| name == b"__wrap_main"))
}

/// The harness's own objects for such a build.
struct Kit {
    folder: Scratch,
    /// By absolute path.
    objects: Vec<String>,
}

impl Kit {
    /// It also builds and runs an empty program, so that a later failure is not the machine's.
    fn make(build: &Build, with_pin: bool, launcher: &Launcher) -> Result<Option<Self>> {
        let Ok(mut compiler) = find_compiler(build) else { return Ok(None) };
        let folder = launcher.new_folder()?;
        folder.put("sanitizer.c", include_bytes!("sanitizer.c"))?;
        folder.put("pin.c", &pin::source().bytes)?;
        folder.put("probe.c", b"int main(void) { return 0; }\n")?;
        let names = if with_pin { &["sanitizer", "pin"][..] } else { &["sanitizer"] };
        let sources: String = names.iter().map(|name| format!(" {name}.c")).collect();
        let script = format!(
            r#""$0" -w -O1 -fPIE -c{sources} && "$0" {FLAGS} probe.c sanitizer.o {LINK_FLAG} -o probe && exec ./probe"#
        );
        let command = ["/bin/sh".into(), "-c".into(), OsString::from(script), compiler.path.into()];
        compiler.access.own_process = true;
        let (outcome, _) = run_tool(&command, &compiler.access, folder.path(), launcher)?;
        let objects =
            names.iter().map(|name| format!("{}/{name}.o", folder.path().display())).collect();
        Ok((outcome == Outcome::Exited(0)).then_some(Self { folder, objects }))
    }

    fn added_to(&self, build: &Build, flags: &str) -> Build {
        let mut build = build.clone();
        for own_flags in [&mut build.flags, &mut build.link_flags] {
            own_flags.retain(|flag| flag != "-static" && flag != "-s");
        }
        build.flags.extend(flags.split_whitespace().map(String::from));
        build.link_flags.extend(self.objects.iter().cloned().chain([LINK_FLAG.to_owned()]));
        build.readable.push(self.folder.path().to_owned());
        build
    }

    fn stand_ins(&self, flags: &str) -> Result<ReadAccess> {
        let objects = for_shell(&self.objects);
        stand_ins::compilers_in(&self.folder, flags, &format!("-x none {objects} {LINK_FLAG}"))
    }
}
