//! The search for any assignment: new dialogues with the reference, made of what its cases type.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::vocabulary::{Prompt, Vocabulary};
use super::{Search, Trial};
use crate::assignment::{MANIFEST, Script};
use crate::build::{Executable, Reference};
use crate::dialogue::{Ending, Exchange, Input, Outcome, Recording, Start, Transcript, transcribe};
use crate::error::{Error, Result};
use crate::judge::Comparison;
use crate::mark::{Examiner, Standard};
use crate::run::{Player, Scripted, Tester};
use crate::sys::Launcher;
use crate::text::{count, decode, pattern};

const BATCH: usize = 50;
const MOST_BATCHES: usize = 60;
/// It stops when this many batches in a row have brought nothing new.
const MOST_STALE: usize = 4;
const LONGEST: usize = 40;

pub struct Improviser<'a> {
    examiner: &'a Examiner<'a>,
    reference: Executable,
    vocabulary: Vocabulary<'a>,
    starts: Vec<Arc<Start>>,
    /// The exit statuses that some case names.
    statuses: BTreeSet<u8>,
    standard: Standard,
    batches: usize,
    /// The last batch that brought a dialogue which had not been seen.
    last_news: usize,
    /// Each dialogue that was right, by its start and its typed lines.
    seen: BTreeSet<(Vec<String>, Vec<Input>)>,
}

impl<'a> Improviser<'a> {
    pub fn new(examiner: &'a Examiner<'a>, program: usize, launcher: &Launcher) -> Result<Self> {
        let assignment = examiner.assignment;
        let reference = Reference::find(assignment, launcher)?.ok_or_else(|| {
            Error::input(format!("{} has no reference to explore against", assignment.name))
                .help("a student's copy leaves it out, so use `check`; staff can name one in the manifest")
        })?;
        let reference = reference.build(assignment, program, launcher)?;
        let usable: Vec<_> = (assignment.cases())
            .filter(|(group, _)| {
                group.program == program && group.comparison.is_none_or(Comparison::expects_all)
            })
            .filter_map(|(group, case)| match &case.script {
                Script::Snapshot(transcript) if transcript.start.piped.is_none() => {
                    Some((group.comparison, transcript))
                }
                _ => None,
            })
            .collect();
        let cases: Vec<&Transcript> = usable.iter().map(|(_, case)| *case).collect();
        if cases.is_empty()
            || assignment.inputs.is_empty() && cases.iter().all(|case| case.exchanges.len() == 1)
        {
            return Err(Error::input(format!(
                "{}: no transcript types to this program, so there is nothing to explore with",
                assignment.folder.show(MANIFEST)
            ))
            .help("record a case in which lines are typed, and not piped"));
        }
        let mut runs = Vec::new();
        for case in cases.iter().copied().map(Scripted::from) {
            runs.push(examiner.launch(&reference, &case, 1).play(&case, launcher)?.exchanges);
        }
        Ok(Self {
            examiner,
            vocabulary: Vocabulary::new(&cases, &runs, &assignment.inputs),
            starts: cases.iter().map(|case| Arc::clone(&case.start)).collect(),
            statuses: cases.iter().filter_map(|case| named_status(case)).collect(),
            standard: Standard { program, comparison: usable[0].0 },
            reference,
            batches: 0,
            last_news: 0,
            seen: BTreeSet::new(),
        })
    }
}

fn named_status(case: &Transcript) -> Option<u8> {
    if let Ending::Exit(status) = case.ending { status } else { None }
}

