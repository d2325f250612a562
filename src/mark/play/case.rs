//! One case: each run that its referee asks for is played.

use std::sync::Arc;
use std::time::Duration;

use super::Take;
use super::second_try::{Obliging, ways};
use crate::assignment::{Case, Group, Script};
use crate::build::{BuildSummary, REPORTED, Unsanitized, Variables};
use crate::diagnose::{NO_SANITIZERS, take_bug};
use crate::dialogue::{Recording, Stderr};
use crate::error::{Error, Result};
use crate::judge::{Habits, Share, SlipKind};
use crate::mark::builds::BuiltProgram;
use crate::mark::run::{Close, Run, SecondTry, worse_of};
use crate::mark::witness::{Witness, could_not_run, has_wrong_reply, is_short_of_disk};
use crate::mark::{Builds, Examiner, Standard};
use crate::results::{Finding, Played, Skipped};
use crate::run::{Conclusion, Next, Purpose, Referee, Request, RunConfig, Scripted, Tester};
use crate::sys::Worker;

/// What bears on a case besides its program.
#[derive(Clone, Copy, Default)]
pub struct Circumstances<'a> {
    pub witness: Option<&'a Witness>,
    /// Less processor time for each run than the manifest allows.
    pub time: Option<Duration>,
    /// Whether its unset variables are zero. There must be such a build.
    pub is_zeroed: bool,
}

pub fn play_case<'a>(
    examiner: &Examiner<'_>,
    group: &'a Group,
    case: &'a Case,
    builds: &Builds<'_>,
    Circumstances { witness, time, is_zeroed }: Circumstances<'_>,
    worker: &Worker,
) -> Result<Take<'a>> {
    let not_run = |why| Ok(Take::without_runs(group, case, why));
    let program = builds.get(group.program);
    let summary = match &program.outcome {
        Ok(summary) => summary,
        Err(why) => return not_run(builds.not_run(group.program, why)),
    };
    if group.sanitize {
        match program.runner.unsanitized(Variables::AsFound, worker)? {
            None => {}
            Some(Unsanitized::NotSuited) => {
                return not_run(Finding::Skipped(Skipped::CannotBeSanitized));
            }
            Some(Unsanitized::NotAvailable) => return Err(needs_sanitizers(group)),
        }
    }
    let mut referee = examiner.referee(case, worker)?;
    if referee.needs_pin() && !summary.is_pinned {
        return not_run(Finding::Skipped(Skipped::Unpinned));
    }
    let (purpose, build) = match is_zeroed {
        true => (Purpose::Diagnosis(&case.name), Some(Variables::Zeroed)),
        false => (Purpose::Marking(&case.name), build_for(group)),
    };
    let runs = CaseRuns { examiner, group, case, program, summary, build, purpose, time, worker };
    let Conducted { runs, close, worst } = conduct(&mut *referee, |tester, seed| {
        let (run, glance) = runs.play(tester, seed)?;
        if let Some(witness) = witness {
            runs.ask_witness(witness, &glance, tester)?;
        }
        Ok((run, glance))
    })?;
    let at_a_glance = close.finding(worst, case);
    Ok(Take { group, case, runs, close, at_a_glance, doubt: None })
}

/// What a transcript's case, which has been played, would keep after one more run.
pub fn repeat(
    examiner: &Examiner<'_>,
    Take { group, case, .. }: &Take<'_>,
    program: &BuiltProgram<'_>,
    number: usize,
    worker: &Worker,
) -> Result<Option<Share>> {
    let (Script::Snapshot(transcript), Ok(summary)) = (&case.script, &program.outcome) else {
        return Ok(None);
    };
    let purpose = Purpose::Repeating(&case.name, number);
    let build = build_for(group);
    let runs =
        CaseRuns { examiner, group, case, program, summary, build, purpose, time: None, worker };
    let (_, glance) = runs.play(&Scripted::from(transcript), case.seed)?;
    Ok(Some(glance.judgement.share))
}

fn build_for(group: &Group) -> Option<Variables> {
    group.sanitize.then_some(Variables::AsFound)
}

fn needs_sanitizers(group: &Group) -> Error {
    Error::harness(format!("the group `{}` cannot be marked: {NO_SANITIZERS}", group.name))
        .help("install them (Debian or Ubuntu: they come with gcc; Fedora: libasan and libubsan)")
}

/// What the runs of one case have in common.
struct CaseRuns<'a, 'case> {
    examiner: &'a Examiner<'a>,
    group: &'a Group,
    case: &'case Case,
    program: &'a BuiltProgram<'a>,
    summary: &'a BuildSummary,
    /// `None` for the plain one.
    build: Option<Variables>,
    purpose: Purpose<'a>,
    time: Option<Duration>,
    worker: &'a Worker,
}

