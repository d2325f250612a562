//! One running program: waiting until it asks, and typing to it.
//!
//! There are two ways to learn that a program wants input. On Linux the kernel holds it at each
//! read of descriptor 0 and tells us. Other waits (Node's, `poll`, any at all on macOS) are seen
//! from outside: when every thread is asleep, a line is offered, and withdrawn unless the program
//! wakes and reads it. A program that looks for a key between naps never waits for one, and gets
//! a longer offer.

use std::cell::Cell;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::fchown;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use std::{io, mem};

use rustix::process::Pid;

use super::ends::{self, Ends};
use super::os::{self, Call};
use super::sample::Activity;
use super::sandbox::{Grants, NOBODY};
use super::stay::Line;
use super::streams::{Output, Streams};
use super::terminal::{END_OF_INPUT, Terminal};
use super::turn;
use super::watch::{self, Watch};
use super::wire::{self, Order, Reply, Request};
use super::{Job, Limits, Protections, folder};
use crate::dialogue::{Outcome, Refusal};
use crate::error::{Cannot, Error, Result};
use crate::files::file_name;

/// A program that looks for a key less often than this is never typed to.
const LONGEST_NAP: Duration = Duration::from_millis(1100);
const MOST_REFUSALS: usize = 1000;

pub enum Event {
    /// The program seems to want input, and all that it has printed has been collected.
    Asks,
    Ended(Outcome),
}

#[derive(Clone, Copy)]
pub enum Keys<'a> {
    Line(&'a [u8]),
    /// Text with no newline after it.
    Unfinished(&'a [u8]),
    EndOfInput,
}

/// What a session borrows from the launcher that starts its program.
#[derive(Clone, Copy)]
pub(super) struct LauncherLink<'a> {
    /// Every process of the program descends from this one.
    pub pid: Pid,
    pub socket: &'a UnixStream,
    pub listener: Option<&'a os::Listener>,
    pub protections: Protections,
    /// Where one session leaves its terminal for the next.
    pub spare_terminal: &'a Cell<Option<Terminal>>,
}

pub struct Session<'a> {
    launcher: LauncherLink<'a>,
    line: Option<&'a Line>,
    /// Its file's name.
    program: String,
    grants: Grants,
    limits: Limits,
    /// `None` if the program has pipes, and so never asks.
    terminal: Option<Terminal>,
    streams: Streams,
    fed: Arc<AtomicUsize>,
    watch: Watch,
    /// The read at which the kernel is holding the program.
    held: Option<os::Held>,
    /// What came up during an offer, and has not been reported yet.
    noticed: Option<Event>,
    /// Whether it is known to look for a key, and never wait for one.
    polls: bool,
    pub refusals: Vec<Refusal>,
    /// How many processes and threads it has started.
    spawned: usize,
    running: bool,
    /// Whether the launcher has said that none of its processes remain.
    is_cleared_up: bool,
}

