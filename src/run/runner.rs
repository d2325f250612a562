//! One program of one submission, which is built and run only for what has not been recorded.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Launch, Player, Recordings, RunConfig};
use crate::build::{
    BuildSummary, Built, Executable, NotBuilt, Plan, Unsanitized, Variables, sanitize,
};
use crate::dialogue::{Input, Outcome, Recording, TestResult};
use crate::error::{Error, Result};
use crate::fingerprint::Fingerprint;
use crate::sys::Worker;

type Sanitized = std::result::Result<Executable, Unsanitized>;

pub struct Runner<'a> {
    pub plan: Plan<'a>,
    /// With the plan's fingerprint, which is a part of every key.
    recordings: Option<(&'a Recordings, Fingerprint)>,
    /// Each build is made when it is first needed.
    plain: OnceLock<Result<Built>>,
    sanitized: OnceLock<Result<Sanitized>>,
    spoilt: OnceLock<Result<Sanitized>>,
    zeroed: OnceLock<Result<Sanitized>>,
    reseeded: OnceLock<Result<Option<Executable>>>,
    /// The runs of tests that were played together, by their requests.
    ahead: Mutex<HashMap<Fingerprint, Recording>>,
    /// The processor time for each run, if no mark rests on them, so that a hang need not be waited out.
    trial_time: Option<Duration>,
}

/// One run that is wanted.
pub struct Request<'a> {
    pub purpose: Purpose<'a>,
    /// `None` for the plain build.
    pub sanitized: Option<Variables>,
    pub player: &'a dyn Player,
    pub config: RunConfig,
    pub seed: u32,
}

