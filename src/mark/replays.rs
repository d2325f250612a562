//! Running a dialogue again under sanitizers, to say which line is to blame. No mark changes here.

use super::Builds;
use crate::assignment::Credit;
use crate::build::{REPORTED, Variables};
use crate::diagnose::{bug_in_trace, take_bug};
use crate::dialogue::{Outcome, Recording, Stderr, Transcript};
use crate::error::Result;
use crate::judge::{BadEnding, Difference, Fault, Judgement, Nature, Place};
use crate::language::{find_trace, meaning_of};
use crate::results::{Bug, Finding, Played, Row, Verdict, failures};
use crate::run::{Purpose, Request, RunConfig, Scripted};
use crate::sys::{Worker, share_out};
use crate::text::{decode, encode};

/// The group of the rows that [`advise`] makes.
pub const SANITIZE: &str = "sanitize";

/// A program that crashes in more ways than this has given its author enough to go on.
const MOST_REPLAYS: usize = 16;

/// A run that is to be repeated.
struct Original {
    case: String,
    program: usize,
    run: Recording,
}

/// Gives each crash its bug. Runs with the same input up to the crash share one replay.
pub fn explain_crashes(
    rows: &mut [Row],
    builds: &Builds<'_>,
    workers: &mut [Worker],
) -> Result<()> {
    rows.iter_mut().for_each(|row| read_trace(row, builds));
    let mut originals = distinct(rows, is_unexplained_crash);
    originals.truncate(MOST_REPLAYS);
    let found =
        share_out(workers, &originals, |worker, original| Ok(original.find_bug(builds, worker)))?;
    for (original, found) in originals.iter().zip(found) {
        let Some((_, bug)) = found.filter(|(_, bug)| !bug.is_leak && bug.place.is_some()) else {
            continue;
        };
        for row in rows.iter_mut() {
            if let Finding::Played(played) = &mut row.finding
                && original.is_like(row.program, &played.run)
            {
                let meaning = played.run.exception.as_ref().and_then(|it| meaning_of(&it.line));
                played.bug = Some(Bug {
                    problem: meaning.unwrap_or_else(|| bug.problem.clone()),
                    ..bug.clone()
                });
            }
        }
    }
    Ok(())
}

/// Memory that is not its own can make a program's output wrong, or only a little odd, and never crash
/// it. So one such case is replayed, and what is found stands for those that went wrong alike.
pub fn explain_wrong_output(rows: &mut [Row], builds: &Builds<'_>, worker: &Worker) {
    let open = rows.iter().filter(|row| {
        let has_ended = row
            .played()
            .is_some_and(|it| matches!(it.run.outcome, Outcome::Exited(_) | Outcome::StillAsking));
        has_ended
            && row.bug().is_none()
            && builds.get(row.program).sources().is_some_and(|it| it.has_c())
    });
    let all = failures(open.clone().filter(|row| row.verdict() == Verdict::Fail));
    let alike: Vec<&Row> = match all.into_iter().rev().max_by_key(|failure| failure.rows.len()) {
        Some(failure) => failure.rows,
        None => open.filter(|row| row.verdict() == Verdict::Slip).collect(),
    };
    // The longest goes through the most code.
    let Some(example) =
        alike.iter().max_by_key(|row| row.played().map(|it| it.run.exchanges.len()))
    else {
        return;
    };
    let Some(run) = example.played().map(|played| played.run.clone()) else { return };
    let original = Original { case: example.name.clone(), program: example.program, run };
    let found = original.replay(Variables::AsFound, builds, worker);
    let Some((_, bug)) = found.filter(|(_, bug)| !bug.is_leak && bug.place.is_some()) else {
        return;
    };
    let names: Vec<_> = alike.iter().map(|row| row.name.clone()).collect();
    for row in rows.iter_mut().filter(|row| names.contains(&row.name)) {
        if let Finding::Played(played) = &mut row.finding {
            played.bug = Some(bug.clone());
        }
    }
}

