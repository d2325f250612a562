//! The program that is being explored.

use super::{Search, Trial};
use crate::build::Executable;
use crate::error::Result;
use crate::judge::{Fault, Place};
use crate::mark::{Examiner, Standard};
use crate::results::Played;
use crate::sys::Launcher;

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
