//! Making a wrong dialogue shorter and plainer, for as long as it stays wrong.

use std::time::{Duration, Instant};

use super::{Court, Search, Trial, lines_to_fault};
use crate::dialogue::Input;
use crate::error::Result;
use crate::mark::Played;
use crate::sys::Launcher;

const MOST_TRIES: usize = 400;
/// Each try at a program that hangs takes a whole time limit.
const PATIENCE: Duration = Duration::from_secs(6);

pub(super) fn shrink(
    mut wrong: Played,
    court: &Court<'_>,
    search: &dyn Search,
    launcher: &Launcher,
) -> Result<Played> {
    let (started, mut tries) = (Instant::now(), 0..MOST_TRIES);
    'improved: loop {
        let trial = Trial::repeating(&wrong.run, lines_to_fault(&wrong));
        let inputs = trial.inputs.clone().unwrap_or_default();
        let without_the_rest =
            (inputs.len() + 1 < wrong.run.exchanges.len()).then(|| inputs.clone());
        for candidate in without_the_rest.into_iter().chain(candidates(&inputs, search)) {
            if tries.next().is_none() || started.elapsed() > PATIENCE {
                break;
            }
            let played = court.hear(
                search,
                &Trial { inputs: Some(candidate), ..trial.clone() },
                launcher,
            )?;
            let is_better = |played: &Played| {
                played.judgement.fault.is_some()
                    && lines_to_fault(played) <= inputs.len()
                    && !played.run.is_like(&wrong.run)
            };
            if let Some(better) = played.filter(is_better) {
                wrong = better;
                continue 'improved;
            }
        }
        return Ok(wrong);
    }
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
