//! Finding the cause of a failure by mending each suspect line in a copy, and seeing whether the case
//! then passes. No mark changes.

use super::loops::was_looping;
use crate::error::Result;
use crate::judge::{Judgement, Share, SlipKind};
use crate::language::{Classic, Suspect};
use crate::mark::builds::BuiltProgram;
use crate::mark::play::{Circumstances, batches, play_case};
use crate::mark::selection::Chosen;
use crate::mark::{Builds, Examiner};
use crate::results::{Finding, Hint, Mistake, Row, Verdict, failures};
use crate::submission::SourceFile;
use crate::sys::{Worker, share_out};

/// A program with more causes of failure than this has given its author enough to go on.
const MOST_CAUSES: usize = 2;
/// A mend that passes one case by luck is caught by this many others.
const MOST_CONFIRMING: usize = 12;
const FEWEST_CONFIRMING: usize = 3;

/// One mend, in one of the student's files.
struct Trial<'a> {
    file: &'a SourceFile,
    suspect: Suspect,
}

pub struct Trials<'a> {
    pub examiner: &'a Examiner<'a>,
    pub chosen: &'a Chosen<'a>,
    pub builds: &'a Builds<'a>,
}

impl Trials<'_> {
    pub fn find_causes(&self, rows: &mut [Row], workers: &mut [Worker]) -> Result<()> {
        let mut tried: Vec<String> = Vec::new();
        for _ in 0..MOST_CAUSES {
            let Some((example, alike)) = unexplained(rows, &tried) else { break };
            let found = self.first_mend(example, rows, workers)?;
            tried.extend(alike.iter().cloned());
            // What could not be found for one failure would take as long not to find for the next.
            let Some((hint, mended)) = found else { break };
            for row in rows.iter_mut().filter(|row| {
                mended.contains(&row.name) || alike.contains(&row.name) && is_alike_enough(&hint)
            }) {
                row.diagnosis.hints = vec![hint.clone()];
            }
        }
        Ok(())
    }

    /// The hint, and the names of the rows that its mend was seen to pass.
    fn first_mend(
        &self,
        example: &Row,
        rows: &[Row],
        workers: &mut [Worker],
    ) -> Result<Option<(Hint, Vec<String>)>> {
        let program = self.builds.get(example.program);
        let mut trials = worth_trying(program, example);
        trials.retain(|trial| can_be_trusted(trial.suspect.classic, example, rows));
        // The cases that would show a mend to be wrong may be among those that were left out.
        if self.chosen.is_partial && self.chosen.cases.len() <= FEWEST_CONFIRMING {
            trials.retain(|trial| trial.suspect.classic.is_telling());
        }
        for batch in trials.chunks(workers.len().min(4)) {
            let outcomes = share_out(workers, batch, |worker, trial| {
                Ok(self.mended_by(trial, example, rows, worker))
            })?;
            if let Some((trial, mended)) =
                batch.iter().zip(outcomes).find_map(|(trial, it)| Some((trial, it?)))
            {
                let spot = program.listing.spot_in(&trial.file.name, trial.suspect.at);
                return Ok(Some((
                    Hint { mistake: Mistake::Classic(trial.suspect.classic), spot },
                    mended,
                )));
            }
        }
        Ok(None)
    }

    /// `None` unless the example passes, and no case that passed now fails. A mend that could be made
    /// anywhere must pass every case that it is tried on.
    fn mended_by(
        &self,
        trial: &Trial<'_>,
        example: &Row,
        rows: &[Row],
        worker: &Worker,
    ) -> Option<Vec<String>> {
        let text = trial.file.parsed.as_ref()?.source.edited(trial.suspect.edits.clone());
        let edited = self.builds.edited(example.program, &[(&trial.file.name, text)], worker)?;
        if !self.is_mended(example, &edited, worker) {
            return None;
        }
        let others = rows.iter().filter(|row| {
            row.program == example.program && row.played().is_some() && row.name != example.name
        });
        let (lost, kept): (Vec<_>, Vec<_>) = others
            .filter(|row| row.verdict() != Verdict::Advice)
            .partition(|row| row.verdict() != Verdict::Pass);
        let names: Vec<_> = spread(&kept).chain(spread(&lost)).map(|row| &row.name).collect();
        let cases =
            self.chosen.cases.iter().copied().filter(|(_, case)| names.contains(&&case.name));
        for batch in batches(cases, &edited) {
            batch.play(self.examiner, &edited, Circumstances::default(), worker).ok()?;
        }
        if !spread(&kept)
            .all(|row| self.judge(row, &edited, worker).is_some_and(|it| it.share == Share::ALL))
        {
            return None;
        }
        let mut mended = vec![example.name.clone()];
        for row in spread(&lost) {
            if self.is_mended(row, &edited, worker) {
                mended.push(row.name.clone());
            } else if row.went_wrong() && trial.suspect.classic.may_pass_by_luck() {
                return None;
            }
        }
        Some(mended)
    }

    /// Whether its fault is gone, or if it had none, its worst slip.
    fn is_mended(&self, row: &Row, edited: &Builds<'_>, worker: &Worker) -> bool {
        let Some(after) = self.judge(row, edited, worker) else { return false };
        let is_better = row.played().is_some_and(|before| {
            after.share > before.judgement.share
                || after.slips.len() < before.judgement.slips.len() && !row.went_wrong()
        });
        // Text at the wrong time, or in other words, is what several of these mistakes cause.
        let is_clean = after.slips.iter().all(|slip| !slip.kind.is_of_time());
        after.fault.is_none() && is_better && is_clean
    }

    fn judge(&self, row: &Row, edited: &Builds<'_>, worker: &Worker) -> Option<Judgement> {
        let (group, case) = self.chosen.cases.iter().find(|(_, case)| case.name == row.name)?;
        let take = play_case(self.examiner, group, case, edited, Circumstances::default(), worker);
        match take.ok()?.at_a_glance {
            Finding::Played(played) => Some(played.judgement),
            _ => None,
        }
    }
}

