//! Changing a dialogue, and playing the result.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::calls;
use super::draft::Draft;
use super::novelty::{Familiar, Novelties, Novelty, Slot, command_in};
use super::patterns::Patterns;
use super::values::{Dice, numbers_in};
use crate::dialogue::{Exchange, Input, Outcome, Recording, Start, called_in};
use crate::error::Result;
use crate::explore::vocabulary::{Prompt, Vocabulary};
use crate::fingerprint::Fingerprint;
use crate::language::Literals;
use crate::run::Player;
use crate::text::{decode, encode};

/// No dialogue is made longer than this, or than the longest case by a few lines.
const MOST_LINES: usize = 24;
/// Larger input is a test of speed, and is left as it is.
const LARGEST_TEXT: usize = 4000;

pub struct Inventor<'a> {
    vocabulary: Arc<Vocabulary<'a>>,
    pub literals: Literals,
    takes_calls: bool,
    familiar: Familiar,
    /// What has been typed at each prompt, in order.
    lines: BTreeMap<Prompt, Vec<Input>>,
    /// The prompts that the cases have.
    known: BTreeSet<Prompt>,
    most_lines: usize,
    /// Whether the first line may count the others, and so is unlike them.
    opens_with_number: bool,
    /// Whether some case answers one prompt twice.
    has_loop: bool,
    /// The last line of each output that the cases answer.
    questions: BTreeSet<String>,
}

impl<'a> Inventor<'a> {
    /// `runs` are the reference's for the cases.
    pub(in crate::explore) fn new(
        vocabulary: Arc<Vocabulary<'a>>,
        literals: Literals,
        takes_calls: bool,
        runs: &[Recording],
    ) -> Self {
        let longest = runs.iter().map(|run| run.exchanges.len()).max().unwrap_or(0);
        let mut inventor = Self {
            vocabulary,
            literals,
            takes_calls,
            familiar: Familiar::default(),
            lines: BTreeMap::new(),
            known: BTreeSet::new(),
            has_loop: false,
            most_lines: MOST_LINES.max(longest + 6),
            opens_with_number: runs
                .iter()
                .filter_map(|run| text_of(run.inputs().next()?))
                .any(|it| it.parse::<u32>().is_ok()),
            questions: runs.iter().flat_map(questions_in).collect(),
        };
        for run in runs {
            let typed = inventor.prompts(&run.exchanges).into_iter().take(run.exchanges.len() - 1);
            inventor.known.extend(typed);
        }
        for run in runs {
            inventor.learn_lines(run);
            inventor.has_loop |= !inventor.draft_of(run).rounds().is_empty();
            for (slot, value) in inventor.values(run) {
                inventor.familiar.add(slot, &value, &inventor.literals);
            }
        }
        inventor
    }

