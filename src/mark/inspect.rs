//! Running a dialogue again under sanitizers, to say which line is to blame. No mark changes here.

use super::builds::Builds;
use super::{Examiner, Finding, Played, Row};
use crate::assignment::{Credit, Marks};
use crate::build::{Executable, REPORTED};
use crate::diagnose::{Bug, Listing};
use crate::dialogue::{Outcome, Stderr};
use crate::dialogue::{Recording, Transcript};
use crate::error::Result;
use crate::judge::{BadEnding, Fault, Judgement, Share};
use crate::run::{RunConfig, play};
use crate::sys::{Launcher, Worker, share_out};

/// The group of the rows that [`advise`] makes.
pub const SANITIZE: &str = "sanitize";

/// A program that crashes in more ways than this has given its author enough to go on.
const MOST_REPLAYS: usize = 16;

/// Gives each crash its bug. Runs with the same input up to the crash share one replay.
pub fn explain_crashes(
    rows: &mut [Row],
    builds: &Builds<'_>,
    examiner: &Examiner<'_>,
    workers: &mut [Worker],
) -> Result<()> {
    let is_crash = |played: &Played| {
        played.bug.is_none()
            && matches!(
                played.judgement.fault,
                Some(Fault::Ending(BadEnding::Abnormal(Outcome::Crashed { .. }), _))
            )
    };
    let mut distinct = distinct(rows, is_crash);
    distinct.truncate(MOST_REPLAYS);
    let found = replay_all(&distinct, builds, examiner, workers)?;
    for row in rows {
        let Finding::Played(played) = &mut row.finding else { continue };
        if let Some(index) = distinct
            .iter()
            .position(|(program, run)| *program == row.program && run.is_like(&played.run))
        {
            played.bug = found[index]
                .as_ref()
                .map(|(_, bug)| bug.clone())
                .filter(|bug| !bug.is_leak && bug.place.is_some());
        }
    }
    Ok(())
}

/// A row of advice for each bug that the sanitizers find in these rows' runs, unless one of the
/// rows has it already.
pub fn advise(
    rows: &[Row],
    builds: &Builds<'_>,
    examiner: &Examiner<'_>,
    workers: &mut [Worker],
) -> Result<Vec<Row>> {
    let has_ended =
        |played: &Played| matches!(played.run.outcome, Outcome::Exited(_) | Outcome::StillAsking);
    let runs = distinct(rows, has_ended);
    let mut advice: Vec<Row> = Vec::new();
    for ((program, _), found) in runs.iter().zip(replay_all(&runs, builds, examiner, workers)?) {
        let Some((run, bug)) = found else { continue };
        if rows
            .iter()
            .chain(&advice)
            .filter_map(|row| row.played()?.bug.as_ref())
            .any(|known| known.is_same_as(&bug))
        {
            continue;
        }
        let name = bug.place.as_ref().map_or("elsewhere".to_owned(), |(spot, _)| spot.to_string());
        let judgement = judgement(&bug);
        let played =
            Played { description: String::new(), run, judgement, remark: None, bug: Some(bug) };
        advice.push(Row {
            credit: Credit::Advice,
            worth: Marks::ZERO,
            ..builds.row(*program, SANITIZE, &name, Finding::Played(played.into()))
        });
    }
    Ok(advice)
}

/// What a run earns when a sanitizer has found `bug` in it.
pub fn judgement(bug: &Bug) -> Judgement {
    let sentence = if bug.is_leak {
        "Your program leaks memory."
    } else {
        "Your program has an error that can crash it."
    };
    Judgement {
        share: Share::NONE,
        fault: Some(Fault::Ruling(sentence.to_owned())),
        slips: Vec::new(),
    }
}

/// Each different run of those that are wanted, with its program. The shortest come first.
fn distinct(rows: &[Row], is_wanted: impl Fn(&Played) -> bool) -> Vec<(usize, Recording)> {
    let all = rows.iter().filter_map(|row| Some((row.program, row.played()?)));
    let mut wanted: Vec<_> = all.filter(|(_, played)| is_wanted(played)).collect();
    wanted.sort_by_key(|(_, played)| played.run.exchanges.len());
    let mut distinct: Vec<(usize, Recording)> = Vec::new();
    for (program, Played { run, .. }) in wanted {
        if !distinct.iter().any(|(other, earlier)| *other == program && earlier.is_like(run)) {
            distinct.push((program, run.clone()));
        }
    }
    distinct
}

fn replay_all(
    runs: &[(usize, Recording)],
    builds: &Builds<'_>,
    examiner: &Examiner<'_>,
    workers: &mut [Worker],
) -> Result<Vec<Option<(Recording, Bug)>>> {
    share_out(workers, runs, |worker, (program, run)| {
        let launcher = worker.launcher()?;
        // Whatever goes wrong here, the plain verdict stands.
        let with = |spoils| {
            let executable = builds.sanitized(*program, spoils, launcher).ok()?.ok()?;
            replay(run, executable, builds.listing(*program), examiner, launcher)
        };
        let has_crashed = matches!(run.outcome, Outcome::Crashed { .. });
        Ok(match with(false) {
            found if has_crashed && found.as_ref().is_none_or(|(_, bug)| bug.is_leak) => with(true),
            found => found,
        })
    })
}

fn replay(
    run: &Recording,
    executable: &Executable,
    listing: &Listing,
    examiner: &Examiner<'_>,
    launcher: &Launcher,
) -> Option<(Recording, Bug)> {
    let mut stage = RunConfig { stderr: Stderr::Shown, ..examiner.stage(executable, false) };
    stage.limits.output +=
        run.exchanges.iter().map(|exchange| exchange.stdout.len()).sum::<usize>();
    let mut again =
        play(stage, &Transcript::typing(&run.start, run.inputs().cloned()), run.seed, launcher)
            .ok()?;
    let bug = (again.outcome == REPORTED).then(|| Bug::take_from(&mut again, listing))??;
    Some((again, bug))
}
