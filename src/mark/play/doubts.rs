//! Finding the cases whose marks may be due to the machine, the sandbox or chance.

use std::collections::BTreeMap;

use super::{Take, case};
use crate::assignment::Script;
use crate::build::NotBuilt;
use crate::dialogue::{Input, Recording, Refusal, TestResult};
use crate::error::Result;
use crate::judge::Cause;
use crate::language::missing_package;
use crate::mark::witness::is_short_of_disk;
use crate::mark::{Builds, Examiner};
use crate::results::{Doubt, Finding};
use crate::run::{Purpose, Request, RunConfig, Scripted, WINDOWS_COMMANDS};
use crate::submission::Sources;
use crate::sys::{Protections, Worker, share_out};
use crate::text::{decode, pattern};

/// One case of each way of failing is watched, up to this many.
const MOST_WATCHED: usize = 8;
/// A case that goes either way by the toss of a coin is missed once in 4,000 times.
const REPEATS: usize = 12;

pub fn find(
    examiner: &Examiner<'_>,
    takes: &mut [Take<'_>],
    builds: &Builds<'_>,
    workers: &mut [Worker],
) -> Result<()> {
    let launcher = workers[0].launcher()?;
    let protections = launcher.protections;
    for take in takes.iter_mut().filter(|take| take.doubt.is_none()) {
        let Some(run) = failed_run(take) else { continue };
        take.doubt = match missing_package(&run.said()) {
            Some(name) if !is_for_windows(name) => Some(Doubt::MissingPackage(name.to_owned())),
            _ if run.test.as_ref().is_some_and(|test| test.result == TestResult::Starved) => {
                Some(Doubt::BusyMachine)
            }
            _ => is_short_of_disk(builds.assignment, launcher).then_some(Doubt::LittleDisk),
        };
    }
    if protections.is_any() {
        find_refusals(takes, builds, protections, workers)?;
    }
    find_unrepeatable(examiner, takes, builds, protections, workers)
}

/// `None` unless the finding is a failed build, which the sandbox may have caused.
pub fn doubt_of_build(finding: &Finding, protections: Protections) -> Option<Doubt> {
    let Finding::NotBuilt(NotBuilt::Rejected(rejection)) = finding else { return None };
    // The indented lines quote the student's source.
    let mut own_lines = rejection.lines().filter(|line| !line.starts_with(' '));
    (protections.is_any() && own_lines.any(speaks_of_refusal))
        .then_some(Doubt::Refused(Refusal::Unseen))
}

fn failed_run<'a>(take: &'a Take<'_>) -> Option<&'a Recording> {
    Some(&take.glance().filter(|glance| glance.judgement.fault.is_some())?.run)
}

/// In the forms that libraries use, since a program may have its own reasons to deny permission.
fn speaks_of_refusal(output: &str) -> bool {
    pattern!(
        r"(?:: |\] |\()(?:Permission denied|Operation not permitted)|AccessDeniedException|uid not found|failure in name resolution|UnknownHostException|EACCES|EPERM"
    )
    .is_match(output)
}

/// Such a call costs nothing, and is in many a program that fails for another reason.
fn is_for_windows(command: &str) -> bool {
    WINDOWS_COMMANDS.split('|').any(|known| known.eq_ignore_ascii_case(command))
}

/// Of the cases with each cause, the shortest is watched, and stands for the rest.
fn find_refusals(
    takes: &mut [Take<'_>],
    builds: &Builds<'_>,
    protections: Protections,
    workers: &mut [Worker],
) -> Result<()> {
    let mut by_cause: BTreeMap<Cause, Vec<usize>> = BTreeMap::new();
    for (index, take) in takes.iter().enumerate().filter(|(_, take)| take.doubt.is_none()) {
        if let Some(cause) = take.glance().and_then(|glance| glance.cause()) {
            by_cause.entry(cause).or_default().push(index);
        }
    }
    let mut alike: Vec<Vec<usize>> = by_cause.into_values().collect();
    alike.sort();
    alike.truncate(MOST_WATCHED);
    let found = share_out(workers, &alike, |worker, indexes| {
        let length = |take: &&Take<'_>| failed_run(take).map(|run| run.exchanges.len());
        let shortest = indexes.iter().map(|&index| &takes[index]).min_by_key(length);
        shortest.map_or(Ok(None), |take| refusal_in(take, builds, protections, worker))
    })?;
    for (indexes, refusal) in alike.into_iter().zip(found) {
        for index in indexes {
            takes[index].doubt = refusal.clone().map(Doubt::Refused);
        }
    }
    Ok(())
}

/// Types the same again, and sees what is refused.
fn refusal_in(
    take: &Take<'_>,
    builds: &Builds<'_>,
    protections: Protections,
    worker: &Worker,
) -> Result<Option<Refusal>> {
    let program = builds.get(take.group.program);
    let (Some(run), Ok(summary)) = (failed_run(take), &program.outcome) else { return Ok(None) };
    let assertion = run.test.as_ref().map_or("", |test| &test.message);
    let says_so = speaks_of_refusal(&run.said()) || speaks_of_refusal(assertion);
    // An assertion that is false has had nothing refused, unless it says so.
    let is_assertion =
        run.test.as_ref().is_some_and(|test| test.result == TestResult::Failed) && !says_so;
    if !protections.listener || run.outcome.is_hang() || is_assertion {
        return Ok(says_so.then_some(Refusal::Unseen));
    }
    let mut config = RunConfig::new(builds.assignment, summary, &run.start);
    config.limits.output += run.printed().len();
    let request = Request {
        purpose: Purpose::Watching(&take.case.name),
        sanitized: None,
        player: &Scripted::repeating(run),
        config,
        seed: run.seed,
    };
    // A new share or decision may bring another failure to light, and must still run nothing.
    if !program.runner.has_run(&take.case.name) && !program.runner.has_recorded(&request) {
        return Ok(says_so.then_some(Refusal::Unseen));
    }
    let refusals = program.runner.run(&request, worker)?.refusals;
    // An interpreter is refused much as it starts, and a C program only what it asks for.
    let is_compiled =
        program.runner.plan.program().language.is_some_and(|it| it.linking().is_some())
            && program.sources().is_some();
    let own_words = program.sources().map(|sources| words_of(sources, run));
    let is_programs_own = |refusal: &&Refusal| {
        !refusal.is_routine()
            && own_words.as_ref().is_none_or(|words| refusal.is_asked_for_in(words))
    };
    let unusual = refusals.iter().rfind(is_programs_own);
    Ok(unusual.or(refusals.last().filter(|_| says_so || is_compiled)).cloned())
}

/// All that the program could have taken a file's name from.
fn words_of(sources: &Sources, run: &Recording) -> String {
    let code = sources.files.iter().map(|file| decode(&file.bytes));
    let typed = run.exchanges.iter().filter_map(|exchange| match &exchange.typed {
        Some(Input::Line(line)) => Some(decode(line)),
        _ => None,
    });
    let piped = run.start.piped.iter().map(|input| decode(input));
    code.chain(typed).chain(piped).chain(run.start.arguments.iter().map(Into::into)).collect()
}

/// Plays some cases again, if their program shows any sign that its runs may differ.
fn find_unrepeatable(
    examiner: &Examiner<'_>,
    takes: &mut [Take<'_>],
    builds: &Builds<'_>,
    protections: Protections,
    workers: &mut [Worker],
) -> Result<()> {
    let unsteady = builds.unsteady(protections);
    let mut suspects: Vec<usize> = (0..takes.len()).collect();
    suspects.retain(|&index| {
        let take = &takes[index];
        unsteady.contains(&take.group.program)
            && matches!(take.case.script, Script::Snapshot(_))
            && take.doubt.is_none()
            && take.glance().is_some_and(|glance| !glance.run.outcome.is_hang())
    });
    let repeats: Vec<_> =
        suspects.iter().copied().cycle().take(suspects.len().max(REPEATS)).enumerate().collect();
    let shares = share_out(workers, &repeats, |worker, &(number, index)| {
        let take = &takes[index];
        case::repeat(examiner, take, builds.get(take.group.program), number, worker)
    })?;
    for (&(_, index), share) in repeats.iter().zip(shares) {
        if takes[index].glance().map(|glance| glance.judgement.share) != share {
            takes[index].doubt = Some(Doubt::Unrepeatable);
        }
    }
    Ok(())
}