    pub fn dice(&self, seed: u64) -> Dice<'_> {
        Dice::new(seed, &self.literals)
    }

    fn learn_lines(&mut self, run: &Recording) {
        for (prompt, input) in self.prompts(&run.exchanges).into_iter().zip(run.inputs()) {
            self.lines.entry(prompt).or_default().push(input.clone());
        }
    }

    /// Keeps what a fair dialogue types at prompts that had nothing yet, unless it is of a new kind.
    pub fn learn_new_prompts(&mut self, draft: &Draft, novelties: &Novelties) {
        for (prompt, input) in &draft.script {
            if novelties.iter().all(|(slot, _)| *slot != Slot::Typed(prompt.clone())) {
                self.lines.entry(prompt.clone()).or_insert_with(|| vec![input.clone()]);
            }
        }
    }

    /// Whether the cases give it lines of text, and it asks for none of them.
    pub fn reads_text(&self) -> bool {
        self.questions.is_empty() && !self.opens_with_number
    }

    /// The names of those that it calls.
    pub fn functions_in(&self, draft: &Draft) -> BTreeSet<String> {
        let lines = draft
            .script
            .iter()
            .filter(|_| self.takes_calls)
            .filter_map(|(_, input)| text_of(input));
        lines.filter_map(|line| called_in(&line).map(str::to_owned)).collect()
    }

    /// What each exchange ends by asking for. A prompt that holds a name is taken for the cases' one, and
    /// output that asks nothing is all one prompt.
    fn prompts(&self, exchanges: &[Exchange<Vec<u8>>]) -> Vec<Prompt> {
        let all = Prompt::in_run(exchanges).into_iter().enumerate();
        let prompts = all.map(|(turn, prompt)| match prompt {
            _ if self.takes_calls => Prompt::none(),
            prompt
                if (!prompt.asks || self.questions.is_empty())
                    && (turn > 0 || !self.opens_with_number) =>
            {
                Prompt::none()
            }
            prompt if self.known.contains(&prompt) => prompt,
            prompt => {
                self.known.iter().find(|known| known.is_like(&prompt)).cloned().unwrap_or(prompt)
            }
        });
        prompts.collect()
    }

    /// The draft that would play `run` again.
    pub fn draft_of(&self, run: &Recording) -> Draft {
        let script = self.prompts(&run.exchanges).into_iter().zip(run.inputs().cloned()).collect();
        Draft {
            start: Arc::clone(&run.start),
            script,
            stops: run.outcome == Outcome::StillAsking,
            seed: 0,
        }
    }

    /// A call that keeps nothing for a later one is a dialogue by itself.
    pub fn parts_of(&self, draft: &Draft) -> Vec<Draft> {
        let lines: Vec<_> = draft.script.iter().filter_map(|(_, input)| text_of(input)).collect();
        let reads =
            lines.iter().any(|line| called_in(line).is_none() && !line.contains(['=', '.']));
        if !self.takes_calls || reads {
            return vec![draft.clone()];
        }
        let (alone, together): (Vec<_>, Vec<_>) =
            lines.iter().partition(|line| calls::stands_alone(line, &lines));
        let parts =
            alone.into_iter().map(|line| vec![line]).chain([together]).filter(|it| !it.is_empty());
        let drafts = parts.map(|lines| {
            let inputs = lines.into_iter().map(|line| line_of(line)).chain([Input::End]);
            Draft { script: inputs.map(|input| (Prompt::none(), input)).collect(), ..draft.clone() }
        });
        drafts.collect()
    }

    /// What a run was given that no case gives.
    pub fn novelties(&self, run: &Recording) -> Novelties {
        let mut found = Novelties::new();
        for (slot, value) in self.values(run) {
            let kinds = match &slot {
                Slot::Typed(prompt) if self.vocabulary.allows(prompt, &line_of(&value)) => {
                    Vec::new()
                }
                Slot::Typed(prompt) if self.vocabulary.has_stated(prompt) => {
                    vec![Novelty::OutsideInputs]
                }
                _ => self.familiar.novelties(&slot, &value, &self.literals),
            };
            found.extend(kinds.into_iter().map(|kind| (slot.clone(), kind)));
        }
        found
    }

    pub fn patterns(&self, run: &Recording) -> BTreeSet<Fingerprint> {
        let mut patterns = Patterns::default();
        let mut given = start_values(&run.start);
        for (exchange, prompt) in run
            .exchanges
            .iter()
            .zip([None].into_iter().chain(self.prompts(&run.exchanges).into_iter().map(Some)))
        {
            given.extend(
                prompt
                    .zip(exchange.typed.as_ref())
                    .into_iter()
                    .flat_map(|(prompt, input)| self.typed_values(prompt, input)),
            );
            given.drain(..).for_each(|(slot, value)| patterns.give(slot, &value, &self.literals));
            // Text with no newline is only the next prompt.
            if let Some((answer, _)) = decode(&exchange.stdout).rsplit_once('\n') {
                patterns.answer(answer, &self.literals);
            }
        }
        patterns.finish()
    }

    fn typed_values(&self, prompt: Prompt, input: &Input) -> Vec<(Slot, String)> {
        let Some(line) = text_of(input) else { return Vec::new() };
        match called_in(&line).filter(|_| self.takes_calls) {
            Some(name) => parameters(name, &line),
            None => vec![(Slot::Typed(prompt), line)],
        }
    }

    fn values(&self, run: &Recording) -> Vec<(Slot, String)> {
        let mut values = start_values(&run.start);
        let typed = self.prompts(&run.exchanges).into_iter().zip(run.inputs());
        values.extend(typed.flat_map(|(prompt, input)| self.typed_values(prompt, input)));
        // No typed line at all is as empty as a blank one.
        if run.inputs().eq([&Input::End]) && !self.takes_calls {
            values.push((Slot::Typed(self.prompts(&run.exchanges).remove(0)), String::new()));
        }
        values
    }

    /// Whether a line was left over from one read and taken by the next, or a read waited for more than
    /// it was given. What a program does then depends on how it reads, which is the student's choice.
    pub fn is_out_of_step(&self, run: &Recording, draft: &Draft) -> bool {
        let prompts = Prompt::in_run(&run.exchanges);
        let is_cut_short = run.outcome == Outcome::StillAsking && !draft.stops;
        let is_odd = |prompt: &Prompt| {
            !self.known.contains(prompt)
                && self.known.iter().any(|known| prompt.runs_on_from(known))
        };
        let last = prompts.len() - usize::from(run.outcome != Outcome::StillAsking);
        let has_run_on = !self.questions.is_empty() && prompts[..last].iter().any(is_odd)
            || self.skips_a_question(run)
            || self.ends_at_a_word(run);
        is_cut_short || !self.takes_calls && has_run_on
    }

    /// A loop that reads numbers stops at a word, though nobody meant a word to be typed.
    fn ends_at_a_word(&self, run: &Recording) -> bool {
        let last = self.values(run).pop().filter(|(slot, _)| matches!(slot, Slot::Typed(_)));
        let kinds =
            last.map(|(slot, value)| self.familiar.novelties(&slot, &value, &self.literals));
        self.has_loop
            && run.outcome == Outcome::Exited(0)
            && kinds.is_some_and(|it| it.contains(&Novelty::Word) || it.contains(&Novelty::Decimal))
    }

    /// Only a value of a new kind is left half read.
    fn skips_a_question(&self, run: &Recording) -> bool {
        let is_skipped = |exchange: &Exchange<Vec<u8>>| {
            let printed = decode(&exchange.stdout);
            self.questions
                .iter()
                .filter(|it| it.len() > 2)
                .any(|it| printed.split_once(it).is_some_and(|(_, rest)| !rest.trim().is_empty()))
        };
        let kinds = [Novelty::Decimal, Novelty::Word, Novelty::OtherShape, Novelty::Punctuation];
        run.exchanges.iter().skip(1).any(is_skipped)
            && self.novelties(run).iter().any(|(_, kind)| kinds.contains(kind))
    }

    /// `draft` with one change. `other` may lend it some lines.
    pub fn vary(&self, draft: &Draft, other: &Draft, dice: &mut Dice<'_>) -> Draft {
        let mut draft = Draft { seed: dice.below(usize::MAX) as u64, ..draft.clone() };
        let typed: Vec<_> = draft.script.iter().filter_map(|(_, input)| text_of(input)).collect();
        let Start { arguments, given, piped } = &*draft.start;
        let has_text = piped.is_some() || !given.is_empty();
        dice.nearby = [typed.join(" "), arguments.join(" ")].join(" ");
        let weights =
            [!arguments.is_empty(), has_text, has_text, !typed.is_empty(), !typed.is_empty()];
        let parts: Vec<_> = (0..weights.len()).filter(|&part| weights[part]).collect();
        match dice.pick(&parts) {
            Some(0) => vary_arguments(Arc::make_mut(&mut draft.start), dice),
            Some(1 | 2) => vary_text(Arc::make_mut(&mut draft.start), dice),
            Some(_) => self.vary_script(&mut draft, other, dice),
            None => {}
        }
        draft
    }

    fn vary_script(&self, draft: &mut Draft, other: &Draft, dice: &mut Dice<'_>) {
        let is_one_call = self.takes_calls && draft.script.len() <= 2;
        let round = dice.pick(&draft.rounds()).filter(|_| !is_one_call && dice.aim.is_none());
        let mut places = 0..draft.script.len();
        match (dice.below(12), round) {
            (0, Some(round)) => return drop(draft.script.drain(round)),
            (roll @ 1..=3, Some(round)) => {
                let copy = draft.script[round.clone()].to_vec();
                places = round.end..round.end + copy.len();
                draft.script.splice(round.end..round.end, copy);
                if roll == 1 {
                    return;
                }
            }
            (4 | 5 | 7, Some(_)) => return borrow_round(draft, other, dice),
            (6, _) if dice.aim.is_none() && !is_one_call => {
                // The first answer may be refused, and the second then takes its place.
                let at = dice.below(draft.script.len());
                draft.script.insert(at, draft.script[at].clone());
                places = at..at + 1;
            }
            _ => {}
        }
        let mut places: Vec<_> = places.filter(|&at| draft.script[at].1 != Input::End).collect();
        let aimed = places.iter().copied().filter(|&at| holds_aim(&draft.script[at].1, dice));
        if let aimed @ [_, ..] = &aimed.collect::<Vec<_>>()[..]
            && !dice.one_in(4)
        {
            places = aimed.to_vec();
        }
        if let Some(at) = dice.pick(&places) {
            self.vary_line(&mut draft.script, at, dice);
        }
    }

    fn vary_line(&self, script: &mut [(Prompt, Input)], at: usize, dice: &mut Dice<'_>) {
        let (prompt, input) = &script[at];
        let old = text_of(input).unwrap_or_default();
        let new = match self.vocabulary.choose(prompt, dice.below(1 << 30) as u32, 0) {
            _ if self.takes_calls => calls::vary(&old, dice),
            Some(stated)
                if dice.one_in(if self.vocabulary.has_stated(prompt) { 2 } else { 12 }) =>
            {
                text_of(&stated).unwrap_or_default()
            }
            _ => dice.line(&old),
        };
        let texts: Vec<_> =
            script.iter().map(|(_, input)| text_of(input).unwrap_or_default()).collect();
        for (at, line) in with_line(&texts, at, new) {
            script[at].1 = line_of(&line);
        }
    }

    /// It with the last word of a command left out, for each command that has several.
    pub fn with_fewer_words(&self, draft: &Draft) -> Vec<Draft> {
        let mut all = Vec::new();
        for (at, (prompt, input)) in draft.script.iter().enumerate().filter(|_| !self.takes_calls) {
            let line = text_of(input).unwrap_or_default();
            let is_new = !self.vocabulary.allows(prompt, input)
                && !command_in(&line, &self.literals).is_empty();
            for (space, _) in line.match_indices(' ').filter(|_| is_new) {
                let mut shorter = draft.clone();
                shorter.script[at].1 = line_of(&line[..space]);
                all.push(shorter);
            }
        }
        all
    }

    /// Types the draft's lines, and makes up any others that are asked for.
    pub fn player<'p>(&'p self, draft: &'p Draft) -> impl Player + 'p {
        Follower { inventor: self, draft }
    }

    /// Once the script has run out, the line that a case typed last at a prompt is the likeliest to end it.
    fn improvise(
        &self,
        prompt: &Prompt,
        is_past_script: bool,
        dice: &mut Dice<'_>,
    ) -> Option<Input> {
        if let Some(lines) = self.lines.get(prompt) {
            return if is_past_script && !dice.one_in(3) {
                lines.last().cloned()
            } else {
                dice.pick(lines)
            };
        }
        let stated = self.vocabulary.choose(prompt, dice.below(1 << 30) as u32, 0);
        let typed: Vec<_> = self.lines.values().flatten().filter_map(text_of).collect();
        let wants_text = prompt.asks_for_text() != dice.one_in(6);
        let fitting: Vec<_> =
            typed.into_iter().filter(|it| it.contains(char::is_alphabetic) == wants_text).collect();
        let guess = dice.pick(&fitting).filter(|_| !dice.one_in(3));
        let guess = guess.unwrap_or_else(|| {
            if wants_text { dice.word() } else { (1 + dice.below(9)).to_string() }
        });
        stated.or(Some(line_of(&guess)))
    }
}

