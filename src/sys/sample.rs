//! What one look at a running program finds, on any system.

use std::time::Duration;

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

impl Sample {
    pub fn plus(self, more: Self) -> Self {
        Self {
            activity: self.activity.max(more.activity),
            cpu: self.cpu + more.cpu,
            memory: self.memory + more.memory,
            threads: self.threads + more.threads,
        }
    }
}