impl Search for Improviser<'_> {
    fn next(&mut self, _: Option<usize>) -> Vec<Trial> {
        self.batches += 1;
        if self.batches > MOST_BATCHES.min(self.last_news + MOST_STALE) {
            return Vec::new();
        }
        let numbers = self.batches * BATCH..(self.batches + 1) * BATCH;
        numbers
            .map(|number| Trial {
                start: Arc::clone(&self.starts[number % self.starts.len()]),
                inputs: None,
                seed: number as u32,
            })
            .collect()
    }

    fn tester(&self, trial: &Trial, launcher: &Launcher) -> Result<Option<Box<dyn Tester + '_>>> {
        let chooser = Chooser { vocabulary: &self.vocabulary, trial };
        let launch = self.examiner.launch(&self.reference, &chooser, self.pinned_seed(trial));
        let run = launch.play(&chooser, launcher)?;
        let prompts = Prompt::in_run(&run.exchanges);
        let is_meant = prompts
            .iter()
            .zip(run.inputs())
            .all(|(prompt, input)| self.vocabulary.allows(prompt, input));
        let has_failed = matches!(run.outcome, Outcome::Exited(status @ 1..) if !self.statuses.contains(&status))
            || run.exception.is_some();
        if !is_meant || has_failed {
            return Ok(None);
        }
        let case = transcribe(
            &run,
            self.statuses.contains(&0),
            launch.config.stderr,
            self.standard.comparison.is_none(),
        );
        let Some(mut case) = case else { return Ok(None) };
        self.vocabulary.loosen(&mut case, &prompts);
        if case.ending == Ending::Stop {
            // A right program may write its files later than the reference does.
            case.files.clear();
        }
        Ok(Some(Box::new(Scripted::from(case))))
    }

    fn confirms(&self, tester: &dyn Tester, seed: u32, launcher: &Launcher) -> Result<bool> {
        Ok(self
            .examiner
            .test(&self.reference, tester, seed, self.standard, launcher)?
            .judgement
            .fault
            .is_none())
    }

    fn pinned_seed(&self, _: &Trial) -> u32 {
        // A saved case then needs no seed of its own.
        1
    }

    fn saw(&mut self, run: &Recording) {
        if self.seen.insert((run.start.arguments.clone(), run.inputs().cloned().collect())) {
            self.last_news = self.batches;
        }
    }

    fn coverage(&self) -> String {
        count(self.seen.len(), "different dialogue")
    }

    /// The line with one of its numbers nearer to zero.
    fn simpler(&self, input: &Input) -> Vec<Input> {
        let Input::Line(line) = input else { return Vec::new() };
        let line = decode(line);
        let mut simpler = Vec::new();
        for number in pattern!(r"-?[0-9]+(?:\.[0-9]+)?").find_iter(&line) {
            let before = &line[..number.start()];
            let after = &line[number.end()..];
            for less in nearer_to_zero(number.as_str().parse().unwrap_or(0.0)) {
                simpler.push(Input::Line(format!("{before}{less}{after}").into()));
            }
        }
        simpler
    }

    fn comparison(&self) -> Option<Comparison> {
        self.standard.comparison
    }
}

/// Whole numbers to try in place of `number`: 0 and 1, and then ever closer to it.
fn nearer_to_zero(number: f64) -> Vec<i64> {
    let whole = number as i64;
    let mut nearer = vec![0, 1];
    nearer.extend((1..20).map(|halvings| whole - (whole >> halvings)));
    nearer.extend([whole - whole.signum(), whole]);
    nearer.retain(|less| (less.abs() as f64) < number.abs());
    nearer.dedup();
    nearer
}

/// Types to the reference.
struct Chooser<'a> {
    vocabulary: &'a Vocabulary<'a>,
    trial: &'a Trial,
}

impl Player for Chooser<'_> {
    fn start(&self) -> Arc<Start> {
        Arc::clone(&self.trial.start)
    }

    fn reply(&self, so_far: &[Exchange<Vec<u8>>]) -> Result<Option<Input>> {
        let turn = so_far.len() - 1;
        Ok(match &self.trial.inputs {
            Some(inputs) => inputs.get(turn).cloned(),
            None if turn == LONGEST => None,
            None => Prompt::in_run(so_far)
                .last()
                .and_then(|prompt| self.vocabulary.choose(prompt, self.trial.seed, turn)),
        })
    }

    fn files(&self) -> Option<Vec<(&str, usize)>> {
        None
    }
}
