//! The launcher process itself.
//!
//! It has one thread, so the code between `fork` and `exec` is safe. It lives in a session of its
//! own, so Ctrl-C reaches only the harness; the closed socket then tells it to clear up.

use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::{env, fs};

use rustix::process::{
    Pid, Resource, Rlimit, Signal, WaitOptions, getpid, getrlimit, kill_process,
    kill_process_group, setrlimit, setsid, wait,
};

use super::wire::{self, Reply, Request};
use super::{Job, Limits, os};

/// The first argument that turns this binary into a launcher.
pub const LAUNCHER_ARGUMENT: &str = "__launcher";

/// Set this to `portable` to detect input without the kernel's notifications.
const DETECTION_VARIABLE: &str = "EXERCISER_DETECTION";

/// Runs the jobs that arrive on descriptor 0, until the harness says goodbye or dies.
pub fn serve(scratch: &Path) -> ExitCode {
    let Ok(server) = Server::new() else { return ExitCode::FAILURE };
    let goodbye = server.serve();
    sweep();
    if goodbye.is_err() {
        let _ = fs::remove_dir_all(scratch);
    }
    ExitCode::SUCCESS
}

struct Server {
    socket: UnixStream,
    /// Becomes readable when a child ends.
    child_ended: UnixStream,
}

impl Server {
    fn new() -> io::Result<Self> {
        let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
        let (child_ended, alarm) = UnixStream::pair()?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, alarm)?;
        setsid()?;
        os::become_launcher()?;
        let portable = env::var_os(DETECTION_VARIABLE).is_some_and(|value| value == "portable");
        let listener = if portable { None } else { os::listen_for_reads() };
        wire::send(&socket, &Reply::Ready, listener.as_ref().map(AsFd::as_fd).as_slice())?;
        Ok(Self { socket, child_ended })
    }

    fn serve(&self) -> io::Result<()> {
        loop {
            match wire::receive(&self.socket)? {
                (Request::Run(job), streams) => {
                    let reply = match spawn(&job, streams) {
                        Ok(program) => Reply::Ended(self.see_out(program)?),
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

    /// Waits for `program` to end, or ends it on request, and gives its wait status.
    fn see_out(&self, program: Pid) -> io::Result<i32> {
        loop {
            let files = [Some(self.socket.as_fd()), Some(self.child_ended.as_fd())];
            let [request, child_ended] = os::wait_for(files, None)?;
            if request {
                let _ = kill_process_group(program, Signal::KILL);
                let _ = kill_process(program, Signal::KILL);
                wire::receive::<Request>(&self.socket)?;
            }
            if child_ended {
                let _ = (&self.child_ended).read(&mut [0; 64])?;
            }
            while let Some((child, status)) = wait(WaitOptions::NOHANG)? {
                if child == program {
                    let _ = kill_process_group(program, Signal::KILL);
                    sweep();
                    return Ok(status.as_raw());
                }
            }
        }
    }
}

fn spawn(job: &Job, streams: Vec<OwnedFd>) -> io::Result<Pid> {
    let (Ok([terminal, stderr]), [program, arguments @ ..]) =
        (<[OwnedFd; 2]>::try_from(streams), &job.command[..])
    else {
        return Err(io::ErrorKind::InvalidInput.into());
    };
    let mut command = Command::new(program);
    command.args(arguments).current_dir(&job.folder).process_group(0);
    command.stdin(terminal.try_clone()?).stdout(terminal).stderr(stderr);
    fix_environment(&mut command, job);
    let limits = job.limits;
    // SAFETY: the launcher has one thread, so no lock is held across the fork.
    unsafe { command.pre_exec(move || cap_resources(&limits)) };
    Ok(Pid::from_child(&command.spawn()?))
}

fn fix_environment(command: &mut Command, job: &Job) {
    command
        .env_clear()
        .envs(env::var_os("PATH").map(|path| ("PATH", path)))
        .envs([("HOME", &job.folder), ("TMPDIR", &job.folder)])
        .envs([("LANG", os::LOCALE), ("TERM", "dumb"), ("TZ", "UTC")])
        .envs(job.variables.iter().map(|(name, value)| (name, value)));
}

fn cap_resources(limits: &Limits) -> io::Result<()> {
    // The harness times the program more finely. This holds if the harness itself is suspended.
    cap(Resource::Cpu, limits.cpu.as_secs() + 2)?;
    cap(Resource::Core, 0)
}

fn cap(resource: Resource, most: u64) -> io::Result<()> {
    let most = Some(getrlimit(resource).maximum.map_or(most, |allowed| most.min(allowed)));
    Ok(setrlimit(resource, Rlimit { current: most, maximum: most })?)
}

/// Kills children until none remain. Orphans become the launcher's children, so this reaches
/// every descendant, even one that has left its process group.
fn sweep() {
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
