//! One running program: waiting until it asks, and typing to it.
//!
//! There are two ways to learn that a program wants input. On Linux the kernel holds it at each
//! read of descriptor 0 and tells us. Other waits (Node's, `poll`, any at all on macOS) are seen
//! from outside: when every thread is asleep, a line is offered, and taken back unless the program
//! wakes and reads it.

use std::io::{self, PipeReader};
use std::mem;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use rustix::fs::{OFlags, fcntl_setfl};
use rustix::io::Errno;

use super::terminal::{END_OF_INPUT, Terminal};
use super::watch::{self, Activity, Watch};
use super::wire::{self, Reply, Request};
use super::{Job, Launcher, Outcome, Stderr, os};
use crate::error::{Cannot, Error, Result};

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

#[derive(Default)]
pub struct Output {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

pub struct Session<'a> {
    launcher: &'a Launcher,
    job: Job,
    terminal: Terminal,
    stderr: Option<PipeReader>,
    watch: Watch,
    output: Output,
    /// Bytes so far on stdout and on stderr.
    printed: [usize; 2],
    /// What a line editor will echo of the last line typed.
    echo: Vec<u8>,
    /// The read at which the kernel is holding the program.
    held: Option<os::HeldRead>,
    running: bool,
}

/// Debugging output that is never judged may be this many times the limit.
const UNJUDGED_ALLOWANCE: usize = 10;

impl<'a> Session<'a> {
    pub(super) fn start(launcher: &'a Launcher, job: &Job) -> Result<Self> {
        let terminal = Terminal::open().cannot("open a pseudo-terminal")?;
        let pipe =
            (job.stderr != Stderr::Merged).then(io::pipe).transpose().cannot("open a pipe")?;
        let stderr = pipe.as_ref().map_or(terminal.device(), |(_, writer)| writer.as_fd());
        if let Some((reader, _)) = &pipe {
            fcntl_setfl(reader, OFlags::NONBLOCK).cannot("set up a pipe")?;
        }
        wire::send(&launcher.socket, &Request::Run(job.clone()), &[terminal.device(), stderr])
            .cannot("reach the launcher")?;
        Ok(Self {
            launcher,
            job: job.clone(),
            terminal,
            stderr: pipe.map(|(reader, _)| reader),
            watch: Watch::new(job.limits, launcher.listener.is_some()),
            output: Output::default(),
            printed: [0; 2],
            echo: Vec::new(),
            held: None,
            running: true,
        })
    }

    /// Collects output until the program asks for input, ends or passes a limit.
    pub fn wait(&mut self) -> Result<Event> {
        loop {
            let files = [
                Some(self.launcher.socket.as_fd()),
                self.launcher.listener.as_ref().map(AsFd::as_fd),
                Some(self.terminal.keyboard()),
                self.stderr.as_ref().map(AsFd::as_fd),
            ];
            let [ended, notified, ..] = os::wait_for(files, Some(self.watch.time_to_next_look()))
                .cannot("wait for the program")?;
            let event = if ended {
                Some(Event::Ended(self.receive_outcome()?))
            } else if notified && self.hold_read().cannot("follow the program's reads")? {
                Some(Event::Asks)
            } else {
                self.look().cannot("look at the terminal")?
            };
            // Collecting comes after detecting, so that nothing printed before a read is missed.
            let flood = self.collect().cannot("read the program's output")?;
            if let Some(event) = flood.map(Event::Ended).or(event) {
                return Ok(event);
            }
        }
    }

    /// What has been printed since this was last called.
    pub fn take_output(&mut self) -> Output {
        let mut output = mem::take(&mut self.output);
        let echo = mem::take(&mut self.echo);
        if !echo.is_empty() && output.stdout.starts_with(&echo) {
            output.stdout.drain(..echo.len());
        }
        output
    }

    /// Types after [`Event::Asks`], and says whether the program took the keys. If it was not
    /// asking after all, nothing has been typed.
    pub fn type_keys(&mut self, keys: Keys<'_>) -> Result<bool> {
        let edits_lines = self.terminal.program_edits_lines();
        let bytes = match keys {
            Keys::Line(line) => [line, b"\n"].concat(),
            Keys::Unfinished(text) => [text, &[END_OF_INPUT]].concat(),
            Keys::EndOfInput => vec![END_OF_INPUT],
        };
        self.terminal.press(&bytes).cannot("type to the program")?;
        if let (Some(listener), Some(read)) = (&self.launcher.listener, self.held.take()) {
            listener.release(read).cannot("let the program read")?;
        } else if !self.offer_is_taken().cannot("offer the program input")? {
            return Ok(false);
        }
        self.watch.saw_input();
        if let (Keys::Line(line), true) = (keys, edits_lines) {
            self.echo = [line, b"\r\n"].concat();
        }
        Ok(true)
    }

    /// After [`Event::Asks`], makes sure of it when there is nothing to type. If so, the dialogue
    /// is over: the program may have been given an empty line to find out.
    pub fn is_really_asking(&self) -> Result<bool> {
        let probe = || self.terminal.press(b"\n").and_then(|()| self.offer_is_taken());
        Ok(self.held.is_some() || probe().cannot("offer the program input")?)
    }

