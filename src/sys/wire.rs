//! Messages between the harness and a launcher: a length, some JSON, and any open files.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Limits, Protections};

/// The first message. Paths are `OsString`s, because serde refuses a `Path` that is not UTF-8.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    /// What every program may read, or `None` if there is no sandbox.
    pub readable: Option<Vec<OsString>>,
    /// What the harness has found to work. The launcher's answer completes it.
    pub protections: Protections,
    /// Whether every call that the sandbox might refuse is held, for the harness to take note of.
    pub is_watchful: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Comes with the program's stdin, stdout and stderr, and a resident's two pipes.
    Run(Box<Order>),
    /// Ends the running program, if there still is one.
    Stop,
    Quit,
}

/// A job, as a launcher needs it.
#[derive(Serialize, Deserialize)]
pub struct Order {
    pub command: Vec<OsString>,
    pub name: Option<String>,
    pub on_terminal: bool,
    pub folder: OsString,
    /// The whole environment.
    pub variables: Vec<(String, OsString)>,
    pub readable: Vec<OsString>,
    pub listable: Vec<OsString>,
    pub own_process: bool,
    pub own_terminal: bool,
    pub as_nobody: bool,
    /// Whether its descendants' orphans become its own children, so that it can tell when none is left.
    pub adopts_orphans: bool,
    pub limits: Limits,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// The program has ended, and none of its processes remain.
    Ended(Usage),
    CouldNotStart(String),
}

#[derive(Serialize, Deserialize)]
pub struct Usage {
    pub wait_status: i32,
    pub cpu: Duration,
    pub peak_memory: u64,
    /// The processes and threads that it left behind.
    pub strays: usize,
}

const MOST_FILES: usize = 5;
const FILE_SPACE: usize = rustix::cmsg_space!(ScmRights(MOST_FILES));

pub fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    files: &[BorrowedFd<'_>],
) -> io::Result<()> {
    let json = serde_json::to_vec(message)?;
    let frame = [&json.len().to_ne_bytes()[..], &json].concat();
    let mut space = [MaybeUninit::uninit(); FILE_SPACE];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !files.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(files));
    }
    let sent = retry_on_intr(|| {
        sendmsg(socket, &[IoSlice::new(&frame)], &mut control, SendFlags::empty())
    })?;
    socket.write_all(&frame[sent..])
}

/// Waits for a message. A socket whose other end has closed gives `UnexpectedEof`.
pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut length = 0_usize.to_ne_bytes();
    let mut space = [MaybeUninit::uninit(); FILE_SPACE];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let received = retry_on_intr(|| {
        recvmsg(socket, &mut [IoSliceMut::new(&mut length)], &mut control, RecvFlags::empty())
    })?;
    let mut files = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            files.extend(rights);
        }
    }
    for file in &files {
        fcntl_setfd(file, FdFlags::CLOEXEC)?;
    }
    socket.read_exact(&mut length[received.bytes..])?;
    let mut json = vec![0; usize::from_ne_bytes(length)];
    socket.read_exact(&mut json)?;
    Ok((serde_json::from_slice(&json)?, files))
}
