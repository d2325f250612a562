//! One case: each run that its referee asks for is played and judged, and the worst one counts.

use std::time::Duration;

use super::builds::{Builds, BuiltProgram};
use super::witness::{Witness, could_not_run, is_short_of_disk};
use super::{Examiner, Standard, replays, rules};
use crate::assignment::{Case, Group, Script};
use crate::build::{BuildSummary, REPORTED, Unsanitized, Variables};
use crate::diagnose::{NO_SANITIZERS, take_bug};
use crate::dialogue::Stderr;
use crate::error::{Error, Result};
use crate::judge::{Fault, Habits, Judge, Share};
use crate::results::{Blocked, Finding, Played, Row, Skipped};
use crate::run::{Conclusion, Next, Purpose, Referee, Request, RunConfig, Scripted, Tester};
use crate::sys::Worker;
use crate::text::count;

/// What bears on a case besides its program.
#[derive(Clone, Copy, Default)]
pub struct Conditions<'a> {
    /// The rows of the rules that it may require.
    pub rules: &'a [Row],
    pub witness: Option<&'a Witness>,
    /// Less processor time for each run than the manifest allows.
    pub time: Option<Duration>,
}

/// Plays a case, unless its program or a rule that it requires stands in the way.
pub fn assess(
    examiner: &Examiner<'_>,
    group: &Group,
    case: &Case,
    builds: &Builds<'_>,
    Conditions { rules, witness, time }: Conditions<'_>,
    worker: &Worker,
) -> Result<Finding> {
    let program = builds.get(group.program);
    let summary = match &program.outcome {
        Ok(summary) => summary,
        Err(why) => return Ok(builds.not_run(group.program, why)),
    };
    if let Some(rule) = rules::unmet_condition(group, rules) {
        return Ok(Finding::Blocked(Blocked::BrokenRule(rule.to_owned())));
    }
    if group.sanitize {
        match program.runner.unsanitized(Variables::AsFound, worker)? {
            None => {}
            Some(Unsanitized::NotSuited) => {
                return Ok(Finding::Skipped(Skipped::CannotBeSanitized));
            }
            Some(Unsanitized::NotAvailable) => return Err(needs_sanitizers(group)),
        }
    }
    let mut referee = examiner.referee(case, worker)?;
    if referee.needs_pin() && !summary.is_pinned {
        return Ok(Finding::Skipped(Skipped::Unpinned));
    }
    let purpose = Purpose::Marking(&case.name);
    let runs = CaseRuns { examiner, group, case, program, summary, purpose, time, worker };
    let mut finding = conduct(&mut *referee, |tester, seed| {
        let played = runs.test(tester, seed)?;
        if let Some(witness) = witness {
            runs.ask_witness(witness, &played, tester)?;
        }
        Ok(played)
    })?;
    if let Finding::Played(played) = &mut finding {
        match &case.script {
            Script::Refereed(goal) => played.description.clone_from(&goal.goal),
            Script::Test(test) => played.description.clone_from(&test.description),
            Script::Snapshot(_) => {}
        }
    }
    Ok(finding)
}

/// What a transcript's case, which has been played, earns in one more run.
pub fn repeat(
    examiner: &Examiner<'_>,
    group: &Group,
    case: &Case,
    program: &BuiltProgram<'_>,
    number: usize,
    worker: &Worker,
) -> Result<Option<Share>> {
    let (Script::Snapshot(transcript), Ok(summary)) = (&case.script, &program.outcome) else {
        return Ok(None);
    };
    let purpose = Purpose::Repeating(&case.name, number);
    let runs = CaseRuns { examiner, group, case, program, summary, purpose, time: None, worker };
    Ok(Some(runs.test(&Scripted::from(transcript), case.seed)?.judgement.share))
}

/// A transcript's case, once its program's habits are known.
pub fn judge_again(
    examiner: &Examiner<'_>,
    group: &Group,
    case: &Case,
    builds: &Builds<'_>,
    habits: &Habits,
    played: &mut Played,
) {
    let outcome = &builds.get(group.program).outcome;
    let (Script::Snapshot(transcript), Ok(summary)) = (&case.script, outcome) else { return };
    let stderr = RunConfig::new(examiner.assignment, summary, &transcript.start).stderr;
    let judge = Judge { habits, ..examiner.judge_for(group.program, stderr) };
    played.judgement = judge.judge(transcript, &played.run);
}

fn needs_sanitizers(group: &Group) -> Error {
    Error::harness(format!("the group `{}` cannot be marked: {NO_SANITIZERS}", group.name))
        .help("install them (Debian or Ubuntu: they come with gcc; Fedora: libasan and libubsan)")
}

/// What the runs of one case have in common.
struct CaseRuns<'a> {
    examiner: &'a Examiner<'a>,
    group: &'a Group,
    case: &'a Case,
    program: &'a BuiltProgram<'a>,
    summary: &'a BuildSummary,
    purpose: Purpose<'a>,
    time: Option<Duration>,
    worker: &'a Worker,
}

