//! Running the compiler, and telling the student's errors from the machine's.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::time::Duration;

use super::sources::{SourceFile, Sources};
use super::{Executable, NotBuilt};
use crate::assignment::{Assignment, Build};
use crate::dialogue::{Outcome, Stderr};
use crate::error::{Cannot, Error, Result};
use crate::sys::{
    Job, Launcher, Limits, MEGABYTE, ReadAccess, Scratch, Tool, find_program, set_mode,
};
use crate::text::{decode, pattern, visible};

pub const OUTPUT: &str = "a.out";

pub const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(20),
    idle: Duration::from_secs(10),
    output: 2_000_000,
    memory: 1024 * MEGABYTE,
    disk: 256 * MEGABYTE,
    processes: 512,
};

pub fn compile(
    build: &Build,
    sources: &Sources,
    launcher: &Launcher,
) -> Result<std::result::Result<Executable, NotBuilt>> {
    let mut attempt = Compilation::make(build, &[], sources, launcher)?;
    if !attempt.succeeded && attempt.finished && !build.retry_flags.is_empty() {
        let second = Compilation::make(build, &build.retry_flags, sources, launcher)?;
        attempt = if second.succeeded { second } else { attempt };
    }
    if !attempt.succeeded {
        if let Some(extension) = sources.c_extension() {
            check_compiler(build, extension, launcher)?;
        }
        return Ok(Err(NotBuilt::Rejected(attempt.messages)));
    }
    let Compilation { folder, access, messages, .. } = attempt;
    let program = folder.path().join(OUTPUT);
    // On some kernels the sandbox must refuse the linker's own `chmod`.
    set_mode(&program, 0o755).cannot("make the program executable")?;
    Ok(Ok(Executable {
        warnings: messages,
        ..Executable::new(vec![program.into()], access, Some(folder))
    }))
}

/// The first line of the compiler's version, once it has been seen to build a program.
pub fn describe_compiler(build: &Build, launcher: &Launcher) -> Result<String> {
    check_compiler(build, "c", launcher)?;
    let (compiler, folder) = (find_compiler(build)?, launcher.new_folder()?);
    let (_, version) = run(&compiler, ["--version"].into_iter(), folder.path(), launcher)?;
    Ok(version.lines().next().unwrap_or_default().to_owned())
}

/// The version of each compiler and interpreter that the assignment's programs use.
pub fn describe_tools(assignment: &Assignment, launcher: &Launcher) -> Result<Vec<String>> {
    let mut versions = Vec::new();
    for program in &assignment.programs {
        let commands =
            program.recipe.iter().flat_map(|recipe| recipe.build.iter().chain(&recipe.run[..1]));
        let named = commands.filter_map(|command| {
            find_program(
                command
                    .split_whitespace()
                    .next()
                    .filter(|word| !word.contains('/') && *word != "sh")?
                    .as_ref(),
            )
        });
        let mut tools: Vec<Tool> = named.map(|path| Tool::at(&path)).collect();
        if program.recipe.is_none() || tools.iter().any(|tool| tool.path.ends_with("make")) {
            tools.push(find_compiler(&assignment.build)?);
        }
        for tool in tools {
            let (_, version) =
                run(&tool, ["--version"].into_iter(), launcher.new_folder()?.path(), launcher)?;
            versions.extend(
                version.lines().next().map(visible).filter(|line| !versions.contains(line)),
            );
        }
    }
    Ok(versions)
}

pub fn find_compiler(build: &Build) -> Result<Tool> {
    find_program(build.compiler.as_ref()).map(|path| Tool::at(&path)).ok_or_else(|| {
        Error::harness(format!("the compiler `{}` is not installed", build.compiler)).help(
            "install it (Debian or Ubuntu: apt install build-essential; macOS: xcode-select --install)",
        )
    })
}

