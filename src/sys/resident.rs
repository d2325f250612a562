//! A runtime or a compiler that is started once, and then does many turns.
//!
//! A resident is an ordinary program in the sandbox, with a launcher, a folder and a terminal of its own.
//! Between turns its folder is emptied and its terminal is reset. There are two kinds:
//!
//! - One that runs no student's code in its own process serves everyone. Python's forks for each turn, and
//!   `javac` only compiles.
//! - One that does, as the JVM must, has a [`Guest`]: one submission's public cases, or its hidden ones.
//!
//! A turn counts only if it ends plainly and far within its limits. Anything else is done again the plain
//! way, so a crash, a hang or a limit is never judged on what a resident did.

use std::cell::Cell;
use std::env;
use std::ffi::OsString;
use std::sync::Arc;
use std::time::Duration;

use rustix::process::{Signal, kill_process};

use super::launcher::Launcher;
use super::session::Session;
use super::stay::{Guest, Line, Stay};
use super::turn::{Channel, Reply, Turn};
use super::{Job, Limits, ReadAccess, Scratch, os, watch};
use crate::dialogue::{Outcome, Stderr};
use crate::error::{Cannot, Error, Result};
use crate::fingerprint::Fingerprint;

/// Set this to `plain` to start every program and compiler afresh.
const START_VARIABLE: &str = "EXERCISER_START";
/// Of each kind: a compiler and a runtime, and public and hidden cases, or a student and the reference.
const MOST_KEPT: usize = 2;
/// The kernel ends a resident that has had this much processor time in all. Another is then started.
const LIFETIME: Duration = Duration::from_secs(600);
/// A program may have 256, and one that leaves files open must not use up the next case's.
const MOST_OPEN_FILES: usize = 64;

/// How a resident is started. It serves every turn that wants just the same.
pub struct Residence {
    pub command: Vec<OsString>,
    pub variables: Vec<(String, OsString)>,
    pub access: ReadAccess,
    pub is_piped: bool,
    pub stderr: Stderr,
    /// Those of processor time and of output are set for each turn.
    pub limits: Limits,
    pub guest: Option<Guest>,
}

/// Why a turn must be done again the plain way.
#[derive(PartialEq)]
pub enum Setback {
    /// It cost next to nothing.
    Passing,
    /// It cost a resident, as the same program's next turn probably would.
    Lasting,
}

pub struct Resident {
    /// It is dropped before the folder is.
    launcher: Launcher,
    stay: Stay,
}

impl Launcher {
    /// Only the whole sandbox keeps a turn from leaving something behind for the next.
    pub fn has_residents(&self) -> bool {
        let is_plain = env::var_os(START_VARIABLE).is_some_and(|value| value == "plain");
        cfg!(target_os = "linux")
            && self.protections.is_complete()
            && !self.is_watchful()
            && !is_plain
    }

    /// `work` fills the resident's folder, takes one turn, and says how that ended.
    pub fn visit<T>(
        &self,
        residence: &Residence,
        work: impl FnOnce(&Resident) -> Result<(Outcome, T)>,
    ) -> std::result::Result<T, Setback> {
        let known = self.take_resident(residence);
        let resident = known.map_or_else(|| Resident::start(self, residence), Ok);
        let resident = resident.or(Err(Setback::Lasting))?;
        match work(&resident).or(Err(Setback::Lasting))? {
            // It was ended in the middle of its turn, as any program would have been.
            (Outcome::StillAsking, done) => Ok(done),
            (Outcome::Exited(_), done) if resident.has_had_room() => {
                let is_sure = matches!(resident.last_reply(), Some(Reply::Exited { .. }));
                self.keep_resident(resident);
                is_sure.then_some(done).ok_or(Setback::Passing)
            }
            _ => Err(Setback::Lasting),
        }
    }

    fn take_resident(&self, residence: &Residence) -> Option<Resident> {
        let mut all = self.residents.borrow_mut();
        let key = residence.key();
        let index = all.iter().position(|(_, stay)| stay.key == key)?;
        let (launcher, stay) = all.remove(index);
        Some(Resident { launcher, stay })
    }

    fn keep_resident(&self, resident: Resident) {
        if !resident.rest() {
            return;
        }
        let Resident { launcher, stay } = resident;
        let mut all = self.residents.borrow_mut();
        let is_rival = |(_, other): &(Self, Stay)| other.guest.is_some() == stay.guest.is_some();
        if all.iter().filter(|other| is_rival(other)).count() >= MOST_KEPT
            && let Some(oldest) = all.iter().position(is_rival)
        {
            all.remove(oldest);
        }
        all.push((launcher, stay));
    }
}

