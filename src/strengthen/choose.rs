//! A few short cases that show each of the reference's messages, and catch all that the pool can.
//!
//! Input of a new kind is used only where nothing plainer will do, and is kept in cases of its own. A TA
//! who rejects those then loses nothing else.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::hunt::{Hunt, Survivor};
use crate::error::Result;
use crate::explore::Meter;
use crate::explore::Pool;
use crate::explore::{Dialogue, Played};
use crate::explore::{Draft, Novelty, shrink};
use crate::explore::{Feature, Nearness};
use crate::sys::Worker;

/// With the one that an author starts from, that makes fifteen.
pub const MOST_CASES: usize = 14;
/// A mutant that is caught counts for as much as this weight of features.
const WEIGHT_OF_A_CATCH: usize = 12;
/// A dialogue that adds less than this weight is not worth a review.
const LEAST_GAIN: usize = 2;
/// The suite is filled only while a TA would have fewer lines than this to read.
const MOST_TO_READ: usize = 180;
/// Cases are not joined into one of more lines than this, or of more calls than that.
const MOST_JOINED_LINES: usize = 18;
const MOST_CALLS: usize = 8;
/// How many others a case is tried with, to see whether one case can do for both.
const MOST_PARTNERS: usize = 3;

pub struct Choice<'a> {
    pub dialogue: Dialogue<'a>,
    /// The mutants that it catches, and that no earlier choice does.
    pub catches: Vec<usize>,
    /// The visits that it makes, and that no case and no earlier choice does.
    visits: BTreeSet<Feature>,
}

pub struct Chooser<'h, 'a> {
    hunt: &'h Hunt<'h, 'a>,
    survivors: &'h [Survivor],
    /// The pool's, until each is chosen.
    left: Vec<Option<Dialogue<'a>>>,
    uncaught: Vec<usize>,
    covered_by_cases: BTreeSet<Feature>,
    /// By those and by the choices.
    covered: BTreeSet<Feature>,
    chosen: Vec<Choice<'a>>,
}

impl<'h, 'a> Chooser<'h, 'a> {
    pub fn new(hunt: &'h Hunt<'h, 'a>, survivors: &'h [Survivor], pool: &mut Pool<'a>) -> Self {
        Self {
            hunt,
            survivors,
            left: std::mem::take(&mut pool.dialogues).into_iter().map(Some).collect(),
            uncaught: survivors
                .iter()
                .filter(|it| it.catcher.is_ok())
                .map(|it| it.mutant)
                .collect(),
            covered_by_cases: pool.covered.clone(),
            covered: pool.covered.clone(),
            chosen: Vec::new(),
        }
    }

    /// Gives the choices, and the dialogues that were not chosen. The first `waiting` of the pool are
    /// pending already, and stay as they are.
    pub fn choose(
        mut self,
        waiting: usize,
        meter: &mut Meter<'_>,
    ) -> Result<(Vec<Choice<'a>>, Vec<Dialogue<'a>>)> {
        for index in 0..waiting {
            self.take(index, meter)?;
        }
        for is_plain in [true, false] {
            while let Some(index) = self.best_messenger(is_plain) {
                self.take(index, meter)?;
            }
            while let Some(index) = self.best_catcher(is_plain) {
                self.take(index, meter)?;
            }
        }
        let hunt = self.hunt;
        let room = MOST_CASES.saturating_sub(waiting);
        let mut new = self.chosen.split_off(waiting);
        let shortened = meter.share(&new, |worker, choice| shortened(hunt, choice, worker))?;
        for (choice, shorter) in new.iter_mut().zip(shortened) {
            if let Some(shorter) = shorter.flatten() {
                choice.dialogue = shorter;
            }
        }
        // A suite that is large already gets only what its mutants call for.
        let spare_room = (room + 1).saturating_sub(hunt.lab.oracle.seeds.len());
        // One case is too few, whatever it catches.
        let is_bare = hunt.lab.oracle.seeds.len() == 1 && waiting == 0;
        let is_filled = (is_bare || !new.is_empty()) && spare_room > new.len();
        merge(hunt, &mut new, room, meter)?;
        if is_filled {
            self.fill(&mut new, spare_room, meter)?;
        }
        new.sort_by_key(|choice| {
            Reverse((choice.new_messages().next().is_some(), choice.catches.len()))
        });
        new.truncate(room);
        let Self { left, mut chosen, .. } = self;
        chosen.extend(new);
        Ok((chosen, left.into_iter().flatten().collect()))
    }

    fn known_catches(&self, index: usize) -> impl Iterator<Item = usize> {
        let own = self.survivors.iter().filter(move |it| it.catcher == Ok(index));
        own.map(|it| it.mutant).filter(|mutant| self.uncaught.contains(mutant))
    }

    fn candidates(&self) -> impl Iterator<Item = (usize, &Played)> {
        self.left.iter().enumerate().filter_map(|(index, it)| Some((index, &it.as_ref()?.played)))
    }

