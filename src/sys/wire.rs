//! Messages between the harness and a launcher: a length, some JSON, and any open files.

use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Job;

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Comes with the program's terminal and its stderr.
    Run(Job),
    /// Ends the running program, if there still is one.
    Stop,
    Quit,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// Comes with the listener for reads, where the system offers one.
    Ready,
    /// The program has ended with this wait status, and none of its processes remain.
    Ended(i32),
    CouldNotStart(String),
}

const MOST_FILES: usize = 2;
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
