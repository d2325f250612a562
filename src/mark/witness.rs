//! Whose fault a failure is. A zero is the student's only if the same thing works for the reference,
//! on this machine, now.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use crate::assignment::{Assignment, Case};
use crate::build::{Executable, NotBuilt, Plan, Reference, first_reason};
use crate::diagnose::what_happened;
use crate::dialogue::{Outcome, Recording, TestResult};
use crate::error::{Error, Result};
use crate::judge::{BadEnding, Fault, Nature, Share};
use crate::language::missing_package;
use crate::results::Played;
use crate::run::{Launch, RunConfig, start_of_test};
use crate::sys::{FREE_SOME_SPACE, Launcher};
use crate::text::quote;

/// The reference, which is built and run only when a student's failure could be the machine's. Only
/// what has worked is remembered, since a fault may pass.
pub struct Witness {
    /// For each program.
    built: Vec<OnceLock<Executable>>,
    /// The cases that it has got through, each with its seed.
    passed: Mutex<BTreeSet<(String, u32)>>,
}

impl Witness {
    pub fn new(assignment: &Assignment) -> Self {
        let built = assignment.programs.iter().map(|_| OnceLock::new()).collect();
        Self { built, passed: Mutex::default() }
    }

    /// After a student's build of this program has failed.
    pub fn check_build(
        &self,
        assignment: &Assignment,
        program: usize,
        launcher: &Launcher,
    ) -> Result<()> {
        let Some(Err(why)) = self.build(assignment, program, launcher)? else { return Ok(()) };
        let Some(errors) = why.messages() else { return Ok(()) };
        Err(Error::harness(format!("the build fails on the reference too: {}", first_reason(errors)))
            .help("install what it needs, or mend the manifest or the reference; `exerciser verify` shows more"))
    }

    /// Notes which of these tests the reference passes, so that it need not be asked about each alone.
    pub fn try_together(
        &self,
        assignment: &Assignment,
        program: usize,
        cases: &[&Case],
        launcher: &Launcher,
    ) -> Result<()> {
        let key = |case: &Case| (case.name.clone(), case.seed);
        let new: Vec<_> = cases.iter().filter(|case| !self.passed().contains(&key(case))).collect();
        let starts = new
            .iter()
            .filter_map(|case| Some(Arc::new(start_of_test(case.script.test()?, case.public))));
        let starts: Vec<_> = starts.collect();
        let Some(first) = new.first() else { return Ok(()) };
        let Some(Ok(executable)) = self.build(assignment, program, launcher)? else {
            return Ok(());
        };
        let config = RunConfig::new(assignment, &executable.summary, &starts[0]);
        let launch = Launch { executable, config, seed: first.seed, is_hidden: false, reads: None };
        for (case, run) in new.iter().zip(launch.play_together(&starts, launcher)?) {
            if run.and_then(|run| run.test).is_some_and(|test| test.result == TestResult::Passed) {
                self.passed().insert(key(case));
            }
        }
        Ok(())
    }

    /// After a student's run has failed. `play` puts the reference through the same.
    pub fn check_run(
        &self,
        assignment: &Assignment,
        program: usize,
        (case, seed): (&str, u32),
        launcher: &Launcher,
        play: impl FnOnce(&Executable) -> Result<Played>,
    ) -> Result<()> {
        let key = (case.to_owned(), seed);
        let is_short_of_disk = is_short_of_disk(assignment, launcher);
        if self.passed().contains(&key) && !is_short_of_disk {
            return Ok(());
        }
        let Some(Ok(reference)) = self.build(assignment, program, launcher)? else { return Ok(()) };
        let played = play(reference)?;
        if is_short_of_disk && played.judgement.share == Share::NONE {
            Err(Error::harness("the disk is nearly full, and the reference fails too")
                .help(FREE_SOME_SPACE))
        } else if could_not_run(&played) {
            let message = format!(
                "the reference cannot run on this machine either: it {}",
                what_stopped(&played)
            );
            Err(Error::harness(message)
                .help(format!("install what it needs, or raise [limits]; `exerciser verify` shows more of the case `{case}`")))
        } else if has_wrong_reply(&played) {
            Err(Error::harness(format!(
                "the reference's calls no longer give what the case `{case}` expects"
            ))
            .help("staff should run `exerciser verify`, and then `exerciser review`"))
        } else {
            self.passed().insert(key);
            Ok(())
        }
    }

    /// `None` if the assignment has no reference.
    fn build(
        &self,
        assignment: &Assignment,
        program: usize,
        launcher: &Launcher,
    ) -> Result<Option<std::result::Result<&Executable, NotBuilt>>> {
        if let Some(executable) = self.built[program].get() {
            return Ok(Some(Ok(executable)));
        }
        let Some(reference) = Reference::find(assignment, launcher)? else { return Ok(None) };
        let built = Plan::new(assignment, program, &reference.submission)?.build(launcher)?;
        Ok(Some(built.map(|executable| self.built[program].get_or_init(|| executable))))
    }

    fn passed(&self) -> MutexGuard<'_, BTreeSet<(String, u32)>> {
        self.passed.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A student may read this, so it gives away nothing of a hidden case.
fn what_stopped(Played { run, .. }: &Played) -> String {
    match (missing_package(&run.said()), &run.exception) {
        (Some(name), _) => format!("needs {}, which is not installed", quote(name)),
        (None, Some(exception)) => format!("crashes with {}", quote(&exception.name)),
        _ if was_left_out(run) => "skips a test, or gives no result for it".to_owned(),
        (None, None) => what_happened(BadEnding::Abnormal(run.outcome), run),
    }
}

fn was_left_out(run: &Recording) -> bool {
    run.test
        .as_ref()
        .is_some_and(|test| matches!(test.result, TestResult::Skipped | TestResult::Absent))
}

pub fn is_short_of_disk(assignment: &Assignment, launcher: &Launcher) -> bool {
    launcher.free_space() < assignment.limits.disk
}

/// How a value is written is up to our driver and the machine's libraries, so it may have changed since the
/// case was recorded.
pub fn has_wrong_reply(played: &Played) -> bool {
    matches!(&played.judgement.fault, Some(Fault::Output(difference)) if difference.nature == Nature::Reply)
        && played.judgement.unsure.is_empty()
}

/// Whether it failed by a crash, a limit or something that is not installed. Wrong output alone says
/// nothing of the machine, and the reference may only be older than its cases.
pub fn could_not_run(played: &Played) -> bool {
    match played.judgement.fault {
        None => false,
        Some(Fault::Ending(BadEnding::Uncaught, _)) => true,
        Some(Fault::Ending(BadEnding::Abnormal(outcome), _)) if outcome != Outcome::StillAsking => {
            true
        }
        Some(_) => {
            matches!(played.run.outcome, Outcome::Exited(126..))
                || was_left_out(&played.run)
                || missing_package(&played.run.said()).is_some()
        }
    }
}