    fn gain(&self, played: &Played) -> usize {
        played.trace.features.difference(&self.covered).map(|it| it.weight()).sum()
    }

    /// The plainest and the shortest that prints a message which nothing has yet.
    fn best_messenger(&self, is_plain: bool) -> Option<usize> {
        let fitting = self.candidates().filter(|(_, played)| {
            let is_new = |message| !self.covered.contains(&Feature::Message(message));
            played.novelties.is_empty() == is_plain && played.messages().any(is_new)
        });
        let best = fitting.min_by_key(|&(index, played)| {
            (played.oddness(), played.lines(), Reverse(self.known_catches(index).count()))
        });
        best.map(|(index, _)| index)
    }

    fn best_catcher(&self, is_plain: bool) -> Option<usize> {
        let fitting = self.candidates().filter(|(_, it)| it.novelties.is_empty() == is_plain);
        let catching = fitting.filter(|(index, _)| self.known_catches(*index).next().is_some());
        let best = catching.max_by_key(|&(index, played)| {
            let worth = WEIGHT_OF_A_CATCH * self.known_catches(index).count() + self.gain(played);
            (Reverse(played.oddness()), worth, Reverse(index))
        });
        best.map(|(index, _)| index)
    }

    /// Students' programs are not the reference, so the room that is left goes to the dialogues that
    /// differ most from those that there are.
    fn fill(
        &mut self,
        new: &mut Vec<Choice<'a>>,
        room: usize,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let waiting = self.chosen.len();
        let takes_calls = self.hunt.lab.takes_calls();
        // What was cut from the choices is no longer covered.
        let all = self.chosen.iter().chain(&*new).flat_map(|it| &it.dialogue.played.trace.features);
        self.covered = all.chain(&self.covered_by_cases).copied().collect();
        let wanted = room.saturating_sub(new.len()) * if takes_calls { MOST_CALLS / 2 } else { 1 };
        // A case that catches nothing must at least be quick to read.
        let seeds = self.hunt.lab.oracle.seeds.iter();
        let most_lines = 2 * seeds.map(|seed| seed.transcript.exchanges.len()).max().unwrap_or(0);
        while self.chosen.len() < waiting + wanted && !meter.is_stopped() {
            let to_read = self
                .chosen
                .iter()
                .chain(&*new)
                .map(|choice| choice.dialogue.transcript().to_string().lines().count());
            if !takes_calls && to_read.sum::<usize>() >= MOST_TO_READ {
                break;
            }
            let plain = self
                .candidates()
                .filter(|(_, played)| played.novelties.is_empty() && played.lines() <= most_lines);
            let gains = plain.map(|(index, played)| (self.gain(played), Reverse(index)));
            let Some((_, Reverse(index))) = gains.max().filter(|(gain, _)| *gain >= LEAST_GAIN)
            else {
                break;
            };
            self.take(index, meter)?;
        }
        new.extend(self.chosen.split_off(waiting));
        merge(self.hunt, new, usize::MAX, meter)?;
        new.truncate(
            room.max(
                new.iter()
                    .filter(|choice| {
                        !choice.catches.is_empty() || choice.new_messages().next().is_some()
                    })
                    .count(),
            ),
        );
        Ok(())
    }

    /// The messages, the branches and the boundaries that it alone reaches.
    fn new_visits(&self, played: &Played) -> BTreeSet<Feature> {
        let telling = played
            .trace
            .visits()
            .filter(|it| [Nearness::Equal, Nearness::Unknown].contains(&it.nearness));
        let features = telling.map(Feature::Visit).chain(played.messages().map(Feature::Message));
        features.filter(|it| !self.covered.contains(it)).collect()
    }

    fn take(&mut self, index: usize, meter: &mut Meter<'_>) -> Result<()> {
        let mut catches: Vec<_> = self.known_catches(index).collect();
        let Some(dialogue) = self.left[index].take() else { return Ok(()) };
        self.uncaught.retain(|mutant| !catches.contains(mutant));
        let caught = meter.share(&self.uncaught, |worker, &mutant| {
            self.hunt.catches(mutant, &dialogue, worker)
        })?;
        catches.extend(
            self.uncaught
                .iter()
                .zip(caught)
                .filter(|(_, it)| *it == Some(true))
                .map(|(mutant, _)| mutant),
        );
        self.uncaught.retain(|mutant| !catches.contains(mutant));
        let visits = self.new_visits(&dialogue.played);
        self.covered.extend(&dialogue.played.trace.features);
        self.chosen.push(Choice { dialogue, catches, visits });
        Ok(())
    }
}

impl<'a> Choice<'a> {
    pub fn for_students(dialogue: Dialogue<'a>) -> Self {
        Self { dialogue, catches: Vec::new(), visits: BTreeSet::new() }
    }

