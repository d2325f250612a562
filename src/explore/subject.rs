//! The program that is being explored.

use super::shrink::shrink;
use super::{Search, Trial};
use crate::build::Executable;
use crate::dialogue::Input;
use crate::error::Result;
use crate::judge::{Fault, Place};
use crate::mark::{Examiner, Standard};
use crate::results::Played;
use crate::sys::Launcher;

/// In runs of a C program. Tries are made one at a time, so each counts as several.
const SHRINKING_BUDGET: usize = 2000;
const LEAST_COST: usize = 5;
/// A try that hangs takes a whole time limit.
const COST_OF_A_HANG: usize = 500;

pub struct Subject<'a> {
    pub examiner: &'a Examiner<'a>,
    pub program: usize,
    pub executable: &'a Executable,
}

impl Subject<'_> {
    /// `None` if the trial would not be a fair one.
    pub fn run_trial(
        &self,
        search: &dyn Search,
        trial: &Trial,
        launcher: &Launcher,
    ) -> Result<Option<Played>> {
        let Some(tester) = search.tester(trial, launcher)? else { return Ok(None) };
        let seed = search.pinned_seed(trial);
        let standard = Standard::new(self.program, search.comparison());
        let played = self.examiner.test(self.executable, &*tester, seed, standard, launcher)?;
        let is_fair =
            played.judgement.fault.is_none() || search.confirms(&*tester, seed, launcher)?;
        Ok(is_fair.then_some(played))
    }

    /// The shortest and plainest dialogue that can be made of a wrong one, and is still wrong.
    pub fn shrink(
        &self,
        wrong: Played,
        search: &dyn Search,
        launcher: &Launcher,
    ) -> Result<Played> {
        shrink(
            wrong,
            SHRINKING_BUDGET,
            |wrong| candidates(wrong, search),
            |wrong, inputs| {
                let trial = Trial { inputs: Some(inputs), ..Trial::repeating(&wrong.run, 0) };
                let played = self.run_trial(search, &trial, launcher)?;
                let has_hung = played.as_ref().is_some_and(|played| played.run.outcome.is_hang());
                let cost = if has_hung { COST_OF_A_HANG } else { self.slowness().max(LEAST_COST) };
                Ok((played.filter(|played| improves_on(played, wrong)), cost))
            },
        )
    }

    /// What one run costs of a budget. Budgets count runs and not seconds, so that load changes nothing.
    pub fn slowness(&self) -> usize {
        self.executable.language.map_or(1, |language| language.slowness())
    }
}

/// How many lines were typed before it went wrong.
pub fn lines_to_fault(played: &Played) -> usize {
    let difference = played.judgement.fault.as_ref().and_then(Fault::difference);
    match difference.map(|difference| &difference.place) {
        Some(Place::Stdout { exchange } | Place::Stderr { exchange }) => *exchange,
        _ => played.run.exchanges.len() - 1,
    }
}

fn improves_on(played: &Played, wrong: &Played) -> bool {
    played.judgement.fault.is_some()
        && lines_to_fault(played) <= lines_to_fault(wrong)
        && !played.run.is_like(&wrong.run)
}

/// What was typed up to the fault, then that without each run of lines, the longest first, and then with
/// one line made simpler.
fn candidates(wrong: &Played, search: &dyn Search) -> Vec<Vec<Input>> {
    const LONGEST: usize = 200;
    let inputs: Vec<_> = wrong.run.inputs().take(lines_to_fault(wrong)).cloned().collect();
    let length = inputs.len();
    let mut all = Vec::from_iter((length + 1 < wrong.run.exchanges.len()).then(|| inputs.clone()));
    let widths = (1..length)
        .rev()
        .filter(|&width| width <= 4 || width.is_power_of_two() || width + 4 >= length);
    for width in widths {
        let starts = (0..=length - width).take(LONGEST);
        all.extend(starts.map(|at| [&inputs[..at], &inputs[at + width..]].concat()));
    }
    for at in 0..length.min(LONGEST) {
        let lines = search.simpler(&inputs[at]).into_iter();
        all.extend(lines.map(|line| [&inputs[..at], &[line], &inputs[at + 1..]].concat()));
    }
    all
}