/// A mend that may pass by luck needs other cases to confirm it, and must not displace what is surer:
/// the course's own hint, or for the vaguest, the line of a crash.
fn can_be_trusted(classic: Classic, example: &Row, rows: &[Row]) -> bool {
    let played = rows.iter().filter(|row| row.program == example.program && row.played().is_some());
    let has_hint = example.hint.is_some() || example.played().is_some_and(|it| it.remark.is_some());
    let is_outweighed = has_hint || classic.is_everywhere() && example.bug().is_some();
    !classic.may_pass_by_luck() || played.count() > FEWEST_CONFIRMING && !is_outweighed
}

/// A mend that was confirmed on every case tried stands for the rest of its failure too.
fn is_alike_enough(hint: &Hint) -> bool {
    matches!(hint.mistake, Mistake::Classic(classic) if classic.may_pass_by_luck())
}

/// Up to [`MOST_CONFIRMING`] of them, from all over the list.
fn spread<'a>(rows: &[&'a Row]) -> impl Iterator<Item = &'a Row> {
    rows.iter().copied().step_by(rows.len().div_ceil(MOST_CONFIRMING).max(1))
}

/// An example of the commonest failure that has no sure hint, and the names of all its rows. With no
/// failure, a case whose output came at the wrong time or in other words will do.
fn unexplained<'a>(rows: &'a [Row], tried: &[String]) -> Option<(&'a Row, Vec<String>)> {
    let open = rows.iter().filter(|row| {
        let is_explained =
            row.diagnosis.hints.iter().any(|hint| {
                !matches!(hint.mistake, Mistake::UnflushedPrompt(_) | Mistake::WrongOrder)
            });
        row.played().is_some()
            && row.doubt_of_cause().is_none()
            && !is_explained
            && !tried.contains(&row.name)
    });
    let all = failures(open.clone().filter(|row| row.verdict() == Verdict::Fail));
    if let Some(failure) = all.iter().rev().max_by_key(|failure| failure.rows.len()) {
        return Some((
            failure.example(),
            failure.rows.iter().map(|row| row.name.clone()).collect(),
        ));
    }
    let slipped = open.filter(|row| row.verdict() == Verdict::Slip);
    let slipped: Vec<_> = slipped
        .filter(|row| {
            row.slips().iter().any(|slip| slip.kind.is_of_time() || slip.kind == SlipKind::Wording)
        })
        .collect();
    Some((*slipped.first()?, slipped.iter().map(|row| row.name.clone()).collect()))
}

