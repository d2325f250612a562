//! Searching for a dialogue that a submission gets wrong, and making it as short as it can be.

mod improvise;
mod shrink;
mod vocabulary;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

pub use improvise::Improviser;

use crate::build::{Executable, Submission};
use crate::dialogue::{Input, Recording, Start, Transcript};
use crate::error::{Error, Result};
use crate::judge::{Comparison, Fault, Place, Slip};
use crate::mark::{Builds, Examiner, Finding, Played, Progress, Row, explain_crashes};
use crate::run::Player;
use crate::sys::{Launcher, Worker, share_out};

/// A way to choose dialogues, and to know what each should be.
pub trait Search: Sync {
    /// The next dialogues to try, or none at the end. Once a fault has been found, only those of
    /// under `shorter_than` typed lines are of use.
    fn next(&mut self, shorter_than: Option<usize>) -> Vec<Trial>;

    /// `None` if no right answer is known for this trial.
    fn player(&self, trial: &Trial, launcher: &Launcher) -> Result<Option<Box<dyn Player + '_>>>;

    /// After a fault: whether a right program passes with this player. One whose reference does not
    /// repeat itself may not.
    fn confirms(&self, _player: &dyn Player, _seed: u32, _: &Launcher) -> Result<bool> {
        Ok(true)
    }

    /// What a pinned `rand()` starts from.
    fn pinned_seed(&self, trial: &Trial) -> u32 {
        trial.seed
    }

    /// Is shown each run of [`Self::next`]'s trials that was right.
    fn saw(&mut self, run: &Recording);

    /// What the runs so far have covered, such as "412 dialogues".
    fn coverage(&self) -> String;

    /// How many trials there are, if it tries everything. It then has no budget.
    fn size(&self) -> Option<usize> {
        None
    }

    /// Lines that might do in place of this one, the simplest first.
    fn simpler(&self, _line: &Input) -> Vec<Input> {
        Vec::new()
    }

    fn comparison(&self) -> Option<Comparison> {
        None
    }

    /// For a program that makes its own choices: a referee's goal that leads to this run's fault.
    fn goal(&self, _run: &Recording) -> Option<String> {
        None
    }
}

#[derive(Clone, Default)]
pub struct Trial {
    pub start: Arc<Start>,
    /// With none, the search decides as the run goes.
    pub inputs: Option<Vec<Input>>,
    /// For those decisions.
    pub seed: u32,
}

pub struct Exploration {
    pub title: String,
    pub coverage: String,
    pub is_exhaustive: bool,
    pub notes: Vec<String>,
    /// Each distinct slip, the first run that had it, and how many did.
    pub slips: Vec<(Slip, Arc<Row>, usize)>,
    /// The shortest dialogue that is wrong, or else the failed build.
    pub fault: Option<Row>,
    pub as_case: Option<NewCase>,
}

/// What it would take to test for a fault from now on.
pub enum NewCase {
    Snapshot(Transcript),
    Goal(String),
}

const BUDGET: Duration = Duration::from_secs(10);
/// How much longer a search with a budget looks for a shorter fault, once it has one.
const RUNS_AFTER_A_FAULT: usize = 500;

/// One program on trial.
struct Court<'a> {
    examiner: &'a Examiner<'a>,
    executable: &'a Executable,
}

impl Court<'_> {
    fn hear(
        &self,
        search: &dyn Search,
        trial: &Trial,
        launcher: &Launcher,
    ) -> Result<Option<Played>> {
        let Some(player) = search.player(trial, launcher)? else { return Ok(None) };
        let seed = search.pinned_seed(trial);
        let played =
            self.examiner.run(self.executable, &*player, seed, search.comparison(), launcher)?;
        let is_fair =
            played.judgement.fault.is_none() || search.confirms(&*player, seed, launcher)?;
        Ok(is_fair.then_some(played))
    }
}

