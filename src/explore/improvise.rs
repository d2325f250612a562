//! The search for any assignment: the dialogues of the reference's pool, the most telling first.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::invent::Draft;
use super::lab::Lab;
use super::meter::Meter;
use super::oracle::Oracle;
use super::pool::Pool;
use super::{Search, Trial};
use crate::assignment::MANIFEST;
use crate::build::Reference;
use crate::dialogue::{Exchange, Input, Recording, Start};
use crate::error::{Error, Result};
use crate::fingerprint::Fingerprint;
use crate::judge::Comparison;
use crate::mark::Examiner;
use crate::run::{Player, Scripted, Tester};
use crate::sys::{Launcher, Worker};
use crate::text::{count, decode, pattern};

const BATCH: usize = 50;
/// The lab raises it, if the reference needs more.
const TIME: Duration = Duration::from_millis(200);

pub struct Improviser<'a> {
    oracle: Oracle<'a>,
    untried: std::vec::IntoIter<Trial>,
    /// Each dialogue that was right, by its start and its typed lines.
    seen: BTreeSet<(Fingerprint, Vec<Input>)>,
}

impl<'a> Improviser<'a> {
    pub fn new(
        examiner: &'a Examiner<'a>,
        reference: &'a Reference,
        program: usize,
        workers: &mut [Worker],
    ) -> Result<Self> {
        let oracle = Oracle::new(examiner, reference, program, workers[0].launcher()?)?.ok_or_else(|| {
            Error::input(format!(
                "{}: no transcript gives this program any input, so there is nothing to explore with",
                examiner.assignment.folder.show(MANIFEST)
            ))
            .help("record a case that has arguments, or lines that are typed or piped")
        })?;
        let mut lab = Lab::new(examiner, oracle, TIME, &[], &workers[0])?;
        // A student's program has branches that the reference lacks, so the spares matter here too.
        let patience = 4 * lab.patience();
        let never_stopped = AtomicBool::new(false);
        let mut meter = Meter::new(workers, &|_, _| (), &never_stopped);
        let pool = Pool::fill(&mut lab, 1, patience, &mut meter)?;
        let plain = pool.members().chain(&pool.spares).filter(|played| played.novelties.is_empty());
        let trials = plain.map(|played| Trial::repeating(&played.run, usize::MAX));
        Ok(Self {
            untried: trials.collect::<Vec<_>>().into_iter(),
            oracle: lab.oracle,
            seen: BTreeSet::new(),
        })
    }

    /// The reference's run, unless its input is of a kind that no case has.
    fn play(&self, trial: &Trial, launcher: &Launcher) -> Result<Option<Recording>> {
        let inventor = &self.oracle.inventor;
        let inputs = trial.inputs.as_deref().unwrap_or_default();
        let run = self.oracle.play(&Replay { start: &trial.start, inputs }, launcher)?;
        let is_meant = inventor.novelties(&run).is_empty()
            && !inventor.is_out_of_step(&run, &Draft::stopping());
        Ok(is_meant.then_some(run))
    }
}

impl Search for Improviser<'_> {
    fn next(&mut self, _: Option<usize>) -> Vec<Trial> {
        self.untried.by_ref().take(BATCH).collect()
    }

    fn tester(&self, trial: &Trial, launcher: &Launcher) -> Result<Option<Box<dyn Tester + '_>>> {
        let run = self.play(trial, launcher)?;
        let run =
            run.filter(|run| !self.oracle.has_failed(run) && !self.oracle.has_new_status(run));
        let Some(case) = run.and_then(|run| self.oracle.case_from(&run)) else { return Ok(None) };
        Ok(Some(Box::new(Scripted::from(case))))
    }

    fn confirms(&self, tester: &dyn Tester, _: u32, launcher: &Launcher) -> Result<bool> {
        self.oracle.confirms(tester, launcher)
    }

    fn pinned_seed(&self, _: &Trial) -> u32 {
        // A saved case then needs no seed of its own.
        1
    }

    fn saw(&mut self, run: &Recording) {
        self.seen.insert((Fingerprint::of(&run.start), run.inputs().cloned().collect()));
    }

    fn coverage(&self) -> String {
        count(self.seen.len(), "different dialogue")
    }

    /// The line with one of its numbers nearer to zero.
    fn simpler(&self, input: &Input) -> Vec<Input> {
        let Input::Line(line) = input else { return Vec::new() };
        let line = decode(line);
        let mut simpler = Vec::new();
        for number in pattern!(r"-?[0-9]+(?:\.[0-9]+)?").find_iter(&line) {
            let before = &line[..number.start()];
            let after = &line[number.end()..];
            for less in nearer_to_zero(number.as_str().parse().unwrap_or(0.0)) {
                simpler.push(Input::Line(format!("{before}{less}{after}").into()));
            }
        }
        simpler
    }

    fn comparison(&self) -> Option<Comparison> {
        self.oracle.comparison
    }
}

/// Whole numbers to try in place of `number`: 0 and 1, and then ever closer to it.
fn nearer_to_zero(number: f64) -> Vec<i64> {
    let whole = number as i64;
    let mut nearer = vec![0, 1];
    nearer.extend((1..20).map(|halvings| whole - (whole >> halvings)));
    nearer.extend([whole - whole.signum(), whole]);
    nearer.retain(|less| (less.abs() as f64) < number.abs());
    nearer.dedup();
    nearer
}

/// Types these lines to the reference, and collects every file that it writes.
struct Replay<'a> {
    start: &'a Arc<Start>,
    inputs: &'a [Input],
}

impl Player for Replay<'_> {
    fn start(&self) -> Arc<Start> {
        Arc::clone(self.start)
    }

    fn reply(&self, so_far: &[Exchange<Vec<u8>>]) -> Result<Option<Input>> {
        Ok(self.inputs.get(so_far.len() - 1).cloned())
    }

    fn files(&self) -> Option<Vec<(&str, usize)>> {
        None
    }
}