impl<'a> Session<'a> {
    /// A resident comes with its ends of the channel.
    pub(super) fn start(
        launcher: LauncherLink<'a>,
        order: Order,
        grants: Grants,
        job: &Job<'_>,
        resident: Option<(&'a Line, [OwnedFd; 2])>,
    ) -> Result<Self> {
        let (ends, streams) = ends::open(job, launcher.spare_terminal)
            .cannot("open a terminal or a pipe for the program")?;
        let (line, pipes) = resident.unzip();
        let files: Vec<_> = streams.iter().chain(pipes.iter().flatten()).map(AsFd::as_fd).collect();
        // Only their owner can open them again, as /dev/stdin and so on.
        if launcher.protections.nobody {
            let owner = if order.as_nobody { NOBODY } else { 0 };
            for file in &files {
                let _ = fchown(file, Some(owner), None);
            }
        }
        let program =
            order.command.first().map(|path| file_name(path.as_ref())).unwrap_or_default();
        let limits = order.limits;
        wire::send(launcher.socket, &Request::Run(Box::new(order)), &files)
            .cannot("reach the launcher")?;
        let mut session = Self::with_ends(launcher, ends, grants, limits, line);
        session.program = program;
        Ok(session)
    }

    pub(super) fn with_ends(
        launcher: LauncherLink<'a>,
        Ends { terminal, streams, fed }: Ends,
        grants: Grants,
        limits: Limits,
        line: Option<&'a Line>,
    ) -> Self {
        Self {
            launcher,
            line,
            program: String::new(),
            grants,
            limits,
            terminal,
            streams: streams.restarted(limits.output),
            fed,
            watch: Watch::new(launcher.pid, limits, launcher.protections.hears_reads),
            held: None,
            noticed: None,
            polls: false,
            refusals: Vec::new(),
            spawned: 0,
            running: true,
            is_cleared_up: false,
        }
    }

    /// Collects output until the program asks for input, ends or passes a limit.
    pub fn wait(&mut self) -> Result<Event> {
        loop {
            let event = match self.noticed.take() {
                None => self.next_event()?,
                noticed => noticed,
            };
            // Collecting comes after detecting, so that nothing printed before a read is missed.
            if self.streams.collect().cannot("read the program's output")? {
                self.watch.saw_output();
            }
            if let Some(event) = self.streams.passed_limit().map(Event::Ended).or(event) {
                return Ok(event);
            }
        }
    }

    /// Waits until anything happens or it is time for a look.
    fn next_event(&mut self) -> Result<Option<Event>> {
        let [stdout, stderr] = self.streams.sources();
        // Most programs soon ask or end, and being woken for each line before that is a waste.
        let ignores_stdout = self.terminal.is_some() && self.watch.asks_promptly();
        let files = [
            Some(self.launcher.socket.as_fd()),
            self.launcher.listener.map(AsFd::as_fd),
            self.line.map(|line| line.channel.replies()),
            if ignores_stdout { None } else { stdout },
            stderr,
        ];
        let [ended, notified, replied, ..] =
            os::wait_for(files, Some(self.watch.time_to_next_look()))
                .cannot("wait for the program")?;
        if ended {
            Ok(Some(Event::Ended(self.receive_outcome()?)))
        } else if replied && let Some(reply) = self.line.and_then(|line| line.channel.receive()) {
            let status = if let turn::Reply::Exited { status, .. } = reply { status } else { 1 };
            Ok(Some(Event::Ended(self.full_disk().unwrap_or(Outcome::Exited(status)))))
        } else if replied {
            Ok(Some(Event::Ended(Outcome::Crashed { signal: libc::SIGKILL })))
        } else if notified && let Some(event) = self.decide_call().cannot("follow the program")? {
            Ok(Some(event))
        } else {
            self.look().cannot("look at the terminal")
        }
    }

    /// What has been printed since this was last called.
    pub fn take_output(&mut self) -> Output {
        self.streams.take()
    }

    /// Types after [`Event::Asks`], and says whether the program took the keys. If it was not
    /// asking after all, nothing has been typed.
    pub fn type_keys(&mut self, keys: Keys<'_>) -> Result<bool> {
        let edits_lines = self.terminal.as_ref().is_some_and(Terminal::program_edits_lines);
        let bytes = match keys {
            Keys::Line(line) => [line, b"\n"].concat(),
            Keys::Unfinished(text) => [text, &[END_OF_INPUT]].concat(),
            Keys::EndOfInput => vec![END_OF_INPUT],
        };
        self.terminal()
            .and_then(|terminal| terminal.press(&bytes))
            .cannot("type to the program")?;
        if let Some(read) = self.held.take()
            && let Some(listener) = self.launcher.listener
        {
            listener.release(read).cannot("let the program read")?;
        } else if self.offer_is_taken(&bytes).cannot("offer the program input")? {
            self.watch.saw_unreported_read();
        } else {
            return Ok(false);
        }
        self.watch.saw_input();
        if edits_lines && let Keys::Line(line) = keys {
            self.streams.echo = [line, b"\r\n"].concat();
        }
        Ok(true)
    }

    /// After [`Event::Asks`], makes sure of it when there is nothing to type. If so, the dialogue
    /// is over: the program may have been given an empty line to find out.
    pub fn is_really_asking(&mut self) -> Result<bool> {
        if self.held.is_some() {
            return Ok(true);
        }
        self.terminal()
            .and_then(|terminal| terminal.press(b"\n"))
            .and_then(|()| self.offer_is_taken(b"\n"))
            .cannot("offer the program input")
    }

    /// Keeps the terminal from repeating what is typed next.
    pub fn stop_echo(&self) -> Result<()> {
        self.terminal().and_then(Terminal::stop_echo).cannot("set the terminal")
    }

    /// Offers input whenever the program has been silent for a moment, whatever it is doing.
    pub fn expect_polling(&mut self) {
        self.polls = true;
    }

    /// After the program has run out of time: whether it takes a line after all, and so was only
    /// looking for one. The run is spoilt by then.
    pub fn was_polling(&mut self) -> Result<bool> {
        if !self.running || self.terminal.is_none() {
            return Ok(false);
        }
        // Its clocks start again, with a moment of processor time to come.
        let cpu = watch::sample(self.launcher.pid).cpu + 2 * watch::MOMENT;
        let limits = Limits { cpu, idle: self.limits.idle.min(LONGEST_NAP), ..self.limits };
        self.watch = Watch::new(self.launcher.pid, limits, false);
        self.polls = true;
        loop {
            if self.is_really_asking()? {
                return Ok(true);
            }
            if let Event::Ended(_) = self.wait()? {
                return Ok(false);
            }
        }
    }

    /// Takes a notification. A read that needs something typed stays held, and so does a new
    /// process past the cap.
    fn decide_call(&mut self) -> io::Result<Option<Event>> {
        let Some(listener) = self.launcher.listener else { return Ok(None) };
        match listener.next_call(self.terminal.as_ref(), &self.grants)? {
            None => {}
            Some(Call::Read(held)) if !self.terminal()?.has_unread_input()? => {
                self.held = Some(held);
                return Ok(Some(Event::Asks));
            }
            Some(Call::Read(held)) => listener.release(held)?,
            Some(Call::Refused(refusal)) if self.refusals.len() < MOST_REFUSALS => {
                self.refusals.push(refusal)
            }
            Some(Call::Refused(_)) => {}
            Some(Call::Spawn(held)) => {
                let cap = self.limits.processes;
                self.spawned += 1;
                if self.spawned > cap && watch::sample(self.launcher.pid).threads > cap {
                    return Ok(Some(Event::Ended(Outcome::TooManyProcesses(cap))));
                }
                listener.release(held)?;
            }
        }
        Ok(None)
    }

    fn terminal(&self) -> io::Result<&Terminal> {
        self.terminal.as_ref().ok_or_else(|| io::Error::other("it has no terminal"))
    }

    fn full_disk(&self) -> Option<Outcome> {
        let cap = self.limits.disk;
        let deleted = if self.running { watch::deleted_bytes(self.launcher.pid) } else { 0 };
        let used = folder::usage(&self.grants.folder, cap).saturating_add(deleted);
        (used >= cap).then_some(Outcome::TooMuchDisk(cap))
    }

    fn look(&mut self) -> io::Result<Option<Event>> {
        if !self.watch.time_to_next_look().is_zero() {
            return Ok(None);
        }
        if self.terminal.is_none() {
            self.watch.saw_traffic(self.streams.total() + self.fed.load(Ordering::Relaxed));
        }
        let sample = watch::sample(self.launcher.pid);
        if let Some(outcome) = self.watch.record(sample).or_else(|| self.full_disk()) {
            return Ok(Some(Event::Ended(outcome)));
        }
        // A second look guards against a line that was read, or a thread that was woken by
        // another, while the first was being taken.
        let asks = self.terminal.is_some()
            && (self.watch.may_be_reading(sample) || self.polls && self.watch.has_stalled(sample))
            && !self.terminal()?.has_unread_input()?
            && !self.waits_for_harness()?
            && (self.polls || watch::sample(self.launcher.pid).activity == sample.activity);
        Ok(asks.then_some(Event::Asks))
    }

    /// Whether the program is asleep only because it is waiting for the harness.
    fn waits_for_harness(&self) -> io::Result<bool> {
        let [stdout, stderr] = self.streams.sources();
        let files = [self.launcher.listener.map(AsFd::as_fd), stdout, stderr];
        Ok(os::wait_for(files, Some(Duration::ZERO))?.contains(&true))
    }

    /// Typing wakes a waiting reader at once. So a program that sleeps on was not reading.
    fn offer_is_taken(&mut self, keys: &[u8]) -> io::Result<bool> {
        if self.polls {
            return self.long_offer_is_taken(keys);
        }
        let offered = Instant::now();
        let launcher = self.launcher;
        let files = [launcher.listener.map(AsFd::as_fd), Some(launcher.socket.as_fd())];
        while self.noticed.is_none() && self.terminal()?.has_unread_input()? {
            let busy = watch::sample(launcher.pid).activity == Activity::Busy;
            let [notified, ended] = os::wait_for(files, Some(Duration::from_micros(100)))?;
            if notified {
                self.noticed = self.decide_call()?;
            }
            let given_up = !busy && !notified || ended || offered.elapsed() > self.limits.idle;
            if given_up {
                return Ok(!self.terminal()?.withdraw(keys)?);
            }
        }
        Ok(true)
    }

    /// The keys line until the program takes them, prints something or passes a limit. What it prints
    /// before it reads belongs before them, so they are withdrawn before that read goes ahead.
    fn long_offer_is_taken(&mut self, keys: &[u8]) -> io::Result<bool> {
        while self.noticed.is_none() && self.terminal()?.has_unread_input()? {
            let [stdout, stderr] = self.streams.sources();
            let listener = self.launcher.listener.map(AsFd::as_fd);
            let files = [listener, Some(self.launcher.socket.as_fd()), stdout, stderr];
            let [notified, others @ ..] = os::wait_for(files, Some(Duration::from_millis(2)))?;
            self.noticed = self.look()?.filter(|event| matches!(event, Event::Ended(_)));
            if others.contains(&true) {
                break;
            }
            if notified && self.noticed.is_none() {
                self.noticed = self.decide_call()?;
            }
        }
        Ok(!self.terminal()?.has_unread_input()? || !self.terminal()?.withdraw(keys)?)
    }

    /// What a program used in all counts too, so that no verdict depends on when it was looked at.
    fn receive_outcome(&mut self) -> Result<Outcome> {
        self.running = false;
        let (reply, _) = wire::receive(self.launcher.socket).cannot("hear from the launcher")?;
        self.is_cleared_up = true;
        let usage = match reply {
            Reply::Ended(usage) => usage,
            Reply::CouldNotStart(why) => {
                let message = format!("cannot start {}: {why}", self.program);
                let help = "check that it was built for this machine, and see `exerciser doctor`";
                return Err(Error::harness(message).help(help));
            }
        };
        let status = ExitStatus::from_raw(usage.wait_status);
        let limits = self.limits;
        Ok(self.full_disk().unwrap_or(match status.signal() {
            _ if usage.strays >= limits.processes => Outcome::TooManyProcesses(limits.processes),
            _ if usage.peak_memory > limits.memory => Outcome::TooMuchMemory(limits.memory),
            _ if usage.cpu > limits.cpu => Outcome::OutOfTime(limits.cpu),
            Some(libc::SIGXFSZ) => Outcome::TooMuchDisk(limits.disk),
            Some(signal) => Outcome::Crashed { signal },
            None => Outcome::Exited(status.code().unwrap_or_default() as u8),
        }))
    }

    /// Runs a program that is not to be typed to, such as a compiler.
    pub fn finish(mut self) -> Result<(Outcome, Output)> {
        loop {
            let outcome = match self.wait()? {
                Event::Ended(outcome) => outcome,
                Event::Asks if self.is_really_asking()? => Outcome::StillAsking,
                Event::Asks => continue,
            };
            return Ok((outcome, self.take_output()));
        }
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        if let Some(line) = self.line.filter(|line| line.channel.last_reply().is_some()) {
            let (terminal, streams) = (self.terminal.take(), mem::take(&mut self.streams));
            let is_clean = terminal.as_ref().is_none_or(|it| it.reset().unwrap_or(false));
            let fed = Arc::clone(&self.fed);
            return line.ends.set(is_clean.then_some(Ends { terminal, streams, fed }));
        }
        if self.running && wire::send(self.launcher.socket, &Request::Stop, &[]).is_ok() {
            let _ = self.receive_outcome();
        }
        if self.is_cleared_up
            && self.launcher.protections.is_complete()
            && !self.grants.own_terminal
        {
            self.launcher.spare_terminal.set(self.terminal.take().and_then(Terminal::renewed));
        }
    }
}
