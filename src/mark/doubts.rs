//! Finding the cases whose marks may be due to the machine, the sandbox or chance.

use super::witness::is_short_of_disk;
use super::{Builds, Examiner, case};
use crate::assignment::{Case, Group, Script};
use crate::build::NotBuilt;
use crate::dialogue::{Refusal, Transcript};
use crate::error::Result;
use crate::language::missing_package;
use crate::results::{Doubt, Finding, Played, Row, failures};
use crate::run::{Purpose, Request, RunConfig, Scripted, WINDOWS_COMMANDS};
use crate::sys::{Protections, Worker, share_out};
use crate::text::pattern;

/// One case of each way of failing is watched, up to this many.
const MOST_WATCHED: usize = 8;
/// A case that goes either way by the toss of a coin is missed once in 4,000 times.
const REPEATS: usize = 12;

/// `rows` are those of `cases`, as they were played.
pub fn find(
    examiner: &Examiner<'_>,
    cases: &[(&Group, &Case)],
    rows: &mut [Row],
    builds: &Builds<'_>,
    workers: &mut [Worker],
) -> Result<()> {
    let launcher = workers[0].launcher()?;
    let protections = launcher.protections;
    for row in rows.iter_mut().filter(|row| row.went_wrong()) {
        let Some(played) = row.played() else { continue };
        row.doubt = match missing_package(&played.run.said()) {
            Some(name) if !is_for_windows(name) => Some(Doubt::MissingPackage(name.to_owned())),
            _ => is_short_of_disk(builds.assignment, launcher).then_some(Doubt::LittleDisk),
        };
    }
    if protections.is_any() {
        find_refusals(rows, builds, protections, workers)?;
    }
    find_unrepeatable(examiner, cases, rows, builds, protections, workers)
}

/// For the row of a build that failed.
pub fn find_in_build(row: &mut Row, protections: Protections) {
    if let Finding::NotBuilt(NotBuilt::Rejected(messages)) = &row.finding
        && protections.is_any()
        // The indented lines quote the student's source.
        && messages.lines().any(|line| !line.starts_with(' ') && speaks_of_refusal(line))
    {
        row.doubt = Some(Doubt::Refused(Refusal::Unseen));
    }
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

fn find_refusals(
    rows: &mut [Row],
    builds: &Builds<'_>,
    protections: Protections,
    workers: &mut [Worker],
) -> Result<()> {
    let mut alike =
        failures(rows.iter().filter(|row| row.played().is_some() && row.doubt.is_none()));
    alike.truncate(MOST_WATCHED);
    let examples: Vec<&Row> = alike.iter().map(|failure| failure.example()).collect();
    let found =
        share_out(workers, &examples, |worker, row| refusal_in(row, builds, protections, worker))?;
    let mut refused = Vec::new();
    for (failure, refusal) in alike.iter().zip(found) {
        refused.extend(
            failure.rows.iter().filter_map(|row| Some((row.name.clone(), refusal.clone()?))),
        );
    }
    for (name, refusal) in refused {
        if let Some(row) = rows.iter_mut().find(|row| row.name == name) {
            row.doubt = Some(Doubt::Refused(refusal));
        }
    }
    Ok(())
}

/// Types the same again, and sees what is refused.
fn refusal_in(
    row: &Row,
    builds: &Builds<'_>,
    protections: Protections,
    worker: &Worker,
) -> Result<Option<Refusal>> {
    let program = builds.get(row.program);
    let (Some(Played { run, .. }), Ok(summary)) = (row.played(), &program.outcome) else {
        return Ok(None);
    };
    let says_so = speaks_of_refusal(&run.said());
    if !protections.listener || run.outcome.is_hang() {
        return Ok(says_so.then_some(Refusal::Unseen));
    }
    let mut config = RunConfig::new(builds.assignment, summary, &run.start);
    config.limits.output += run.printed().len();
    let request = Request {
        purpose: Purpose::Watching(&row.name),
        sanitized: None,
        player: &Scripted::from(Transcript::typing(&run.start, run.inputs().cloned())),
        config,
        seed: run.seed,
    };
    // A new share or decision may bring another failure to light, and must still run nothing.
    if !program.runner.has_run(&row.name) && !program.runner.has_recorded(&request) {
        return Ok(says_so.then_some(Refusal::Unseen));
    }
    let refusals = program.runner.run(&request, worker)?.refusals;
    // An interpreter is refused much as it starts, and a C program only what it asks for.
    let is_compiled = program.runner.plan.program().language.is_some_and(|it| it.is_c_family())
        && program.sources().is_some();
    let unusual = refusals.iter().rfind(|refusal| !refusal.is_routine());
    Ok(unusual.or(refusals.last().filter(|_| says_so || is_compiled)).cloned())
}

/// Plays some cases again, if their program shows any sign that its runs may differ.
fn find_unrepeatable(
    examiner: &Examiner<'_>,
    cases: &[(&Group, &Case)],
    rows: &mut [Row],
    builds: &Builds<'_>,
    protections: Protections,
    workers: &mut [Worker],
) -> Result<()> {
    let unsteady = builds.unsteady(protections);
    let mut suspects: Vec<usize> = (0..rows.len()).collect();
    suspects.retain(|&index| {
        let (group, case) = cases[index];
        unsteady.contains(&group.program)
            && matches!(case.script, Script::Snapshot(_))
            && rows[index].doubt.is_none()
            && rows[index].played().is_some_and(|played| !played.run.outcome.is_hang())
    });
    let repeats: Vec<_> =
        suspects.iter().copied().cycle().take(suspects.len().max(REPEATS)).enumerate().collect();
    let shares = share_out(workers, &repeats, |worker, &(number, index)| {
        let (group, case) = cases[index];
        case::repeat(examiner, group, case, builds.get(group.program), number, worker)
    })?;
    for (&(_, index), share) in repeats.iter().zip(shares) {
        if rows[index].played().map(|played| played.judgement.share) != share {
            rows[index].doubt = Some(Doubt::Unrepeatable);
        }
    }
    Ok(())
}