struct Follower<'a> {
    inventor: &'a Inventor<'a>,
    draft: &'a Draft,
}

impl Player for Follower<'_> {
    fn start(&self) -> Arc<Start> {
        Arc::clone(&self.draft.start)
    }

    fn reply(&self, so_far: &[Exchange<Vec<u8>>]) -> Result<Option<Input>> {
        let Self { inventor, draft } = self;
        let prompts = inventor.prompts(so_far);
        let answers = draft.follow(&prompts);
        let turn = so_far.len() - 1;
        let is_past_script = answers.contains(&draft.script.len().checked_sub(1));
        Ok(match answers[turn] {
            _ if turn >= inventor.most_lines => None,
            Some(at) => Some(draft.script[at].1.clone()),
            None if is_past_script && draft.stops => None,
            None => {
                let mut dice = inventor.dice(draft.seed.wrapping_add(turn as u64));
                inventor.improvise(&prompts[turn], is_past_script, &mut dice)
            }
        })
    }

    fn files(&self) -> Option<Vec<(&str, usize)>> {
        None
    }
}

fn questions_in(run: &Recording) -> Vec<String> {
    let answered =
        run.exchanges.iter().zip(Prompt::in_run(&run.exchanges)).take(run.exchanges.len() - 1);
    let last_lines = answered
        .filter(|(_, prompt)| prompt.asks)
        .filter_map(|(it, _)| Some(decode(&it.stdout).lines().last()?.trim().to_owned()));
    last_lines.collect()
}