/// The likeliest first, and only so many that a student does not wait long.
fn worth_trying<'a>(program: &'a BuiltProgram<'_>, example: &Row) -> Vec<Trial<'a>> {
    let plan = &program.runner.plan;
    let files = plan.sources().map(|it| it.in_use(plan.program().is_library())).unwrap_or_default();
    let mut trials = Vec::new();
    for file in files {
        let suspects = file.parsed.as_ref().map(|it| it.suspects()).unwrap_or_default();
        trials.extend(with_habits(suspects).into_iter().map(|suspect| Trial { file, suspect }));
    }
    let is_hang = example.played().is_some_and(|played| played.run.outcome.is_hang());
    trials.retain(|trial| match trial.suspect.classic {
        Classic::NeverAdvances => was_looping(example),
        // Its result may be in a prompt, where it is only a slip.
        Classic::AddsToText => true,
        other => example.went_wrong() || other.is_telling(),
    });
    // The function that was called or that crashed comes first, and then the lines just before a crash.
    let known = example.bug().and_then(|bug| bug.spot()).or(example
        .diagnosis
        .called
        .first()
        .map(|it| &it.spot));
    trials.sort_by_key(|trial| {
        let is_elsewhere = known.is_some_and(|spot| {
            !program.listing.shares_function(spot, &trial.file.name, trial.suspect.at)
        });
        (is_elsewhere && !trial.suspect.classic.is_telling(), trial.suspect.classic)
    });
    // A course's own command may take many seconds to build for.
    let language = plan.program().language.filter(|_| plan.program().test_command().is_none());
    let mut most = language.map_or(0, |language| language.most_trials());
    if is_hang {
        // Each that does not mend it must be waited for.
        trials.sort_by_key(|trial| {
            !trial.suspect.classic.is_telling()
                && !matches!(trial.suspect.classic, Classic::NeverAdvances | Classic::OutsideLoop)
        });
        most /= 3;
    }
    // In a long program, the few that there is time for would be too unlikely to be the one.
    if trials.len() > 3 * most && known.is_none() {
        trials.retain(|trial| !trial.suspect.classic.is_everywhere());
    }
    trials.truncate(most);
    trials
}

/// After the suspects of each habit, one more that mends them all at once.
fn with_habits(mut suspects: Vec<Suspect>) -> Vec<Suspect> {
    const MOST_ALONE: usize = 3;
    suspects.sort_by_key(|suspect| suspect.classic);
    let mut all = Vec::new();
    for alike in suspects.chunk_by(|first, second| first.classic == second.classic) {
        if !alike[0].classic.is_habit() || alike.len() == 1 {
            all.extend_from_slice(alike);
            continue;
        }
        // One place may have several mends, such as `int` and `float`.
        let places: Vec<_> = alike.chunk_by(|first, second| first.at == second.at).collect();
        all.extend(
            places
                .iter()
                .take(MOST_ALONE * places[0].len())
                .flat_map(|mends| mends.iter().cloned()),
        );
        for choice in (0..places[0].len()).filter(|_| places.len() > 1) {
            let edits =
                places.iter().filter_map(|mends| mends.get(choice)).flat_map(|it| it.edits.clone());
            all.push(Suspect { edits: edits.collect(), ..alike[0].clone() });
        }
    }
    all
}