pub fn explore(
    examiner: &Examiner<'_>,
    workers: &mut [Worker],
    progress: Progress<'_>,
    submission: &Submission,
    program: usize,
    search: &mut dyn Search,
) -> Result<Exploration> {
    let builds = Builds::make(examiner.assignment, [program].into_iter(), submission, workers)?;
    builds.check_recipes(workers[0].launcher()?)?;
    let row = |name, finding| Row { name, ..builds.row(program, "explore", "", finding) };
    let mut found = Exploration {
        title: examiner.assignment.title.clone(),
        coverage: String::new(),
        is_exhaustive: search.size().is_some(),
        notes: builds.notes(),
        slips: Vec::new(),
        fault: None,
        as_case: None,
    };
    let executable = match &builds.get(program).result {
        Ok(executable) => executable,
        Err(why) => {
            return Ok(Exploration {
                fault: Some(row("build".into(), Finding::NotBuilt(why.clone()))),
                ..found
            });
        }
    };
    let (court, started) = (Court { examiner, executable }, Instant::now());
    let (mut shortest, mut runs, mut right_runs, mut last_run) = (None::<Played>, 0, 0, usize::MAX);
    loop {
        let limit = shortest.as_ref().map(lines_to_fault);
        let is_spent = || !found.is_exhaustive && (started.elapsed() > BUDGET || runs >= last_run);
        let trials: Vec<_> = if is_spent() {
            Vec::new()
        } else {
            search.next(limit).into_iter().enumerate().collect()
        };
        if trials.is_empty() {
            break;
        }
        // What follows a new fault is dropped even if it has run, so the number of jobs changes nothing.
        let is_news = |played: &Played| {
            played.judgement.fault.is_some()
                && limit.is_none_or(|limit| lines_to_fault(played) < limit)
        };
        let first_news = AtomicUsize::new(usize::MAX);
        let heard = share_out(workers, &trials, |worker, (index, trial)| {
            let launcher = worker.launcher()?;
            let is_needed = *index < first_news.load(Ordering::Relaxed) && !is_spent();
            let played = if is_needed { court.hear(search, trial, launcher)? } else { None };
            if played.as_ref().is_some_and(is_news) {
                first_news.fetch_min(*index, Ordering::Relaxed);
            }
            Ok(played)
        })?;
        runs += trials.len();
        for played in heard.into_iter().take(first_news.into_inner().saturating_add(1)).flatten() {
            if is_news(&played) {
                last_run = last_run.min(runs + RUNS_AFTER_A_FAULT);
                shortest = Some(shrink::shrink(played, &court, search, workers[0].launcher()?)?);
            } else if played.judgement.fault.is_none() {
                right_runs += 1;
                search.saw(&played.run);
                found.count_slips(row(String::new(), Finding::Played(played.into())));
            }
        }
        let by_clock = (started.elapsed().as_millis() as usize, BUDGET.as_millis() as usize);
        let (done, all) = search.size().map_or(by_clock, |size| (runs, size));
        progress(done.min(all), all);
    }
    found.coverage = search.coverage();
    if shortest.is_none() && right_runs == 0 {
        return Err(Error::input("no dialogue could be compared, since the reference fails on each or does not repeat itself")
            .help("run `exerciser verify` on the assignment, and check its [[inputs]]"));
    }
    if let Some(played) = shortest {
        found.as_case = as_case(&played, search, workers[0].launcher()?)?;
        let mut rows = [row("the shortest dialogue found".into(), Finding::Played(played.into()))];
        explain_crashes(&mut rows, &builds, examiner, workers)?;
        found.fault = rows.into_iter().next();
    }
    Ok(found)
}

impl Exploration {
    fn count_slips(&mut self, row: Row) {
        let row = Arc::new(row);
        for slip in row.played().iter().flat_map(|played| &played.judgement.slips) {
            match self.slips.iter_mut().find(|(seen, ..)| seen.is_same_as(slip)) {
                Some((.., runs)) => *runs += 1,
                None => self.slips.push((slip.clone(), Arc::clone(&row), 1)),
            }
        }
    }
}

/// How many lines were typed before it went wrong.
fn lines_to_fault(played: &Played) -> usize {
    match played
        .judgement
        .fault
        .as_ref()
        .and_then(Fault::difference)
        .map(|difference| &difference.place)
    {
        Some(Place::Stdout { exchange } | Place::Stderr { exchange }) => *exchange,
        _ => played.run.exchanges.len() - 1,
    }
}

impl Trial {
    /// The same again, as far as its first `lines` typed lines.
    fn repeating(run: &Recording, lines: usize) -> Self {
        Self {
            start: Arc::clone(&run.start),
            inputs: Some(run.inputs().take(lines).cloned().collect()),
            seed: run.seed,
        }
    }
}

fn as_case(played: &Played, search: &dyn Search, launcher: &Launcher) -> Result<Option<NewCase>> {
    if let Some(goal) = search.goal(&played.run) {
        return Ok(Some(NewCase::Goal(goal)));
    }
    let player = search.player(&Trial::repeating(&played.run, usize::MAX), launcher)?;
    player.map(|player| player.expected(&played.run).map(NewCase::Snapshot)).transpose()
}