fn borrow_round(draft: &mut Draft, other: &Draft, dice: &mut Dice<'_>) {
    let Some(round) = dice.pick(&other.rounds()) else { return };
    let lent = &other.script[round];
    let places: Vec<_> =
        (0..draft.script.len()).filter(|&at| draft.script[at].0 == lent[0].0).collect();
    if let Some(at) = dice.pick(&places) {
        draft.script.splice(at..at, lent.iter().cloned());
    }
}

fn holds_aim(input: &Input, dice: &Dice<'_>) -> bool {
    let line = text_of(input).unwrap_or_default();
    dice.aim
        .is_some_and(|aim| numbers_in(&line).into_iter().any(|at| line[at].parse() == Ok(aim.from)))
}

fn vary_arguments(start: &mut Start, dice: &mut Dice<'_>) {
    let at = dice.below(start.arguments.len());
    match dice.below(12) {
        0 => drop(start.arguments.remove(at)),
        1 => start.arguments.push(start.arguments[at].clone()),
        // The name of a file that is read or written must stay.
        _ if start.arguments[at].contains('.') && start.arguments[at].parse::<f64>().is_err() => {}
        _ if start.arguments[at].contains(' ') => {
            start.arguments[at] = dice.line(&start.arguments[at])
        }
        _ => start.arguments[at] = dice.line(&start.arguments[at]).replace(' ', ""),
    }
}

