//! Collecting what a program prints, within a limit.

use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::{io, mem};

use rustix::io::Errno;

use crate::dialogue::{Outcome, Stderr};

/// Debugging output that is never judged may be this many times the limit.
const UNJUDGED_ALLOWANCE: usize = 4;

#[derive(Default)]
pub struct Output {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

#[derive(Default)]
pub struct Streams {
    stdout: Stream,
    stderr: Stream,
    /// What a line editor will echo of the last line typed.
    pub echo: Vec<u8>,
    /// How many times the limit stderr may be.
    allowance: usize,
}

#[derive(Default)]
struct Stream {
    /// `None` if it is merged with the other, or once it has closed.
    source: Option<OwnedFd>,
    /// What has not been taken yet.
    kept: Vec<u8>,
    total: usize,
    limit: usize,
}

impl Streams {
    /// Neither source may block.
    pub fn new(stdout: OwnedFd, stderr: Option<OwnedFd>, mode: Stderr, limit: usize) -> Self {
        let allowance = if mode == Stderr::Shown { UNJUDGED_ALLOWANCE } else { 1 };
        Self {
            stdout: Stream::new(Some(stdout), limit),
            stderr: Stream::new(stderr, limit.saturating_mul(allowance)),
            echo: Vec::new(),
            allowance,
        }
    }

    /// The same sources, with nothing counted yet.
    pub fn restarted(self, limit: usize) -> Self {
        Self {
            stdout: Stream::new(self.stdout.source, limit),
            stderr: Stream::new(self.stderr.source, limit.saturating_mul(self.allowance)),
            echo: Vec::new(),
            ..self
        }
    }

    pub fn sources(&self) -> [Option<BorrowedFd<'_>>; 2] {
        [&self.stdout, &self.stderr].map(|stream| stream.source.as_ref().map(AsFd::as_fd))
    }

    pub fn total(&self) -> usize {
        self.stdout.total + self.stderr.total
    }

    /// Reads all that is waiting, and says whether there was any.
    pub fn collect(&mut self) -> io::Result<bool> {
        let before = self.total();
        self.stdout.drain()?;
        self.stderr.drain()?;
        Ok(self.total() > before)
    }

    pub fn passed_limit(&self) -> Option<Outcome> {
        let over =
            [&self.stdout, &self.stderr].into_iter().find(|stream| stream.total > stream.limit);
        over.map(|stream| Outcome::TooMuchOutput(stream.limit))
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

impl Stream {
    fn new(source: Option<OwnedFd>, limit: usize) -> Self {
        Self { source, kept: Vec::new(), total: 0, limit }
    }

    /// It keeps exactly `limit` bytes of too much, so that the transcript is the same every time.
    fn drain(&mut self) -> io::Result<()> {
        let mut buffer = [MaybeUninit::uninit(); 16 * 1024];
        while self.total <= self.limit
            && let Some(source) = &self.source
        {
            match rustix::io::read(source, &mut buffer) {
                Ok(([], _)) => self.source = None,
                Ok((bytes, _)) => {
                    self.kept.extend(&bytes[..bytes.len().min(self.limit - self.total)]);
                    self.total += bytes.len();
                }
                Err(Errno::AGAIN) => break,
                Err(Errno::INTR) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }
}
