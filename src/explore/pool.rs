//! Dialogues that between them take the reference along every path that could be found.
//!
//! Each is one change away from an earlier one, and is kept only if that change led somewhere new. So
//! no odd value is in the pool without a reason.

use std::collections::{BTreeMap, BTreeSet};

use super::invent::{Aim, Dice, Draft, Novelty};
use super::lab::{Dialogue, Lab, Played};
use super::meter::Meter;
use super::shrink::shrink;
use super::trace::{Comparison, Feature, Nearness, Visit};
use crate::error::Result;
use crate::fingerprint::Fingerprint;
use crate::sys::Launcher;

/// A batch is planned before any of it is played, so the number of jobs changes nothing.
const BATCH: usize = 16;
const MOST_DIALOGUES: usize = 600;
const MOST_SPARES: usize = 1500;

#[derive(Default)]
pub struct Pool<'a> {
    /// The cases as they were played, and their parts.
    roots: Vec<Played>,
    pub dialogues: Vec<Dialogue<'a>>,
    /// Fair drafts that led nowhere new in the reference, but might in a student's program.
    pub spares: Vec<Played>,
    /// For each feature, the oddness of the plainest dialogue that has reached it.
    reached: BTreeMap<Feature, usize>,
    /// What the cases themselves reach.
    pub covered: BTreeSet<Feature>,
    /// The new kinds of input that have been tried alone.
    kinds: BTreeSet<Fingerprint>,
    tried: BTreeSet<Fingerprint>,
}

impl<'a> Pool<'a> {
    /// It gives up once `patience` runs in a row have brought nothing new.
    pub fn fill(
        lab: &mut Lab<'a>,
        seed: u64,
        patience: usize,
        meter: &mut Meter<'_>,
    ) -> Result<Self> {
        let mut pool = Self::default();
        pool.add_cases(lab, meter.workers[0].launcher()?)?;
        let most_batches = lab.budget() / 3 / BATCH;
        let mut last_news = 0;
        for batch in 0..most_batches {
            if meter.is_stopped()
                || batch > last_news + patience / BATCH + 2
                || pool.dialogues.len() >= MOST_DIALOGUES
            {
                break;
            }
            let drafts = pool.plan(lab, seed << 32 | batch as u64);
            let found = meter.share(&drafts, |worker, (draft, origin)| {
                pool.try_draft(lab, draft, *origin, worker.launcher()?)
            })?;
            for found in found.into_iter().flatten() {
                match found {
                    Found::Case(dialogue) if pool.is_news(&dialogue.played) => {
                        lab.oracle
                            .inventor
                            .learn_new_prompts(&dialogue.played.draft, &dialogue.played.novelties);
                        pool.add(*dialogue);
                        last_news = batch;
                    }
                    Found::Spare(played) if pool.spares.len() < MOST_SPARES => {
                        pool.spares.push(played)
                    }
                    _ => {}
                }
            }
        }
        Ok(pool)
    }

    fn add_cases(&mut self, lab: &Lab<'_>, launcher: &Launcher) -> Result<()> {
        for (origin, seed) in lab.oracle.seeds.iter().enumerate() {
            let whole = lab.play_case(seed.transcript, origin, launcher)?;
            self.covered.extend(&whole.trace.features);
            match &lab.oracle.inventor.parts_of(&seed.draft)[..] {
                [_] => self.roots.push(whole),
                parts => {
                    for part in parts {
                        self.roots.extend(lab.play(part, origin, launcher)?);
                    }
                }
            }
        }
        let features = self.roots.iter().flat_map(|root| &root.trace.features).chain(&self.covered);
        self.reached = features.map(|&feature| (feature, 0)).collect();
        Ok(())
    }

    pub fn members(&self) -> impl Iterator<Item = &Played> {
        self.roots.iter().chain(self.dialogues.iter().map(|dialogue| &dialogue.played))
    }

    /// Drafts that have not been tried, each with its origin.
    fn plan(&mut self, lab: &Lab<'_>, seed: u64) -> Vec<(Draft, usize)> {
        let mut tried = std::mem::take(&mut self.tried);
        let inventor = &lab.oracle.inventor;
        let mut dice = inventor.dice(seed);
        let members: Vec<_> = self.members().collect();
        let mut drafts = Vec::new();
        for _ in 0..4 * BATCH {
            let Some((parent, aim)) = self.parent_and_aim(&members, &mut dice) else { break };
            dice.aim_at(aim);
            let other = dice.pick(&members).filter(|it| it.novelties.is_subset(&parent.novelties));
            let draft = inventor.vary(&parent.draft, &other.unwrap_or(parent).draft, &mut dice);
            let is_changed = draft.content() != parent.draft.content();
            if drafts.len() < BATCH && is_changed && tried.insert(draft.fingerprint()) {
                drafts.push((draft, parent.origin));
            }
        }
        self.tried = tried;
        drafts
    }

