//! What is kept of a resident from one turn to the next.

use std::cell::Cell;

use rustix::process::Pid;

use super::ends::Ends;
use super::turn::Channel;
use super::{Limits, Scratch};
use crate::fingerprint::Fingerprint;

/// Whose code runs in a resident's own process.
#[derive(Clone, Copy, PartialEq, Hash)]
pub struct Guest {
    pub submission: u64,
    /// What such a case leaves in memory must be out of a public one's reach.
    pub is_hidden: bool,
}

/// What a session borrows from a resident, whose turn ends with a reply and not with an exit.
pub(super) struct Line {
    pub channel: Channel,
    /// `None` during a turn, and once the resident has gone.
    pub ends: Cell<Option<Ends>>,
}

pub(super) struct Stay {
    /// Of how it was started.
    pub key: Fingerprint,
    pub guest: Option<Guest>,
    pub process: Pid,
    pub line: Line,
    /// Its limits in this turn.
    pub limits: Cell<Limits>,
    pub folder: Scratch,
}
