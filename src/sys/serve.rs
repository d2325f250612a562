//! The launcher process itself.
//!
//! It lives in a session of its own, so Ctrl-C reaches only the harness. The closed socket then
//! tells it to clear up.

use std::io::{self, Read};
use std::mem;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use rustix::fs::Mode;
use rustix::process::{Pid, WaitOptions, getpid, setsid, umask, wait};

use super::spawn::spawn;
use super::wire::{self, Order, Reply, Request, Setup, Usage};
use super::{Limits, folder, os, watch};
use crate::files::entries;

/// The first argument that turns this binary into a launcher.
pub const LAUNCHER_ARGUMENT: &str = "__launcher";

/// Runs the jobs that arrive on descriptor 0, until the harness says goodbye or dies.
pub fn serve(scratch: &Path) -> ExitCode {
    let Ok(server) = Server::new() else { return ExitCode::FAILURE };
    let goodbye = server.serve();
    server.sweep();
    if goodbye.is_err() {
        folder::remove(scratch);
    }
    ExitCode::SUCCESS
}

struct Server {
    socket: UnixStream,
    /// Becomes readable when a child ends.
    child_ended: UnixStream,
    confinement: os::Confinement,
}

impl Server {
    fn new() -> io::Result<Self> {
        keep_inherited_files_from_programs();
        let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
        let (child_ended, alarm) = UnixStream::pair()?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, alarm)?;
        setsid()?;
        umask(Mode::WGRP | Mode::WOTH);
        let (setup, _) = wire::receive::<Setup>(&socket)?;
        let (confinement, protections, listener) = os::Confinement::set_up(&setup)?;
        wire::send(&socket, &protections, listener.as_ref().map(AsFd::as_fd).as_slice())?;
        Ok(Self { socket, child_ended, confinement })
    }

    fn serve(&self) -> io::Result<()> {
        loop {
            match wire::receive(&self.socket)? {
                (Request::Run(order), streams) => {
                    let reply = match self.start(&order, streams) {
                        Ok(program) => self.see_out(program, &order.limits)?,
                        Err(error) => Reply::CouldNotStart(error.to_string()),
                    };
                    wire::send(&self.socket, &reply, &[])?;
                }
                // The program ended by itself while this was on its way.
                (Request::Stop, _) => {}
                (Request::Quit, _) => return Ok(()),
            }
        }
    }

    fn start(&self, order: &Order, streams: Vec<OwnedFd>) -> io::Result<Pid> {
        let streams = <[OwnedFd; 3]>::try_from(streams).or(Err(io::ErrorKind::InvalidInput))?;
        let terminal = order.on_terminal.then(|| streams[0].as_fd());
        spawn(order, &streams, &self.confinement.prepare(order, terminal)?)
    }

    /// Waits for `program` to end, or ends it on request.
    fn see_out(&self, program: Pid, limits: &Limits) -> io::Result<Reply> {
        const CHECK_EVERY: Duration = Duration::from_millis(200);
        let kill_group = || self.confinement.kill(-program.as_raw_pid());
        let is_swollen =
            || watch::passes_memory(getpid(), watch::sample(getpid()), 2 * limits.memory);
        let started = Instant::now();
        loop {
            let files = [Some(self.socket.as_fd()), Some(self.child_ended.as_fd())];
            match os::wait_for(files, Some(CHECK_EVERY))? {
                [true, _] => {
                    kill_group();
                    wire::receive::<Request>(&self.socket)?;
                }
                [_, true] => drop((&self.child_ended).read(&mut [0; 64])?),
                // The harness watches memory more closely, unless Ctrl-Z has suspended it.
                _ if started.elapsed() >= CHECK_EVERY && is_swollen() => kill_group(),
                _ => {}
            }
            while let Some((child, mut usage)) = reap() {
                if child == program.as_raw_pid() {
                    if wait(WaitOptions::NOHANG).is_ok() {
                        usage.strays = watch::sample(getpid()).threads;
                        kill_group();
                        self.sweep();
                    }
                    return Ok(Reply::Ended(usage));
                }
            }
        }
    }

    /// Kills children until none remain. Orphans become the launcher's children, so this reaches
    /// every descendant, even one that has left its process group.
    fn sweep(&self) {
        while wait(WaitOptions::NOHANG).is_ok() {
            let children = os::children(getpid());
            children.iter().for_each(|child| self.confinement.kill(child.as_raw_pid()));
            if !children.is_empty() {
                let _ = wait(WaitOptions::empty());
            }
        }
    }
}

/// Whatever started the harness may have left files open, and the sandbox only checks opening.
fn keep_inherited_files_from_programs() {
    let open = entries(Path::new("/dev/fd"));
    for number in
        open.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).filter(|&fd: &i32| fd > 2)
    {
        // SAFETY: the call takes no pointers, and closes nothing in this process.
        unsafe { libc::fcntl(number, libc::F_SETFD, libc::FD_CLOEXEC) };
    }
}

/// A child that has ended, if there is one, and what it used.
fn reap() -> Option<(i32, Usage)> {
    // SAFETY: all zeros is a valid `rusage`.
    let (mut wait_status, mut usage): (_, libc::rusage) = (0, unsafe { mem::zeroed() });
    // SAFETY: the call writes one status and one `rusage`.
    let child = unsafe { libc::wait4(-1, &mut wait_status, libc::WNOHANG, &mut usage) };
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let cpu = time(usage.ru_utime) + time(usage.ru_stime);
    let peak_memory = usage.ru_maxrss as u64 * os::PEAK_MEMORY_UNIT;
    (child > 0).then_some((child, Usage { wait_status, cpu, peak_memory, strays: 0 }))
}