    /// Those that it prints, and that no case and no earlier choice does.
    pub fn new_messages(&self) -> impl Iterator<Item = usize> {
        self.dialogue
            .played
            .messages()
            .filter(|&index| self.visits.contains(&Feature::Message(index)))
    }

    pub fn kinds(&self) -> BTreeSet<Novelty> {
        kinds_in(&self.dialogue.played)
    }
}

fn kinds_in(played: &Played) -> BTreeSet<Novelty> {
    played.novelties.iter().map(|(_, kind)| *kind).collect()
}

/// The draft as a case, if it does all that the choices were made for, and has no other new input.
fn in_place_of<'a>(
    hunt: &Hunt<'_, 'a>,
    draft: &Draft,
    choices: &[&Choice<'a>],
    worker: &Worker,
) -> Result<Option<Dialogue<'a>>> {
    let launcher = worker.launcher()?;
    let played = hunt.lab.play(draft, choices[0].dialogue.played.origin, launcher)?;
    let most_lines = if hunt.lab.takes_calls() { MOST_CALLS + 1 } else { MOST_JOINED_LINES };
    let played = played.filter(|it| choices.len() == 1 || it.lines() <= most_lines).filter(|it| {
        choices.iter().all(|choice| {
            choice.visits.is_subset(&it.trace.features) && kinds_in(it).is_subset(&choice.kinds())
        })
    });
    let Some(played) = played else { return Ok(None) };
    let Some(dialogue) = hunt.lab.record(played, launcher)? else { return Ok(None) };
    let mutants = choices.iter().flat_map(|choice| &choice.catches);
    // Calls that are only put one after another do just what they did apart.
    let is_sure = hunt.lab.takes_calls()
        && choices.len() > 1
        && choices.iter().map(|it| it.dialogue.played.lines() - 1).sum::<usize>() + 1
            == dialogue.played.lines();
    for &mutant in mutants.filter(|_| !is_sure) {
        if !hunt.catches(mutant, &dialogue, worker)? {
            return Ok(None);
        }
    }
    Ok(hunt.lab.confirms(&dialogue, launcher)?.then_some(dialogue))
}

/// Without the rounds and the blank lines that it does not need. `None` if it needs them all.
fn shortened<'a>(
    hunt: &Hunt<'_, 'a>,
    choice: &Choice<'a>,
    worker: &Worker,
) -> Result<Option<Dialogue<'a>>> {
    let budget = (hunt.lab.budget() / 30).max(40);
    let played =
        |best: &Option<Dialogue<'a>>| best.as_ref().unwrap_or(&choice.dialogue).played.clone();
    shrink(
        None,
        budget,
        |best| {
            let draft = played(best).draft;
            [draft.without_each_blank(), draft.without_each_round()].concat()
        },
        |best, draft| {
            let shorter = in_place_of(hunt, &draft, &[choice], worker)?;
            let shorter = shorter.filter(|shorter| shorter.played.lines() < played(best).lines());
            let cost = if shorter.is_some() { 1 + choice.catches.len() } else { 2 };
            Ok((shorter.map(Some), cost))
        },
    )
}

/// Joins choices until there is `room` for them, or no two can be joined. Calls of one function are
/// always joined, and those of two never, since a student may lack one.
fn merge<'a>(
    hunt: &Hunt<'_, 'a>,
    choices: &mut Vec<Choice<'a>>,
    room: usize,
    meter: &mut Meter<'_>,
) -> Result<()> {
    let inventor = &hunt.lab.oracle.inventor;
    for last in (1..choices.len()).rev() {
        let later = &choices[last];
        let functions = inventor.functions_in(&later.dialogue.played.draft);
        if choices.len() <= room && functions.len() != 1 {
            continue;
        }
        let mut partners: Vec<_> = (0..last).collect();
        partners.retain(|&at| {
            choices[at].kinds() == later.kinds()
                && inventor.functions_in(&choices[at].dialogue.played.draft) == functions
        });
        partners
            .sort_by_key(|&at| (choices[at].dialogue.played.lines(), choices[at].catches.len()));
        for at in partners.into_iter().take(MOST_PARTNERS) {
            let pair = [&choices[at], &choices[last]];
            let [first, second] = pair.map(|it| &it.dialogue.played);
            let original = &hunt.lab.oracle.seeds[first.origin].draft;
            let drafts = [
                first.draft.then(&second.draft),
                functions.is_empty().then(|| first.draft.crossed_with(&second.draft, original)),
            ];
            let drafts: Vec<_> = drafts.into_iter().flatten().collect();
            let joined =
                meter.share(&drafts, |worker, draft| in_place_of(hunt, draft, &pair, worker))?;
            if let Some(dialogue) =
                joined.into_iter().flatten().flatten().min_by_key(|it| it.played.lines())
            {
                let Choice { catches, visits, .. } = choices.remove(last);
                choices[at].dialogue = dialogue;
                choices[at].catches.extend(catches);
                choices[at].visits.extend(visits);
                break;
            }
        }
    }
    Ok(())
}