fn run<'a>(
    compiler: &Tool,
    arguments: impl Iterator<Item = &'a str>,
    folder: &Path,
    launcher: &Launcher,
) -> Result<(Outcome, String)> {
    let command: Vec<_> =
        [compiler.path.clone().into()].into_iter().chain(arguments.map(OsString::from)).collect();
    run_tool(&command, &compiler.access, folder, launcher)
}

/// How a step of a build ended, and what it said.
pub fn run_tool(
    command: &[OsString],
    access: &ReadAccess,
    folder: &Path,
    launcher: &Launcher,
) -> Result<(Outcome, String)> {
    let job = Job {
        command,
        name: None,
        piped: None,
        folder,
        access,
        variables: Vec::new(),
        stderr: Stderr::Merged,
        limits: LIMITS,
    };
    let (outcome, output) = launcher.run(&job)?.finish()?;
    let excess = match outcome {
        Outcome::Crashed { signal } => {
            return Err(Error::harness(format!("the compiler was killed by signal {signal}"))
                .help("check that the machine has memory to spare, and try again"));
        }
        Outcome::Exited(_) | Outcome::TooMuchOutput(_) => None,
        Outcome::TooMuchMemory(_) => Some("needed too much memory"),
        Outcome::TooMuchDisk(_) => Some("wrote too much"),
        _ => Some("did not finish"),
    };
    let excess = excess.map(|excess| format!("error: the compiler {excess}, and was stopped\n"));
    Ok((outcome, excess.unwrap_or_default() + &tidy(&decode(&output.stdout), folder)))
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
    fn make(
        build: &Build,
        more_flags: &[String],
        sources: &Sources,
        launcher: &Launcher,
    ) -> Result<Self> {
        let mut compiler = find_compiler(build)?;
        compiler.access.readable.extend(build.readable.iter().cloned());
        let folder = launcher.new_folder()?;
        for file in &sources.files {
            folder.put(&file.name, &file.bytes)?;
        }
        let names = sources.files.iter().filter(|file| file.compiled).map(|file| &file.name);
        let arguments = build.flags.iter().chain(more_flags).chain(names).chain(&build.link_flags);
        let arguments = arguments.map(String::as_str).chain(["-o", OUTPUT]);
        let (outcome, messages) = run(&compiler, arguments, folder.path(), launcher)?;
        let is_made =
            fs::symlink_metadata(folder.path().join(OUTPUT)).is_ok_and(|file| file.is_file());
        let (finished, succeeded) =
            (matches!(outcome, Outcome::Exited(_)), outcome == Outcome::Exited(0) && is_made);
        Ok(Self { folder, access: compiler.access, messages, finished, succeeded })
    }
}

/// Takes out the names of scratch files, which differ in every run and mean nothing to a student.
fn tidy(messages: &str, folder: &Path) -> String {
    let object = pattern!(r"(?-u:\b)(?:cc[0-9A-Za-z]{6}|[!-~]+-[0-9a-f]{6})\.o: ");
    object.replace_all(&messages.replace(&format!("{}/", folder.display()), ""), "").into_owned()
}

/// A failed build is the student's only if the same compiler and flags can build something. That
/// keeps a full disk, missing headers or a bad flag from becoming a zero.
pub fn check_compiler(build: &Build, extension: &str, launcher: &Launcher) -> Result<()> {
    const SURE_TO_BUILD: &[u8] =
        b"#undef main\n#include <stdio.h>\nint main(void) { return puts(\"\") < 0; }\n";
    let file = SourceFile::ours(&format!("probe.{extension}"), SURE_TO_BUILD);
    let probe = Compilation::make(build, &[], &Sources { files: vec![file] }, launcher)?;
    if probe.succeeded {
        return Ok(());
    }
    let reason =
        probe.messages.lines().find(|line| line.contains("error")).unwrap_or(probe.messages.trim());
    let message = format!("`{}` cannot build even an empty program: {reason}", build.compiler);
    let help = "check the compiler's installation, the free disk space, \
        and [build] and [sandbox] in the manifest";
    Err(Error::harness(message).help(help))
}
