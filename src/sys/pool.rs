//! A launcher for each job, and the scratch folder that they share.

use std::num::NonZeroUsize;
use std::os::unix::fs::chown;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, thread};

use super::sandbox::NOBODY;
use super::{Launcher, Protections, Sandbox, Scratch, os, set_mode};
use crate::error::{Cannot, Error, Result};

pub struct Pool {
    // The launchers are dropped first, so no program is still writing when the folder goes.
    launchers: Vec<Launcher>,
    jobs: NonZeroUsize,
    sandbox: Option<Sandbox>,
    /// What the harness can see for itself. Each launcher finds out the rest.
    probed: Protections,
    scratch: Scratch,
}

impl Pool {
    pub fn new(jobs: NonZeroUsize, mut sandbox: Option<Sandbox>) -> Result<Self> {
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
        Ok(Self { launchers: Vec::new(), jobs, sandbox, probed, scratch })
    }

    pub fn jobs(&self) -> usize {
        self.jobs.get()
    }

    /// Makes pools like this one, of one job each, for threads that work apart.
    pub fn singles(&self) -> impl Fn() -> Result<Self> + Sync + use<> {
        let sandbox = self.sandbox.clone();
        move || Self::new(NonZeroUsize::MIN, sandbox.clone())
    }

    /// One launcher, for work that is done in turn.
    pub fn launcher(&mut self) -> Result<&mut Launcher> {
        self.grow_to(1)?;
        Ok(&mut self.launchers[0])
    }

    /// Does `work` on every item, on all launchers, and gives the results in the items' order.
    /// The first error stops the rest.
    pub fn map<Item: Sync, Done: Send>(
        &mut self,
        items: &[Item],
        work: impl Fn(&mut Launcher, &Item) -> Result<Done> + Sync,
    ) -> Result<Vec<Done>> {
        self.grow_to(items.len().min(self.jobs.get()))?;
        if let [launcher] = &mut self.launchers[..] {
            return items.iter().map(|item| work(launcher, item)).collect();
        }
        let next = AtomicUsize::new(0);
        let worker = |launcher: &mut Launcher| {
            let mut done = Vec::new();
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(item) = items.get(index) else { return Ok(done) };
                let result = work(launcher, item);
                done.push((
                    index,
                    result.inspect_err(|_| next.store(items.len(), Ordering::Relaxed))?,
                ));
            }
        };
        let batches = thread::scope(|scope| {
            let start = |launcher| thread::Builder::new().spawn_scoped(scope, || worker(launcher));
            let threads: Vec<_> = self.launchers.iter_mut().map(start).collect();
            let finish = |thread: std::io::Result<thread::ScopedJoinHandle<'_, Result<_>>>| {
                let joined = thread.cannot("start a thread")?.join();
                joined
                    .unwrap_or_else(|_| Err(Error::harness("exerciser has a bug: a job panicked")))
            };
            threads.into_iter().map(finish).collect::<Vec<_>>()
        });
        let mut done: Vec<_> =
            batches.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        done.sort_by_key(|(index, _)| *index);
        Ok(done.into_iter().map(|(_, result)| result).collect())
    }

    fn grow_to(&mut self, count: usize) -> Result<()> {
        while self.launchers.len() < count {
            self.launchers.push(Launcher::start(
                self.scratch.path(),
                self.sandbox.clone(),
                self.probed,
            )?);
        }
        Ok(())
    }
}
