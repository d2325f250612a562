//! The harness's end of a launcher.

use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::OsString;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::{env, io};

use rustix::process::Pid;

use super::sandbox::{Grants, is_open_to_nobody};
use super::session::{LauncherLink, Session};
use super::shared::SharedFolders;
use super::stay::{Line, Stay};
use super::terminal::Terminal;
use super::wire::{self, Order, Request, Setup};
use super::{
    Job, LAUNCHER_ARGUMENT, Limits, Protections, Sandbox, Scratch, folder, os, spawn_lock,
};
use crate::error::{Cannot, Error, Result};

const SYSTEM_PROGRAMS: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

/// What the launchers of a pool have in common.
#[derive(Clone)]
pub(super) struct LauncherConfig {
    /// If the harness dies without sending `Quit`, a launcher deletes this.
    pub scratch: PathBuf,
    pub sandbox: Option<Sandbox>,
    /// What the harness can see for itself. Each launcher finds out the rest.
    pub probed: Protections,
    pub is_watchful: bool,
    pub shared: Arc<SharedFolders>,
}

pub struct Launcher {
    process: Child,
    config: LauncherConfig,
    partner: OnceCell<Box<Launcher>>,
    watchful: OnceCell<Box<Launcher>>,
    /// The last job's. One program is run many times over.
    grant: Cell<Option<Grant>>,
    /// What the last program left as it found it. Making these anew is a tenth of a short run.
    spare_folder: Cell<Option<Scratch>>,
    spare_terminal: Cell<Option<Terminal>>,
    /// This job's residents, each with its own launcher. The latest is last.
    pub(super) residents: RefCell<Vec<(Launcher, Stay)>>,
    pub protections: Protections,
    socket: UnixStream,
    /// Reports the calls that the kernel holds for the harness.
    listener: Option<os::Listener>,
}

/// What a program that is to read some paths is really given.
struct Grant {
    wanted: Vec<PathBuf>,
    readable: Vec<OsString>,
    as_nobody: bool,
}

