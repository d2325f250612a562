//! Sharing work out, with one progress bar for all of the steps and an eye on Ctrl-C.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use crate::error::Result;
use crate::mark::Progress;
use crate::sys::{Worker, share_out};

pub struct Meter<'a> {
    pub workers: &'a mut [Worker],
    progress: Progress<'a>,
    is_stopped: &'a AtomicBool,
    /// The per cent of the bar that the present step fills.
    step: Range<usize>,
    size: usize,
    done: AtomicUsize,
}

impl<'a> Meter<'a> {
    pub fn new(
        workers: &'a mut [Worker],
        progress: Progress<'a>,
        is_stopped: &'a AtomicBool,
    ) -> Self {
        Self { workers, progress, is_stopped, step: 0..0, size: 1, done: AtomicUsize::new(0) }
    }

    /// The next `size` items take the bar as far as `percent`.
    pub fn begin(&mut self, percent: usize, size: usize) {
        self.step = self.step.end..percent.max(self.step.end);
        self.size = size.max(1);
        self.done = AtomicUsize::new(0);
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Ordering::Relaxed)
    }

    /// An item that Ctrl-C came before gives `None`.
    pub fn share<Item: Sync, Done: Send>(
        &mut self,
        items: &[Item],
        work: impl Fn(&mut Worker, &Item) -> Result<Done> + Sync,
    ) -> Result<Vec<Option<Done>>> {
        let Self { workers, progress, is_stopped, step, size, done } = self;
        share_out(workers, items, |worker, item| {
            if is_stopped.load(Ordering::Relaxed) {
                return Ok(None);
            }
            let result = work(worker, item)?;
            let done = (done.fetch_add(1, Ordering::Relaxed) + 1).min(*size);
            progress(step.start + step.len() * done / *size, 100);
            Ok(Some(result))
        })
    }
}
