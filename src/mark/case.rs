//! Playing and judging one case.

use super::{Finding, Played};
use crate::assignment::{Assignment, Case, Script};
use crate::compile::Executable;
use crate::error::{Error, Result};
use crate::judge::{Fault, Share, judge};
use crate::play::{Next, Player, Referee, Referees, Ruling, Stage, play};
use crate::sys::{Launcher, Stderr};
use crate::text::count;

pub fn play_case(
    assignment: &Assignment,
    case: &Case,
    executable: &Executable,
    referees: Referees,
    launcher: &mut Launcher,
) -> Result<Finding> {
    let by_language = if executable.prompts_on_stderr { Stderr::Merged } else { Stderr::Shown };
    let stderr = assignment.stderr.unwrap_or(by_language);
    let stage = Stage { executable, limits: assignment.limits, stderr };
    let mut run_once = |player: &dyn Player, seed: u32| {
        let run = play(stage, player, seed, launcher)?;
        let expected = player.expected(&run)?;
        let judgement = judge(&expected, &run, &assignment.policy, stderr);
        let remark = judgement.fault.as_ref().and_then(|_| player.remark(&run));
        Ok(Played { description: expected.description, run, judgement, remark })
    };
    let played = match &case.script {
        Script::Snapshot { transcript, seed } => run_once(transcript, *seed)?,
        Script::Refereed(brief) => {
            let mut referee = referees(brief, &assignment.policy.facts)?;
            if referee.needs_pin() && !executable.is_pinned {
                return Ok(Finding::Skipped(
                    "This needs random numbers that can be pinned.".into(),
                ));
            }
            Played { description: brief.goal.clone(), ..conduct(&mut *referee, run_once)? }
        }
    };
    Ok(Finding::Played(Box::new(played)))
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
