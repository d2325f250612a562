//! Finding the line of a mistake, by editing one line at a time in a copy until the program is right.
//!
//! `coverage` puts the edits in order, `copies` makes them cheap to run, and `target` says what would
//! count as mended. Each edit is first screened on a few cases, the shortest failing one first. Those
//! that get through are then built and judged just as the student's own program was.

mod copies;
mod coverage;
mod setting;
mod target;
mod warnings;

use self::copies::{Copies, Trial};
use self::coverage::Coverage;
pub use self::setting::Search;
use self::target::{Mended, Target};
use super::loops::was_looping;
use crate::error::Result;
use crate::language::{Classic, Dialect, Sureness, mends};
use crate::results::{Hint, Mistake, Row};
use crate::sys::{Worker, share_out};

/// A program with more causes of failure than this has given its author enough to go on.
const MOST_TARGETS: usize = 2;
/// To name more lines than this is no help.
const MOST_NAMED: usize = 3;
/// With so few cases, too many edits pass them all by luck.
const FEWEST_CASES: usize = 4;
/// The runs are counted after so many edits, so that the number of workers changes nothing.
const SLICE: usize = 64;

/// An edit, and how far it was seen to mend the program.
struct Mend<'a> {
    trial: &'a Trial<'a>,
    mended: Mended,
}

impl<'a> Search<'a> {
    /// Whether there is anything to look for.
    pub fn is_needed(self, rows: &[Row]) -> bool {
        Target::next(self, rows).is_some()
    }

    pub fn give_hints(self, rows: &mut [Row], workers: &mut [Worker]) -> Result<()> {
        for _ in 0..MOST_TARGETS {
            let Some(target) = Target::next(self, rows) else { break };
            // What could not be found for one failure would take as long not to find for the next.
            let Some((hints, cases)) = self.explain(&target, workers)? else { break };
            for row in rows.iter_mut().filter(|row| cases.contains(&row.name)) {
                row.diagnosis.hints.clone_from(&hints);
            }
        }
        Ok(())
    }

