//! The launcher's thread that starts programs. It alone has the seccomp filter, which they inherit.
//! So none of the launcher's other calls is held, and it can clear up when the harness has died.

use std::os::fd::OwnedFd;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::{io, thread};

use rustix::process::Pid;

use super::spawn::spawn;
use super::wire::{Order, Setup};
use super::{Protections, os};

type Task = (Order, Vec<OwnedFd>, os::Restrictions);

pub struct Starter {
    tasks: Sender<Task>,
    started: Receiver<io::Result<Pid>>,
}

impl Starter {
    /// Also gives what is now in force, and any listener.
    pub fn new(setup: Setup) -> io::Result<(Self, Protections, Option<OwnedFd>)> {
        let (tasks, to_start) = channel::<Task>();
        let (report_start, started) = channel();
        let (report_filter, filtered) = channel();
        thread::Builder::new().spawn(move || {
            let _ = report_filter.send(os::set_up_starter(&setup));
            for (order, streams, restrictions) in to_start {
                let _ = report_start.send(spawn(&order, &streams, &restrictions));
            }
        })?;
        let (protections, listener) = filtered.recv().map_err(io::Error::other)?;
        Ok((Self { tasks, started }, protections, listener))
    }

    pub fn start(&self, task: Task) -> io::Result<Pid> {
        self.tasks.send(task).or(Err(io::ErrorKind::BrokenPipe))?;
        self.started.recv().map_err(io::Error::other)?
    }
}
