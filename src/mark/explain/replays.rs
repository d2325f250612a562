//! Running a dialogue again under sanitizers, to say which line is to blame. No mark changes here.

use std::sync::Arc;

use crate::assignment::Credit;
use crate::build::{REPORTED, Variables};
use crate::diagnose::take_bug;
use crate::dialogue::{Outcome, Recording, Stderr};
use crate::error::Result;
use crate::judge::{BadEnding, Fault, Judgement, Policy};
use crate::language::meaning_of;
use crate::mark::Builds;
use crate::mark::score::score_alone;
use crate::results::{Bug, Diagnosis, Finding, Judged, Played, Row, Verdict, failures};
use crate::run::{Purpose, Request, RunConfig, Scripted};
use crate::sys::{Worker, share_out};

/// The group of the rows that [`advise`] makes.
pub const SANITIZE: &str = "sanitize";

/// A program that crashes in more ways than this has given its author enough to go on.
const MOST_REPLAYS: usize = 16;

/// Once a bug has been found behind wrong output, so many other cases are replayed to see if it is theirs.
const MOST_FOLLOWED_UP: usize = 100;

/// A run that is to be repeated.
struct Original {
    case: String,
    program: usize,
    run: Arc<Recording>,
}

/// Gives each crash its bug. Runs with the same input up to the crash share one replay.
pub fn explain_crashes(
    rows: &mut [Row],
    builds: &Builds<'_>,
    workers: &mut [Worker],
) -> Result<()> {
    let mut originals = distinct(rows.iter().filter(|row| is_unexplained_crash(row)));
    originals.truncate(MOST_REPLAYS);
    give_bugs(&originals, rows, builds, workers).map(drop)
}

/// Memory that is not its own can make a program's output wrong, and never crash it. So the longest case
/// of the commonest failure is replayed, which goes through the most code. What that finds may have
/// changed nothing, so a failure is told of it and is not put down to it.
pub fn find_strays(rows: &mut [Row], builds: &Builds<'_>, workers: &mut [Worker]) -> Result<()> {
    let open = rows
        .iter()
        .filter(|row| has_ended(row) && row.bug().is_none() && builds.get(row.program).is_linked());
    let all = failures(open.clone().filter(|row| row.verdict() == Verdict::Fail));
    let commonest = all.into_iter().rev().max_by_key(|failure| failure.rows.len());
    let mut others = match &commonest {
        Some(failure) => distinct(failure.rows.iter().copied()),
        None => distinct(open.filter(|row| row.verdict() == Verdict::Slip)),
    };
    let has_failed = commonest.is_some();
    let longest = Vec::from_iter(others.pop());
    if give_bugs(&longest, rows, builds, workers)? && has_failed {
        others.truncate(MOST_FOLLOWED_UP);
        give_bugs(&others, rows, builds, workers)?;
    }
    Ok(())
}

/// A row gets only the bug of its own input, since another's may have other values. It says whether
/// any was found.
fn give_bugs(
    originals: &[Original],
    rows: &mut [Row],
    builds: &Builds<'_>,
    workers: &mut [Worker],
) -> Result<bool> {
    let found =
        share_out(workers, originals, |worker, original| Ok(original.find_bug(builds, worker)))?;
    let mut has_found = false;
    for (original, found) in originals.iter().zip(found) {
        let Some((_, mut bug)) = found.filter(|(_, bug)| !bug.is_leak && bug.place.is_some())
        else {
            continue;
        };
        let exception = original.run.exception.as_ref();
        bug.problem = exception.and_then(|thrown| meaning_of(&thrown.line)).unwrap_or(bug.problem);
        for row in rows.iter_mut().filter(|row| original.is_like(row)) {
            let is_stray = row.went_wrong() && has_ended(row);
            let Diagnosis { bug: cause, stray, .. } = &mut row.diagnosis;
            *(if is_stray { stray } else { cause }) = Some(bug.clone());
        }
        has_found = true;
    }
    Ok(has_found)
}

