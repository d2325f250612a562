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
use rustix::process::{
    Pid, Signal, WaitOptions, getpid, kill_process, kill_process_group, setsid, umask, wait,
};

use super::starter::Starter;
use super::wire::{self, Order, Reply, Request, Setup, Usage};
use super::{Limits, folder, os, watch};
use crate::files::entries;

/// The first argument that turns this binary into a launcher.
pub const LAUNCHER_ARGUMENT: &str = "__launcher";

/// Runs the jobs that arrive on descriptor 0, until the harness sends `Quit` or dies.
pub fn serve(scratch: &Path) -> ExitCode {
    let Ok(server) = Server::new() else { return ExitCode::FAILURE };
    let served = server.serve();
    kill_descendants();
    if served.is_err() {
        folder::remove(scratch);
    }
    ExitCode::SUCCESS
}

struct Server {
    socket: UnixStream,
    /// Becomes readable when a child ends.
    child_ended: UnixStream,
    confinement: os::Confinement,
    starter: Starter,
}

impl Server {
    fn new() -> io::Result<Self> {
        keep_inherited_files_from_programs();
        let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
        let (child_ended, on_signal) = UnixStream::pair()?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, on_signal)?;
        setsid()?;
        umask(Mode::WGRP | Mode::WOTH);
        let (setup, _) = wire::receive::<Setup>(&socket)?;
        let confinement = os::Confinement::set_up(&setup)?;
        let (starter, protections, listener) = Starter::new(setup)?;
        wire::send(&socket, &protections, listener.as_ref().map(AsFd::as_fd).as_slice())?;
        Ok(Self { socket, child_ended, confinement, starter })
    }

    fn serve(&self) -> io::Result<()> {
        loop {
            match wire::receive(&self.socket)? {
                (Request::Run(order), streams) => {
                    let limits = order.limits;
                    let reply = match self.start(*order, streams) {
                        Ok(program) => match self.wait_for_end(program, &limits)? {
                            Some(reply) => reply,
                            None => return Ok(()),
                        },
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

    fn start(&self, order: Order, streams: Vec<OwnedFd>) -> io::Result<Pid> {
        let terminal = streams.first().filter(|_| order.on_terminal).map(AsFd::as_fd);
        let restrictions = self.confinement.prepare(&order, terminal)?;
        self.starter.start((order, streams, restrictions))
    }

    /// Waits for `program` to end, or ends it on request. `None` if that request is `Quit`.
    fn wait_for_end(&self, program: Pid, limits: &Limits) -> io::Result<Option<Reply>> {
        const CHECK_EVERY: Duration = Duration::from_millis(200);
        let started = Instant::now();
        loop {
            let files = [Some(self.socket.as_fd()), Some(self.child_ended.as_fd())];
            match os::wait_for(files, Some(CHECK_EVERY))? {
                [true, _] => {
                    kill_group(program);
                    if let (Request::Quit, _) = wire::receive(&self.socket)? {
                        return Ok(None);
                    }
                }
                [_, true] => drop((&self.child_ended).read(&mut [0; 64])?),
                // The harness watches memory more closely, unless Ctrl-Z has suspended it.
                _ if started.elapsed() >= CHECK_EVERY && is_far_over_memory(limits) => {
                    kill_group(program)
                }
                _ => {}
            }
            while let Some((child, mut usage)) = reap() {
                if child == program.as_raw_pid() {
                    if wait(WaitOptions::NOHANG).is_ok() {
                        usage.strays = watch::sample(getpid()).threads;
                        kill_group(program);
                        kill_descendants();
                    }
                    return Ok(Some(Reply::Ended(usage)));
                }
            }
        }
    }
}

fn kill_group(program: Pid) {
    let _ = kill_process_group(program, Signal::KILL);
}

/// Kills children until none remain. Orphans become the launcher's children, so this reaches
/// every descendant, even one that has left its process group.
fn kill_descendants() {
    while wait(WaitOptions::NOHANG).is_ok() {
        let children = os::children(getpid());
        for &child in &children {
            let _ = kill_process(child, Signal::KILL);
        }
        if !children.is_empty() {
            let _ = wait(WaitOptions::empty());
        }
    }
}

fn is_far_over_memory(limits: &Limits) -> bool {
    watch::passes_memory(getpid(), watch::sample(getpid()), 2 * limits.memory)
}

/// Whatever started the harness may have left files open, and the sandbox only checks opening.
fn keep_inherited_files_from_programs() {
    let open = entries(Path::new("/dev/fd"));
    let numbers = open.filter_map(|entry| entry.file_name().to_str()?.parse::<i32>().ok());
    for number in numbers.filter(|&number| number > 2) {
        // SAFETY: the call takes no pointers, and closes nothing in this process.
        unsafe { libc::fcntl(number, libc::F_SETFD, libc::FD_CLOEXEC) };
    }
}

/// A child that has ended, if there is one, and what it used.
fn reap() -> Option<(i32, Usage)> {
    let mut wait_status = 0;
    // SAFETY: all zeros is a valid `rusage`.
    let mut usage: libc::rusage = unsafe { mem::zeroed() };
    // SAFETY: the call writes `wait_status` and `usage`, two locals that nothing else borrows.
    let child = unsafe { libc::wait4(-1, &mut wait_status, libc::WNOHANG, &mut usage) };
    let cpu = duration(usage.ru_utime) + duration(usage.ru_stime);
    let peak_memory = usage.ru_maxrss as u64 * os::PEAK_MEMORY_UNIT;
    (child > 0).then_some((child, Usage { wait_status, cpu, peak_memory, strays: 0 }))
}

fn duration(time: libc::timeval) -> Duration {
    Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000)
}
