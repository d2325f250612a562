//! Where the dialogues to try come from.

use std::sync::Arc;

use crate::dialogue::{Input, Recording, Start};
use crate::error::Result;
use crate::judge::Comparison;
use crate::run::Tester;
use crate::sys::Launcher;

/// A way to choose dialogues, and to know what each should be.
pub trait Search: Sync {
    /// The next dialogues to try, or none at the end. Once a fault has been found, only those of
    /// under `shorter_than` typed lines are of use.
    fn next(&mut self, shorter_than: Option<usize>) -> Vec<Trial>;

    /// `None` if no right answer is known for this trial.
    fn tester(&self, trial: &Trial, launcher: &Launcher) -> Result<Option<Box<dyn Tester + '_>>>;

    /// After a fault: whether a right program passes with this tester. One whose reference does not
    /// repeat itself may not.
    fn confirms(&self, _tester: &dyn Tester, _seed: u32, _: &Launcher) -> Result<bool> {
        Ok(true)
    }

    /// What a pinned `rand()` starts from.
    fn pinned_seed(&self, trial: &Trial) -> u32 {
        trial.seed
    }

    /// Is shown each run of [`Self::next`]'s trials that was right.
    fn saw(&mut self, run: &Recording);

    /// What the runs so far have covered, such as "412 dialogues".
    fn coverage(&self) -> String;

    /// How many trials there are, if it tries everything. It then has no budget.
    fn size(&self) -> Option<usize> {
        None
    }

    /// Lines that might do in place of this one, the simplest first.
    fn simpler(&self, _line: &Input) -> Vec<Input> {
        Vec::new()
    }

    fn comparison(&self) -> Option<Comparison> {
        None
    }

    /// For a program that makes its own choices: a referee's goal that leads to this run's fault.
    fn goal(&self, _run: &Recording) -> Option<String> {
        None
    }
}

#[derive(Clone, Default)]
pub struct Trial {
    pub start: Arc<Start>,
    /// With none, the search decides as the run goes.
    pub inputs: Option<Vec<Input>>,
    /// For those decisions.
    pub seed: u32,
}

impl Trial {
    /// The same again, as far as its first `lines` typed lines.
    pub(super) fn repeating(run: &Recording, lines: usize) -> Self {
        Self {
            start: Arc::clone(&run.start),
            inputs: Some(run.inputs().take(lines).cloned().collect()),
            seed: run.seed,
        }
    }
}
