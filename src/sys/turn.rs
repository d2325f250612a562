//! What passes between the harness and a resident, on two pipes.
//!
//! The resident reads orders from descriptor 3. An order is one byte, and then a count and that many
//! fields, each with its length before it. Those numbers have four bytes, the highest first. The fields
//! are the seed, `terminal` or `piped`, any piped input, and then the words.
//!
//! It writes a line to descriptor 4 when it is ready, and after each turn: the status as `wait` gives it,
//! and the most memory that the turn took in kilobytes, or 0. The line `unsure` asks for the plain way.

use std::cell::Cell;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use rustix::fs::{Mode, fchmod};

use super::Limits;

/// With more, writing it to a pipe could block.
const LARGEST_ORDER: usize = 60_000;

/// One run, or one build, that a resident does.
pub struct Turn<'a> {
    pub words: &'a [String],
    /// As `EXERCISER_SEED` would hold it.
    pub seed: &'a str,
    pub piped: Option<&'a [u8]>,
    pub limits: Limits,
}

#[derive(Clone, Copy)]
pub(super) enum Reply {
    Exited { status: u8, peak_memory: u64 },
    Unsure,
}

pub(super) struct Channel {
    orders: PipeWriter,
    replies: PipeReader,
    /// The answer to the last order, once it has come.
    reply: Cell<Option<Reply>>,
}

impl Turn<'_> {
    /// `None` if it is too large.
    pub(super) fn order(&self) -> Option<Vec<u8>> {
        let kind: &[u8] = if self.piped.is_some() { b"piped" } else { b"terminal" };
        let mut fields = vec![self.seed.as_bytes(), kind, self.piped.unwrap_or_default()];
        fields.extend(self.words.iter().map(String::as_bytes));
        if fields.iter().map(|field| 4 + field.len()).sum::<usize>() > LARGEST_ORDER {
            return None;
        }
        let mut order = vec![b'>'];
        order.extend((fields.len() as u32).to_be_bytes());
        for field in fields {
            order.extend((field.len() as u32).to_be_bytes());
            order.extend(field);
        }
        Some(order)
    }
}

impl Channel {
    /// Also gives the resident's ends.
    pub fn open() -> io::Result<(Self, [OwnedFd; 2])> {
        let (their_orders, orders) = io::pipe()?;
        let (replies, their_replies) = io::pipe()?;
        let theirs = [their_orders.into(), their_replies.into()];
        Ok((Self { orders, replies, reply: Cell::new(None) }, theirs))
    }

    /// From now on no program can open the pipes through `/proc`, to overhear an order or forge a reply.
    pub fn seal(&self) -> io::Result<()> {
        fchmod(&self.orders, Mode::empty())?;
        Ok(fchmod(&self.replies, Mode::empty())?)
    }

    pub fn send(&self, order: &[u8]) -> io::Result<()> {
        self.reply.set(None);
        (&self.orders).write_all(order)
    }

    /// It can be read once there is a reply, or the resident has gone.
    pub fn replies(&self) -> BorrowedFd<'_> {
        self.replies.as_fd()
    }

    /// `None` if the resident has gone, or its program was killed.
    pub fn receive(&self) -> Option<Reply> {
        let mut line = [0; 64];
        let length = (&self.replies).read(&mut line).ok()?;
        self.reply.set(parse(str::from_utf8(&line[..length]).ok()?));
        self.reply.get()
    }

    pub fn last_reply(&self) -> Option<Reply> {
        self.reply.get()
    }
}

fn parse(line: &str) -> Option<Reply> {
    if line == "unsure\n" {
        return Some(Reply::Unsure);
    }
    let (status, kilobytes) = line.strip_suffix('\n')?.split_once(' ')?;
    Some(Reply::Exited {
        status: ExitStatus::from_raw(status.parse().ok()?).code()? as u8,
        peak_memory: kilobytes.parse::<u64>().ok()?.saturating_mul(1024),
    })
}
