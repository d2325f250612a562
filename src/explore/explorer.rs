//! The search itself: batches of trials, until the budget is spent or nothing shorter can be found.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::subject::{Subject, lines_to_fault};
use super::{Search, Trial};
use crate::assignment::{Credit, Total};
use crate::dialogue::Transcript;
use crate::error::{Error, Result};
use crate::judge::{SlipDetail, SlipKind};
use crate::mark::{Builds, Examiner, Progress, explain_crashes, score_alone};
use crate::results::{Finding, Judged, Note, Played, Row};
use crate::submission::Submission;
use crate::sys::{Launcher, Worker, share_out};

/// The runs of a C program that a search may make, unless it tries everything.
const BUDGET: usize = 8000;
/// How much longer such a search looks for a shorter fault, once it has one.
const RUNS_AFTER_A_FAULT: usize = 500;

#[derive(Default)]
pub struct Exploration {
    pub title: String,
    pub coverage: String,
    pub is_exhaustive: bool,
    pub notes: Vec<Note>,
    /// Each run that was right but for slips.
    pub with_slips: Vec<Row>,
    /// The shortest dialogue that is wrong, or else the failed build.
    pub fault: Option<Row>,
    pub as_case: Option<NewCase>,
}

/// What it would take to test for a fault from now on.
pub enum NewCase {
    Snapshot(Transcript),
    Goal(String),
}

pub fn explore(
    examiner: &Examiner<'_>,
    workers: &mut [Worker],
    progress: Progress<'_>,
    submission: &Submission,
    program: usize,
    search: &mut dyn Search,
) -> Result<Exploration> {
    let builds = Builds::make(examiner.assignment, [program].into(), submission, None, workers)?;
    let mut found = Exploration {
        title: examiner.assignment.title.clone(),
        is_exhaustive: search.size().is_some(),
        notes: builds.notes(),
        ..Exploration::default()
    };
    let built = builds.get(program);
    if let Err(why) = &built.outcome {
        let mut row = row(examiner, "build", program, Finding::NotBuilt(why.clone()));
        builds.diagnose(&mut row);
        return Ok(Exploration { fault: Some(row), ..found });
    }
    let subject =
        Subject { examiner, program, executable: built.runner.executable(None, &workers[0])? };
    let mut explorer = Explorer::new(subject, search, &builds, program);
    while explorer.run_batch(workers)? {
        let all = explorer.search.size().unwrap_or(explorer.last_run);
        progress(explorer.runs.min(all), all);
    }
    let Explorer { search, shortest, right_runs, with_slips, .. } = explorer;
    found.coverage = search.coverage();
    found.with_slips = with_slips;
    let Some(played) = shortest else {
        return if right_runs == 0 { Err(nothing_compared()) } else { Ok(found) };
    };
    found.as_case = as_case(&played, search, workers[0].launcher()?)?;
    let mut row =
        row(examiner, "the shortest dialogue found", program, Finding::Played(played.into()));
    builds.diagnose(&mut row);
    explain_crashes(std::slice::from_mut(&mut row), &builds, workers)?;
    Ok(Exploration { fault: Some(row), ..found })
}

fn row(examiner: &Examiner<'_>, name: &str, program: usize, finding: Finding) -> Row {
    let judged = Judged::new("explore", "", program, Credit::Earns(Total::Main), finding);
    score_alone(Judged { name: name.to_owned(), ..judged }, &examiner.policy)
}

fn nothing_compared() -> Error {
    Error::input("no dialogue could be compared, since the reference fails on each or does not repeat itself")
        .help("run `exerciser verify` on the assignment, and check its [[inputs]]")
}

struct Explorer<'a> {
    subject: Subject<'a>,
    search: &'a mut dyn Search,
    builds: &'a Builds<'a>,
    program: usize,
    runs: usize,
    right_runs: usize,
    /// No batch starts after this many runs, unless the search tries everything.
    last_run: usize,
    shortest: Option<Played>,
    with_slips: Vec<Row>,
    slips_seen: BTreeSet<(SlipKind, SlipDetail)>,
}

