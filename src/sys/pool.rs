//! A worker for each job, the scratch folder that they share, and the sharing out of their work.

use std::cell::OnceCell;
use std::env;
use std::num::NonZeroUsize;
use std::os::unix::fs::chown;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, ScopedJoinHandle};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::launcher::LauncherConfig;
use super::sandbox::NOBODY;
use super::{Launcher, Protections, Sandbox, Scratch, os, set_mode};
use crate::error::{Cannot, Error, Result};

pub struct Pool {
    /// They are dropped first, so no program is still writing when the folder goes.
    workers: Vec<Worker>,
    _scratch: Scratch,
}

impl Pool {
    pub fn new(jobs: NonZeroUsize, mut sandbox: Option<Sandbox>) -> Result<Self> {
        // Residents keep files open, and 1,024 is the usual limit until it is raised.
        let most = getrlimit(Resource::Nofile).maximum;
        let _ = setrlimit(Resource::Nofile, Rlimit { current: most, maximum: most });
        let mut probed = if sandbox.is_some() { os::probe() } else { Protections::default() };
        let parent = env::temp_dir().canonicalize();
        let scratch = parent
            .and_then(|parent| Scratch::new(&parent, "exerciser-", 0o700))
            .cannot("make a scratch folder")
            .map_err(|error| error.help("set TMPDIR to a folder that you can write in"))?;
        // `nobody` may pass through the scratch folder, and no other user may.
        probed.nobody = probed.nobody
            && chown(scratch.path(), None, Some(NOBODY))
                .and_then(|()| set_mode(scratch.path(), 0o710))
                .is_ok();
        if let Some(sandbox) = &mut sandbox {
            sandbox.keep_out(scratch.path());
        }
        let config = LauncherConfig {
            scratch: scratch.path().to_owned(),
            sandbox,
            probed,
            is_watchful: false,
            shared: Default::default(),
        };
        let workers =
            (0..jobs.get()).map(|_| Worker { config: config.clone(), launcher: OnceCell::new() });
        Ok(Self { workers: workers.collect(), _scratch: scratch })
    }

    /// A program and the harness take turns, so with one job for each core, cores idle at every
    /// handover. There are up to two, while all may take their `memory` and leave half of the
    /// machine's.
    pub fn usual_jobs(memory: u64) -> NonZeroUsize {
        /// More could run out of open files, of which 1,024 is the usual limit.
        const MOST: usize = 32;
        let cores = Self::cores();
        // SAFETY: the call takes no pointers.
        let pages = u64::try_from(unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) }).unwrap_or(0);
        let room = (pages * rustix::param::page_size() as u64 / 2 / memory) as usize;
        NonZeroUsize::new(room.clamp(cores, 2 * cores).min(MOST)).unwrap_or(NonZeroUsize::MIN)
    }

    pub fn cores() -> usize {
        thread::available_parallelism().map_or(1, usize::from)
    }

    pub fn workers(&mut self) -> &mut [Worker] {
        &mut self.workers
    }
}

/// One job's launcher, which starts when it is first needed.
pub struct Worker {
    config: LauncherConfig,
    launcher: OnceCell<Box<Launcher>>,
}

impl Worker {
    pub fn launcher(&self) -> Result<&Launcher> {
        Launcher::start_once(&self.launcher, &self.config)
    }

    /// Ends a launcher that may have failed. The next job starts a new one.
    pub fn reset(&mut self) {
        self.launcher.take();
    }
}

/// Does `work` on every item, with a thread for each worker, and gives the results in the items'
/// order. The first error stops the rest.
pub fn share_out<Item: Sync, Done: Send>(
    workers: &mut [Worker],
    items: &[Item],
    work: impl Fn(&mut Worker, &Item) -> Result<Done> + Sync,
) -> Result<Vec<Done>> {
    let queue = Queue { items, next: AtomicUsize::new(0) };
    let mut done = match workers {
        [only] => queue.work_through(only, &work)?,
        _ => thread::scope(|scope| {
            let mut threads = Vec::new();
            for worker in workers.iter_mut().take(items.len()) {
                let job = || queue.work_through(worker, &work);
                let thread = thread::Builder::new().spawn_scoped(scope, job);
                threads.push(thread.cannot("start a thread")?);
            }
            // Every thread is joined first, since the scope panics over one that panicked unseen.
            let batches: Vec<_> = threads.into_iter().map(ScopedJoinHandle::join).collect();
            let mut done = Vec::new();
            for batch in batches {
                done.extend(batch.unwrap_or_else(|_| Err(Error::panicked()))?);
            }
            Ok(done)
        })?,
    };
    done.sort_by_key(|(index, _)| *index);
    Ok(done.into_iter().map(|(_, result)| result).collect())
}

struct Queue<'a, Item> {
    items: &'a [Item],
    /// The index of the first item that no worker has taken.
    next: AtomicUsize,
}

impl<Item> Queue<'_, Item> {
    /// Takes items until none is left, and gives each result with its item's index.
    fn work_through<Done>(
        &self,
        worker: &mut Worker,
        work: &impl Fn(&mut Worker, &Item) -> Result<Done>,
    ) -> Result<Vec<(usize, Done)>> {
        let mut done = Vec::new();
        while let index = self.next.fetch_add(1, Ordering::Relaxed)
            && let Some(item) = self.items.get(index)
        {
            let result = work(worker, item).inspect_err(|_| self.give_up())?;
            done.push((index, result));
        }
        Ok(done)
    }

    fn give_up(&self) {
        self.next.store(self.items.len(), Ordering::Relaxed);
    }
}
