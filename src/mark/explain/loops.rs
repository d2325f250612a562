//! Finding the loop that a program was stopped in.
//!
//! A copy of the source has each loop count its rounds, and write its line whenever the count is twice
//! the most that it has ever been. Loops that end soon stop writing, so the last line is the one.

use crate::dialogue::{Outcome, Recording, Stderr};
use crate::mark::Builds;
use crate::results::{Hint, Mistake, Row, Spot};
use crate::run::{Purpose, Request, RunConfig, Scripted};
use crate::sys::Worker;
use crate::text::pattern;

/// Gives a hint to the rows that were stopped as the shortest of them was, which is the one that a report
/// shows.
pub fn find(rows: &mut [Row], builds: &Builds<'_>, worker: &Worker) {
    let length = |row: &&Row| row.played().map(|played| played.run.exchanges.len());
    let Some(first) = rows.iter().filter(|row| was_looping(row)).min_by_key(length) else { return };
    let program = first.program;
    let Some(spot) =
        first.played().and_then(|played| last_loop(&played.run, program, builds, worker))
    else {
        return;
    };
    for row in rows.iter_mut().filter(|row| row.program == program && was_looping(row)) {
        row.diagnosis.hints.push(Hint { mistake: Mistake::EndlessLoop, spot: Some(spot.clone()) });
    }
}

/// One whose cause has been found is left out.
pub fn was_looping(row: &Row) -> bool {
    row.went_wrong()
        && !row
            .diagnosis
            .hints
            .iter()
            .any(|hint| matches!(hint.mistake, Mistake::Classic(_) | Mistake::Possibly(_)))
        && row.played().is_some_and(|played| {
            let is_stopped = matches!(
                played.run.outcome,
                Outcome::OutOfTime(_) | Outcome::TooMuchOutput(_) | Outcome::TooMuchMemory(_)
            );
            is_stopped && !played.run.floods_stderr()
        })
}

fn last_loop(
    run: &Recording,
    program: usize,
    builds: &Builds<'_>,
    worker: &Worker,
) -> Option<Spot> {
    let original = builds.get(program);
    let files = &original.sources()?.files;
    let counting = files.iter().enumerate().filter_map(|(number, file)| {
        let parsed = file.parsed.as_ref()?;
        Some((
            &*file.name,
            parsed.language.counting_loops(&parsed.source, &format!("exerciser-loop {number} "))?,
        ))
    });
    let edited = builds.edited(program, &counting.collect::<Vec<_>>(), worker)?;
    let request = Request {
        purpose: Purpose::Diagnosis(""),
        sanitized: None,
        player: &Scripted::repeating(run),
        config: RunConfig { limits: builds.assignment.limits, stderr: Stderr::Shown },
        seed: run.seed,
    };
    let again = edited.get(program).runner.run(&request, worker).ok()?;
    let said = again.said();
    let last = pattern!(r"exerciser-loop ([0-9]+) ([0-9]+)\n").captures_iter(&said).last()?;
    let file = files.get(last[1].parse::<usize>().ok()?)?;
    let has_ended = matches!(again.outcome, Outcome::Exited(_) | Outcome::StillAsking);
    original.listing.spot_of_line(&file.name, last[2].parse().ok()?).filter(|_| !has_ended)
}
