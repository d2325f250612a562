//! Collecting what a program prints, within a limit.

use std::io::{self, PipeReader};
use std::mem;
use std::os::fd::{AsFd, BorrowedFd};

use rustix::io::Errno;

use super::{Outcome, Stderr};

/// Debugging output that is never judged may be this many times the limit.
const UNJUDGED_ALLOWANCE: usize = 4;

#[derive(Default)]
pub struct Output {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

pub struct Streams {
    stdout: Stream,
    stderr: Stream,
    /// `None` if stderr is merged, or once it has closed.
    pipe: Option<PipeReader>,
    /// What a line editor will echo of the last line typed.
    pub echo: Vec<u8>,
}

#[derive(Default)]
struct Stream {
    /// What has not been taken yet.
    kept: Vec<u8>,
    total: usize,
    limit: usize,
}

impl Streams {
    /// `pipe` must not block.
    pub fn new(pipe: Option<PipeReader>, stderr: Stderr, limit: usize) -> Self {
        let allowance = if stderr == Stderr::Shown { UNJUDGED_ALLOWANCE } else { 1 };
        let stream = |limit| Stream { limit, ..Stream::default() };
        Self {
            stdout: stream(limit),
            stderr: stream(limit.saturating_mul(allowance)),
            pipe,
            echo: Vec::new(),
        }
    }

    pub fn pipe(&self) -> Option<BorrowedFd<'_>> {
        self.pipe.as_ref().map(AsFd::as_fd)
    }

    /// Reads all that is waiting, and says whether there was any.
    pub fn collect(&mut self, terminal: BorrowedFd<'_>) -> io::Result<bool> {
        let before = self.stdout.total + self.stderr.total;
        self.stdout.drain(terminal)?;
        if let Some(pipe) = &self.pipe
            && self.stderr.drain(pipe.as_fd())? == State::Closed
        {
            self.pipe = None;
        }
        Ok(self.stdout.total + self.stderr.total > before)
    }

    pub fn flood(&self) -> Option<Outcome> {
        let flooded =
            [&self.stdout, &self.stderr].into_iter().find(|stream| stream.total > stream.limit);
        flooded.map(|stream| Outcome::TooMuchOutput(stream.limit))
    }

    pub fn take(&mut self) -> Output {
        let mut stdout = mem::take(&mut self.stdout.kept);
        let echo = mem::take(&mut self.echo);
        if stdout.starts_with(&echo) {
            stdout.drain(..echo.len());
        }
        Output { stdout, stderr: mem::take(&mut self.stderr.kept) }
    }
}

#[derive(PartialEq)]
enum State {
    Open,
    Closed,
}

impl Stream {
    /// It keeps exactly `limit` bytes of a flood, so that one gives the same transcript every time.
    fn drain(&mut self, source: BorrowedFd<'_>) -> io::Result<State> {
        let mut buffer = [0; 8192];
        while self.total <= self.limit {
            match rustix::io::read(source, &mut buffer) {
                Ok(0) => return Ok(State::Closed),
                Ok(length) => {
                    self.kept.extend(&buffer[..length.min(self.limit - self.total)]);
                    self.total += length;
                }
                Err(Errno::AGAIN) => break,
                Err(Errno::INTR) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(State::Open)
    }
}