impl Launcher {
    fn spawn_and_set_up(config: LauncherConfig) -> io::Result<Self> {
        let (socket, theirs) = UnixStream::pair()?;
        let mut command = Command::new(env::current_exe()?);
        command.arg(LAUNCHER_ARGUMENT).arg(&config.scratch);
        command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null());
        // The command holds their end, and must let go for us to see the launcher die.
        let process = spawn_lock::while_starting(move || command.spawn())?;
        let readable = config.sandbox.as_ref().map(Sandbox::readable);
        let setup = Setup { readable, protections: config.probed, is_watchful: config.is_watchful };
        let mut launcher = Self {
            process,
            partner: OnceCell::new(),
            watchful: OnceCell::new(),
            grant: Cell::new(None),
            spare_folder: Cell::new(None),
            spare_terminal: Cell::new(None),
            residents: RefCell::default(),
            protections: config.probed,
            config,
            socket,
            listener: None,
        };
        wire::send(&launcher.socket, &setup, &[])?;
        let (protections, mut files) = wire::receive(&launcher.socket)?;
        launcher.protections = protections;
        launcher.listener = files.pop().map(|fd| os::Listener::new(fd, launcher.pid()));
        Ok(launcher)
    }

    pub fn new_folder(&self) -> Result<Scratch> {
        if let Some(spare) = self.spare_folder.take() {
            return Ok(spare);
        }
        // No other user can get as far as this folder, and the sandbox keeps runs apart.
        let mode = if self.protections.nobody { 0o777 } else { 0o700 };
        Scratch::new(&self.config.scratch, "", mode).map_err(folder::cannot_write)
    }

    pub fn shared_folders(&self) -> &SharedFolders {
        &self.config.shared
    }

    /// Keeps a working folder for the next run if it is as good as new. The sandbox lets a program
    /// change neither its mode nor its owner.
    pub fn take_back(&self, folder: Scratch) {
        let is_reusable = self.protections.is_complete() && folder.is_as_new();
        self.spare_folder.set(is_reusable.then_some(folder));
    }

    /// The last session must have been dropped.
    pub fn run(&self, job: &Job<'_>) -> Result<Session<'_>> {
        let order = self.order(job)?;
        let grants = self.grants(&order);
        Session::start(self.link(), order, grants, job, None)
    }

    /// The session lasts until the resident is ready. `pipes` are its ends of the channel.
    pub(super) fn run_resident<'a>(
        &'a self,
        job: &Job<'_>,
        pipes: [OwnedFd; 2],
        line: &'a Line,
    ) -> Result<Session<'a>> {
        let order = Order { adopts_orphans: true, ..self.order(job)? };
        let grants = self.grants(&order);
        Session::start(self.link(), order, grants, job, Some((line, pipes)))
    }

    /// For the next turn of its resident.
    pub(super) fn resume<'a>(
        &'a self,
        folder: &Path,
        limits: Limits,
        line: &'a Line,
    ) -> Result<Session<'a>> {
        let ends = line.ends.take().ok_or_else(|| Error::harness("a resident has gone"))?;
        let (folder, largest_file) = (folder.to_owned(), limits.disk);
        let grants = Grants { folder, readable: Vec::new(), own_terminal: false, largest_file };
        Ok(Session::with_ends(self.link(), ends, grants, limits, Some(line)))
    }

    fn link(&self) -> LauncherLink<'_> {
        LauncherLink {
            pid: self.pid(),
            socket: &self.socket,
            listener: self.listener.as_ref(),
            protections: self.protections,
            spare_terminal: &self.spare_terminal,
        }
    }

    fn grants(&self, order: &Order) -> Grants {
        let mut readable = Vec::new();
        if let Some(sandbox) = self.config.sandbox.as_ref().filter(|_| self.config.is_watchful) {
            readable.extend(sandbox.readable().iter().chain(&order.readable).map(PathBuf::from));
        }
        Grants {
            folder: order.folder.clone().into(),
            readable,
            own_terminal: order.own_terminal,
            largest_file: order.limits.disk,
        }
    }

    /// A second launcher, for a program that runs beside this one's.
    pub fn partner(&self) -> Result<&Self> {
        Self::start_once(&self.partner, &self.config)
    }

    /// Another, whose sessions note all that the sandbox refuses. No mark may rest on its runs.
    pub fn watchful(&self) -> Result<&Self> {
        Self::start_once(
            &self.watchful,
            &LauncherConfig { is_watchful: true, ..self.config.clone() },
        )
    }

    pub(super) fn is_watchful(&self) -> bool {
        self.config.is_watchful
    }

    /// Another, for a resident.
    pub(super) fn another(&self) -> Result<Self> {
        Self::spawn_and_set_up(self.config.clone()).cannot("start a launcher")
    }

    pub(super) fn start_once<'a>(
        place: &'a OnceCell<Box<Self>>,
        config: &LauncherConfig,
    ) -> Result<&'a Self> {
        if let Some(launcher) = place.get() {
            return Ok(launcher);
        }
        let started = Self::spawn_and_set_up(config.clone()).cannot("start a launcher")?;
        Ok(place.get_or_init(|| Box::new(started)))
    }

    /// The bytes that are free where programs are built and run.
    pub fn free_space(&self) -> u64 {
        folder::free_space(&self.config.scratch)
    }

    /// `text` with `shown` in place of each scratch folder's path, which differs in every run and
    /// means nothing to a student. If `shown` is empty, the paths below such a folder become relative.
    pub fn without_scratch_paths(&self, text: Vec<u8>, shown: &str) -> Vec<u8> {
        folder::without_paths_in(&self.config.scratch, text, shown)
    }

    fn order(&self, job: &Job<'_>) -> Result<Order> {
        let programs =
            job.access.programs.iter().map(PathBuf::as_path).chain(SYSTEM_PROGRAMS.map(Path::new));
        let fixed: [(_, OsString); 6] = [
            ("PATH", env::join_paths(programs).cannot("make a PATH")?),
            ("HOME", job.folder.into()),
            ("TMPDIR", job.folder.into()),
            ("LANG", os::LOCALE.into()),
            ("TERM", "dumb".into()),
            ("TZ", "UTC".into()),
        ];
        let known = self.grant.take().filter(|grant| grant.wanted == job.access.readable);
        let grant = known.unwrap_or_else(|| self.grant_for(job));
        let readable = grant.readable.clone();
        let as_nobody = grant.as_nobody;
        self.grant.set(Some(grant));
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
            readable,
            listable: job.access.listable.iter().map(OsString::from).collect(),
            own_process: job.access.own_process,
            own_terminal: job.access.own_terminal && job.piped.is_none(),
            as_nobody,
            adopts_orphans: false,
            limits: job.limits,
        })
    }

    fn grant_for(&self, job: &Job<'_>) -> Grant {
        let sandbox = self.config.sandbox.as_ref();
        let wanted = &job.access.readable;
        let granted = sandbox.iter().flat_map(|sandbox| &sandbox.granted);
        // Every working folder is as open as any other.
        let mut needed = granted.chain(wanted).map(PathBuf::as_path).chain([job.folder]);
        Grant {
            as_nobody: self.protections.nobody && needed.all(is_open_to_nobody),
            readable: sandbox.map(|sandbox| sandbox.without_kept_out(wanted)).unwrap_or_default(),
            wanted: wanted.clone(),
        }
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
