//! Playing a submission's cases, in an order that wastes little time on a program that hangs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::case::{self, Conditions};
use super::{Builds, Examiner, hangs};
use crate::assignment::{Case, Group};
use crate::error::Result;
use crate::results::{Blocked, Finding, Row};
use crate::sys::{Worker, share_out};

/// Told how many cases are done, and how many there are.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// Told of each row as it is played. A row that ran out of time may yet be played again.
pub type Watcher<'a> = &'a (dyn Fn(&Row) + Sync);

pub struct Play<'a> {
    pub examiner: &'a Examiner<'a>,
    pub cases: &'a [(&'a Group, &'a Case)],
    pub builds: &'a Builds<'a>,
    pub conditions: Conditions<'a>,
    pub progress: Progress<'a>,
    pub watcher: Watcher<'a>,
}

/// The rows so far, by their cases' indexes.
#[derive(Default)]
struct Played {
    rows: BTreeMap<usize, Row>,
    /// Those that ran out of the short limit, and may only be slow.
    suspects: BTreeSet<usize>,
}

impl Play<'_> {
    /// A row for each case, in order.
    pub fn all(&self, workers: &mut [Worker]) -> Result<Vec<Row>> {
        let mut played = Played::default();
        let short = self.examiner.assignment.hang_time;
        let probes = hangs::probes(self.cases, &self.examiner.assignment.programs);
        let first: Vec<usize> = probes.iter().flat_map(hangs::Probe::cases).collect();
        self.play(&first, short, &mut played, workers)?;
        if probes.iter().any(|probe| !probe.hopeless(&played.rows).is_empty()) {
            self.settle_suspects(&mut played, workers)?;
        }
        for probe in &probes {
            for &index in probe.hopeless(&played.rows) {
                let (group, case) = self.cases[index];
                let row = Row::of_case(group, case, Finding::Blocked(Blocked::AlwaysHangs));
                played.rows.insert(index, row);
            }
        }
        let mut rest: Vec<usize> = (0..self.cases.len()).collect();
        rest.retain(|index| !played.rows.contains_key(index));
        self.play(&rest, short, &mut played, workers)?;
        self.settle_suspects(&mut played, workers)?;
        Ok(played.rows.into_values().collect())
    }

    /// With a `short` limit, a case that runs out of time becomes a suspect.
    fn play(
        &self,
        indexes: &[usize],
        short: Option<Duration>,
        played: &mut Played,
        workers: &mut [Worker],
    ) -> Result<()> {
        let done = AtomicUsize::new(played.rows.len() - played.suspects.len());
        let conditions = Conditions { time: short, ..self.conditions };
        let rows = share_out(workers, indexes, |worker, &index| {
            let (group, case) = self.cases[index];
            let finding =
                case::assess(self.examiner, group, case, self.builds, conditions, worker)?;
            let row = Row::of_case(group, case, finding);
            (self.watcher)(&row);
            (self.progress)(done.fetch_add(1, Ordering::Relaxed) + 1, self.cases.len());
            Ok(row)
        })?;
        for (&index, row) in indexes.iter().zip(rows) {
            if short.is_some() && hangs::place_of(&row).is_some() {
                played.suspects.insert(index);
            }
            played.rows.insert(index, row);
        }
        Ok(())
    }

    /// Of the suspects that stopped at each place, the first gets the whole limit. If all of those hang
    /// just where they did before, the others stand. If any gets further, they all get the whole limit.
    fn settle_suspects(&self, played: &mut Played, workers: &mut [Worker]) -> Result<()> {
        let mut examples = BTreeMap::new();
        for &index in &played.suspects {
            let row = &played.rows[&index];
            examples.entry(hangs::place_of(row)).or_insert((index, hangs::reached(row)));
        }
        let indexes: Vec<usize> = examples.values().map(|(index, _)| *index).collect();
        self.play(&indexes, None, played, workers)?;
        let are_hangs = examples.iter().all(|(place, (index, reached))| {
            let row = &played.rows[index];
            hangs::place_of(row) == *place && hangs::reached(row) == *reached
        });
        if !are_hangs {
            let others = played.suspects.iter().filter(|index| !indexes.contains(index));
            self.play(&others.copied().collect::<Vec<_>>(), None, played, workers)?;
        }
        played.suspects.clear();
        Ok(())
    }
}
