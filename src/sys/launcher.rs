//! The harness's end of a launcher.

use std::cell::OnceCell;
use std::ffi::OsString;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, io};

use rustix::process::Pid;

use super::sandbox::is_open_to_nobody;
use super::session::Session;
use super::wire::{self, Order, Request, Setup};
use super::{Job, LAUNCHER_ARGUMENT, Protections, Sandbox, Scratch, folder, os};
use crate::error::{Cannot, Result};

const SYSTEM_PROGRAMS: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

pub struct Launcher {
    process: Child,
    scratch: PathBuf,
    sandbox: Option<Sandbox>,
    /// What it was started with.
    probed: Protections,
    partner: OnceCell<Box<Launcher>>,
    pub protections: Protections,
    pub(super) socket: UnixStream,
    /// Reports the calls that the kernel holds for the harness.
    pub(super) listener: Option<os::Listener>,
}

impl Launcher {
    /// Starts a launcher. If the harness dies without a goodbye, the launcher deletes `scratch`.
    pub(super) fn start(
        scratch: &Path,
        sandbox: Option<Sandbox>,
        protections: Protections,
    ) -> Result<Self> {
        let start = || {
            let (socket, theirs) = UnixStream::pair()?;
            let process = Command::new(env::current_exe()?)
                .arg(LAUNCHER_ARGUMENT)
                .arg(scratch)
                .stdin(OwnedFd::from(theirs))
                .stdout(Stdio::null())
                .spawn()?;
            let setup = Setup { readable: sandbox.as_ref().map(Sandbox::readable), protections };
            let mut launcher = Self {
                process,
                scratch: scratch.to_owned(),
                sandbox,
                probed: protections,
                partner: OnceCell::new(),
                protections,
                socket,
                listener: None,
            };
            wire::send(&launcher.socket, &setup, &[])?;
            let (protections, mut files) = wire::receive(&launcher.socket)?;
            launcher.protections = protections;
            launcher.listener = files.pop().map(|fd| os::Listener::new(fd, launcher.pid()));
            io::Result::Ok(launcher)
        };
        start().cannot("start a launcher")
    }

    pub fn new_folder(&self) -> Result<Scratch> {
        // No other user can get as far as this folder, and the sandbox keeps runs apart.
        let mode = if self.protections.nobody { 0o777 } else { 0o700 };
        Scratch::new(&self.scratch, "", mode).cannot("make a scratch folder")
    }

    /// The last session must have been dropped.
    pub fn run(&self, job: &Job<'_>) -> Result<Session<'_>> {
        Session::start(self, self.order(job)?, job)
    }

    /// A second launcher, for a program that runs beside this one's.
    pub fn partner(&self) -> Result<&Self> {
        if let Some(partner) = self.partner.get() {
            return Ok(partner);
        }
        let partner = Self::start(&self.scratch, self.sandbox.clone(), self.probed)?;
        Ok(self.partner.get_or_init(|| Box::new(partner)))
    }

    fn order(&self, job: &Job<'_>) -> Result<Order> {
        let programs =
            job.reach.programs.iter().map(PathBuf::as_path).chain(SYSTEM_PROGRAMS.map(Path::new));
        let fixed: [(_, OsString); 6] = [
            ("PATH", env::join_paths(programs).cannot("make a PATH")?),
            ("HOME", job.folder.into()),
            ("TMPDIR", job.folder.into()),
            ("LANG", os::LOCALE.into()),
            ("TERM", "dumb".into()),
            ("TZ", "UTC".into()),
        ];
        let granted = self.sandbox.iter().flat_map(|sandbox| &sandbox.granted);
        let mut needed =
            granted.chain(&job.reach.readable).map(PathBuf::as_path).chain([job.folder]);
        let as_nobody = self.protections.nobody && needed.all(is_open_to_nobody);
        if as_nobody {
            folder::share(job.folder);
        }
        Ok(Order {
            command: job.command.to_vec(),
            name: job.name.map(str::to_owned),
            on_terminal: job.piped.is_none(),
            folder: job.folder.into(),
            variables: fixed
                .map(|(name, value)| (name.to_owned(), value))
                .into_iter()
                .chain(job.variables.clone())
                .collect(),
            readable: self
                .sandbox
                .iter()
                .flat_map(|sandbox| sandbox.carve(&job.reach.readable))
                .collect(),
            listable: job.reach.listable.iter().map(OsString::from).collect(),
            own_process: job.reach.own_process,
            as_nobody,
            limits: job.limits,
        })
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
