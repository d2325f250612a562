//! The harness's end of a launcher.

use std::env;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use rustix::process::Pid;
use tempfile::TempDir;

use super::session::Session;
use super::wire::{self, Reply, Request};
use super::{Job, LAUNCHER_ARGUMENT, os};
use crate::error::{Cannot, Result};

pub struct Launcher {
    process: Child,
    scratch: PathBuf,
    pub(super) socket: UnixStream,
    /// Reports each read of descriptor 0. Without it, only the portable path detects input.
    pub(super) listener: Option<os::Listener>,
}

impl Launcher {
    /// Starts a launcher. If the harness dies without a goodbye, the launcher deletes `scratch`.
    pub(super) fn start(scratch: &Path) -> Result<Self> {
        let start = || {
            let (socket, theirs) = UnixStream::pair()?;
            let process = Command::new(env::current_exe()?)
                .arg(LAUNCHER_ARGUMENT)
                .arg(scratch)
                .stdin(OwnedFd::from(theirs))
                .stdout(Stdio::null())
                .spawn()?;
            let mut launcher =
                Self { process, scratch: scratch.to_owned(), socket, listener: None };
            let (_, mut files) = wire::receive::<Reply>(&launcher.socket)?;
            launcher.listener = files.pop().map(os::Listener::new);
            std::io::Result::Ok(launcher)
        };
        start().cannot("start a launcher")
    }

    /// A fresh folder, which is deleted when the result is dropped.
    pub fn new_folder(&self) -> Result<TempDir> {
        TempDir::with_prefix_in("", &self.scratch).cannot("make a scratch folder")
    }

    pub fn run(&mut self, job: &Job) -> Result<Session<'_>> {
        Session::start(self, job)
    }

    pub(super) fn pid(&self) -> Pid {
        Pid::from_child(&self.process)
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        let _ = wire::send(&self.socket, &Request::Quit, &[]);
        let _ = self.process.wait();
    }
}
