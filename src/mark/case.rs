//! Playing and judging one case.

use std::sync::Arc;
use std::time::Duration;

use super::{Finding, Played, inspect};
use crate::assignment::{Assignment, Case, Group, Script};
use crate::build::{self, Executable, REPORTED};
use crate::diagnose::{Bug, Listing};
use crate::dialogue::Recording;
use crate::dialogue::{Outcome, Stderr};
use crate::error::{Error, Result};
use crate::judge::{BadEnding, Comparison, Fault, Policy, Share, judge};
use crate::run::{External, Next, Player, Referee, Referees, Ruling, RunConfig, play};
use crate::sys::{Launcher, Limits, MEGABYTE};
use crate::text::count;

const REFEREE_LIMITS: Limits = Limits {
    cpu: Duration::from_secs(20),
    idle: Duration::from_secs(5),
    output: 20_000_000,
    memory: 1024 * MEGABYTE,
    disk: 64 * MEGABYTE,
    processes: 256,
};

/// All that it takes to play a case and judge it, but for the submission.
#[derive(Clone)]
pub struct Examiner<'a> {
    pub assignment: &'a Assignment,
    /// The assignment's own, unless a command has made it stricter.
    pub policy: Policy,
    built_in: Referees,
    /// The assignment's own referees, in order.
    referees: Arc<[Executable]>,
}

impl<'a> Examiner<'a> {
    /// A broken referee, or a goal that makes no sense, is found here, whichever cases are run.
    pub fn new(
        assignment: &'a Assignment,
        built_in: Referees,
        launcher: &Launcher,
    ) -> Result<Self> {
        let referees =
            assignment.referees.iter().map(|own| build::build_referee(own, assignment, launcher));
        let examiner = Self {
            assignment,
            policy: assignment.policy.clone(),
            built_in,
            referees: referees.collect::<Result<_>>()?,
        };
        for (_, case) in assignment.cases() {
            if let Script::Refereed(brief) = &case.script
                && examiner.own_referee(&brief.referee).is_none()
            {
                built_in(brief, &assignment.policy.facts)?;
            }
        }
        Ok(examiner)
    }

    fn own_referee(&self, name: &str) -> Option<&Executable> {
        Some(&self.referees[self.assignment.referees.iter().position(|own| own.name == name)?])
    }

    pub fn stage<'e>(&self, executable: &'e Executable, is_piped: bool) -> RunConfig<'e> {
        let merges = executable.prompts_on_stderr && !is_piped;
        let by_language = if merges { Stderr::Merged } else { Stderr::Shown };
        let mut limits = self.assignment.limits;
        // The report of a stack overflow lists some hundreds of calls.
        limits.output += if executable.is_sanitized { 200_000 } else { 0 };
        RunConfig { executable, limits, stderr: self.assignment.stderr.unwrap_or(by_language) }
    }

    /// Plays one run and judges it.
    pub fn run(
        &self,
        executable: &Executable,
        player: &dyn Player,
        seed: u32,
        comparison: Option<Comparison>,
        launcher: &Launcher,
    ) -> Result<Played> {
        let stage = self.stage(executable, player.start().piped.is_some());
        self.judge(play(stage, player, seed, launcher)?, player, comparison, stage.stderr)
    }

    fn judge(
        &self,
        run: Recording,
        player: &dyn Player,
        comparison: Option<Comparison>,
        stderr: Stderr,
    ) -> Result<Played> {
        let expected = player.expected(&run)?;
        let mut judgement = match comparison {
            Some(comparison) => comparison.judge(&expected, &run),
            None => judge(&expected, &run, &self.policy, stderr),
        };
        if let Some(sentence) = player.ruling() {
            // A crash or a limit explains more than what a referee made of the output so far.
            let fault = match run.outcome {
                Outcome::Exited(_) | Outcome::StillAsking => Fault::Ruling(sentence),
                outcome => Fault::Ending(BadEnding::Abnormal(outcome), None),
            };
            (judgement.share, judgement.fault) = (Share::NONE, Some(fault));
        }
        let remark = judgement.fault.as_ref().and_then(|_| player.remark(&run));
        Ok(Played { description: expected.description, run, judgement, remark, bug: None })
    }

    pub fn play_case(
        &self,
        group: &Group,
        case: &Case,
        executable: &Executable,
        listing: &Listing,
        launcher: &Launcher,
    ) -> Result<Finding> {
        let run_once = |player: &dyn Player, seed| {
            let stage = self.stage(executable, player.start().piped.is_some());
            let mut run = play(stage, player, seed, launcher)?;
            let has_report = executable.is_sanitized && run.outcome == REPORTED;
            let bug = has_report.then(|| Bug::take_from(&mut run, listing)).flatten();
            let mut played = self.judge(run, player, group.comparison, stage.stderr)?;
            if let Some(bug) = &bug {
                played.judgement = inspect::judgement(bug);
            }
            Ok(Played { bug, ..played })
        };
        let played = match &case.script {
            Script::Snapshot(transcript) => run_once(transcript, case.seed)?,
            Script::Refereed(brief) => match self.own_referee(&brief.referee) {
                Some(executable) => {
                    let stage =
                        RunConfig { executable, limits: REFEREE_LIMITS, stderr: Stderr::Shown };
                    let referee = External::new(
                        &brief.referee,
                        stage,
                        &brief.goal,
                        case.seed,
                        launcher.partner()?,
                    );
                    run_once(&referee, case.seed)?
                }
                None => {
                    let mut referee = (self.built_in)(brief, &self.policy.facts)?;
                    if referee.needs_pin() && !executable.is_pinned {
                        return Ok(Finding::Skipped(
                            "This needs random numbers that can be pinned.".into(),
                        ));
                    }
                    Played { description: brief.goal.clone(), ..conduct(&mut *referee, run_once)? }
                }
            },
        };
        Ok(Finding::Played(Box::new(played)))
    }
}

/// Plays the runs that the referee asks for. The case earns what its worst run does.
fn conduct(
    referee: &mut dyn Referee,
    mut run_once: impl FnMut(&dyn Player, u32) -> Result<Played>,
) -> Result<Played> {
    let (mut worst, mut last, mut runs) = (None::<Played>, None, 0);
    let ruling = loop {
        let played = match referee.next(last.as_ref()) {
            Next::Run { player, seed } => run_once(&*player, seed)?,
            Next::Done(ruling) => break ruling,
        };
        (last, runs) = (Some(played.run.clone()), runs + 1);
        let so_far = match worst.take() {
            Some(earlier) => worse_of(earlier, played),
            None => played,
        };
        if so_far.judgement.share == Share::NONE {
            return Ok(so_far);
        }
        worst = Some(so_far);
    };
    let mut played = worst.ok_or_else(|| Error::harness("a referee played no run"))?;
    match ruling {
        Ruling::Met => {}
        Ruling::OutOfReach if played.judgement.fault.is_some() => {}
        Ruling::OutOfReach => {
            let runs = count(runs, "game");
            played.remark =
                Some(format!("Not all of this came about in {runs}, which costs nothing."));
        }
        Ruling::Failed(sentence) => {
            (played.judgement.share, played.judgement.fault) =
                (Share::NONE, Some(Fault::Ruling(sentence)));
        }
    }
    Ok(played)
}

fn worse_of(earlier: Played, later: Played) -> Played {
    let rank = |played: &Played| (played.judgement.share, played.judgement.fault.is_none());
    let (mut worse, other) =
        if rank(&later) < rank(&earlier) { (later, earlier) } else { (earlier, later) };
    for slip in other.judgement.slips {
        slip.add_to(&mut worse.judgement.slips);
    }
    worse
}