    /// The hints, and the cases that they are for.
    fn explain(
        self,
        target: &Target<'_>,
        workers: &mut [Worker],
    ) -> Result<Option<(Vec<Hint>, Vec<String>)>> {
        let mut trials = self.trials(target);
        let others = trials.split_off(trials.partition_point(Trial::is_telling));
        if let Some(mend) = self.mends_among(&trials, target, workers)?.into_iter().next() {
            let hint = self.hint(target, mend.trial, Mistake::Classic);
            return Ok(Some((vec![hint], mend.mended.cases)));
        }
        let coverage = Coverage::of(self, target, workers);
        let others = coverage.ranked(others);
        let mut found = self.mends_among(&others, target, workers)?;
        let warned = warnings::on_lines_run(self.builds.get(target.program()), &coverage);
        let is_warned = |mend: &Mend<'_>| {
            let spot = self.hint(target, mend.trial, Mistake::Classic).spot;
            warned.iter().any(|warning| warning.spot == spot)
        };
        if found.iter().any(is_warned) {
            found.retain(is_warned);
        }
        found.sort_by_key(|mend| mend.trial.line());
        let mistake = if found.len() == 1 { Mistake::Classic } else { Mistake::Possibly };
        let hints: Vec<_> =
            found.iter().map(|mend| self.hint(target, mend.trial, mistake)).collect();
        Ok(match found.into_iter().next() {
            Some(first) if hints.len() <= MOST_NAMED => Some((hints, first.mended.cases)),
            _ if target.example.bug().is_some() || !target.example.went_wrong() => None,
            _ => warned.into_iter().next().map(|hint| (vec![hint], target.names())),
        })
    }

    fn hint(self, target: &Target<'_>, trial: &Trial<'_>, mistake: fn(Classic) -> Mistake) -> Hint {
        let listing = &self.builds.get(target.program()).listing;
        let spot = listing.spot_in(&trial.file.name, trial.edit.at);
        Hint { mistake: mistake(trial.edit.classic), spot }
    }

    /// In the catalogue's order.
    fn trials(self, target: &Target<'_>) -> Vec<Trial<'a>> {
        let example = target.example;
        let rests_on_unset = example.played().is_some_and(|played| played.run.rests_on_unset);
        let is_worth_trying = |classic: Classic| match (classic, classic.entry().sureness) {
            // Any edit may move what lies in memory, and so pass by luck.
            _ if rests_on_unset => classic == Classic::NeverSet,
            (_, Sureness::Telling) => true,
            (Classic::NeverAdvances, _) => was_looping(example),
            // Its result may be in a prompt, where it is only a slip.
            (Classic::AddsToText, _) => true,
            _ if !example.went_wrong() => false,
            // The cases that would show an edit to be wrong may be among those that were left out.
            (_, Sureness::Likely) => target.all.len() >= FEWEST_CASES || !self.chosen.is_partial,
            _ => target.all.len() >= FEWEST_CASES,
        };
        let mut trials = Vec::new();
        for (file, parsed) in self.builds.get(target.program()).editable_files() {
            let edits = mends(parsed).into_iter().filter(|edit| is_worth_trying(edit.classic));
            trials.extend(edits.map(|edit| Trial { file, parsed, edit }));
        }
        trials.sort_by_key(|trial| trial.edit.classic);
        trials
    }

    /// One for each line that has any. An edit that leaves no failure at all outweighs those that do.
    fn mends_among<'t>(
        self,
        trials: &'t [Trial<'t>],
        target: &Target<'_>,
        workers: &mut [Worker],
    ) -> Result<Vec<Mend<'t>>> {
        let Some(dialect) = trials.first().and_then(|trial| trial.parsed.language.dialect()) else {
            return Ok(Vec::new());
        };
        let trials = &trials[..trials.len().min(dialect.most_trials)];
        let mut screened = self.screen(trials, target, dialect, workers)?;
        keep_best(&mut screened);
        // Edits that work all over the program show only that its cases are weak.
        if screened.len() > 2 * MOST_NAMED && !screened[0].trial.is_telling() {
            return Ok(Vec::new());
        }
        screened.truncate(2 * MOST_NAMED);
        let confirmed = share_out(workers, &screened, |worker, &Mend { trial, .. }| {
            let mended = trial.built(self.builds, target.program(), worker);
            let mended = mended.and_then(|builds| target.confirm(&builds, worker));
            Ok(mended.map(|mended| Mend { trial, mended }))
        })?;
        let mut confirmed: Vec<_> = confirmed.into_iter().flatten().collect();
        keep_best(&mut confirmed);
        Ok(confirmed)
    }

    fn screen<'t>(
        self,
        trials: &'t [Trial<'t>],
        target: &Target<'_>,
        dialect: &Dialect,
        workers: &mut [Worker],
    ) -> Result<Vec<Mend<'t>>> {
        let copies = Copies::of(trials, self.builds, target, dialect, workers)?;
        let mut found: Vec<Mend<'_>> = Vec::new();
        let mut runs = 0;
        for slice in Vec::from_iter(0..trials.len()).chunks(SLICE) {
            let is_settled = |&index: &usize| {
                let line = trials[index].line();
                found.iter().any(|mend| mend.mended.is_whole && mend.trial.line() == line)
            };
            let open: Vec<_> = slice.iter().copied().filter(|index| !is_settled(index)).collect();
            let outcomes =
                share_out(workers, &open, |worker, &index| Ok(copies.screen(index, worker)))?;
            for (index, (mended, cost)) in open.into_iter().zip(outcomes) {
                found.extend(mended.map(|mended| Mend { trial: &trials[index], mended }));
                runs += cost;
            }
            if runs > dialect.most_trials {
                break;
            }
        }
        Ok(found)
    }
}

/// Leaves the first on each line, of those that mend the most.
fn keep_best(mends: &mut Vec<Mend<'_>>) {
    let reach = |mend: &Mend<'_>| (mend.mended.is_whole, mend.mended.cases.len());
    let best = mends.iter().map(reach).max();
    mends.sort_by_key(|mend| mend.trial.edit.classic);
    let mut lines = Vec::new();
    mends.retain(|mend| {
        let is_kept = Some(reach(mend)) == best && !lines.contains(&mend.trial.line());
        lines.extend(is_kept.then(|| mend.trial.line()));
        is_kept
    });
}