fn has_ended(row: &Row) -> bool {
    let outcome = row.played().map(|played| played.run.outcome);
    matches!(outcome, Some(Outcome::Exited(_) | Outcome::StillAsking))
}

fn is_unexplained_crash(row: &Row) -> bool {
    let Some(Played { run, judgement, .. }) = row.played() else { return false };
    row.bug().is_none()
        && !row.played().is_some_and(Played::has_gone_astray)
        && matches!(run.outcome, Outcome::Crashed { .. })
        && matches!(
            judgement.fault,
            Some(Fault::Ending(BadEnding::Abnormal(_) | BadEnding::Uncaught, _))
        )
}

/// A row of advice for each bug that the sanitizers find in these rows' runs, unless one of the
/// rows has it already.
pub fn advise(rows: &[Row], builds: &Builds<'_>, workers: &mut [Worker]) -> Result<Vec<Row>> {
    let originals = distinct(rows.iter().filter(|row| has_ended(row)));
    let found =
        share_out(workers, &originals, |worker, original| Ok(original.find_bug(builds, worker)))?;
    let mut advice: Vec<Row> = Vec::new();
    for (original, found) in originals.iter().zip(found) {
        let Some((run, bug)) = found else { continue };
        if rows.iter().chain(&advice).filter_map(Row::bug).any(|known| known.is_same_as(&bug)) {
            continue;
        }
        let name = bug.spot().map_or("elsewhere".to_owned(), ToString::to_string);
        let played = Played {
            ceiling: None,
            description: String::new(),
            run: run.into(),
            judgement: Judgement::failed(Fault::Sanitizer { is_leak: bug.is_leak }),
            remark: None,
            reported: Some(bug),
        };
        let finding = Finding::Played(played.into());
        let judged = Judged::new(SANITIZE, &name, original.program, Credit::Advice, finding);
        advice.push(score_alone(judged, &Policy::default()));
    }
    Ok(advice)
}

/// Each different run of these rows. The shortest come first.
fn distinct<'a>(rows: impl Iterator<Item = &'a Row>) -> Vec<Original> {
    let mut all: Vec<_> = rows.filter_map(|row| Some((row, &row.played()?.run))).collect();
    all.sort_by_key(|(_, run)| run.exchanges.len());
    let mut distinct: Vec<Original> = Vec::new();
    for (row, run) in all {
        if !distinct.iter().any(|earlier| earlier.is_like(row)) {
            let run = Arc::clone(run);
            distinct.push(Original { case: row.name.clone(), program: row.program, run });
        }
    }
    distinct
}

impl Original {
    fn is_like(&self, row: &Row) -> bool {
        self.program == row.program
            && row.played().is_some_and(|other| self.run.is_like(&other.run))
    }

    /// A crash that does not come again may be due to a variable that was never set.
    fn find_bug(&self, builds: &Builds<'_>, worker: &Worker) -> Option<(Recording, Bug)> {
        let found = self.replay(Variables::AsFound, builds, worker);
        let has_crashed = matches!(self.run.outcome, Outcome::Crashed { .. });
        if has_crashed && found.as_ref().is_none_or(|(_, bug)| bug.is_leak) {
            return self.replay(Variables::Spoilt, builds, worker);
        }
        found
    }

    /// Whatever goes wrong here, the plain verdict stands.
    fn replay(
        &self,
        variables: Variables,
        builds: &Builds<'_>,
        worker: &Worker,
    ) -> Option<(Recording, Bug)> {
        let program = builds.get(self.program);
        if program.runner.unsanitized(variables, worker).ok()?.is_some() {
            return None;
        }
        let mut config = RunConfig { limits: builds.assignment.limits, stderr: Stderr::Shown };
        config.limits.output += self.run.printed().len();
        let request = Request {
            purpose: Purpose::Diagnosis(&self.case),
            sanitized: Some(variables),
            player: &Scripted::repeating(&self.run),
            config,
            seed: self.run.seed,
        };
        let mut again =
            program.runner.run(&request, worker).ok().filter(|run| run.outcome == REPORTED)?;
        let bug = take_bug(&mut again, &program.listing)?;
        Some((again, bug))
    }
}
