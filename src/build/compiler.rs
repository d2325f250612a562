//! Running the compiler, and telling the student's errors from the machine's.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::executable::{Built, Executable, NotBuilt};
use super::shortcuts::QuickBuild;
use super::tool::run_tool;
use super::trouble::{check_machine, first_reason};
use crate::assignment::Build;
use crate::dialogue::Outcome;
use crate::error::{Cannot, Error, Result};
use crate::submission::{SourceFile, Sources};
use crate::sys::{Launcher, ReadAccess, Scratch, Tool, find_program, set_mode};

pub const OUTPUT: &str = "a.out";

pub fn compile(build: &Build, sources: &Sources, launcher: &Launcher) -> Result<Built> {
    let mut compilation = match Compilation::by_shortcuts(build, sources, launcher)? {
        Some(compilation) => compilation,
        None => Compilation::make(build, &[], sources, &[], launcher)?,
    };
    if !compilation.succeeded && compilation.finished && !build.retry_flags.is_empty() {
        let second = Compilation::make(build, &build.retry_flags, sources, &[], launcher)?;
        compilation = if second.succeeded { second } else { compilation };
    }
    if !compilation.succeeded {
        check_machine(&compilation.messages, &sources.files)?;
        if let Some(extension) = sources.unit_extension() {
            check_compiler(build, extension, launcher)?;
        }
        return Ok(Err(NotBuilt::Rejected(compilation.messages)));
    }
    let Compilation { folder, access, messages, .. } = compilation;
    let program = folder.path().join(OUTPUT);
    // On some kernels the sandbox must refuse the linker's own `chmod`.
    set_mode(&program, 0o755).cannot("make the program executable")?;
    let mut executable = Executable::new(vec![program.into()], access, Some(folder));
    executable.summary.warnings = messages;
    Ok(Ok(executable))
}

pub fn find_compiler(build: &Build) -> Result<Tool> {
    find_program(build.compiler.as_ref()).map(|path| Tool::at(&path)).ok_or_else(|| {
        Error::harness(format!("the compiler `{}` is not installed", build.compiler)).help(
            "install it (Debian or Ubuntu: apt install build-essential; macOS: xcode-select --install)",
        )
    })
}

pub fn run_compiler<'a>(
    compiler: &Tool,
    arguments: impl Iterator<Item = &'a str>,
    folder: &Path,
    launcher: &Launcher,
) -> Result<(Outcome, String)> {
    let command: Vec<_> =
        [compiler.path.clone().into()].into_iter().chain(arguments.map(OsString::from)).collect();
    run_tool(&command, &compiler.access, folder, launcher)
}

struct Compilation {
    folder: Scratch,
    /// What the compiler could read. Its programs may need its libraries.
    access: ReadAccess,
    messages: String,
    /// Whether the compiler ended by itself.
    finished: bool,
    succeeded: bool,
}

impl Compilation {
    /// `None` unless it comes to just what a plain build would.
    fn by_shortcuts(build: &Build, sources: &Sources, launcher: &Launcher) -> Result<Option<Self>> {
        let Some(quick) = QuickBuild::of(build, sources, &find_compiler(build)?, launcher) else {
            return Ok(None);
        };
        let made = Self::make(build, &[], &quick.sources, &quick.readable, launcher).ok();
        Ok(made.filter(|made| made.succeeded && !QuickBuild::shows_in(&made.messages)))
    }

    /// The compiler may read `precompiled`, and the program that it makes may not.
    fn make(
        build: &Build,
        more_flags: &[String],
        sources: &Sources,
        precompiled: &[PathBuf],
        launcher: &Launcher,
    ) -> Result<Self> {
        let mut compiler = find_compiler(build)?;
        compiler.access.readable.extend(build.readable.iter().cloned());
        let access = compiler.access.clone();
        compiler.access.readable.extend_from_slice(precompiled);
        let folder = launcher.new_folder()?;
        for file in &sources.files {
            folder.put(&sources.path_in_build(file), &file.bytes)?;
        }
        let compiled = sources.files.iter().filter(|file| file.compiled);
        let names: Vec<_> = compiled.map(|file| sources.path_in_build(file)).collect();
        let arguments = build.flags.iter().chain(more_flags).chain(&names).chain(&build.link_flags);
        let arguments = arguments.map(String::as_str).chain(["-o", OUTPUT]);
        let (outcome, messages) = run_compiler(&compiler, arguments, folder.path(), launcher)?;
        let is_made =
            fs::symlink_metadata(folder.path().join(OUTPUT)).is_ok_and(|file| file.is_file());
        let finished = matches!(outcome, Outcome::Exited(_));
        let succeeded = outcome == Outcome::Exited(0) && is_made;
        Ok(Self { folder, access, messages, finished, succeeded })
    }
}

/// A failed build is the student's only if the same compiler and flags can build something. That
/// keeps a full disk, missing headers or a bad flag from becoming a zero.
pub fn check_compiler(build: &Build, extension: &str, launcher: &Launcher) -> Result<()> {
    const SURE_TO_BUILD: &[u8] =
        b"#undef main\n#include <stdio.h>\nint main(void) { return puts(\"\") < 0; }\n";
    let file = SourceFile::plain(&format!("probe.{extension}"), SURE_TO_BUILD);
    let probe = Compilation::make(build, &[], &Sources::of(vec![file]), &[], launcher)?;
    if probe.succeeded {
        return Ok(());
    }
    let reason = first_reason(&probe.messages);
    let message = format!("`{}` cannot build even an empty program: {reason}", build.compiler);
    let help = "check the compiler's installation, the free disk space, \
        and [build] and [sandbox] in the manifest";
    Err(Error::harness(message).help(help))
}
