//! What the cases show of a program's input, and playing a draft by that.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::bounds::{asked_by, offered_by};
use super::calls;
use super::course::Course;
use super::draft::Draft;
use super::kinds::{Novelties, Novelty, Slot};
use super::lines::{line_of, parameters, start_values, text_of};
use super::novelty::Familiar;
use super::patterns::Patterns;
use super::values::Dice;
use crate::dialogue::{Exchange, Input, Outcome, Recording, Start, called_in};
use crate::error::Result;
use crate::explore::vocabulary::{Prompt, Vocabulary};
use crate::fingerprint::Fingerprint;
use crate::language::{Literals, Message};
use crate::run::Player;
use crate::text::{decode, pattern};

/// No dialogue is made longer than this, or than the longest case by a few lines.
const MOST_LINES: usize = 24;
pub struct Inventor<'a> {
    pub(super) vocabulary: Arc<Vocabulary<'a>>,
    pub literals: Literals,
    pub(super) takes_calls: bool,
    pub(super) familiar: Familiar,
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
    course: Course,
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
            course: Course::default(),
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
        runs.iter().for_each(|run| inventor.learn_bounds(run));
        for run in runs {
            inventor.learn_lines(run);
            inventor.has_loop |= !inventor.draft_of(run).rounds().is_empty();
            for (slot, value) in inventor.values(run) {
                inventor.familiar.add(slot, &value, &inventor.literals);
            }
        }
        for run in runs {
            let values = inventor.values(run);
            inventor.course.learn(&values, &inventor.familiar, &inventor.literals);
        }
        inventor
    }

    pub fn dice(&self, seed: u64) -> Dice<'_> {
        Dice::new(seed, &self.literals)
    }

    fn learn_bounds(&mut self, run: &Recording) {
        for (prompt, exchange) in self.prompts(&run.exchanges).into_iter().zip(&run.exchanges) {
            let printed = decode(&exchange.stdout);
            let question = printed.lines().last().filter(|_| prompt.asks).unwrap_or_default();
            let slot = Slot::Typed(prompt);
            if pattern!(r"(?i)\b(?:[id][ne]creasing|ascending|descending|sorted)\b")
                .is_match(question)
            {
                self.familiar.ask_in_order(slot.clone());
            }
            if let Some(choices) = offered_by(&printed) {
                self.familiar.offer(slot, choices);
            } else if let Some(bounds) = asked_by(question) {
                self.familiar.ask(slot, bounds);
            }
        }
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

    /// What a run was given that no case gives. What the reference refuses on purpose is left out.
    pub fn novelties(&self, run: &Recording) -> Novelties {
        let values = self.values(run);
        let mut kinds = self.course.novelties(&values, &self.familiar, &self.literals);
        for (index, (slot, value)) in values.iter().enumerate() {
            let own = match slot {
                Slot::Typed(prompt) if self.vocabulary.allows(prompt, &line_of(value)) => {
                    Vec::new()
                }
                Slot::Typed(prompt) if self.vocabulary.has_stated(prompt) => {
                    vec![Novelty::OutsideInputs]
                }
                _ => self.familiar.novelties(slot, value, &self.literals),
            };
            kinds.extend(own.into_iter().map(|kind| (index, kind)));
        }
        let mut found = Novelties::new();
        for (index, kind) in kinds {
            if !self.is_refused(run, &values, index, kind) {
                found.insert((values[index].0.clone(), kind));
            }
        }
        let mut typed = self.prompts(&run.exchanges).into_iter().zip(run.inputs());
        let is_new_end = |(prompt, input): &(Prompt, &Input)| {
            **input == Input::End
                && !self.lines.get(prompt).is_some_and(|lines| lines.contains(input))
        };
        found.extend(
            typed.find(is_new_end).map(|(prompt, _)| (Slot::Typed(prompt), Novelty::EndOfInput)),
        );
        found
    }

    /// Whether the reference's next words after the value at this index are a refusal of its own. Its
    /// refusal of `Y` for `y`, or of `2.5` for a whole number, may be only how it happens to read.
    fn is_refused(
        &self,
        run: &Recording,
        values: &[(Slot, String)],
        index: usize,
        kind: Novelty,
    ) -> bool {
        use Novelty::*;
        let can_be_meant = matches!(
            kind,
            Zero | Negative
                | Large
                | OutOfBounds
                | UnknownChoice
                | Repeat
                | NothingAdded
                | OtherOrder
                | OtherPattern
        );
        let is_typed = |(slot, _): &&(Slot, String)| matches!(slot, Slot::Typed(_));
        let turn = values[..=index].iter().filter(is_typed).count();
        let refusal = pattern!(
            r"(?i)\b(?:invalid|illegal|error|must|can ?not|can't|not (?:a|allowed|valid)|no such|unknown|already|try again|too \w+|out of range|empty|is no|are no)\b"
        );
        let answer = run
            .exchanges
            .get(turn)
            .map(|exchange| [&exchange.stdout[..], &exchange.stderr].concat());
        let answer = decode(answer.as_deref().unwrap_or_default());
        let is_usual =
            |message: &Message| self.questions.iter().any(|question| message.is_in(question));
        let mut said = self
            .literals
            .messages
            .iter()
            .filter(|message| message.is_in(&answer) && !is_usual(message));
        can_be_meant
            && !self.takes_calls
            && said.any(|message| refusal.is_match(&message.pieces.join(" ")))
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
        // `Name to find:` is another question than `Name:`, and `Name: Age:` is that one run on.
        let is_odd = |(prompt, exchange): (&Prompt, &Exchange<Vec<u8>>)| {
            let printed = decode(&exchange.stdout);
            let line = printed.lines().last().unwrap_or_default().trim_start();
            let may_run_on =
                line.is_empty() || self.questions.iter().any(|known| line.starts_with(known));
            may_run_on
                && !self.known.contains(prompt)
                && self.known.iter().any(|known| prompt.runs_on_from(known))
        };
        let last = prompts.len() - usize::from(run.outcome != Outcome::StillAsking);
        let has_run_on = !self.questions.is_empty()
            && prompts[..last].iter().zip(&run.exchanges).any(is_odd)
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
        use Novelty::*;
        let kinds = [Decimal, Word, OtherShape, Punctuation, Symbol];
        run.exchanges.iter().skip(1).any(is_skipped)
            && self.novelties(run).iter().any(|(_, kind)| kinds.contains(kind))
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
        let stated = self.vocabulary.choose(prompt, dice.below(1 << 30) as u32);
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