impl<'case> CaseRuns<'_, 'case> {
    /// The run, and a glance at it.
    fn play(&self, tester: &dyn Tester, seed: u32) -> Result<(Run<'case>, Played)> {
        let mut config = RunConfig::new(self.examiner.assignment, self.summary, &tester.start());
        config.limits.cpu = self.time.unwrap_or(config.limits.cpu);
        let request =
            Request { purpose: self.purpose, sanitized: self.build, player: tester, config, seed };
        let mut recording = self.program.runner.run(&request, self.worker)?;
        let has_report = self.group.sanitize && recording.outcome == REPORTED;
        let reported = has_report.then(|| take_bug(&mut recording, &self.program.listing));
        let run = self.with_expectation(recording, tester, config.stderr)?;
        let mut run = Run { reported: reported.flatten(), ..run };
        let mut glance = self.glance_at(&run);
        run.second_try = self.try_again(&run, &glance, &request)?.map(Box::new);
        if run.second_try.is_some() {
            glance = self.glance_at(&run);
        }
        Ok((run, glance))
    }

    fn glance_at(&self, run: &Run<'_>) -> Played {
        self.examiner.judge(run, Standard::of(self.group), Habits::none())
    }

    /// The first way of obliging that leaves no sure fault. Failing that, the first that gets the program
    /// to its end, and so shows what else is wrong.
    fn try_again(
        &self,
        first: &Run<'_>,
        glance: &Played,
        request: &Request<'_>,
    ) -> Result<Option<SecondTry>> {
        let Self { examiner: Examiner { assignment, policy, .. }, group, case, .. } = self;
        let is_allowed = policy.share(SlipKind::Reads) > Share::NONE
            && !assignment.programs[group.program].takes_calls()
            && group.comparison.is_none();
        let (Script::Snapshot(transcript), true) =
            (&case.script, is_allowed && glance.judgement.has_flaws())
        else {
            return Ok(None);
        };
        let all = assignment.transcripts(group.program);
        let mut telling = None;
        for (number, way) in
            ways(transcript, &first.recording, &glance.judgement, &all).iter().enumerate()
        {
            let player = Obliging::new(transcript, way);
            let purpose = Purpose::Obliging(&case.name, number);
            let recording = self
                .program
                .runner
                .run(&Request { purpose, player: &player, ..*request }, self.worker)?;
            let Some((recording, oddity)) = player.in_step(recording) else { continue };
            let run =
                Run::of_transcript(&player.case, Arc::new(recording), first.stderr).into_owned();
            let found = self.glance_at(&run).judgement;
            match (found.has_bad_ending(), found.sure_fault()) {
                (false, None) => return Ok(Some(SecondTry { run, oddity })),
                (false, Some(_)) => telling = telling.or(Some(SecondTry { run, oddity })),
                (true, ..) => {}
            }
        }
        Ok(telling)
    }

    /// A transcript may be large, and outlives its tester, so it is not copied.
    fn with_expectation(
        &self,
        recording: Recording,
        tester: &dyn Tester,
        stderr: Stderr,
    ) -> Result<Run<'case>> {
        Ok(match &self.case.script {
            Script::Snapshot(case) => Run::of_transcript(case, Arc::new(recording), stderr),
            _ => Run::new(recording, tester, stderr)?.into_owned(),
        })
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
        let may_be_ours = could_not_run(played) || has_wrong_reply(played);
        if !may_be_ours && !is_short_of_disk(examiner.assignment, launcher) {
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
}

struct Conducted<'a> {
    runs: Vec<Run<'a>>,
    close: Close,
    worst: Played,
}

/// Plays the runs that the referee asks for, as far as the first that fails outright.
fn conduct<'a>(
    referee: &mut dyn Referee,
    play: impl Fn(&dyn Tester, u32) -> Result<(Run<'a>, Played)>,
) -> Result<Conducted<'a>> {
    let mut runs = Vec::new();
    let mut worst: Option<Played> = None;
    let mut last: Option<Arc<Recording>> = None;
    let mut played = 0;
    let conclusion = loop {
        let (run, glance) = match referee.next(last.as_deref()) {
            Next::Done(conclusion) => break conclusion,
            Next::Run { tester, seed } => play(&*tester, seed)?,
        };
        played += 1;
        last = Some(Arc::clone(&run.recording));
        let fails_outright = glance.judgement.share == Share::NONE;
        if worst.as_ref().is_none_or(|worst| glance.judgement.adds_to(&worst.judgement)) {
            runs.push(run);
        }
        worst = worst.into_iter().chain([glance]).reduce(worse_of);
        if fails_outright {
            break Conclusion::Met;
        }
    };
    let worst = worst.ok_or_else(|| Error::harness("a referee played no run"))?;
    Ok(Conducted { runs, close: Close { conclusion, runs: played }, worst })
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::dialogue::Outcome;
    use crate::testing::{played, transcript};

    /// Asks for this many runs, with the seeds from 0.
    struct Counting(std::ops::Range<u32>);

    impl Referee for Counting {
        fn next(&mut self, _: Option<&Recording>) -> Next<'_> {
            let Some(seed) = self.0.next() else { return Next::Done(Conclusion::Met) };
            Next::Run { tester: Box::new(Scripted::from(transcript("= exit"))), seed }
        }
    }

    /// The case's share, how many slips it has, and how many of these outputs were played and kept.
    fn conducted(printed: &[&str]) -> (u8, usize, usize, usize) {
        let case = transcript("| Hi.\n= exit");
        let asked = Cell::new(0);
        let conducted = conduct(&mut Counting(0..printed.len() as u32), |_, seed| {
            asked.set(asked.get() + 1);
            let glance = played(&case, &[printed[seed as usize]], Outcome::Exited(0));
            Ok((Run::of_transcript(&case, Arc::clone(&glance.run), Stderr::Shown), glance))
        });
        let Conducted { runs, worst: Played { judgement, .. }, .. } = conducted.unwrap();
        (judgement.share.percent(), judgement.slips.len(), asked.get(), runs.len())
    }

    #[test]
    fn the_worst_run_counts_with_the_slips_of_all_and_an_outright_failure_ends_the_case() {
        assert_eq!(conducted(&["Hi.\n", "Hi.\n"]), (100, 0, 2, 1));
        assert_eq!(conducted(&["hi.\n", "Hi\n", "Hi.\n"]), (90, 2, 3, 2));
        assert_eq!(conducted(&["hi.\n", "Bye.\n", "Hi.\n"]), (0, 1, 2, 2));
    }
}