/// Piped input, or a given file. A first line that counts the others goes on counting them.
fn vary_text(start: &mut Start, dice: &mut Dice<'_>) {
    let mut texts: Vec<_> = start.given.iter_mut().map(|(_, bytes)| bytes).collect();
    texts.extend(start.piped.as_mut().map(Arc::make_mut));
    let chosen = dice.below(texts.len());
    let Some(mut lines) = lines_of(texts[chosen]).filter(|lines| !lines.is_empty()) else { return };
    dice.nearby = lines.join(" ");
    let is_counted = lines.len() > 2 && lines[0].parse() == Ok(lines.len() - 1);
    let heading = usize::from(is_counted || lines.len() > 1 && is_heading(&lines[0], &lines[1]));
    let at = heading + dice.below(lines.len() - heading);
    match dice.below(12) {
        0 => lines.truncate(heading),
        1..=3 if lines.len() > 1 || lines[0].contains(char::is_alphabetic) => {
            let rest = lines.split_off(heading);
            lines.extend(dice.items(rest));
        }
        _ => {
            let new = dice.line(&lines[at]);
            with_line(&lines.clone(), at, new).into_iter().for_each(|(at, line)| lines[at] = line);
        }
    }
    if is_counted {
        lines[0] = (lines.len() - 1).to_string();
    }
    *texts[chosen] = lines.iter().flat_map(|line| encode(&format!("{line}\n"))).collect();
}

