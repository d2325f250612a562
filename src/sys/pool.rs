//! A launcher for each job, and the scratch folder that they share.

use std::num::NonZeroUsize;
use std::os::unix::fs::chown;
use std::{env, thread};

use super::launcher::Site;
use super::sandbox::NOBODY;
use super::{Launcher, Protections, Sandbox, Scratch, os, set_mode, share_out};
use crate::error::{Cannot, Result};

pub struct Pool {
    /// Each starts when it is first needed. They are dropped first, so no program is still writing
    /// when the folder goes.
    launchers: Vec<Option<Launcher>>,
    site: Site,
    _scratch: Scratch,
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
        Ok(Self {
            launchers: (0..jobs.get()).map(|_| None).collect(),
            site: Site { scratch: scratch.path().to_owned(), sandbox, probed },
            _scratch: scratch,
        })
    }

    /// A program and the harness take turns, so with one job for each core, cores idle at every
    /// handover. There are up to two, while all may take their `memory` and leave half of the
    /// machine's.
    pub fn usual_jobs(memory: u64) -> NonZeroUsize {
        /// More could run out of open files, of which 1,024 is the usual limit.
        const MOST: usize = 32;
        let cores = thread::available_parallelism().map_or(1, usize::from);
        // SAFETY: the call takes no pointers.
        let pages = u64::try_from(unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) }).unwrap_or(0);
        let room = (pages * rustix::param::page_size() as u64 / 2 / memory) as usize;
        NonZeroUsize::new(room.clamp(cores, 2 * cores).min(MOST)).unwrap_or(NonZeroUsize::MIN)
    }

    pub fn jobs(&self) -> usize {
        self.launchers.len()
    }

    /// Makes pools like this one, of one job each, for threads that work apart.
    pub fn singles(&self) -> impl Fn() -> Result<Self> + Sync + use<> {
        let sandbox = self.site.sandbox.clone();
        move || Self::new(NonZeroUsize::MIN, sandbox.clone())
    }

    /// One launcher, for work that is done in turn.
    pub fn launcher(&mut self) -> Result<&mut Launcher> {
        started(&mut self.launchers[0], &self.site)
    }

    /// [`share_out`], among the launchers.
    pub fn map<Item: Sync, Done: Send>(
        &mut self,
        items: &[Item],
        work: impl Fn(&mut Launcher, &Item) -> Result<Done> + Sync,
    ) -> Result<Vec<Done>> {
        let work = |place: &mut _, item: &Item| work(started(place, &self.site)?, item);
        match &mut self.launchers[..] {
            [only] => items.iter().map(|item| work(only, item)).collect(),
            all => share_out(all, items, work),
        }
    }
}

fn started<'a>(place: &'a mut Option<Launcher>, site: &Site) -> Result<&'a mut Launcher> {
    Ok(match place {
        Some(launcher) => launcher,
        None => place.insert(Launcher::start(site.clone())?),
    })
}
