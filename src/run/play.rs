//! One run of a program: a [`Player`] sits at the keyboard, and all that passes is recorded.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::converse::{Scribe, converse};
use super::player::Player;
use super::trace;
use crate::assignment::Assignment;
use crate::build::{BuildSummary, DriverKind, Executable, Hosted, seed_as_text};
use crate::dialogue::{Exchange, Outcome, Recording, Refusal, Start, Stderr};
use crate::error::{Error, Result};
use crate::files::{Files, read_start, really_lies_in};
use crate::sys::{
    FREE_SOME_SPACE, Job, Launcher, Limits, Openings, Residence, Resident, Scratch, Session,
    Setback, Turn,
};
use crate::text::pattern;

/// A sanitizer's report of a stack overflow lists some hundreds of calls.
const ROOM_FOR_REPORT: usize = 200_000;

/// What a program that prints its working folder is taken to have printed.
const WORKING_FOLDER: &str = "/work";

/// How a program is run.
#[derive(Debug, Clone, Copy)]
pub struct RunConfig {
    /// `output` is the allowance beyond what is expected.
    pub limits: Limits,
    pub stderr: Stderr,
}

impl RunConfig {
    pub fn new(assignment: &Assignment, build: &BuildSummary, start: &Start) -> Self {
        // A driver writes each exception's trace to stderr, and no prompt.
        let stderr = match assignment.stderr {
            _ if build.driver.is_some() => Stderr::Shown,
            Some(chosen) => chosen,
            None if build.prompts_on_stderr && start.piped.is_none() => Stderr::Merged,
            None => Stderr::Shown,
        };
        Self { limits: assignment.limits, stderr }
    }

    /// Allows no more than this much processor time, and a few times that for sleep.
    pub fn hurry(&mut self, time: Duration) {
        self.limits.cpu = self.limits.cpu.min(time);
        self.limits.idle = self.limits.idle.min(4 * time);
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
    /// Whether it is for a case that students are not shown.
    pub is_hidden: bool,
    /// If given, it gets the names of the files that the program opens in its folder.
    pub reads: Option<&'a Mutex<BTreeSet<String>>>,
}

/// Where a run takes place.
#[derive(Clone, Copy)]
enum Way<'a> {
    /// In a process of its own. `polls` says that the program looks for input, and never waits for it.
    Plain {
        polls: bool,
    },
    Hosted(&'a Hosted, &'a Resident),
}

