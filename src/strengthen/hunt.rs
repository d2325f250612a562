//! Finding a dialogue that catches each mutant.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::bench::{Bench, Mutant, Outcome};
use super::findings::Fate;
use crate::error::Result;
use crate::explore::Meter;
use crate::explore::{Dialogue, Lab, Played};
use crate::explore::{Feature, Nearness};
use crate::explore::{Pool, aim_for, without_idle_words};
use crate::mark::Examiner;
use crate::sys::Worker;

pub struct Hunt<'h, 'a> {
    pub lab: &'h Lab<'a>,
    pub bench: &'a Bench<'a>,
    /// It has learnt from the pool, as it will have from the cases that are accepted.
    pub examiner: &'h Examiner<'a>,
    pub seed: u64,
}

/// A mutant that the cases let through.
pub struct Survivor {
    /// An index into the bench's mutants.
    pub mutant: usize,
    /// An index into the pool's dialogues, or else why there is none that catches it.
    pub catcher: std::result::Result<usize, Fate>,
}

impl<'a> Hunt<'_, 'a> {
    pub fn run(
        &self,
        mutants: &[usize],
        pool: &mut Pool<'a>,
        meter: &mut Meter<'_>,
    ) -> Result<Vec<Survivor>> {
        let all = &self.bench.mutants;
        let tries =
            (self.lab.budget() / 2 / mutants.len().max(1)).clamp(8, self.lab.budget() / 80 + 12);
        let found = meter
            .share(mutants, |worker, &index| self.in_pool(&all[index], pool, tries, worker))?;
        let survivors = mutants.iter().zip(found);
        let mut survivors: Vec<_> = survivors
            .map(|(&mutant, found)| Survivor {
                mutant,
                catcher: found.unwrap_or(Err(Fate::NotSearched)),
            })
            .collect();

        // One that only a new kind of input has caught is worth a search for a plainer one.
        let is_open = |it: &&mut Survivor| match it.catcher {
            Ok(index) => !pool.dialogues[index].played.novelties.is_empty(),
            Err(fate) => fate != Fate::NeverReached,
        };
        let open: Vec<_> = survivors.iter_mut().filter(is_open).collect();
        let tries =
            (self.lab.budget() / 6 / open.len().max(1)).clamp(3, self.lab.budget() / 80 + 3);
        let found = meter.share(&open, |worker, it| {
            self.nearby(it, pool, if it.catcher.is_ok() { tries / 3 } else { tries }, worker)
        })?;
        for (survivor, dialogue) in open.into_iter().zip(found) {
            if let Some(dialogue) = dialogue.flatten() {
                survivor.catcher = Ok(pool.add(dialogue));
            }
        }
        Ok(survivors)
    }

    /// The innermost site that a run must pass to come to the mutant's mistake.
    pub fn site_of(&self, mutant: &Mutant<'_>) -> Option<usize> {
        self.lab.site_of(mutant.file.path.as_deref(), mutant.span())
    }

    pub fn try_on(
        &self,
        mutant: &Mutant<'a>,
        dialogue: &Dialogue<'_>,
        worker: &Worker,
    ) -> Result<Outcome> {
        if !dialogue.played.reaches(self.site_of(mutant)) {
            return Ok(Outcome::Passed);
        }
        self.bench.try_mutant(self.examiner, mutant, &[dialogue.as_case()], worker)
    }

    pub fn catches(&self, mutant: usize, dialogue: &Dialogue<'_>, worker: &Worker) -> Result<bool> {
        Ok(matches!(
            self.try_on(&self.bench.mutants[mutant], dialogue, worker)?,
            Outcome::Caught(_)
        ))
    }

    /// An index into `dialogues`.
    pub fn first_catcher(
        &self,
        mutant: usize,
        dialogues: &[&Dialogue<'_>],
        worker: &Worker,
    ) -> Result<Option<usize>> {
        for (index, dialogue) in dialogues.iter().enumerate() {
            if self.catches(mutant, dialogue, worker)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    fn in_pool(
        &self,
        mutant: &Mutant<'a>,
        pool: &Pool<'a>,
        tries: usize,
        worker: &Worker,
    ) -> Result<std::result::Result<usize, Fate>> {
        let site = self.site_of(mutant);
        let reaching = pool.dialogues.iter().enumerate().filter(|(_, it)| it.played.reaches(site));
        let (plain, novel): (Vec<_>, Vec<_>) =
            reaching.partition(|(_, it)| it.played.novelties.is_empty());
        let is_reached = pool.members().any(|played| played.reaches(site));
        let mut fate = if is_reached { Fate::NoDifference } else { Fate::NeverReached };
        for dialogues in [plain, novel] {
            for index in most_varied(dialogues, site, &pool.covered, tries / 2) {
                match self.try_on(mutant, &pool.dialogues[index], worker)? {
                    Outcome::Caught(_) => return Ok(Ok(index)),
                    Outcome::Slipped => fate = Fate::OnlySlips,
                    _ => {}
                }
            }
        }
        Ok(Err(fate))
    }

    /// A mistake may be reached and still not show, as February's is in a date in its middle. So the
    /// dialogues that come nearest to it are changed further.
    fn nearby(
        &self,
        survivor: &Survivor,
        pool: &Pool<'a>,
        tries: usize,
        worker: &Worker,
    ) -> Result<Option<Dialogue<'a>>> {
        let lab = self.lab;
        let launcher = worker.launcher()?;
        let site = self.site_of(&self.bench.mutants[survivor.mutant]);
        let least_odd =
            survivor.catcher.map_or(usize::MAX, |index| pool.dialogues[index].played.oddness());
        let parents: Vec<_> =
            pool.members().filter(|it| it.reaches(site) && it.oddness() < least_odd).collect();
        let mut dice = lab.oracle.inventor.dice(self.seed << 32 | survivor.mutant as u64);
        for _ in 0..tries {
            let drawn: Vec<_> = (0..3).filter_map(|_| dice.pick(&parents)).collect();
            let nearest = drawn
                .into_iter()
                .max_by_key(|it| (is_on_boundary(it, site), Reverse(it.oddness())));
            let Some(parent) = nearest else { break };
            let comparison = dice.pick(&parent.trace.comparisons).filter(|_| dice.one_in(2));
            let nearness = dice.pick(&[Nearness::JustBelow, Nearness::Equal, Nearness::JustAbove]);
            let aim = comparison
                .zip(nearness)
                .map(|(comparison, nearness)| aim_for(comparison, nearness, &mut dice));
            dice.aim_at(aim);
            let draft = lab.oracle.inventor.vary(&parent.draft, &parent.draft, &mut dice);
            let played = lab.play(&draft, parent.origin, launcher)?;
            let Some(played) = played.filter(|it| it.reaches(site) && it.oddness() < least_odd)
            else {
                continue;
            };
            if let Some(dialogue) = lab.record(played, launcher)?
                && self.catches(survivor.mutant, &dialogue, worker)?
                && let played = without_idle_words(lab, dialogue.played, launcher)?
                && let Some(dialogue) = lab.fair_case(played, launcher)?
                && self.catches(survivor.mutant, &dialogue, worker)?
            {
                return Ok(Some(dialogue));
            }
        }
        Ok(None)
    }
}

fn is_on_boundary(played: &Played, site: Option<usize>) -> bool {
    played.trace.visits().any(|visit| Some(visit.site) == site && visit.nearness == Nearness::Equal)
}

/// The indices of up to `most`. Each does the most that the cases and those before it have not done, at
/// the site above all, and with the fewest new kinds of input.
fn most_varied(
    mut dialogues: Vec<(usize, &Dialogue<'_>)>,
    site: Option<usize>,
    covered: &BTreeSet<Feature>,
    most: usize,
) -> Vec<usize> {
    let mut done = covered.clone();
    let mut order = Vec::new();
    while order.len() < most && !dialogues.is_empty() {
        let gain = |played: &Played| -> usize {
            let new = played.trace.features.difference(&done);
            let weights = new.map(|it| it.weight() * if it.is_at(site) { 8 } else { 1 });
            (1 + weights.sum::<usize>()) * 100 / played.oddness().max(1).pow(2)
        };
        let is_new_at_site = |played: &Played| {
            played
                .trace
                .visits()
                .map(Feature::Visit)
                .any(|it| it.is_at(site) && !done.contains(&it))
        };
        let best = (0..dialogues.len()).max_by_key(|&at| {
            let played = &dialogues[at].1.played;
            (is_new_at_site(played), gain(played), Reverse(at))
        });
        let (index, dialogue) = dialogues.remove(best.unwrap_or(0));
        done.extend(&dialogue.played.trace.features);
        order.push(index);
    }
    order
}
