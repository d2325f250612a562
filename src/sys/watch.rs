//! Looking at a running program from outside: whether it is asleep, and whether it has passed a limit.

use std::path::Path;
use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::{Limits, MEGABYTE, Outcome, folder, os};

/// What a thread, a process or a whole program is doing. For several, the greatest counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Activity {
    /// Asleep, and not for want of input.
    Asleep,
    /// Asleep in a way that input could end. A wait with a timer may end by itself.
    MaybeReading {
        timer: Duration,
    },
    Busy,
}

/// One look at one process, or the sum over a program's processes.
#[derive(Debug, Clone, Copy)]
pub struct Sample {
    pub activity: Activity,
    /// Processor time, with that of the children that it has waited for.
    pub cpu: Duration,
    pub memory: u64,
    pub threads: usize,
}

pub fn descendants(ancestor: Pid) -> Vec<Pid> {
    let mut found = os::children(ancestor);
    let mut next = 0;
    while let Some(&process) = found.get(next) {
        found.extend(os::children(process));
        next += 1;
    }
    found
}

/// Sums over every descendant of the launcher.
pub fn sample(launcher: Pid) -> Sample {
    let nothing = Sample { activity: Activity::Busy, cpu: Duration::ZERO, memory: 0, threads: 0 };
    let processes = descendants(launcher);
    let samples = processes.iter().map(|&process| {
        let sample = os::sample(process).unwrap_or(nothing);
        // After a fork, one page is in several processes. Finding that out is slow.
        let may_share = processes.len() > 1 && sample.memory > 4 * MEGABYTE;
        let fair = may_share.then(|| os::fair_memory(process)).flatten();
        Sample { memory: fair.unwrap_or(sample.memory), ..sample }
    });
    let add = |sum: Sample, more: Sample| Sample {
        activity: sum.activity.max(more.activity),
        cpu: sum.cpu + more.cpu,
        memory: sum.memory + more.memory,
        threads: sum.threads + more.threads,
    };
    // Between programs there is nothing to type to, which counts as busy.
    samples.reduce(add).unwrap_or(nothing)
}

/// Whether a program's files, deleted ones included, have reached the cap.
pub fn fills_disk(launcher: Pid, working_folder: &Path, cap: u64) -> bool {
    let deleted: u64 = descendants(launcher).into_iter().map(os::deleted_bytes).sum();
    folder::usage(working_folder, cap).saturating_add(deleted) >= cap
}

/// Decides when to look at a program, and keeps its clocks.
///
/// Only time spent computing or asleep counts. Time spent queuing for a busy processor does not,
/// so the load on the machine changes no verdict.
pub struct Watch {
    limits: Limits,
    started: Instant,
    first_pause: Duration,
    pause: Duration,
    last_look: Instant,
    /// Time asleep since something was last typed.
    idle: Duration,
    /// Time asleep since it was last seen to do anything.
    quiet: Duration,
    /// The bytes that had passed through its pipes when `idle` last started again.
    traffic: usize,
}

const LONGEST_PAUSE: Duration = Duration::from_millis(20);

impl Watch {
    /// `notified` says that the kernel reports most reads, so that looks can be rare.
    pub fn new(limits: Limits, notified: bool) -> Self {
        let first_pause = Duration::from_micros(if notified { 4000 } else { 250 });
        let (now, zero) = (Instant::now(), Duration::ZERO);
        Self {
            limits,
            started: now,
            first_pause,
            pause: first_pause,
            last_look: now,
            idle: zero,
            quiet: zero,
            traffic: 0,
        }
    }

    pub fn time_to_next_look(&self) -> Duration {
        self.pause.saturating_sub(self.last_look.elapsed())
    }

    pub fn saw_output(&mut self) {
        self.quiet = Duration::ZERO;
    }

    pub fn saw_input(&mut self) {
        // The time that a person or a referee took to answer is not the program's.
        self.started += self.last_look.elapsed();
        (self.idle, self.quiet) = (Duration::ZERO, Duration::ZERO);
        (self.pause, self.last_look) = (self.first_pause, Instant::now());
    }

    /// A program that sleeps while its pipes fill and empty is waiting for the harness.
    pub fn saw_traffic(&mut self, bytes: usize) {
        if bytes >= self.traffic + 16 * 1024 {
            (self.idle, self.traffic) = (Duration::ZERO, bytes);
        }
    }

    /// Takes in a sample, and says which limit has been passed, if any.
    pub fn record(&mut self, sample: Sample) -> Option<Outcome> {
        // A late look means that the harness was held up, and says nothing about the program.
        let interval = self.last_look.elapsed().min(2 * LONGEST_PAUSE);
        (self.pause, self.last_look) = (LONGEST_PAUSE.min(self.pause * 2), Instant::now());
        if sample.activity == Activity::Busy {
            self.quiet = Duration::ZERO;
        } else {
            self.idle += interval;
            self.quiet += interval;
        }
        if sample.threads > self.limits.processes {
            Some(Outcome::TooManyProcesses(self.limits.processes))
        } else if sample.memory > self.limits.memory {
            Some(Outcome::TooMuchMemory(self.limits.memory))
        } else if sample.cpu > self.limits.cpu {
            Some(Outcome::OutOfTime(self.limits.cpu))
        } else if self.idle > self.limits.idle {
            Some(Outcome::Slept(self.limits.idle))
        } else {
            let wall = self.limits.wall();
            (self.started.elapsed() > wall).then_some(Outcome::OutOfTime(wall))
        }
    }

    /// Whether it is worth offering input. A program with a short timer running may have more
    /// to print first, so it gets that long.
    pub fn may_be_reading(&self, sample: Sample) -> bool {
        matches!(sample.activity, Activity::MaybeReading { timer }
            if timer.is_zero() || timer > self.limits.idle / 2 || self.quiet > timer + LONGEST_PAUSE)
    }
}