impl Residence {
    fn key(&self) -> Fingerprint {
        let Self { command, variables, access, is_piped, stderr, limits, guest } = self;
        let limits = (limits.stack, limits.memory, limits.disk);
        Fingerprint::of(&(command, variables, access, is_piped, stderr, limits, guest))
    }
}

impl Resident {
    /// Its folder is empty until it is ready, since a runtime reads settings from there as it starts.
    fn start(beside: &Launcher, residence: &Residence) -> Result<Self> {
        let launcher = beside.another()?;
        let folder = launcher.new_folder()?;
        let (channel, theirs) = Channel::open().cannot("open a pipe")?;
        let usual = residence.limits;
        let limits = Limits { cpu: LIFETIME, disk: 2 * usual.disk, ..usual };
        let job = Job {
            command: &residence.command,
            name: None,
            piped: residence.is_piped.then(Arc::default),
            folder: folder.path(),
            access: &residence.access,
            variables: residence.variables.clone(),
            stderr: residence.stderr,
            limits,
        };
        let line = Line { channel, ends: Cell::new(None) };
        let mut session = launcher.run_resident(&job, theirs, &line)?;
        session.wait()?;
        let said = session.take_output();
        drop(session);
        // What it says as it starts would be a part of each plain run.
        let is_ready =
            line.channel.last_reply().is_some() && said.stdout.is_empty() && said.stderr.is_empty();
        let process = watch::descendants(launcher.pid()).pop().filter(|_| is_ready);
        let process = process.ok_or_else(|| Error::harness("a resident did not start"))?;
        line.channel.seal().cannot("seal a pipe")?;
        let (key, guest, limits) = (residence.key(), residence.guest, Cell::new(limits));
        Ok(Self { launcher, stay: Stay { key, guest, process, line, limits, folder } })
    }

    /// The working folder of every turn. It is empty.
    pub fn folder(&self) -> &Scratch {
        &self.stay.folder
    }

    /// The turn gets a quarter of its processor time. A program that needs more gains little here, and
    /// what the runtime's start would have added must not decide a mark.
    pub fn begin(&self, turn: &Turn<'_>) -> Result<Session<'_>> {
        let order = turn.order().ok_or_else(|| Error::harness("the turn's input is too large"))?;
        let used = watch::sample(self.launcher.pid()).cpu;
        let limits = Limits { cpu: used + turn.limits.cpu / 4 + 2 * watch::MOMENT, ..turn.limits };
        self.stay.limits.set(limits);
        let session = self.launcher.resume(self.stay.folder.path(), limits, &self.stay.line)?;
        self.signal_guest(Signal::CONT);
        self.stay.line.channel.send(&order).cannot("reach a resident")?;
        Ok(session)
    }

    fn last_reply(&self) -> Option<Reply> {
        self.stay.line.channel.last_reply()
    }

    /// Whether the turn has left no process behind, and came nowhere near a limit.
    fn has_had_room(&self) -> bool {
        let limits = self.stay.limits.get();
        let peak = match self.last_reply() {
            Some(Reply::Exited { peak_memory, .. }) => peak_memory,
            Some(Reply::Unsure) => 0,
            None => return false,
        };
        watch::descendants(self.launcher.pid()) == [self.stay.process]
            && os::sample(self.stay.process).is_some_and(|now| {
                now.cpu <= limits.cpu && now.memory.max(peak) <= limits.memory / 2
            })
    }

    /// Makes it ready for the next turn, and says whether it is fit for one.
    fn rest(&self) -> bool {
        self.signal_guest(Signal::STOP);
        let threads = os::sample(self.stay.process).map_or(usize::MAX, |now| now.threads);
        let ends = self.stay.line.ends.take();
        let has_ends = ends.is_some();
        self.stay.line.ends.set(ends);
        has_ends
            && threads <= self.stay.limits.get().processes / 2
            && os::open_files(self.stay.process) <= MOST_OPEN_FILES
            && self.stay.folder.empty()
    }

    /// A guest's code may have left a thread running, which must do nothing between turns.
    fn signal_guest(&self, signal: Signal) {
        if self.stay.guest.is_some() {
            let _ = kill_process(self.stay.process, signal);
        }
    }
}
