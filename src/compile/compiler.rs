//! Running the compiler, and telling the student's errors from the machine's.

use std::ffi::OsString;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;
use tempfile::TempDir;

use super::sources::{SourceFile, Sources};
use super::{Executable, NotBuilt};
use crate::assignment::Build;
use crate::error::{Error, Result};
use crate::files;
use crate::sys::{Event, Job, Launcher, Limits, Outcome, Stderr, find_program};
use crate::text::decode;

const OUTPUT: &str = "a.out";

const LIMITS: Limits =
    Limits { cpu: Duration::from_secs(30), idle: Duration::from_secs(10), output: 4_000_000 };

pub fn compile(
    build: &Build,
    sources: &Sources,
    launcher: &mut Launcher,
) -> Result<std::result::Result<Executable, NotBuilt>> {
    let mut attempt = Attempt::make(build, &[], sources, launcher)?;
    if !attempt.succeeded && attempt.finished && !build.retry_flags.is_empty() {
        let second = Attempt::make(build, &build.retry_flags, sources, launcher)?;
        attempt = if second.succeeded { second } else { attempt };
    }
    if !attempt.succeeded {
        check_compiler(build, sources, launcher)?;
        return Ok(Err(NotBuilt::Rejected(attempt.messages)));
    }
    let command = vec![attempt.folder.path().join(OUTPUT).into()];
    Ok(Ok(Executable {
        warnings: attempt.messages,
        ..Executable::new(command, Some(attempt.folder))
    }))
}

struct Attempt {
    folder: TempDir,
    messages: String,
    /// Whether the compiler ended by itself.
    finished: bool,
    succeeded: bool,
}

impl Attempt {
    fn make(
        build: &Build,
        more_flags: &[String],
        sources: &Sources,
        launcher: &mut Launcher,
    ) -> Result<Self> {
        let compiler = find_program(build.compiler.as_ref()).ok_or_else(|| {
            Error::harness(format!("the compiler `{}` is not installed", build.compiler)).help(
                "install it (Debian or Ubuntu: apt install build-essential; macOS: xcode-select --install)",
            )
        })?;
        let folder = launcher.new_folder()?;
        for file in &sources.files {
            files::write(&folder.path().join(&file.name), &file.bytes)?;
        }
        let names = sources.files.iter().filter(|file| file.compiled).map(|file| &file.name);
        let arguments = build.flags.iter().chain(more_flags).chain(names).chain(&build.link_flags);
        let mut command = vec![compiler.into_os_string()];
        command.extend(arguments.map(String::as_str).chain(["-o", OUTPUT]).map(OsString::from));
        let job = Job {
            command,
            folder: folder.path().into(),
            variables: Vec::new(),
            stderr: Stderr::Merged,
            limits: LIMITS,
        };

        let mut session = launcher.run(&job)?;
        let outcome = loop {
            match session.wait()? {
                Event::Ended(outcome) => break outcome,
                Event::Asks if session.is_really_asking()? => break Outcome::StillAsking,
                Event::Asks => {}
            }
        };
        let mut messages = tidy(&decode(&session.take_output().stdout), folder.path());
        match outcome {
            Outcome::Exited(_) => {}
            Outcome::Crashed { signal } => {
                return Err(Error::harness(format!("the compiler was killed by signal {signal}"))
                    .help("check that the machine has memory to spare, and try again"));
            }
            Outcome::TooMuchOutput(_) => {}
            _ => messages.insert_str(0, "error: the compiler did not finish, and was stopped\n"),
        }
        let succeeded = outcome == Outcome::Exited(0) && folder.path().join(OUTPUT).is_file();
        Ok(Self { folder, messages, finished: matches!(outcome, Outcome::Exited(_)), succeeded })
    }
}

/// Takes out the names of scratch files, which differ in every run and mean nothing to a student.
fn tidy(messages: &str, folder: &Path) -> String {
    static OBJECT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u:\b)(?:cc[0-9A-Za-z]{6}|[!-~]+-[0-9a-f]{6})\.o: ").expect("it is valid")
    });
    OBJECT.replace_all(&messages.replace(&format!("{}/", folder.display()), ""), "").into_owned()
}

/// A failed build is the student's only if the same compiler and flags can build something. That
/// keeps a full disk, missing headers or a bad flag from becoming a zero.
fn check_compiler(build: &Build, sources: &Sources, launcher: &mut Launcher) -> Result<()> {
    const SURE_TO_BUILD: &[u8] =
        b"#undef main\n#include <stdio.h>\nint main(void) { return puts(\"\") < 0; }\n";
    let Some(extension) = sources.c_extension() else { return Ok(()) };
    let file = SourceFile::ours(&format!("probe.{extension}"), SURE_TO_BUILD);
    let probe = Attempt::make(build, &[], &Sources { files: vec![file] }, launcher)?;
    if probe.succeeded {
        return Ok(());
    }
    let reason =
        probe.messages.lines().find(|line| line.contains("error")).unwrap_or(probe.messages.trim());
    Err(Error::harness(format!(
        "`{}` cannot build even an empty program: {reason}",
        build.compiler
    ))
    .help("check the compiler's installation, the free disk space, and [build] in the manifest"))
}
