//! Looking at a running program from outside: whether it is asleep, and whether it has passed a limit.

use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::sample::{Activity, Sample};
use super::{Limits, os};
use crate::dialogue::Outcome;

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
    let samples =
        descendants(launcher).into_iter().map(|process| os::sample(process).unwrap_or(nothing));
    // Between programs there is nothing to type to, which counts as busy.
    samples.reduce(Sample::plus).unwrap_or(nothing)
}

/// Whether the program that gave `sample` holds more than `cap`. After a fork one page is in
/// several processes, and finding that out is slow.
pub fn passes_memory(launcher: Pid, sample: Sample, cap: u64) -> bool {
    sample.memory > cap
        && match &descendants(launcher)[..] {
            &[only] => os::sample(only).is_some_and(|now| now.memory > cap),
            several => several.iter().copied().filter_map(share_of_memory).sum::<u64>() > cap,
        }
}

/// Where shared pages cannot be divided among their processes, each counts in full.
fn share_of_memory(process: Pid) -> Option<u64> {
    os::fair_memory(process).or_else(|| Some(os::sample(process)?.memory))
}

/// The bytes in files that a program has deleted and still holds open.
pub fn deleted_bytes(launcher: Pid) -> u64 {
    descendants(launcher).into_iter().map(os::deleted_bytes).sum()
}

/// Decides when to look at a program, and keeps its clocks.
///
/// Only time spent computing or asleep counts. Time spent queuing for a busy processor does not,
/// so the load on the machine changes no verdict.
pub struct Watch {
    launcher: Pid,
    limits: Limits,
    started: Instant,
    first_pause: Duration,
    pause: Duration,
    last_look: Instant,
    /// Time asleep since something was last typed.
    idle: Duration,
    /// Time since it was first seen asleep, unless it has been seen to do anything since.
    quiet: Option<Duration>,
    /// Its processor time when it was first looked at after it last printed or read.
    cpu_when_heard: Option<Duration>,
    /// `idle` at that time.
    idle_when_heard: Duration,
    /// The bytes that had passed through its pipes when `idle` last started again.
    traffic: usize,
    asks_promptly: bool,
}

/// Two ticks of the clock that processor time is counted in.
pub const MOMENT: Duration = Duration::from_millis(20);
const SHORTEST_PAUSE: Duration = Duration::from_micros(250);
const LONGEST_PAUSE: Duration = Duration::from_millis(20);

impl Watch {
    /// `notified` says that the kernel reports most reads, so that looks can be rare.
    pub fn new(launcher: Pid, limits: Limits, notified: bool) -> Self {
        let first_pause = if notified { LONGEST_PAUSE / 2 } else { SHORTEST_PAUSE };
        let now = Instant::now();
        Self {
            launcher,
            limits,
            started: now,
            first_pause,
            pause: first_pause,
            last_look: now,
            idle: Duration::ZERO,
            quiet: None,
            cpu_when_heard: None,
            idle_when_heard: Duration::ZERO,
            traffic: 0,
            asks_promptly: notified,
        }
    }

    pub fn time_to_next_look(&self) -> Duration {
        self.pause.saturating_sub(self.last_look.elapsed())
    }

    /// Whether the kernel has reported each read so soon that no look has been due.
    pub fn asks_promptly(&self) -> bool {
        self.asks_promptly
    }

    pub fn saw_output(&mut self) {
        self.quiet = None;
        self.cpu_when_heard = None;
    }

    /// A program that has read without the kernel's reporting it will do so again.
    pub fn saw_unreported_read(&mut self) {
        self.first_pause = SHORTEST_PAUSE;
    }

    pub fn saw_input(&mut self) {
        // The time that a person or a referee took to answer is not the program's.
        self.started += self.last_look.elapsed();
        self.idle = Duration::ZERO;
        self.saw_output();
        self.pause = self.first_pause;
        self.last_look = Instant::now();
    }

    /// A program that sleeps while its pipes fill and empty is waiting for the harness.
    pub fn saw_traffic(&mut self, bytes: usize) {
        if bytes >= self.traffic + 16 * 1024 {
            self.idle = Duration::ZERO;
            self.traffic = bytes;
        }
    }

    /// Takes in a sample, and says which limit has been passed, if any.
    pub fn record(&mut self, sample: Sample) -> Option<Outcome> {
        // A late look means that the harness was held up, and says nothing about the program.
        let interval = self.last_look.elapsed().min(2 * LONGEST_PAUSE);
        self.pause = LONGEST_PAUSE.min(self.pause * 2);
        self.last_look = Instant::now();
        self.asks_promptly = false;
        if sample.activity == Activity::Busy {
            self.quiet = None;
        } else {
            self.idle += interval;
            self.quiet = Some(self.quiet.map_or(Duration::ZERO, |quiet| quiet + interval));
        }
        if self.cpu_when_heard.is_none() {
            self.cpu_when_heard = Some(sample.cpu);
            self.idle_when_heard = self.idle;
        }
        if sample.threads > self.limits.processes {
            Some(Outcome::TooManyProcesses(self.limits.processes))
        } else if passes_memory(self.launcher, sample, self.limits.memory) {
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

    /// Whether it has slept or computed for a moment, and has neither printed nor read. On a busy
    /// machine it may sleep briefly within a call that prints, so one look at it asleep is not enough.
    pub fn has_stalled(&self, sample: Sample) -> bool {
        let nap = (5 * MOMENT).min(self.limits.idle / 3);
        self.cpu_when_heard
            .is_some_and(|cpu| sample.cpu >= cpu + MOMENT || self.idle > self.idle_when_heard + nap)
    }

    /// Whether it is worth offering input. A program with a short timer running may have more
    /// to print first, so it gets that long.
    pub fn may_be_reading(&self, sample: Sample) -> bool {
        let Activity::MaybeReading { timer } = sample.activity else { return false };
        timer.is_zero() || timer > self.limits.idle / 2 || self.quiet > Some(timer + LONGEST_PAUSE)
    }
}