/// An exception's own trace gives the line, with no replay.
fn read_trace(row: &mut Row, builds: &Builds<'_>) {
    let Finding::Played(played) = &mut row.finding else { return };
    let index = match &played.judgement.fault {
        Some(Fault::Ending(BadEnding::Uncaught, _)) => played.run.exchanges.len() - 1,
        Some(Fault::Output(Difference {
            nature: Nature::Reply,
            place: Place::Stdout { exchange },
            ..
        })) => *exchange,
        _ => usize::MAX,
    };
    let program = builds.get(row.program);
    if program.runner.plan.program().takes_calls() {
        // The other exceptions were expected, or came after the first thing that went wrong.
        let others =
            played.run.exchanges.iter_mut().enumerate().filter(|(other, _)| *other != index);
        others.for_each(|(_, exchange)| drop_trace(&mut exchange.stderr));
    }
    let test_trace = played
        .run
        .test
        .as_ref()
        .filter(|_| played.judgement.fault.is_some())
        .map(|it| it.trace.as_str().into());
    let trace =
        test_trace.or(played.run.exchanges.get(index).map(|exchange| decode(&exchange.stderr)));
    if let Some(bug) = trace.and_then(|trace| bug_in_trace(&trace, &program.listing)) {
        played.bug = Some(bug);
    }
}

fn drop_trace(stderr: &mut Vec<u8>) {
    let text = decode(stderr).into_owned();
    if let Some(trace) = find_trace(&text) {
        *stderr = encode(&text[..trace.start]);
    }
}

fn is_unexplained_crash(played: &Played) -> bool {
    let fault = &played.judgement.fault;
    played.bug.is_none()
        && matches!(played.run.outcome, Outcome::Crashed { .. })
        && matches!(fault, Some(Fault::Ending(BadEnding::Abnormal(_) | BadEnding::Uncaught, _)))
}

/// A row of advice for each bug that the sanitizers find in these rows' runs, unless one of the
/// rows has it already.
pub fn advise(rows: &[Row], builds: &Builds<'_>, workers: &mut [Worker]) -> Result<Vec<Row>> {
    let originals = distinct(rows, |played| {
        matches!(played.run.outcome, Outcome::Exited(_) | Outcome::StillAsking)
    });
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
            description: String::new(),
            run,
            judgement: judgement(),
            remark: None,
            bug: Some(bug),
        };
        advice.push(Row::new(
            SANITIZE,
            &name,
            original.program,
            Credit::Advice,
            Finding::Played(played.into()),
        ));
    }
    Ok(advice)
}

/// What a run earns when a sanitizer has found a bug in it.
pub fn judgement() -> Judgement {
    Judgement::failed(Fault::Sanitizer)
}

/// Each different run of those that are wanted. The shortest come first.
fn distinct(rows: &[Row], is_wanted: impl Fn(&Played) -> bool) -> Vec<Original> {
    let all = rows.iter().filter_map(|row| Some((row, row.played()?)));
    let mut wanted: Vec<_> = all.filter(|(_, played)| is_wanted(played)).collect();
    wanted.sort_by_key(|(_, played)| played.run.exchanges.len());
    let mut distinct: Vec<Original> = Vec::new();
    for (row, Played { run, .. }) in wanted {
        if !distinct.iter().any(|earlier| earlier.is_like(row.program, run)) {
            distinct.push(Original {
                case: row.name.clone(),
                program: row.program,
                run: run.clone(),
            });
        }
    }
    distinct
}

impl Original {
    fn is_like(&self, program: usize, run: &Recording) -> bool {
        self.program == program && self.run.is_like(run)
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
            player: &Scripted::from(Transcript::typing(
                &self.run.start,
                self.run.inputs().cloned(),
            )),
            config,
            seed: self.run.seed,
        };
        let mut again =
            program.runner.run(&request, worker).ok().filter(|run| run.outcome == REPORTED)?;
        let bug = take_bug(&mut again, &program.listing)?;
        Some((again, bug))
    }
}
