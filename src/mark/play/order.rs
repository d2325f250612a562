//! Playing a submission's cases: each in full, or so that a student waits little for a program that hangs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::case::{Circumstances, play_case};
use super::together::batches;
use super::{Take, hangs};
use crate::assignment::{Case, Group};
use crate::error::Result;
use crate::mark::witness::Witness;
use crate::mark::{Builds, Examiner};
use crate::results::{Blocked, Doubt, Finding, Played};
use crate::sys::{Worker, share_out};

/// Told how many cases are done, and how many there are.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// Told of each case as it is played, by its name. One that ran out of time may yet be played again.
pub type Watcher<'a> = &'a (dyn Fn(&str, &Played) + Sync);

pub struct Order<'a, 'case> {
    pub examiner: &'a Examiner<'a>,
    pub cases: &'a [(&'case Group, &'case Case)],
    pub builds: &'a Builds<'a>,
    pub witness: Option<&'a Witness>,
    pub progress: Progress<'a>,
    pub watcher: Watcher<'a>,
}

/// The takes so far, by their cases' indexes.
#[derive(Default)]
struct SoFar<'case> {
    takes: BTreeMap<usize, Take<'case>>,
    /// Those that ran out of the short limit, and may only be slow.
    suspects: BTreeSet<usize>,
}

impl<'case> Order<'_, 'case> {
    /// A take for each case, in order.
    pub fn in_full(&self, workers: &mut [Worker]) -> Result<Vec<Take<'case>>> {
        let mut played = SoFar::default();
        self.play(&Vec::from_iter(0..self.cases.len()), None, &mut played, workers)?;
        Ok(played.takes.into_values().collect())
    }

    /// The same, but that some hangs stand for others, whose takes are then in doubt.
    pub fn in_haste(&self, workers: &mut [Worker]) -> Result<Vec<Take<'case>>> {
        let mut played = SoFar::default();
        let short = self.examiner.assignment.hang_time;
        let probes = hangs::probes(self.cases, &self.examiner.assignment.programs);
        let first: Vec<usize> = probes.iter().flat_map(hangs::Probe::cases).collect();
        self.play(&first, short, &mut played, workers)?;
        if probes.iter().any(|probe| !probe.hopeless(&played.takes).is_empty()) {
            self.settle_suspects(&mut played, workers)?;
        }
        for probe in &probes {
            for &index in probe.hopeless(&played.takes) {
                let (group, case) = self.cases[index];
                let take = Take::without_runs(group, case, Finding::Blocked(Blocked::AlwaysHangs));
                played.takes.insert(index, Take { doubt: Some(Doubt::NotRunInFull), ..take });
            }
        }
        let mut rest: Vec<usize> = (0..self.cases.len()).collect();
        rest.retain(|index| !played.takes.contains_key(index));
        self.play(&rest, short, &mut played, workers)?;
        self.settle_suspects(&mut played, workers)?;
        Ok(played.takes.into_values().collect())
    }

    /// With a `short` limit, a case that runs out of time becomes a suspect.
    fn play(
        &self,
        indexes: &[usize],
        short: Option<Duration>,
        played: &mut SoFar<'case>,
        workers: &mut [Worker],
    ) -> Result<()> {
        let done = AtomicUsize::new(played.takes.len() - played.suspects.len());
        let circumstances = Circumstances { witness: self.witness, time: short, is_zeroed: false };
        let batches = batches(indexes.iter().map(|&index| self.cases[index]), self.builds);
        share_out(workers, &batches, |worker, batch| {
            batch.play(self.examiner, self.builds, circumstances, worker)
        })?;
        let takes = share_out(workers, indexes, |worker, &index| {
            let (group, case) = self.cases[index];
            let take = play_case(self.examiner, group, case, self.builds, circumstances, worker)?;
            take.glance().inspect(|glance| (self.watcher)(&case.name, glance));
            (self.progress)(done.fetch_add(1, Ordering::Relaxed) + 1, self.cases.len());
            Ok(take)
        })?;
        for (&index, mut take) in indexes.iter().zip(takes) {
            if short.is_some() && hangs::place_of(&take).is_some() {
                played.suspects.insert(index);
                take.doubt = Some(Doubt::NotRunInFull);
            }
            played.takes.insert(index, take);
        }
        Ok(())
    }

    /// Of the suspects that stopped at each place, the first and the last get the whole limit. If all of
    /// those hang just where they did before, the others stand. If any gets further, they all get it.
    fn settle_suspects(&self, played: &mut SoFar<'case>, workers: &mut [Worker]) -> Result<()> {
        let mut ends = BTreeMap::new();
        for &index in &played.suspects {
            ends.entry(hangs::place_of(&played.takes[&index])).or_insert([index; 2])[1] = index;
        }
        let indexes = Vec::from_iter(BTreeSet::from_iter(ends.into_values().flatten()));
        let stops = |played: &SoFar<'_>| -> Vec<_> {
            let takes = indexes.iter().map(|index| &played.takes[index]);
            takes.map(|take| (hangs::place_of(take), hangs::reached(take))).collect()
        };
        let before = stops(played);
        self.play(&indexes, None, played, workers)?;
        let are_hangs = stops(played) == before;
        if !are_hangs {
            let others = played.suspects.iter().filter(|index| !indexes.contains(index));
            self.play(&others.copied().collect::<Vec<_>>(), None, played, workers)?;
        }
        played.suspects.clear();
        Ok(())
    }
}
