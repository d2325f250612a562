//! One run of a program: a [`Player`] sits at the keyboard, and all that passes is recorded.

use std::ffi::OsString;

use super::player::Player;
use super::trace;
use crate::assignment::Assignment;
use crate::build::{BuildSummary, Executable};
use crate::dialogue::{Exchange, Input, Outcome, Recording, Start, Stderr};
use crate::error::{Error, Result};
use crate::files::{Files, read_start, really_lies_in};
use crate::sys::{Event, Job, Keys, Launcher, Limits, Output, Scratch, Session};

/// A sanitizer's report of a stack overflow lists some hundreds of calls.
const ROOM_FOR_REPORT: usize = 200_000;

/// How a program is run.
#[derive(Debug, Clone, Copy)]
pub struct RunConfig {
    /// `output` is the allowance beyond what is expected.
    pub limits: Limits,
    pub stderr: Stderr,
}

impl RunConfig {
    pub fn new(assignment: &Assignment, build: &BuildSummary, start: &Start) -> Self {
        Self::merging_if(build.prompts_on_stderr, assignment, start)
    }

    /// Format 1 let the words of `run` decide what becomes of stderr, and its cases were recorded
    /// so. This is that config, where it differs.
    pub fn by_command(
        assignment: &Assignment,
        build: &BuildSummary,
        start: &Start,
    ) -> Option<Self> {
        let config = Self::merging_if(build.command_prompts_on_stderr, assignment, start);
        (config.stderr != Self::new(assignment, build, start).stderr).then_some(config)
    }

    fn merging_if(prompts_on_stderr: bool, assignment: &Assignment, start: &Start) -> Self {
        let usual =
            if prompts_on_stderr && start.piped.is_none() { Stderr::Merged } else { Stderr::Shown };
        Self { limits: assignment.limits, stderr: assignment.stderr.unwrap_or(usual) }
    }

    /// The limits for a run that is expected to print this many bytes.
    fn limits_for(self, executable: &Executable, expected: usize) -> Limits {
        let mut limits = self.limits;
        limits.cpu += executable.start_up;
        limits.output = self.room_for(expected);
        if executable.is_sanitized {
            limits.output += ROOM_FOR_REPORT;
            limits.memory *= 4;
        }
        limits
    }

    fn room_for(self, expected: usize) -> usize {
        self.limits.output + 2 * expected
    }
}

/// One run that is about to start.
#[derive(Clone, Copy)]
pub struct Launch<'a> {
    pub executable: &'a Executable,
    pub config: RunConfig,
    /// For a pinned `rand()`.
    pub seed: u32,
}

impl Launch<'_> {
    /// Runs the program once, in a fresh folder.
    pub fn play(self, player: &dyn Player, launcher: &Launcher) -> Result<Recording> {
        let start = player.start();
        let wanted = player.files();
        // A file that the case asks for must be written now, and not handed in.
        let mut before: Vec<_> = self.executable.build_outputs.iter().collect();
        before.retain(|(name, _)| wanted.iter().flatten().all(|(other, _)| other != name));
        before.extend(self.executable.given.iter().chain(&start.given));
        let folder = launcher.new_folder()?;
        folder.put_all(before.iter().copied())?;

        let session = self.open(&start, player.output_size(), &folder, launcher)?;
        let mut exchanges = vec![Exchange::default()];
        let outcome = converse(session, player, &mut exchanges)?;
        if wanted.as_ref().is_none_or(|files| !files.is_empty()) && folder.is_on_full_disk() {
            return Err(Error::harness(
                "the disk is full, so the program could not write its files",
            )
            .help("free some space, or set TMPDIR to a folder on another disk"));
        }
        let files = match &wanted {
            Some(wanted) => self.named_files(&folder, wanted),
            None => changed_files(&folder, &before),
        };
        let mut run =
            Recording { start, seed: self.seed, exchanges, outcome, files, exception: None };
        trace::find_exception(&mut run, self.config.stderr, folder.path());
        launcher.take_back(folder);
        Ok(run)
    }

    /// Starts the program in `folder`, which is fresh.
    pub(super) fn open<'a>(
        self,
        start: &Start,
        expected_output: usize,
        folder: &Scratch,
        launcher: &'a Launcher,
    ) -> Result<Session<'a>> {
        let Self { executable, config, seed } = self;
        let arguments = start.arguments.iter().map(OsString::from);
        let mut limits = config.limits_for(executable, expected_output);
        limits.disk += folder.usage();
        launcher.run(&Job {
            command: &executable.command.iter().cloned().chain(arguments).collect::<Vec<_>>(),
            name: executable.name.as_deref(),
            piped: start.piped.clone(),
            folder: folder.path(),
            access: &executable.access,
            variables: executable.variables(seed),
            stderr: config.stderr,
            limits,
        })
    }

    fn named_files(self, folder: &Scratch, wanted: &[(&str, usize)]) -> Files {
        let read = wanted.iter().filter_map(|&(name, size)| {
            Some((name.to_owned(), read_written(folder, name, self.config.room_for(size))?))
        });
        read.collect()
    }
}

/// The limit on disk bounds these.
fn changed_files(folder: &Scratch, before: &[&(String, Vec<u8>)]) -> Files {
    let mut files = Files::new();
    for name in folder.files() {
        let Some(bytes) = read_written(folder, &name, usize::MAX) else { continue };
        let earlier = before.iter().rfind(|(other, _)| *other == name);
        if earlier.is_none_or(|(_, earlier)| *earlier != bytes) {
            files.push((name, bytes));
        }
    }
    files
}

fn converse(
    mut session: Session<'_>,
    player: &dyn Player,
    exchanges: &mut Vec<Exchange<Vec<u8>>>,
) -> Result<Outcome> {
    // A closed pipe gives its end to every read, so the terminal does too, within reason.
    const MOST_ENDS: usize = 20;
    let mut ends = 0;
    loop {
        let event = session.wait()?;
        record(exchanges, session.take_output());
        if let Event::Ended(outcome) = event {
            return Ok(outcome);
        }
        let input = if ends == 0 {
            player.reply(exchanges)?
        } else {
            (ends < MOST_ENDS).then_some(Input::End)
        };
        let keys = match &input {
            Some(Input::Line(line)) => Keys::Line(line),
            Some(Input::Unfinished(text)) => Keys::Unfinished(text),
            Some(Input::End) => Keys::EndOfInput,
            None if session.is_really_asking()? => return Ok(Outcome::StillAsking),
            None => continue,
        };
        if session.type_keys(keys)? {
            let is_end = input == Some(Input::End);
            exchanges.extend(input.filter(|_| ends == 0).map(Exchange::after));
            ends += usize::from(is_end);
        }
    }
}

fn record(exchanges: &mut [Exchange<Vec<u8>>], output: Output) {
    if let Some(current) = exchanges.last_mut() {
        current.stdout.extend(output.stdout);
        current.stderr.extend(output.stderr);
    }
}

/// A link to a file elsewhere is not a file that the program wrote. Of one that is far too large,
/// the start is enough to show that it is wrong.
fn read_written(folder: &Scratch, name: &str, limit: usize) -> Option<Vec<u8>> {
    let path = folder.path().join(name);
    really_lies_in(&path, folder.path()).then(|| read_start(&path, limit).ok())?
}