impl Launch<'_> {
    /// Runs the program in a fresh folder.
    pub fn play(self, player: &dyn Player, launcher: &Launcher) -> Result<Recording> {
        if self.executable.tests.is_some() {
            return self.play_test(&player.start(), launcher);
        }
        let mut run = self.record(player, launcher)?;
        self.tidy(&mut run, launcher);
        Ok(run)
    }

    /// Finds any exception, and takes out the paths that differ in each run.
    pub(super) fn tidy(self, run: &mut Recording, launcher: &Launcher) {
        if self.executable.summary.driver.is_some() {
            trace::tidy_caught(run, launcher);
        }
        trace::find_exception(run, self.config.stderr, launcher);
        hide_scratch_paths(run, launcher);
    }

    /// One run, just as it went.
    pub(super) fn record(self, player: &dyn Player, launcher: &Launcher) -> Result<Recording> {
        if let Some(run) = self.play_hosted(player, launcher) {
            return Ok(run);
        }
        match self.play_plain(player, false, launcher)? {
            (_, Hang::Polling) => Ok(self.play_plain(player, true, launcher)?.0),
            (run, Hang::NoneOrReal) => Ok(run),
        }
    }

    /// `None` unless a resident has played it, and is sure to have done just as a new process would.
    fn play_hosted(self, player: &dyn Player, launcher: &Launcher) -> Option<Recording> {
        let Self { executable, config, is_hidden, .. } = self;
        let hosted = executable.hosted.as_ref().filter(|_| launcher.has_residents())?;
        let plain = Residence {
            command: Vec::new(),
            variables: Self { seed: 0, ..self }.variables(self.is_quiet()),
            access: Some(&executable.access).filter(|access| !access.own_terminal)?.clone(),
            is_piped: player.start().piped.is_some(),
            stderr: config.stderr,
            limits: config.limits,
            guest: None,
        };
        let played = launcher.visit(&hosted.residence(plain, is_hidden)?, |resident| {
            let way = Way::Hosted(hosted, resident);
            let (run, _) = self.play_in(resident.folder(), way, player, launcher)?;
            Ok((run.outcome, run))
        });
        if let Err(Setback::Lasting) = played {
            hosted.give_up();
        }
        played.ok().filter(|run| executable.tests.is_some() || !shows_host(run))
    }

    fn play_plain(
        self,
        player: &dyn Player,
        polls: bool,
        launcher: &Launcher,
    ) -> Result<(Recording, Hang)> {
        let folder = launcher.new_folder()?;
        let played = self.play_in(&folder, Way::Plain { polls }, player, launcher)?;
        launcher.take_back(folder);
        Ok(played)
    }

    fn play_in(
        self,
        folder: &Scratch,
        way: Way<'_>,
        player: &dyn Player,
        launcher: &Launcher,
    ) -> Result<(Recording, Hang)> {
        let start = player.start();
        let wanted = player.files();
        // A file that the case asks for must be written now, and not handed in.
        let mut before: Vec<_> = self.executable.build_outputs.iter().collect();
        before.retain(|(name, _)| wanted.iter().flatten().all(|(other, _)| other != name));
        before.extend(self.executable.given.iter().chain(&start.given));
        folder.put_all(before.iter().copied())?;
        let driver = self.executable.summary.driver;
        let openings = self.reads.map(|reads| (reads, Openings::watch(folder.path())));

        let expected = player.output_size();
        let mut session = match way {
            Way::Plain { .. } => self.open(&start, expected, self.is_quiet(), folder, launcher)?,
            Way::Hosted(hosted, resident) => resident.begin(&Turn {
                words: &[hosted.words(), &start.arguments].concat(),
                seed: &seed_as_text(self.seed),
                piped: start.piped.as_deref().map(Vec::as_slice),
                limits: self.limits_in(folder, expected),
            })?,
        };
        if let Way::Plain { polls: true } = way {
            session.expect_polling();
        }
        let mut scribe = Scribe {
            exchanges: vec![Exchange::default()],
            sets_chatter_aside: self.config.stderr == Stderr::Merged,
            has_replies: driver == Some(DriverKind::Calls),
        };
        let outcome = converse(&mut session, player, &mut scribe)?;
        let may_poll = outcome.is_hang() && matches!(way, Way::Plain { polls: false });
        let is_polling = may_poll && session.was_polling()?;
        let refusals = std::mem::take(&mut session.refusals);
        drop(session);
        if let Some((reads, openings)) = openings {
            reads.lock().unwrap_or_else(PoisonError::into_inner).extend(openings.names());
        }
        if wanted.as_ref().is_none_or(|files| !files.is_empty()) && launcher.free_space() == 0 {
            return Err(Error::harness(
                "the disk is full, so the program could not write its files",
            )
            .help(FREE_SOME_SPACE));
        }
        let files = match &wanted {
            Some(wanted) => self.named_files(folder, wanted),
            None => changed_files(folder, &before),
        };
        let Scribe { mut exchanges, .. } = scribe;
        if let (Outcome::TooMuchOutput(_), Some(last)) = (outcome, exchanges.last_mut())
            && let Some(newline) = last.stdout.iter().rposition(|&byte| byte == b'\n')
        {
            // The limit has cut its last line short.
            last.stdout.truncate(newline + 1);
        }
        let run = Recording {
            start,
            seed: self.seed,
            exchanges,
            outcome,
            files,
            exception: None,
            refusals,
            test: None,
            rests_on_unset: false,
        };
        Ok((run, if is_polling { Hang::Polling } else { Hang::NoneOrReal }))
    }

    /// Starts the program in `folder`, which is fresh. If `is_quiet`, its interpreter prints no warnings.
    pub(super) fn open<'a>(
        self,
        start: &Start,
        expected_output: usize,
        is_quiet: bool,
        folder: &Scratch,
        launcher: &'a Launcher,
    ) -> Result<Session<'a>> {
        let Self { executable, config, .. } = self;
        let arguments = start.arguments.iter().map(OsString::from);
        launcher.run(&Job {
            command: &executable.command.iter().cloned().chain(arguments).collect::<Vec<_>>(),
            name: executable.name.as_deref(),
            piped: start.piped.clone(),
            folder: folder.path(),
            access: &executable.access,
            variables: self.variables(is_quiet),
            stderr: config.stderr,
            limits: self.limits_in(folder, expected_output),
        })
    }

    /// Whether what it writes to stderr is judged, so that its interpreter must print no warnings there.
    fn is_quiet(self) -> bool {
        self.config.stderr != Stderr::Shown
    }

    fn variables(self, is_quiet: bool) -> Vec<(String, OsString)> {
        let mut variables = self.executable.variables(self.seed);
        if is_quiet {
            variables.extend_from_slice(&self.executable.quiet_variables);
        }
        variables
    }

    fn limits_in(self, folder: &Scratch, expected_output: usize) -> Limits {
        let mut limits = self.config.limits_for(self.executable, expected_output);
        limits.disk += folder.usage();
        limits
    }

    fn named_files(self, folder: &Scratch, wanted: &[(&str, usize)]) -> Files {
        let read = wanted.iter().filter_map(|&(name, size)| {
            Some((name.to_owned(), read_written(folder, name, self.config.room_for(size))?))
        });
        read.collect()
    }
}

enum Hang {
    /// It ran out of time while it looked for input that was never offered.
    Polling,
    NoneOrReal,
}

/// Whether it printed the trace of an exception through the host's calls, or an object's address.
fn shows_host(run: &Recording) -> bool {
    let printed = run.exchanges.iter().flat_map(|exchange| [&exchange.stdout, &exchange.stderr]);
    let mut texts = printed.chain(run.files.iter().map(|(_, bytes)| bytes));
    texts.any(|text| pattern!(bytes: r"ExerciserHost|@[0-9a-f]{5,8}(?-u:\b)| at 0x").is_match(text))
}

fn hide_scratch_paths(run: &mut Recording, launcher: &Launcher) {
    let printed = run.exchanges.iter_mut().flat_map(|it| [&mut it.stdout, &mut it.stderr]);
    for text in printed.chain(run.files.iter_mut().map(|(_, bytes)| bytes)) {
        *text = launcher.without_scratch_paths(std::mem::take(text), WORKING_FOLDER);
    }
    for refusal in &mut run.refusals {
        if let Refusal::Read(path) | Refusal::Write(path) = refusal {
            let tidied =
                launcher.without_scratch_paths(std::mem::take(path).into(), WORKING_FOLDER);
            *path = String::from_utf8_lossy(&tidied).into_owned();
        }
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

/// A link to a file elsewhere is not a file that the program wrote. Of one that is far too large,
/// the start is enough to show that it is wrong.
fn read_written(folder: &Scratch, name: &str, limit: usize) -> Option<Vec<u8>> {
    let path = folder.path().join(name);
    really_lies_in(&path, folder.path()).then(|| read_start(&path, limit).ok())?
}