impl<'a> Explorer<'a> {
    fn new(
        subject: Subject<'a>,
        search: &'a mut dyn Search,
        builds: &'a Builds<'a>,
        program: usize,
    ) -> Self {
        Self {
            last_run: BUDGET / subject.slowness(),
            subject,
            search,
            builds,
            program,
            runs: 0,
            right_runs: 0,
            shortest: None,
            with_slips: Vec::new(),
            slips_seen: BTreeSet::new(),
        }
    }

    /// `false` if the search is over.
    fn run_batch(&mut self, workers: &mut [Worker]) -> Result<bool> {
        if self.search.size().is_none() && self.runs >= self.last_run {
            return Ok(false);
        }
        let shorter_than = self.shortest.as_ref().map(lines_to_fault);
        let trials = self.search.next(shorter_than);
        self.runs += trials.len();
        for played in self.run_until_news(&trials, shorter_than, workers)? {
            if played.judgement.fault.is_none() {
                self.take_right_run(played);
                continue;
            }
            // Each further hang would take a whole time limit.
            let runs_left = if played.run.outcome.is_hang() { 0 } else { RUNS_AFTER_A_FAULT };
            self.last_run = self.last_run.min(self.runs + runs_left);
            if is_shorter_fault(&played, shorter_than) {
                self.shortest =
                    Some(self.subject.shrink(played, self.search, workers[0].launcher()?)?);
            }
        }
        Ok(!trials.is_empty())
    }

    /// The fair runs, as far as the first that is a shorter fault or that ends the search. What
    /// follows is dropped even if it has run, so the number of jobs changes nothing.
    fn run_until_news(
        &self,
        trials: &[Trial],
        shorter_than: Option<usize>,
        workers: &mut [Worker],
    ) -> Result<Vec<Played>> {
        let Self { subject, search, .. } = self;
        let stops_at_a_hang = search.size().is_none();
        let first_news = AtomicUsize::new(usize::MAX);
        let numbered: Vec<_> = trials.iter().enumerate().collect();
        let runs = share_out(workers, &numbered, |worker, &(index, trial)| {
            if index > first_news.load(Ordering::Relaxed) {
                return Ok(None);
            }
            let played = subject.run_trial(&**search, trial, worker.launcher()?)?;
            if let Some(played) = &played
                && played.judgement.fault.is_some()
                && (is_shorter_fault(played, shorter_than)
                    || stops_at_a_hang && played.run.outcome.is_hang())
            {
                first_news.fetch_min(index, Ordering::Relaxed);
            }
            Ok(played)
        })?;
        Ok(runs.into_iter().take(first_news.into_inner().saturating_add(1)).flatten().collect())
    }

    fn take_right_run(&mut self, played: Played) {
        self.right_runs += 1;
        self.search.saw(&played.run);
        if played.judgement.slips.is_empty() {
            return;
        }
        let seen_before = self.slips_seen.len();
        self.slips_seen.extend(played.judgement.slips.iter().map(|slip| slip.identity()));
        let mut row = row(self.subject.examiner, "", self.program, Finding::Played(played.into()));
        // A report shows only the first run that has each slip.
        if self.slips_seen.len() > seen_before {
            self.builds.diagnose(&mut row);
        }
        row.abridge();
        self.with_slips.push(row);
    }
}

fn is_shorter_fault(played: &Played, shorter_than: Option<usize>) -> bool {
    shorter_than.is_none_or(|lines| lines_to_fault(played) < lines)
}

fn as_case(played: &Played, search: &dyn Search, launcher: &Launcher) -> Result<Option<NewCase>> {
    if let Some(goal) = search.goal(&played.run) {
        return Ok(Some(NewCase::Goal(goal)));
    }
    let Some(tester) = search.tester(&Trial::repeating(&played.run, usize::MAX), launcher)? else {
        return Ok(None);
    };
    Ok(Some(NewCase::Snapshot(tester.expect(&played.run)?.transcript.into_owned())))
}
