//! The search for any assignment: new dialogues with the reference, each a change to one that has been
//! played.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::invent::Draft;
use super::oracle::Oracle;
use super::{Search, Trial};
use crate::assignment::MANIFEST;
use crate::build::Reference;
use crate::dialogue::{Exchange, Input, Recording, Start};
use crate::error::{Error, Result};
use crate::fingerprint::Fingerprint;
use crate::judge::{Comparison, words_of};
use crate::mark::Examiner;
use crate::run::{Player, Scripted, Tester};
use crate::sys::Launcher;
use crate::text::{count, decode, pattern};

const BATCH: usize = 50;
const MOST_BATCHES: usize = 60;
/// It stops when this many batches in a row have brought nothing new.
const MOST_STALE: usize = 4;

/// How many dialogues are kept to be changed again.
const MOST_PARENTS: usize = 300;

pub struct Improviser<'a> {
    oracle: Oracle<'a>,
    /// The cases, and each right dialogue whose output was of a new shape.
    parents: Vec<Draft>,
    shapes: BTreeSet<Fingerprint>,
    batches: usize,
    /// The last batch that brought a dialogue which had not been seen.
    last_news: usize,
    /// Each dialogue that was right, by its start and its typed lines.
    seen: BTreeSet<(Fingerprint, Vec<Input>)>,
}

impl<'a> Improviser<'a> {
    pub fn new(
        examiner: &'a Examiner<'a>,
        reference: &'a Reference,
        program: usize,
        launcher: &Launcher,
    ) -> Result<Self> {
        let oracle = Oracle::new(examiner, reference, program, launcher)?.ok_or_else(|| {
            Error::input(format!(
                "{}: no transcript gives this program any input, so there is nothing to explore with",
                examiner.assignment.folder.show(MANIFEST)
            ))
            .help("record a case that has arguments, or lines that are typed or piped")
        })?;
        let parents =
            oracle.seeds.iter().flat_map(|seed| oracle.inventor.parts_of(&seed.draft)).collect();
        Ok(Self {
            oracle,
            parents,
            shapes: BTreeSet::new(),
            batches: 0,
            last_news: 0,
            seen: BTreeSet::new(),
        })
    }

    /// The reference's run, unless its input is of a kind that no case has.
    fn play(&self, trial: &Trial, launcher: &Launcher) -> Result<Option<Recording>> {
        let inventor = &self.oracle.inventor;
        let mut draft = Draft::stopping();
        let run = if let Some(inputs) = &trial.inputs {
            self.oracle.play(&Replay { start: &trial.start, inputs }, launcher)?
        } else {
            let mut dice = inventor.dice(trial.seed.into());
            let [parent, other] = [(); 2].map(|()| &self.parents[dice.below(self.parents.len())]);
            draft = inventor.vary(parent, other, &mut dice);
            if dice.one_in(2) {
                draft = inventor.vary(&draft, other, &mut dice);
            }
            self.oracle.play(&inventor.player(&draft), launcher)?
        };
        let is_meant =
            inventor.novelties(&run).is_empty() && !inventor.is_out_of_step(&run, &draft);
        Ok(is_meant.then_some(run))
    }
}

impl Search for Improviser<'_> {
    fn next(&mut self, _: Option<usize>) -> Vec<Trial> {
        self.batches += 1;
        if self.batches > MOST_BATCHES.min(self.last_news + MOST_STALE) {
            return Vec::new();
        }
        let seeds = (self.batches * BATCH..).take(BATCH);
        seeds.map(|seed| Trial { start: Arc::default(), inputs: None, seed: seed as u32 }).collect()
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
        if self.seen.insert((Fingerprint::of(&run.start), run.inputs().cloned().collect())) {
            self.last_news = self.batches;
        }
        let shape: BTreeSet<_> = decode(&run.printed()).lines().map(words_of).collect();
        if self.parents.len() < MOST_PARENTS && self.shapes.insert(Fingerprint::of(&shape)) {
            self.parents.push(self.oracle.inventor.draft_of(run));
        }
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