/// As over the columns of a table.
fn is_heading(first: &str, second: &str) -> bool {
    first.contains(',') && numbers_in(first).is_empty() && !numbers_in(second).is_empty()
}

/// The changes that put `new` at `at`. A line that says how many values the next one has stays true.
fn with_line(lines: &[String], at: usize, new: String) -> Vec<(usize, String)> {
    let count = |line: &str| line.split_whitespace().count();
    let counts_next = |at: usize| {
        lines
            .get(at + 1)
            .is_some_and(|next| count(next) > 1 && lines[at].parse() == Ok(count(next)))
    };
    match at {
        _ if counts_next(at) => Vec::new(),
        1.. if counts_next(at - 1) => vec![(at - 1, count(&new).to_string()), (at, new)],
        _ => vec![(at, new)],
    }
}

fn start_values(start: &Start) -> Vec<(Slot, String)> {
    let Start { arguments, given, piped } = start;
    let mut values = vec![(Slot::Arguments, vec!["1"; arguments.len() + 1].join(" "))];
    values.extend(arguments.iter().cloned().enumerate().map(|(at, it)| (Slot::Argument(at), it)));
    let files = given.iter().map(|(name, bytes)| (Some(name.clone()), bytes));
    for (name, bytes) in files.chain(piped.iter().map(|bytes| (None, &**bytes))) {
        let lines =
            lines_of(bytes).filter(|lines| !lines.is_empty()).unwrap_or(vec![String::new()]);
        values.extend(lines.into_iter().map(|line| (Slot::Line(name.clone()), line)));
    }
    values
}

/// Each item of a list is a value of its parameter, and an empty list is an empty one.
fn parameters(name: &str, line: &str) -> Vec<(Slot, String)> {
    let mut values = Vec::new();
    for (index, at) in calls::arguments(line).into_iter().enumerate() {
        let value = &line[at];
        let items = calls::items(value).unwrap_or(vec![value.to_owned()]);
        let items = if items.is_empty() { vec![String::new()] } else { items };
        let texts = items.iter().map(|item| calls::string(item).unwrap_or(item).to_owned());
        values.extend(texts.map(|text| (Slot::Parameter(name.to_owned(), index), text)));
    }
    values
}

fn lines_of(bytes: &[u8]) -> Option<Vec<String>> {
    let text = str::from_utf8(bytes).ok().filter(|text| text.len() <= LARGEST_TEXT)?;
    Some(text.lines().map(str::to_owned).collect())
}

fn text_of(input: &Input) -> Option<String> {
    match input {
        Input::Line(line) | Input::Unfinished(line) => Some(decode(line).into_owned()),
        Input::End => None,
    }
}

fn line_of(text: &str) -> Input {
    Input::Line(encode(text))
}