/// Each has the name of its case. Two cases never share a recording, so a program that does not
/// repeat itself is judged again on the very runs that it was first judged on.
#[derive(Clone, Copy, Hash)]
pub enum Purpose<'a> {
    Marking(&'a str),
    Diagnosis(&'a str),
    /// To see whether it is right once it has the reads that it wants. Each way has a number of its own.
    Obliging(&'a str, usize),
    /// To see what the sandbox refuses.
    Watching(&'a str),
    /// To see whether it goes the same way again. Each has a number of its own.
    Repeating(&'a str, usize),
}

impl<'a> Purpose<'a> {
    fn case(self) -> &'a str {
        match self {
            Self::Marking(case) | Self::Diagnosis(case) | Self::Watching(case) => case,
            Self::Obliging(case, _) | Self::Repeating(case, _) => case,
        }
    }
}

impl<'a> Runner<'a> {
    pub fn new(plan: Plan<'a>, recordings: Option<&'a Recordings>) -> Self {
        Self {
            recordings: recordings.map(|recordings| (recordings, plan.fingerprint())),
            plan,
            plain: OnceLock::new(),
            sanitized: OnceLock::new(),
            spoilt: OnceLock::new(),
            zeroed: OnceLock::new(),
            reseeded: OnceLock::new(),
            ahead: Mutex::default(),
            trial_time: None,
        }
    }

    pub fn for_trial(plan: Plan<'a>, time: Duration) -> Self {
        Self { trial_time: Some(time), ..Self::new(plan, None) }
    }

    /// For trials of a copy of its own build.
    pub fn for_trial_of(&self, mut executable: Executable, time: Duration) -> Self {
        if self.trial_time.is_none() {
            executable.start_up /= 4;
        }
        Self { plain: Ok(Ok(executable)).into(), ..Self::for_trial(self.plan.clone(), time) }
    }

    /// What the plain build comes to.
    pub fn build(&self, worker: &Worker) -> Result<std::result::Result<BuildSummary, NotBuilt>> {
        let key = Fingerprint::of(&"plain build");
        let outcome = match self.find(key) {
            Some(recorded) => recorded,
            None => self
                .plain(worker)?
                .as_ref()
                .map(|built| built.summary.clone())
                .map_err(Clone::clone),
        };
        if !outcome.as_ref().is_err_and(NotBuilt::may_lack_a_package) {
            self.keep(key, &outcome);
        }
        Ok(outcome)
    }

    /// Whether it has been built in this marking, and not only found in the recordings.
    pub fn has_built(&self) -> bool {
        self.plain.get().is_some()
    }

    /// Whether it has been built, and its runs can share a runtime.
    pub fn is_hosted(&self) -> bool {
        matches!(self.plain.get(), Some(Ok(Ok(executable))) if executable.hosted.is_some())
    }

    /// Whether this case has been run in this marking.
    pub fn has_run(&self, case: &str) -> bool {
        self.recordings.is_none_or(|(recordings, _)| recordings.has_run(case))
    }

    pub fn has_recorded(&self, request: &Request<'_>) -> bool {
        self.find::<Recording>(request.fingerprint()).is_some()
    }

    /// Why there is no such build, if there is none.
    pub fn unsanitized(
        &self,
        variables: Variables,
        worker: &Worker,
    ) -> Result<Option<Unsanitized>> {
        let key = Fingerprint::of(&("sanitized build", variables));
        let obstacle = match self.find(key) {
            Some(recorded) => recorded,
            None => self.sanitized(variables, worker)?.as_ref().err().copied(),
        };
        // What the machine lacks may be installed before the next marking.
        if obstacle != Some(Unsanitized::NotAvailable) {
            self.keep(key, &obstacle);
        }
        Ok(obstacle)
    }

    /// The build that is asked for must be one that can be made.
    pub fn run(&self, request: &Request<'_>, worker: &Worker) -> Result<Recording> {
        let Some((recordings, _)) = self.recordings else { return self.run_now(request, worker) };
        let key = request.fingerprint();
        let mut run = match self.find(key) {
            Some(recorded) if would_type_the_same(request.player, &recorded)? => recorded,
            _ => {
                if let Purpose::Marking(case) = request.purpose {
                    recordings.note_run_of(case);
                }
                self.run_now(request, worker)?
            }
        };
        // What it started with may be large, and is the player's to give.
        run.start = Arc::default();
        // A busy machine is no fact about the program.
        if run.test.as_ref().is_none_or(|test| test.result != TestResult::Starved) {
            self.keep(key, &run);
        }
        run.start = request.player.start();
        Ok(run)
    }

    /// Plays in one go those of these tests that have not been recorded. They must all have one seed and one
    /// configuration. Each is kept for when it is asked for.
    pub fn play_together(
        &self,
        requests: &[Request<'_>],
        worker: &Worker,
    ) -> Result<Vec<TestResult>> {
        let new: Vec<_> = requests.iter().filter(|request| !self.has_recorded(request)).collect();
        let Some(first) = new.first() else { return Ok(Vec::new()) };
        let starts: Vec<_> = new.iter().map(|request| request.player.start()).collect();
        let runs = self.launch(first, worker)?.play_together(&starts, worker.launcher()?)?;
        let results = runs
            .iter()
            .map(|run| run.as_ref().and_then(|run| run.test.as_ref()).map(|test| test.result));
        let results = results.map(Option::unwrap_or_default).collect();
        let runs =
            new.iter().zip(runs).filter_map(|(request, run)| Some((request.fingerprint(), run?)));
        self.ahead().extend(runs);
        Ok(results)
    }

    fn ahead(&self) -> MutexGuard<'_, HashMap<Fingerprint, Recording>> {
        self.ahead.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn launch(&self, request: &Request<'_>, worker: &Worker) -> Result<Launch<'_>> {
        let executable = self.executable(request.sanitized, worker)?;
        let is_public = |name: &str| {
            self.plan.assignment.cases().any(|(_, case)| case.public && case.name == name)
        };
        let mut launch = Launch {
            executable,
            is_hidden: executable.hosted.is_some() && !is_public(request.purpose.case()),
            config: request.config,
            seed: request.seed,
            reads: None,
        };
        if let Some(time) = self.trial_time {
            launch.config.hurry(time);
        }
        Ok(launch)
    }

    fn run_now(&self, request: &Request<'_>, worker: &Worker) -> Result<Recording> {
        let is_test = self.plan.program().tested.is_some();
        if let Some(run) = is_test.then(|| self.ahead().remove(&request.fingerprint())).flatten() {
            return Ok(run);
        }
        let mut launch = self.launch(request, worker)?;
        if let (Purpose::Repeating(_, number), None) = (request.purpose, request.sanitized) {
            let built = self.reseeded.get_or_init(|| self.plan.build_reseeded(worker.launcher()?));
            if let Some(executable) = built.as_ref().map_err(Error::clone)? {
                launch = Launch { executable, seed: number as u32 + 1, ..launch };
            }
        }
        let launcher = match request.purpose {
            Purpose::Watching(_) => worker.launcher()?.watchful()?,
            _ => worker.launcher()?,
        };
        launch.play(request.player, launcher)
    }

    /// Such a build must be one that can be made. If it cannot now, the machine has changed.
    pub fn executable(&self, sanitized: Option<Variables>, worker: &Worker) -> Result<&Executable> {
        let executable = match sanitized {
            None => self.plain(worker)?.as_ref().ok(),
            Some(variables) => self.sanitized(variables, worker)?.as_ref().ok(),
        };
        executable.ok_or_else(|| {
            Error::harness("a program that was built in an earlier run no longer builds")
                .help("check the free disk space, and that its libraries are still installed")
        })
    }

    fn plain(&self, worker: &Worker) -> Result<&Built> {
        let built = self.plain.get_or_init(|| {
            let mut built = self.plan.build(worker.launcher()?)?;
            if let (Ok(executable), true) = (&mut built, self.trial_time.is_some()) {
                executable.start_up /= 4;
            }
            Ok(built)
        });
        built.as_ref().map_err(Error::clone)
    }

    fn sanitized(&self, variables: Variables, worker: &Worker) -> Result<&Sanitized> {
        let place = match variables {
            Variables::AsFound => &self.sanitized,
            Variables::Spoilt | Variables::SpoiltAndChecked => &self.spoilt,
            Variables::Zeroed => &self.zeroed,
        };
        let built = place.get_or_init(|| sanitize(&self.plan, variables, worker.launcher()?));
        built.as_ref().map_err(Error::clone)
    }

    fn find<T: DeserializeOwned>(&self, key: Fingerprint) -> Option<T> {
        let (recordings, plan) = self.recordings?;
        recordings.find((plan, key))
    }

    fn keep(&self, key: Fingerprint, outcome: &impl Serialize) {
        if let Some((recordings, plan)) = self.recordings {
            recordings.keep((plan, key), outcome);
        }
    }
}

impl Request<'_> {
    /// The typed lines are not in it, since a referee chooses them as the run goes.
    fn fingerprint(&self) -> Fingerprint {
        let Self { purpose, sanitized, player, config, seed } = self;
        let wanted = (player.start(), player.files(), player.output_size());
        Fingerprint::of(&(purpose, sanitized, seed, wanted, format!("{config:?}")))
    }
}

/// Whether `player`, shown the recorded output, would type just what was typed then.
fn would_type_the_same(player: &dyn Player, run: &Recording) -> Result<bool> {
    for (index, exchange) in run.exchanges.iter().enumerate().skip(1) {
        if player.reply(&run.exchanges[..index])? != exchange.typed {
            return Ok(false);
        }
    }
    let was_refused_more =
        run.outcome == Outcome::StillAsking && run.inputs().last() != Some(&Input::End);
    Ok(!was_refused_more || player.reply(&run.exchanges)?.is_none())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::Scripted;
    use crate::testing::{recording, transcript};

    #[test]
    fn a_recording_serves_only_a_player_who_would_type_the_same() {
        let recorded = transcript("> 1\n> 2\n= stop");
        for (body, outcome, serves) in [
            ("| other words\n> 1\n> 2\n= exit", Outcome::StillAsking, true),
            ("> 1\n> 3\n= stop", Outcome::Exited(0), false),
            ("> 1\n= stop", Outcome::Exited(0), false),
            ("> 1\n> 2\n> 3\n= stop", Outcome::StillAsking, false),
            ("> 1\n> 2\n> 3\n= stop", Outcome::Exited(0), true),
        ] {
            let run = recording(&recorded, &["", "", ""], outcome);
            let player = Scripted::from(transcript(body));
            assert_eq!(would_type_the_same(&player, &run).unwrap(), serves, "{body}");
        }
    }
}
