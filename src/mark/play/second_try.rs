//! A program that reads once more or once less than the reference does may still be wholly right.
//!
//! `scanf("%d\n")` waits for another line, and some programs wait for Enter. Whoever sat at the keyboard
//! would oblige, so the case is played again by someone who does.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::dialogue::{Exchange, Input, Line, Outcome, Recording, Start, Template, Transcript};
use crate::error::Result;
use crate::judge::{BadEnding, Fault, Judgement, Place, SlipDetail, example, skeleton};
use crate::mark::run::Oddity;
use crate::run::{Player, Scripted};
use crate::text::{decode, without_digits};

/// Each costs a run, and a pause shows itself within a few prompts of the first fault.
const MOST_PAUSES: usize = 3;
/// Nobody pauses through a longer dialogue.
const MOST_EXCHANGES: usize = 500;

/// How to oblige.
pub enum Way {
    /// Type this once the case has no more.
    AtTheEnd(Input),
    /// Press Enter at this prompt of the student's.
    PressEnter(String),
    /// Leave out the Enter that the case types at each of these exchanges.
    SkipEnter(Vec<usize>),
    /// Leave out the case's lines from this exchange on, for a program that has seen enough to answer.
    StopAt(usize),
}

/// The ways that could help a run that was so `found`, the likeliest first. `all` are the program's cases.
pub fn ways(
    case: &Transcript,
    run: &Recording,
    found: &Judgement,
    all: &[&Transcript],
) -> Vec<Way> {
    let Some(fault) = found.sure_fault().filter(|_| case.start.piped.is_none()) else {
        return Vec::new();
    };
    let ending = if let Fault::Ending(ending, _) = fault { Some(*ending) } else { None };
    let is_still_asking = ending == Some(BadEnding::Abnormal(Outcome::StillAsking));
    let mut ways = Vec::new();
    if is_still_asking {
        ways.extend([Input::End, enter()].map(Way::AtTheEnd));
    }
    if is_silent_from(case, run.exchanges.len()) && matches!(run.outcome, Outcome::Exited(_)) {
        ways.push(Way::StopAt(run.exchanges.len()));
    }
    if case.exchanges.len() > MOST_EXCHANGES {
        return ways;
    }
    let pauses = (1..case.exchanges.len()).filter(|&exchange| is_pause(case, exchange, all));
    ways.extend(Some(pauses.collect::<Vec<_>>()).filter(|all| !all.is_empty()).map(Way::SkipEnter));
    let has_lost_step =
        is_still_asking || matches!(ending, Some(BadEnding::Uncaught | BadEnding::Early));
    if has_lost_step || has_more_prompts(case, run) {
        ways.extend(own_prompts(case, run, fault).into_iter().map(Way::PressEnter));
    }
    ways
}

/// Whether the reference reads on from this exchange, and prints nothing until it has read all.
fn is_silent_from(case: &Transcript, exchange: usize) -> bool {
    let before_reads =
        case.exchanges.get(exchange - 1..case.exchanges.len() - 1).unwrap_or_default();
    !before_reads.is_empty() && before_reads.iter().all(|before| before.stdout.pieces().is_empty())
}

fn enter() -> Input {
    Input::Line(Vec::new())
}

/// The last line of an output, without what may change in it.
fn prompt_of(output: &str) -> String {
    without_digits(&skeleton(output.trim_end().rsplit('\n').next().unwrap_or_default()))
}

/// Whether no case ever types more than Enter at this prompt. If one does, Enter is a test of empty input.
fn is_pause(case: &Transcript, exchange: usize, all: &[&Transcript]) -> bool {
    let asked = |before: &Exchange<Template>| prompt_of(&example(&before.stdout));
    if case.exchanges[exchange].typed != Some(enter()) {
        return false;
    }
    let prompt = asked(&case.exchanges[exchange - 1]);
    let steps = all.iter().flat_map(|other| other.exchanges.windows(2));
    let mut answers = steps.filter(|step| asked(&step[0]) == prompt);
    !prompt.is_empty() && answers.all(|step| step[1].typed == Some(enter()))
}

fn has_more_prompts(case: &Transcript, run: &Recording) -> bool {
    let wanted =
        case.exchanges.iter().rev().skip(1).map(|before| prompt_of(&example(&before.stdout)));
    let printed =
        run.exchanges.iter().rev().skip(1).map(|before| prompt_of(&decode(&before.stdout)));
    printed.collect::<BTreeSet<_>>().len() > wanted.collect::<BTreeSet<_>>().len()
}