    /// Takes a notification, and keeps the program waiting if it needs something typed.
    fn hold_read(&mut self) -> io::Result<bool> {
        let Some(listener) = &self.launcher.listener else { return Ok(false) };
        let Some(read) = listener.next_read()? else { return Ok(false) };
        if read.is_of(self.terminal.device_number()) && !self.terminal.has_unread_input()? {
            self.held = Some(read);
        } else {
            listener.release(read)?;
        }
        Ok(self.held.is_some())
    }

    fn look(&mut self) -> io::Result<Option<Event>> {
        if !self.watch.time_to_next_look().is_zero() {
            return Ok(None);
        }
        let sample = watch::sample(self.launcher.pid());
        if let Some(outcome) = self.watch.record(sample) {
            return Ok(Some(Event::Ended(outcome)));
        }
        // A second look guards against a line that was read, or a thread that was woken by
        // another, while the first was being taken.
        let asks = self.watch.may_be_reading(sample)
            && !self.terminal.has_unread_input()?
            && !self.has_news()?
            && watch::sample(self.launcher.pid()).activity == sample.activity;
        Ok(asks.then_some(Event::Asks))
    }

    /// Whether the program is asleep only because it is waiting for the harness.
    fn has_news(&self) -> io::Result<bool> {
        let files = [
            self.launcher.listener.as_ref().map(AsFd::as_fd),
            Some(self.terminal.keyboard()),
            self.stderr.as_ref().map(AsFd::as_fd),
        ];
        Ok(os::wait_for(files, Some(Duration::ZERO))?.contains(&true))
    }

    /// Typing wakes a waiting reader at once. So a program that sleeps on was not reading.
    fn offer_is_taken(&self) -> io::Result<bool> {
        let offered = Instant::now();
        let files =
            [self.launcher.listener.as_ref().map(AsFd::as_fd), Some(self.launcher.socket.as_fd())];
        while self.terminal.has_unread_input()? {
            let busy = watch::sample(self.launcher.pid()).activity == Activity::Busy;
            let [about_to_read, ended] = os::wait_for(files, Some(Duration::from_micros(100)))?;
            if about_to_read {
                break;
            }
            let given_up = !busy || ended || offered.elapsed() > self.job.limits.idle;
            if given_up && self.terminal.has_unread_input()? {
                self.terminal.take_back_input()?;
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Reads all waiting output, and says so if there is too much.
    fn collect(&mut self) -> io::Result<Option<Outcome>> {
        let judged = self.job.limits.output;
        let unjudged = judged.saturating_mul(UNJUDGED_ALLOWANCE);
        let limits = [judged, if self.job.stderr == Stderr::Shown { unjudged } else { judged }];
        let before = self.printed;
        let [stdout, stderr] = &mut self.printed;
        drain(self.terminal.keyboard(), &mut self.output.stdout, stdout, limits[0])?;
        if let Some(pipe) = &self.stderr
            && drain(pipe.as_fd(), &mut self.output.stderr, stderr, limits[1])? == Stream::Closed
        {
            self.stderr = None;
        }
        if self.printed != before {
            self.watch.saw_output();
        }
        let passed = limits.into_iter().zip(self.printed).find(|(limit, printed)| printed > limit);
        Ok(passed.map(|(limit, _)| Outcome::TooMuchOutput(limit)))
    }

    fn receive_outcome(&mut self) -> Result<Outcome> {
        self.running = false;
        let (reply, _) = wire::receive(&self.launcher.socket).cannot("hear from the launcher")?;
        let status = match reply {
            Reply::Ended(status) => ExitStatus::from_raw(status),
            Reply::CouldNotStart(why) => {
                let program = self.job.command.first().cloned().unwrap_or_default();
                return Err(Error::harness(format!("cannot start {}: {why}", program.display())));
            }
            Reply::Ready => return Err(Error::harness("the launcher is out of step")),
        };
        Ok(match status.signal() {
            Some(signal) => Outcome::Crashed { signal },
            None => Outcome::Exited(status.code().unwrap_or_default() as u8),
        })
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        if self.running && wire::send(&self.launcher.socket, &Request::Stop, &[]).is_ok() {
            let _ = self.receive_outcome();
        }
    }
}

#[derive(PartialEq)]
enum Stream {
    Open,
    Closed,
}

/// Moves what is waiting in `source` to `kept`. It keeps exactly `limit` bytes of a flood, so that
/// a flood gives the same transcript every time.
fn drain(
    source: BorrowedFd<'_>,
    kept: &mut Vec<u8>,
    total: &mut usize,
    limit: usize,
) -> io::Result<Stream> {
    let mut buffer = [0; 8192];
    while *total <= limit {
        match rustix::io::read(source, &mut buffer) {
            Ok(0) => return Ok(Stream::Closed),
            Ok(length) => {
                kept.extend(&buffer[..length.min(limit - *total)]);
                *total += length;
            }
            Err(Errno::AGAIN) => break,
            Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(Stream::Open)
}