    /// Half of the changes aim at a comparison's boundary, where no dialogue has been yet.
    fn parent_and_aim<'p>(
        &self,
        members: &[&'p Played],
        dice: &mut Dice<'_>,
    ) -> Option<(&'p Played, Option<Aim>)> {
        let drawn = [dice.pick(members)?, dice.pick(members)?];
        let parent = drawn.into_iter().min_by_key(|it| it.oddness())?;
        let mut aims = Vec::new();
        for comparison in &parent.trace.comparisons {
            for nearness in [Nearness::JustBelow, Nearness::Equal, Nearness::JustAbove] {
                let feature = Feature::Visit(Visit { site: comparison.site, nearness });
                if self.reached.get(&feature).is_none_or(|&best| best > parent.oddness()) {
                    aims.push((*comparison, nearness));
                }
            }
        }
        let aim = dice.pick(&aims).filter(|_| dice.one_in(2));
        Some((parent, aim.map(|(comparison, nearness)| aim_for(comparison, nearness, dice))))
    }

    fn try_draft(
        &self,
        lab: &Lab<'a>,
        draft: &Draft,
        origin: usize,
        launcher: &Launcher,
    ) -> Result<Found<'a>> {
        let Some(played) = lab.play(draft, origin, launcher)? else { return Ok(Found::Nothing) };
        if !self.is_news(&played) {
            return Ok(if played.novelties.is_empty() {
                Found::Spare(played)
            } else {
                Found::Nothing
            });
        }
        let played = without_idle_words(lab, played, launcher)?;
        Ok(lab.fair_case(played, launcher)?.map_or(Found::Nothing, |it| Found::Case(it.into())))
    }

    fn is_news(&self, played: &Played) -> bool {
        let oddness = played.oddness();
        only_new_kind(played).is_some_and(|kind| !self.kinds.contains(&kind))
            || played.trace.features.iter().any(|feature| {
                // An odd value is no reason for itself.
                let counts = oddness == 0 || !matches!(feature, Feature::Pattern(_));
                counts && self.reached.get(feature).is_none_or(|&best| oddness < best)
            })
    }

    pub fn add(&mut self, dialogue: Dialogue<'a>) -> usize {
        let played = &dialogue.played;
        for feature in &played.trace.features {
            let best = self.reached.entry(*feature).or_insert(usize::MAX);
            *best = played.oddness().min(*best);
        }
        self.kinds.extend(only_new_kind(played));
        self.dialogues.push(dialogue);
        self.dialogues.len() - 1
    }
}

/// `None` unless it has just one. `Y` for `y` tests something that `N` for `n` does not, so a change of
/// letter case counts once for each way through the reference. A run of negative numbers counts apart
/// from a single one.
fn only_new_kind(played: &Played) -> Option<Fingerprint> {
    let (slot, kind) = played.novelties.first().filter(|_| played.novelties.len() == 1)?;
    let is_of_case = matches!(kind, Novelty::Capital | Novelty::SmallLetter | Novelty::OtherCase);
    let way: Vec<_> = played.trace.sites().filter(|_| is_of_case).collect();
    Some(Fingerprint::of(&(slot, kind, way, played.draft.has_negative_run())))
}

enum Found<'a> {
    Case(Box<Dialogue<'a>>),
    Spare(Played),
    Nothing,
}

/// Either side may be the one that the input decides.
pub fn aim_for(
    Comparison { left, right, .. }: Comparison,
    nearness: Nearness,
    dice: &mut Dice<'_>,
) -> Aim {
    let step = if left.fract() == 0.0 && right.fract() == 0.0 { 1.0 } else { 0.01 };
    let gap = match nearness {
        Nearness::JustBelow => -step,
        Nearness::JustAbove => step,
        _ => 0.0,
    };
    if dice.one_in(4) {
        Aim { from: right, to: left - gap }
    } else {
        Aim { from: left, to: right + gap }
    }
}

/// A command that took another's place keeps that one's words, which the reference may ignore and a
/// student's program may not.
pub fn without_idle_words(lab: &Lab<'_>, played: Played, launcher: &Launcher) -> Result<Played> {
    const MOST_TRIES: usize = 40;
    let candidates = |played: &Played| lab.oracle.inventor.with_fewer_words(&played.draft);
    shrink(played, MOST_TRIES, candidates, |played, draft| {
        let shorter = lab.play(&draft, played.origin, launcher)?;
        Ok((shorter.filter(|shorter| shorter.trace.sites().eq(played.trace.sites())), 1))
    })
}