/// Those up to the fault that the reference does not have there, the latest first.
fn own_prompts(case: &Transcript, run: &Recording, fault: &Fault) -> Vec<String> {
    let reached = match fault.difference().map(|difference| &difference.place) {
        Some(Place::Stdout { exchange }) => exchange + 1,
        _ => run.exchanges.len(),
    };
    let mut prompts = Vec::new();
    for (wanted, printed) in case.exchanges.iter().zip(&run.exchanges).take(reached).rev() {
        let prompt = prompt_of(&decode(&printed.stdout));
        let is_own = !prompt.is_empty() && prompt != prompt_of(&example(&wanted.stdout));
        if is_own && !prompts.contains(&prompt) && prompts.len() < MOST_PAUSES {
            prompts.push(prompt);
        }
    }
    prompts
}

/// Types a case's lines, and what its way adds.
pub struct Obliging<'a> {
    /// Without any line that is left out.
    pub case: Transcript,
    way: &'a Way,
}

impl<'a> Obliging<'a> {
    pub fn new(case: &Transcript, way: &'a Way) -> Self {
        let mut case = case.clone();
        let left_out = match way {
            Way::SkipEnter(pauses) => pauses.clone(),
            Way::StopAt(first) => (*first..case.exchanges.len()).collect(),
            Way::AtTheEnd(_) | Way::PressEnter(_) => Vec::new(),
        };
        for &exchange in left_out.iter().rev() {
            let after = case.exchanges.remove(exchange);
            let before = &mut case.exchanges[exchange - 1];
            before.stdout = Template::of_lines(
                before.stdout.lines().into_iter().map(ended).chain(after.stdout.lines()),
            );
            after.stderr.pieces().iter().for_each(|piece| before.stderr.push(piece));
        }
        Self { case, way }
    }

    /// For each exchange, whether what follows it is more than the case types.
    fn extras(&self, exchanges: &[Exchange<Vec<u8>>]) -> Vec<bool> {
        let mut extras: Vec<bool> = Vec::new();
        for (index, exchange) in exchanges.iter().enumerate() {
            extras.push(match self.way {
                _ if extras.last() == Some(&true) => false,
                Way::AtTheEnd(_) => index + 1 == self.case.exchanges.len(),
                Way::PressEnter(prompt) => prompt_of(&decode(&exchange.stdout)) == *prompt,
                Way::SkipEnter(_) | Way::StopAt(_) => false,
            });
        }
        extras
    }

    /// The run as if it had made only the case's reads, and where it first did not. `None` if it never
    /// needed to be obliged.
    pub fn in_step(&self, mut run: Recording) -> Option<(Recording, Oddity)> {
        let extras = self.extras(&run.exchanges[..run.exchanges.len() - 1]);
        let (detail, exchange) = match self.way {
            Way::SkipEnter(pauses) => (SlipDetail::MissingPause, pauses[0] - 1),
            Way::StopAt(first) => (SlipDetail::UnreadInput, first - 1),
            _ => (SlipDetail::ExtraRead, extras.iter().position(|&is_extra| is_extra)?),
        };
        let printed = decode(&run.exchanges.get(exchange)?.stdout).into_owned();
        for index in (0..extras.len()).rev().filter(|&index| extras[index]) {
            let after = run.exchanges.remove(index + 1);
            let before = &mut run.exchanges[index];
            if before.stdout.last().is_some_and(|&last| last != b'\n') && !after.stdout.is_empty() {
                before.stdout.push(b'\n');
            }
            before.stdout.extend(after.stdout);
            before.stderr.extend(after.stderr);
        }
        Some((run, Oddity { detail, exchange, printed }))
    }
}

fn ended(line: Line) -> Line {
    match line {
        Line::Text { text, .. } => Line::Text { text, newline: true },
        other => other,
    }
}

impl Player for Obliging<'_> {
    fn start(&self) -> Arc<Start> {
        Arc::clone(&self.case.start)
    }

    fn reply(&self, so_far: &[Exchange<Vec<u8>>]) -> Result<Option<Input>> {
        let extras = self.extras(so_far);
        let next = extras.iter().filter(|&&is_extra| !is_extra).count();
        Ok(match self.way {
            _ if extras.last() == Some(&false) => {
                self.case.exchanges.get(next).and_then(|exchange| exchange.typed.clone())
            }
            Way::AtTheEnd(input) => Some(input.clone()),
            _ => Some(enter()),
        })
    }

    fn output_size(&self) -> usize {
        Scripted::from(&self.case).output_size()
    }

    fn files(&self) -> Option<Vec<(&str, usize)>> {
        Some(self.case.file_sizes())
    }
}