impl CaseRuns<'_> {
    fn test(&self, tester: &dyn Tester, seed: u32) -> Result<Played> {
        let assignment = self.examiner.assignment;
        let start = tester.start();
        let config = RunConfig::new(assignment, self.summary, &start);
        let played = self.test_with(config, tester, seed)?;
        // The case may have been recorded with the other treatment of stderr, and keeps its marks.
        if let Some(other) = RunConfig::by_command(assignment, self.summary, &start)
            && may_be_due_to_stderr(&played, config)
        {
            let again = self.test_with(other, tester, seed)?;
            return Ok(if again.judgement.share > played.judgement.share { again } else { played });
        }
        Ok(played)
    }

    /// Fails if what has just gone wrong for the student goes wrong for the reference too.
    fn ask_witness(&self, witness: &Witness, played: &Played, tester: &dyn Tester) -> Result<()> {
        let Self { examiner, group, case, .. } = self;
        if played.judgement.fault.is_none()
            || group.sanitize
            || !self.program.runner.has_run(&case.name)
        {
            return Ok(());
        }
        let launcher = self.worker.launcher()?;
        if !could_not_run(played) && !is_short_of_disk(examiner.assignment, launcher) {
            return Ok(());
        }
        let seed = played.run.seed;
        witness.check_run(
            examiner.assignment,
            group.program,
            (&case.name, seed),
            launcher,
            |reference| examiner.test(reference, tester, seed, Standard::of(group), launcher),
        )
    }

    fn test_with(&self, mut config: RunConfig, tester: &dyn Tester, seed: u32) -> Result<Played> {
        config.limits.cpu = self.time.unwrap_or(config.limits.cpu);
        let request = Request {
            purpose: self.purpose,
            sanitized: self.group.sanitize.then_some(Variables::AsFound),
            player: tester,
            config,
            seed,
        };
        let mut run = self.program.runner.run(&request, self.worker)?;
        let has_report = self.group.sanitize && run.outcome == REPORTED;
        let bug = if has_report { take_bug(&mut run, &self.program.listing) } else { None };
        let played = self.examiner.judge(run, tester, Standard::of(self.group), config.stderr)?;
        Ok(if bug.is_some() {
            Played { judgement: replays::judgement(), bug, ..played }
        } else {
            played
        })
    }
}

fn may_be_due_to_stderr(played: &Played, config: RunConfig) -> bool {
    let may_have_used_it = config.stderr == Stderr::Merged
        || played.run.exchanges.iter().any(|it| !it.stderr.is_empty());
    played.judgement.share < Share::ALL && may_have_used_it
}

/// Plays the runs that the referee asks for. The case earns what its worst run does.
fn conduct(
    referee: &mut dyn Referee,
    test: impl Fn(&dyn Tester, u32) -> Result<Played>,
) -> Result<Finding> {
    let mut earlier: Option<Played> = None;
    let mut last: Option<Played> = None;
    let mut runs = 0;
    let conclusion = loop {
        match referee.next(last.as_ref().map(|played| &played.run)) {
            Next::Done(conclusion) => break conclusion,
            Next::Run { tester, seed } => {
                let before = last.replace(test(&*tester, seed)?);
                earlier = earlier.into_iter().chain(before).reduce(worse_of);
                runs += 1;
            }
        }
        if last.as_ref().is_some_and(|played| played.judgement.share == Share::NONE) {
            break Conclusion::Met;
        }
    };
    let worst = earlier.into_iter().chain(last).reduce(worse_of);
    let mut played = worst.ok_or_else(|| Error::harness("a referee played no run"))?;
    match conclusion {
        Conclusion::OutOfReach if played.judgement.fault.is_none() => {
            let runs = count(runs, "game");
            played.remark =
                Some(format!("Not all of this came about in {runs}, which costs nothing."));
        }
        Conclusion::Untested(why) => return Ok(Finding::Skipped(Skipped::Untested(why))),
        Conclusion::Failed(ruling) => played.judgement.fail(Fault::Ruling(ruling)),
        Conclusion::Met | Conclusion::OutOfReach => {}
    }
    Ok(Finding::Played(played.into()))
}

/// It has the slips of both.
fn worse_of(earlier: Played, later: Played) -> Played {
    let (mut worse, other) =
        if rank(&later) < rank(&earlier) { (later, earlier) } else { (earlier, later) };
    for slip in other.judgement.slips {
        slip.add_to(&mut worse.judgement.slips);
    }
    worse
}

fn rank(played: &Played) -> (Share, bool) {
    (played.judgement.share, played.judgement.fault.is_none())
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::dialogue::{Outcome, Recording};
    use crate::testing::{played, transcript};

    /// Asks for this many runs, with the seeds from 0.
    struct Counting(std::ops::Range<u32>);

    impl Referee for Counting {
        fn next(&mut self, _: Option<&Recording>) -> Next<'_> {
            let Some(seed) = self.0.next() else { return Next::Done(Conclusion::Met) };
            Next::Run { tester: Box::new(Scripted::from(transcript("= exit"))), seed }
        }
    }

    /// The case's share, how many slips it has, and how many of these outputs were asked for.
    fn conducted(printed: &[&str]) -> (u8, usize, usize) {
        let runs = Cell::new(0);
        let worst = conduct(&mut Counting(0..printed.len() as u32), |_, seed| {
            runs.set(runs.get() + 1);
            Ok(played(&transcript("| Hi.\n= exit"), &[printed[seed as usize]], Outcome::Exited(0)))
        });
        let Finding::Played(worst) = worst.unwrap() else { panic!("it was not played") };
        let judgement = worst.judgement;
        (judgement.share.percent(), judgement.slips.len(), runs.get())
    }

    #[test]
    fn the_worst_run_counts_with_the_slips_of_all_and_an_outright_failure_ends_the_case() {
        assert_eq!(conducted(&["Hi.\n", "Hi.\n"]), (100, 0, 2));
        assert_eq!(conducted(&["hi.\n", "Hi\n", "Hi.\n"]), (90, 2, 3));
        assert_eq!(conducted(&["hi.\n", "Bye.\n", "Hi.\n"]), (0, 1, 2));
    }
}
