//! Making a wrong dialogue shorter and plainer, for as long as it stays wrong.

use super::subject::{Subject, lines_to_fault};
use super::{Search, Trial};
use crate::dialogue::Input;
use crate::error::Result;
use crate::results::Played;
use crate::sys::Launcher;

/// In runs of a C program. Tries are made one at a time, so each counts as several.
const BUDGET: usize = 2000;
const LEAST_COST: usize = 5;
/// A try that hangs takes a whole time limit.
const COST_OF_A_HANG: usize = 500;

pub fn shrink(
    mut wrong: Played,
    subject: &Subject<'_>,
    search: &dyn Search,
    launcher: &Launcher,
) -> Result<Played> {
    let mut spent = 0;
    'improved: loop {
        let trial = Trial::repeating(&wrong.run, lines_to_fault(&wrong));
        let inputs = trial.inputs.clone().unwrap_or_default();
        let without_the_rest =
            (inputs.len() + 1 < wrong.run.exchanges.len()).then(|| inputs.clone());
        for candidate in without_the_rest.into_iter().chain(candidates(&inputs, search)) {
            if spent >= BUDGET {
                break;
            }
            let played = subject.run_trial(
                search,
                &Trial { inputs: Some(candidate), ..trial.clone() },
                launcher,
            )?;
            let has_hung = played.as_ref().is_some_and(|played| played.run.outcome.is_hang());
            spent += if has_hung { COST_OF_A_HANG } else { subject.slowness().max(LEAST_COST) };
            if let Some(better) = played.filter(|played| improves_on(played, &wrong)) {
                wrong = better;
                continue 'improved;
            }
        }
        return Ok(wrong);
    }
}

fn improves_on(played: &Played, wrong: &Played) -> bool {
    played.judgement.fault.is_some()
        && lines_to_fault(played) <= lines_to_fault(wrong)
        && !played.run.is_like(&wrong.run)
}

/// `inputs` without each run of lines, the longest first, and then with one line made simpler.
fn candidates<'a>(
    inputs: &'a [Input],
    search: &'a dyn Search,
) -> impl Iterator<Item = Vec<Input>> + 'a {
    let length = inputs.len();
    let widths = (1..length)
        .rev()
        .filter(move |&width| width <= 4 || width.is_power_of_two() || width + 4 >= length);
    let shorter = widths.flat_map(move |width| {
        (0..=length - width).map(move |at| [&inputs[..at], &inputs[at + width..]].concat())
    });
    let plainer = (0..length).flat_map(move |at| {
        search
            .simpler(&inputs[at])
            .into_iter()
            .map(move |line| [&inputs[..at], &[line], &inputs[at + 1..]].concat())
    });
    shorter.chain(plainer)
}
